use leet_model::Severity;

use super::shared::is_integer;
use crate::{Check, Query, Rule, Subject, Test, Verdict, WidgetRule};

/// Finds a control whose whole name is an integer, such as a link called "17".
struct IntegerName;

pub fn rule() -> Rule {
    let why = "A number says nothing of what the control does, and often changes with the data.";
    Rule::new(
        "integer-name",
        super::TESTABILITY,
        Severity::Warning,
        why,
        Check::Widget(Box::new(IntegerName)),
    )
}

impl WidgetRule for IntegerName {
    fn applies_to(&self) -> Query {
        Query::control().rendered().and(Test::HasName)
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        match widget.given_name() {
            Some(name) if is_integer(name) => Verdict::fail("is named by a number alone"),
            _ => Verdict::Pass,
        }
    }
}
