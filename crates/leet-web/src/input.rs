//! Carries out commands with real mouse and key events.

use leet_model::{Chord, Command, DriverError, Handle, Key, Modifiers, NamedKey, Obstacle, Point};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::protocol::{Navigated, NavigationHistory};
use crate::settle::unreachable_error;
use crate::{WebDriver, keys};

/// The keys that are sent before their acknowledgement is awaited, which bounds each wait.
const KEYS_AT_ONCE: usize = 100;

type Outcome = Result<Option<Obstacle>, DriverError>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Aim {
    At(Point),
    Gone,
    OutOfView,
    Covered(Option<u32>),
}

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
    presses: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Setting {
    Done,
    NoRange,
    Beyond(f64, f64),
}

/// Each with its bit in an event's `buttons`.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Button {
    Left = 1,
    Right = 2,
}

impl WebDriver {
    pub(crate) fn perform(&mut self, command: &Command) -> Outcome {
        // Input takes another route to the page, and could get there first. Its timers would then
        // be taken for the last step's.
        if let Some(call) = self.ending_call.take() {
            self.reply(call)?;
        }
        match command {
            Command::Open(address) => self.open(address),
            Command::Back => self.traverse(-1),
            Command::Forward => self.traverse(1),
            Command::Reload => self.navigate("Page.reload", json!({})).map(|_| None),
            Command::Raise => {
                self.post("Page.bringToFront", json!({}));
                Ok(None)
            }
            Command::Click { widget, count } => self.point_at(*widget, *count, Modifiers::empty()),
            Command::RightClick(widget) => {
                self.point_with(Button::Right, *widget, 1, Modifiers::empty())
            }
            Command::Unfold(widget) => self.point_at(*widget, 1, Modifiers::empty()),
            Command::Hover(widget) => self.point_at(*widget, 0, Modifiers::empty()),
            Command::Set { widget, number } => {
                Ok(match self.ask_about("setNumber", *widget, (*number).into())? {
                    None => Some(Obstacle::Gone),
                    Some(Setting::Done) => None,
                    Some(Setting::NoRange) => Some(Obstacle::Impossible),
                    Some(Setting::Beyond(least, most)) => {
                        Some(Obstacle::OutOfRange { least, most })
                    }
                })
            }
            Command::Switch(_)
            | Command::Move { .. }
            | Command::Resize { .. }
            | Command::Close(_) => Ok(Some(Obstacle::Impossible)),
            Command::Invoke(widget) => {
                let invoked = self.ask_about::<bool>("invoke", *widget, Value::Null)?;
                Ok((invoked != Some(true)).then_some(Obstacle::Gone))
            }
            Command::Type { widget, text } => self.type_into(*widget, text),
            Command::Choose { widget, options } => self.choose(*widget, options),
            Command::Press(chord) => self.press([*chord]).map(|()| None),
        }
    }

    fn navigate(&mut self, method: &str, params: Value) -> Result<Navigated, DriverError> {
        self.history.explain();
        self.navigation.requested();
        self.call(method, params)
    }

    fn open(&mut self, address: &str) -> Outcome {
        self.navigation.origin = url::Url::parse(address).ok().map(|address| address.origin());
        let failure = self.navigate("Page.navigate", json!({ "url": address }))?.error_text;
        // The server did answer these: with a download, or with an error and no page to say so.
        let answered = [
            "net::ERR_ABORTED",
            "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
            "net::ERR_INVALID_AUTH_CREDENTIALS",
        ];
        if let Some(cause) = failure.filter(|cause| !answered.contains(&cause.as_str())) {
            return Err(unreachable_error(address.to_owned(), &cause));
        }
        if self.options.mode.is_visible() {
            // Otherwise the keyboard stays with the address bar.
            self.wait(|driver| driver.navigation.awaiting_server().is_none())?;
            self.post("Page.bringToFront", json!({}));
        }
        Ok(None)
    }

