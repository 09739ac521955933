//! Virtual-key codes, by the numbers of `winuser.h`.

use leet_model::{Key, Modifiers, NamedKey};

const F1: u16 = 0x70;
const NAMED: [(NamedKey, u16); 16] = [
    (NamedKey::Backspace, 0x08),
    (NamedKey::Tab, 0x09),
    (NamedKey::Enter, 0x0d),
    (NamedKey::Escape, 0x1b),
    (NamedKey::Space, 0x20),
    (NamedKey::PageUp, 0x21),
    (NamedKey::PageDown, 0x22),
    (NamedKey::End, 0x23),
    (NamedKey::Home, 0x24),
    (NamedKey::ArrowLeft, 0x25),
    (NamedKey::ArrowUp, 0x26),
    (NamedKey::ArrowRight, 0x27),
    (NamedKey::ArrowDown, 0x28),
    (NamedKey::Insert, 0x2d),
    (NamedKey::Delete, 0x2e),
    (NamedKey::ContextMenu, 0x5d),
];

/// Each with the code that stands for either of its keys, then the left one's and the right one's.
pub const MODIFIERS: [(Modifiers, [u16; 3]); 4] = [
    (Modifiers::CONTROL, [0x11, 0xa2, 0xa3]),
    (Modifiers::ALT, [0x12, 0xa4, 0xa5]),
    (Modifiers::META, [0x5b, 0x5b, 0x5c]),
    (Modifiers::SHIFT, [0x10, 0xa0, 0xa1]),
];

/// `None` for a character, whose key depends on the layout.
pub fn code(key: Key) -> Option<u16> {
    match key {
        Key::Named(named) => NAMED.iter().find(|(own, _)| *own == named).map(|(_, code)| *code),
        Key::Function(number) => Some(F1 + u16::from(number) - 1),
        Key::Character(_) => None,
    }
}

pub fn key(code: u16) -> Option<Key> {
    let named = NAMED.iter().find(|(_, own)| *own == code).map(|(named, _)| Key::Named(*named));
    named.or((F1..F1 + 24).contains(&code).then(|| Key::Function((code - F1 + 1) as u8)))
}

pub fn modifier(code: u16) -> Option<Modifiers> {
    MODIFIERS.iter().find(|(_, codes)| codes.contains(&code)).map(|(modifier, _)| *modifier)
}

/// Without this mark it would be taken for the number pad's key.
pub fn is_extended(code: u16) -> bool {
    matches!(code, 0x21..=0x28 | 0x2d | 0x2e | 0x5b..=0x5d)
}
