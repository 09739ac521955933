//! Checks rules against a saved run, with no app.

use std::path::Path;

use leet_model::{Needs, Observation};
use leet_rules::RuleBase;
use leet_run::{Blame, Entry, Log, Problem, Screenshot};

use crate::{Halt, Oracle};

/// Takes one session's entries, up to its end, and writes the same session as these rules see it.
/// `run` is the folder that they come from.
pub fn recheck(
    entries: &mut impl Iterator<Item = Result<Entry, Problem>>,
    run: &Path,
    rules: &RuleBase,
    known: Needs,
    log: &mut dyn Log,
) -> Result<(), Problem> {
    let mut oracle = Oracle::new(rules, known, Some(log));
    let result = oracle.retrace(entries, run)?;
    oracle.end(result)
}

impl Oracle<'_> {
    fn retrace(
        &mut self,
        entries: &mut impl Iterator<Item = Result<Entry, Problem>>,
        run: &Path,
    ) -> Result<Result<(), Halt>, Problem> {
        self.watched_until = Some(0);
        let (mut result, mut probing, mut earlier) = (Ok(()), false, Vec::new());
        for entry in entries {
            match entry? {
                Entry::End { .. } => break,
                // The checks that follow a probe are about its findings, and not about the session's states.
                Entry::Probe(_) | Entry::Shrinking { .. } => probing = true,
                kept @ (Entry::Coverage(_) | Entry::Atlas(_)) => self.write(&kept)?,
                _ if result.is_err() || probing => {}
                Entry::Delta(delta) => {
                    self.watched_until = Some(delta.at);
                    self.absorb(Observation::Delta(delta))?;
                }
                Entry::Event(event) => drop(self.absorb(Observation::Event(event))?),
                Entry::Act(act) => self.begin_act(act)?,
                Entry::Check { line, .. } => match self.check(line, None) {
                    // The session did go on.
                    Err(Halt::Fatal) => {}
                    checked => result = checked,
                },
                Entry::Finding(finding) => earlier.push(finding),
                Entry::Rechecked { findings, .. } => {
                    earlier = findings.into_iter().map(|seen| seen.finding).collect();
                }
                Entry::Screenshot(Screenshot { number, marks, is_retake }) => {
                    let renumber =
                        |(old, at)| Some((self.number_of(earlier.get::<usize>(old)?)?, at));
                    let marks = marks.into_iter().filter_map(renumber).collect();
                    let adopted = self.album().and_then(|album| album.adopt(run, number));
                    let shot = adopted
                        .map(|number| Entry::Screenshot(Screenshot { number, marks, is_retake }));
                    shot.iter().try_for_each(|shot| self.write(shot))?;
                }
                kept @ (Entry::Step(_) | Entry::Edited(_) | Entry::Note(_)) => self.write(&kept)?,
                _ => {}
            }
        }
        Ok(result)
    }

    /// Goes on with other rules, as if the session had begun with them. The inner error is a fault in
    /// them, and leaves all as it was.
    pub(crate) fn adopt(
        &mut self,
        rules: &'static RuleBase,
    ) -> Result<Result<(), Problem>, Problem> {
        let unreadable = |cause: String| {
            Problem::new(Blame::Surroundings, format!("cannot read the run so far: {cause}"))
        };
        let run = self.saved().map_err(|error| unreadable(error.to_string()))?;
        let mut entries = Vec::new();
        for entry in leet_run::read(&run).map_err(|error| unreadable(error.to_string()))? {
            match entry.map_err(|error| unreadable(error.to_string()))? {
                Entry::Session { .. } => entries.clear(),
                entry => entries.push(Ok(entry)),
            }
        }
        let mut fresh = Oracle::new(rules, self.known, None).with_memory();
        fresh.mapper = None;
        fresh.agenda = self.agenda.as_ref().map(|_| Default::default());
        let halt = fresh.retrace(&mut entries.into_iter(), &run)?.err();
        let session = fresh.results.take().and_then(|mut results| results.sessions.pop());
        let (findings, faults) =
            session.map(|session| (session.findings, session.problems)).unwrap_or_default();
        if let Some(fault) = faults.into_iter().chain(halt.and_then(Halt::into_problem)).next() {
            return Ok(Err(fault));
        }
        // What showed first at an earlier step has that step's screenshot.
        fresh.unpictured.retain(|(number, _)| findings[*number].lines.first() == Some(&self.line));
        self.succeed(fresh);
        let rules = rules.rules().iter().map(|rule| rule.info.clone()).collect();
        self.write(&Entry::Rechecked { rules, findings }).map(Ok)
    }
}
