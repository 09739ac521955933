//! Holds an action to what it states, and to what it did when it was recorded.

use leet_model::{Action, States};
use leet_run::Entry;

use super::{Hope, Replay, Setback};
use crate::Halt;
use crate::widgets::toggle_of;

/// A spin button shows its number rounded.
const SET_TOLERANCE: f64 = 0.006;

impl Replay<'_, '_> {
    /// A step that states a wanted value must not pass with another. One whose widget is gone
    /// afterwards, as a finished task may be, has nothing left to compare.
    pub(super) fn confirm(&self, action: &Action) -> Result<(), Setback> {
        let Some(target) = action.target().filter(|target| target.position.is_none()) else {
            return Ok(());
        };
        let widget = || self.find(target).ok();
        let is = |state| widget().map(|widget| widget.is(state));
        let is_checked = || widget().and_then(toggle_of).map(|toggle| toggle.is(States::CHECKED));
        let fault = match action {
            Action::Check(_) if is_checked() == Some(false) => {
                "was clicked, and is still unchecked".to_owned()
            }
            Action::Uncheck(_) if is_checked() == Some(true) => {
                "was clicked, and is still checked".to_owned()
            }
            Action::Expand(_) if is(States::EXPANDED) == Some(false) => {
                "was clicked, and is still collapsed".to_owned()
            }
            Action::Collapse(_) if is(States::EXPANDED) == Some(true) => {
                "was clicked, and is still expanded".to_owned()
            }
            Action::Select(..) if is(States::EXPANDED) == Some(true) => {
                "did not take the option, and is still open".to_owned()
            }
            Action::Set(_, wanted) => {
                match widget()
                    .and_then(|widget| widget.number())
                    .zip(super::values::number(&self.text(wanted)).ok())
                {
                    Some((now, wanted)) if (now - wanted).abs() > SET_TOLERANCE => {
                        format!("was set, and holds {now}")
                    }
                    _ => return Ok(()),
                }
            }
            _ => return Ok(()),
        };
        Err(Setback::broken(Hope::Timeout, format!("{target} {fault}")))
    }

    /// Says so if nothing at all has come of a step that did something when it was recorded, as when a
    /// click lands before the page's scripts are ready. `stirs` is from before the step.
    pub(super) fn note_lost_effect(&mut self, stirs: u64) -> Result<(), Halt> {
        let is_lost = |replay: &Self| {
            replay.session.oracle.stirs == stirs && replay.session.oracle.writes.is_empty()
        };
        let Some(entry) = self.entry().filter(|entry| entry.effect.is_telling() && is_lost(self))
        else {
            return Ok(());
        };
        self.session.wait_for_latecomers()?;
        let Some(lack) = entry.effect.shortfall(&Default::default()).filter(|_| is_lost(self))
        else {
            return Ok(());
        };
        let (file, line) = (&self.plan.file, self.line.number);
        let mut notice =
            format!("{file}:{line} had no effect: {lack}, which the recorded step did");
        self.session.oracle.redactor.redact(&mut notice);
        Ok(self.session.oracle.write(&Entry::Notice(notice))?)
    }
}
