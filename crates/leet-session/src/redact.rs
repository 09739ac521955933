//! The one place where secrets are taken out of what a driver reports.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use leet_model::Value;
use regex::{Captures, Regex, RegexBuilder};

/// Shorter secrets would match all over any page, and tell nothing when they do.
const SHORTEST: usize = 3;
/// Shorter secrets are matched only as whole words, so that "admin" spares "administration".
const SHORTEST_WITHIN_WORDS: usize = 6;
const SHORTEST_GROUPED: usize = 8;
/// Longer secrets, such as tokens, are matched piece by piece, which keeps each pattern small.
const PIECE: usize = 64;

#[derive(Default)]
pub struct Redactor {
    secrets: BTreeMap<String, String>,
    /// What steps have remembered of the app, and so is redacted already.
    pub remembered: BTreeMap<String, String>,
    /// Longest first, so that a secret which holds another goes whole.
    patterns: Vec<Pattern>,
    /// Whether one has been learnt on the way, after text was let through.
    pub has_news: bool,
}

struct Pattern {
    marker: String,
    regex: Regex,
    whole_words: bool,
}

impl Redactor {
    pub fn set(&mut self, variable: &str, value: &str) {
        self.set_all([(variable.to_owned(), value.to_owned())]);
        self.has_news = true;
    }

    pub fn set_all(&mut self, secrets: impl IntoIterator<Item = (String, String)>) {
        self.secrets.extend(secrets);
        let mut secrets: Vec<_> = self.secrets.iter().collect();
        secrets.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        self.patterns =
            secrets.into_iter().flat_map(|(name, value)| patterns(name, value)).collect();
    }

    /// Forgets a variable that turned out to be another's double.
    pub fn remove(&mut self, variable: &str) {
        self.set(variable, "");
        self.secrets.remove(variable);
    }

    pub fn value(&self, variable: &str) -> Option<&str> {
        self.secrets.get(variable).map(String::as_str)
    }

