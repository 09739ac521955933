use leet_model::{Event, Severity};

use crate::{Check, EventRule, Rule, Verdict};

/// Finds an app, or a browser tab, that ended by itself.
///
/// Example: a page allocates memory until the browser ends its process.
struct AppCrashed;

pub fn rule() -> Rule {
    let why = "Whatever the user had not saved is lost.";
    Rule::new(
        "app-crashed",
        super::DEFAULT,
        Severity::Fatal,
        why,
        Check::Event(Box::new(AppCrashed)),
    )
}

impl EventRule for AppCrashed {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Crashed { cause } = event else { return None };
        Some(Verdict::fail(cause))
    }
}
