//! Tells a hand's typing from its other keys, and what text it has led to.

use std::time::Instant;

use leet_model::{
    Chord, DriverError, Handle, Input, Key, Modifiers, NamedKey, Patterns, Role, States, WidgetData,
};

use crate::bus::Object;
use crate::driver::LinuxDriver;
use crate::hand::{LONGEST_REACTION, valued};
use crate::keys::Stroke;
use crate::listen::Raw;
use crate::read::text_of;
use crate::settle::Until;

const MAY_BE_SECRET: &str = "keys that may have gone to a password field";

#[derive(Default)]
pub struct Keyboard {
    /// Where keys go, unless the last input may have changed that.
    focus: Option<Focus>,
    /// The focused field's text as its keys would make it. Of a secret, nothing else is known.
    line: Option<Line>,
}

#[derive(Clone, PartialEq)]
enum Focus {
    Widget(Handle),
    Object(Object),
}

impl Keyboard {
    pub fn focused(&mut self, object: Object) {
        self.focus = Some(Focus::Object(object));
    }

    /// Whether the last input was typing, which moves nothing.
    pub fn is_typing(&self) -> bool {
        self.line.is_some()
    }

    /// An input may have moved the focus, to this field if one is given.
    pub fn moved(&mut self, to: Option<Handle>) {
        self.line.take_if(|line| Some(line.field) != to || !line.is_secret);
        self.focus = to.map(Focus::Widget);
    }
}

#[derive(Clone)]
struct Line {
    field: Handle,
    is_secret: bool,
    text: String,
    is_selected: bool,
}

/// What a key would do to a field's text.
#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Insert(char),
    Erase,
    SelectAll,
    /// Pasting, say, or a dead key.
    Other,
}

impl Edit {
    fn of(stroke: Stroke, field: &WidgetData) -> Option<Self> {
        let Stroke::Chord(Chord { modifiers, key }) = stroke else { return Some(Self::Other) };
        let is_plain = !modifiers.intersects(!Modifiers::SHIFT);
        match key {
            Key::Character(character) if is_plain => Some(Self::Insert(character)),
            Key::Named(NamedKey::Space) if is_plain => Some(Self::Insert(' ')),
            Key::Named(NamedKey::Enter) if is_plain && field.is(States::MULTILINE) => {
                Some(Self::Insert('\n'))
            }
            Key::Named(NamedKey::Backspace | NamedKey::Delete) => Some(Self::Erase),
            Key::Character('a') if modifiers == Modifiers::CONTROL => Some(Self::SelectAll),
            Key::Character('v' | 'x') if modifiers == Modifiers::CONTROL => Some(Self::Other),
            Key::Named(NamedKey::Insert) if modifiers == Modifiers::SHIFT => Some(Self::Other),
            _ => None,
        }
    }

    /// Whether the key was taken as typing. In a calculator, `=` replaces the text instead.
    fn explains(self, before: &str, after: &str) -> bool {
        let count = |text: &str, wanted| text.matches(wanted).count();
        match self {
            Self::Insert('\n') => count(after, '\n') > count(before, '\n'),
            // A field may change a letter's case, or take it in with a dead key.
            Self::Insert(character) if character.is_alphabetic() => after != before,
            Self::Insert(character) => {
                after.contains(character) || after.chars().count() > before.chars().count()
            }
            Self::Erase | Self::SelectAll | Self::Other => true,
        }
    }
}

/// Other characters may come of dead keys, or of a layout that has changed since.
fn holds_in_order(text: &str, keys: &str) -> bool {
    let mut rest = text.chars();
    keys.chars().filter(char::is_ascii).all(|key| rest.any(|character| character == key))
}

impl Line {
    fn apply(&mut self, edit: Edit) {
        if std::mem::replace(&mut self.is_selected, edit == Edit::SelectAll)
            && edit != Edit::SelectAll
        {
            self.text.clear();
        }
        match edit {
            Edit::Insert(character) => self.text.push(character),
            Edit::Erase => drop(self.text.pop()),
            // What was pasted is not known, and must not pass for another secret.
            Edit::Other if self.is_secret => self.text += &format!("{:x}", fastrand::u64(..)),
            Edit::SelectAll | Edit::Other => {}
        }
    }
}

