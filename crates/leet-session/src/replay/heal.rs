//! Where a target finds no single widget, asks the object map, and holds the step to what it did before.

use leet_locate::{Effect, Finder, Lost, MapEntry, Miss, Refusal};
use leet_model::{Expectation, Patience, Snapshot, Step, Target, Widget};
use leet_run::{Blame, Entry, Heal, Problem, StepOutcome, StepResult};
use leet_script::Line;

use super::{Hope, Plan, Replay, Setback};
use crate::{Halt, Session};

impl<'s> Replay<'s, '_> {
    pub(super) fn entry(&self) -> Option<&'s MapEntry> {
        self.guide?.entries().get(&self.line.number)
    }

    /// Tries a step as it is written and, if its target is lost, on the widget that this has become.
    /// Gives the step that worked.
    pub(super) fn healing<T>(
        &mut self,
        step: &Step,
        attempt: impl Fn(&Self, &Step) -> Result<T, Setback>,
    ) -> Result<Result<(T, Step), Setback>, Halt> {
        self.heal = None;
        if let Err(setback) = self.look_up(step)? {
            return Ok(Err(setback));
        }
        let is_repaired = self.session.oracle.survey.is_some() && self.line.origin.is_none();
        let reworded = is_repaired.then(|| self.in_own_words(step)).flatten();
        let hidden = is_repaired.then(|| self.without_password(reworded.as_ref().unwrap_or(step)));
        if let Some(reworded) = hidden.transpose()?.flatten().or(reworded)
            && let Ok(value) = attempt(self, &reworded)
        {
            self.session.oracle.reworded.insert(self.line.number, reworded.clone());
            return Ok(Ok((value, reworded)));
        }
        let setback = match self.veto(step).and_then(|()| attempt(self, step)) {
            Ok(value) => return Ok(Ok((value, step.clone()))),
            Err(setback) => setback,
        };
        let (Some(miss), Some(target)) = (setback.miss.clone(), step.target()) else {
            return Ok(Err(setback));
        };
        if matches!(miss, Miss::Nothing { .. }) && self.seek(step)? {
            return self.healing(step, attempt);
        }
        let is_counted =
            matches!(step, Step::Expect(Expectation::Absent(_) | Expectation::Count(..)));
        let (Some(guide), false) = (self.guide, is_counted || matches!(step, Step::Maybe(_)))
        else {
            return Ok(Err(setback));
        };
        let Some(entry) = self.entry() else {
            let why = match guide.exists {
                true => format!("{} does not know this step, so it cannot be healed", guide.file),
                false => format!("there is no {}, so nothing can be healed", guide.file),
            };
            let note = format!("{why}; `leet repair --write` maps a script while it passes");
            let is_action = step.action().is_some();
            return Ok(Err(
                setback.amended(move |problem| problem.notes(is_action.then_some(note)))
            ));
        };
        if !std::mem::replace(&mut self.has_settled, true) {
            // The widget may be yet to come.
            let deadline = self.session.search_time;
            self.settle(Patience { deadline, longest_timer: deadline, earlier_timers: true })?;
            return self.healing(step, attempt);
        }
        let (snapshot, target) = (self.session.oracle.snapshot.clone(), self.redacted(target));
        let finder = Finder::new(&snapshot);
        let is_stated = matches!(step, Step::Expect(Expectation::Present(_)));
        let lost = Lost {
            target: &target,
            miss: &miss,
            known: guide.known(entry),
            is_stated,
            is_confirmable: entry.effect.is_telling(),
        };
        let healed = match finder.heal(lost) {
            Ok(healed) => healed,
            Err(refused) => return Ok(Err(refusing(setback, &snapshot, &refused))),
        };
        let to = new_target(&finder, &target, healed.widget, is_stated);
        if !self.session.settings.heals {
            let note = format!("without --no-heal, this would be healed to {to}");
            return Ok(Err(setback.amended(|problem| problem.notes([note]))));
        }
        let step = step.clone().with_target(to.clone());
        self.heal = Some(Heal { target: to.to_string(), reason: healed.reason });
        Ok(attempt(self, &step).map(|value| (value, step)))
    }

    /// A target that goes by position or neighbour finds the next widget once its own is gone.
    fn veto(&self, step: &Step) -> Result<(), Setback> {
        let slides = |target: &&Target| target.position.is_some() || target.near.is_some();
        let target = step.action().and_then(|action| action.target()).filter(slides);
        let (Some(target), Some(guide), Some(entry)) = (target, self.guide, self.entry()) else {
            return Ok(());
        };
        let (target, finder) = (self.redacted(target), Finder::new(&self.session.oracle.snapshot));
        let is_another =
            |widget| guide.known(entry).is_another(&finder.fingerprint(widget).stable());
        if !finder.one(&target).is_ok_and(is_another) {
            return Ok(());
        }
        let message = format!("{target} is now another widget than the one that was recorded");
        Err(Setback {
            miss: Some(Miss::Nothing { depth: 0 }),
            ..Setback::broken(Hope::Timeout, message)
        })
    }

    /// That a widget has another name is no proof that it is gone.
    pub(super) fn refute_absence(&self, target: &Target) -> Result<(), Setback> {
        let (Some(guide), Some(entry)) = (self.guide, self.entry()) else { return Ok(()) };
        let finder = Finder::new(&self.session.oracle.snapshot);
        let miss = &Miss::Nothing { depth: 0 };
        // In doubt, the absence is not proved.
        let lost = Lost {
            target,
            miss,
            known: guide.known(entry),
            is_stated: false,
            is_confirmable: true,
        };
        let Ok(healed) = finder.heal(lost) else {
            return Ok(());
        };
        // Where it was expected to leave its scope, being elsewhere is what was asked.
        let scope = target.scope.as_ref().and_then(|scope| finder.one(scope).ok());
        if scope.is_some_and(|scope| !healed.widget.is_within(scope)) {
            return Ok(());
        }
        let message =
            format!("{target} is not gone, but has become {}", finder.describe(healed.widget));
        Err(Setback::broken(Hope::Timeout, message).amended(|problem| {
            problem
                .notes([healed.reason])
                .help("if that is the same widget, the `expect` must name it as it is now")
        }))
    }

    /// From now until the next action, only the writes that the step made before may leave.
    pub(super) fn limit_writes(&mut self) -> Result<(), Halt> {
        let (Some(heal), Some(entry)) = (&self.heal, self.entry()) else { return Ok(()) };
        let mut effect = entry.effect.clone();
        effect.map_texts(|text| *text = self.session.oracle.redactor.reveal(text));
        self.session.on_trial = Some((self.line.number, heal.clone()));
        Ok(self.session.driver.limit_writes(Some(effect.writes.into_iter().collect()))?)
    }

    pub(super) fn confirm_effect(&self, now: &Effect) -> Result<(), Setback> {
        let (Some(heal), Some(entry)) = (&self.heal, self.entry()) else { return Ok(()) };
        let Some(shortfall) = entry.effect.shortfall(now) else { return Ok(()) };
        let (heal, cause) = (heal.clone(), format!("{shortfall}, which the recorded step did"));
        let cause = if shortfall.starts_with("it did not") { cause } else { shortfall };
        Err(Setback::new(Hope::Timeout, move |replay| {
            disproved(replay.plan, replay.line, &heal, &cause)
        }))
    }
}

