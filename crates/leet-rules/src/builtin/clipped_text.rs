use leet_model::{Needs, Severity, States};

use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds text that its own box cuts off.
///
/// Example: a translated label that is too long for its button. An ellipsis, a scroll bar and
/// text for screen readers pass.
struct ClippedText;

pub fn rule() -> Rule {
    let why = "Part of the text cannot be read, and nothing shows that it is missing.";
    let check = Check::Widget(Box::new(ClippedText));
    Rule::new("clipped-text", super::STRICT, Severity::Warning, why, check).needing(Needs::CLIPPING)
}

impl WidgetRule for ClippedText {
    fn applies_to(&self) -> Query {
        Query::text().rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if widget.is(States::CLIPPED) { Verdict::fail("is cut off") } else { Verdict::Pass }
    }
}
