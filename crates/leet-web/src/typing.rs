//! Keys, text and the clipboard.

use leet_model::{
    Aim, Button, Chord, DriverError, Handle, Key, Manner, Modifiers, NamedKey, Obstacle, Offset,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::input::Outcome;
use crate::{WebDriver, keys};

/// The keys that are sent before their acknowledgement is awaited, which bounds each wait.
const KEYS_AT_ONCE: usize = 100;
/// Of a date and time, with the button that opens its picker.
const MOST_PARTS: usize = 9;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Field {
    focused: bool,
    dated: bool,
    shift_for_new_line: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct List {
    drops_down: bool,
    is_open: bool,
    presses: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum TextPlace {
    Missing,
    Selected,
    Between(Offset, Offset),
}

impl WebDriver {
    pub(crate) fn press(
        &mut self,
        chords: impl IntoIterator<Item = Chord>,
    ) -> Result<(), DriverError> {
        let chords: Vec<_> = chords.into_iter().collect();
        chords.chunks(KEYS_AT_ONCE).try_for_each(|chords| {
            self.dispatch(
                "Input.dispatchKeyEvent",
                chords.iter().copied().flat_map(keys::events).collect(),
            )
        })
    }

    pub(crate) fn type_into(&mut self, widget: Handle, text: &str) -> Outcome {
        let Some(field) = self.ask_about::<Field>("inspectField", widget, Value::Null)? else {
            return Ok(Some(Obstacle::Gone));
        };
        if field.dated {
            let accepted = self.ask_about("setDate", widget, text.into())?;
            return Ok((accepted == Some(false)).then_some(Obstacle::UnfitText));
        }
        if !field.focused
            && let Some(obstacle) = self.click_once(widget)?
        {
            return Ok(Some(obstacle));
        }
        if self.ask_about("keepFocus", widget, Value::Null)? == Some(true) {
            self.press([keys::shortcut('a')])?;
            // Some pages put the caret back at the end after every key.
            self.ask::<()>("nextFrame", &[])?;
            let left: usize =
                self.ask_about("unselectedLength", widget, Value::Null)?.unwrap_or_default();
            let erase = std::iter::repeat_n(NamedKey::Backspace, left.max(text.is_empty().into()));
            self.press(erase.map(Chord::from))?;
        }
        // In a text area Shift+Enter is a line break even where Enter alone would send a message.
        let modifiers =
            if field.shift_for_new_line { Modifiers::SHIFT } else { Modifiers::empty() };
        self.write(text, modifiers)
    }

    /// `modifiers` are held for each line break.
    pub(crate) fn write(&mut self, text: &str, modifiers: Modifiers) -> Outcome {
        let chord = |character| match character {
            '\n' => Chord { modifiers, key: Key::Named(NamedKey::Enter) },
            _ => Chord { modifiers: Modifiers::empty(), key: Key::Character(character) },
        };
        for (index, piece) in text.replace("\r\n", "\n").split('\t').enumerate() {
            if index > 0 {
                // The Tab key would leave the field.
                self.call::<Value>("Input.insertText", json!({ "text": "\t" }))?;
            }
            self.press(piece.chars().map(chord))?;
        }
        Ok(None)
    }

    pub(crate) fn choose(&mut self, widget: Handle, options: &[Handle]) -> Outcome {
        for (index, option) in options.iter().enumerate() {
            let Some(list) =
                self.ask_about::<List>("inspectList", widget, option.serial().into())?
            else {
                return Ok(Some(Obstacle::Gone));
            };
            let held = if index == 0 { Modifiers::empty() } else { keys::shortcut('a').modifiers };
            let widget = if list.drops_down { widget } else { *option };
            if !list.is_open
                && let Some(obstacle) =
                    self.click(Aim { widget, manner: Manner { at: None, held } }, Button::Left, 1)?
            {
                return Ok(Some(obstacle));
            }
            if list.drops_down {
                // The open list takes these keys itself, and the page hears of one change only.
                let down = std::iter::repeat_n(NamedKey::ArrowDown, list.presses);
                self.press(
                    [NamedKey::Home]
                        .into_iter()
                        .chain(down)
                        .chain([NamedKey::Enter])
                        .map(Chord::from),
                )?;
            }
        }
        Ok(None)
    }

    pub(crate) fn press_key(&mut self, chord: Chord) -> Result<(), DriverError> {
        let mut date = || match chord.key {
            Key::Named(NamedKey::Tab) => Ok(self.ask::<Option<u32>>("dateInFocus", &[])?.flatten()),
            _ => Ok::<_, DriverError>(None),
        };
        let field = date()?;
        for _ in 0..MOST_PARTS {
            self.press([chord])?;
            if field.is_none() || self.ask("dateInFocus", &[])? != Some(field) {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn use_clipboard<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: &[Value],
    ) -> Result<Option<T>, DriverError> {
        for name in ["clipboard-read", "clipboard-write"] {
            let permission = json!({ "permission": { "name": name }, "setting": "granted" });
            self.call_browser::<Value>("Browser.setPermission", self.in_context(permission))?;
        }
        Ok(self.ask::<Option<T>>(function, arguments)?.flatten())
    }

    pub(crate) fn paste(&mut self, text: &str) -> Outcome {
        if self.use_clipboard("writeClipboard", &[text.into()])? != Some(true) {
            return Ok(Some(Obstacle::Impossible));
        }
        self.press([keys::shortcut('v')]).map(|()| None)
    }

    pub(crate) fn select_text(&mut self, widget: Handle, text: &str) -> Outcome {
        let (start, way) = match self.ask_about("placeOfText", widget, text.into())? {
            None => return Ok(Some(Obstacle::Gone)),
            Some(TextPlace::Missing) => return Ok(Some(Obstacle::NoSuchText)),
            Some(TextPlace::Selected) => return Ok(None),
            Some(TextPlace::Between(start, way)) => (start, way),
        };
        let mut pull = |start, way| {
            let aim = Aim { widget, manner: Manner { at: Some(start), ..Manner::default() } };
            self.stroke(aim, Button::Left, Default::default(), &[way])
        };
        // A menu over one end closes as the other is pressed.
        let obstacle = match pull(start, way)? {
            Some(Obstacle::Covered { .. }) => pull(start + way, Offset::default() - way)?,
            obstacle => obstacle,
        };
        if obstacle.is_none() {
            self.ask_about::<()>("mendSelection", widget, text.into())?;
        }
        Ok(obstacle)
    }
}
