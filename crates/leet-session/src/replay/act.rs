//! Carries out an action. Finding the widget is retried; acting never is.

use std::time::{Duration, Instant};

use leet_locate::{Effect, Finder, Miss};
use leet_model::{Action, Command, Role, Snapshot, Step, Target, Value, Widget};
use leet_run::StepOutcome;

use super::{Replay, values};
use crate::session::LastInput;
use crate::{Halt, Oracle};

const EDITORS_PACE: Duration = Duration::from_millis(550);
const REACTION: Duration = Duration::from_millis(120);

impl Replay<'_, '_> {
    pub(super) fn maybe(&mut self, step: &Step) -> Result<StepOutcome, Halt> {
        let is_absent = |replay: &Self| {
            let found = |target| {
                Finder::new(&replay.session.oracle.snapshot).one(&replay.redacted(target)).err()
            };
            matches!(step.target().and_then(found), Some(Miss::Nothing { .. }))
        };
        if self.look_up(step)?.is_ok() && is_absent(self) {
            self.session.wait_for_latecomers()?;
        }
        if self.look_up(step)?.is_ok() && is_absent(self) {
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
        self.keep_pace(step)?;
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
            let before = self.session.oracle.snapshot.clone();
            self.settle_after(command)?;
            self.follow_through(action, command, &before)?;
            self.session.last_input = Some(LastInput {
                settled_at: Instant::now(),
                is_drag: matches!(action, Action::Drag(..)),
                has_target: action.target().is_some(),
            });
            if self.heal.is_none() && !matches!(action, Action::Raise(_)) {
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

    /// Some things go by the clock, and there a step comes no sooner than a person's would. An editor joins
    /// edits for undoing, tells one click from the next, and lets no key choose from a list that has only just
    /// opened. A click right after a drag is often taken for part of it.
    fn keep_pace(&mut self, step: &Step) -> Result<(), Halt> {
        let editors = || self.session.oracle.editors().filter(|_| !self.session.is_hasty);
        let is_editing = !self.session.is_hasty && self.session.oracle.is_in_editor();
        let is_near = |target: &Target| {
            // Its toolbar is commonly right beside it.
            let mut around = editors().map(|editor| {
                editor.parent().filter(|outer| outer.role == Role::Generic).unwrap_or(editor)
            });
            is_editing
                || around.any(|around| self.find(target).is_ok_and(|found| found.is_within(around)))
        };
        let last = self.session.last_input;
        let follows_pointer = is_editing && last.is_some_and(|last| last.has_target);
        let after_act = (follows_pointer || step.target().is_some_and(is_near))
            .then(|| self.session.acted_at + EDITORS_PACE);
        let after_settling =
            last.filter(|last| last.is_drag || is_editing).map(|last| last.settled_at + REACTION);
        let after_pause = match step.action() {
            Some(Action::Pause(time)) => self.parsed(time, values::seconds).ok(),
            _ => None,
        };
        let after_pause = after_pause.map(|time| self.session.acted_at + time);
        let Some(until) = after_act.max(after_settling).max(after_pause) else {
            return Ok(());
        };
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.session.driver.listen(left)?;
        }
        Ok(self.session.catch_up()?)
    }

    /// Carries on an action that one command does not finish.
    fn follow_through(
        &mut self,
        action: &Action,
        command: &Command,
        before: &Snapshot,
    ) -> Result<(), Halt> {
        match (action, command) {
            (Action::Drag(_, destination, _), Command::Drag { to: None, aim, .. }) => {
                self.end_drag(action, *aim, destination, before)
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
