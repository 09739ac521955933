//! Serves one generated page on loopback.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

use super::page::Page;

const COUNTER: &str = include_str!("../../bench/counter.js");
const STYLE: &str = include_str!("../../bench/page.css");

pub struct Server {
    http: Arc<tiny_http::Server>,
    origin: String,
}

impl Server {
    pub fn start(page: Page) -> Result<Self> {
        let http = tiny_http::Server::http("127.0.0.1:0")
            .map_err(|error| anyhow!("cannot listen on loopback: {error}"))?;
        let server = Self { origin: format!("http://{}", http.server_addr()), http: http.into() };
        let port = server.http.server_addr().to_ip().map_or(0, |address| address.port());
        let (http, documents) = (Arc::clone(&server.http), page.documents(port));
        thread::spawn(move || {
            for request in http.incoming_requests() {
                answer(request, &documents);
            }
        });
        Ok(server)
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn answer(request: Request, documents: &BTreeMap<String, String>) {
    let (status, media_type, body) = match request.url() {
        "/counter.js" => (200, "text/javascript", COUNTER),
        "/page.css" => (200, "text/css", STYLE),
        path => documents
            .get(path)
            .map_or((404, "text/plain", "Not found"), |html| (200, "text/html", html)),
    };
    let header = Header::from_bytes("Content-Type", media_type).expect("media types are ASCII");
    let response = Response::from_string(body).with_status_code(status).with_header(header);
    // A browser that hung up is reported by the tool that drives it.
    let _ = request.respond(response);
}
