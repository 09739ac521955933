use leet_model::Severity;

use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control with neither a test id nor an id of the platform.
struct MissingId;

pub fn rule() -> Rule {
    let why = "A script loses it as soon as its wording changes.";
    Rule::new(
        "missing-id",
        super::TESTABILITY,
        Severity::Warning,
        why,
        Check::Widget(Box::new(MissingId)),
    )
}

impl WidgetRule for MissingId {
    fn applies_to(&self) -> Query {
        Query::control().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if widget.id.is_some() { Verdict::Pass } else { Verdict::fail("has no id") }
    }
}
