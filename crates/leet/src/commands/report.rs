use std::path::PathBuf;
use std::process::ExitCode;

use leet_model::{Needs, RuleInfo};
use leet_report::Detail;
use leet_run::{Blame, Entry, FORMAT, Problem, Shard, Suite};

use crate::commands::run::undecided;
use crate::console::{complain, exit_code};
use crate::merge::{Merger, add_rules};
use crate::options::Report;
use crate::output::Output;
use crate::saved;

pub fn report(options: &Report) -> Result<ExitCode, Problem> {
    let (mut rules, mut needs, mut shards) = (Vec::<RuleInfo>::new(), Needs::all(), Vec::new());
    for run in &options.runs {
        let mut saved = saved::open(run, options.outputs.out.as_deref())?;
        needs &= saved.needs;
        add_rules(&mut rules, &saved.rules);
        if let Some(Ok(Entry::Suite(Suite { shard: Some(shard), .. }))) = saved.entries.next() {
            shards.push((shard, run));
        }
    }
    let missing = missing(&shards)?;
    let mut output = Output::open(&options.outputs, Detail::Sessions)?.with_report();
    output.log(&Entry::Run { format: FORMAT, rules, needs })?;
    let mut merger = Merger::new(&mut output);
    options.runs.iter().try_for_each(|run| merger.copy(run, Vec::new()))?;
    for shard in missing {
        let problem = Problem::new(Blame::Input, format!("{shard} is missing"))
            .help("name the run of each shard");
        output.log(&Entry::Session { script: shard })?;
        output.abandon([problem], false)?;
    }
    // Nothing says that the scripts which a run never finished would have passed.
    let is_cut_short = output.is_interrupted() || !output.results.not_run.is_empty();
    output.finish(true)?;
    let undecided = undecided(&output.results, &[]);
    undecided.iter().for_each(complain);
    let blames = undecided.iter().map(|problem| problem.blame).chain(output.results.blame());
    Ok(exit_code(blames.chain(is_cut_short.then_some(Blame::Surroundings)).min()))
}

/// Names the shards that belong with these.
fn missing(shards: &[(Shard, &PathBuf)]) -> Result<Vec<String>, Problem> {
    let Some((first, its_run)) = shards.first() else { return Ok(Vec::new()) };
    let mut runs = vec![None; first.of.min(10_000)];
    for (Shard { number, of, suite }, run) in shards {
        let place = runs
            .get_mut(number.wrapping_sub(1))
            .filter(|_| (of, suite) == (&first.of, &first.suite));
        let (message, other) = match place.map(|place| place.replace(run)) {
            Some(None) => continue,
            Some(Some(other)) => (format!("are both shard {number}/{of}"), other),
            None => {
                ("are shards of other scripts, or of another number of shards".to_owned(), its_run)
            }
        };
        let message = format!("{} and {} {message}", other.display(), run.display());
        return Err(
            Problem::new(Blame::Input, message).help("name the shards of one suite, each once")
        );
    }
    let absent = runs.iter().zip(1..).filter(|(run, _)| run.is_none());
    Ok(absent.map(|(_, number)| format!("shard {number}/{}", first.of)).collect())
}
