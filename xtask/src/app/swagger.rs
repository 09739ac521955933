//! Swagger UI, on the page and the specification in `xtask/apps/swagger`.

mod api;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use super::npm;

const PAGE: &str = include_str!("../../apps/swagger/index.html");
const SPECIFICATION: &str = include_str!("../../apps/swagger/openapi.json");
const INJECTED_TAG: &str = r#"<script type="module" src="/static/injected/main.js"></script>"#;

/// A running Swagger UI with its API. Dropping it stops the server.
pub struct Swagger(Arc<Site>);

struct Site {
    http: Server,
    dist: PathBuf,
    injected: Option<PathBuf>,
    calls: Mutex<String>,
}

impl Swagger {
    pub const OLD: &str = "3.52.5";
    pub const CURRENT: &str = "5.17.14";
    /// The variable from which the example script reads a password. The API takes any.
    pub const PASSWORD_VARIABLE: &str = "CATALOG_PASSWORD";

    /// Installs that version if need be, and listens on `port`, or with 0 on any free one. The page
    /// loads the module `main.js` from the folder `injected`.
    pub fn start(version: &str, port: u16, injected: Option<&Path>) -> Result<Self> {
        let site = Arc::new(Site {
            dist: npm::install("swagger-ui-dist", version)?,
            http: Server::http(("127.0.0.1", port))
                .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?,
            injected: injected.map(Path::to_owned),
            calls: Mutex::default(),
        });
        let served = Arc::clone(&site);
        thread::spawn(move || {
            served.http.incoming_requests().for_each(|request| served.answer(request));
        });
        Ok(Self(site))
    }

    /// The origin, with no slash at its end.
    pub fn url(&self) -> String {
        format!("http://{}", self.0.http.server_addr())
    }

    /// Forgets the calls. The API keeps nothing else.
    pub fn reset(&self) {
        self.0.calls().clear();
    }

    /// The calls that the API has had, one a line.
    pub fn dump(&self) -> String {
        self.0.calls().clone()
    }
}

impl Drop for Swagger {
    fn drop(&mut self) {
        self.0.http.unblock();
    }
}

impl Site {
    fn calls(&self) -> MutexGuard<'_, String> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, mut request: Request) {
        let address = request.url().to_owned();
        let (status, media_type, body) = if address.starts_with("/api/") {
            let call = api::Call::read(&mut request);
            let (status, body) = call.answer();
            self.calls().push_str(&format!("{call} {status}\n"));
            (status, "application/json", body.into_bytes())
        } else if let Some(body) = self.file(&address) {
            (200, media_type(&address), body)
        } else {
            (404, "text/plain", b"Not found".into())
        };
        let header = Header::from_bytes("Content-Type", media_type).expect("media types are ASCII");
        // A browser that hung up is reported by the tool that drives it.
        let _ =
            request.respond(Response::from_data(body).with_status_code(status).with_header(header));
    }

    fn file(&self, address: &str) -> Option<Vec<u8>> {
        match address.rsplit_once('/')? {
            ("", "") if self.injected.is_some() => {
                Some(PAGE.replace("</head>", &format!("{INJECTED_TAG}</head>")).into())
            }
            ("", "") => Some(PAGE.into()),
            ("", "openapi.json") => Some(SPECIFICATION.into()),
            ("/dist", name) => fs::read(self.dist.join(name)).ok(),
            ("/static/injected", name) => fs::read(self.injected.as_ref()?.join(name)).ok(),
            _ => None,
        }
    }
}

pub fn media_type(address: &str) -> &'static str {
    match address.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    }
}
