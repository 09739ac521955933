use leet_model::Severity;

use super::shared::{judge_unseen, live_controls};
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control with no area that can still be operated.
///
/// Example: a staff-only button hidden by `width: 0; height: 0`. A styled checkbox that shrinks
/// the real input and shows its label passes.
struct ZeroSizeEnabled;

pub fn rule() -> Rule {
    let why = "Nobody sees it, yet the keyboard or an assistive tool reaches it, so it can expose a withheld function.";
    Rule::new(
        "zero-size-enabled",
        super::DEFAULT,
        Severity::Warning,
        why,
        Check::Widget(Box::new(ZeroSizeEnabled)),
    )
}

impl WidgetRule for ZeroSizeEnabled {
    fn applies_to(&self) -> Query {
        live_controls()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        match widget.bounds {
            None => Verdict::inconclusive("the platform reports no bounds"),
            Some(bounds) if bounds.is_empty() => {
                judge_unseen(widget, "can be operated, but has no area")
            }
            Some(_) => Verdict::Pass,
        }
    }
}
