use anstyle::{AnsiColor, Style};
use leet_model::{Quoted, Severity};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();

pub fn of_severity(severity: Severity) -> Style {
    if severity == Severity::Warning { WARN } else { BAD }
}

/// Text from an app or a user, made unable to command the terminal.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => plain.push(' '),
            _ if Quoted::must_escape(character) => plain.extend(character.escape_default()),
            _ => plain.push(character),
        }
    }
    plain
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