impl LinuxDriver {
    pub(crate) fn tell_key(&mut self, chord: Chord, focus: Option<Handle>) {
        self.tell(Input::KeyDown { chord, focus });
        self.tell(Input::KeyUp);
    }

    pub(crate) fn struck(&mut self, stroke: Stroke) -> Result<(), DriverError> {
        let focus = self.focus()?;
        let snapshot = self.mirror.snapshot.clone();
        let widget = focus.and_then(|focus| snapshot.get(focus));
        let field =
            widget.filter(|field| field.is(States::EDITABLE) && !field.is(States::READONLY));
        if let (Some(field), Stroke::Chord(chord)) = (field, stroke)
            && Edit::of(stroke, &field) == Some(Edit::SelectAll)
            && self
                .hand
                .keyboard
                .line
                .as_ref()
                .map_or(field.value.as_deref(), |line| Some(&line.text))
                == Some("")
        {
            // With nothing to select, it can only be a shortcut of the app's.
            self.tell_key(chord, None);
            return Ok(());
        }
        if let Some(field) =
            field.filter(|field| Edit::of(stroke, field).is_some() && self.open_list().is_none())
        {
            self.keep_watch(None);
            return self.typed(field.data(), stroke);
        }
        let Stroke::Chord(chord) = stroke else { return Ok(()) };
        let is_character = matches!(chord.key, Key::Character(_)) && chord.modifiers.is_empty();
        let is_arrow = matches!(
            chord.key,
            Key::Named(
                NamedKey::ArrowUp | NamedKey::ArrowDown | NamedKey::PageUp | NamedKey::PageDown
            )
        );
        let is_sideways = matches!(
            chord.key,
            Key::Named(NamedKey::ArrowLeft | NamedKey::ArrowRight | NamedKey::Home | NamedKey::End)
        );
        let opens = |list: &WidgetData| {
            list.can(Patterns::SELECTION)
                && (is_character || chord.key == Key::Named(NamedKey::Space))
        };
        let adjusted = widget
            .and_then(valued)
            .filter(|each| is_arrow || opens(each) || is_sideways && field.is_none());
        match self.open_list().or(adjusted.map(|widget| widget.handle)) {
            Some(widget) => self.keep_watch(Some(widget)),
            None if is_character && self.shows_secret_field() => {
                self.tell(Input::Unsupported(MAY_BE_SECRET.to_owned()))
            }
            None => {
                self.keep_watch(None);
                self.tell_key(chord, focus);
            }
        }
        if !is_sideways || field.is_none() {
            self.hand.keyboard.moved(None);
        }
        Ok(())
    }

    fn shows_secret_field(&self) -> bool {
        self.mirror
            .snapshot
            .with_role(Role::Textbox)
            .any(|field| field.is(States::SECRET | States::RENDERED) && !field.is(States::INERT))
    }

    /// The widget that the next key goes to.
    fn focus(&mut self) -> Result<Option<Handle>, DriverError> {
        if self.hand.keyboard.focus.is_none() && self.hand.is_ahead {
            self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
            // A quick hand may have moved on by now, so the first word from the app counts.
            let told = self.hand.queue.iter().position(|raw| matches!(raw, Raw::Focus(_)));
            match told.and_then(|index| self.hand.queue.remove(index)) {
                Some(Raw::Focus(object)) => self.hand.keyboard.focused(object),
                _ => self.catch_up()?,
            }
        }
        let known = |driver: &Self| match driver.hand.keyboard.focus.as_ref()? {
            Focus::Widget(widget) => Some(*widget),
            Focus::Object(object) => driver.mirror.tree.owners.get(object).copied(),
        };
        let is_shown = |driver: &Self, widget: &Handle| {
            driver.mirror.tree.widgets.get(widget).is_some_and(|widget| widget.is(States::RENDERED))
        };
        if self.hand.keyboard.focus.is_some()
            && !known(self).is_some_and(|widget| is_shown(self, &widget))
        {
            self.see_reaction()?;
        }
        let active = self.screen.active_window();
        let focused = self
            .mirror
            .snapshot
            .widgets()
            .filter(|widget| widget.is(States::FOCUSED | States::RENDERED));
        let in_front =
            focused.filter(|widget| self.mirror.tree.spots[&widget.handle].window == active).last();
        Ok(known(self)
            .filter(|widget| is_shown(self, widget))
            .or(in_front.map(|widget| widget.handle)))
    }

