//! The first half of the step loop, for steps that come from a script: locate, act, settle.

mod act;
mod answer;
mod command;
mod confirm;
mod drag;
mod expect;
mod explain;
mod heal;
mod keep;
mod misfit;
mod plan;
mod program;
mod seek;
mod selectors;
mod values;

use std::time::{Duration, Instant};

use leet_locate::Miss;
use leet_model::{Command, DriverError, Patience, Settled, Step};
use leet_run::{Blame, Entry, Heal, Note, Problem, StepOutcome, StepResult};
use leet_script::Line;

pub use self::plan::{Plan, parse as parse_script};
pub use self::program::program;
use crate::guide::Guide;
use crate::survey::Sighting;
use crate::{Halt, News, Session};

/// The rest between two looks at an app that is not ready for a step.
const BETWEEN_LOOKS: Duration = Duration::from_millis(25);

/// Follows the plan's steps that stand above line `until`, or all of them.
pub fn replay(session: &mut Session<'_>, plan: &Plan, until: Option<usize>) -> Result<(), Halt> {
    session.oracle.redactor = plan.redactor();
    let is_wanted = |(line, _): &(&Line, Step)| {
        until.is_none_or(|until| line.number < until) || plan.is_app_line(line)
    };
    if plan.guide.unused > 0 && session.oracle.survey.is_none() {
        let Guide { file, unused, .. } = &plan.guide;
        let notice = format!(
            "{file} is stale: the script lacks {unused} of its steps; `leet repair --write` brings it up to date"
        );
        session.oracle.write(&Entry::Notice(notice))?;
    }
    if let Some(panel) = session.panel {
        panel.tell(News::Script { lines: plan.shown_lines(), editable_from: None });
    }
    follow_all(session, plan, plan.steps().take_while(is_wanted))
}

/// Follows the steps that a plan has been extended by, which begin at this place in its program.
pub fn go_on(session: &mut Session<'_>, plan: &Plan, first: usize) -> Result<(), Halt> {
    if !session.has_begun {
        return replay(session, plan, None);
    }
    session.oracle.redactor.set_all(plan.new_secrets(&session.oracle.redactor));
    let added = plan.program()[first..].iter();
    follow_all(
        session,
        plan,
        added.filter_map(|line| Some((line, program::step_of(line)?.clone()))),
    )
}

fn follow_all<'p>(
    session: &mut Session<'_>,
    plan: &'p Plan,
    mut steps: impl Iterator<Item = (&'p Line, Step)>,
) -> Result<(), Halt> {
    session.has_begun = true;
    let mut call_start = None;
    let result = steps.try_for_each(|(line, step)| {
        if call_start.is_none() {
            session.hold(Some(line.number))?;
        }
        if step.action().is_some() {
            heal::end_trial(session)?;
        }
        // A probe can be brought to the end of a call, and not into it.
        let is_within_call =
            plan.below(line).next().is_some_and(|(next, _)| next.number == line.number);
        let agenda = session.oracle.agenda.take_if(|_| is_within_call);
        let guide =
            Some(&plan.guide).filter(|guide| line.origin.is_none() && !guide.file.is_empty());
        let start = call_start.take().unwrap_or_else(Instant::now);
        call_start = is_within_call.then_some(start);
        let result = Replay::new(session, plan, line, guide).run(&step, start);
        session.oracle.agenda = session.oracle.agenda.take().or(agenda);
        result
    });
    let result = match result.and_then(|()| heal::end_trial(session)) {
        Err(Halt::Driver(DriverError::WriteStopped(write))) => {
            Err(heal::fail_trial(session, plan, &write)
                .unwrap_or(DriverError::WriteStopped(write).into()))
        }
        result => result,
    };
    if let (Some(panel), Err(Halt::Problem(problem))) = (session.panel, &result) {
        let mut trouble = problem.to_string();
        session.oracle.redactor.redact(&mut trouble);
        panel.tell(News::Trouble(trouble));
    }
    result.and(session.hold(None))
}

