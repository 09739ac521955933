use leet_model::{Severity, States};

use super::shared::{judge_unseen, live_controls};
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control that can be operated though no scrolling brings it into view.
///
/// Example: a "Delete all" button parked at `left: -9999px`. Skip links, the slides of a carousel
/// and styled inputs are out of view for a good reason, and pass.
struct OffscreenEnabled;

pub fn rule() -> Rule {
    let why = "Nobody sees it, yet the keyboard or an assistive tool reaches it, so it can expose a withheld function.";
    Rule::new(
        "offscreen-enabled",
        super::DEFAULT,
        Severity::Warning,
        why,
        Check::Widget(Box::new(OffscreenEnabled)),
    )
}

impl WidgetRule for OffscreenEnabled {
    fn applies_to(&self) -> Query {
        live_controls()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if widget.bounds.is_none() {
            return Verdict::inconclusive("the platform reports no bounds");
        }
        if !widget.is(States::OFFSCREEN) {
            return Verdict::Pass;
        }
        judge_unseen(widget, "can be operated, but no scrolling brings it into view")
    }
}
