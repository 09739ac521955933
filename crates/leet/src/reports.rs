//! The files and annotations that a run ends with.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use leet_report::{Story, plain};
use leet_run::{Blame, Outcome, Problem, Results};

use crate::console::say;
use crate::options::Outputs;

pub const USUAL_REPORT: &str = "report.html";

type Format = fn(&Results, BufWriter<File>) -> io::Result<()>;

#[derive(Default)]
pub struct Reports {
    files: Vec<(PathBuf, File, Format)>,
    html: Option<(PathBuf, File)>,
    /// Whether the report is written even if all went well.
    pub always_html: bool,
    is_quiet: bool,
    /// Under GitHub Actions: the word that lets it read commands from our output again.
    resuming_word: Option<String>,
}

fn create(path: &Path) -> Result<(PathBuf, File), Problem> {
    let file = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| File::create(path));
    file.map(|file| (path.to_owned(), file))
        .map_err(|error| Problem::cannot_write(Blame::Input, path, &error))
}

impl Reports {
    /// Opens every file now, so that a bad path is known before any time is spent.
    pub fn open(options: &Outputs, is_quiet: bool) -> Result<Self, Problem> {
        let mut reports = Self::default();
        (reports.always_html, reports.is_quiet) = (options.has_coverage(), is_quiet);
        reports.html = options.html.as_deref().map(create).transpose()?;
        let formats: [(_, Format); 4] = [
            (&options.lcov, leet_report::lcov),
            (&options.json, leet_report::json),
            (&options.junit, leet_report::junit),
            (&options.sarif, leet_report::sarif),
        ];
        for (path, format) in formats {
            let opened = path.as_deref().map(create).transpose()?;
            reports.files.extend(opened.map(|(path, file)| (path, file, format)));
        }
        if !is_quiet && std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // No text of the app's may pass for a command.
            let word = format!("leet-{:x}", RandomState::new().hash_one(()));
            say(&format!("::stop-commands::{word}"));
            reports.resuming_word = Some(word);
        }
        Ok(reports)
    }

    /// `run` is the folder in which all is saved by now.
    pub fn write(mut self, results: &Results, run: &Path) -> Result<(), Problem> {
        if self.resume() {
            let _ = leet_report::annotations(results, in_checkout, io::stdout().lock());
        }
        let written = self.files.drain(..).map(|(path, file, format)| {
            format(results, BufWriter::new(file)).map_err(|error| discard(&path, &error))
        });
        let written = Vec::from_iter(written).into_iter().collect::<Result<(), _>>();
        self.write_html(results, run).and(written)
    }

    fn write_html(&mut self, results: &Results, run: &Path) -> Result<(), Problem> {
        let has_news = results.sessions.iter().any(|session| {
            let is_healed = session.steps.iter().any(|step| step.healed.is_some());
            let is_notable = self.always_html
                || is_healed
                || session.flaky
                || session.outcome != Outcome::Passed;
            !session.findings.is_empty() || !session.steps.is_empty() && is_notable
        });
        let usual = run.join(USUAL_REPORT);
        // That of an earlier run in the same folder would mislead.
        if self
            .html
            .as_ref()
            .is_none_or(|(path, _)| path.canonicalize().ok() != usual.canonicalize().ok())
        {
            let _ = fs::remove_file(&usual);
        }
        let html = self.html.take().map(Ok).or_else(|| has_news.then(|| create(&usual)));
        let Some((path, file)) = html.transpose()? else { return Ok(()) };
        story_of(run)
            .and_then(|story| leet_report::html(&story, run, BufWriter::new(file)))
            .map_err(|error| discard(&path, &error))?;
        if !self.is_quiet {
            say(&format!("The report is {}", plain(&path.to_string_lossy())));
        }
        Ok(())
    }

    fn resume(&mut self) -> bool {
        self.resuming_word.take().map(|word| say(&format!("::{word}::"))).is_some()
    }
}

impl Drop for Reports {
    fn drop(&mut self) {
        self.resume();
    }
}

/// Half a report would be taken for a whole one.
fn discard(path: &Path, error: &io::Error) -> Problem {
    if path.symlink_metadata().is_ok_and(|file| file.is_file()) {
        let _ = fs::remove_file(path);
    }
    Problem::cannot_write(Blame::Surroundings, path, error)
}

fn story_of(run: &Path) -> io::Result<Story> {
    let mut story = Story::default();
    for entry in leet_run::read(run).map_err(io::Error::other)? {
        story.absorb(&entry.map_err(io::Error::other)?);
    }
    Ok(story)
}

fn in_checkout(file: &str) -> String {
    let within = || {
        let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(
            Path::new(file)
                .canonicalize()
                .ok()?
                .strip_prefix(root)
                .ok()?
                .to_string_lossy()
                .into_owned(),
        )
    };
    within().unwrap_or_else(|| file.to_owned())
}
