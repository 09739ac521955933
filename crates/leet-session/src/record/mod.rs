//! Turns what a hand does into steps. The hand has already acted and does not wait, so a step ends
//! when the app has settled or when the next input comes, whichever is first.

mod answer;
mod draft;
mod editing;
mod files;
mod gestures;
mod meaning;
mod pauses;
mod pointer;
mod scroll;
mod secrets;
mod stroke;
mod typing;

use std::time::{Duration, Instant};

use leet_locate::Finder;
use leet_model::{
    Action, AppId, Command, DriverError, Handle, Patience, Settled, Snapshot, States, Step, Target,
    Value,
};
use leet_run::{Entry, StepOutcome, StepResult};
use leet_script::{App, AppKind, Item, print_item, print_step};

pub use self::draft::Draft;
use self::editing::Editing;
use self::gestures::Held;
use self::pauses::Pauses;
use self::scroll::Scrolls;
use crate::session::LONGEST_LATECOMER;
use crate::survey::{Sighting, Survey};
use crate::widgets::{is_plain_field, toggle_of};
use crate::{Base, Halt, Plan, Session};

const LISTEN: Duration = Duration::from_millis(50);
/// A pause this long in a field ends the step. Typing on amends it.
const TYPING_PAUSE: Duration = Duration::from_millis(1500);
const BETWEEN_KEYS: Duration = Duration::from_millis(100);
const LAST_SETTLE: Duration = Duration::from_secs(1);

/// Where a recording begins.
#[derive(Clone, Copy)]
pub enum Start<'s> {
    /// With the apps and settings of a script that has no steps.
    Afresh(&'s Plan),
    /// After a replay of the steps above this line.
    Line(&'s Plan, usize),
}

impl<'s> Start<'s> {
    pub fn plan(self) -> &'s Plan {
        let (Self::Afresh(plan) | Self::Line(plan, _)) = self;
        plan
    }
}

/// Records until the app is closed. `taken_over` is called once the hand may begin. `interrupted` is
/// called when the tester interrupts, and must let the driver wait again, for the last step's sake.
pub fn record(
    session: &mut Session<'_>,
    start: Start<'_>,
    draft: Draft,
    taken_over: impl FnOnce(),
    interrupted: impl FnOnce(),
) -> Result<(), Halt> {
    let mut recorder = Recorder {
        session,
        plan: start.plan(),
        draft,
        survey: Survey::default(),
        last: None,
        before_last: None,
        own_variable: None,
        held: None,
        settled: None,
        scrolls: Scrolls::default(),
        unrecorded: None,
        question: None,
        editing: Editing::default(),
        pauses: Pauses::default(),
    };
    match start {
        Start::Afresh(_) => recorder.open().or_else(|halt| {
            // An app that dies as it starts has a finding to show for it.
            let is_stopped = matches!(halt, Halt::Driver(DriverError::Stopped));
            if is_stopped { recorder.finish().and(Err(halt)) } else { Err(halt) }
        })?,
        Start::Line(plan, line) => {
            crate::replay(recorder.session, plan, Some(line))?;
            recorder.session.driver.hand_over()?;
            recorder.settled = Some(recorder.session.oracle.snapshot.clone());
        }
    }
    taken_over();
    let halt = loop {
        if let Err(halt) = recorder.turn() {
            break halt;
        }
    };
    match halt {
        Halt::Driver(DriverError::Interrupted) => {
            interrupted();
            let patience = Patience { deadline: LAST_SETTLE, ..recorder.session.patience() };
            // Whatever becomes of the app now, the recording is over.
            let _ = recorder.session.driver.settle(patience);
            recorder.finish()
        }
        Halt::Driver(DriverError::Closed) => recorder.finish(),
        Halt::Driver(_) => recorder.finish().and(Err(halt)),
        _ => Err(halt),
    }
}

