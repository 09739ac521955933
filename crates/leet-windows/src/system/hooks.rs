//! A thread that hears the system's events and, for a recording, the mouse and keyboard. It hears those of every
//! app, and only what is of the app under test leaves this file.

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use leet_model::{Button, Chord, DriverError, Key, Modifiers, NamedKey, Offset};
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyState, GetKeyboardLayout, ToUnicodeEx, VK_CAPITAL, VK_PACKET,
};
use windows::Win32::UI::WindowsAndMessaging::*;

use super::{menu, rect, window};
use crate::hand::{Raw, Touch};
use crate::keys;
use crate::tree::Pixel;

const START_RECORDING: u32 = WM_APP;
/// Leaves a dead key pending for the app.
const KEEP_STATE: u32 = 4;
const DOWN: u8 = 0x80;

pub enum News {
    Changed,
    Hand(Raw),
}

/// The system takes a thread's hooks away when that ends, which dropping this makes it do.
pub struct Hooks {
    thread: u32,
    processes: Arc<Mutex<Vec<u32>>>,
    answers: Receiver<u32>,
}

struct Listener {
    news: Sender<News>,
    processes: Arc<Mutex<Vec<u32>>>,
    held: Modifiers,
    /// Where the pointer has been since a button went down on the app, which then also gets its release.
    path: Option<Vec<Pixel>>,
}

