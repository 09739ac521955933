use std::fmt::{self, Display, Write};

/// Trims white space, and turns each stretch of it into one space.
pub fn collapse(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !collapsed.is_empty() {
            collapsed.push(' ');
        }
        collapsed.push_str(word);
    }
    collapsed
}

/// Cuts text to at most `limit` characters, marking the cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The known word that a mistyped one most likely stands for.
pub fn nearest_word(word: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let most_edits = word.chars().count().div_ceil(4).min(3);
    known
        .map(|candidate| (strsim::damerau_levenshtein(word, &candidate), candidate))
        .filter(|(edits, _)| *edits <= most_edits)
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, candidate)| candidate)
}

/// Shows text as a script writes it: in double quotes, on one line, with no control character.
pub struct Quoted<'a>(pub &'a str);

impl Quoted<'_> {
    /// Whether a character can move a terminal's cursor or reorder what a reader sees.
    pub fn must_escape(character: char) -> bool {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    }
}

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(out, "\\{character}")?,
                _ if Self::must_escape(character) => write!(out, "{}", character.escape_default())?,
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }
}

/// And without its fragment.
pub fn without_query(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or_default()
}
