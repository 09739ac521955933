use leet_model::Severity;

use super::shared::unknown_name;
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control of any kind with no name, a clickable `div` too.
struct MissingName;

pub fn rule() -> Rule {
    let why = "A script cannot name it by what a person sees.";
    Rule::new(
        "missing-name",
        super::TESTABILITY,
        Severity::Warning,
        why,
        Check::Widget(Box::new(MissingName)),
    )
}

impl WidgetRule for MissingName {
    fn applies_to(&self) -> Query {
        Query::control().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        match widget.name.as_deref() {
            None => unknown_name(),
            Some("") => Verdict::fail("has no name"),
            Some(_) => Verdict::Pass,
        }
    }
}