/// Follows one step by keyword alone.
pub(crate) fn follow(
    session: &mut Session<'_>,
    plan: &Plan,
    line: &Line,
    step: &Step,
) -> Result<(), Halt> {
    Replay::new(session, plan, line, None).run(step, Instant::now())
}

/// One step on its way through the loop.
struct Replay<'s, 'a> {
    session: &'s mut Session<'a>,
    plan: &'s Plan,
    line: &'s Line,
    guide: Option<&'s Guide>,
    busy: Vec<String>,
    heal: Option<Heal>,
    /// Whether the app has been given time to bring a missing target.
    has_settled: bool,
    /// Whether the rows that are out of view have been looked through.
    has_sought: bool,
}

/// Why a step cannot go ahead as the app stands now.
struct Setback {
    problem: Box<dyn FnOnce(&Replay<'_, '_>) -> Problem>,
    hope: Hope,
    /// How the lookup of the target failed, if that is the cause.
    miss: Option<Miss>,
}

/// How long it is worth waiting for a setback to pass.
#[derive(Clone, Copy, PartialEq)]
enum Hope {
    None,
    /// Until the timers that are already set have run.
    Timers,
    Timeout,
}

impl Setback {
    /// The explanation is worked out only for the setback that ends the step.
    fn new(hope: Hope, problem: impl FnOnce(&Replay<'_, '_>) -> Problem + 'static) -> Self {
        Self { problem: Box::new(problem), hope, miss: None }
    }

    fn amended(self, amend: impl FnOnce(Problem) -> Problem + 'static) -> Self {
        Self { problem: Box::new(|replay| amend((self.problem)(replay))), ..self }
    }

    fn broken(hope: Hope, message: String) -> Self {
        Self::new(hope, |replay| replay.problem(Blame::Script, message, 0))
    }
}

impl<'s, 'a> Replay<'s, 'a> {
    fn new(
        session: &'s mut Session<'a>,
        plan: &'s Plan,
        line: &'s Line,
        guide: Option<&'s Guide>,
    ) -> Self {
        Self {
            session,
            plan,
            line,
            guide,
            busy: Vec::new(),
            heal: None,
            has_settled: false,
            has_sought: false,
        }
    }

    /// The steps of a call count their time from its start.
    fn run(mut self, step: &Step, start: Instant) -> Result<(), Halt> {
        if step.action().is_some() {
            self.give_answers();
            self.look_out();
        }
        let result = self.seek_before(step).and_then(|()| match step {
            Step::Do(_) => self.act(step).map(|done| self.outcome(&done)),
            Step::Maybe(_) => self.maybe(step),
            Step::Answer(answer) => self.await_answer(answer).map(|()| StepOutcome::Done),
            Step::Expect(_) => self.expect(step).map(|done| self.outcome(&done)),
            Step::Remember(_) => self.remember(step).map(|done| self.outcome(&done)),
            Step::SaveLogin(name) => self.save_login(name).map(|()| StepOutcome::Done),
            Step::Todo(what) => {
                let problem =
                    self.problem(Blame::Script, format!("this is yet to be written: {what}"), 0);
                Err(problem.help("put steps in its place, or remove it").into())
            }
            Step::Note(_) | Step::Call(..) => Ok(StepOutcome::Done),
        });
        self.session.unanswered = match &result {
            Err(Halt::Driver(DriverError::UnexpectedDialog(message))) => Some(message.clone()),
            _ => None,
        };
        let outcome = match &result {
            Ok(outcome) => *outcome,
            Err(Halt::Driver(DriverError::Interrupted | DriverError::WriteStopped(_))) => {
                return result.map(drop);
            }
            Err(
                Halt::Driver(DriverError::Stopped)
                | Halt::Problem(Problem { blame: Blame::App, .. }),
            ) => StepOutcome::Failed,
            Err(_) => StepOutcome::Broken,
        };
        self.session.has_lost_driver =
            matches!(result, Err(Halt::Driver(DriverError::Failed { .. })));
        if self.session.has_lost_driver
            || matches!(
                result,
                Err(Halt::Driver(DriverError::Unreachable { .. } | DriverError::Closed))
            )
        {
            // The browser's own error page says nothing of the app, nor does half a step.
            self.session.driver.take();
        }
        self.session.catch_up()?;
        self.session.oracle.typing = None;
        let (oracle, number) = (&mut self.session.oracle, self.line.number);
        if let (Some(survey), Ok(_)) = (&mut oracle.survey, &result) {
            survey.watch(number, step, &oracle.snapshot);
        }
        let ended = StepResult {
            busy: self.busy,
            healed: self.heal.filter(|_| outcome != StepOutcome::Broken),
            ..StepResult::new(number, &self.line.text[self.line.span.clone()], outcome)
        };
        if let Step::Note(text) = step {
            let mut text = text.clone();
            oracle.redactor.redact(&mut text);
            oracle.write(&Entry::Note(Note { line: number, text }))?;
        }
        self.session.check(number, Some((ended, start)))?;
        let verified = result.and_then(|_| match self.session.settings.verify {
            true => self.session.verify(self.line.number),
            false => Ok(()),
        });
        verified.map_err(|halt| match halt {
            Halt::Problem(problem) if problem.place.is_some() && self.line.origin.is_some() => {
                problem.notes([format!("called from {}:{number}", self.plan.file)]).into()
            }
            Halt::Driver(DriverError::Interrupted)
            | Halt::Fatal
            | Halt::Problem(Problem { place: Some(_), .. }) => halt,
            _ => halt.into_problem().map_or(Halt::Fatal, |problem| {
                problem.at(self.plan.place(self.line, &self.line.span)).into()
            }),
        })
    }

