use std::cell::Cell;
use std::ops::Deref;
use std::time::Duration;

use leet_model::{Act, Event, Needs, Place, RuleInfo, Severity, Snapshot, Widget, WidgetData};

use crate::{Conditions, Probe, Query};

pub struct Rule {
    pub info: RuleInfo,
    pub check: Check,
    pub needs: Needs,
    /// Where a user wrote it.
    pub place: Option<Place>,
}

pub enum Check {
    Widget(Box<dyn WidgetRule>),
    Event(Box<dyn EventRule>),
    Step(Conditions, Box<dyn StepRule>),
    /// Fails for each widget that the conditions ever match, however briefly.
    Never(Conditions),
    /// Fails unless a widget matches, however briefly, this soon after the action began.
    Appears(Conditions, Query, Duration),
    Probe(Conditions, Box<dyn Probe>),
    /// Compares each widget with itself in a second replay.
    Restart(Conditions, Box<dyn RestartRule>),
}

impl Rule {
    pub fn new(id: &str, pack: &str, severity: Severity, why: &str, check: Check) -> Self {
        let info = RuleInfo { id: id.into(), pack: pack.into(), severity, why: why.into() };
        let over_time = matches!(check, Check::Never(_) | Check::Appears(..));
        Self {
            info,
            check,
            needs: if over_time { Needs::TRANSIENTS } else { Needs::empty() },
            place: None,
        }
    }

    pub fn needing(self, needs: Needs) -> Self {
        Self { needs: self.needs | needs, ..self }
    }

    /// When it applies. A rule on events has no conditions but its kind of event.
    pub fn conditions(&self) -> Option<Conditions> {
        match &self.check {
            Check::Widget(check) => Some(Conditions::each(check.applies_to())),
            Check::Event(_) => None,
            Check::Step(conditions, _)
            | Check::Never(conditions)
            | Check::Appears(conditions, ..)
            | Check::Probe(conditions, _)
            | Check::Restart(conditions, _) => Some(conditions.clone()),
        }
    }
}

/// The app on both sides of one step.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub ui: &'a Snapshot,
    pub before: &'a Snapshot,
    /// `None` for a step that does not act, such as an `expect`.
    pub act: Option<&'a Act>,
    pub line: usize,
}

/// May read anything, and so is checked afresh whenever its conditions hold.
pub trait StepRule {
    /// One verdict for each subject: the widgets that `each` matches, or one `None` without it.
    fn check(
        &self,
        moment: Moment<'_>,
        subjects: &[Option<Widget<'_>>],
    ) -> Result<Vec<Verdict>, Fault>;

    /// Forgets what it kept during the last session.
    fn start_session(&self) {}
}

/// A mistake in a rule itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    pub place: Option<Box<Place>>,
    pub help: Option<String>,
}

/// Holds of each widget that meets a precondition.
pub trait WidgetRule {
    fn applies_to(&self) -> Query;

    /// A failure's message follows the widget's target, as in `button "Save"` + `has no area`.
    fn check(&self, widget: &Subject<'_>) -> Verdict;
}

/// Holds of a widget as two starts of the app show it, after the same steps.
pub trait RestartRule {
    fn check(&self, first: &WidgetData, second: &WidgetData) -> Verdict;
}

/// Holds of each event of some kind.
pub trait EventRule {
    /// `None` if the rule does not apply to this event.
    fn check(&self, event: &Event) -> Option<Verdict>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Pass,
    /// `key` tells apart the defects that one rule finds with no widget to tell them by.
    Fail {
        message: String,
        key: String,
    },
    /// Something that the check needs could not be read. This is never a pass.
    Inconclusive(String),
    /// On a closer look the rule does not apply. This is not counted.
    Skip,
}

impl Verdict {
    pub fn inconclusive(reason: impl Into<String>) -> Self {
        Self::Inconclusive(reason.into())
    }

    pub fn fail(message: impl Into<String>) -> Self {
        Self::Fail { message: message.into(), key: String::new() }
    }
}

/// The widget under check. A verdict that rests on the widget alone stands until the widget changes.
pub struct Subject<'a> {
    widget: Widget<'a>,
    looked_around: Cell<bool>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(widget: Widget<'a>) -> Self {
        Self { widget, looked_around: Cell::new(false) }
    }

    /// The way to other widgets. A check that takes it is made again whenever anything changes.
    pub fn in_tree(&self) -> Widget<'a> {
        self.looked_around.set(true);
        self.widget
    }

    pub(crate) fn looked_around(&self) -> bool {
        self.looked_around.get()
    }
}

impl Deref for Subject<'_> {
    type Target = WidgetData;

    fn deref(&self) -> &WidgetData {
        &self.widget
    }
}
