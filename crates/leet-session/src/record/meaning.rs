//! What a press or a key means, given the widgets as they were just before.

use leet_locate::Finder;
use leet_model::{
    Action, Button, Chord, Destination, Handle, Key, Manner, Modifiers, NamedKey, Patterns, Rect,
    Role, Side, Snapshot, Spot, States, Target, Widget, attribute,
};

use crate::widgets::{is_plain_field, neighbours, toggle_of};

/// How far out from the pressed widget an element with no role is taken for what was meant.
const CLICKABLE_DEPTH: usize = 4;
/// And an item, for what was dragged or dropped on.
const ITEM_DEPTH: usize = 6;
const LARGEST_ICON: i32 = 48;
const THINNEST_ITEM: i32 = 12;

pub enum Meant {
    /// The widget that the action is on, and the action.
    Step(Handle, Box<Action>),
    /// What follows says it all, as when a list opens.
    Nothing,
    Unsupported(String),
}

pub fn press(pressed: Widget<'_>, spot: &Spot, button: Button, held: Modifiers) -> Meant {
    let describe = |widget| Finder::new(pressed.snapshot()).describe(widget);
    let meant = operated(pressed);
    // A press on what is disabled still takes the focus away, or closes a menu.
    let is_able =
        |outer: &Widget<'_>| outer.is(States::ENABLED) && spot.box_of(outer.handle).is_some();
    let widget = match meant.is(States::ENABLED) {
        true => meant,
        false => pressed
            .lineage()
            .skip_while(|outer| pressed.is_within(meant) && *outer != meant)
            .find(is_able)
            .unwrap_or(meant),
    };
    let is_main = matches!(button, Button::Left | Button::Finger);
    if is_main && pressed.lineage().any(|outer| outer.can(Patterns::SELECTION)) {
        return Meant::Nothing;
    }
    if !widget.is(States::ENABLED) {
        return Meant::Unsupported(format!("a click on {}, which is disabled", describe(widget)));
    }
    let is_plain = button == Button::Left && held.is_empty();
    let Some(toggle) = toggle_of(pressed).filter(|toggle| is_plain && toggle.is(States::ENABLED))
    else {
        let action = match button {
            Button::Left => Action::Click,
            Button::Middle => Action::MiddleClick,
            Button::Right => Action::RightClick,
            Button::Finger => Action::Tap,
        };
        let (known, target) = nameable(widget, spot);
        let at = spot.within(known.handle).filter(|_| {
            known != meant || is_surface(widget, spot) || is_on_own_part(pressed, widget)
        });
        return Meant::Step(known.handle, Box::new(action(target, Manner { at, held })));
    };
    // A toggle that is not rendered is known only by its label.
    let face = if toggle.is(States::RENDERED) { toggle } else { pressed };
    let is_radio = matches!(toggle.role, Role::Radio | Role::MenuItemRadio);
    let action = match (toggle.is(States::CHECKED), is_radio) {
        (true, true) => Action::click,
        (true, false) => Action::Uncheck,
        (false, _) => Action::Check,
    };
    Meant::Step(face.handle, Box::new(action(describe(face))))
}

/// A box that only a count of boxes would tell apart is better known as a place within something around it.
pub fn nameable<'a>(widget: Widget<'a>, spot: &Spot) -> (Widget<'a>, Target) {
    let finder = Finder::new(widget.snapshot());
    let has_area = |outer: &Widget<'_>| {
        *outer == widget || spot.box_of(outer.handle).is_some_and(|bounds| !bounds.is_empty())
    };
    let mut around = widget.lineage().filter(has_area).map(|outer| (outer, finder.describe(outer)));
    let is_counted = |target: &Target| {
        target.role == Role::Generic
            && target.id.is_none()
            && target.attribute.is_none()
            && target.name.is_none()
    };
    around
        .find(|(_, target)| !is_counted(target))
        .unwrap_or_else(|| (widget, finder.describe(widget)))
}

/// Whether the press is on something within a control that does a thing of its own, as the cross on a chip does.
fn is_on_own_part(pressed: Widget<'_>, control: Widget<'_>) -> bool {
    let is_own = |part: Widget<'_>| {
        let words = [part.attribute(attribute::CLASS), part.id.as_deref()]
            .map(|words| words.unwrap_or_default().to_lowercase());
        let removes = ["clear", "close", "delete", "dismiss", "remove"]
            .iter()
            .any(|verb| words.iter().any(|words| words.contains(verb)));
        (part.can(Patterns::INVOKE) || removes) && part.text_within(0).is_some()
    };
    let has_text = control.text_within(0).is_none();
    has_text
        && pressed.is_within(control)
        && pressed.lineage().take_while(|part| *part != control).any(is_own)
}

