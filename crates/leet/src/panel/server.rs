//! Serves the panel on loopback, to the one page that knows this run's token.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{fs, thread};

use leet_report::harmless;
use leet_run::screenshot_path;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::state::Shared;
use super::{Asked, widget};

const LARGEST_BODY: usize = 1 << 20;
const MODULES: [&str; 6] = [
    include_str!("../../page/ask.js"),
    include_str!("../../page/findings.js"),
    include_str!("../../page/steps.js"),
    include_str!("../../page/widgets.js"),
    include_str!("../../page/untouched.js"),
    include_str!("../../page/panel.js"),
];
const HEADERS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

pub struct Server {
    /// With the token.
    pub address: String,
    listener: Arc<tiny_http::Server>,
}

struct Site {
    host: String,
    token: String,
    shared: Arc<Shared>,
    errands: Sender<Asked>,
    run: PathBuf,
}

/// A content type and a body, or a status.
type Reply = Result<(&'static str, Vec<u8>), u16>;

impl Server {
    pub fn start(shared: Arc<Shared>, errands: Sender<Asked>, run: PathBuf) -> io::Result<Self> {
        let listener = Arc::new(tiny_http::Server::http("127.0.0.1:0").map_err(io::Error::other)?);
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
        let (host, token) =
            (listener.server_addr().to_string(), format!("{:032x}", u128::from_ne_bytes(token)));
        let server =
            Self { address: format!("http://{host}/{token}/"), listener: listener.clone() };
        let site = Arc::new(Site { host, token, shared, errands, run });
        thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let site = site.clone();
                // Only what is let in gets a thread.
                match site.admit(&request) {
                    Ok(path) => drop(thread::spawn(move || {
                        let reply = site.answer(&path, &mut request);
                        respond(request, reply);
                    })),
                    Err(status) => respond(request, Err(status)),
                }
            }
        });
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

fn respond(request: Request, reply: Reply) {
    let status = reply.as_ref().err().copied().unwrap_or(200);
    let (kind, body) = reply.unwrap_or(("text/plain", Vec::new()));
    let headers = HEADERS.into_iter().chain([("Content-Type", kind)]);
    let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response = headers.fold(Response::from_data(body), Response::with_header);
    // The page may have been closed.
    let _ = request.respond(response.with_status_code(status));
}

impl Site {
    /// Gives what follows the token in the address.
    fn admit(&self, request: &Request) -> Result<String, u16> {
        let header = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.as_str())
        };
        let is_own_origin = header("Origin")
            .is_none_or(|origin| origin.strip_prefix("http://") == Some(&self.host));
        // The panel's own window comes from a file.
        let is_from_elsewhere = header("Sec-Fetch-Site")
            .is_some_and(|site| !matches!(site, "same-origin" | "none"))
            && header("Sec-Fetch-Dest") != Some("document");
        let (token, path) = request.url().trim_start_matches('/').split_once('/').ok_or(403u16)?;
        // How long it takes to compare two hashes says nothing of the token.
        let hasher = RandomState::new();
        let has_token =
            hasher.hash_one(token) == hasher.hash_one(self.token.as_str()) && token == self.token;
        let is_admitted =
            header("Host") == Some(&self.host) && is_own_origin && !is_from_elsewhere && has_token;
        is_admitted.then(|| path.to_owned()).ok_or(403)
    }

    fn answer(&self, path: &str, request: &mut Request) -> Reply {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let given = |name: &str| {
            let mut pairs = url::form_urlencoded::parse(query.as_bytes());
            pairs
                .find(|(key, _)| key == name)
                .map(|(_, value)| value.into_owned())
                .unwrap_or_default()
        };
        let number = |name| given(name).parse::<u64>().map_err(|_| 400u16);
        let snapshot = || self.shared.lock().story.snapshot().clone();
        let value = match (request.method(), path) {
            (Method::Get, "") => {
                let head =
                    leet_report::page_head("LEET panel", include_str!("../../page/panel.css"));
                return Ok((
                    "text/html; charset=utf-8",
                    (head + &leet_report::page_script(&MODULES)).into(),
                ));
            }
            (Method::Get, "screenshot") => {
                // It is saved a moment after it is announced.
                let path = screenshot_path(&self.run, number("number")? as usize);
                let read =
                    |_| fs::read(&path).map_err(|_| thread::sleep(Duration::from_millis(50))).ok();
                return (0..60).find_map(read).map(|jpeg| ("image/jpeg", jpeg)).ok_or(404);
            }
            (Method::Get, "state") => self.shared.after(number("after")?).view(number("findings")?),
            (Method::Get, "step") => {
                let (state, line) = (self.shared.lock(), number("line")? as usize);
                json!({ "source": state.source(line), "step": state.story.current_step(line) })
            }
            (Method::Get, "untouched") => self.shared.lock().story.untouched(),
            (Method::Get, "tree") => harmless(widget::tree(&snapshot(), &given("filter"))),
            (Method::Get, "widget") => {
                let handle =
                    serde_json::from_value(number("handle")?.into()).map_err(|_| 400u16)?;
                snapshot().get(handle).map(widget::card).unwrap_or_default()
            }
            (Method::Post, "pace") => {
                let pace = read(request)?;
                self.shared.change(|state| state.set_pace(pace));
                json!({})
            }
            (Method::Post, "errand") => self.run_errand(read(request)?),
            _ => return Err(404),
        };
        Ok(("application/json", value.to_string().into()))
    }

    fn run_errand(&self, errand: Value) -> Value {
        let (answer, answered) = mpsc::channel();
        let result = self.errands.send((errand, answer)).ok().and_then(|()| answered.recv().ok());
        let refusal = result.unwrap_or(Err("the session has ended".to_owned())).err();
        harmless(json!({ "refusal": refusal }))
    }
}

fn read<T: serde::de::DeserializeOwned>(request: &mut Request) -> Result<T, u16> {
    if request.body_length().is_some_and(|length| length > LARGEST_BODY) {
        return Err(413);
    }
    serde_json::from_reader(request.as_reader().take(LARGEST_BODY as u64)).map_err(|_| 400)
}
