use std::io::{self, Write};

use leet_locate::Finder;
use leet_model::{Quoted, Snapshot};

use crate::style::{BOLD, DIM, plain};

const DEEPEST_INDENT: usize = 30;

/// The rendered widgets that mean something to a person, each as the target that names it.
pub fn tree(snapshot: &Snapshot, mut out: impl Write) -> io::Result<()> {
    let finder = Finder::new(snapshot);
    if let Some(address) = snapshot.address() {
        writeln!(out, "address {}", Quoted(address))?;
    }
    writeln!(out, "title {}\n", Quoted(snapshot.title().unwrap_or_default()))?;
    snapshot.telling().try_for_each(|(widget, depth)| {
        let style = if widget.is_control() { BOLD } else { anstyle::Style::new() };
        let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
        let (target, facts) = (finder.describe(widget).to_string(), widget.remarks().join(", "));
        let facts = if facts.is_empty() { facts } else { format!("  {DIM}# {facts}{DIM:#}") };
        writeln!(out, "{indent}{style}{}{style:#}{facts}", plain(&target))
    })
}
