use std::sync::LazyLock;

use leet_model::{Role, Severity, States};
use regex::Regex;

use super::shared::{first_in_text, is_source};
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds a stack trace on screen, of Python, Java, JavaScript, .NET, PHP, Ruby or Go.
///
/// Example: "Traceback (most recent call last)". One that is marked up as a code sample passes.
struct StackTrace;

pub fn rule() -> Rule {
    let why = "It means nothing to the user, and tells an attacker how the app is built.";
    let check = Check::Widget(Box::new(StackTrace));
    Rule::new("stack-trace", super::DEFAULT, Severity::Warning, why, check)
}

impl WidgetRule for StackTrace {
    fn applies_to(&self) -> Query {
        Query::text().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        static FRAME: LazyLock<Regex> = LazyLock::new(|| {
            let frames = [
                r"Traceback \(most recent call last\):",
                r"at [\w.$<>]+\(\w+\.(java|kt|scala):\d+\)",
                r"at [\w.$<> ]+ \(\S*[./]\S+:\d+:\d+\)",
                r" in \S+\.cs:line \d+",
                r"\S+\.php(\(\d+\): | on line \d+)",
                r"\S+\.rb:\d+:in ",
                r"goroutine \d+ \[running\]",
            ];
            Regex::new(&frames.join("|").replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]"))
                .expect("a valid pattern")
        });
        let is_sample = || {
            let widget = widget.in_tree();
            is_source(widget)
                && widget
                    .lineage()
                    .any(|outer| outer.role == Role::Code || outer.is(States::EDITABLE))
        };
        match first_in_text(widget, &FRAME) {
            Some(frame) if !is_sample() => {
                Verdict::fail(format!("shows a stack trace: {}", frame.trim()))
            }
            _ => Verdict::Pass,
        }
    }
}
