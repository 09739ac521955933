//! Serves one generated page on loopback.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

use super::page::{Kind, Page, rust_docs};
use crate::app::{media_type, npm};
use crate::paths;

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
        let (http, mut documents) = (Arc::clone(&server.http), page.documents(port)?);
        for file in ["counter.js", "page.css", "rerender.js", "ticker.js"] {
            documents.insert(
                format!("/{file}"),
                fs::read_to_string(paths::root().join("xtask/bench").join(file))?,
            );
        }
        for package in ["react", "react-dom"].into_iter().filter(|_| page.kind == Kind::React) {
            let built =
                npm::install(package, "18.3.1")?.join(format!("umd/{package}.production.min.js"));
            documents.insert(format!("/{package}.js"), fs::read_to_string(built)?);
        }
        let folder = rust_docs()?;
        thread::spawn(move || {
            for request in http.incoming_requests() {
                answer(request, &documents, &folder);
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

fn answer(request: Request, documents: &BTreeMap<String, String>, folder: &Path) {
    let path = request.url().split('?').next().unwrap_or_default();
    let file = || {
        fs::read(folder.join(path.trim_start_matches('/'))).ok().filter(|_| !path.contains(".."))
    };
    let body = documents.get(path).map(|text| text.as_bytes().to_vec()).or_else(file);
    let header =
        Header::from_bytes("Content-Type", media_type(path)).expect("media types are ASCII");
    let status = if body.is_some() { 200 } else { 404 };
    let response =
        Response::from_data(body.unwrap_or_default()).with_status_code(status).with_header(header);
    // A browser that hung up is reported by the tool that drives it.
    let _ = request.respond(response);
}