    fn traverse(&mut self, distance: isize) -> Outcome {
        let history: NavigationHistory = self.call("Page.getNavigationHistory", json!({}))?;
        // The first entry is the blank page that the browser started with.
        let index = history.current_index.checked_add_signed(distance);
        let Some(entry) = index
            .and_then(|index| history.entries.get(index))
            .filter(|entry| entry.url != "about:blank")
        else {
            return Ok(Some(Obstacle::NoHistory));
        };
        self.navigate("Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).map(|_| None)
    }

    /// Calls a function of the page on a widget. `None` means that the widget is gone.
    fn ask_about<T: serde::de::DeserializeOwned>(
        &mut self,
        function: &str,
        widget: Handle,
        argument: Value,
    ) -> Result<Option<T>, DriverError> {
        if !self.tree.is_current(widget) {
            return Ok(None);
        }
        Ok(self.ask::<Option<T>>(function, &[widget.serial().into(), argument])?.flatten())
    }

    fn point_at(&mut self, widget: Handle, clicks: u8, held: Modifiers) -> Outcome {
        self.point_with(Button::Left, widget, clicks, held)
    }

    /// Moves the pointer onto a widget, and clicks so many times.
    fn point_with(
        &mut self,
        button: Button,
        widget: Handle,
        clicks: u8,
        held: Modifiers,
    ) -> Outcome {
        let at = match self.ask_about("aim", widget, (clicks > 0).into())? {
            Some(Aim::At(at)) => at,
            None | Some(Aim::Gone) => return Ok(Some(Obstacle::Gone)),
            Some(Aim::OutOfView) => return Ok(Some(Obstacle::OutOfView)),
            Some(Aim::Covered(by)) => {
                // A menu or tooltip may be there only because the pointer still is.
                self.post(
                    "Input.dispatchMouseEvent",
                    json!({ "type": "mouseMoved", "x": -1, "y": -1 }),
                );
                return Ok(Some(Obstacle::Covered {
                    by: by.map(|serial| self.tree.handle(serial)),
                }));
            }
        };
        let event = |kind: &str, name: &str, count: u8| {
            json!({
                "type": kind, "x": at.x, "y": at.y, "button": name, "clickCount": count,
                "buttons": u8::from(kind == "mousePressed") * button as u8, "modifiers": keys::bits(held),
            })
        };
        let mut events = vec![event("mouseMoved", "none", 0)];
        for count in 1..=clicks {
            events.extend([
                event("mousePressed", button.into(), count),
                event("mouseReleased", button.into(), count),
            ]);
        }
        self.landed = None;
        self.dispatch("Input.dispatchMouseEvent", events)?;
        if clicks > 0 && self.landed.is_none() {
            // The page's word comes by another route than the acknowledgement, and before this answer.
            self.ask::<bool>("isSupported", &[])?;
        }
        Ok((self.landed == Some(false)).then_some(Obstacle::Gone))
    }

    /// Sends events with no wait between them, which would cost a frame, and waits for the last.
    fn dispatch(&mut self, method: &str, mut events: Vec<Value>) -> Result<(), DriverError> {
        let Some(last) = events.pop() else { return Ok(()) };
        for event in events {
            self.post(method, event);
        }
        let call = self.request(method, last);
        self.reply(call).map(drop)
    }

    fn press(&mut self, chords: impl IntoIterator<Item = Chord>) -> Result<(), DriverError> {
        let chords: Vec<_> = chords.into_iter().collect();
        chords.chunks(KEYS_AT_ONCE).try_for_each(|chords| {
            self.dispatch(
                "Input.dispatchKeyEvent",
                chords.iter().copied().flat_map(keys::events).collect(),
            )
        })
    }

    fn type_into(&mut self, widget: Handle, text: &str) -> Outcome {
        let Some(field) = self.ask_about::<Field>("inspectField", widget, Value::Null)? else {
            return Ok(Some(Obstacle::Gone));
        };
        if field.dated {
            let accepted = self.ask_about("setDate", widget, text.into())?;
            return Ok((accepted == Some(false)).then_some(Obstacle::UnfitText));
        }
        if !field.focused
            && let Some(obstacle) = self.point_at(widget, 1, Modifiers::empty())?
        {
            return Ok(Some(obstacle));
        }
        if self.ask_about("keepFocus", widget, Value::Null)? == Some(true) {
            self.press([keys::select_all()])?;
            // Some pages put the caret back at the end after every key.
            let left = self.ask::<usize>("unselectedLength", &[])?.unwrap_or_default();
            let erase = std::iter::repeat_n(NamedKey::Backspace, left.max(text.is_empty().into()));
            self.press(erase.map(Chord::from))?;
        }
        // In a text area Shift+Enter is a line break even where Enter alone would send a message.
        let modifiers =
            if field.shift_for_new_line { Modifiers::SHIFT } else { Modifiers::empty() };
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

    fn choose(&mut self, widget: Handle, options: &[Handle]) -> Outcome {
        for (index, option) in options.iter().enumerate() {
            let Some(list) =
                self.ask_about::<List>("inspectList", widget, option.serial().into())?
            else {
                return Ok(Some(Obstacle::Gone));
            };
            let held = if index == 0 { Modifiers::empty() } else { keys::select_all().modifiers };
            if let Some(obstacle) =
                self.point_at(if list.drops_down { widget } else { *option }, 1, held)?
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
}
