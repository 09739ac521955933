use leet_locate::option_label;
use leet_model::{Quoted, Role, Severity, States};

use crate::{Check, Query, Rule, Subject, Test, Verdict, WidgetRule};

/// Finds a list that offers the same label twice.
///
/// Example: "Canada" loaded twice. The same label in two groups, and separators, pass.
struct DuplicateOption;

pub fn rule() -> Rule {
    let why = "The user cannot tell which of the two to choose.";
    let check = Check::Widget(Box::new(DuplicateOption));
    Rule::new("duplicate-option", super::STRICT, Severity::Warning, why, check)
}

impl WidgetRule for DuplicateOption {
    fn applies_to(&self) -> Query {
        Query::default().and(Test::AnyRole(vec![Role::Combobox, Role::Listbox])).rendered()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        let options = widget
            .in_tree()
            .subtree()
            .filter(|inner| inner.role == Role::Option && inner.is(States::ENABLED));
        let mut seen = std::collections::HashSet::new();
        let mut labels = options
            .map(|option| (option.parent, option_label(option)))
            .filter(|(_, label)| label.contains(char::is_alphanumeric));
        match labels.find(|each| !seen.insert(each.clone())) {
            Some((_, label)) => Verdict::fail(format!("offers {} twice", Quoted(&label))),
            None => Verdict::Pass,
        }
    }
}
