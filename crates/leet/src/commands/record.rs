use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::{Detail, plain};
use leet_run::{Entry, Problem};
use leet_session::{Draft, Oracle, Session};
use leet_web::{Mode, WebOptions};

use crate::options::Record;
use crate::output::{INTERRUPTED, Output, exit_code, say};
use crate::runner;

pub fn record(options: &Record, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let draft = Draft::new(&options.output, options.force)?;
    let web = WebOptions {
        needs: rules.needs(),
        ..runner::web_options(Mode::Record, &options.timing, interrupt)
    };
    let driver = match runner::start(options.reset.as_deref(), web) {
        Ok(driver) => driver,
        Err(halt) => return halt.into_problem().map_or(Ok(INTERRUPTED.into()), Err),
    };
    let mut output = Output::create(&options.outputs, &rules, rules.needs(), Detail::Steps)?;
    let script = options.output.to_string_lossy().into_owned();
    say("Recording. Press Ctrl-C here, or close the browser, to finish.");
    output.log(&Entry::Session { script: script.clone() })?;
    let oracle = Oracle::new(&rules, rules.needs(), Some(&mut output));
    let mut session = Session::new(Box::new(driver), oracle, options.timing.settings(false));
    let result = leet_session::record(&mut session, &options.url, draft, || interrupt.lower());
    session.close().end(result)?;
    output.list_findings();
    output.finish()?;
    if let Some(session) =
        output.results.sessions.last().filter(|session| !session.steps.is_empty())
    {
        if !session.unrecorded.is_empty() {
            say(
                "Some gestures are not in the script, so a replay may go otherwise. Each is marked `# not recorded`.",
            );
        }
        say(&format!("Replay it with: {}leet run {}", variables(options), plain(&script)));
    }
    Ok(exit_code(output.results.blame()))
}

/// The script's variables, as assignments to fill in.
fn variables(options: &Record) -> String {
    let source = std::fs::read_to_string(&options.output).unwrap_or_default();
    let lines = leet_script::parse(&source).unwrap_or_default().lines;
    let names: std::collections::BTreeSet<_> =
        lines.into_iter().flat_map(|line| line.variables).map(|(name, _)| name).collect();
    names.iter().map(|name| format!("{name}=… ")).collect()
}
