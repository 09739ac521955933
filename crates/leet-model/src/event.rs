use serde::{Deserialize, Serialize};

/// Something that happened in the app, beside changes to its widgets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Event {
    Crashed {
        cause: String,
    },
    Hung {
        cause: String,
    },
    /// An exception or a rejected promise that nothing handled. `summary` is its type and message.
    Exception {
        summary: String,
        place: Option<String>,
    },
    Console {
        level: ConsoleLevel,
        text: String,
        place: Option<String>,
    },
    Request(Request),
    /// A file that the app has saved. Its content is not kept.
    Download {
        name: String,
        bytes: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConsoleLevel {
    Info,
    Warning,
    Error,
}

/// A request that was answered, or never will be. Headers and bodies are not kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub address: String,
    pub purpose: RequestKind,
    pub reply: Reply,
}

impl Request {
    pub fn is_write(&self) -> bool {
        Self::writes(&self.method)
    }

    pub fn writes(method: &str) -> bool {
        !matches!(method, "GET" | "HEAD" | "OPTIONS")
    }

    pub fn succeeded(&self) -> bool {
        matches!(self.reply, Reply::Status(..400))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RequestKind {
    Document,
    /// Made by the app's code.
    Data,
    /// A style sheet, script, image, font or the like.
    Resource,
    /// Made by the platform of its own accord, as for a favicon.
    Platform,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    Status(u16),
    Failed(String),
    Cancelled,
}

impl Event {
    /// Every text that came from the app.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Crashed { cause } | Self::Hung { cause } => vec![cause],
            Self::Download { name, .. } => vec![name],
            Self::Exception { summary: text, place } | Self::Console { text, place, .. } => {
                [text].into_iter().chain(place).collect()
            }
            Self::Request(request) => vec![&mut request.method, &mut request.address],
        }
    }
}
