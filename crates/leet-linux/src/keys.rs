//! Between chords and the keys of whatever layout the display has.

use std::rc::Rc;

use leet_model::{Chord, DriverError, Key, Modifiers, NamedKey};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, KeyButMask, Keycode};
use xkeysym::Keysym;

use crate::screen::{Screen, lost};

/// The first keysym of each is the one that is sent.
const NAMED: [(NamedKey, &[Keysym]); 16] = [
    (NamedKey::Enter, &[Keysym::Return, Keysym::KP_Enter]),
    (NamedKey::Tab, &[Keysym::Tab, Keysym::ISO_Left_Tab]),
    (NamedKey::Escape, &[Keysym::Escape]),
    (NamedKey::Space, &[Keysym::space]),
    (NamedKey::Backspace, &[Keysym::BackSpace]),
    (NamedKey::Delete, &[Keysym::Delete, Keysym::KP_Delete]),
    (NamedKey::Insert, &[Keysym::Insert, Keysym::KP_Insert]),
    (NamedKey::Home, &[Keysym::Home, Keysym::KP_Home]),
    (NamedKey::End, &[Keysym::End, Keysym::KP_End]),
    (NamedKey::PageUp, &[Keysym::Page_Up, Keysym::KP_Page_Up]),
    (NamedKey::PageDown, &[Keysym::Page_Down, Keysym::KP_Page_Down]),
    (NamedKey::ArrowLeft, &[Keysym::Left, Keysym::KP_Left]),
    (NamedKey::ArrowUp, &[Keysym::Up, Keysym::KP_Up]),
    (NamedKey::ArrowRight, &[Keysym::Right, Keysym::KP_Right]),
    (NamedKey::ArrowDown, &[Keysym::Down, Keysym::KP_Down]),
    (NamedKey::ContextMenu, &[Keysym::Menu]),
];
const MODIFIERS: [(Modifiers, KeyButMask, Keysym); 4] = [
    (Modifiers::CONTROL, KeyButMask::CONTROL, Keysym::Control_L),
    (Modifiers::ALT, KeyButMask::MOD1, Keysym::Alt_L),
    (Modifiers::META, KeyButMask::MOD4, Keysym::Super_L),
    (Modifiers::SHIFT, KeyButMask::SHIFT, Keysym::Shift_L),
];
const NUM_LOCK: KeyButMask = KeyButMask::MOD2;
const ALT_GR: KeyButMask = KeyButMask::MOD5;

pub fn modifiers(state: KeyButMask) -> Modifiers {
    MODIFIERS
        .into_iter()
        .filter(|(_, mask, _)| state.contains(*mask))
        .map(|(modifier, ..)| modifier)
        .collect()
}

fn keysym(key: Key) -> Keysym {
    match key {
        Key::Named(named) => NAMED
            .iter()
            .find(|(each, _)| *each == named)
            .map_or(Keysym::NoSymbol, |(_, keysyms)| keysyms[0]),
        Key::Function(number) => Keysym::new(Keysym::F1.raw() + u32::from(number) - 1),
        Key::Character(character) => Keysym::from_char(character),
    }
}

fn key(keysym: Keysym) -> Option<Key> {
    let named = NAMED
        .iter()
        .find(|(_, keysyms)| keysyms.contains(&keysym))
        .map(|(named, _)| Key::Named(*named));
    let function = keysym.raw().checked_sub(Keysym::F1.raw()).filter(|number| *number < 24);
    let character = keysym.key_char().filter(|character| !character.is_control());
    named
        .or(function.map(|number| Key::Function(number as u8 + 1)))
        .or(character.map(Key::Character))
}

/// A key as a hand pressed it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Chord(Chord),
    /// A dead key, say, which shows only in the text that it leads to.
    Unknown,
}

/// Each key has two keysyms for the first layout, two for the second, and then those for AltGr.
pub struct Keymap {
    first: Keycode,
    width: usize,
    keysyms: Vec<u32>,
}

impl Keymap {
    pub fn of(screen: &Screen) -> Result<Self, DriverError> {
        let (first, last) =
            (screen.connection.setup().min_keycode, screen.connection.setup().max_keycode);
        let map = screen
            .connection
            .get_keyboard_mapping(first, last - first + 1)
            .map_err(lost)?
            .reply()
            .map_err(lost)?;
        Ok(Self { first, width: map.keysyms_per_keycode.max(1).into(), keysyms: map.keysyms })
    }

    fn keys(&self) -> impl Iterator<Item = (Keycode, &[u32])> {
        (self.first..=Keycode::MAX).zip(self.keysyms.chunks(self.width))
    }

