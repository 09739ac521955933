use leet_model::Severity;

use super::shared::unknown_name;
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control with neither a name nor an id.
struct AnonymousWidget;

pub fn rule() -> Rule {
    let why = "A script can find it only by where it stands.";
    Rule::new(
        "anonymous-widget",
        super::TESTABILITY,
        Severity::Warning,
        why,
        Check::Widget(Box::new(AnonymousWidget)),
    )
}

impl WidgetRule for AnonymousWidget {
    fn applies_to(&self) -> Query {
        Query::control().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        match (widget.name.as_deref(), &widget.id) {
            (None, None) => unknown_name(),
            (Some(""), None) => Verdict::fail("has neither a name nor an id"),
            _ => Verdict::Pass,
        }
    }
}
