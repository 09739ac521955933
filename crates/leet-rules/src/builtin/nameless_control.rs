use leet_model::{Role, Severity, States, attribute};

use super::shared::unknown_name;
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a button, link, field, menu item or summary with no accessible name.
///
/// Example: a button that holds only an icon. This follows the W3C ACT rules on those names:
/// disabled and off-screen controls count, and a name that the browser made up is none.
struct NamelessControl;

pub fn rule() -> Rule {
    let why = "A screen reader cannot say what it does, and voice control cannot call it.";
    Rule::new(
        "nameless-control",
        super::DEFAULT,
        Severity::Warning,
        why,
        Check::Widget(Box::new(NamelessControl)),
    )
}

impl WidgetRule for NamelessControl {
    fn applies_to(&self) -> Query {
        Query::control().rendered().without(States::UNEXPOSED | States::INERT)
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if !widget.role.is_field()
            && !matches!(widget.role, Role::Button | Role::Link | Role::MenuItem)
        {
            return Verdict::Pass;
        }
        match widget.name.as_deref() {
            None => unknown_name(),
            // The standard names a control after a tooltip within it, though Chromium does not.
            Some("")
                if !widget.role.is_field() && widget.attribute(attribute::TOOLTIP).is_some() =>
            {
                Verdict::Pass
            }
            Some("") => Verdict::fail("has no name"),
            Some(_) if widget.is(States::DEFAULT_NAME) => {
                Verdict::fail("has no name but the browser's default")
            }
            Some(_) => Verdict::Pass,
        }
    }
}
