//! An app whose sources may be changed, with its session and its checks.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use leet_run::{Results, SessionResult};
use tempfile::TempDir;

use super::faults::Line;
use crate::app::django::Site;
use crate::app::{Editor, random_password, venv};
use crate::{Django, command, paths};

/// The session with no checks.
pub const BARE: &str = "bare.leet";
pub const EXPECTING: &str = "expecting.leet";
pub const RULES: &str = "rules.ts";
const RUN: &str = "run";
const ADMIN: &str = "django/contrib/admin";

#[derive(Clone, Copy, ValueEnum, strum::Display)]
pub enum Name {
    #[strum(to_string = "Django admin")]
    Library,
    #[strum(to_string = "JSON Editor")]
    Editor,
}

enum App {
    Django { site: Site, port: u16 },
    Editor(Editor),
}

pub struct Subject {
    pub name: Name,
    app: App,
    folder: TempDir,
    password: String,
}

impl Subject {
    pub fn prepare(name: Name, leet: &Path) -> Result<Self> {
        let (folder, password) = (TempDir::new()?, random_password()?);
        let at = |name: &str| folder.path().join(name);
        let (app, checks) = match name {
            Name::Library => {
                let site = Site::install(Django::CURRENT, folder.path())?;
                site.seed(&password)?;
                let packages = site.packages()?;
                command::output(Command::new("cp").arg("-a").arg(packages).arg(at("packages")))?;
                let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
                (App::Django { site, port }, "library")
            }
            Name::Editor => {
                (App::Editor(Editor::start(folder.path(), &at("errors.log"))?), "editor")
            }
        };
        let checks = paths::root().join("examples/e7-effort").join(checks);
        let script = fs::read_to_string(checks.with_extension("leet"))?;
        fs::write(
            at(BARE),
            String::from_iter(
                script.split_inclusive('\n').filter(|line| !line.starts_with("expect")),
            ),
        )?;
        fs::write(at(EXPECTING), script)?;
        fs::copy(checks.with_extension("ts"), at(RULES))?;
        // A build during the long study must not change what is measured.
        fs::copy(leet, at("leet"))?;
        Ok(Self { name, app, folder, password })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn url(&self) -> String {
        match &self.app {
            App::Django { port, .. } => format!("http://127.0.0.1:{port}/admin/"),
            App::Editor(editor) => editor.url(),
        }
    }

    /// Takes up changes to the sources, and forgets the errors so far. Fails if the app cannot start.
    pub fn build(&self) -> Result<()> {
        fs::write(self.path("errors.log"), "")?;
        match &self.app {
            App::Django { site, .. } => {
                site.reset()?;
                command::output(site.manage("check").env("PYTHONPATH", self.path("packages")))
                    .map(drop)
            }
            App::Editor(editor) => editor.bundle(),
        }
    }

    /// The exceptions since the last build, as the app itself has noted them.
    pub fn errors(&self) -> Result<String> {
        Ok(fs::read_to_string(self.path("errors.log"))?)
    }

    /// A shell command, if the app needs one. `python` starts the interpreter.
    pub fn server(&self, python: Option<&str>) -> Option<String> {
        let App::Django { site, port } = &self.app else { return None };
        let manage = site.manage("serve");
        let own = manage.get_program().to_string_lossy();
        let script = paths::root().join("xtask/apps/django/manage.py");
        let script = shlex::try_quote(script.to_str()?).ok()?;
        Some(format!(
            "LIBRARY_DATA=. PYTHONPATH=packages {} {script} serve --noreload 127.0.0.1:{port} 2>>errors.log",
            python.unwrap_or(&format!("{} -B", shlex::try_quote(&own).ok()?)),
        ))
    }

    fn command(&self, arguments: &[&str], python: Option<&str>) -> Command {
        let _ = fs::remove_dir_all(self.path(RUN));
        let mut leet = Command::new(self.path("leet"));
        leet.args(arguments).args(["--out", RUN, "--base-url", &self.url(), "--timeout", "3s"]);
        leet.args(["--screenshots", "none"]).current_dir(&self.folder);
        match &self.app {
            App::Django { site, .. } => {
                leet.args(["--reset", &command::shell_line(&site.database("reset"))])
            }
            App::Editor(_) => leet.arg("--allow-writes"),
        };
        leet.args(self.server(python).iter().flat_map(|server| ["--server", server]));
        leet.env(Django::PASSWORD_VARIABLE, &self.password);
        leet
    }

    pub fn leet(&self, arguments: &[&str]) -> Command {
        self.command(arguments, None)
    }

    pub fn run(&self, arguments: &[&str]) -> Result<SessionResult> {
        self.finish(self.leet(arguments))
    }

    fn finish(&self, mut leet: Command) -> Result<SessionResult> {
        let output = leet.output().with_context(|| command::cannot_start(&leet))?;
        // A fault may make a rule throw, or a page hang. Each is a result.
        ensure!(self.path(RUN).exists(), "{}", String::from_utf8_lossy(&output.stderr));
        self.last_session()
    }

    pub fn last_session(&self) -> Result<SessionResult> {
        let mut results = Results::default();
        for entry in leet_run::read(&self.path(RUN))? {
            results.absorb(&entry?);
        }
        results.sessions.pop().context("the run has no session")
    }

    /// Also gives the lines of the app's own code, and whether each has run.
    pub fn cover(&self, arguments: &[&str]) -> Result<(SessionResult, BTreeMap<Line, bool>)> {
        let tool = venv::install("coverage", "7.10.7")?;
        let tool = format!("{} -B -m coverage", shlex::try_quote(&tool.to_string_lossy())?);
        let mut leet =
            self.command(arguments, Some(&format!("{tool} run --source packages/{ADMIN}")));
        leet.args(["--lcov", "lines.info"]);
        if matches!(self.app, App::Django { .. }) {
            leet.args(["--coverage-from", &format!("{tool} lcov -q -o -")]);
        }
        let session = self.finish(leet)?;
        let files = leet_report::read_lcov(&fs::read_to_string(self.path("lines.info"))?);
        let mut lines = BTreeMap::new();
        for file in files.ok().context("the coverage is malformed")? {
            let Some(path) = self.source(&file.path) else { continue };
            lines.extend(
                file.lines.into_iter().map(|(line, has_run)| ((path.clone(), line), has_run)),
            );
        }
        Ok((session, lines))
    }

    /// Libraries, and what runs only before the server does, are not the app's own.
    fn source(&self, covered: &str) -> Option<PathBuf> {
        let path = match (&self.app, covered.split_once("static/admin/")) {
            (App::Django { .. }, Some((_, script))) => {
                self.path(&format!("packages/{ADMIN}/static/admin/{script}"))
            }
            _ => self.path(covered),
        };
        let is_foreign =
            ["/vendor/", "/assets/", "node_modules", "/migrations/", "checks.py", "tests.py"];
        let is_own = !is_foreign.iter().any(|part| covered.contains(part));
        (is_own && path.is_file()).then_some(path)
    }
}
