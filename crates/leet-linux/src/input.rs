//! Carries out commands with real mouse and key events, through XTEST.

use std::time::{Duration, Instant};

use leet_model::{
    Chord, Command, DriverError, Handle, Key, Modifiers, NamedKey, Obstacle, Rect, Role, States,
};
use rustc_hash::FxHashMap;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_PRESS_EVENT,
    KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use crate::ask::give_number;
use crate::bus::{ACTION, COMPONENT, Object, TEXT};
use crate::driver::LinuxDriver;
use crate::keys::Keymap;
use crate::screen::{OwnWindow, lost, own_windows};
use crate::settle::Until;
use crate::tree::Spot;

pub const MAIN_BUTTON: u8 = 1;
pub const MIDDLE_BUTTON: u8 = 2;
pub const SECOND_BUTTON: u8 = 3;
/// Toolkits take two clicks for a double click within this time and distance.
pub const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
pub const DOUBLE_CLICK_DISTANCE: i32 = 5;
const MOST_PRESSES: f64 = 300.0;

pub type Outcome<T = ()> = Result<Result<T, Obstacle>, DriverError>;
pub type Pixel = (i32, i32);

macro_rules! unobstructed {
    ($outcome:expr) => {
        match $outcome {
            Ok(value) => value,
            Err(obstacle) => return Ok(Err(obstacle)),
        }
    };
}

pub(crate) use unobstructed;

/// When each point was last clicked. The next click must not be taken to continue an earlier one.
#[derive(Default)]
pub struct Clicks(FxHashMap<Pixel, Instant>);

impl Clicks {
    /// A point in the area for a click of its own, and how long it takes to be so.
    fn apart(&self, area: Rect) -> (Pixel, Duration) {
        let recent: Vec<_> =
            self.0.iter().filter(|(_, when)| when.elapsed() < DOUBLE_CLICK_TIME).collect();
        let wait_at = |at: Pixel| {
            let near = recent.iter().filter(|(then, _)| is_near(**then, at));
            near.map(|(_, when)| **when + DOUBLE_CLICK_TIME).max()
        };
        let ((x, y), aside) =
            (area.middle(), |side: i32| (side / 2 - 2).clamp(0, DOUBLE_CLICK_DISTANCE + 1));
        let around = [0, -1, 1].into_iter().flat_map(|down| {
            [0, -1, 1].map(|right| (x + right * aside(area.width), y + down * aside(area.height)))
        });
        let last = recent.iter().map(|(_, when)| **when).max();
        // Only the last click can be continued, but the one before it could make a triple click.
        let at = around.min_by_key(|at| (wait_at(*at), self.0.get(at))).unwrap_or((x, y));
        let wait = wait_at(at).filter(|until| Some(*until - DOUBLE_CLICK_TIME) == last);
        (at, wait.map(|until| until.saturating_duration_since(Instant::now())).unwrap_or_default())
    }
}

fn keys_of(text: &str) -> impl Iterator<Item = Chord> {
    text.chars().filter(|character| *character != '\r').map(|character| match character {
        '\n' => NamedKey::Enter.into(),
        '\t' => NamedKey::Tab.into(),
        _ => Chord { modifiers: Modifiers::empty(), key: Key::Character(character) },
    })
}

pub fn is_near(one: Pixel, other: Pixel) -> bool {
    (one.0 - other.0).abs().max((one.1 - other.1).abs()) <= DOUBLE_CLICK_DISTANCE
}

