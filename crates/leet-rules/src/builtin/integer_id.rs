use leet_model::Severity;

use super::shared::is_integer;
use crate::{Check, Query, Rule, Subject, Test, Verdict, WidgetRule};

/// Finds a control whose whole id is an integer.
struct IntegerId;

pub fn rule() -> Rule {
    let why = "Such an id is usually generated, and may differ at the next start.";
    Rule::new(
        "integer-id",
        super::TESTABILITY,
        Severity::Warning,
        why,
        Check::Widget(Box::new(IntegerId)),
    )
}

impl WidgetRule for IntegerId {
    fn applies_to(&self) -> Query {
        Query::control().rendered().and(Test::HasId)
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        match &widget.id {
            Some(id) if is_integer(id) => Verdict::fail(format!("has the number {id} for its id")),
            _ => Verdict::Pass,
        }
    }
}
