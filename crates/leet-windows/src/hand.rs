//! Turns a hand's presses and keys into input to widgets.

use std::time::Duration;

use leet_model::{
    Button, Chord, Handle, Input, Key, Modifiers, NamedKey, Offset, Patterns, Rect, Release, Role,
    States, Widget, attribute,
};

use crate::node::WindowId;
use crate::tree::{Pixel, Tree};

/// Two presses this near are at one place.
const NEAR: i32 = 4;

/// Only what is aimed at the app's windows.
#[derive(Clone, Debug)]
pub enum Raw {
    Down(Touch),
    Up(Touch),
    Wheel(Touch, Offset),
    /// With the window that had the focus.
    Key(Chord, WindowId),
}

#[derive(Clone, Debug)]
pub struct Touch {
    pub button: Button,
    pub at: Pixel,
    pub held: Modifiers,
    /// In milliseconds.
    pub time: u32,
    pub toplevel: WindowId,
    /// On its title bar or its border.
    pub is_on_frame: bool,
    /// Of a release: where the pointer has been since the press.
    pub path: Vec<Pixel>,
}

impl Touch {
    fn is_near(&self, other: &Self) -> bool {
        (self.at.0 - other.at.0).abs().max((self.at.1 - other.at.1).abs()) <= NEAR
    }

    fn since(&self, earlier: &Self) -> Duration {
        Duration::from_millis(self.time.wrapping_sub(earlier.time).into())
    }
}

#[derive(Default)]
pub struct Hand {
    pub double_click_time: Duration,
    /// Whether the last input was one that moves the focus.
    pub may_have_left: bool,
    /// The press under way, and whether it has been told.
    down: Option<(Touch, bool)>,
    /// The last click, if the next may make a double click of it.
    last_click: Option<Touch>,
    /// A field, list or slider that the hand is at, with its value as last told.
    watched: Option<(Handle, String)>,
    /// What the wheel or a scroll bar has been used on, with its place as last told.
    scrolled: Option<(Handle, Offset)>,
    /// A window whose frame was pressed, as it lay then.
    framed: Option<(Handle, Rect)>,
    /// What has been typed into a secret field, which is never read.
    secret: Option<(Handle, String)>,
}

/// The widget around this one whose value, and not each input to it, is what a step states.
/// UI Automation also gives a range to what only shows one, such as a progress bar.
fn valued(widget: Widget<'_>) -> Option<Widget<'_>> {
    let is_valued = |outer: &Widget<'_>| {
        outer.can(Patterns::SELECTION) || outer.can(Patterns::RANGE_VALUE) && outer.is_control()
    };
    widget.lineage().find(is_valued)
}

/// In percent.
fn scroll_of(widget: Widget<'_>) -> Option<(Handle, Offset)> {
    Some((widget.handle, widget.attribute(attribute::SCROLL)?.split(' ').next()?.parse().ok()?))
}

impl Hand {
    /// `tree` is as it was before the input.
    pub fn follow(&mut self, raw: Raw, tree: &Tree) -> Vec<Input> {
        self.may_have_left = !matches!(raw, Raw::Key(Chord { key: Key::Character(_), .. }, _));
        match raw {
            Raw::Down(touch) => Vec::from_iter(self.went_down(touch, tree)),
            Raw::Up(touch) => Vec::from_iter(self.went_up(&touch, tree)),
            Raw::Wheel(touch, by) => {
                let hit = tree.hit(touch.toplevel, touch.at);
                self.watch(hit.and_then(valued));
                self.scrolled = hit.and_then(|hit| hit.lineage().find_map(scroll_of));
                let canvas = hit.filter(|hit| hit.role == Role::Canvas);
                Vec::from_iter(canvas.map(|canvas| Input::Wheel {
                    spot: tree.locate(canvas, touch.at),
                    by,
                    held: touch.held,
                }))
            }
            Raw::Key(chord, window) => self.struck(chord, window, tree),
        }
    }

