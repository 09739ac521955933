//! What recording and replay must agree on about widgets.

use leet_model::{Delta, Patterns, Snapshot, States, Widget, WidgetData};

/// The checkbox or the like that a click on this widget toggles: itself, or the one that it labels.
pub fn toggle_of(widget: Widget<'_>) -> Option<Widget<'_>> {
    let operated =
        widget.lineage().find(|outer| outer.role.is_control() || outer.label_for.is_some())?;
    Some(operated.labelled().unwrap_or(operated)).filter(|toggle| toggle.can(Patterns::TOGGLE))
}

/// Whether it does more than move things, the focus or a scroll bar.
pub fn is_noticeable(delta: &Delta, before: &Snapshot) -> bool {
    let told = States::RENDERED
        | States::ENABLED
        | States::CHECKED
        | States::SELECTED
        | States::EXPANDED
        | States::PRESSED;
    let differs = |now: &WidgetData| {
        before.get(now.handle).is_none_or(|was| {
            (&was.name, &was.runs, &was.value, &was.children)
                != (&now.name, &now.runs, &now.value, &now.children)
                || (was.states ^ now.states).intersects(told)
        })
    };
    !delta.closed.is_empty() || delta.changed.iter().any(differs)
}
