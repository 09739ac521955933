use std::sync::LazyLock;

use leet_model::Severity;
use regex::Regex;

use super::shared::{first_in_text, is_source};
use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds text that was decoded with the wrong character set.
///
/// Example: "CafÃ©" or "Caf�". Portuguese "NÃO" passes, and so do code samples.
struct GarbledText;

pub fn rule() -> Rule {
    let why = "Names and words are misspelt, and may be stored so.";
    let check = Check::Widget(Box::new(GarbledText));
    Rule::new("garbled-text", super::DEFAULT, Severity::Warning, why, check)
}

impl WidgetRule for GarbledText {
    fn applies_to(&self) -> Query {
        Query::text().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        // UTF-8 read as Windows-1252, or a byte that was no UTF-8 within a word.
        static GARBLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[ÃÂ][\u{80}-\u{9f}¡-ª¬-º¼-¿ŸŒœ‰]|â€.|â‚¬|ðŸ|ï»¿|\p{Latin}\u{fffd}")
                .expect("a valid pattern")
        });
        match first_in_text(widget, &GARBLE) {
            Some(garble) if !is_source(widget.in_tree()) => {
                Verdict::fail(format!("has the garbled characters {garble}"))
            }
            _ => Verdict::Pass,
        }
    }
}
