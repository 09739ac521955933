//! What recording and replay must agree on about widgets.

use leet_model::{Patterns, Widget};

/// The checkbox or the like that a click on this widget toggles: itself, or the one that it labels.
pub fn toggle_of(widget: Widget<'_>) -> Option<Widget<'_>> {
    let operated =
        widget.lineage().find(|outer| outer.role.is_control() || outer.label_for.is_some())?;
    Some(operated.labelled().unwrap_or(operated)).filter(|toggle| toggle.can(Patterns::TOGGLE))
}
