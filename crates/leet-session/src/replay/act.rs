//! Carries out an action. Finding the widget is retried; acting never is.

use std::time::{Duration, Instant};

use leet_locate::{Effect, Finder, Miss};
use leet_model::{
    Action, Aim, Command, Destination, Manner, Role, States, Step, Target, Value, Widget,
};
use leet_run::StepOutcome;

use super::Replay;
use crate::{Halt, Oracle};

const EDITORS_PACE: Duration = Duration::from_millis(550);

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
        self.keep_editors_pace(step)?;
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
            self.session.acted_at = Instant::now();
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

    /// An editor goes by the clock to join edits for undoing, and to tell one click from the next. So a
    /// gesture in or beside one comes no sooner after the last than a person's would.
    fn keep_editors_pace(&mut self, step: &Step) -> Result<(), Halt> {
        let snapshot = &self.session.oracle.snapshot;
        let editors = || {
            [Role::Textbox, Role::Generic]
                .into_iter()
                .flat_map(|role| snapshot.with_role(role))
                .filter(|widget| widget.is(States::RICH))
        };
        let is_near = |target: &Target| {
            editors().any(|editor| {
                editor.is(States::FOCUSED) || self.find(target).is_ok_and(|found| found == editor)
            })
        };
        if self.session.oracle.has_seen_editor && step.target().is_some_and(is_near) {
            while let Some(left) = EDITORS_PACE.checked_sub(self.session.acted_at.elapsed()) {
                self.session.driver.listen(left)?;
            }
            self.session.catch_up()?;
        }
        Ok(())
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