    pub fn variables_holding(&self, value: &str) -> impl Iterator<Item = &str> {
        self.secrets.iter().filter(move |(_, held)| *held == value).map(|(name, _)| name.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn redact(&self, text: &mut String) {
        for pattern in &self.patterns {
            if pattern.regex.is_match(text) {
                *text = pattern
                    .regex
                    .replace_all(text, |found: &Captures<'_>| pattern.replace(text, found))
                    .into_owned();
            }
        }
    }

    pub fn finds(&self, text: &str) -> bool {
        self.patterns.iter().any(|pattern| {
            pattern.regex.captures_iter(text).any(|found| pattern.replace(text, &found) != found[0])
        })
    }

    /// Also takes out each beginning of a secret, which a page may log while it is being typed.
    pub fn redact_beginnings(&self, variable: &str, text: &mut String) {
        let secret = self.value(variable).unwrap_or_default();
        let ends: Vec<_> =
            secret.char_indices().map(|(end, _)| end).skip(SHORTEST).take(PIECE).collect();
        for beginning in ends.into_iter().rev().map(|end| &secret[..end]) {
            let encoded: String =
                url::form_urlencoded::byte_serialize(beginning.as_bytes()).collect();
            for form in [beginning, &encoded, &encoded.replace('+', "%20")] {
                *text = text.replace(form, &Value::marker(variable));
            }
        }
    }

    pub fn text_of(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => self.reveal(text),
            Value::Variable(name) => self.value(name).unwrap_or_default().to_owned(),
        }
    }

    /// Puts the secrets back into text that is about to go to the app.
    pub fn reveal(&self, text: &str) -> String {
        Value::fill(&self.recall(text), |name| self.secrets.get(name).cloned())
    }

    /// Turns a script's text into what the mirror would have of it.
    pub fn as_mirrored(&self, text: &mut String) {
        *text = self.recall(text);
        self.redact(text);
    }

    fn recall(&self, text: &str) -> String {
        Value::fill(text, |name| self.remembered.get(name).cloned())
    }

    pub fn secrets(&self) -> &BTreeMap<String, String> {
        &self.secrets
    }
}

impl Pattern {
    fn replace(&self, text: &str, found: &Captures<'_>) -> String {
        let found = found.get_match();
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        let follows_escape = before.chars().nth_back(2) == Some('%');
        let within_word = before.ends_with(char::is_alphanumeric) && !follows_escape
            || after.starts_with(char::is_alphanumeric);
        let within_marker = before.rfind("‹$").is_some_and(|start| !before[start..].contains('›'));
        if within_marker || self.whole_words && within_word {
            found.as_str().to_owned()
        } else {
            self.marker.clone()
        }
    }
}

fn patterns(variable: &str, secret: &str) -> Vec<Pattern> {
    let characters: Vec<_> = secret.trim().chars().collect();
    if characters.len() < SHORTEST {
        return Vec::new();
    }
    let whole_words = characters.len() < SHORTEST_WITHIN_WORDS;
    let pieces = characters.chunks(characters.len().div_ceil(characters.len().div_ceil(PIECE)));
    let mut sources: Vec<String> =
        pieces.map(|piece| piece.iter().copied().map(any_spelling).collect()).collect();
    // A page shows a card's number in groups, however it was typed.
    let digits: Vec<_> = secret.matches(|each: char| each.is_ascii_digit()).collect();
    if digits.len() >= SHORTEST_GROUPED
        && digits.len() <= PIECE
        && secret.chars().all(|each| each.is_ascii_digit() || matches!(each, ' ' | '-'))
    {
        sources.push(digits.join("(?:[ +-]|%20)?"));
    }
    if !whole_words {
        sources.push(base64_forms(secret.as_bytes()).join("|"));
        sources.push(format!(
            "(?i){}",
            secret.bytes().map(|byte| format!("{byte:02x}")).collect::<String>()
        ));
        // Style sheets and careless code change case, and a secret that is no plain word still shows.
        if !secret.chars().all(char::is_alphabetic) {
            sources.extend(
                [secret.to_uppercase(), secret.to_lowercase()].map(|form| regex::escape(&form)),
            );
        }
    }
    let compile = |source: String| {
        RegexBuilder::new(&source).size_limit(usize::MAX).build().expect("a valid pattern")
    };
    let pattern =
        |source| Pattern { marker: Value::marker(variable), regex: compile(source), whole_words };
    sources.into_iter().map(pattern).collect()
}

/// One character: plain, or escaped as addresses (once or twice), JSON and HTML escape it.
fn any_spelling(character: char) -> String {
    let plain = regex::escape(&character.to_string());
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    let percent: String =
        character.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let json: String =
        character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\u{unit:04x}")).collect();
    let code = u32::from(character);
    let others = match character {
        _ if character.is_whitespace() => r"|\s*|\+|%2b|\\[nrt]",
        '"' | '\'' | '&' | '<' | '>' => "|&(?:quot|apos|amp|lt|gt);",
        _ => "",
    };
    format!(r"(?:(?i:{percent}|{json}|&#0*{code};|&#x0*{code:x};|\\?{plain}{others}))")
}

/// The part of a Base64 text that comes from the secret alone, wherever in the bytes it starts.
fn base64_forms(secret: &[u8]) -> Vec<String> {
    let form = |offset: usize| {
        let encoded = STANDARD_NO_PAD.encode([&vec![0; offset], secret].concat());
        let own = &encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6];
        own.replace('+', "(?:[+-]|%2[Bb])").replace('/', "(?:[/_]|%2[Ff])")
    };
    (0..3).map(form).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(secret: &str, text: &str) -> String {
        let (mut redactor, mut text) = (Redactor::default(), text.to_owned());
        redactor.set("KEY", secret);
        redactor.redact(&mut text);
        text
    }

    #[test]
    fn a_secret_goes_in_each_of_its_encodings() {
        for form in [
            "p@ss \"wörd\"",
            "p%40ss%20%22w%C3%B6rd%22",
            "p%40ss+%22w%c3%b6rd%22",
            "p%2540ss%2520%2522w%25C3%25B6rd%2522",
            r#"p@ss \"w\u00f6rd\""#,
            "p@ss &quot;w&#246;rd&quot;",
            "P@SS \"WÖRD\"",
        ] {
            assert_eq!(redacted("p@ss \"wörd\"", &format!("?a={form}&b")), "?a=‹$KEY›&b", "{form}");
        }
    }

    #[test]
    fn a_secret_goes_wherever_it_starts_in_base64() {
        for user in ["al:", "ada:", "adam:"] {
            assert!(
                redacted("hunter2!", &STANDARD_NO_PAD.encode(format!("{user}hunter2!")))
                    .contains("‹$KEY›")
            );
        }
    }

    #[test]
    fn a_short_secret_spares_the_words_that_hold_it() {
        assert_eq!(
            redacted("admin", "administration by admin%3Dadmin"),
            "administration by ‹$KEY›%3D‹$KEY›"
        );
    }

    #[test]
    fn a_card_number_goes_however_it_is_grouped() {
        assert_eq!(redacted("4242424242421234", "4242 4242 4242 1234"), "‹$KEY›");
    }

    #[test]
    fn redacting_twice_is_redacting_once() {
        assert_eq!(redacted("KEY", &redacted("KEY", "a KEY")), "a ‹$KEY›");
    }

    #[test]
    fn a_long_token_goes_whole() {
        let token: String = (0..500).map(|number| format!("{number}-")).collect();
        assert!(!redacted(&token, &token).contains(char::is_numeric));
    }
}