impl LinuxDriver {
    pub(crate) fn perform(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        self.pump(Duration::ZERO)?;
        self.echoes.begin_input();
        let outcome = match command {
            Command::Raise if !self.app.has_started() => self.start().map(Ok),
            Command::Raise => self.take_focus(),
            Command::RaiseWindow(window) => match self.x_window(*window) {
                Ok(window) => self.activate(window.id).map(Ok),
                Err(obstacle) => Ok(Err(obstacle)),
            },
            Command::Click { aim, button, count } => self.click_at(*aim, *button, *count),
            Command::Stroke { aim, button, rest, path } => self.stroke(*aim, *button, *rest, path),
            Command::Drag { aim, to, .. } => self.drag(*aim, *to),
            Command::Carry(aim) => self.carry(*aim),
            Command::LetGo => self.let_go().map(Ok),
            Command::Wheel { aim, by } => self.wheel(*aim, *by),
            Command::Scroll { widget, to } => self.scroll(*widget, *to),
            Command::ScrollTo(widget) => self.reach(*widget).map(|reached| reached.map(drop)),
            Command::Write(text) => self.write(text),
            Command::SelectText { widget, text } => self.select_text(*widget, text),
            Command::Unfold(widget) => self.unfold(*widget),
            Command::Invoke(widget) => self.invoke(*widget),
            Command::Type { widget, text } => self.type_into(*widget, text),
            Command::Choose { widget, options } => self.choose(*widget, options),
            Command::Set { widget, number } => self.set(*widget, *number),
            Command::Press(chord) => self.press(*chord),
            Command::Move { window, x, y } => {
                self.place(*window, |area| Rect { x: *x, y: *y, ..area })
            }
            Command::Resize { window, width, height } => {
                self.place(*window, |area| Rect { width: *width, height: *height, ..area })
            }
            Command::Close(window) => match self.x_window(*window) {
                Ok(window) => self.screen.close(window.id).map(Ok),
                Err(obstacle) => Ok(Err(obstacle)),
            },
            Command::Open(_)
            | Command::OpenTab(_)
            | Command::Pinch { .. }
            | Command::Paste(_)
            | Command::Upload { .. }
            | Command::DropFiles { .. }
            | Command::Back
            | Command::Forward
            | Command::Reload
            | Command::Switch(_) => Ok(Err(Obstacle::Impossible)),
        };
        self.sync()?;
        Ok(outcome?.err())
    }

    pub(crate) fn fake(&self, kind: u8, detail: u8, (x, y): Pixel) -> Result<(), DriverError> {
        let sent = self.screen.connection.xtest_fake_input(
            kind,
            detail,
            0,
            self.screen.root,
            x as i16,
            y as i16,
            0,
        );
        sent.map(drop).map_err(lost)
    }

    /// Makes sure that the server has passed on what was sent.
    fn sync(&mut self) -> Result<(), DriverError> {
        self.last_input = Instant::now();
        self.screen.focus().map(drop)
    }

    /// Lets the app take in what was sent, within one command.
    pub(crate) fn digest(&mut self) -> Result<(), DriverError> {
        self.sync()?;
        self.wait(Until::Finished, Instant::now() + self.options.timeout)?;
        self.catch_up()
    }

    pub(crate) fn spot(&self, widget: Handle) -> Result<Spot, Obstacle> {
        self.mirror.tree.spots.get(&widget).cloned().ok_or(Obstacle::Gone)
    }

    pub(crate) fn object(&self, widget: Handle) -> Result<Object, Obstacle> {
        self.spot(widget)?.object.ok_or(Obstacle::Gone)
    }

    fn x_window(&self, widget: Handle) -> Result<OwnWindow, Obstacle> {
        let id = self.spot(widget)?.window;
        own_windows(&self.mirror.toplevels)
            .find(|window| Some(window.id) == id)
            .cloned()
            .ok_or(Obstacle::Gone)
    }

    pub(crate) fn activate(&mut self, window: u32) -> Result<(), DriverError> {
        if self.screen.active_window() == Some(window) {
            return Ok(());
        }
        self.screen.activate(window)?;
        self.digest()
    }

    /// Keys must never go to another app.
    fn take_focus(&mut self) -> Outcome {
        let has_focus = |driver: &Self| {
            Ok::<_, DriverError>(driver.screen.is_of(driver.screen.focus()?, &driver.app.family))
        };
        if !has_focus(self)? {
            let front = own_windows(&self.mirror.toplevels).find(|window| !window.is_popup);
            self.activate(unobstructed!(front.ok_or(Obstacle::NoWindow)).id)?;
        }
        Ok(if has_focus(self)? { Ok(()) } else { Err(Obstacle::NoWindow) })
    }

    /// Moves the pointer, unless another app's window is there.
    pub(crate) fn point(&mut self, at: Pixel) -> Outcome {
        let top = self.mirror.toplevels.iter().find(|toplevel| toplevel.outline.contains(at));
        if top.is_none_or(|top| top.own.is_none()) {
            return Ok(Err(Obstacle::Covered { by: None }));
        }
        // Menus take the pointer's first move for where it already was.
        self.fake(MOTION_NOTIFY_EVENT, 0, (at.0 - 1, at.1))?;
        self.fake(MOTION_NOTIFY_EVENT, 0, at).map(Ok)
    }

