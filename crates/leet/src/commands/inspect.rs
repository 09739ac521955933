use std::io::BufWriter;
use std::path::Path;
use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_rules::RuleBase;
use leet_run::{Entry, Problem};
use leet_script::{App, Item, print_item};
use leet_session::Plan;

use crate::options::Inspect;
use crate::output::{INTERRUPTED, Output, exit_code};
use crate::runner::Runner;
use crate::scripts;

pub fn inspect(options: &Inspect, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let what = options.what.as_str();
    let (script, line) = match what.rsplit_once(':').map(|(script, line)| (script, line.parse())) {
        Some((script, Ok(line))) => (script, Some(line)),
        _ => (what, None),
    };
    let is_script = !what.contains("://") && script.to_lowercase().ends_with(".leet");
    let plan = match is_script {
        true => scripts::load(Path::new(script), options.replay.base_url.as_ref()),
        false => Plan::new(
            "the command line",
            &print_item(&Item::App(App::Web(what.to_owned()))),
            None,
            |_| None,
        ),
    };
    let mut output = Output::unsaved(Detail::Problems);
    output.log(&Entry::Session { script: script.to_owned() })?;
    let runner = Runner {
        options: &options.replay,
        rules: &RuleBase::new(Vec::new()),
        verify: false,
        interrupt,
    };
    let snapshot = match plan {
        Ok(plan) => runner.replay(&plan, line.filter(|_| is_script), &mut output)?,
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
