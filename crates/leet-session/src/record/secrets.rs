//! Names the variable that stands for what is typed in a secret field.

use crate::redact::Redactor;

const WORDS_OF_NAME: usize = 3;

/// A name like `SHOP_PASSWORD`, from the script's and the field's, that is not yet taken.
pub fn fresh_variable<'a>(
    script: &str,
    names: impl IntoIterator<Item = &'a str>,
    redactor: &Redactor,
) -> String {
    let own = names
        .into_iter()
        .map(words)
        .find(|words| !words.is_empty())
        .unwrap_or_else(|| vec!["SECRET".to_owned()]);
    let mut parts = words(script);
    parts.retain(|word| !own.contains(word));
    parts.extend(own);
    let name = parts.join("_");
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    [name.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| redactor.value(name).is_none())
        .unwrap_or(name)
}

fn words(text: &str) -> Vec<String> {
    // A marker in the text is the name of another variable.
    let text = text.split('‹').next().unwrap_or_default();
    let words = text.split(|character: char| !character.is_alphanumeric());
    let words = words.filter(|word| {
        word.is_ascii() && word.starts_with(|first: char| first.is_ascii_alphabetic())
    });
    words.take(WORDS_OF_NAME).map(str::to_ascii_uppercase).collect()
}
