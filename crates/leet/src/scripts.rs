//! Finds scripts on disk and reads them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use leet_locate::{MapError, ObjectMap};
use leet_model::Place;
use leet_run::{Blame, Problem};
use leet_script::{App, Item, print_item};
use leet_session::{Base, Plan, map_path, read_script};
use walkdir::WalkDir;

/// Some 50,000 steps.
const LARGEST_MAP: u64 = 100 << 20;

/// Each script once: files as given, and those in a folder by name.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    find_all(paths, is_session)
}

pub fn find_all(paths: &[PathBuf], is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Problem> {
    let mut scripts = Vec::new();
    for path in paths {
        let found = if path.is_dir() { search(path, is_wanted)? } else { vec![path.clone()] };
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

/// The wanted files in and below a folder, by name, leaving out hidden ones and installed packages.
pub fn search(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Problem> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
    });
    let mut scripts = Vec::new();
    for entry in entries {
        let path = entry
            .map_err(|error| {
                Problem::new(Blame::Input, format!("cannot search a folder: {error}"))
            })?
            .into_path();
        if is_wanted(&path) && path.is_file() {
            scripts.push(path.strip_prefix("./").map_or(path.clone(), Path::to_owned));
        }
    }
    Ok(scripts)
}

pub fn load(path: &Path, base: Option<&Base>) -> Result<Plan, Vec<Problem>> {
    load_with(path, base, |_| None)
}

/// `known` gives variables that need not be in the environment.
pub fn load_with(
    path: &Path,
    base: Option<&Base>,
    known: impl Fn(&str) -> Option<String>,
) -> Result<Plan, Vec<Problem>> {
    let name = path.to_string_lossy();
    let source = read_script(path).map_err(|problem| vec![problem])?;
    let plan = Plan::new(&name, &source, base, |variable| {
        known(variable).or_else(|| std::env::var(variable).ok())
    })?;
    let map = map_path(path);
    Ok(plan.with_map(&map.to_string_lossy(), read_map(&map).map_err(|problem| vec![problem])?))
}

/// `None` if there is no such file.
pub fn read_map(path: &Path) -> Result<Option<ObjectMap>, Problem> {
    let name = path.to_string_lossy();
    let problem = |message: String| {
        Problem::new(Blame::Input, message).help(
            "mend it, or take a version from your history, or delete it and have `leet repair --write` make it anew",
        )
    };
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_MAP) {
        return Err(problem(format!("{name} is larger than {} MB", LARGEST_MAP >> 20)));
    }
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| problem(format!("cannot read {name}: {error}")))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    ObjectMap::parse(text).map(Some).map_err(|MapError { at, message }| {
        problem(format!("the object map {name} {message}")).at(Place::within(&name, text, at..at))
    })
}

/// A file of procedures alone is run only through the scripts that use it.
fn is_session(path: &Path) -> bool {
    let script = || leet_script::parse(&read_script(path).ok()?).ok();
    is_script(path) && !script().is_some_and(|script| script.is_library())
}

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("leet"))
}

/// Takes `:14` off the end of a script's path.
pub fn split_line(what: &str) -> (&str, Option<usize>) {
    match what.rsplit_once(':').map(|(script, line)| (script, line.parse())) {
        Some((script, Ok(line))) if is_script(Path::new(script)) => (script, Some(line)),
        _ => (what, None),
    }
}

/// A script, or else a plan that only opens this page or address.
pub fn load_or_open(what: &str, base: Option<&Base>) -> Result<Plan, Vec<Problem>> {
    if is_script(Path::new(what)) && !what.contains("://") {
        return load(Path::new(what), base);
    }
    let page =
        Path::new(what).canonicalize().ok().and_then(|path| url::Url::from_file_path(path).ok());
    of_settings(
        "the command line",
        [Item::App(App::web(page.map_or(what.to_owned(), String::from)))],
    )
}

/// A plan with no steps.
pub fn of_settings(
    file: &str,
    settings: impl IntoIterator<Item = Item>,
) -> Result<Plan, Vec<Problem>> {
    let source: String = settings.into_iter().map(|item| print_item(&item) + "\n").collect();
    Plan::new(file, &source, None, |variable| std::env::var(variable).ok())
}
