//! JSON Editor, bundled from its sources, on the page in `xtask/apps/editor`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use super::npm;
use super::swagger::media_type;
use crate::command;

const PAGE: &str = include_str!("../../apps/editor/index.html");

/// Dropping it stops the server.
pub struct Editor {
    http: Arc<Server>,
    folder: PathBuf,
    package: PathBuf,
}

impl Editor {
    pub const VERSION: &str = "10.4.3";

    /// Copies the sources to `src` in the folder, where they may be changed. The exceptions that the
    /// page throws are added to the file `log`.
    pub fn start(folder: &Path, log: &Path) -> Result<Self> {
        let package = npm::install("jsoneditor", Self::VERSION)?;
        command::output(Command::new("cp").arg("-r").arg(package.join("src")).arg(folder))?;
        let http = Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!("{error}"))?);
        let (served, roots, log) =
            (http.clone(), [folder.to_owned(), package.clone()], log.to_owned());
        thread::spawn(move || {
            served.incoming_requests().for_each(|request| answer(request, &roots, &log))
        });
        let editor = Self { http, folder: folder.to_owned(), package };
        editor.bundle().map(|()| editor)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.http.server_addr())
    }

    /// As the package's own small build: without the code editor and schemas.
    pub fn bundle(&self) -> Result<()> {
        let mut esbuild = Command::new("node");
        esbuild.arg(npm::install("esbuild", "0.25.10")?.join("bin/esbuild"));
        esbuild.args(["src/js/JSONEditor.js", "--bundle", "--sourcemap", "--outfile=bundle.js"]);
        esbuild.args(["--global-name=JSONEditor", "--external:ace-builds", "--external:ajv"]);
        esbuild.current_dir(&self.folder).env("NODE_PATH", self.package.join(".."));
        command::output(&mut esbuild).map(drop)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn answer(request: Request, roots: &[PathBuf], log: &Path) {
    let address = request.url().to_owned();
    let body = match address.trim_start_matches('/') {
        "" => Some(PAGE.into()),
        thrown if thrown.starts_with("thrown?") => {
            let earlier = fs::read_to_string(log).unwrap_or_default();
            fs::write(log, format!("{earlier}{thrown}\n")).ok().map(|()| Vec::new())
        }
        path if path.contains("..") => None,
        path => roots.iter().find_map(|root| fs::read(root.join(path)).ok()),
    };
    let header =
        Header::from_bytes("Content-Type", media_type(&address)).expect("media types are ASCII");
    let status = if body.is_some() { 200 } else { 404 };
    let response = Response::from_data(body.unwrap_or_default()).with_status_code(status);
    // A browser that hung up is reported by the tool that drives it.
    let _ = request.respond(response.with_header(header));
}
