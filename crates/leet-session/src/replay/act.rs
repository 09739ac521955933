//! Carries out an action. Finding the widget is retried; acting never is.

use leet_locate::{Effect, Finder, Miss};
use leet_model::{Action, Aim, Command, Destination, Manner, Step, Value, Widget};
use leet_run::StepOutcome;

use super::Replay;
use crate::{Halt, Oracle};

impl Replay<'_, '_> {
    pub(super) fn maybe(&mut self, step: &Step) -> Result<StepOutcome, Halt> {
        let is_absent = |replay: &Self| {
            let found = |target| {
                Finder::new(&replay.session.oracle.snapshot).one(&replay.redacted(target)).err()
            };
            matches!(step.target().and_then(found), Some(Miss::Nothing { .. }))
        };
        if is_absent(self) {
            self.session.wait_for_latecomers()?;
        }
        if is_absent(self) {
            Ok(StepOutcome::Skipped)
        } else {
            self.act(step).map(|_| StepOutcome::Done)
        }
    }

    /// Gives the step as it was done.
    pub(super) fn act(&mut self, step: &Step) -> Result<Step, Halt> {
        if let Some(
            Action::Type(_, Value::Variable(variable)) | Action::Write(Value::Variable(variable)),
        ) = step.action()
        {
            self.session.oracle.typing = Some(variable.clone());
        }
        let command = |replay: &Self, step: &Step| {
            step.action().map_or(Ok(None), |action| replay.command(action))
        };
        let (command, done, sighting, stirs) = self.retry(|replay| {
            let (command, done) = match replay.healing(step, command)? {
                Ok(found) => found,
                Err(setback) => return Ok(Err(setback)),
            };
            let sighting = replay.sight(&done);
            replay.session.oracle.writes.clear();
            let stirs = replay.session.oracle.stirs;
            if let (Some(command), Some(action)) = (&command, done.action()) {
                replay.limit_writes()?;
                replay.session.oracle.begin(action, command.widget())?;
                if let Some(obstacle) = replay.session.driver.act(command)? {
                    return Ok(Err(Self::obstructed(action, obstacle)));
                }
            }
            Ok(Ok((command, done, sighting, stirs)))
        })?;
        let mut effect = Effect::default();
        if let (Some(command), Some(action)) = (&command, done.action()) {
            self.settle_after(command)?;
            self.follow_through(action, command)?;
            if self.heal.is_none() {
                self.note_lost_effect(stirs)?;
            }
            effect = self.retry(|replay| {
                let Oracle { snapshot, writes, .. } = &replay.session.oracle;
                let effect =
                    sighting.as_ref().map(|then| then.effect(snapshot, writes)).unwrap_or_default();
                Ok(replay
                    .confirm(action)
                    .and_then(|()| replay.confirm_effect(&effect))
                    .map(|()| effect))
            })?;
        }
        if let Some(survey) = &mut self.session.oracle.survey {
            survey.note(self.line.number, &done, sighting.as_ref(), effect);
        }
        Ok(done)
    }

    /// Carries on an action that one command does not finish.
    fn follow_through(&mut self, action: &Action, command: &Command) -> Result<(), Halt> {
        match (action, command) {
            (
                Action::Drag(_, Destination::On(target, at), _),
                Command::Drag { to: None, aim, .. },
            ) => {
                let manner = Manner { at: *at, ..aim.manner };
                let drop = self.retry(|replay| {
                    let drop = match replay.destination(target) {
                        Ok(widget) => Command::Drop(Aim { widget, manner }),
                        Err(setback) => return Ok(Err(setback)),
                    };
                    let obstacle = replay.session.driver.act(&drop)?;
                    Ok(obstacle
                        .map_or(Ok(drop), |obstacle| Err(Self::obstructed(action, obstacle))))
                })?;
                self.settle_after(&drop)
            }
            // A feed grows as it is scrolled, and may take several turns to reach a place.
            (_, Command::Scroll { widget, to }) => {
                let mut last = None;
                while let Some((now, farthest)) =
                    self.session.oracle.snapshot.get(*widget).and_then(Widget::scroll)
                    && (now.x < to.x.min(farthest.x) || now.y < to.y.min(farthest.y))
                    && last.replace(now) != Some(now)
                {
                    self.session.driver.act(command)?;
                    self.settle_after(command)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