    pub(crate) fn push(&mut self, button: u8, times: u32) -> Result<(), DriverError> {
        (0..times).try_for_each(|_| {
            [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT]
                .into_iter()
                .try_for_each(|kind| self.fake(kind, button, (0, 0)))
        })
    }

    /// `part` picks where in the widget's seen area to click.
    pub(crate) fn click(
        &mut self,
        widget: Handle,
        part: impl Fn(Rect) -> Rect,
        button: u8,
        count: u8,
    ) -> Outcome {
        let area = part(unobstructed!(self.reach(widget)?));
        let (at, wait) = self.clicks.apart(area);
        unobstructed!(self.point(at)?);
        if count > 0 {
            std::thread::sleep(wait);
            self.clicks.0.insert(at, Instant::now());
        }
        self.push(button, count.into()).map(Ok)
    }

    fn unfold(&mut self, widget: Handle) -> Outcome {
        let is_branch = self
            .mirror
            .snapshot
            .get(widget)
            .is_some_and(|widget| matches!(widget.role, Role::Cell | Role::TreeItem));
        let spot = unobstructed!(self.spot(widget));
        self.click(
            widget,
            |area| if is_branch { spot.arrow(area).grown(-4) } else { area },
            MAIN_BUTTON,
            1,
        )
    }

    fn invoke(&mut self, widget: Handle) -> Outcome {
        let object = unobstructed!(self.object(widget));
        let done = self.ask(object.call(ACTION, "DoAction", &(0,)))?.read::<bool>();
        Ok(done.filter(|done| *done).map(drop).ok_or(Obstacle::Impossible))
    }

    fn set(&mut self, widget: Handle, number: f64) -> Outcome {
        unobstructed!(self.reach(widget)?);
        let object = unobstructed!(self.object(widget));
        let node = self.mirror.node_of(widget);
        let (least, most) = node.and_then(|node| node.least.zip(node.most)).unwrap_or_default();
        if least < most && !(least..=most).contains(&number) {
            return Ok(Err(Obstacle::OutOfRange { least, most }));
        }
        if self.mirror.tree.widgets.get(&widget).is_some_and(|widget| widget.is(States::EDITABLE)) {
            unobstructed!(self.enter_field(widget)?);
        } else {
            self.ask(object.call(COMPONENT, "GrabFocus", &()))?;
            self.digest()?;
        }
        if !self.step_to(widget, number)? {
            self.ask(give_number(&object, number))?;
        }
        Ok(Ok(()))
    }

    /// Tells whether arrow keys could bring the widget to this very number.
    fn step_to(&mut self, widget: Handle, wanted: f64) -> Result<bool, DriverError> {
        let has_focus =
            self.mirror.tree.widgets.get(&widget).is_some_and(|widget| widget.is(States::FOCUSED));
        let Some(before) = self.mirror.number_of(widget).filter(|now| has_focus && *now != wanted)
        else {
            return Ok(self.mirror.number_of(widget) == Some(wanted));
        };
        let mut keys = [NamedKey::ArrowUp, NamedKey::ArrowDown].map(Chord::from);
        keys.rotate_left(usize::from(wanted < before));
        self.strike([keys[0]])?;
        self.digest()?;
        let now = self.mirror.number_of(widget).unwrap_or(before);
        let presses = (wanted - now) / (now - before);
        if !(presses.abs() <= MOST_PRESSES && (presses - presses.round()).abs() < 1e-6) {
            return Ok(false);
        }
        self.strike(std::iter::repeat_n(
            keys[usize::from(presses < 0.0)],
            presses.abs().round() as usize,
        ))
        .map(|()| true)
    }

    fn place(&mut self, window: Handle, change: impl Fn(Rect) -> Rect) -> Outcome {
        let window = unobstructed!(self.x_window(window));
        self.screen.place(&window, change(window.area)).map(Ok)
    }

    fn press(&mut self, chord: Chord) -> Outcome {
        unobstructed!(self.take_focus()?);
        self.strike([chord]).map(Ok)
    }

