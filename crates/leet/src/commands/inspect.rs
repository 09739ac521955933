use std::io::BufWriter;
use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_rules::RuleBase;
use leet_run::{Entry, Problem};

use crate::console::{INTERRUPTED, exit_code};
use crate::options::Inspect;
use crate::output::Output;
use crate::runner::Runner;
use crate::scripts;

pub fn inspect(options: &Inspect, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let (script, line) = scripts::split_line(options.what.as_deref().unwrap_or("the command line"));
    let plan = match options.what {
        Some(_) => scripts::load_or_open(script, options.replay.base()),
        None => scripts::of_settings(script, options.desktop.settings(".".as_ref())),
    };
    let mut output = Output::unsaved(Detail::Problems);
    output.log(&Entry::Session { script: script.to_owned() })?;
    let rules = RuleBase::new(Vec::new());
    let runner = Runner::new(&options.replay, &rules, interrupt);
    let snapshot = match plan {
        Ok(plan) => runner.session(&plan, line, &mut output, |_| Ok(()))?,
        Err(problems) => output.abandon(problems, false).map(|()| None)?,
    };
    if output.is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    // After a step that broke, the page as it stood then is what the user needs to see.
    if let Some(snapshot) = snapshot.filter(|snapshot| !snapshot.is_empty()) {
        let _ = leet_report::tree(&snapshot, BufWriter::new(anstream::stdout().lock()));
    }
    Ok(exit_code(output.results.blame()))
}
