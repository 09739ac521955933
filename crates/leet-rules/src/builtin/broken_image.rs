use leet_model::{Severity, States, attribute};

use crate::{Check, Query, Rule, Subject, Verdict, WidgetRule};

/// Finds an image that could not be loaded or decoded.
///
/// Example: a product photo whose address answers with a web page. One with no source yet, or that
/// waits to be scrolled to, passes.
struct BrokenImage;

pub fn rule() -> Rule {
    let why = "The user sees a gap or a placeholder where a picture should be.";
    let check = Check::Widget(Box::new(BrokenImage));
    Rule::new("broken-image", super::DEFAULT, Severity::Warning, why, check)
}

impl WidgetRule for BrokenImage {
    fn applies_to(&self) -> Query {
        Query::role(leet_model::Role::Image).rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        if !widget.is(States::BROKEN) {
            return Verdict::Pass;
        }
        let source = widget.attribute(attribute::SOURCE).unwrap_or("its source");
        Verdict::fail(format!("cannot show {}", leet_model::shorten(source, 100)))
    }
}
