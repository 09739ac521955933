use std::process::ExitCode;

use leet_model::{Needs, RuleInfo};
use leet_report::Detail;
use leet_run::{Entry, FORMAT, Log, Problem, Screenshot};

use crate::options::Report;
use crate::output::{Output, exit_code};
use crate::saved;

pub fn report(options: &Report) -> Result<ExitCode, Problem> {
    let open = |run| saved::open(run, options.outputs.out.as_deref());
    let (mut rules, mut needs) = (Vec::<RuleInfo>::new(), Needs::all());
    for run in &options.runs {
        let saved = open(run)?;
        needs &= saved.needs;
        add_rules(&mut rules, &saved.rules);
    }
    let mut output = Output::open(&options.outputs, Detail::Sessions)?.with_report();
    output.log(&Entry::Run { format: FORMAT, rules: rules.clone(), needs })?;
    for run in &options.runs {
        let saved = open(run)?;
        let (mut own, mut is_open) = (saved.rules, false);
        for entry in saved.entries {
            let mut entry = entry?;
            match &mut entry {
                Entry::Session { .. } => is_open = true,
                Entry::Rechecked { rules: new, .. } => {
                    add_rules(&mut rules, new);
                    own = std::mem::replace(new, rules.clone());
                }
                Entry::End { tallies, .. } => {
                    let of = |rule: &RuleInfo| {
                        tallies.get(own.iter().position(|each| each.id == rule.id)?).copied()
                    };
                    *tallies = rules.iter().map(|rule| of(rule).unwrap_or_default()).collect();
                    is_open = false;
                }
                Entry::Screenshot(Screenshot { number, .. }) => {
                    match output.album().and_then(|album| album.adopt(run, *number)) {
                        Some(adopted) => *number = adopted,
                        None => continue,
                    }
                }
                // A baseline that is given now has its own say.
                Entry::Fixed(_) if options.outputs.baseline.is_some() => continue,
                _ => {}
            }
            output.log(&entry)?;
        }
        if is_open {
            let message = format!("the run in {} was cut off", run.display());
            output.abandon([Problem::new(leet_run::Blame::Surroundings, message)], false)?;
        }
    }
    output.finish(true)?;
    Ok(exit_code(output.results.blame()))
}

fn add_rules(rules: &mut Vec<RuleInfo>, more: &[RuleInfo]) {
    let new: Vec<_> =
        more.iter().filter(|rule| rules.iter().all(|known| known.id != rule.id)).cloned().collect();
    rules.extend(new);
}
