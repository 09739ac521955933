//! Runs many scripts, one after another or several at once.

mod choose;
mod jobs;
mod options;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_rules::RuleBase;
use leet_run::{Entry, Outcome, Problem};

pub use self::choose::{Choice, Chosen, choose};
pub use self::options::{Address, Suite, for_job, is_per_job};
use crate::console::say;
use crate::options::{Replay, Rules};
use crate::output::Output;
use crate::runner::Runner;

/// Takes the script at this place in the choice from its session's first entry to its last.
pub type Work<'a> = dyn Fn(usize, &Runner<'_>, &mut Output) -> Result<(), Problem> + Sync + 'a;

pub struct Sessions<'a> {
    pub choice: &'a Choice,
    pub suite: &'a Suite,
    pub replay: &'a Replay,
    /// Each job loads the rules for itself.
    pub rules: &'a Rules,
    pub interrupt: &'a Interrupt,
}

impl Sessions<'_> {
    /// How many sessions run at once, and why that is fewer than were asked for.
    pub fn jobs(&self) -> (usize, Option<&'static str>) {
        let Replay { reset, base_url, headed, .. } = self.replay;
        let asked = self.suite.jobs.map_or(1, usize::from).min(options::MOST_JOBS);
        let has_own_app = base_url.as_ref().is_some_and(Address::is_per_job);
        match asked.min(self.choice.scripts.len()) {
            0 | 1 => (1, None),
            _ if *headed => (1, Some("they share your screen")),
            _ if reset.as_ref().is_some_and(|reset| !(has_own_app && is_per_job(reset))) => (
                1,
                Some(
                    "they share one reset; to give each job an app of its own, put {job} in both --base-url and --reset",
                ),
            ),
            jobs => (jobs, None),
        }
    }

    /// A session that may be tried again is shown only once it is over, and not in the panel.
    fn is_direct(&self) -> bool {
        self.jobs().0 == 1 && (self.replay.headed || self.suite.retries.unwrap_or(0) == 0)
    }

    pub fn detail(&self) -> Detail {
        if self.choice.scripts.len() == 1 && self.is_direct() {
            Detail::Steps
        } else {
            Detail::Sessions
        }
    }

    pub fn run(
        &self,
        rules: &RuleBase,
        output: &mut Output,
        work: &Work<'_>,
    ) -> Result<(), Problem> {
        let scripts = self.choice.scripts.iter().map(|chosen| chosen.name.clone()).collect();
        output.log(&Entry::Suite(leet_run::Suite { scripts, shard: self.choice.shard }))?;
        if self.choice.scripts.is_empty() {
            say(if self.suite.failed.is_some() {
                "Nothing is left that failed."
            } else {
                "This shard has no script."
            });
        }
        let (jobs, reason) = self.jobs();
        reason
            .iter()
            .for_each(|reason| say(&format!("The sessions run one at a time, since {reason}.")));
        if self.is_direct() {
            self.in_turn(rules, output, work)
        } else {
            jobs::run(self, jobs, output, work)
        }
    }

    pub fn in_turn(
        &self,
        rules: &RuleBase,
        output: &mut Output,
        work: &Work<'_>,
    ) -> Result<(), Problem> {
        let runner = Runner::new(self.replay, rules, self.interrupt);
        for (at, chosen) in self.choice.scripts.iter().enumerate() {
            let rules = output.panel.as_ref().and_then(|panel| panel.rules()).unwrap_or(rules);
            output.log(&Entry::Session { script: chosen.name.clone() })?;
            work(at, &Runner { rules, ..runner.clone() }, output)?;
            if self.ends_with(output) {
                break;
            }
        }
        Ok(())
    }

    /// Whether no session is to start after the one that has just ended.
    fn ends_with(&self, output: &Output) -> bool {
        let has_failed =
            output.results.sessions.last().is_none_or(|last| last.outcome != Outcome::Passed);
        output.is_interrupted() || self.suite.fail_fast && has_failed
    }
}
