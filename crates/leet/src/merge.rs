//! Copies the sessions of saved runs into another.

use std::path::{Path, PathBuf};

use leet_model::RuleInfo;
use leet_run::{Attempt, Blame, Entry, Log, Problem, Screenshot, Suite};

use crate::output::Output;
use crate::saved;

pub struct Merger<'a> {
    output: &'a mut Output,
    /// Those that the output was last given.
    rules: Vec<RuleInfo>,
}

pub fn add_rules(rules: &mut Vec<RuleInfo>, more: &[RuleInfo]) {
    let new: Vec<_> =
        more.iter().filter(|rule| rules.iter().all(|known| known.id != rule.id)).cloned().collect();
    rules.extend(new);
}

impl<'a> Merger<'a> {
    pub fn new(output: &'a mut Output) -> Self {
        Self { rules: output.results.rules.iter().map(|rule| rule.info.clone()).collect(), output }
    }

    /// Moves the last try at a session in, with the earlier ones noted.
    pub fn session(
        &mut self,
        script: &str,
        earlier: Vec<Attempt>,
        run: Result<PathBuf, Problem>,
    ) -> Result<(), Problem> {
        let before = self.output.results.sessions.len();
        let copied = run.and_then(|run| {
            let copied = self.copy(&run, earlier);
            let _ = std::fs::remove_dir_all(run);
            copied
        });
        let Err(problem) = copied else { return Ok(()) };
        if self.output.results.sessions.len() == before {
            self.output.log(&Entry::Session { script: script.to_owned() })?;
        }
        self.output.abandon([problem], false)
    }

    /// `earlier` are the tries before its first session.
    pub fn copy(&mut self, run: &Path, mut earlier: Vec<Attempt>) -> Result<(), Problem> {
        let (Self { output, rules }, saved) = (self, saved::open(run, None)?);
        let (mut own, mut is_open) = (saved.rules, false);
        let cut_off = || {
            Problem::new(Blame::Surroundings, format!("the run in {} was cut off", run.display()))
        };
        for entry in saved.entries {
            let mut entry = entry?;
            match &mut entry {
                Entry::Suite(Suite { shard, .. }) => *shard = None,
                Entry::Session { .. } if is_open => output.abandon([cut_off()], false)?,
                Entry::Session { .. } => is_open = true,
                Entry::Rechecked { rules: new, .. } => {
                    add_rules(rules, new);
                    own = std::mem::replace(new, rules.clone());
                }
                Entry::End { tallies, .. } => {
                    let of = |(at, rule): (usize, &RuleInfo)| {
                        let is_it = |each: &RuleInfo| each.id == rule.id;
                        tallies
                            .get(
                                own.get(at)
                                    .is_some_and(is_it)
                                    .then_some(at)
                                    .or_else(|| own.iter().position(is_it))?,
                            )
                            .copied()
                    };
                    *tallies =
                        rules.iter().enumerate().map(|rule| of(rule).unwrap_or_default()).collect();
                    is_open = false;
                }
                Entry::Screenshot(Screenshot { number, .. }) => {
                    match output.album().and_then(|album| album.adopt(run, *number)) {
                        Some(adopted) => *number = adopted,
                        None => continue,
                    }
                }
                // A baseline that is given now has its own say.
                Entry::Fixed(_) if output.has_baseline() => continue,
                _ => {}
            }
            output.log(&entry)?;
            if is_open {
                earlier.drain(..).try_for_each(|attempt| output.log(&Entry::Attempt(attempt)))?;
            }
        }
        if is_open { output.abandon([cut_off()], false) } else { Ok(()) }
    }
}
