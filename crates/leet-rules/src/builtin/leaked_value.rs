use std::sync::LazyLock;

use leet_model::{Role, Severity, States};
use regex::Regex;

use super::shared::{first_in_text, is_source};
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds `undefined`, `NaN`, `[object Object]` or template braces on screen.
///
/// Example: "Total: $NaN". Code samples, and sentences that speak of these words, pass.
struct LeakedValue;

pub fn rule() -> Rule {
    let why = "The user sees the program's insides where a value should be.";
    let check = Check::Widget(Box::new(LeakedValue));
    Rule::new("leaked-value", super::DEFAULT, Severity::Warning, why, check)
}

impl WidgetRule for LeakedValue {
    fn applies_to(&self) -> Query {
        Query::text().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        static LEAK: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"\[object [A-Z]\w+\]|\{\{ ?[\w.]+( ?\|[^{}]*)? ?\}\}|\$\{[\w.]+\}|(?-u:\b)(undefined|NaN)(?-u:\b)";
            Regex::new(pattern).expect("a valid pattern")
        });
        let Some(leak) = first_in_text(widget, &LEAK) else { return Verdict::Pass };
        let widget = widget.in_tree();
        let line = widget.lineage().find(|outer| !outer.is(States::INLINE)).unwrap_or(widget);
        let is_title =
            widget.lineage().any(|outer| matches!(outer.role, Role::Heading | Role::Link));
        let is_word = leak.starts_with(char::is_alphabetic);
        if is_source(widget)
            || is_word
                && !line
                    .text_within(200)
                    .is_some_and(|text| stands_for_a_value(&text, &leak, is_title))
        {
            return Verdict::Pass;
        }
        Verdict::fail(format!("shows {leak}"))
    }
}

/// As in "Hello undefined" or "NaN%", and not as in "This is undefined behaviour."
fn stands_for_a_value(line: &str, word: &str, is_title: bool) -> bool {
    const SHORT_LINE: usize = 4;
    let Some((before, after)) = line.split_once(word) else { return false };
    let is_spoken_of = after.trim_start().to_lowercase().starts_with("behavio")
        || before.ends_with(['(', '"', '“', '‘', '\'', '`']);
    let has_unit = before.ends_with(['$', '€', '£', '#', '/'])
        || before.ends_with(": ") && after.is_empty()
        || after.starts_with(['%', '/']);
    // A number stands alone, by its label or among other numbers. Titles and phrases name NaN itself.
    let fits_a_number =
        !is_title && (before.split_whitespace().count() <= 1 || line.contains(char::is_numeric));
    let is_short = line.split(' ').count() <= SHORT_LINE && (word != "NaN" || fits_a_number);
    !is_spoken_of && (has_unit || is_short)
}
