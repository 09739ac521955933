use std::io::{self, Write};
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::style::{BAD, BOLD, DIM, GOOD, plain};

/// A unified diff of two versions of a file, or nothing if they are the same.
pub fn diff(file: &str, old: &str, new: &str, mut out: impl Write) -> io::Result<()> {
    if old == new {
        return Ok(());
    }
    writeln!(out, "{BOLD}--- {0}\n+++ {0}{BOLD:#}", plain(file))?;
    // The shortest diff of two long, unlike files takes seconds to find.
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_lines(old, new);
    for hunk in diff.unified_diff().context_radius(1).iter_hunks() {
        writeln!(out, "{DIM}{}{DIM:#}", hunk.header())?;
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Delete => BAD,
                ChangeTag::Insert => GOOD,
                ChangeTag::Equal => anstyle::Style::new(),
            };
            let text = plain(change.value().trim_end_matches(['\r', '\n']));
            writeln!(out, "{style}{}{text}{style:#}", change.tag())?;
        }
    }
    Ok(())
}
