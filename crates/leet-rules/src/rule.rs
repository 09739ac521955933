use std::cell::Cell;
use std::ops::Deref;

use leet_model::{Event, RuleInfo, Severity, Widget, WidgetData};

use crate::Query;

pub struct Rule {
    pub info: RuleInfo,
    pub check: Check,
}

pub enum Check {
    Widget(Box<dyn WidgetRule>),
    Event(Box<dyn EventRule>),
}

impl Rule {
    pub fn new(id: &str, pack: &str, severity: Severity, why: &str, check: Check) -> Self {
        let info = RuleInfo { id: id.into(), pack: pack.into(), severity, why: why.into() };
        Self { info, check }
    }
}

/// Holds of each widget that meets a precondition.
pub trait WidgetRule {
    fn applies_to(&self) -> Query;

    /// A failure's message follows the widget's target, as in `button "Save"` + `has no area`.
    fn check(&self, widget: &Subject<'_>) -> Verdict;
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
    Inconclusive(&'static str),
}

impl Verdict {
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
