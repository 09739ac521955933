//! A browser on Selenium Grid: WebDriver starts and ends it and carries its files, and DevTools does the rest.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use leet_model::{DriverError, Interrupt};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use ureq::http::{Method, Request};
use url::Url;

use crate::calls::TICK;
use crate::connection::LARGEST_MESSAGE;
use crate::socket::Socket;

/// A little more than a request stays in the queue of a grid with the usual settings.
const LONGEST_QUEUE: Duration = Duration::from_secs(330);
const LONGEST_TRANSFER: Duration = Duration::from_secs(120);
const LONGEST_RELEASE: Duration = Duration::from_secs(10);
/// A grid ends a session that has had no WebDriver command for some minutes. And a hub keeps
/// the socket open when a node dies, so only such a command tells of that.
const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_secs(2);
pub const LARGEST_FILE: u64 = 100 << 20;

pub fn lost() -> DriverError {
    DriverError::Failed {
        cause: "the grid has lost the browser".to_owned(),
        help: Some("see whether its hub and nodes still run".to_owned()),
    }
}

/// Its address, whose name and password are never shown.
#[derive(Clone)]
pub struct Grid {
    address: Url,
    authorization: Option<String>,
}

impl FromStr for Grid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut address = address.ok_or("write the grid's address like http://127.0.0.1:4444")?;
        let authorization = address.password().map(|password| {
            let account = format!("{}:{password}", address.username());
            format!("Basic {}", STANDARD.encode(Vec::from_iter(percent_decode_str(&account))))
        });
        let _ = (address.set_username(""), address.set_password(None));
        Ok(Self { address, authorization })
    }
}

impl Grid {
    /// Gives the answer's value.
    fn command(
        &self,
        method: Method,
        path: &str,
        body: &Value,
        longest: Duration,
    ) -> io::Result<Value> {
        let how = crate::http_settings()
            .http_status_as_error(false)
            .timeout_connect(Some(LONGEST_RELEASE))
            .timeout_global(Some(longest));
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}/{path}", self.address.as_str().trim_end_matches('/')))
            .header("Content-Type", "application/json; charset=utf-8");
        if let Some(value) = &self.authorization {
            request = request.header("Authorization", value);
        }
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let request = request.body(body).map_err(io::Error::other)?;
        let mut response = how.build().new_agent().run(request).map_err(ureq::Error::into_io)?;
        let body = response.body_mut().with_config().limit(LARGEST_MESSAGE as u64).read_to_vec();
        let answer = serde_json::from_slice::<Value>(&body.map_err(ureq::Error::into_io)?);
        let value = answer.ok().and_then(|mut answer| answer.get_mut("value").map(Value::take));
        let message = value.as_ref().and_then(|value| value["message"].as_str()?.lines().next());
        let unknown = || format!("it answers {}, and not as a grid", response.status());
        let refusal = message.map_or_else(unknown, |message| message.trim().to_owned());
        value.filter(|_| response.status().is_success()).ok_or(io::Error::other(refusal))
    }

    fn failure(&self, what: &str, error: &io::Error) -> DriverError {
        let grid = self.address.as_str().trim_end_matches('/');
        DriverError::Failed {
            cause: format!("the grid at {grid} {what}: {error}"),
            help: Some(format!("{grid}/status must show a node with Chrome")),
        }
    }

    /// Waits for a free browser, and starts it with these options.
    pub(crate) fn start(
        &self,
        options: Value,
        interrupt: &Interrupt,
    ) -> Result<(Seat, Socket), DriverError> {
        let wanted = json!({
            "browserName": "chrome",
            "goog:chromeOptions": options,
            "se:downloadsEnabled": true,
            "pageLoadStrategy": "none",
            "unhandledPromptBehavior": "ignore",
        });
        let (grid, (give, given)) = (self.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let body = json!({ "capabilities": { "alwaysMatch": wanted } });
            let made = grid.command(Method::POST, "session", &body, LONGEST_QUEUE);
            let _ = give.send(made.map(|made| (Seat::new(grid, &made["sessionId"]), made)));
        });
        let (seat, made) = loop {
            match given.recv_timeout(TICK) {
                Ok(made) => break made.map_err(|error| self.failure("gave no browser", &error))?,
                Err(RecvTimeoutError::Timeout) if !interrupt.is_raised() => {}
                Err(_) => {
                    // A browser that is just starting must still be released.
                    let _ = given.recv_timeout(LONGEST_RELEASE);
                    return Err(DriverError::Interrupted);
                }
            }
        };
        let socket = self.devtools(&made["capabilities"]);
        Ok((seat, socket.map_err(|error| self.failure("gave no way to its browser", &error))?))
    }

    /// The grid names itself by the host that it knows, which may be one within its own network.
    fn devtools(&self, capabilities: &Value) -> io::Result<Socket> {
        let named = capabilities["se:cdp"].as_str().and_then(|text| Url::parse(text).ok());
        let mut address = self.address.clone();
        address.set_path(named.ok_or(io::Error::other("its answer has no se:cdp"))?.path());
        let _ = address.set_scheme(&address.scheme().replace("http", "ws"));
        Socket::open(&address, self.authorization.as_deref())
    }
}

