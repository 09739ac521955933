//! DevTools messages over a pipe: JSON, each ended by a zero byte.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use leet_model::DriverError;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub type CallId = u64;

/// A reply if it has an `id`, else an event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub id: Option<CallId>,
    pub session_id: Option<String>,
    #[serde(default)]
    pub method: String,
    #[serde(alias = "result")]
    pub params: Option<Box<RawValue>>,
    pub error: Option<Refusal>,
}

#[derive(Debug, Deserialize)]
pub struct Refusal {
    pub message: String,
}

impl Message {
    pub fn read<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.as_ref()?.get()).ok()
    }
}

pub struct Connection {
    writer: PipeWriter,
    incoming: Receiver<Message>,
    last_id: CallId,
}

impl Connection {
    pub fn new(reader: PipeReader, writer: PipeWriter) -> Self {
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::with_capacity(1 << 16, reader)
                .split(0)
                .map_while(Result::ok)
                .filter_map(|bytes| serde_json::from_slice(&well_formed(&bytes)).ok())
                .try_for_each(|message| sender.send(message))
        });
        Self { writer, incoming, last_id: 0 }
    }

    /// Does not wait, so that commands can be pipelined. A browser that is gone shows on receiving.
    pub fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> CallId {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        let _ = self.writer.write_all(format!("{message}\0").as_bytes());
        self.last_id
    }

    pub fn receive(&self, longest: Duration) -> Result<Option<Message>, DriverError> {
        match self.incoming.recv_timeout(longest) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(DriverError::Closed),
        }
    }
}

/// A page's strings may hold half a surrogate pair, which would cost the whole message.
fn well_formed(json: &[u8]) -> Cow<'_, [u8]> {
    static SURROGATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\ud[89a-f]").expect("a valid pattern"));
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern")
    });
    if !SURROGATE.is_match(json) {
        return json.into();
    }
    ESCAPE.replace_all(json, |escape: &Captures<'_>| match escape.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => escape[0].to_vec(),
    })
}
