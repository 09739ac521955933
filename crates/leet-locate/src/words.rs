//! Splits names, classes and addresses into words that can be compared.

/// Words that begin with this many letters alike are forms of one word.
pub(crate) const STEM: usize = 6;

/// The words of a text, in small letters. A word also ends where a capital follows a small letter.
/// In scripts written without spaces, each character is a word.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for character in text.chars() {
        let starts_anew = character.is_uppercase() && previous.is_lowercase()
            || is_ideograph(character)
            || is_ideograph(previous);
        if !character.is_alphanumeric() || starts_anew {
            words.push(String::new());
        }
        if let (true, Some(word)) = (character.is_alphanumeric(), words.last_mut()) {
            word.extend(character.to_lowercase());
        }
        previous = character;
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// A name as it is compared: its words or, if it is only a symbol, that.
pub(crate) fn plain(name: &str) -> String {
    Some(words(name).join(" ")).filter(|plain| !plain.is_empty()).unwrap_or(name.trim().to_owned())
}

/// What an English word and its plural have in common.
pub(crate) fn singular(word: &str) -> &str {
    let stems = ["ies", "y", "s"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|stem| stem.len() > 2).unwrap_or(word)
}
