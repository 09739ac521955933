//! Finds scripts on disk and reads them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use leet_run::{Blame, Problem};
use leet_session::{Base, Plan};
use walkdir::WalkDir;

/// Some 200,000 steps.
const LARGEST_SCRIPT: u64 = 10 << 20;

/// Each script once: files as given, and those in a folder by name.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut scripts = Vec::new();
    for path in paths {
        let found = if path.is_dir() { search(path)? } else { vec![path.clone()] };
        if found.is_empty() || !path.exists() {
            let problem =
                Problem::new(Blame::Input, format!("no script found at {}", path.display()));
            return Err(
                problem.help("scripts end in .leet; `leet record URL -o NAME.leet` makes one")
            );
        }
        scripts.extend(found);
    }
    let mut seen = HashSet::new();
    scripts.retain(|script| seen.insert(script.canonicalize().unwrap_or_else(|_| script.clone())));
    Ok(scripts)
}

fn search(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
    });
    let mut scripts = Vec::new();
    for entry in entries {
        let path = entry
            .map_err(|error| {
                Problem::new(Blame::Input, format!("cannot search for scripts: {error}"))
            })?
            .into_path();
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("leet"))
            && path.is_file()
        {
            scripts.push(path.strip_prefix("./").map_or(path.clone(), Path::to_owned));
        }
    }
    Ok(scripts)
}

pub fn load(path: &Path, base: Option<&Base>) -> Result<Plan, Vec<Problem>> {
    let name = path.to_string_lossy();
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_SCRIPT) {
        let problem = Problem::new(
            Blame::Input,
            format!("{name} is larger than {} MB", LARGEST_SCRIPT >> 20),
        );
        return Err(vec![problem.help("split it into several scripts")]);
    }
    let source = std::fs::read_to_string(path).map_err(|error| {
        let problem = Problem::new(Blame::Input, format!("cannot read {name}: {error}"));
        vec![if error.kind() == std::io::ErrorKind::InvalidData {
            problem.help("save it as UTF-8")
        } else {
            problem
        }]
    })?;
    Plan::new(&name, &source, base, |variable| std::env::var(variable).ok())
}