struct Recorder<'s, 'a> {
    session: &'s mut Session<'a>,
    plan: &'s Plan,
    draft: Draft,
    survey: Survey,
    last: Option<Recorded>,
    /// The action on the line above the last step.
    before_last: Option<Action>,
    /// The variable that was made for the last step, which more typing may still change.
    own_variable: Option<String>,
    held: Option<Held>,
    /// The app as the last step left it, if the hand gave it time to settle.
    settled: Option<Snapshot>,
    scrolls: Scrolls,
    /// The gesture that was last reported, if no step has come since.
    unrecorded: Option<String>,
    /// The line that is kept for the answer to an open dialog, and what that dialog says.
    question: Option<(usize, String)>,
    editing: Editing,
    pauses: Pauses,
}

/// The newest step, which later input may still amend.
struct Recorded {
    line: usize,
    action: Action,
    widget: Option<Handle>,
    sighting: Option<Sighting>,
    /// Whether it came right after a step on the same widget.
    is_repeat: bool,
    /// The sliders that its press may move, and the app before that.
    sliders: Option<(Vec<Handle>, Snapshot)>,
    /// The one option that it has chosen in an open list, which a second click may follow.
    option: Option<Target>,
    /// The lines below it that answer its dialogs, until they are shown.
    answers: Vec<(usize, String)>,
    /// Whether the rules have yet to be checked for it.
    open: bool,
    /// Whether it is in a text field, where more is likely to come.
    in_field: bool,
    changed: Instant,
}

impl Recorder<'_, '_> {
    fn open(&mut self) -> Result<(), Halt> {
        let (plan, driver) = (self.plan, &mut self.session.driver);
        self.session.oracle.redactor = plan.redactor();
        let environment = driver.environment()?;
        driver.act(&Command::Switch(AppId::default()))?;
        driver.hand_over()?;
        let has = |kind| plan.apps().any(|app| app.kind == kind);
        let given = plan.script().items().map(|(_, item)| match (item, &plan.base) {
            (Item::App(app), Some(base)) if app.kind == AppKind::Web => {
                Item::App(App { start: base.root(), ..app.clone() })
            }
            _ => item.clone(),
        });
        let header = given
            .chain(has(AppKind::Web).then_some(Item::Viewport(environment.viewport)))
            .chain(has(AppKind::Desktop).then_some(Item::Screen(environment.screen)))
            .chain([Item::Locale(environment.locale), Item::TimeZone(environment.time_zone)])
            .chain(plan.base.as_ref().and_then(Base::account).map(|(name, _)| {
                Item::Authenticate(Value::Text(name), Value::Variable(Base::PASSWORD.to_owned()))
            }));
        self.draft.begin(header.map(|item| print_item(&item)).chain([String::new()]).collect())?;

        if let Some((_, open @ Action::Open(_))) = plan.opening() {
            return self.begin(open, None);
        }
        // A desktop app needs no step to start it.
        self.session.driver.settle(self.session.patience())?;
        self.catch_up()?;
        self.settled = Some(self.session.oracle.snapshot.clone());
        self.check_again()
    }

    fn turn(&mut self) -> Result<(), Halt> {
        self.attend()?;
        let is_free = self.held.is_none() && self.question.is_none();
        if let Some(last) = self.last.as_ref().filter(|last| last.open && is_free) {
            let pause = last.changed.elapsed();
            let may_end = !last.in_field
                || matches!(last.action, Action::Type(..) | Action::Write(_))
                    && pause > TYPING_PAUSE;
            // A step in a field stays open, but what it brought up must be known before the next.
            if may_end || self.settled.is_none() && pause > BETWEEN_KEYS {
                let settled = self.session.driver.settle(self.session.patience())?;
                if self.catch_up()? || self.session.oracle.is_awaiting() {
                    return Ok(());
                }
                self.settled = Some(self.session.oracle.snapshot.clone());
                return if may_end { self.end_step(settled) } else { Ok(()) };
            }
        }
        self.session.driver.listen(LISTEN)?;
        self.catch_up()?;
        self.release_stale_key()?;
        self.keep_telling_scrolls()?;
        if self.held.is_none()
            && self.last.as_ref().is_none_or(|last| !last.open)
            && self.session.oracle.has_unchecked()
        {
            self.check_again()?;
        }
        Ok(())
    }

