use leet_model::{Event, Severity};

use crate::{Check, EventRule, Rule, Verdict};

/// Finds an app that stopped answering.
///
/// Example: a click handler enters a loop that never ends. A page has hung when it answers nothing
/// for 10 s, or twice `--timeout` if that is longer. A very large page gets longer, and a server gets
/// three times as long to answer.
struct AppHung;

pub fn rule() -> Rule {
    let why = "The user can do nothing but close the app.";
    Rule::new("app-hung", super::DEFAULT, Severity::Fatal, why, Check::Event(Box::new(AppHung)))
}

impl EventRule for AppHung {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Hung { cause } = event else { return None };
        Some(Verdict::fail(cause))
    }
}
