//! The pages in `xtask/tests/components`, each built from a component library on npm.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Result, anyhow};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

use super::npm;
use super::swagger::media_type;
use crate::{command, paths};

const PAGE: &str = include_str!("../../tests/components/page.html");

/// Serves them on loopback until it is dropped.
pub struct Components {
    http: Arc<Server>,
    _built: TempDir,
}

impl Components {
    pub const PAGES: [&str; 5] = ["mui", "shoelace", "ag-grid", "sortable", "editors"];

    pub fn start() -> Result<Self> {
        let built = tempfile::tempdir()?;
        build(built.path())?;
        let http = Server::http("127.0.0.1:0")
            .map_err(|error| anyhow!("cannot listen on loopback: {error}"))?;
        let (http, folder) = (Arc::new(http), built.path().to_owned());
        let server = Arc::clone(&http);
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let name = request.url().rsplit('/').next().unwrap_or_default();
                let body = match Self::PAGES.contains(&name) {
                    true => PAGE.replace("{name}", name).into_bytes(),
                    false => fs::read(folder.join(name)).unwrap_or_default(),
                };
                let header = Header::from_bytes("Content-Type", media_type(name))
                    .expect("media types are ASCII");
                let _ = request.respond(Response::from_data(body).with_header(header));
            }
        });
        Ok(Self { http, _built: built })
    }

    pub fn address_of(&self, page: &str) -> String {
        format!("http://{}/{page}", self.http.server_addr())
    }
}

impl Drop for Components {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn build(into: &Path) -> Result<()> {
    let (sources, mut versions) =
        (paths::root().join("xtask/tests/components"), DefaultHasher::new());
    fs::read(sources.join("package-lock.json"))?.hash(&mut versions);
    let installed = npm::once(&format!("components-{:x}", versions.finish()), |prefix| {
        for file in ["package.json", "package-lock.json"] {
            fs::copy(sources.join(file), prefix.join(file))?;
        }
        command::output(&mut npm::npm("ci", prefix)).map(drop)
    })?;
    let modules = installed.join("node_modules");
    let mut esbuild = Command::new(modules.join(".bin/esbuild"));
    esbuild.args(Components::PAGES.map(|page| sources.join(format!("{page}.jsx"))));
    esbuild
        .args(["--bundle", "--minify", "--format=esm", "--jsx=automatic"])
        .arg(format!("--outdir={}", into.display()));
    command::output(esbuild.env("NODE_PATH", modules)).map(drop)
}