    fn strike(&mut self, chords: impl IntoIterator<Item = Chord>) -> Result<(), DriverError> {
        let pointer = self
            .screen
            .connection
            .query_pointer(self.screen.root)
            .map_err(lost)?
            .reply()
            .map_err(lost)?;
        let mut keymap = Keymap::of(&self.screen)?;
        for chord in chords {
            let mut keys = keymap.keys_for(chord, pointer.mask);
            if keys.is_none() {
                if !self.spare_keys.lend(&keymap, chord.key)? {
                    self.digest()?;
                    self.spare_keys.give_back()?;
                    self.spare_keys.lend(&Keymap::of(&self.screen)?, chord.key)?;
                }
                keymap = Keymap::of(&self.screen)?;
                keys = keymap.keys_for(chord, pointer.mask);
                // The app must have the new map before it gets the key.
                self.wait(Until::Idle, Instant::now() + self.options.timeout)?;
            }
            let keys = keys.ok_or_else(|| {
                DriverError::failed("the keyboard has no key free for a character that it lacks")
            })?;
            keys.iter().try_for_each(|key| self.fake(KEY_PRESS_EVENT, *key, (0, 0)))?;
            keys.iter().rev().try_for_each(|key| self.fake(KEY_RELEASE_EVENT, *key, (0, 0)))?;
        }
        Ok(())
    }

    fn enter_field(&mut self, widget: Handle) -> Outcome {
        unobstructed!(self.reach(widget)?);
        let field = &self.mirror.tree.widgets[&widget];
        if !field.is(States::FOCUSED) {
            let clear_of_arrows = if field.role == Role::SpinButton { 24 } else { i32::MAX };
            unobstructed!(self.click(
                widget,
                |area| Rect { width: area.width.min(clear_of_arrows), ..area },
                MAIN_BUTTON,
                1
            )?);
            self.digest()?;
        }
        self.take_focus()
    }

    fn type_into(&mut self, widget: Handle, text: &str) -> Outcome {
        unobstructed!(self.enter_field(widget)?);
        let field = unobstructed!(self.mirror.tree.widgets.get(&widget).ok_or(Obstacle::Gone));
        let is_empty = field.value.as_deref() == Some("");
        // Some apps have their own use for Control+A.
        let far = if field.is(States::MULTILINE) { Modifiers::CONTROL } else { Modifiers::empty() };
        let select_all = [(far, NamedKey::End), (far | Modifiers::SHIFT, NamedKey::Home)];
        let select_all =
            select_all.map(|(modifiers, key)| Chord { modifiers, key: Key::Named(key) });
        let erase =
            select_all.into_iter().chain(text.is_empty().then_some(NamedKey::Backspace.into()));
        self.strike(erase.filter(|_| !is_empty).chain(keys_of(text))).map(Ok)
    }

    fn write(&mut self, text: &str) -> Outcome {
        unobstructed!(self.take_focus()?);
        self.strike(keys_of(text)).map(Ok)
    }

    fn select_text(&mut self, widget: Handle, text: &str) -> Outcome {
        let whole = self.mirror.node_of(widget).and_then(|node| node.text.as_deref());
        let before = unobstructed!(whole.ok_or(Obstacle::Impossible)).split_once(text);
        let start = unobstructed!(before.ok_or(Obstacle::NoSuchText)).0.chars().count() as i32;
        let end = start + text.chars().count() as i32;
        unobstructed!(self.enter_field(widget)?);
        let object = unobstructed!(self.object(widget));
        // A toolkit changes only a selection that exists, and adds only a first one.
        if self.ask(object.call(TEXT, "SetSelection", &(0, start, end)))?.read() != Some(true) {
            self.ask(object.call(TEXT, "AddSelection", &(start, end)))?;
        }
        self.mirror.want(widget);
        Ok(Ok(()))
    }

    fn choose(&mut self, list: Handle, options: &[Handle]) -> Outcome {
        let option = *unobstructed!(options.first().ok_or(Obstacle::Gone));
        if !self.mirror.tree.widgets.get(&list).is_some_and(|list| list.is(States::EXPANDED)) {
            let arrow = |area: Rect| Rect {
                x: area.x + area.width - area.width.min(18),
                width: area.width.min(18),
                ..area
            };
            unobstructed!(self.click(list, arrow, MAIN_BUTTON, 1)?);
            self.digest()?;
        }
        self.click(option, |area| area, MAIN_BUTTON, 1)
    }
}
