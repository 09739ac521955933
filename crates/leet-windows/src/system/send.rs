//! Input as a mouse and a keyboard give it.

use std::cell::Cell;
use std::time::Instant;

use leet_model::{Button, Chord, DriverError, Key, Modifiers, NamedKey, Offset};
use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::window;
use crate::keys;
use crate::tree::Pixel;

type Sent = Result<(), DriverError>;

thread_local! {
    static LAST_CLICK: Cell<Option<(Pixel, Instant)>> = const { Cell::new(None) };
}

fn send(events: &[INPUT]) -> Sent {
    // SAFETY: the call is given the list's length and the size of an entry.
    if events.is_empty()
        || unsafe { SendInput(events, size_of::<INPUT>() as i32) } as usize == events.len()
    {
        return Ok(());
    }
    let help = "it takes none while the screen is locked, or for an app that runs as administrator unless LEET does too";
    Err(DriverError::Failed {
        cause: "Windows has refused the input".to_owned(),
        help: Some(help.to_owned()),
    })
}

fn mouse(flags: MOUSE_EVENT_FLAGS, (dx, dy): Pixel, turn: i32) -> INPUT {
    let mi = MOUSEINPUT { dx, dy, mouseData: turn as u32, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } }
}

fn keyboard(code: u16, scan: u16, flags: KEYBD_EVENT_FLAGS, is_down: bool) -> INPUT {
    let flags = if is_down { flags } else { flags | KEYEVENTF_KEYUP };
    let ki =
        KEYBDINPUT { wVk: VIRTUAL_KEY(code), wScan: scan, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
}

fn key(code: u16, is_down: bool) -> INPUT {
    // SAFETY: it takes no pointer.
    let scan = unsafe { MapVirtualKeyW(code.into(), MAPVK_VK_TO_VSC) } as u16;
    keyboard(
        code,
        scan,
        if keys::is_extended(code) { KEYEVENTF_EXTENDEDKEY } else { KEYBD_EVENT_FLAGS(0) },
        is_down,
    )
}

fn modifiers(held: Modifiers, is_down: bool) -> impl Iterator<Item = INPUT> {
    keys::MODIFIERS
        .into_iter()
        .filter(move |(modifier, _)| held.contains(*modifier))
        .map(move |(_, [code, ..])| key(code, is_down))
}

fn holding(held: Modifiers, events: impl IntoIterator<Item = INPUT>) -> Sent {
    send(&Vec::from_iter(modifiers(held, true).chain(events).chain(modifiers(held, false))))
}

/// All monitors together are 65536 units wide and high. This aims at a pixel's middle.
fn motion((x, y): Pixel) -> INPUT {
    // SAFETY: it takes no pointer.
    let metric = |index| i64::from(unsafe { GetSystemMetrics(index) });
    let unit = |at: i32, start, length| {
        (((i64::from(at) - metric(start)) * 2 + 1) * 32768 / metric(length).max(1)) as i32
    };
    let at = (
        unit(x, SM_XVIRTUALSCREEN, SM_CXVIRTUALSCREEN),
        unit(y, SM_YVIRTUALSCREEN, SM_CYVIRTUALSCREEN),
    );
    mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, at, 0)
}

/// Going down, then coming up. Input names the buttons as they lie, whichever is the main one.
fn presses(button: Button) -> [INPUT; 2] {
    // SAFETY: it takes no pointer.
    let is_swapped = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
    let flags = match button {
        Button::Middle => [MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP],
        _ if (button == Button::Right) != is_swapped => {
            [MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP]
        }
        _ => [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP],
    };
    flags.map(|flags| mouse(flags, (0, 0), 0))
}

pub fn move_to(at: Pixel) -> Sent {
    send(&[motion(at)])
}

pub fn pointer() -> Pixel {
    let mut at = POINT::default();
    // SAFETY: the pointer is to a local.
    let _ = unsafe { GetCursorPos(&raw mut at) };
    (at.x, at.y)
}

pub fn would_double(at: Pixel) -> bool {
    LAST_CLICK
        .get()
        .is_some_and(|(last, time)| last == at && time.elapsed() <= window::double_click_time())
}

/// The pointer must be there already.
pub fn click(at: Pixel, button: Button, count: u8, held: Modifiers) -> Sent {
    let sent = holding(held, (0..count).flat_map(|_| presses(button)));
    LAST_CLICK.set((count > 0).then(|| (at, Instant::now())));
    sent
}

pub fn wheel(at: Pixel, by: Offset, held: Modifiers) -> Sent {
    let turns = [(MOUSEEVENTF_HWHEEL, by.x), (MOUSEEVENTF_WHEEL, -by.y)]
        .into_iter()
        .filter(|(_, turn)| *turn != 0);
    holding(
        held,
        [motion(at)].into_iter().chain(turns.map(|(flags, turn)| mouse(flags, (0, 0), turn))),
    )
}

/// Dropping it lets go.
pub struct Pressed(Button, Modifiers);

impl Pressed {
    pub fn here(button: Button, held: Modifiers) -> Result<Self, DriverError> {
        let pressed = Self(button, held);
        send(&Vec::from_iter(modifiers(held, true).chain([presses(button)[0]]))).map(|()| pressed)
    }
}

impl Drop for Pressed {
    fn drop(&mut self) {
        let _ =
            send(&Vec::from_iter([presses(self.0)[1]].into_iter().chain(modifiers(self.1, false))));
    }
}

/// As itself, and so on any layout.
pub fn character(character: char) -> Sent {
    match character {
        '\n' => chord(NamedKey::Enter.into()),
        _ => {
            let units = character.encode_utf16(&mut [0; 2]).to_vec();
            send(&Vec::from_iter(units.into_iter().flat_map(|unit| {
                [true, false].map(|is_down| keyboard(0, unit, KEYEVENTF_UNICODE, is_down))
            })))
        }
    }
}

pub fn chord(Chord { modifiers, key: wanted }: Chord) -> Sent {
    let (code, needed) = match wanted {
        Key::Character(character) => {
            // SAFETY: neither takes a pointer.
            let found = u16::try_from(character).ok().map(|unit| unsafe {
                VkKeyScanExW(unit, GetKeyboardLayout(window::owner(window::foreground()).0))
            });
            // Its upper byte has Shift, Control and Alt, from the lowest bit.
            let Some([code, bits]) = found.filter(|found| *found != -1).map(i16::to_le_bytes)
            else {
                return self::character(character);
            };
            let needed = [Modifiers::SHIFT, Modifiers::CONTROL, Modifiers::ALT]
                .into_iter()
                .zip(0..)
                .filter(|(_, bit)| bits >> bit & 1 == 1);
            (code.into(), needed.map(|(modifier, _)| modifier).collect())
        }
        _ => (keys::code(wanted).unwrap_or_default(), Modifiers::empty()),
    };
    holding(modifiers | needed, [key(code, true), key(code, false)])
}
