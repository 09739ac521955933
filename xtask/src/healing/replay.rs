//! Runs the `leet` binary on a copy of a session, and reads the run that it saves.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use leet_model::Event;
use leet_run::{Entry, Results, SessionResult, StepResult};
use tempfile::TempDir;

use super::session::Session;
use super::subject::Subject;
use crate::{Django, Swagger, command};

const SCRIPT: &str = "session.leet";
const RUN: &str = "run";

pub struct Leet {
    folder: TempDir,
    password: String,
}

pub struct Replay {
    pub result: SessionResult,
    /// What the page wrote to the console.
    pub console: Vec<String>,
}

impl Leet {
    /// Takes a copy, so that a build during the long trial does not change what is measured.
    pub fn copy(built: &Path, password: String) -> Result<Self> {
        let leet = Self { folder: TempDir::new()?, password };
        fs::copy(built, leet.path())?;
        Ok(leet)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("leet")
    }

    pub fn password(&self) -> &str {
        &self.password
    }

    pub fn run(&self, session: &Session, app: &Subject, options: &[&str]) -> Result<Replay> {
        let folder = self.replay("run", session, app, options)?;
        let (mut results, mut console) = (Results::default(), Vec::new());
        for entry in leet_run::read(&folder.path().join(RUN))? {
            let entry = entry?;
            results.absorb(&entry);
            if let Entry::Event(Event::Console { text, .. }) = entry {
                console.push(text);
            }
        }
        Ok(Replay { result: results.sessions.pop().context("the run has no session")?, console })
    }

    pub fn repair(&self, session: &Session, app: &Subject) -> Result<Session> {
        Session::read(&self.replay("repair", session, app, &["--write"])?.path().join(SCRIPT))
    }

    fn replay(
        &self,
        verb: &str,
        session: &Session,
        app: &Subject,
        options: &[&str],
    ) -> Result<TempDir> {
        let folder = TempDir::new()?;
        session.write(&folder.path().join(SCRIPT))?;
        app.reset()?;
        let mut leet = Command::new(self.path());
        leet.args([verb, SCRIPT, "--out", RUN, "--base-url", &app.url()]).args(options);
        for variable in [Django::PASSWORD_VARIABLE, Swagger::PASSWORD_VARIABLE] {
            leet.env(variable, &self.password);
        }
        let output =
            leet.current_dir(&folder).output().with_context(|| command::cannot_start(&leet))?;
        // Findings and broken steps are results. Any other failure is the trial's own.
        ensure!(
            matches!(output.status.code(), Some(0 | 1 | 3)),
            "leet {verb} ended with {}\n{}{}",
            output.status,
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr),
        );
        Ok(folder)
    }
}

impl Replay {
    pub fn step(&self, line: usize) -> Option<&StepResult> {
        self.result.steps.iter().find(|step| step.line == line)
    }

    /// Why the replay ended early, a line for each thing that LEET said.
    pub fn complaints(&self) -> Vec<String> {
        let problems = self.result.problems.iter();
        problems.flat_map(|each| [&each.message].into_iter().chain(&each.notes)).cloned().collect()
    }
}
