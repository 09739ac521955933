//! Rules that drive the app, and the trait through which they do.

use leet_locate::Finder;
use leet_model::{Action, NamedKey, Snapshot, Step, Target, Value, Widget};

use crate::{Fault, Moment, Verdict};

/// A copy of the app, in the state for which a probe is due.
pub trait App {
    /// The app now, with the events since the probe began or last restarted.
    fn ui(&self) -> &Snapshot;

    /// The app as the probe found it.
    fn start(&self) -> &Snapshot;

    /// The app before the step that led to the probe's state.
    fn earlier(&self) -> &Snapshot;

    fn perform(&mut self, step: Step) -> Result<(), Stop>;

    /// Waits for the timers that are soon due. Returns false once it has had long enough.
    fn linger(&mut self) -> Result<bool, Stop>;

    /// Gets the probe's state again, from a fresh start. A repro holds only the steps after this.
    fn restart(&mut self) -> Result<(), Stop>;

    /// Whether the app is in the probe's state, but for what differs between any two runs.
    fn is_unchanged(&self) -> bool;
}

/// Why a probe cannot go on.
#[derive(Debug)]
pub enum Stop {
    /// The probe is inconclusive, for this reason.
    Undecided(String),
    Fault(Fault),
    /// The app's keeper knows why: a write was stopped, say, or the run was interrupted.
    Halted,
}

/// What makes a probe worth running again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    /// Each distinct state.
    State,
    /// Each distinct value of this, for each widget.
    Key(String),
}

pub trait Probe {
    /// `None` if, on a closer look, it is not due.
    fn occasion(&self, _moment: Moment<'_>, _subject: Option<Widget<'_>>) -> Option<Occasion> {
        Some(Occasion::State)
    }

    /// Acts and checks. `subject` names the widget that `each` matched.
    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop>;

    /// Tries to put the app back, so that the next probe need not start afresh. Returns whether it tried.
    fn undo(&self, _app: &mut dyn App, _subject: Option<&Target>) -> Result<bool, Stop> {
        Ok(false)
    }
}

impl dyn App + '_ {
    pub fn act(&mut self, action: Action) -> Result<(), Stop> {
        self.perform(Step::Do(action))
    }

    pub fn type_text(&mut self, field: &Target, text: &str) -> Result<(), Stop> {
        self.act(Action::Type(field.clone(), Value::Text(text.to_owned())))
    }

    pub fn press(&mut self, key: NamedKey) -> Result<(), Stop> {
        self.act(Action::Press(key.into()))
    }

    pub fn find(&self, target: &Target) -> Option<Widget<'_>> {
        Finder::new(self.ui()).one(target).ok()
    }

    pub fn get(&self, target: &Target) -> Result<Widget<'_>, Stop> {
        self.find(target).ok_or_else(|| Stop::Undecided(format!("{target} is no longer there")))
    }
}

pub(crate) fn describe(widget: Widget<'_>) -> Target {
    Finder::new(widget.snapshot()).describe(widget)
}
