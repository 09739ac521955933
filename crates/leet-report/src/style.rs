use anstyle::{AnsiColor, Style};
use leet_model::{Quoted, Severity};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();

const LONGEST_TEXT: usize = 2_000;

pub fn of_severity(severity: Severity) -> Style {
    if severity == Severity::Warning { WARN } else { BAD }
}

/// Text from an app or a user, made unable to command a terminal, to break an XML file or to flood a reader.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    // The end of a message says what is wrong with the widget that its start names.
    let left_out = text.chars().count().saturating_sub(LONGEST_TEXT);
    let start = text.chars().take(LONGEST_TEXT / 2).chain((left_out > 0).then_some('…'));
    for character in start.chain(text.chars().skip(LONGEST_TEXT / 2 + left_out)) {
        match character {
            '\t' => plain.push(' '),
            _ if Quoted::must_escape(character) || matches!(character, '\u{fffe}' | '\u{ffff}') => {
                plain.extend(character.escape_default())
            }
            _ => plain.push(character),
        }
    }
    plain
}

/// The same, with its line breaks.
pub fn plain_lines(text: &str) -> String {
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
