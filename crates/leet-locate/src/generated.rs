//! Tells what a person named from what a program made up, and may make up differently next time.

use std::sync::LazyLock;

use regex::Regex;

use crate::words::words;

/// Prefixes under which libraries number or hash their ids and classes.
const LIBRARY_PREFIXES: [&str; 12] = [
    "css-",
    "ember",
    "ext-",
    "headlessui-",
    "jsx-",
    "mui-",
    "ng-",
    "radix-",
    "react-aria",
    "sc-",
    "svelte-",
    "yui_",
];
/// Short forms with no vowel that people do write.
const ABBREVIATIONS: [&str; 14] = [
    "btn", "chk", "cmd", "csv", "ctrl", "dlg", "html", "lbl", "lnk", "msg", "pdf", "pwd", "qty",
    "txt",
];

/// A time to the second, or a count of them, will be another at the next replay.
pub(crate) static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}|\b[12][0-9]{12}\b").expect("a valid pattern")
});

/// Such as `Button_root__zonxt`.
static CSS_MODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[^_]_[^_]+__[\w-]{5}$").expect("a valid pattern"));

/// Whether an id or class may be generated. In doubt it is: a script can do without any id, but
/// breaks on one that changes.
pub fn looks_generated(id: &str) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || matches!(c, '-' | '_' | '.' | ' ');
    !id.starts_with(char::is_alphabetic)
        || !id.chars().all(is_plain)
        || CSS_MODULE.is_match(id)
        || LIBRARY_PREFIXES.iter().any(|prefix| id.starts_with(prefix))
        || !words(id).iter().all(|word| is_pronounceable(word))
}

fn is_pronounceable(word: &str) -> bool {
    // Letter pairs that random text is full of, and words in the Latin alphabet nearly lack.
    static UNLIKELY: LazyLock<Regex> = LazyLock::new(|| {
        let pairs = "q[^u]|j[^aeiou]|[^aeioubdn]j|[^aeiounrl]x|x[^aeioucptlym]|v[^aeiougy]|z[^aeiouzy]\
            |[^aeiountrlz]z|[cfghkmp][vw]|[fhk][bcdgkmp]|[bcg][dfp]|[^aeiouy]{5}|[aeiou]{4}|uu|ii|yy";
        Regex::new(pairs).expect("a valid pattern")
    });
    let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    !word.is_ascii()
        || ABBREVIATIONS.contains(&word)
        || has_vowel && !UNLIKELY.is_match(&word.replace("ck", "c"))
}

/// Replaces ports, numbers, hashes and other tokens with a digit in them by `*`.
pub fn without_generated(text: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Za-z]*[0-9][A-Za-z0-9]*";
        Regex::new(pattern).expect("a valid pattern")
    });
    TOKEN.replace_all(text, "*").into_owned()
}

/// Whether a piece of an address or id is a long number, a hash or a key, and so no word.
pub(crate) fn is_token(piece: &str) -> bool {
    let digits = piece.matches(|each: char| each.is_ascii_digit()).count();
    let is_mixed = piece.contains(char::is_uppercase) && piece.contains(char::is_lowercase);
    let is_unbroken = piece.chars().all(|each| each.is_ascii_alphanumeric());
    digits > 2
        || digits > 0
            && piece.len() > 5
            && looks_generated(piece.trim_end_matches(char::is_numeric))
        || piece.len() > 15 && is_unbroken && (is_mixed || looks_generated(piece))
}

/// An address with no login, and `*` for each part that is a number or a token.
pub fn stable_address(address: &str) -> String {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"//[^/?#]*|[^/?#&=;]+").expect("a valid pattern"));
    let stable = |found: &regex::Captures<'_>| match found[0].strip_prefix("//") {
        Some(site) => {
            let host = site.rsplit('@').next().unwrap_or_default();
            format!("//{}", host.rsplit_once(':').map_or(host, |(host, _)| host))
        }
        None if found[0].bytes().all(|each| each.is_ascii_digit()) || is_token(&found[0]) => {
            "*".to_owned()
        }
        None => found[0].to_owned(),
    };
    PART.replace_all(address, stable).into_owned()
}