    /// `done` is the step as it worked.
    fn outcome(&mut self, done: &Step) -> StepOutcome {
        let Some(target) = done.target().filter(|_| self.heal.is_some()) else {
            return StepOutcome::Done;
        };
        self.session.oracle.healed.insert(self.line.number, target.clone());
        StepOutcome::Healed
    }

    /// The step's widget, if the step is to be mapped or its effect confirmed.
    fn sight(&self, step: &Step) -> Option<Sighting> {
        let oracle = &self.session.oracle;
        let is_mapped = oracle.survey.is_some() && self.line.origin.is_none();
        let target = step.target().filter(|_| self.heal.is_some() || is_mapped)?;
        Sighting::of(&oracle.snapshot, &self.redacted(target))
    }

    /// Tries again, with a fresh look at the app, for as long as the setback gives hope.
    fn retry<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<Result<T, Setback>, Halt>,
    ) -> Result<T, Halt> {
        let start = Instant::now();
        let mut waited_for_timers = false;
        loop {
            let setback = match attempt(self)? {
                Ok(value) => return Ok(value),
                Err(setback) => setback,
            };
            let left = self.session.search_time.saturating_sub(start.elapsed());
            match setback.hope {
                Hope::Timers if !waited_for_timers => {
                    waited_for_timers = true;
                    self.session.wait_for_latecomers()?;
                }
                Hope::Timeout if !left.is_zero() => {
                    self.session.driver.listen(BETWEEN_LOOKS)?;
                    self.settle(Patience { deadline: left, ..self.session.patience() })?;
                }
                _ => return Err((setback.problem)(self).into()),
            }
        }
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, Halt> {
        let settled = self.session.driver.settle(patience)?;
        self.session.catch_up()?;
        Ok(settled)
    }

    /// Waits for what a command started.
    fn settle_after(&mut self, command: &Command) -> Result<(), Halt> {
        let mut patience = self.session.patience();
        if matches!(command, Command::Type { .. } | Command::Write(_) | Command::Paste(_)) {
            patience.longest_timer = crate::session::LONGEST_DEBOUNCE;
        }
        if let Settled::Busy(busy) = self.settle(patience)? {
            self.busy = busy;
        }
        // Some rule may still be waiting for the app's answer.
        while self.session.oracle.is_awaiting() {
            self.session.driver.listen(BETWEEN_LOOKS)?;
            self.settle(patience)?;
        }
        Ok(())
    }
}