    /// Takes this key, and all that have come after it and edit too.
    fn typed(&mut self, field: &WidgetData, first: Stroke) -> Result<(), DriverError> {
        let (widget, is_secret) = (field.handle, field.is(States::SECRET));
        let fresh = || Line {
            field: widget,
            is_secret,
            text: field.value.clone().unwrap_or_default(),
            is_selected: false,
        };
        let mut line = self
            .hand
            .keyboard
            .line
            .take()
            .filter(|line| line.field == widget)
            .unwrap_or_else(fresh);
        let (start, mut before_last, mut last, mut keys) =
            (line.text.clone(), line.text.clone(), first, String::new());
        while let Some(edit) = Edit::of(last, field) {
            before_last.clone_from(&line.text);
            line.apply(edit);
            match edit {
                Edit::Insert(character) => keys.push(character),
                Edit::Erase | Edit::SelectAll => keys.clear(),
                Edit::Other => {}
            }
            if !self.hand.has_input() && !is_secret {
                self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
            }
            match self
                .hand
                .queue
                .iter()
                .position(|raw| !matches!(raw, Raw::Focus(_)))
                .map(|at| (at, &self.hand.queue[at]))
            {
                Some((at, &Raw::Key(next)))
                    if Edit::of(next, field).is_some() && edit != Edit::Insert('\n') =>
                {
                    last = next;
                    self.hand.queue.remove(at);
                }
                _ => break,
            }
        }
        let text = if is_secret { None } else { self.text_after_keys(widget)? };
        let is_overtaken = self.hand.has_input();
        let is_typing = |text: &String| {
            Edit::of(last, field).is_some_and(|edit| edit.explains(&before_last, text))
        };
        match (text, last) {
            _ if is_secret => {}
            (Some(text), _)
                if is_typing(&text) && (!is_overtaken || holds_in_order(&text, &keys)) =>
            {
                line.text = text
            }
            (Some(_), Stroke::Chord(chord))
                if !is_overtaken || chord.key == Key::Named(NamedKey::Enter) =>
            {
                self.tell_edit(widget, &start, before_last);
                self.tell_key(chord, Some(widget));
                self.hand.keyboard.moved(None);
                return Ok(());
            }
            // The next input has already done away with the text, so the keys are all there is to go by.
            _ if self.shows_secret_field()
                && self.hand.keyboard.focus != Some(Focus::Widget(widget)) =>
            {
                self.tell(Input::Unsupported(MAY_BE_SECRET.to_owned()));
                return Ok(());
            }
            _ => {}
        }
        self.tell_edit(widget, &start, line.text.clone());
        self.hand.keyboard.line = Some(line);
        // A title may follow the text, and the next step may be named after it.
        if is_overtaken || is_secret { Ok(()) } else { self.catch_up() }
    }

    fn tell_edit(&mut self, widget: Handle, before: &str, text: String) {
        if text != before {
            self.tell(Input::Edit { widget, text });
        }
    }

    /// Reads past the mirror, which must stay as it was before the next input.
    fn text_after_keys(&mut self, field: Handle) -> Result<Option<String>, DriverError> {
        let Some(object) = self.mirror.tree.spots.get(&field).and_then(|spot| spot.object.clone())
        else {
            return Ok(None);
        };
        if self.hand.has_input() {
            self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
        }
        let reply = self.bus.ask(text_of(&object));
        Ok(self.unless_hung(reply)?.read())
    }
}
