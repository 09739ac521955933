//! A huge table or a virtual list has only its rows in view in the tree, and a step may name another.

use leet_locate::Finder;
use leet_model::{Expectation, Role, Step, Target, TextPattern};
use leet_run::Blame;

use super::Replay;
use crate::Halt;

/// The search may take this many times longer than a step may wait.
const SEEK_PATIENCE: u32 = 6;

impl Replay<'_, '_> {
    /// For these steps a missing target is no setback, which would lead to a search.
    pub(super) fn seek_before(&mut self, step: &Step) -> Result<(), Halt> {
        match step {
            Step::Maybe(_) | Step::Expect(Expectation::Absent(_) | Expectation::Count(..)) => {
                self.seek(step).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Searches once for the step's row, if that is missing. Tells whether it did.
    pub(super) fn seek(&mut self, step: &Step) -> Result<bool, Halt> {
        use Role::*;
        let Some(target) = step.target().map(|target| self.redacted(target)) else {
            return Ok(false);
        };
        let is_item = |part: &&Target| {
            matches!(
                part.role,
                Article | Cell | GridCell | Link | ListItem | Option | Row | Text | TreeItem
            ) && part.name.is_some()
        };
        let Some(item @ Target { name: Some(TextPattern::Whole(text)), .. }) =
            target.parts().filter(is_item).last()
        else {
            return Ok(false);
        };
        let is_missing =
            || Finder::new(&self.session.oracle.snapshot).all(item).is_ok_and(|all| all.is_empty());
        if self.has_sought || !is_missing() {
            return Ok(false);
        }
        self.has_sought = true;
        let text = self.session.oracle.redactor.reveal(text);
        if !self.session.driver.seek(&text, self.session.settings.timeout * SEEK_PATIENCE)? {
            let message = format!("the table is too large to search for {item} in time");
            let problem = self.problem(Blame::Script, message, 0);
            return Err(problem.help("filter the table first, or raise --timeout").into());
        }
        self.session.catch_up()?;
        Ok(true)
    }
}
