//! Key events as a US keyboard makes them.

use leet_model::{Chord, Key, Modifiers, NamedKey};
use serde_json::{Value, json};

/// Each key's plain and shifted character, its code, and its Windows virtual-key code.
const PUNCTUATION: [(char, char, &str, u32); 11] = [
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const COMMANDS: [(char, &str); 5] =
    [('a', "selectAll"), ('c', "copy"), ('v', "paste"), ('x', "cut"), ('z', "undo")];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// Each modifier's name, its bit in the protocol, and its virtual-key code.
const MODIFIERS: [(Modifiers, &str, u8, u32); 4] = [
    (Modifiers::CONTROL, "Control", 2, 17),
    (Modifiers::ALT, "Alt", 1, 18),
    (Modifiers::META, "Meta", 4, 91),
    (Modifiers::SHIFT, "Shift", 8, 16),
];

/// The parameters of each `Input.dispatchKeyEvent` that it takes to press and release a chord.
pub fn events(chord: Chord) -> Vec<Value> {
    let (key, code, virtual_key, shifted) = describe(chord);
    let held = if shifted { chord.modifiers | Modifiers::SHIFT } else { chord.modifiers };
    let ([mut down, up], bits) = (holding(held), bits(held));
    let mut press = event("rawKeyDown", &key, &code, virtual_key, bits);
    let text = match chord.key {
        Key::Named(NamedKey::Enter) => Some("\r"),
        Key::Named(NamedKey::Space) | Key::Character(_) => Some(key.as_str()),
        _ => None,
    };
    if let Some(text) = text.filter(|_| (held - Modifiers::SHIFT).is_empty()) {
        press["type"] = "keyDown".into();
        press["text"] = text.into();
    }
    // On macOS these belong to the menu bar, which key events from here never reach.
    if let Some((_, command)) = COMMANDS.iter().find(|(letter, _)| chord == shortcut(*letter)) {
        press["commands"] = json!([command]);
    }
    down.extend([press, event("keyUp", &key, &code, virtual_key, bits)]);
    down.extend(up);
    down
}

/// The events that put modifiers down, and those that let them up again.
pub fn holding(held: Modifiers) -> [Vec<Value>; 2] {
    let (mut down, mut up, mut bits) = (Vec::new(), Vec::new(), 0);
    for (_, name, bit, virtual_key) in MODIFIERS.iter().filter(|each| held.contains(each.0)) {
        let code = format!("{name}Left");
        up.insert(0, event("keyUp", name, &code, *virtual_key, bits));
        bits |= bit;
        down.push(event("rawKeyDown", name, &code, *virtual_key, bits));
    }
    [down, up]
}

fn event(kind: &str, key: &str, code: &str, virtual_key: u32, bits: u8) -> Value {
    json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": virtual_key, "modifiers": bits })
}

/// Modifiers as the protocol numbers them.
pub fn bits(held: Modifiers) -> u8 {
    MODIFIERS.iter().filter(|each| held.contains(each.0)).map(|each| each.2).sum()
}

pub fn shortcut(letter: char) -> Chord {
    let modifiers = if cfg!(target_os = "macos") { Modifiers::META } else { Modifiers::CONTROL };
    Chord { modifiers, key: Key::Character(letter) }
}

/// The event's `key`, `code` and virtual-key code, and whether Shift is needed for it.
fn describe(chord: Chord) -> (String, String, u32, bool) {
    match chord.key {
        Key::Named(NamedKey::Space) | Key::Character(' ') => {
            (" ".into(), "Space".into(), 32, false)
        }
        Key::Named(named) => (named.to_string(), named.to_string(), virtual_key(named), false),
        Key::Function(number) => {
            (format!("F{number}"), format!("F{number}"), 111 + u32::from(number), false)
        }
        Key::Character(character) => {
            // "Control+A" means the key marked A, and not Shift as well.
            let character = match chord.modifiers {
                held if held.contains(Modifiers::SHIFT) => character.to_ascii_uppercase(),
                held if held.is_empty() => character,
                _ => character.to_ascii_lowercase(),
            };
            let (code, virtual_key, shifted) = place_of(character).unwrap_or_default();
            (character.to_string(), code, virtual_key, shifted)
        }
    }
}

fn place_of(character: char) -> Option<(String, u32, bool)> {
    let capital = character.to_ascii_uppercase();
    if character.is_ascii_alphabetic() {
        return Some((format!("Key{capital}"), capital.into(), character == capital));
    }
    let shifted_digit = SHIFTED_DIGITS.find(character).map(|digit| digit as u32);
    if let Some(digit) = character.to_digit(10).or(shifted_digit) {
        return Some((format!("Digit{digit}"), u32::from('0') + digit, shifted_digit.is_some()));
    }
    let key = PUNCTUATION.iter().find(|key| character == key.0 || character == key.1)?;
    Some((key.2.to_owned(), key.3, character == key.1))
}

fn virtual_key(key: NamedKey) -> u32 {
    match key {
        NamedKey::Backspace => 8,
        NamedKey::Tab => 9,
        NamedKey::Enter => 13,
        NamedKey::Escape => 27,
        NamedKey::Space => 32,
        NamedKey::PageUp => 33,
        NamedKey::PageDown => 34,
        NamedKey::End => 35,
        NamedKey::Home => 36,
        NamedKey::ArrowLeft => 37,
        NamedKey::ArrowUp => 38,
        NamedKey::ArrowRight => 39,
        NamedKey::ArrowDown => 40,
        NamedKey::Insert => 45,
        NamedKey::Delete => 46,
        NamedKey::ContextMenu => 93,
    }
}
