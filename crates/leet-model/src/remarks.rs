//! What a person would want to be told of a widget.

use crate::{Quoted, Role, Snapshot, States, Widget, shorten};

const LONGEST_TEXT: usize = 60;
const SHOWN_STATES: [(States, &str); 13] = [
    (States::CHECKED, "checked"),
    (States::MIXED, "mixed"),
    (States::SELECTED, "selected"),
    (States::EXPANDED, "expanded"),
    (States::PRESSED, "pressed"),
    (States::FOCUSED, "focused"),
    (States::REQUIRED, "required"),
    (States::INVALID, "invalid"),
    (States::READONLY, "readonly"),
    (States::SECRET, "secret"),
    (States::OFFSCREEN, "off screen"),
    (States::UNEXPOSED, "hidden from assistive tools"),
    (States::INERT, "inert"),
];

impl Widget<'_> {
    /// Its value and states, in words.
    pub fn remarks(self) -> Vec<String> {
        let quoted =
            |key: &str, text: &str| format!("{key} {}", Quoted(&shorten(text, LONGEST_TEXT)));
        let is_output = matches!(self.role, Role::Alert | Role::Status | Role::Timer)
            && self.given_name().is_some();
        let states = SHOWN_STATES
            .iter()
            .filter(|(state, _)| self.is(*state))
            .map(|(_, word)| (*word).to_owned());
        (self.value.as_deref().map(|value| quoted("value", value)).into_iter())
            .chain(is_output.then(|| quoted("text", &self.text())))
            .chain((!self.is(States::ENABLED)).then(|| "disabled".to_owned()))
            .chain(states)
            .collect()
    }

    /// Whether it means something to a person, and is more than layout.
    pub fn is_telling(self) -> bool {
        use Role::*;
        let is_plain =
            matches!(self.role, Cell | Generic | Label | Paragraph | RowGroup | Strong | Emphasis);
        let has_text = || self.runs.iter().any(|run| run.1.contains(char::is_alphanumeric));
        let is_part = || self.ancestors().any(|outer| outer.role.is_control());
        self.is(States::RENDERED) && (self.is_control() || (!is_plain || has_text()) && !is_part())
    }
}

impl Snapshot {
    /// The telling widgets in reading order, each with how many of them it is within.
    pub fn telling(&self) -> impl Iterator<Item = (Widget<'_>, usize)> {
        let tops = self.windows().rev().flat_map(|window| match window.role {
            Role::Document => window.children().rev().collect(),
            _ => vec![window],
        });
        let mut pending: Vec<_> = tops.map(|top| (top, 0)).collect();
        std::iter::from_fn(move || {
            loop {
                let (widget, depth) = pending.pop()?;
                let is_telling = widget.is_telling();
                let inner = depth + usize::from(is_telling);
                pending.extend(widget.children().rev().map(|child| (child, inner)));
                if is_telling {
                    return Some((widget, depth));
                }
            }
        })
    }
}
