//! Ties coverage to the files on this machine.

use std::path::{Component, Path};

use leet_model::{FileCoverage, Interrupt};
use leet_run::{Blame, Problem};
use leet_session::Halt;

use crate::shell;

const LARGEST_SOURCE: u64 = 2 << 20;

/// A path at a server or in a source map, as that of the file below this folder that it ends with, if any.
/// A name alone says too little, unless it is all there is.
pub fn localised(path: &str) -> String {
    let parts: Vec<_> =
        Path::new(path).components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let endings = (0..parts.len().saturating_sub(1).max(1))
        .map(|from| std::path::PathBuf::from_iter(parts.iter().skip(from)));
    endings
        .into_iter()
        .find(|ending| ending.is_file())
        .map_or(path.to_owned(), |found| found.to_string_lossy().into_owned())
}

/// What the user's own tool has measured, with the text of the files that are here.
pub fn from_command(command: &str) -> Result<Vec<FileCoverage>, Problem> {
    let said = match shell::run("--coverage-from", command, &Interrupt::default()) {
        Ok(said) => said,
        Err(halt) => return Halt::into_problem(halt).map_or(Ok(Vec::new()), Err),
    };
    let problem = |message: String| {
        Problem::new(Blame::Input, message)
            .help("it must print LCOV, as `coverage lcov -q -o -` and `gcovr --lcov` do")
    };
    let mut files = leet_report::read_lcov(&said).map_err(|line| {
        problem(format!("line {line} of what the --coverage-from command printed is malformed"))
    })?;
    for file in &mut files {
        let is_small =
            Path::new(&file.path).metadata().is_ok_and(|file| file.len() < LARGEST_SOURCE);
        file.source = std::fs::read_to_string(&file.path).ok().filter(|_| is_small);
    }
    if files.is_empty() {
        Err(problem("the --coverage-from command printed no coverage".to_owned()))
    } else {
        Ok(files)
    }
}
