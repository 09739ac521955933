//! Makes scripts of what other recorders have saved.

mod devtools;
mod draft;
mod selenium;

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
    let file: Json = serde_json::from_str(source).map_err(refusal)?;
    let scripts = match (file.get("steps"), file.get("tests")) {
        (Some(_), _) => vec![devtools::convert(&serde_json::from_str(source).map_err(refusal)?)],
        (_, Some(_)) => selenium::convert(&serde_json::from_str(source).map_err(refusal)?),
        _ => {
            return Err(whole(
                "it has neither the `steps` of Chrome's Recorder nor the `tests` of Selenium IDE",
            ));
        }
    };
    let scripts = Vec::from_iter(scripts.into_iter().filter(|script| script.commands > 0));
    if scripts.is_empty() { Err(whole("it holds no command")) } else { Ok(scripts) }
}
