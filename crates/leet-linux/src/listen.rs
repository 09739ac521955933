//! Takes a hand's input from X RECORD. That shows the input to every app on the display, and only what is
//! aimed at the app under test leaves this file.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use leet_model::{Chord, DriverError, Key, Modifiers, NamedKey, Rect};
use x11rb::connection::Connection;
use x11rb::protocol::record::{self, CS, ConnectionExt as _, Range, Range8};
use x11rb::protocol::xproto::{
    self, ButtonPressEvent, ClientMessageEvent, EventMask, FocusInEvent, NotifyDetail, NotifyMode,
    Window,
};
use x11rb::x11_utils::TryParse;

use crate::bus::Object;
use crate::driver::News;
use crate::input::{DOUBLE_CLICK_TIME, Pixel, is_near};
use crate::keys::{self, Keymap, Stroke};
use crate::launch::Family;
use crate::screen::{Display, OwnWindow, Screen, Toplevel, lost, own_windows};

const FROM_SERVER: u8 = 0;
const START_OF_DATA: u8 = 4;
const EVENT_LENGTH: usize = 32;
/// Marks an event that a client sent.
const SENT: u8 = 0x80;

#[derive(Clone, Debug)]
pub enum Raw {
    Down(Touch),
    Up(Touch),
    Key(Stroke),
    /// A click elsewhere has closed the app's menu.
    Dismiss,
    /// The window manager has asked an app to close this window.
    Close(Window),
    /// No input, but what tells where the next keys go.
    Focus(Object),
}

#[derive(Clone, Debug, Default)]
pub struct Touch {
    pub button: u8,
    pub at: Pixel,
    pub modifiers: Modifiers,
    /// The server's, in milliseconds.
    pub time: u32,
    /// The app's window whose outline holds the point.
    pub window: Option<OwnWindow>,
    /// Of a release: where the pointer has been since the press.
    pub path: Vec<Pixel>,
}

impl Touch {
    /// Whether it makes a double click of an earlier press.
    pub fn continues(&self, earlier: &Self) -> bool {
        is_near(earlier.at, self.at) && self.since(earlier) < DOUBLE_CLICK_TIME
    }

    pub fn since(&self, earlier: &Self) -> Duration {
        Duration::from_millis(self.time.wrapping_sub(earlier.time).into())
    }

    /// Whether it is the window manager's to answer.
    pub fn is_on_frame(&self) -> bool {
        let moves = self.modifiers.intersects(Modifiers::ALT | Modifiers::META);
        self.window.as_ref().is_some_and(|window| moves || !window.area.contains(self.at))
    }
}

/// Dropping it ends the recording.
pub struct Listener {
    control: Arc<Screen>,
    context: record::Context,
}

impl Listener {
    pub fn start(
        display: &Display,
        family: Family,
        news: Sender<News>,
    ) -> Result<Self, DriverError> {
        let (control, data) = (Arc::new(Screen::connect(display)?), Screen::connect(display)?);
        let x = &control.connection;
        let span = |first, last| Range8 { first, last };
        let ranges = [Range {
            device_events: span(xproto::KEY_PRESS_EVENT, xproto::MOTION_NOTIFY_EVENT),
            // Given several spans, X.Org loses the events from 32 up.
            delivered_events: span(xproto::FOCUS_IN_EVENT, xproto::CLIENT_MESSAGE_EVENT),
            ..Range::default()
        }];
        let context = x.generate_id().map_err(lost)?;
        let created = x.record_create_context(context, 0, &[CS::ALL_CLIENTS.into()], &ranges);
        created.map_err(lost)?.check().map_err(lost)?;
        control.select(control.root, EventMask::SUBSTRUCTURE_NOTIFY);
        let mut filter = Filter {
            focus: control.focus()?,
            screen: control.clone(),
            family,
            toplevels: Vec::new(),
            is_grabbed: false,
            path: None,
        };
        filter.look();
        let (started, has_started) = mpsc::channel();
        std::thread::spawn(move || {
            for reply in data
                .connection
                .record_enable_context(context)
                .into_iter()
                .flatten()
                .map_while(Result::ok)
            {
                match reply.category {
                    START_OF_DATA => drop(started.send(())),
                    FROM_SERVER => filter.read(&reply.data, |raw| drop(news.send(News::Hand(raw)))),
                    _ => {}
                }
            }
        });
        has_started.recv().map_err(|_| lost("it does not let input be recorded"))?;
        Ok(Self { control, context })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ =
            self.control.connection.record_disable_context(self.context).map(|sent| sent.check());
    }
}

/// Knows the windows and the focus as they were when each input came, since all come in one order.
struct Filter {
    screen: Arc<Screen>,
    family: Family,
    toplevels: Vec<Toplevel>,
    focus: Window,
    /// Whether the keyboard is taken from the focus, as by a menu or a screen lock.
    is_grabbed: bool,
    /// Where the pointer has been since a button went down on the app, which then also gets its release.
    path: Option<Vec<Pixel>>,
}