    /// `None` for a key that only changes others.
    pub fn stroke(&self, code: Keycode, state: KeyButMask) -> Option<Stroke> {
        let (_, keysyms) = self.keys().find(|(each, _)| *each == code)?;
        let mut modifiers = modifiers(state);
        let typed = symbol(keysyms, state);
        if typed.is_modifier_key() || typed == Keysym::ISO_Next_Group {
            return None;
        }
        let key = match key(typed) {
            // A shortcut goes by the key's Latin letter, in any layout.
            Some(Key::Character(_)) if modifiers.intersects(!Modifiers::SHIFT) => {
                let latin = keysyms
                    .iter()
                    .filter_map(|each| Keysym::new(*each).key_char())
                    .find(char::is_ascii_graphic);
                latin.map(Key::Character).or(key(typed))
            }
            Some(character @ Key::Character(_)) => {
                modifiers.remove(Modifiers::SHIFT);
                Some(character)
            }
            other => other,
        };
        Some(key.map_or(Stroke::Unknown, |key| Stroke::Chord(Chord { modifiers, key })))
    }

    /// The keys to hold down for a chord, in order, if the layout has them. `locks` is the keyboard's state.
    pub fn keys_for(&self, chord: Chord, locks: KeyButMask) -> Option<Vec<Keycode>> {
        let find = |wanted: Keysym, state| {
            self.keys().find(|(_, keysyms)| symbol(keysyms, state) == wanted).map(|(code, _)| code)
        };
        let plain = find(keysym(chord.key), locks).map(|code| (code, Modifiers::empty()));
        let (code, shift) = plain.or_else(|| {
            Some((find(keysym(chord.key), locks | KeyButMask::SHIFT)?, Modifiers::SHIFT))
        })?;
        let held = MODIFIERS
            .into_iter()
            .filter(|(modifier, ..)| (chord.modifiers | shift).contains(*modifier));
        Some(
            held.filter_map(|(.., keysym)| find(keysym, KeyButMask::default()))
                .chain([code])
                .collect(),
        )
    }
}

/// What a key gives in this state.
fn symbol(keysyms: &[u32], state: KeyButMask) -> Keysym {
    let at =
        |column: usize| keysyms.get(column).copied().filter(|keysym| *keysym != 0).map(Keysym::new);
    let is_second_layout = u16::from(state) >> 13 & 3 != 0;
    let start =
        [state.contains(ALT_GR).then_some(4), is_second_layout.then_some(2)].into_iter().flatten();
    let start = start.into_iter().find(|column| at(*column).is_some()).unwrap_or_default();
    let (plain, shifted) = (at(start).unwrap_or(Keysym::NoSymbol), at(start + 1));
    let is_locked = match shifted {
        Some(shifted) if shifted.is_keypad_key() => state.contains(NUM_LOCK),
        _ => state.contains(KeyButMask::LOCK) && plain.key_char().is_some_and(char::is_lowercase),
    };
    shifted.filter(|_| state.contains(KeyButMask::SHIFT) != is_locked).unwrap_or(plain)
}

/// Keys that the layout leaves unused, lent to characters that it lacks. Dropping gives them back.
pub struct SpareKeys {
    screen: Rc<Screen>,
    lent: Vec<Keycode>,
}

impl SpareKeys {
    pub fn new(screen: Rc<Screen>) -> Self {
        Self { screen, lent: Vec::new() }
    }

    /// Returns false if none is left.
    pub fn lend(&mut self, keymap: &Keymap, key: Key) -> Result<bool, DriverError> {
        let mut unused =
            keymap.keys().filter(|(_, keysyms)| keysyms.iter().all(|keysym| *keysym == 0));
        // The lowest key code is one that Linux never sends, and some toolkits ignore.
        let Some((code, _)) = unused.find(|(code, _)| *code > keymap.first) else {
            return Ok(false);
        };
        self.assign(code, keysym(key))?;
        self.lent.push(code);
        Ok(true)
    }

    /// The app must have taken in the keys that were sent so far.
    pub fn give_back(&mut self) -> Result<(), DriverError> {
        std::mem::take(&mut self.lent)
            .into_iter()
            .try_for_each(|code| self.assign(code, Keysym::NoSymbol))
    }

    fn assign(&self, code: Keycode, keysym: Keysym) -> Result<(), DriverError> {
        self.screen
            .connection
            .change_keyboard_mapping(1, code, 2, &[keysym.raw(); 2])
            .map_err(lost)?
            .check()
            .map_err(lost)
    }
}

impl Drop for SpareKeys {
    fn drop(&mut self) {
        let _ = self.give_back();
    }
}
