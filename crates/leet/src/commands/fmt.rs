use std::path::Path;
use std::process::ExitCode;

use leet_report::plain;
use leet_run::{Blame, Problem};
use leet_session::{Staged, parse_script, read_script};

use crate::console::{complain, exit_code, say};
use crate::options::Fmt;
use crate::scripts;

pub fn fmt(options: &Fmt) -> Result<ExitCode, Problem> {
    let (mut blame, mut is_due) = (None, false);
    for path in scripts::find_all(&options.paths, scripts::is_script)? {
        match format(&path, options.check) {
            Ok(differs) => is_due |= differs && options.check,
            Err(problems) => {
                problems.iter().for_each(complain);
                blame = problems.iter().map(|problem| problem.blame).chain(blame).min();
            }
        }
    }
    Ok(if is_due && blame.is_none() { ExitCode::FAILURE } else { exit_code(blame) })
}

/// Tells whether it was laid out otherwise.
fn format(path: &Path, only_checks: bool) -> Result<bool, Vec<Problem>> {
    let (name, source) =
        (path.to_string_lossy(), read_script(path).map_err(|problem| vec![problem])?);
    let formatted = leet_script::format(&parse_script(&name, &source)?);
    if formatted == source {
        return Ok(false);
    }
    if only_checks {
        let _ = leet_report::diff(&name, &source, &formatted, anstream::stdout().lock());
    } else {
        let saved = Staged::new(path, &formatted).and_then(Staged::replace);
        saved.map_err(|error| vec![Problem::cannot_write(Blame::Surroundings, path, &error)])?;
        say(&format!("Formatted {}", plain(&name)));
    }
    Ok(true)
}
