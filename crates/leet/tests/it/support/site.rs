//! Serves the pages in `tests/pages`, and keeps what they say they received.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tiny_http::{Header, Request, Response, Server};

const STRICT_POLICY: &str =
    "default-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

#[derive(Default)]
struct Shared {
    effects: Vec<String>,
    state: String,
    unanswered: Vec<Request>,
}

pub struct Site {
    pub address: String,
    server: Arc<Server>,
    shared: Arc<Mutex<Shared>>,
}

impl Site {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let site = Self {
            address: format!("http://{}", server.server_addr()),
            server: server.clone(),
            shared: Arc::default(),
        };
        let shared = site.shared.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let shared = shared.clone();
                std::thread::spawn(move || answer(request, &shared));
            }
        });
        site
    }

    /// What the pages have reported since the last call.
    pub fn effects(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.lock().unwrap().effects)
    }

    /// Waits until the pages have reported this, so often.
    #[track_caller]
    pub fn await_effect(&self, effect: &str, times: usize) {
        let count =
            || self.shared.lock().unwrap().effects.iter().filter(|each| *each == effect).count();
        xtask::wait_for(effect, || (count() >= times).then_some(())).unwrap();
    }

    pub fn has_effects(&self) -> bool {
        !self.shared.lock().unwrap().effects.is_empty()
    }

    /// Sets what `/state` answers.
    pub fn set_state(&self, json: serde_json::Value) {
        self.shared.lock().unwrap().state = json.to_string();
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut request: Request, shared: &Mutex<Shared>) {
    let address = request.url().to_owned();
    let parts: Vec<_> = address.split('?').next().unwrap().split('/').skip(1).collect();
    let has = |name, value: &str| {
        request.headers().iter().any(|header| header.field.equiv(name) && header.value == value)
    };
    let (has_key, has_account) =
        (has("X-Key", "k3y-0001"), has("Authorization", "Basic YWRhOmh1bnRlcjIy"));
    let (status, body) = match parts[..] {
        ["guarded.html"] if !has_account => (401, "<title>Who are you?</title>".to_owned()),
        ["headers"] => (200, format!("key {has_key}, account {has_account}")),
        ["effect" | "submit"] => {
            let body = std::io::read_to_string(request.as_reader()).unwrap();
            shared.lock().unwrap().effects.push(body);
            (200, "<title>Thanks</title>".to_owned())
        }
        ["effects"] => (200, shared.lock().unwrap().effects.join(" ")),
        ["state"] => (200, shared.lock().unwrap().state.clone()),
        ["status", status, ..] => (status.parse().unwrap(), String::new()),
        ["slow", milliseconds] => {
            std::thread::sleep(Duration::from_millis(milliseconds.parse().unwrap()));
            (200, "late".to_owned())
        }
        ["examples", .., ""] => read(super::example(&parts[1..].join("/")) + "index.html"),
        ["examples", ..] => read(super::example(&parts[1..].join("/"))),
        ["never"] => return shared.lock().unwrap().unanswered.push(request),
        _ => read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pages").join(parts[0])),
    };
    let kind = match address.split('?').next().unwrap().rsplit_once('.') {
        Some((_, "js")) => "text/javascript",
        Some((_, "css")) => "text/css",
        _ => "text/html",
    };
    let mut response = Response::from_string(body).with_status_code(status);
    response.add_header(Header::from_bytes("Content-Type", kind).unwrap());
    response.add_header(Header::from_bytes("Access-Control-Allow-Origin", "*").unwrap());
    if parts[0] == "guarded.html" {
        response
            .add_header(Header::from_bytes("WWW-Authenticate", "Basic realm=\"shop\"").unwrap());
    }
    if parts[0] == "strict.html" {
        response.add_header(Header::from_bytes("Content-Security-Policy", STRICT_POLICY).unwrap());
    }
    // The browser may have left.
    let _ = request.respond(response);
}

fn read(file: impl AsRef<Path>) -> (u16, String) {
    std::fs::read_to_string(file).map_or((404, "Not found".to_owned()), |page| (200, page))
}
