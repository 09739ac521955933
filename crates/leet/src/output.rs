//! Where a run goes: its folder, the terminal and the JSON file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::{AutoStream, stderr, stdout};
use leet_model::Needs;
use leet_report::{Detail, Progress, plain};
use leet_rules::RuleBase;
use leet_run::{Blame, Entry, FORMAT, Log, Problem, Results, RunWriter};

use crate::options::Outputs;

const RUNS: &str = ".leet";
/// Hidden, so that a search for scripts never takes a repro for a test.
const REPROS: &str = ".repro";
pub const INTERRUPTED: u8 = 130;

pub fn exit_code(blame: Option<Blame>) -> ExitCode {
    ExitCode::from(blame.map_or(0, |blame| blame as u8))
}

/// A terminal that has gone away, as at the end of a pipe, is no reason to stop a session.
pub fn say(text: &str) {
    let _ = writeln!(stdout(), "{text}");
}

pub fn complain(problem: &Problem) {
    let _ = writeln!(stderr(), "{}", leet_report::problem(problem));
}

pub struct Output {
    pub results: Results,
    saved: Option<(PathBuf, RunWriter)>,
    json: Option<(PathBuf, File)>,
    progress: Progress<AutoStream<io::Stdout>>,
}

impl Output {
    /// Opens every file now, so that a bad path is known before any time is spent.
    pub fn create(
        options: &Outputs,
        rules: &RuleBase,
        needs: Needs,
        detail: Detail,
    ) -> Result<Self, Problem> {
        let json = options.json.as_ref().map(|path| {
            let file =
                fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| File::create(path));
            file.map(|file| (path.clone(), file))
                .map_err(|error| cannot_write(Blame::Input, path, &error))
        });
        let json = json.transpose()?;
        let folder = options.out.clone().map_or_else(new_folder, Ok);
        let folder = folder.map_err(|error| {
            cannot_write(Blame::Surroundings, Path::new(RUNS), &error)
                .help("choose another folder with --out")
        })?;
        let writer = RunWriter::create(&folder)
            .map_err(|error| cannot_write(Blame::Input, &folder, &error))?;
        let mut output = Self { saved: Some((folder, writer)), json, ..Self::unsaved(detail) };
        output.begin(rules, needs)?;
        Ok(output)
    }

    pub fn unsaved(detail: Detail) -> Self {
        Self {
            results: Results::default(),
            saved: None,
            json: None,
            progress: Progress::new(stdout(), detail, io::IsTerminal::is_terminal(&io::stdout())),
        }
    }

    pub fn begin(&mut self, rules: &RuleBase, needs: Needs) -> Result<(), Problem> {
        self.log(&Entry::Run {
            format: FORMAT,
            rules: rules.rules().iter().map(|rule| rule.info.clone()).collect(),
            needs,
        })
    }

    /// Where repro scripts go.
    pub fn repro_folder(&self) -> Option<PathBuf> {
        self.saved.as_ref().map(|(folder, _)| folder.join(REPROS))
    }

    pub fn log(&mut self, entry: &Entry) -> Result<(), Problem> {
        self.write(entry).map_err(|error| {
            Problem::new(Blame::Surroundings, format!("cannot save the run: {error}"))
        })
    }

    /// Ends a session that never got as far as an app.
    pub fn abandon(
        &mut self,
        problems: impl IntoIterator<Item = Problem>,
        interrupted: bool,
    ) -> Result<(), Problem> {
        problems.into_iter().try_for_each(|problem| self.log(&Entry::Problem(problem)))?;
        self.log(&Entry::End { tallies: Vec::new(), interrupted })
    }

    pub fn is_interrupted(&self) -> bool {
        self.results.sessions.last().is_some_and(|session| session.interrupted)
    }

    pub fn list_findings(&self) {
        let _ = leet_report::findings(&self.results, stdout().lock());
    }

    /// Sums the run up, and writes the results.
    pub fn finish(&mut self) -> Result<(), Problem> {
        let sessions = &self.results.sessions;
        if sessions.len() > 1 || sessions.iter().any(|session| !session.steps.is_empty()) {
            let _ = leet_report::summary(&self.results, stdout().lock());
            self.saved.iter().for_each(|(folder, _)| {
                say(&format!("The run is saved in {}", plain(&folder.to_string_lossy())))
            });
        }
        let Some((path, file)) = self.json.take() else { return Ok(()) };
        leet_report::json(&self.results, BufWriter::new(file))
            .map_err(|error| cannot_write(Blame::Surroundings, &path, &error))
    }
}

impl Log for Output {
    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        self.results.absorb(entry);
        let _ = self.progress.show(entry, &self.results);
        if let Entry::Problem(problem) = entry {
            complain(problem);
        }
        self.saved.as_mut().map_or(Ok(()), |(_, writer)| writer.write(entry))
    }
}

fn new_folder() -> io::Result<PathBuf> {
    fs::create_dir_all(RUNS)?;
    fs::write(Path::new(RUNS).join(".gitignore"), "*\n")?;
    let time = jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S-").to_string();
    let folder = tempfile::Builder::new().prefix(&time).rand_bytes(4).tempdir_in(RUNS)?.keep();
    Ok(Path::new(RUNS).join(folder.file_name().unwrap_or_default()))
}

fn cannot_write(blame: Blame, path: &Path, error: &io::Error) -> Problem {
    Problem::new(blame, format!("cannot write {}: {error}", path.display()))
}