/// Whether it matters where on a widget the pointer is, as on a canvas, a map or a track.
fn is_surface(widget: Widget<'_>, spot: &Spot) -> bool {
    let is_large = spot
        .box_of(widget.handle)
        .is_some_and(|bounds| bounds.width.max(bounds.height) > LARGEST_ICON);
    let is_bare = matches!(widget.role, Role::Generic | Role::Image | Role::ProgressBar)
        && widget.text_within(0).is_some();
    let has_caret =
        widget.is(States::RICH) && widget.value.as_ref().is_some_and(|text| !text.is_empty());
    widget.role == Role::Canvas
        || has_caret
        || widget.can(Patterns::RANGE_VALUE)
        || is_bare && (is_large || widget.children().any(|inner| inner.role.is_control()))
}

/// Whether a box is that of something to pull, such as a slider's thumb.
pub fn is_handle(bounds: Rect) -> bool {
    is_thin(bounds) || bounds.width.max(bounds.height) <= THINNEST_ITEM
}

/// Whether it is an edge, which resizes and is dropped on nothing.
pub fn is_thin(bounds: Rect) -> bool {
    bounds.width.min(bounds.height) <= THINNEST_ITEM
}

fn is_thing(widget: &Widget<'_>) -> bool {
    widget.role.is_control()
        || widget.role.is_cell()
        || matches!(widget.role, Role::Article | Role::ListItem | Role::Row)
}

/// What a person would say they dragged: the item, and not the text or grip in it.
pub fn dragged<'a>(pressed: Widget<'a>, spot: &Spot) -> Widget<'a> {
    let is_edge =
        spot.box_of(pressed.handle).is_some_and(is_thin) && pressed.text_within(0).is_some();
    let own =
        Some(operated(pressed)).filter(|own| spot.box_of(own.handle).is_some()).unwrap_or(pressed);
    let item = own
        .lineage()
        .take(ITEM_DEPTH)
        .take_while(|outer| spot.box_of(outer.handle).is_some())
        .find(is_thing);
    item.filter(|_| !is_edge).unwrap_or(own)
}

/// What a drag has ended on, unless that is nothing that could be named. `is_taken` if the app took the drop.
pub fn dropped_on<'a>(under: Widget<'a>, spot: &Spot, is_taken: bool) -> Option<Widget<'a>> {
    let around =
        || under.lineage().take(ITEM_DEPTH).take_while(|outer| spot.box_of(outer.handle).is_some());
    let is_named = |outer: &Widget<'_>| {
        outer.role != Role::Document
            && (outer.given_name().is_some()
                || outer.runs.iter().any(|run| !run.1.trim().is_empty()))
    };
    around().find(is_thing).or_else(|| around().find(is_named)).or(is_taken.then_some(under))
}

/// Where a list has made way for what is dragged. That depends on the hand's path and pace, so the step
/// states the place. `now` is the app just before the drop.
pub fn new_place(dragged: Widget<'_>, now: &Snapshot) -> Option<Destination> {
    let seen = dragged.snapshot();
    let place = |item: Widget<'_>| {
        (item.data().parent, neighbours(item, seen).map(|each| Some(each?.handle)))
    };
    let item = dragged.lineage().take(ITEM_DEPTH).find_map(|was| {
        let item = now.get(was.handle)?;
        let ((parent, beside), (old_parent, was_beside)) = (place(item), place(was));
        (parent != old_parent || beside[0] != was_beside[0] && beside[1] != was_beside[1])
            .then_some(item)
    })?;
    let finder = Finder::new(seen);
    let named = |neighbour: Widget<'_>| {
        let whole = seen.get(neighbour.handle).filter(|whole| whole.role == item.role)?;
        let is_alike = |part: &Widget<'_>| {
            part.role == dragged.role && part.runs.is_empty() == dragged.runs.is_empty()
        };
        Some(finder.describe(whole.subtree().find(is_alike).unwrap_or(whole)))
            .filter(|target| target.position.is_none())
    };
    match neighbours(item, seen) {
        [None, None] => {
            Some(Destination::On(finder.describe(seen.get(item.parent()?.handle)?), None))
        }
        [above, below] => {
            (below.and_then(named).map(|target| Destination::Beside(Side::Before, target)))
                .or_else(|| Some(Destination::Beside(Side::After, named(above?)?)))
        }
    }
}