thread_local! {
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

/// A hook may be called again while it waits for another window.
fn with_listener(hear: impl FnOnce(&mut Listener) -> Option<News>) {
    LISTENER.with(|listener| {
        let mut listener = listener.try_borrow_mut().ok()?;
        let listener = listener.as_mut()?;
        let news = hear(listener)?;
        listener.news.send(news).ok()
    });
}

impl Hooks {
    pub fn start() -> Result<(Self, Receiver<News>), DriverError> {
        let ((news, heard), (answer, answers), processes) =
            (mpsc::channel(), mpsc::channel(), Arc::<Mutex<_>>::default());
        let listener = Listener {
            news,
            processes: Arc::clone(&processes),
            held: Modifiers::empty(),
            path: None,
        };
        std::thread::spawn(move || {
            LISTENER.set(Some(listener));
            run(&answer);
        });
        let thread = answers
            .recv()
            .map_err(|_| DriverError::failed("cannot listen to the system's events"))?;
        Ok((Self { thread, processes, answers }, heard))
    }

    pub fn aim_at(&self, processes: &[u32]) {
        processes.clone_into(&mut self.processes.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn post(&self, message: u32) {
        // SAFETY: these messages take no pointer.
        let _ = unsafe { PostThreadMessageW(self.thread, message, WPARAM(0), LPARAM(0)) };
    }

    pub fn listen_to_hand(&self) -> Result<(), DriverError> {
        self.post(START_RECORDING);
        if self.answers.recv() == Ok(1) {
            Ok(())
        } else {
            Err(DriverError::failed("Windows does not let input be recorded"))
        }
    }
}

impl Drop for Hooks {
    fn drop(&mut self) {
        self.post(WM_QUIT);
    }
}

/// Answers first with the thread's id, and then whether each start of recording has worked.
fn run(answer: &Sender<u32>) {
    let mut message = MSG::default();
    // SAFETY: the callbacks have the types that their hooks ask for, and the pointer is to a local.
    unsafe {
        // This gives the thread its queue.
        let _ = PeekMessageW(&raw mut message, None, 0, 0, PM_NOREMOVE);
        SetWinEventHook(
            EVENT_MIN,
            EVENT_OBJECT_END,
            None,
            Some(changed),
            0,
            0,
            WINEVENT_OUTOFCONTEXT | WINEVENT_SKIPOWNPROCESS,
        );
        let _ = answer.send(GetCurrentThreadId());
        while GetMessageW(&raw mut message, None, 0, 0).0 > 0 {
            if message.message == START_RECORDING {
                let hooked = SetWindowsHookExW(WH_MOUSE_LL, Some(mouse), None, 0)
                    .and(SetWindowsHookExW(WH_KEYBOARD_LL, Some(keyboard), None, 0));
                let _ = answer.send(hooked.is_ok().into());
            }
        }
    }
}

unsafe extern "system" fn changed(
    _: HWINEVENTHOOK,
    _: u32,
    source: HWND,
    object: i32,
    _: i32,
    _: u32,
    _: u32,
) {
    if ![OBJID_CARET.0, OBJID_CURSOR.0].contains(&object) {
        with_listener(|listener| listener.is_apps(super::id(source)).then_some(News::Changed));
    }
}

unsafe extern "system" fn mouse(code: i32, message: WPARAM, event: LPARAM) -> LRESULT {
    if code == HC_ACTION as i32 {
        // SAFETY: with this code, the system passes a pointer to this structure.
        let event = unsafe { *(event.0 as *const MSLLHOOKSTRUCT) };
        with_listener(|listener| listener.pointed(message.0 as u32, &event).map(News::Hand));
    }
    // SAFETY: the values are passed on as they came.
    unsafe { CallNextHookEx(None, code, message, event) }
}

unsafe extern "system" fn keyboard(code: i32, message: WPARAM, event: LPARAM) -> LRESULT {
    if code == HC_ACTION as i32 {
        // SAFETY: with this code, the system passes a pointer to this structure.
        let event = unsafe { *(event.0 as *const KBDLLHOOKSTRUCT) };
        with_listener(|listener| listener.struck(&event).map(News::Hand));
    }
    // SAFETY: the values are passed on as they came.
    unsafe { CallNextHookEx(None, code, message, event) }
}

impl Listener {
    fn is_apps(&self, window: u32) -> bool {
        self.processes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(&window::owner(window).1)
    }

    /// No hook hears of a key that comes up while the screen is locked.
    fn forget_released(&mut self) {
        // SAFETY: it takes no pointer.
        let is_down = |code: &u16| unsafe { GetAsyncKeyState((*code).into()) } < 0;
        let released = keys::MODIFIERS.iter().filter(|(_, codes)| !codes.iter().any(is_down));
        released.for_each(|(modifier, _)| self.held.remove(*modifier));
    }

    fn pointed(&mut self, message: u32, event: &MSLLHOOKSTRUCT) -> Option<Raw> {
        let at = (event.pt.x, event.pt.y);
        let button = match message {
            WM_MOUSEMOVE => {
                self.path.as_mut()?.push(at);
                return None;
            }
            WM_RBUTTONDOWN | WM_RBUTTONUP => Button::Right,
            WM_MBUTTONDOWN | WM_MBUTTONUP => Button::Middle,
            _ => Button::Left,
        };
        self.forget_released();
        let toplevel = window::at(at);
        let info = window::info(toplevel);
        let is_inside = rect(info.rcClient).contains(at)
            || menu::bar_area(toplevel).is_some_and(|bar| bar.contains(at));
        let touch = Touch {
            button,
            at,
            held: self.held,
            time: event.time,
            toplevel,
            is_on_frame: !is_inside && info.dwStyle.contains(WS_CAPTION),
            path: Vec::new(),
        };
        let turn = i32::from((event.mouseData >> 16) as i16);
        match message {
            WM_LBUTTONUP | WM_RBUTTONUP | WM_MBUTTONUP => {
                self.path.take().map(|path| Raw::Up(Touch { path, ..touch }))
            }
            _ if !self.is_apps(toplevel) => None,
            WM_MOUSEWHEEL => Some(Raw::Wheel(touch, Offset { x: 0, y: -turn })),
            WM_MOUSEHWHEEL => Some(Raw::Wheel(touch, Offset { x: turn, y: 0 })),
            WM_LBUTTONDOWN | WM_RBUTTONDOWN | WM_MBUTTONDOWN => {
                self.path = Some(Vec::new());
                Some(Raw::Down(touch))
            }
            _ => None,
        }
    }

    fn struck(&mut self, event: &KBDLLHOOKSTRUCT) -> Option<Raw> {
        let (code, is_down, front) =
            (event.vkCode as u16, !event.flags.contains(LLKHF_UP), window::foreground());
        if let Some(modifier) = keys::modifier(code) {
            self.held.set(modifier, is_down);
            return None;
        }
        self.forget_released();
        let switches_apps = self.held.contains(Modifiers::ALT)
            && matches!(keys::key(code), Some(Key::Named(NamedKey::Tab | NamedKey::Escape)));
        if !is_down || !self.is_apps(front) || self.held.contains(Modifiers::META) || switches_apps
        {
            return None;
        }
        let typed = |held| character(event, held, window::owner(front).0).map(Key::Character);
        // AltGr is Control with Alt, and gives characters as Shift does.
        let gives_text =
            self.held.contains(Modifiers::CONTROL) == self.held.contains(Modifiers::ALT);
        let chord = match (keys::key(code), gives_text.then(|| typed(self.held)).flatten()) {
            (Some(key), _) => Chord { modifiers: self.held, key },
            (_, Some(key)) => Chord { modifiers: Modifiers::empty(), key },
            _ => Chord { modifiers: self.held, key: typed(Modifiers::empty())? },
        };
        Some(Raw::Key(
            chord,
            Some(window::focus(front)).filter(|focus| *focus != 0).unwrap_or(front),
        ))
    }
}

/// What a key gives on the layout of the app's thread.
fn character(event: &KBDLLHOOKSTRUCT, held: Modifiers, thread: u32) -> Option<char> {
    if event.vkCode == u32::from(VK_PACKET.0) {
        return char::from_u32(event.scanCode).or(Some(char::REPLACEMENT_CHARACTER));
    }
    let (mut state, mut buffer) = ([0; 256], [0; 8]);
    keys::MODIFIERS
        .iter()
        .filter(|(modifier, _)| held.contains(*modifier))
        .for_each(|(_, [code, ..])| state[usize::from(*code)] = DOWN);
    // SAFETY: the call is given the buffer's length, and the state has its fixed size.
    let length = unsafe {
        state[usize::from(VK_CAPITAL.0)] = GetKeyState(VK_CAPITAL.0.into()) as u8 & 1;
        ToUnicodeEx(
            event.vkCode,
            event.scanCode,
            &state,
            &mut buffer,
            KEEP_STATE,
            Some(GetKeyboardLayout(thread)),
        )
    };
    super::text(&buffer, length).chars().last().filter(|character| !character.is_control())
}
