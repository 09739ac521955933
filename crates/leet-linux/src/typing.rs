//! Tells a hand's typing from its other keys, and what text it has led to.

use std::time::Instant;

use leet_model::{
    Chord, DriverError, Handle, Input, Key, Modifiers, NamedKey, Patterns, Role, States, WidgetData,
};

use crate::ask::{length_of, text_of};
use crate::bus::Object;
use crate::driver::LinuxDriver;
use crate::hand::{Hand, LONGEST_REACTION, valued};
use crate::keys::Stroke;
use crate::listen::Raw;
use crate::mirror::Mirror;
use crate::settle::Until;

const MAY_BE_SECRET: &str = "keys that may have gone to a password field";

#[derive(Default)]
pub struct Keyboard {
    /// Where keys go, unless the last input may have changed that.
    focus: Option<Focus>,
    /// GTK 4 may give the focus to an inner part that it does not expose. Then these tell: the field that
    /// was last clicked, and the object whose text has changed since.
    clicked: Option<Handle>,
    pub edited: Option<Object>,
    /// What Tab has just left. Word that it has the focus can only be late.
    left: Option<Handle>,
    /// The focused field's text as its keys would make it. Of a secret, nothing else is known.
    line: Option<Line>,
}

#[derive(Clone, PartialEq)]
enum Focus {
    Widget(Handle),
    Object(Object),
}

impl Keyboard {
    pub fn focused(&mut self, object: Object, mirror: &Mirror) {
        if self.left.is_none() || mirror.tree.owners.get(&object) != self.left.as_ref() {
            (self.focus, self.left) = (Some(Focus::Object(object)), None);
        }
    }

    /// Whether the last input was typing, which moves nothing.
    pub fn is_typing(&self) -> bool {
        self.line.is_some()
    }

    /// An input may have moved the focus, to this field if one is given.
    pub fn moved(&mut self, to: Option<Handle>) {
        self.line.take_if(|line| Some(line.field) != to || !line.is_secret);
        (self.focus, self.clicked, self.edited, self.left) =
            (to.map(Focus::Widget), to, None, None);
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
fn holds_in_order(text: &str, run: &[(Stroke, Edit)]) -> bool {
    let since_erasing =
        run.rsplit(|(_, edit)| matches!(edit, Edit::Erase | Edit::SelectAll)).next();
    let mut rest = text.chars();
    since_erasing.unwrap_or_default().iter().all(|(_, edit)| match edit {
        Edit::Insert(key) if key.is_ascii() => {
            rest.any(|character| character.eq_ignore_ascii_case(key))
        }
        _ => true,
    })
}

impl Line {
    fn of(field: &WidgetData) -> Self {
        let text = field.value.clone().unwrap_or_default();
        Self { field: field.handle, is_secret: field.is(States::SECRET), text, is_selected: false }
    }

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
            None => {
                self.keep_watch(None);
                self.tell_stroke(stroke, focus);
            }
        }
        match focus {
            // Looking again after each letter of a burst would leave the recorder far behind.
            Some(focus) if is_character && self.hand.has_input() => {
                self.hand.keyboard.focus = Some(Focus::Widget(focus))
            }
            _ if is_sideways && field.is_some() => {}
            _ => self.hand.keyboard.moved(None),
        }
        self.hand.keyboard.left = focus.filter(|_| chord.key == Key::Named(NamedKey::Tab));
        Ok(())
    }

