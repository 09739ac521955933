//! Makes scripts of what other recorders have saved.

mod devtools;
mod draft;
mod selenium;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

pub(crate) use self::draft::css_text;
pub use self::draft::{Imported, Omission};

/// Where in the file, from 1, and why it is no recording.
#[derive(Debug, PartialEq)]
pub struct ImportError {
    pub line_and_column: Option<(usize, usize)>,
    pub message: String,
}

/// One script for each test in the file, which is from Chrome's Recorder or Selenium IDE.
pub fn import(source: &str) -> Result<Vec<Imported>, ImportError> {
    let refusal = |error: serde_json::Error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        ImportError {
            line_and_column: Some((error.line(), error.column())),
            message: cause.to_owned(),
        }
    };
    let whole = |message: &str| ImportError { line_and_column: None, message: message.to_owned() };
    let mut file: Json = serde_json::from_str(source).map_err(refusal)?;
    drop_nulls(&mut file);
    let scripts = match (file.get("steps"), file.get("tests")) {
        (Some(_), _) => vec![devtools::convert(&read(&file, source).map_err(refusal)?)],
        (_, Some(_)) => selenium::convert(&read(&file, source).map_err(refusal)?),
        _ => {
            return Err(whole(
                "it has neither the `steps` of Chrome's Recorder nor the `tests` of Selenium IDE",
            ));
        }
    };
    let scripts = Vec::from_iter(scripts.into_iter().filter(|script| script.commands > 0));
    if scripts.is_empty() { Err(whole("it holds no command")) } else { Ok(scripts) }
}

/// Only reading the text tells where a mistake is.
fn read<T: DeserializeOwned>(file: &Json, source: &str) -> serde_json::Result<T> {
    T::deserialize(file).or_else(|_| serde_json::from_str(source))
}

/// Tools write null for what they leave out. A property that is to be null is a check, and stays.
fn drop_nulls(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        Json::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            let inner = fields
                .iter_mut()
                .filter(|(key, _)| !["properties", "attributes"].contains(&key.as_str()));
            inner.for_each(|(_, value)| drop_nulls(value));
        }
        _ => {}
    }
}
