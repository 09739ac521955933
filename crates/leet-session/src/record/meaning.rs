//! What a press or a key means, given the widgets as they were just before.

use leet_locate::Finder;
use leet_model::{
    Action, Chord, Handle, Key, Modifiers, NamedKey, Patterns, Point, Role, Snapshot, States,
    Widget,
};

use crate::widgets::toggle_of;

/// A hand moves up to this many pixels between press and release without meaning to drag.
const TREMOR: f64 = 10.0;
/// How far out from the pressed widget an element with no role is taken for what was meant.
const CLICKABLE_DEPTH: usize = 4;

pub enum Press {
    /// The widget that the action is on, and the action.
    Step(Handle, Action),
    /// What follows says it all, as when a list opens.
    Nothing,
    Unsupported(String),
}

pub fn press(pressed: Widget<'_>) -> Press {
    let describe = |widget| Finder::new(pressed.snapshot()).describe(widget);
    let widget = operated(pressed);
    if pressed.lineage().any(|outer| outer.can(Patterns::SELECTION)) {
        return Press::Nothing;
    }
    if !widget.is(States::ENABLED) {
        return Press::Unsupported(format!("a click on {}, which is disabled", describe(widget)));
    }
    if widget.can(Patterns::RANGE_VALUE) {
        return Press::Unsupported(format!("moving {} with the pointer", describe(widget)));
    }
    if widget.role == Role::Canvas {
        return Press::Unsupported(format!("a click at a point on {}", describe(widget)));
    }
    let Some(toggle) = toggle_of(pressed).filter(|toggle| toggle.is(States::ENABLED)) else {
        return Press::Step(widget.handle, Action::Click(describe(widget)));
    };
    // A toggle that is not rendered is known only by its label.
    let face = if toggle.is(States::RENDERED) { toggle } else { pressed };
    let is_radio = matches!(toggle.role, Role::Radio | Role::MenuItemRadio);
    let action = match (toggle.is(States::CHECKED), is_radio) {
        (true, true) => Action::Click,
        (true, false) => Action::Uncheck,
        (false, _) => Action::Check,
    };
    Press::Step(face.handle, action(describe(face)))
}

/// A press on an icon is one on its button, and a press on a label one on its field.
pub fn operated(pressed: Widget<'_>) -> Widget<'_> {
    let is_operated = |outer: &Widget<'_>| {
        outer.role.is_control() || outer.is(States::EDITABLE) || outer.label_for.is_some()
    };
    if let Some(control) = pressed.lineage().find(is_operated) {
        let field =
            control.labelled().filter(|field| field.is(States::RENDERED | States::EDITABLE));
        // A tree item holds other things to press, such as the arrow that opens it.
        return if control.role == Role::TreeItem { pressed } else { field.unwrap_or(control) };
    }
    // With no role to go by, the text that was pressed is the surest thing to press again.
    let clickable = pressed.lineage().take(CLICKABLE_DEPTH).find(|outer| outer.is_control());
    let is_icon = |outer: &Widget<'_>| outer.text_within(0).is_some();
    clickable.filter(|outer| is_icon(outer) || outer.given_name().is_some()).unwrap_or(pressed)
}

pub fn is_drag(widget: Widget<'_>, from: Point, to: Point) -> bool {
    let stayed_on_it = widget.role.is_control()
        && widget.bounds.is_some_and(|bounds| {
            let (x, y) = (to.x as i32 - bounds.x, to.y as i32 - bounds.y);
            (0..=bounds.width).contains(&x) && (0..=bounds.height).contains(&y)
        });
    // In a field, dragging only selects text.
    (to.x - from.x).hypot(to.y - from.y) > TREMOR && !stayed_on_it && !widget.is(States::EDITABLE)
}

/// The hovers that brought a pressed widget out, given how the last step left the app.
pub fn hovers(pressed: Widget<'_>, entered: Option<Handle>, settled: &Snapshot) -> Vec<Action> {
    let as_it_was = |handle| settled.get(handle).filter(|widget| widget.is(States::RENDERED));
    if as_it_was(pressed.handle).is_some() {
        return Vec::new();
    }
    let only_hidden = settled.get(pressed.handle).is_some();
    let around =
        pressed.ancestors().find_map(|outer| as_it_was(outer.handle)).filter(|_| only_hidden);
    let Some(hovered) = entered.and_then(as_it_was).map(operated).or(around.map(trigger_in)) else {
        return Vec::new();
    };
    // Each submenu within the first opens from the entry that holds it.
    let new = pressed.ancestors().take_while(|outer| as_it_was(outer.handle).is_none());
    let menus = new.filter(|outer| matches!(outer.role, Role::List | Role::Menu));
    let entries = menus
        .filter_map(Widget::parent)
        .filter(|entry| as_it_was(entry.handle).is_none() && entry.role != Role::Generic);
    let mut targets: Vec<_> =
        entries.map(|entry| Finder::new(entry.snapshot()).describe(entry)).collect();
    targets.push(Finder::new(settled).describe(hovered));
    targets.into_iter().rev().map(Action::Hover).collect()
}

/// What a person would say they pointed at, for a container that shows more under the pointer.
fn trigger_in(container: Widget<'_>) -> Widget<'_> {
    let shows = |inner: &Widget<'_>| {
        inner.is(States::RENDERED)
            && (inner.is_control() || inner.runs.iter().any(|run| !run.1.trim().is_empty()))
    };
    let item =
        container.lineage().take(3).find(|outer| matches!(outer.role, Role::Row | Role::ListItem));
    item.or_else(|| container.subtree().find(shows)).unwrap_or(container)
}

pub enum KeyUse {
    /// A step of its own.
    Step,
    /// Part of typing if the text then changes, and else a step.
    MayEdit,
    /// Part of typing in any case.
    Typing,
}

pub fn key(chord: Chord, focus: Option<Widget<'_>>, holds_text: bool) -> KeyUse {
    use NamedKey::*;
    let Some(field) =
        focus.filter(|field| field.is(States::EDITABLE) && !field.is(States::READONLY))
    else {
        return KeyUse::Step;
    };
    let is_shortcut = chord.modifiers.intersects(Modifiers::CONTROL | Modifiers::META);
    let in_lines = field.is(States::MULTILINE);
    match chord.key {
        Key::Character('a' | 'c' | 'v' | 'x') if is_shortcut => KeyUse::Typing,
        Key::Character(_) | Key::Named(Space) if field.is(States::SECRET) => KeyUse::Typing,
        Key::Character(_) | Key::Named(Space | Backspace | Delete | Insert) => KeyUse::MayEdit,
        Key::Named(ArrowLeft | ArrowRight | Home | End) if holds_text => KeyUse::Typing,
        Key::Named(Enter | Tab) if in_lines => KeyUse::MayEdit,
        Key::Named(ArrowUp | ArrowDown) if field.role == Role::SpinButton => KeyUse::MayEdit,
        _ => KeyUse::Step,
    }
}
