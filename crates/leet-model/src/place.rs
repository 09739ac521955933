use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A part of one line in a file that the user wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// The whole line.
    pub text: String,
    /// Byte offsets within `text`.
    pub span: Range<usize>,
}

impl Place {
    /// The line of a file on which these bytes of its text begin.
    pub fn within(file: &str, text: &str, bytes: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(bytes.start)];
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let span = line.floor_char_boundary(before.len() - start)
            ..line.floor_char_boundary(bytes.end.saturating_sub(start));
        Self {
            file: file.to_owned(),
            line: before.matches('\n').count() + 1,
            text: line.to_owned(),
            span,
        }
    }
}