    fn watch(&mut self, widget: Option<Widget<'_>>) {
        if self.watched.as_ref().map(|(watched, _)| *watched) != widget.map(|widget| widget.handle)
        {
            self.watched =
                widget.map(|widget| (widget.handle, widget.value.clone().unwrap_or_default()));
        }
    }

    /// What the hand has done to a value or a window, as a new read shows.
    pub fn note_changes(&mut self, tree: &Tree) -> Option<Input> {
        if self.down.is_some() {
            return None;
        }
        if let Some((window, from)) = self.framed {
            let input =
                match tree.snapshot.get(window).map(|window| window.bounds.unwrap_or_default()) {
                    None => Input::Close(window),
                    Some(to) if to != from => Input::Place { window, from, to },
                    Some(_) => return None,
                };
            self.framed = None;
            return Some(input);
        }
        if let Some(told) = self.scrolled
            && let Some((widget, to)) =
                tree.snapshot.get(told.0).and_then(scroll_of).filter(|now| *now != told)
        {
            self.scrolled = Some((widget, to));
            return Some(Input::Scroll { widget, to });
        }
        let (handle, told) = self.watched.as_mut()?;
        let widget = tree.snapshot.get(*handle).filter(|widget| !widget.is(States::EXPANDED))?;
        *told = widget.value.clone().filter(|now| now != told)?;
        let is_chosen = |part: &Widget<'_>| part.role == Role::Option && part.is(States::SELECTED);
        Some(match widget.subtree().find(is_chosen).filter(|_| widget.can(Patterns::SELECTION)) {
            Some(option) => Input::Choose { widget: *handle, options: vec![option.handle] },
            None if widget.is(States::EDITABLE) => {
                Input::Edit { widget: *handle, text: told.clone() }
            }
            None => Input::Set { widget: *handle, value: widget.number()?.to_string() },
        })
    }

