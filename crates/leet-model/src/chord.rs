use std::fmt::{self, Display};
use std::str::FromStr;

use bitflags::bitflags;
use strum::{EnumIter, EnumString};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        const CONTROL = 1;
        const ALT = 1 << 1;
        const META = 1 << 2;
        const SHIFT = 1 << 3;
    }
}

impl Modifiers {
    /// Each modifier with its name, in the order that people write them.
    pub const NAMED: [(Self, &str); 4] = [
        (Self::CONTROL, "Control"),
        (Self::ALT, "Alt"),
        (Self::META, "Meta"),
        (Self::SHIFT, "Shift"),
    ];

    fn from_word(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "control" | "ctrl" => Self::CONTROL,
            "alt" | "option" => Self::ALT,
            "meta" | "cmd" | "command" => Self::META,
            "shift" => Self::SHIFT,
            _ => return None,
        })
    }
}

/// A key that is known by a name from the UI Events standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, EnumIter, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum NamedKey {
    #[strum(to_string = "Enter", serialize = "Return")]
    Enter,
    Tab,
    #[strum(to_string = "Escape", serialize = "Esc")]
    Escape,
    #[strum(to_string = "Space", serialize = " ")]
    Space,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    #[strum(to_string = "ArrowLeft", serialize = "Left")]
    ArrowLeft,
    #[strum(to_string = "ArrowUp", serialize = "Up")]
    ArrowUp,
    #[strum(to_string = "ArrowRight", serialize = "Right")]
    ArrowRight,
    #[strum(to_string = "ArrowDown", serialize = "Down")]
    ArrowDown,
    ContextMenu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Named(NamedKey),
    /// F1 to F24.
    Function(u8),
    Character(char),
}

/// A key with the modifiers that are held for it, such as `Control+Enter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl FromStr for Modifiers {
    type Err = ChordError;

    fn from_str(text: &str) -> Result<Self, ChordError> {
        let one = |word: &str| {
            Self::from_word(word.trim()).ok_or_else(|| ChordError::Modifier(word.to_owned()))
        };
        text.split('+').map(one).collect()
    }
}

impl Display for Modifiers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held = Self::NAMED.iter().filter(|(modifier, _)| self.contains(*modifier));
        out.write_str(&held.map(|(_, name)| *name).collect::<Vec<_>>().join("+"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ChordError {
    #[error("{0:?} is not a key")]
    Key(String),
    #[error("{0:?} is not Control, Alt, Meta or Shift")]
    Modifier(String),
}

impl From<NamedKey> for Chord {
    fn from(key: NamedKey) -> Self {
        Self { modifiers: Modifiers::empty(), key: Key::Named(key) }
    }
}

impl FromStr for Key {
    type Err = ChordError;

    fn from_str(word: &str) -> Result<Self, ChordError> {
        let function = word.strip_prefix(['F', 'f']).and_then(|number| number.parse().ok());
        match (word.parse(), function, word.parse::<char>()) {
            (Ok(named), ..) => Ok(Self::Named(named)),
            (_, Some(number @ 1..=24), _) => Ok(Self::Function(number)),
            (.., Ok(character)) if !character.is_control() => Ok(Self::Character(character)),
            _ => Err(ChordError::Key(word.to_owned())),
        }
    }
}

impl FromStr for Chord {
    type Err = ChordError;

    fn from_str(text: &str) -> Result<Self, ChordError> {
        let mut modifiers = Modifiers::empty();
        let mut rest = text;
        while let Some((word, after)) = rest.split_once('+').filter(|_| rest != "+") {
            modifiers |= word.parse()?;
            rest = if after.trim().is_empty() { after } else { after.trim() };
        }
        Ok(Self { modifiers, key: rest.parse()? })
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(key) => key.fmt(out),
            Self::Function(number) => write!(out, "F{number}"),
            Self::Character(character) => character.fmt(out),
        }
    }
}

impl Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.modifiers.is_empty() {
            write!(out, "{}+", self.modifiers)?;
        }
        self.key.fmt(out)
    }
}