impl Filter {
    fn read(&mut self, events: &[u8], send: impl Fn(Raw)) {
        let mut has_changed = false;
        for event in events.as_chunks::<EVENT_LENGTH>().0 {
            let raw = match event[0] & !SENT {
                kind @ (xproto::KEY_PRESS_EVENT
                | xproto::BUTTON_PRESS_EVENT
                | xproto::BUTTON_RELEASE_EVENT) => {
                    if std::mem::take(&mut has_changed) {
                        self.look();
                    }
                    ButtonPressEvent::try_parse(event)
                        .ok()
                        .and_then(|(event, _)| self.input(kind, &event))
                }
                xproto::MOTION_NOTIFY_EVENT => {
                    if let (Some(path), Ok((event, _))) =
                        (&mut self.path, ButtonPressEvent::try_parse(event))
                    {
                        path.push((event.root_x.into(), event.root_y.into()));
                    }
                    None
                }
                kind @ (xproto::FOCUS_IN_EVENT | xproto::FOCUS_OUT_EVENT) => {
                    FocusInEvent::try_parse(event)
                        .into_iter()
                        .for_each(|(event, _)| self.follow_focus(kind, &event));
                    None
                }
                xproto::CLIENT_MESSAGE_EVENT => ClientMessageEvent::try_parse(event)
                    .ok()
                    .and_then(|(event, _)| self.closing(&event)),
                xproto::MAP_NOTIFY_EVENT
                | xproto::UNMAP_NOTIFY_EVENT
                | xproto::CONFIGURE_NOTIFY_EVENT => {
                    has_changed = true;
                    None
                }
                _ => None,
            };
            raw.into_iter().for_each(&send);
        }
        if has_changed {
            self.look();
        }
        while let Ok(Some(_)) = self.screen.connection.poll_for_event() {}
    }

    fn look(&mut self) {
        let now = self.screen.toplevels(&self.family).unwrap_or_default();
        let is_new =
            |window: &&OwnWindow| own_windows(&self.toplevels).all(|known| known.id != window.id);
        for window in own_windows(&now).filter(is_new).filter(|window| !window.is_popup) {
            // RECORD shows an event only if some client has asked for it.
            self.screen.select(window.id, EventMask::FOCUS_CHANGE);
            // It may have got the focus before its events were asked for.
            self.focus = self.screen.focus().unwrap_or_default();
        }
        self.toplevels = now;
    }

    fn follow_focus(&mut self, kind: u8, event: &FocusInEvent) {
        let is_in = kind == xproto::FOCUS_IN_EVENT;
        match event.mode {
            _ if u8::from(event.detail) >= u8::from(NotifyDetail::POINTER) => {}
            NotifyMode::GRAB => {
                self.is_grabbed = !is_in || !self.screen.is_of(event.event, &self.family)
            }
            NotifyMode::UNGRAB => self.is_grabbed = false,
            _ if is_in => self.focus = event.event,
            _ if event.event == self.focus && event.detail != NotifyDetail::INFERIOR => {
                self.focus = x11rb::NONE
            }
            _ => {}
        }
    }

    fn closing(&self, event: &ClientMessageEvent) -> Option<Raw> {
        // The window may be gone by now, so it is left to the mirror to know whose it was.
        (event.data.as_data32()[0] == self.screen.atoms.WM_DELETE_WINDOW)
            .then_some(Raw::Close(event.window))
    }

    fn has_menu_open(&self) -> bool {
        self.toplevels
            .first()
            .and_then(|top| top.own.as_ref())
            .is_some_and(|window| window.is_popup)
    }

    /// Key events have the layout of button events.
    fn input(&mut self, kind: u8, event: &ButtonPressEvent) -> Option<Raw> {
        if kind == xproto::KEY_PRESS_EVENT {
            // Of a new window, only its frame may have told that it has the focus.
            let is_frame =
                self.toplevels.iter().any(|each| each.id == self.focus && each.own.is_some());
            let is_ours = (is_frame || self.screen.is_of(self.focus, &self.family))
                && (!self.is_grabbed || self.has_menu_open());
            let stroke = is_ours
                .then(|| Keymap::of(&self.screen).ok()?.stroke(event.detail, event.state))??;
            return (!is_window_managers(stroke)).then_some(Raw::Key(stroke));
        }
        let at = (event.root_x.into(), event.root_y.into());
        let holds = |toplevel: &&Toplevel| Rect::contains(toplevel.outline, at);
        let window = self.toplevels.iter().find(holds).and_then(|toplevel| toplevel.own.clone());
        let touch = Touch {
            button: event.detail,
            at,
            modifiers: keys::modifiers(event.state),
            time: event.time,
            window,
            path: Vec::new(),
        };
        if kind == xproto::BUTTON_RELEASE_EVENT {
            return self.path.take().map(|path| Raw::Up(Touch { path, ..touch }));
        }
        self.path = touch.window.as_ref().map(|_| Vec::new());
        match self.path.is_some() {
            true => Some(Raw::Down(touch)),
            false => (self.is_grabbed && self.has_menu_open()).then_some(Raw::Dismiss),
        }
    }
}

fn is_window_managers(stroke: Stroke) -> bool {
    let Stroke::Chord(Chord { modifiers, key }) = stroke else { return false };
    let is_with_alt = matches!(
        key,
        Key::Named(NamedKey::Tab | NamedKey::Space | NamedKey::Escape) | Key::Function(_)
    );
    modifiers.contains(Modifiers::META) || modifiers.contains(Modifiers::ALT) && is_with_alt
}
