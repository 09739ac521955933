//! LCOV's tracefiles, as far as they are about lines.

use std::io::{self, Write};

use leet_model::FileCoverage;
use leet_run::Results;

use crate::style::plain;

pub fn lcov(results: &Results, mut out: impl Write) -> io::Result<()> {
    for file in results.coverage.values() {
        writeln!(out, "TN:\nSF:{}", plain(&file.path))?;
        file.lines
            .iter()
            .try_for_each(|(line, has_run)| writeln!(out, "DA:{line},{}", u8::from(*has_run)))?;
        writeln!(out, "LF:{}\nLH:{}\nend_of_record", file.lines.len(), file.lines_run())?;
    }
    out.flush()
}

/// Fails with the number of a line that is malformed. Whatever else a tool prints is passed over.
pub fn read_lcov(text: &str) -> Result<Vec<FileCoverage>, usize> {
    let mut files = Vec::<FileCoverage>::new();
    for (text, number) in text.trim_start_matches('\u{feff}').lines().zip(1usize..) {
        match text.trim().split_once(':') {
            Some(("SF", path)) => {
                files.push(FileCoverage { path: path.to_owned(), ..FileCoverage::default() })
            }
            Some(("DA", fields)) => {
                let mut fields = fields.split(',').map(str::trim);
                let (line, count) =
                    (fields.next().and_then(|line| line.parse().ok()), fields.next());
                let has_run =
                    count.and_then(|count| count.parse::<f64>().ok()).map(|count| count > 0.0);
                let ((file, line), has_run) =
                    files.last_mut().zip(line).zip(has_run).ok_or(number)?;
                *file.lines.entry(line).or_default() |= has_run;
            }
            _ => {}
        }
    }
    Ok(files)
}