    /// Takes in the stream, and tells whether it held input.
    fn catch_up(&mut self) -> Result<bool, Halt> {
        let mut any_input = false;
        for observation in self.session.driver.take() {
            if let Some(input) = self.session.oracle.absorb(observation)? {
                any_input = true;
                self.place_late_writes()?;
                if !self.skips(&input)? {
                    self.input(input)?;
                }
            }
        }
        self.place_late_writes()?;
        Ok(any_input)
    }

    fn finish(&mut self) -> Result<(), Halt> {
        self.catch_up()?;
        self.release_held()?;
        self.keep_telling_scrolls()?;
        self.end_step(Settled::Overtaken)
    }

    /// Adds a step to the script. It stays open until the app settles or the next one begins.
    fn begin(&mut self, action: Action, widget: Option<Handle>) -> Result<(), Halt> {
        self.begin_in(&self.session.oracle.snapshot.clone(), action, widget)
    }

    /// `seen` is the app as the hand saw it.
    fn begin_in(
        &mut self,
        seen: &Snapshot,
        action: Action,
        widget: Option<Handle>,
    ) -> Result<(), Halt> {
        if self.last.as_ref().is_some_and(|last| last.open) {
            self.end_step(Settled::Overtaken)?;
        }
        self.note_pause(&action, widget)?;
        self.draft.append([print_step(&Step::Do(action.clone()))])?;
        self.session.oracle.begin(&action, widget)?;
        let field = widget.and_then(|widget| self.session.oracle.snapshot.get(widget));
        let in_field = match action {
            Action::Click(..) | Action::Tap(..) | Action::Type(..) => {
                field.is_some_and(is_plain_field)
            }
            _ => matches!(action, Action::Write(_)),
        };
        let line = self.draft.last_line();
        let sighting = action.target().and_then(|target| Sighting::of(seen, target));
        let recorded = Recorded {
            line,
            action,
            widget,
            sighting,
            is_repeat: false,
            sliders: None,
            option: None,
            answers: Vec::new(),
            open: true,
            in_field,
            changed: Instant::now(),
        };
        let before = self.last.replace(recorded).filter(|before| before.line + 1 == line);
        (self.before_last, self.own_variable) = (before.map(|before| before.action), None);
        (self.settled, self.unrecorded) = (None, None);
        self.forget_scrolls();
        Ok(())
    }

    /// Puts another action in the last step's place, and opens that step again.
    fn amend(&mut self, action: Action) -> Result<(), Halt> {
        let Some(last) = &mut self.last else { return Ok(()) };
        self.draft.replace(last.line, print_step(&Step::Do(action.clone())))?;
        if !last.open
            || matches!(
                (&last.action, &action),
                (Action::Click(..) | Action::Tap(..), Action::Type(..))
            )
        {
            self.session.oracle.begin(&action, last.widget)?;
        }
        (last.action, last.open, last.changed) = (action, true, Instant::now());
        self.settled = None;
        Ok(())
    }

