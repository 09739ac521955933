use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// A request other than GET, HEAD and OPTIONS, or a message on a socket, as it leaves the app.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Write {
    pub method: String,
    /// In a write that stands for others, a part that is `*` stands for any one part.
    pub path: String,
}

impl Write {
    /// The method of a socket's message.
    pub const MESSAGE: &str = "SEND";

    /// The source of a regular expression for the paths that it stands for.
    pub fn paths(&self) -> String {
        let part = |part| if part == "*" { "[^/]*".to_owned() } else { regex::escape(part) };
        format!("^{}$", self.path.split('/').map(part).collect::<Vec<_>>().join("/"))
    }

    pub fn stands_for(&self, other: &Self) -> bool {
        self.method == other.method
            && regex::Regex::new(&self.paths()).is_ok_and(|paths| paths.is_match(&other.path))
    }
}

impl Display for Write {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.method, self.path)
    }
}

impl From<Write> for String {
    fn from(write: Write) -> Self {
        write.to_string()
    }
}

impl TryFrom<String> for Write {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (method, path) = text.split_once(' ').ok_or("a write looks like \"POST /orders\"")?;
        Ok(Self { method: method.to_ascii_uppercase(), path: path.to_owned() })
    }
}