/// A frame scrolls by its document, which has no name.
pub fn scrolled(scroller: Widget<'_>) -> Widget<'_> {
    scroller.parent().filter(|outer| outer.role == Role::Frame).unwrap_or(scroller)
}

/// A press on an icon is one on its button, and a press on a label one on its field.
pub fn operated(pressed: Widget<'_>) -> Widget<'_> {
    let is_operated = |outer: &Widget<'_>| {
        outer.role.is_control() || outer.is(States::EDITABLE) || outer.label_for.is_some()
    };
    let own_document = || pressed.lineage().take_while(|outer| outer.role != Role::Frame);
    if let Some(control) = own_document().find(is_operated) {
        // A click on a combo box opens its list, and one on its label does not.
        let field = control.labelled().filter(|field| {
            field.is(States::RENDERED | States::EDITABLE) && field.role != Role::Combobox
        });
        // A tree item holds other things to press, such as the arrow that opens it.
        let is_whole = control.role != Role::TreeItem
            || pressed.text_within(0).is_none() && pressed.text() == control.text();
        return if is_whole { field.unwrap_or(control) } else { showing(pressed) };
    }
    // A frame's root and body are its background.
    if let Some(frame) = pressed.lineage().take(3).find(|outer| outer.role == Role::Frame) {
        return frame;
    }
    // With no role to go by, the text that was pressed is the surest thing to press again.
    let clickable = pressed.lineage().take(CLICKABLE_DEPTH).find(|outer| outer.is_control());
    let is_icon = |outer: &Widget<'_>| outer.text_within(0).is_some();
    clickable
        .filter(|outer| is_icon(outer) || outer.given_name().is_some())
        .unwrap_or(showing(pressed))
}

/// The slot whose text a widget shows, if that is all it holds. The pointer never lands on a slot itself.
fn showing(widget: Widget<'_>) -> Widget<'_> {
    let is_slot = |inner: &Widget<'_>| {
        inner.attribute(attribute::TAG) == Some("slot") && !inner.runs.is_empty()
    };
    widget
        .children()
        .next()
        .filter(|only| widget.children.len() == 1 && is_slot(only))
        .unwrap_or(widget)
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
    targets.into_iter().rev().map(|target| Action::Hover(target, Manner::default())).collect()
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

/// The choice that keys go on from because the pointer is on it: an entry of a list, or a star of a rating.
pub fn pointed_choice(under: Widget<'_>) -> Option<Widget<'_>> {
    let is_entry = |outer: &Widget<'_>| {
        matches!(
            outer.role,
            Role::Option | Role::MenuItem | Role::MenuItemCheckbox | Role::MenuItemRadio
        ) && !outer.ancestors().any(|list| list.can(Patterns::SELECTION))
    };
    let is_in_focused_group = |radio: &Widget<'_>| {
        let group = radio.attribute(attribute::FIELD);
        let is_its_focus = |other: Widget<'_>| {
            other.is(States::FOCUSED) && other.attribute(attribute::FIELD) == group
        };
        radio.role == Role::Radio && under.snapshot().with_role(Role::Radio).any(is_its_focus)
    };
    let choice = under.lineage().find(is_entry).or(toggle_of(under).filter(is_in_focused_group));
    choice.filter(|choice| choice.is(States::RENDERED))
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
    let Some(field) = focus.filter(|field| is_plain_field(*field)) else {
        return KeyUse::Step;
    };
    let is_shortcut = chord.modifiers.intersects(Modifiers::CONTROL | Modifiers::META);
    let in_lines = field.is(States::MULTILINE);
    match chord.key {
        Key::Character('a' | 'c' | 'v' | 'x') if is_shortcut => KeyUse::Typing,
        Key::Character(_) | Key::Named(Space) if field.is(States::SECRET) => KeyUse::Typing,
        Key::Character(_) | Key::Named(Space | Backspace | Delete | Insert) => KeyUse::MayEdit,
        // A search in a document starts from there.
        Key::Named(Home | End) if is_shortcut && in_lines => KeyUse::Step,
        Key::Named(ArrowLeft | ArrowRight | Home | End) if holds_text => KeyUse::Typing,
        Key::Named(Enter | Tab) if in_lines => KeyUse::MayEdit,
        Key::Named(ArrowUp | ArrowDown) if field.role == Role::SpinButton => KeyUse::MayEdit,
        _ => KeyUse::Step,
    }
}