/// An `expect` keeps its words, patterns included.
fn new_target<'a>(
    finder: &Finder<'a>,
    old: &Target,
    widget: Widget<'a>,
    is_stated: bool,
) -> Target {
    let retyped = Target { role: widget.role, ..old.clone() };
    let will_do = (is_stated || widget.role != old.role) && finder.one(&retyped) == Ok(widget);
    if will_do { retyped } else { finder.describe(widget) }
}

fn refusing(setback: Setback, snapshot: &Snapshot, refused: &[(Widget<'_>, Refusal)]) -> Setback {
    let refused: Vec<_> =
        refused.iter().map(|(widget, why)| (widget.handle, why.clone())).collect();
    let snapshot = snapshot.clone();
    setback.amended(move |mut problem| {
        let finder = Finder::new(&snapshot);
        let notes = refused.iter().filter_map(|(handle, why)| {
            Some(format!("closest: {}, which {why}", finder.describe(snapshot.get(*handle)?)))
        });
        let notes: Vec<_> = notes.collect();
        problem
            .notes
            .retain(|note| !notes.iter().any(|fuller| fuller.contains(&format!("{note},"))));
        problem.notes.splice(0..0, notes);
        problem
    })
}

fn disproved(plan: &Plan, line: &Line, heal: &Heal, cause: &str) -> Problem {
    let message = format!("{} was tried in place of this target, but {cause}", heal.target);
    Problem::new(Blame::Script, message)
        .at(plan.place(line, &line.target_span()))
        .notes([heal.reason.clone()])
        .help(format!(
            "if the app is right, `leet record {} --from {}` records the step anew",
            plan.file, line.number
        ))
}

/// Lifts the limit on writes, once the healed step's timers have run.
pub(super) fn end_trial(session: &mut Session<'_>) -> Result<(), Halt> {
    if session.on_trial.is_none() {
        return Ok(());
    }
    session.wait_for_latecomers()?;
    session.driver.limit_writes(None)?;
    session.on_trial = None;
    Ok(())
}

/// A write was stopped, which makes the healed step a broken one.
pub(super) fn fail_trial(session: &mut Session<'_>, plan: &Plan, stopped: &str) -> Option<Halt> {
    let (number, heal) = session.on_trial.take()?;
    let line = plan.line(number)?;
    // How the app takes the refusal is not its fault.
    session.driver.take();
    session.oracle.healed.retain(|line, _| *line < number);
    session.oracle.survey.iter_mut().for_each(|survey| survey.forget_from(number));
    let mut step = StepResult::new(number, &line.text[line.span.clone()], StepOutcome::Broken);
    session.oracle.redactor.redact(&mut step.text);
    let cause = format!("it sent {stopped}, which the recorded step did not; that was stopped");
    Some(
        session
            .oracle
            .write(&Entry::Step(step))
            .err()
            .unwrap_or(disproved(plan, line, &heal, &cause))
            .into(),
    )
}
