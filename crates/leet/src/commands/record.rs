use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::{Detail, plain};
use leet_run::{Entry, Problem};
use leet_session::{Draft, Session};
use leet_web::Mode;

use crate::options::Record;
use crate::output::{INTERRUPTED, Output, exit_code, say};
use crate::runner;

pub fn record(options: &Record, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let rules = options.rules.load()?;
    let draft = Draft::new(&options.output, options.force)?;
    let driver =
        match runner::start(options.reset.as_deref(), Mode::Record, &options.timing, interrupt) {
            Ok(driver) => driver,
            Err(halt) => return halt.into_problem().map_or(Ok(INTERRUPTED.into()), Err),
        };
    let mut output = Output::create(&options.outputs, &rules, Detail::Steps)?;
    let script = options.output.to_string_lossy().into_owned();
    say("Recording. Press Ctrl-C here, or close the browser, to finish.");
    output.log(&Entry::Session { script: script.clone() })?;
    let mut session =
        Session::new(Box::new(driver), &rules, options.timing.settings(false), &mut output);
    let result = leet_session::record(&mut session, &options.url, draft, || interrupt.lower());
    session.end(result)?;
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