    fn tell_stroke(&mut self, stroke: Stroke, focus: Option<Handle>) {
        let Stroke::Chord(chord) = stroke else { return };
        let is_character = matches!(chord.key, Key::Character(_)) && chord.modifiers.is_empty();
        match is_character && self.shows_secret_field() {
            true => self.tell(Input::Unsupported(MAY_BE_SECRET.to_owned())),
            false => self.tell_key(chord, focus),
        }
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
            self.catch_up()?;
            let Hand { queue, keyboard, .. } = &mut self.hand;
            let is_letter = |raw: &Raw| {
                matches!(raw, Raw::Key(Stroke::Chord(Chord { key: Key::Character(_), .. })))
            };
            let told = queue.iter().position(|raw| matches!(raw, Raw::Focus(_)));
            if queue.iter().all(|raw| is_letter(raw) || matches!(raw, Raw::Focus(_))) {
                queue.retain(is_letter);
            } else if let Some(Raw::Focus(object)) = told.and_then(|index| queue.remove(index)) {
                // A quick hand has moved on, so the first word from the app counts, and not the mirror.
                keyboard.focused(object, &self.mirror);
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
        let (active, mirror) = (self.screen.active_window(), &self.mirror);
        let focused = mirror.snapshot.widgets().filter(|widget| widget.is(States::FOCUSED));
        let candidates = focused
            .map(|widget| widget.handle)
            .chain(known(self))
            .filter(|widget| is_shown(self, widget));
        // A table's cell may say that it has the focus beside the field that does. Among equals the last counts.
        let told = candidates.max_by_key(|widget| {
            (
                mirror.tree.spots[widget].window == active,
                mirror.tree.widgets[widget].is(States::EDITABLE),
            )
        });
        if told.is_some() {
            return Ok(told);
        }
        self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
        let Keyboard { clicked, edited, .. } = &self.hand.keyboard;
        let field = edited
            .as_ref()
            .and_then(|object| self.mirror.tree.owners.get(object).copied())
            .or(*clicked);
        let field = field.filter(|field| {
            self.mirror
                .tree
                .widgets
                .get(field)
                .is_some_and(|field| field.is(States::EDITABLE | States::RENDERED))
        });
        self.hand.keyboard.focus = field.map(Focus::Widget);
        Ok(field)
    }

    /// Takes the keys that have come after this one, for as long as they edit too.
    fn take_run(
        &mut self,
        field: &WidgetData,
        first: Stroke,
    ) -> Result<Vec<(Stroke, Edit)>, DriverError> {
        let (mut run, mut next) = (Vec::new(), Some(first));
        while let Some((stroke, edit)) =
            next.and_then(|stroke| Some((stroke, Edit::of(stroke, field)?)))
        {
            run.push((stroke, edit));
            if !self.hand.has_input() && !field.is(States::SECRET) {
                self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
            }
            let queue = &mut self.hand.queue;
            let at = queue.iter().position(|raw| !matches!(raw, Raw::Focus(_)));
            let goes_on = |at: &usize| {
                matches!(queue[*at], Raw::Key(key) if Edit::of(key, field).is_some())
                    && edit != Edit::Insert('\n')
            };
            next = match at.filter(goes_on).and_then(|at| queue.remove(at)) {
                Some(Raw::Key(key)) => Some(key),
                _ => None,
            };
        }
        Ok(run)
    }

    fn typed(&mut self, field: &WidgetData, first: Stroke) -> Result<(), DriverError> {
        let (widget, run) = (field.handle, self.take_run(field, first)?);
        let Some(((last, last_edit), earlier)) = run.split_last() else { return Ok(()) };
        let known = self.hand.keyboard.line.take().filter(|line| line.field == widget);
        let mut line = known.unwrap_or_else(|| Line::of(field));
        let start = line.text.clone();
        earlier.iter().for_each(|(_, edit)| line.apply(*edit));
        let before_last = line.text.clone();
        line.apply(*last_edit);

        let text = if line.is_secret { None } else { self.text_after_keys(widget)? };
        let is_overtaken = self.hand.has_input();
        let is_own_key = |text: &str| {
            !last_edit.explains(&before_last, text)
                && (!is_overtaken || *last_edit == Edit::Insert('\n'))
        };
        match text {
            _ if line.is_secret => {}
            // The field took none of them, so they were the app's.
            Some(text)
                if text == start
                    && text != line.text
                    && !is_overtaken
                    && !run.iter().any(|(_, edit)| *edit == Edit::SelectAll) =>
            {
                run.iter().for_each(|(stroke, _)| self.tell_stroke(*stroke, None));
                return Ok(());
            }
            Some(text) if !is_own_key(&text) && (!is_overtaken || holds_in_order(&text, &run)) => {
                line.text = text
            }
            // From here on the keys are all there is to go by, since the app has done away with the text.
            _ if self.shows_secret_field() && self.hand.keyboard.clicked != Some(widget) => {
                self.tell(Input::Unsupported(MAY_BE_SECRET.to_owned()));
                return Ok(());
            }
            Some(text) if is_own_key(&text) => {
                if before_last != start {
                    self.tell(Input::Edit { widget, text: before_last });
                }
                self.tell_stroke(*last, None);
                self.hand.keyboard.moved(None);
                return Ok(());
            }
            _ => {}
        }
        // If the mirror had caught up with these keys, the text that they started from is not known.
        let has_inserted = run.iter().any(|(_, edit)| matches!(edit, Edit::Insert(_)));
        if has_inserted || line.text != start {
            self.tell(Input::Edit { widget, text: line.text.clone() });
        }
        let is_secret = self.hand.keyboard.line.insert(line).is_secret;
        // A title may follow the text, and the next step may be named after it.
        if is_overtaken || is_secret { Ok(()) } else { self.catch_up() }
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
        let length = self.ask(length_of(&object))?.property().unwrap_or_default();
        Ok(self.ask(text_of(&object, length))?.read())
    }
}