/// A session of the grid's. Dropping it releases that.
pub struct Seat {
    grid: Grid,
    path: String,
    _keeps_alive: Sender<()>,
    watcher: JoinHandle<()>,
}

impl Seat {
    fn new(grid: Grid, id: &Value) -> Self {
        let path = format!("session/{}", id.as_str().unwrap_or_default());
        let ((_keeps_alive, ended), own) =
            (mpsc::channel(), (grid.clone(), format!("{path}/timeouts")));
        let watcher = std::thread::spawn(move || {
            let mut misses = 0;
            while misses < 2
                && ended.recv_timeout(BETWEEN_SIGNS_OF_LIFE) == Err(RecvTimeoutError::Timeout)
            {
                let answer = own.0.command(Method::GET, &own.1, &Value::Null, LONGEST_RELEASE);
                misses = if answer.is_ok() { 0 } else { misses + 1 };
            }
        });
        Self { grid, path, _keeps_alive, watcher }
    }

    pub fn is_lost(&self) -> bool {
        self.watcher.is_finished()
    }

    fn post(&self, command: &str, body: &Value) -> io::Result<Value> {
        self.grid.command(Method::POST, &format!("{}/{command}", self.path), body, LONGEST_TRANSFER)
    }

    /// Gives the path of the copy on the browser's machine.
    pub fn upload(&self, file: &Path) -> Result<Value, DriverError> {
        let send = || {
            if file.metadata()?.len() > LARGEST_FILE {
                return Err(io::Error::other(format!(
                    "it is larger than {} MB",
                    LARGEST_FILE >> 20
                )));
            }
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            archive.start_file(name, zip::write::SimpleFileOptions::default())?;
            io::copy(&mut File::open(file)?, &mut archive)?;
            self.post(
                "se/file",
                &json!({ "file": STANDARD.encode(archive.finish()?.into_inner()) }),
            )
        };
        send()
            .map_err(|error| self.grid.failure(&format!("did not take {}", file.display()), &error))
    }

    /// Copies a file that the browser has saved.
    pub fn download(&self, name: &str, to: &Path) -> Result<(), DriverError> {
        let fetch = || {
            let answer = self.post("se/files", &json!({ "name": name }))?;
            let bytes = STANDARD.decode(answer["contents"].as_str().unwrap_or_default());
            let mut archive = zip::ZipArchive::new(Cursor::new(bytes.map_err(io::Error::other)?))?;
            fs::create_dir_all(to.with_file_name(""))?;
            io::copy(&mut archive.by_index(0)?.take(LARGEST_FILE), &mut File::create(to)?)
        };
        fetch()
            .map(drop)
            .map_err(|error| self.grid.failure(&format!("did not hand over {name}"), &error))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let _ = self.grid.command(Method::DELETE, &self.path, &Value::Null, LONGEST_RELEASE);
    }
}
