//! How a run has gone.

use std::fmt;
use std::path::PathBuf;

use anstream::StripStream;
use leet_model::Finding;
use leet_run::{Blame, Problem, Results};

/// What a test may return.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// What a run has found.
#[derive(Debug, Default)]
pub struct Report {
    /// All that `--json` writes.
    pub results: Results,
    /// Where it is saved.
    pub folder: PathBuf,
}

/// A run that did not pass. It prints as the command line does.
pub struct Error {
    report: Box<Report>,
    /// Those of no session.
    problems: Vec<Problem>,
}

impl Report {
    /// Those of every session, warnings too, that are not waived.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.results.sessions.iter().flat_map(|session| &session.findings).map(|seen| &seen.finding)
    }

    pub(super) fn unless(self, problems: Vec<Problem>) -> Result<Self> {
        let has_passed = problems.is_empty() && self.results.blame().is_none();
        if has_passed { Ok(self) } else { Err(Error { report: Box::new(self), problems }) }
    }
}

impl Error {
    /// What was found before it ended. For the error of a single step it is empty.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// What ended the run or its sessions early.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.report
            .results
            .sessions
            .iter()
            .flat_map(|session| &session.problems)
            .chain(&self.problems)
    }

    /// Who is at fault. As a number it is the command's exit code.
    pub fn blame(&self) -> Blame {
        let all =
            self.problems.iter().map(|problem| problem.blame).chain(self.report.results.blame());
        all.min().unwrap_or(Blame::Surroundings)
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self { report: Box::default(), problems }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use std::io::Write;
        let mut text = StripStream::new(Vec::new());
        let problems = self
            .problems()
            .try_for_each(|problem| writeln!(text, "\n{}", leet_report::problem(problem)));
        problems
            .and_then(|()| leet_report::findings(&self.report.results, &mut text))
            .map_err(|_| fmt::Error)?;
        out.write_str(&String::from_utf8_lossy(&text.into_inner()))?;
        let page = self.report.folder.join(crate::reports::USUAL_REPORT);
        if self.report.results.sessions.is_empty() || !page.exists() {
            Ok(())
        } else {
            write!(out, "\nThe report is {}", page.display())
        }
    }
}

/// A failed test prints this.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
