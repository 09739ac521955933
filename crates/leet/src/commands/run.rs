use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_run::{Blame, Entry, Problem, Results};

use crate::options::Run;
use crate::output::{INTERRUPTED, Output, complain, exit_code};
use crate::runner::Runner;
use crate::scripts;

pub fn run(options: &Run, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let rules = options.rules.load()?;
    let paths = scripts::find(&options.paths)?;
    let detail = if paths.len() == 1 { Detail::Steps } else { Detail::Sessions };
    let mut output = Output::create(&options.outputs, &rules, detail)?;
    let runner =
        Runner { options: &options.replay, rules: &rules, verify: options.verify, interrupt };
    for path in paths {
        let script = path.to_string_lossy().into_owned();
        output.log(&Entry::Session { script: script.clone() })?;
        match scripts::load(&path, options.replay.base_url.as_ref()) {
            Err(problems) => output.abandon(problems, false)?,
            Ok(plan) if plan.has_steps() => drop(runner.replay(&plan, None, &mut output)?),
            Ok(_) => {
                let problem = Problem::new(Blame::Input, format!("{script} has no steps"));
                output.abandon([problem.help(r#"add one, such as: open "/""#)], false)?;
            }
        }
        if output.is_interrupted() {
            break;
        }
    }
    output.list_findings();
    output.finish()?;
    if output.is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    let undecided = undecided(&output.results, &options.rules.select);
    undecided.iter().for_each(complain);
    Ok(exit_code(undecided.iter().map(|problem| problem.blame).chain(output.results.blame()).min()))
}

/// A rule that the user asked for by name, and that could never tell, must not look like a pass.
fn undecided(results: &Results, selected: &[String]) -> Vec<Problem> {
    let chosen = results
        .rules
        .iter()
        .filter(|rule| selected.iter().any(|id| id.eq_ignore_ascii_case(&rule.info.id)));
    chosen
        .filter(|rule| rule.tally.applied > 0 && rule.tally.inconclusive == rule.tally.applied)
        .map(|rule| {
            let message = format!(
                "the rule `{}` applied {} times and was never decided",
                rule.info.id, rule.tally.applied
            );
            Problem::new(Blame::Input, message)
                .help("the platform does not tell what it reads; leave it out of --select")
        })
        .collect()
}
