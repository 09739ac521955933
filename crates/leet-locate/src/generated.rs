//! Tells what a person named from what a program made up, and may make up differently next time.

use std::sync::LazyLock;

use regex::Regex;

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

/// Whether an id or class may be generated. In doubt it is: a script can do without any id, but
/// breaks on one that changes.
pub fn looks_generated(id: &str) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || matches!(c, '-' | '_' | '.' | ' ');
    !id.starts_with(char::is_alphabetic)
        || !id.chars().all(is_plain)
        || LIBRARY_PREFIXES.iter().any(|prefix| id.starts_with(prefix))
        || !words(id).iter().all(|word| is_pronounceable(word))
}

/// Splits at separators, and where a capital follows a small letter.
fn words(id: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_small = false;
    for character in id.chars() {
        if !character.is_alphabetic() || character.is_uppercase() && after_small {
            words.push(String::new());
        }
        after_small = character.is_lowercase();
        if let (true, Some(word)) = (character.is_alphabetic(), words.last_mut()) {
            word.extend(character.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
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
