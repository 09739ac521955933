//! Annotations for GitHub Actions, which reads them from standard output.

use std::io::{self, Write};

use leet_model::Severity;
use leet_run::Results;

use crate::defects::defects;
use crate::style::{plain, plain_lines};

/// `in_checkout` gives a file's path from the root of the repository.
pub fn annotations(
    results: &Results,
    in_checkout: impl Fn(&str) -> String,
    mut out: impl Write,
) -> io::Result<()> {
    let mut annotate = |level: &str, file: &str, line: usize, title: &str, message: String| {
        let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
        let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
        let (file, title) = (property(&in_checkout(file)), property(title));
        writeln!(out, "::{level} file={file},line={line},title={title}::{}", data(&message))
    };
    for session in &results.sessions {
        for problem in &session.problems {
            let (file, line) =
                problem.place.as_ref().map_or((&session.script, 1), |at| (&at.file, at.line));
            annotate("error", file, line, "LEET", plain_lines(&problem.to_string()))?;
        }
    }
    // Only the first few of each level are shown.
    let mut defects = defects(results, |session| &session.findings);
    defects.sort_by_key(|defect| defect.finding.severity);
    defects.iter().try_for_each(|defect| {
        let (finding, seen) = (defect.finding, &defect.places[0]);
        let level = if finding.severity == Severity::Warning { "warning" } else { "error" };
        annotate(level, seen.script, seen.first_line(), &finding.rule, plain(&finding.message))
    })
}
