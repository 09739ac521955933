//! Checks rules against a saved run, with no app.

use leet_model::{Needs, Observation};
use leet_rules::RuleBase;
use leet_run::{Entry, Log, Problem};

use crate::{Halt, Oracle};

/// Takes one session's entries, up to its end, and writes the same session as these rules see it.
pub fn recheck(
    entries: &mut impl Iterator<Item = Result<Entry, Problem>>,
    rules: &RuleBase,
    known: Needs,
    log: &mut dyn Log,
) -> Result<(), Problem> {
    let mut oracle = Oracle::new(rules, known, Some(log));
    oracle.watched_until = Some(0);
    let mut result = Ok(());
    let mut probing = false;
    for entry in entries {
        match entry? {
            Entry::End { .. } => break,
            // The checks that follow a probe are about its findings, and not about the session's states.
            Entry::Probe(_) => probing = true,
            _ if result.is_err() || probing => {}
            Entry::Delta(delta) => {
                oracle.watched_until = Some(delta.at);
                oracle.absorb(Observation::Delta(delta))?;
            }
            Entry::Event(event) => drop(oracle.absorb(Observation::Event(event))?),
            Entry::Act(act) => oracle.begin_act(act)?,
            Entry::Check { line, .. } => result = oracle.check(line, None),
            step @ Entry::Step(_) => oracle.write(&step)?,
            _ => {}
        }
    }
    oracle.end(result.or_else(|halt| if matches!(halt, Halt::Fatal) { Ok(()) } else { Err(halt) }))
}
