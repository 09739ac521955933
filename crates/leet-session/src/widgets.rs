//! What recording and replay must agree on about widgets.

use leet_model::{Patterns, Widget, collapse};

/// The checkbox or the like that a click on this widget toggles: itself, or the one that it labels.
pub fn toggle_of(widget: Widget<'_>) -> Option<Widget<'_>> {
    let operated =
        widget.lineage().find(|outer| outer.role.is_control() || outer.label_for.is_some())?;
    Some(operated.labelled().unwrap_or(operated)).filter(|toggle| toggle.can(Patterns::TOGGLE))
}

/// The options of a closed list are not rendered, and so have no text but their own runs.
pub fn option_label(option: Widget<'_>) -> String {
    let runs = || option.runs.iter().map(|run| run.1.as_str()).collect::<String>();
    option.given_name().map_or_else(|| collapse(&runs()), str::to_owned)
}
