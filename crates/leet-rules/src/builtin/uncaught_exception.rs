use leet_model::{Event, Severity};

use super::shared::fail_with_text;
use crate::{Check, EventRule, Rule, Verdict};

/// Finds an exception, or a rejected promise, that nothing handled.
///
/// Example: a handler reads a property of `undefined`.
struct UncaughtException;

pub fn rule() -> Rule {
    let why = "The code stopped halfway, so part of what the user asked for did not happen.";
    Rule::new(
        "uncaught-exception",
        super::DEFAULT,
        Severity::Error,
        why,
        Check::Event(Box::new(UncaughtException)),
    )
}

impl EventRule for UncaughtException {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Exception { summary, place } = event else { return None };
        Some(fail_with_text(summary, place.as_deref()))
    }
}
