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

/// The widgets right before and after one, leaving out those that a drag has made, which `earlier` lacks.
pub fn neighbours<'s>(widget: Widget<'s>, earlier: &Snapshot) -> [Option<Widget<'s>>; 2] {
    let counts = |each: &Widget<'_>| {
        *each == widget || each.is(States::RENDERED) && earlier.get(each.handle).is_some()
    };
    let all: Vec<_> =
        widget.parent().into_iter().flat_map(Widget::children).filter(counts).collect();
    let at = all.iter().position(|each| *each == widget).unwrap_or_default();
    [at.checked_sub(1), Some(at + 1)].map(|at| all.get(at?).copied())
}

/// Whether all that is typed in it shows in its text.
pub fn is_plain_field(field: Widget<'_>) -> bool {
    field.is(States::EDITABLE) && !field.states.intersects(States::READONLY | States::RICH)
}
