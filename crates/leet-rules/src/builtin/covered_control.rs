use leet_model::{Needs, Severity, States};

use super::shared::live_controls;
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a control in view that lies wholly under another part of the page.
///
/// Example: a footer that slid over "Save". Dialogs, menus, tooltips and whatever is fixed or
/// sticky are meant to cover things, and pass.
struct CoveredControl;

pub fn rule() -> Rule {
    let why = "A click meant for it goes to something else.";
    let check = Check::Widget(Box::new(CoveredControl));
    Rule::new("covered-control", super::STRICT, Severity::Warning, why, check)
        .needing(Needs::COVERING)
}

impl WidgetRule for CoveredControl {
    fn applies_to(&self) -> Query {
        live_controls()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if widget.is(States::COVERED) {
            Verdict::fail("lies under something else")
        } else {
            Verdict::Pass
        }
    }
}
