//! DevTools messages: over a pipe as JSON, each ended by a zero byte, or over a grid's WebSocket.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use leet_model::DriverError;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::socket::Socket;

/// Several times what the first read of the largest page comes to.
pub const LARGEST_MESSAGE: usize = 256 << 20;
/// Past this the browser has to keep them.
const MOST_WAITING: usize = 16;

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
    pub fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(&well_formed(json)).ok()
    }

    pub fn read<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.as_ref()?.get()).ok()
    }
}

pub fn too_large() -> DriverError {
    DriverError::failed(format!(
        "the page has sent more than {} MB at once, which is more than LEET reads",
        LARGEST_MESSAGE >> 20
    ))
}

enum Line {
    Pipe(PipeWriter, Receiver<Result<Message, DriverError>>),
    Socket(Box<RefCell<Socket>>),
}

pub struct Connection {
    line: Line,
    last_id: Cell<CallId>,
}

impl Connection {
    pub fn over_pipe(reader: PipeReader, writer: PipeWriter) -> Self {
        let (sender, incoming) = mpsc::sync_channel(MOST_WAITING);
        std::thread::spawn(move || -> io::Result<()> {
            let mut reader = BufReader::with_capacity(1 << 16, reader);
            loop {
                let mut bytes = Vec::new();
                let length =
                    (&mut reader).take(LARGEST_MESSAGE as u64).read_until(0, &mut bytes)?;
                let message = match bytes.pop() {
                    Some(0) => Message::parse(&bytes).map(Ok),
                    _ if length == LARGEST_MESSAGE => Some(Err(too_large())),
                    _ => return Ok(()),
                };
                message.map_or(Ok(()), |message| sender.send(message)).map_err(io::Error::other)?;
            }
        });
        Self { line: Line::Pipe(writer, incoming), last_id: Cell::new(0) }
    }

    pub fn over_socket(socket: Socket) -> Self {
        Self { line: Line::Socket(Box::new(socket.into())), last_id: Cell::new(0) }
    }

    /// Does not wait, so that commands can be pipelined. A browser that is gone shows on receiving.
    pub fn send(&self, session: Option<&str>, method: &str, params: Value) -> CallId {
        self.last_id.update(|last| last + 1);
        let mut message = json!({ "id": self.last_id.get(), "method": method, "params": params });
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        match &self.line {
            Line::Pipe(writer, _) => drop((&*writer).write_all(format!("{message}\0").as_bytes())),
            Line::Socket(socket) => socket.borrow_mut().send(message.to_string()),
        }
        self.last_id.get()
    }

    pub fn receive(&self, longest: Duration) -> Result<Option<Message>, DriverError> {
        match &self.line {
            Line::Pipe(_, incoming) => match incoming.recv_timeout(longest) {
                Ok(message) => message.map(Some),
                Err(RecvTimeoutError::Timeout) => Ok(None),
                Err(RecvTimeoutError::Disconnected) => Err(DriverError::Closed),
            },
            Line::Socket(socket) => socket.borrow_mut().receive(longest),
        }
    }

    /// Waits for the replies to these calls, and gives `other` all else. Tells whether they came in time.
    pub fn await_all(
        &self,
        mut calls: Vec<CallId>,
        longest: Duration,
        mut other: impl FnMut(Message),
    ) -> bool {
        let start = std::time::Instant::now();
        while !calls.is_empty() && start.elapsed() < longest {
            match self.receive(longest.saturating_sub(start.elapsed())) {
                Ok(Some(Message { id: Some(id), .. })) => calls.retain(|call| *call != id),
                Ok(message) => message.into_iter().for_each(&mut other),
                Err(_) => return false,
            }
        }
        calls.is_empty()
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