    fn went_down(&mut self, touch: Touch, tree: &Tree) -> Option<Input> {
        let is_list_open = tree
            .snapshot
            .with_role(Role::Combobox)
            .any(|list| list.can(Patterns::SELECTION) && list.is(States::EXPANDED));
        let is_second = |first: &Touch| {
            touch.button == Button::Left
                && touch.is_near(first)
                && touch.since(first) < self.double_click_time
        };
        let is_second = self.last_click.take().as_ref().is_some_and(is_second);
        (self.down, self.framed, self.secret) = (Some((touch.clone(), false)), None, None);
        if is_list_open {
            return None;
        }
        if touch.is_on_frame {
            self.framed = tree
                .window(touch.toplevel)
                .and_then(|window| Some((window.handle, window.bounds?)));
            return None;
        }
        if is_second {
            return Some(Input::SecondClick);
        }
        let Some(hit) = tree.hit(touch.toplevel, touch.at) else {
            return Some(Input::Unsupported(
                "a click on something that LEET cannot see".to_owned(),
            ));
        };
        self.watch(valued(hit));
        let bar = hit.lineage().find(|outer| outer.role == Role::ScrollBar);
        self.scrolled = bar.and_then(|bar| bar.ancestors().find_map(scroll_of));
        if valued(hit).is_some() || hit.is(States::INERT) || bar.is_some() {
            return None;
        }
        // A branch's arrow lies to the left of its box.
        let is_beside = |item: &Widget<'_>| {
            let area = tree.places[&item.handle].seen;
            item.can(Patterns::EXPAND_COLLAPSE)
                && Rect { x: area.x - area.height * 2, width: area.height * 2, ..area }
                    .contains(touch.at)
        };
        if let Some(branch) = hit.subtree().filter(|_| hit.role == Role::Tree).find(is_beside) {
            return Some(Input::Unfold(branch.handle));
        }
        self.down = Some((touch.clone(), touch.button == Button::Left));
        Some(Input::Press {
            spot: tree.locate(hit, touch.at),
            button: touch.button,
            held: touch.held,
            entered: None,
        })
    }

    fn went_up(&mut self, up: &Touch, tree: &Tree) -> Option<Input> {
        let (down, _) = self
            .down
            .take_if(|(down, _)| down.button == up.button)
            .filter(|(_, is_told)| *is_told)?;
        let under = tree.hit(up.toplevel, up.at);
        // Two clicks on a button are two clicks.
        let is_operated = |outer: &Widget<'_>| outer.role == Role::Canvas || outer.is_control();
        let is_counted = under.is_none_or(|under| {
            let operated = under.lineage().find(is_operated);
            operated.is_some_and(|own| !matches!(own.role, Role::TreeItem | Role::Option))
        });
        self.last_click = (!is_counted && up.is_near(&down)).then(|| down.clone());
        let path = up.path.iter().map(|at| Offset::from(*at) - down.at.into()).collect();
        Some(Input::Release(Release {
            path,
            rested: up.since(&down),
            over: under.map(|under| tree.locate(under, up.at)),
            ..Release::default()
        }))
    }

    fn struck(&mut self, chord: Chord, window: WindowId, tree: &Tree) -> Vec<Input> {
        use NamedKey::*;
        // The focus may have moved since the last read, and a password must not be taken for another field's keys.
        let own =
            tree.snapshot.widgets().find(|widget| tree.places[&widget.handle].window == window);
        let focus = own.filter(|own| own.is(States::EDITABLE)).or(tree.focus());
        // WPF calls its menu bar a menu too.
        let is_in_menu = tree.snapshot.windows().any(|window| window.role == Role::Menu)
            || focus
                .is_some_and(|focus| matches!(focus.role, Role::MenuItem | Role::MenuItemCheckbox));
        let focus = focus.filter(|_| !is_in_menu);
        let field = focus.filter(|focus| focus.is(States::EDITABLE) && !focus.is(States::READONLY));
        (self.framed, self.last_click, self.scrolled) = (None, None, None);
        self.watch(field.or(focus.and_then(valued)));
        let is_plain = (chord.modifiers - Modifiers::SHIFT).is_empty();
        let edits = is_plain
            && match chord.key {
                Key::Character(_) | Key::Named(Space | Backspace | Delete) => true,
                Key::Named(Enter) => field.is_some_and(|field| field.is(States::MULTILINE)),
                _ => false,
            };
        let is_open = focus.and_then(valued).is_some_and(|list| list.is(States::EXPANDED));
        let chooses = field.is_none()
            && focus.and_then(valued).is_some()
            && (is_open
                || is_plain
                    && !matches!(chord.key, Key::Named(Tab | Enter | Escape) | Key::Function(_)));
        match field {
            Some(field) if field.is(States::SECRET) && edits => {
                let (_, text) =
                    self.secret.take().filter(|(own, _)| *own == field.handle).unwrap_or_default();
                let (_, text) = self.secret.insert((field.handle, text));
                match chord.key {
                    Key::Character(character) => text.push(character),
                    Key::Named(Space) => text.push(' '),
                    _ => drop(text.pop()),
                }
                vec![Input::Edit { widget: field.handle, text: text.clone() }]
            }
            Some(field)
                if field.is(States::SECRET)
                    && chord
                        == Chord { modifiers: Modifiers::CONTROL, key: Key::Character('v') } =>
            {
                vec![Input::Unsupported("pasting into a secret field".to_owned())]
            }
            _ if chooses || field.is_some() && edits => Vec::new(),
            // These may be a password's, in a field that no provider tells of.
            _ if matches!(chord.key, Key::Character(_))
                && is_plain
                && (own.is_none() || focus.is_none_or(|focus| !focus.role.is_control()))
                && !is_in_menu =>
            {
                vec![Input::Unsupported("typing in something that LEET cannot see".to_owned())]
            }
            _ => {
                vec![Input::KeyDown { chord, focus: focus.map(|focus| focus.handle) }, Input::KeyUp]
            }
        }
    }
}
