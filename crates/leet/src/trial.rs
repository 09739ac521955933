//! The trial replay that is offered at the end of a recording.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use leet_model::Interrupt;
use leet_report::{Detail, plain};
use leet_rules::RuleBase;
use leet_run::{Blame, Entry, Problem, StepOutcome};
use leet_session::map_path;

use crate::console::say;
use crate::options::{Record, Replay, Timing};
use crate::output::Output;
use crate::runner::Runner;
use crate::scripts;

const WRITES_NAMED: usize = 3;

/// Replays the script if the tester wants that, and gives what is to blame if it does not hold.
pub fn offer(
    options: &Record,
    path: &Path,
    secrets: &BTreeMap<String, String>,
    interrupt: &Interrupt,
) -> Result<Option<Blame>, Problem> {
    let may_ask = !options.no_trial && stdin().is_terminal() && stdout().is_terminal();
    if !(options.trial || may_ask && agrees(&question(options, path), interrupt)) {
        return Ok(None);
    }
    let (rules, mut output) =
        (RuleBase::new(Vec::new()), Output::unsaved(Detail::Steps).with_servers(&options.outputs));
    output.begin(&rules, rules.needs())?;
    output.log(&Entry::Session { script: path.to_string_lossy().into_owned() })?;
    let plan = match scripts::load_with(path, options.base_url.as_ref(), |name| {
        secrets.get(name).cloned()
    }) {
        Ok(plan) => plan,
        Err(problems) => return output.abandon(problems, false).map(|()| output.results.blame()),
    };
    let timing = Timing { timeout: options.timing.timeout };
    let replay =
        Replay { reset: options.reset.clone(), no_heal: true, timing, ..Replay::default() };
    Runner::new(&replay, &rules, interrupt).session(&plan, None, &mut output, |_| Ok(()))?;
    let steps = output.results.sessions.iter().flat_map(|session| &session.steps);
    let failed = steps
        .clone()
        .find(|step| matches!(step.outcome, StepOutcome::Broken | StepOutcome::Failed));
    match (failed, output.results.blame()) {
        (Some(step), _) => say(&format!(
            "Line {} would not hold, and the steps below it were not tried. If the recording has changed the app's data, \
             put that back with --reset.",
            step.line
        )),
        (None, None) if !output.is_interrupted() => {
            say(&format!("All {} steps held.", steps.count()))
        }
        (None, _) => {}
    }
    Ok(output.results.blame())
}

fn question(options: &Record, path: &Path) -> String {
    let entries = scripts::read_map(&map_path(path)).ok().flatten().unwrap_or_default().entries;
    let writes = entries.iter().flat_map(|entry| &entry.effect.writes);
    let writes: BTreeSet<_> = writes
        .map(|write| plain(&format!("{} {}", write.method, write.path)).to_string())
        .collect();
    let named: Vec<_> = writes
        .iter()
        .take(WRITES_NAMED)
        .map(String::as_str)
        .chain((writes.len() > WRITES_NAMED).then_some("…"))
        .collect();
    let named = if named.is_empty() { String::new() } else { format!(" ({})", named.join(", ")) };
    let reset = if options.reset.is_some() { ", after the reset" } else { "" };
    format!("Try a replay now? It repeats the session's writes{named}{reset}. [y/N]")
}

fn agrees(question: &str, interrupt: &Interrupt) -> bool {
    say(question);
    let (answer, answered) = mpsc::channel();
    // Reading goes on through a signal.
    std::thread::spawn(move || answer.send(stdin().lines().next().and_then(Result::ok)));
    while !interrupt.is_raised() {
        match answered.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            line => {
                return line
                    .ok()
                    .flatten()
                    .is_some_and(|line| line.trim().to_lowercase().starts_with('y'));
            }
        }
    }
    false
}
