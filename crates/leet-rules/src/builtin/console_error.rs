use leet_model::{ConsoleLevel, Event, Severity};

use super::shared::fail_with_text;
use crate::{Check, EventRule, Rule, Verdict};

/// Finds an error that the app logged, or a breach of its own security policy.
///
/// Example: `console.error("Could not save the draft")`.
struct ConsoleError;

pub fn rule() -> Rule {
    let why = "The app itself says that something went wrong.";
    Rule::new(
        "console-error",
        super::DEFAULT,
        Severity::Warning,
        why,
        Check::Event(Box::new(ConsoleError)),
    )
}

impl EventRule for ConsoleError {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Console { level, text, place } = event else { return None };
        Some(match level {
            ConsoleLevel::Error => fail_with_text(text, place.as_deref()),
            ConsoleLevel::Warning | ConsoleLevel::Info => Verdict::Pass,
        })
    }
}
