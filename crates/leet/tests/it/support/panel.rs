//! Talks to a panel as its page does.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

pub struct Panel {
    pub host: String,
    pub token: String,
}

impl Panel {
    /// Waits for LEET to say where it is.
    pub fn named_in(terminal: impl Fn() -> String) -> Self {
        let found = || {
            let said = terminal();
            let mut parts =
                said.split_once("The panel is at http://")?.1.lines().next()?.split('/');
            Some(Self { host: parts.next()?.to_owned(), token: parts.next()?.to_owned() })
        };
        xtask::wait_for("the panel", found).unwrap()
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Gives the status and the body.
    pub fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response);
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> Value {
        let request = format!("{method} /{}/{path}", self.token);
        serde_json::from_str(&self.send(&request, &format!("Host: {}", self.host), body).1).unwrap()
    }

    pub fn get(&self, path: &str) -> Value {
        self.ask("GET", path, "")
    }

    pub fn pace(&self, pace: &str) {
        self.ask("POST", "pace", &format!("{pace:?}"));
    }

    pub fn refusal(&self, errand: Value) -> Option<String> {
        self.ask("POST", "errand", &errand.to_string())["refusal"].as_str().map(str::to_owned)
    }

    #[track_caller]
    pub fn does(&self, errand: Value) {
        assert_eq!(self.refusal(errand), None);
    }

    pub fn state(&self) -> Value {
        self.get("state?after=0&findings=0")
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let state = xtask::wait_for("the panel's state", || Some(self.state()).filter(&holds));
        state.unwrap_or_else(|error| panic!("{error}: {}", self.state()))
    }
}