    /// Checks the rules for the last step. If that is done, checks what has changed since.
    fn end_step(&mut self, settled: Settled) -> Result<(), Halt> {
        if !self.last.as_ref().is_some_and(|last| last.open) {
            return if self.session.oracle.has_unchecked() { self.check_again() } else { Ok(()) };
        }
        // These amend the step's words, and not what the app did.
        let as_left = self.settled.take();
        if settled != Settled::Overtaken {
            self.take_back_idle_toggle()?;
        }
        self.restate_slide()?;
        self.restate_repeat()?;
        self.merge_equal_secrets()?;
        self.scrolls.stirs = self.session.oracle.stirs;
        self.settled = as_left;
        self.session.oracle.typing = None;
        let Some(last) = &mut self.last else { return Ok(()) };
        last.open = false;
        self.session.oracle.restate(&last.action, last.widget)?;
        let busy = if let Settled::Busy(busy) = settled { busy } else { Vec::new() };
        let (step, oracle) = (Step::Do(last.action.clone()), &mut self.session.oracle);
        let writes = std::mem::take(&mut oracle.writes);
        let effect = last.sighting.as_ref().map(|then| then.effect(&oracle.snapshot, &writes));
        self.survey.note(last.line, &step, last.sighting.as_ref(), effect.unwrap_or_default());
        self.draft.save_map(self.survey.stored(&oracle.redactor))?;
        let ended = StepResult {
            busy,
            ..StepResult::new(last.line, &print_step(&step), StepOutcome::Done)
        };
        self.session.check(last.line, Some((ended, last.changed)))?;
        last.answers.drain(..).try_for_each(|(line, text)| {
            let ended = StepResult::new(line, &text, StepOutcome::Done);
            self.session.oracle.check(line, Some((ended, Instant::now())))
        })
    }

    /// A write that comes soon after a step has ended is that step's doing. A later one is nobody's.
    fn place_late_writes(&mut self) -> Result<(), Halt> {
        if self.held.is_some() || self.last.as_ref().is_some_and(|last| last.open) {
            return Ok(());
        }
        let writes = std::mem::take(&mut self.session.oracle.writes);
        let is_recent = |last: &&Recorded| last.changed.elapsed() < LONGEST_LATECOMER;
        let Some(last) = self.last.as_ref().filter(is_recent).filter(|_| !writes.is_empty()) else {
            return Ok(());
        };
        self.survey.add_writes(last.line, writes);
        Ok(self.draft.save_map(self.survey.stored(&self.session.oracle.redactor))?)
    }

    fn check_again(&mut self) -> Result<(), Halt> {
        let line = self.last.as_ref().map_or(self.session.oracle.line, |last| last.line);
        self.session.check(line, None)
    }

    /// A click that the app did not let toggle anything is only a click.
    fn take_back_idle_toggle(&mut self) -> Result<(), Halt> {
        let Some(action @ (Action::Check(target) | Action::Uncheck(target))) =
            self.last.as_ref().map(|last| &last.action)
        else {
            return Ok(());
        };
        let toggle =
            Finder::new(&self.session.oracle.snapshot).one(target).ok().and_then(toggle_of);
        let is_unchanged = toggle
            .is_some_and(|toggle| toggle.is(States::CHECKED) != matches!(action, Action::Check(_)));
        if is_unchanged { self.amend(Action::click(target.clone())) } else { Ok(()) }
    }

    /// A password that is typed twice is one variable.
    fn merge_equal_secrets(&mut self) -> Result<(), Halt> {
        let last = self.last.as_ref().map(|last| last.action.clone());
        let (Some(Action::Type(target, _)), Some(variable)) = (last, self.own_variable.clone())
        else {
            return Ok(());
        };
        let redactor = &mut self.session.oracle.redactor;
        let value = redactor.value(&variable).unwrap_or_default();
        let Some(earlier) = redactor
            .variables_holding(value)
            .find(|name| *name != variable && value.len() > 1)
            .map(str::to_owned)
        else {
            return Ok(());
        };
        redactor.remove(&variable);
        self.own_variable = None;
        self.amend(Action::Type(target, Value::Variable(earlier)))
    }

    /// Says, in the terminal and in the script, that a gesture is missing from the recording.
    fn unsupported(&mut self, mut what: String) -> Result<(), Halt> {
        self.session.oracle.redactor.redact(&mut what);
        if self.unrecorded.replace(what.clone()).as_ref() == Some(&what) {
            return Ok(());
        }
        self.draft.append([format!("# not recorded: {}", what.replace(char::is_control, " "))])?;
        Ok(self.session.oracle.write(&Entry::Unrecorded { line: self.draft.last_line(), what })?)
    }
}
