use std::io::{self, Write};

use leet_locate::Finder;
use leet_model::{Quoted, Role, Snapshot, States, Widget, shorten};

use crate::style::{BOLD, DIM, plain};

const LONGEST_TEXT: usize = 60;
const DEEPEST_INDENT: usize = 30;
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

/// The rendered widgets that mean something to a person, each as the target that names it.
pub fn tree(snapshot: &Snapshot, mut out: impl Write) -> io::Result<()> {
    let finder = Finder::new(snapshot);
    if let Some(address) = snapshot.address() {
        writeln!(out, "address {}", Quoted(address))?;
    }
    writeln!(out, "title {}\n", Quoted(snapshot.title().unwrap_or_default()))?;
    let mut pending: Vec<_> = snapshot
        .windows()
        .rev()
        .flat_map(|window| match window.role {
            Role::Document => window.children().rev().collect(),
            _ => vec![window],
        })
        .map(|top| (top, 0, false))
        .collect();
    while let Some((widget, depth, in_control)) = pending.pop() {
        let shown = widget.is(States::RENDERED)
            && (widget.is_control() || !in_control && is_telling(widget));
        if shown {
            let style = if widget.is_control() { BOLD } else { anstyle::Style::new() };
            let indent = "  ".repeat(usize::min(depth, DEEPEST_INDENT));
            let (target, facts) = (finder.describe(widget).to_string(), facts(widget));
            let facts = if facts.is_empty() { facts } else { format!("  {DIM}# {facts}{DIM:#}") };
            writeln!(out, "{indent}{style}{}{style:#}{facts}", plain(&target))?;
        }
        let in_control = in_control || widget.role.is_control();
        pending.extend(
            widget.children().rev().map(|child| (child, depth + usize::from(shown), in_control)),
        );
    }
    Ok(())
}

fn is_telling(widget: Widget<'_>) -> bool {
    let has_text = widget.runs.iter().any(|run| run.1.contains(char::is_alphanumeric));
    match widget.role {
        Role::Cell
        | Role::Generic
        | Role::Label
        | Role::Paragraph
        | Role::RowGroup
        | Role::Strong
        | Role::Emphasis => has_text,
        _ => true,
    }
}

fn facts(widget: Widget<'_>) -> String {
    let quoted = |key: &str, text: &str| format!("{key} {}", Quoted(&shorten(text, LONGEST_TEXT)));
    let is_output = matches!(widget.role, Role::Alert | Role::Status | Role::Timer)
        && widget.given_name().is_some();
    let states = SHOWN_STATES
        .iter()
        .filter(|(state, _)| widget.is(*state))
        .map(|(_, word)| (*word).to_owned());
    let facts: Vec<_> = (widget.value.as_deref().map(|value| quoted("value", value)).into_iter())
        .chain(is_output.then(|| quoted("text", &widget.text())))
        .chain((!widget.is(States::ENABLED)).then(|| "disabled".to_owned()))
        .chain(states)
        .collect();
    facts.join(", ")
}
