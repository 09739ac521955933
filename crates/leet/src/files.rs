//! Where runs lie, and the saving of new files.

use std::fs;
use std::io::{self};
use std::path::{Path, PathBuf};

use leet_report::plain;
use leet_run::{Blame, Problem};

use leet_session::Staged;

use crate::console::say;

pub const RUNS: &str = ".leet";

/// The newest in the usual place.
pub fn last_run() -> Option<PathBuf> {
    let runs = fs::read_dir(RUNS).ok()?.flatten().map(|entry| entry.path());
    let written =
        |run: &PathBuf| run.join(leet_run::LOG_FILE).metadata().and_then(|log| log.modified()).ok();
    runs.filter(|run| written(run).is_some()).max_by_key(written)
}

pub fn new_folder() -> io::Result<PathBuf> {
    fs::create_dir_all(RUNS)?;
    fs::write(Path::new(RUNS).join(".gitignore"), "*\n")?;
    let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S-").to_string();
    let folder = tempfile::Builder::new().prefix(&time).rand_bytes(4).tempdir_in(RUNS)?.keep();
    Ok(Path::new(RUNS).join(folder.file_name().unwrap_or_default()))
}

/// Writes all of the files, or none if one is there and may not be replaced.
pub fn save_new(files: &[(PathBuf, &String)], may_replace: bool) -> Result<(), Problem> {
    if let Some((path, _)) = files.iter().find(|(path, _)| !may_replace && path.exists()) {
        let problem = Problem::new(Blame::Input, format!("{} exists", path.display()));
        return Err(problem.help("choose another name with -o, or add --force"));
    }
    files.iter().try_for_each(|(path, text)| {
        let folder = fs::create_dir_all(path.parent().unwrap_or(path));
        let saved = folder.and_then(|()| Staged::new(path, text)).and_then(Staged::replace);
        saved.map_err(|error| Problem::cannot_write(Blame::Input, path, &error))?;
        say(&format!("Wrote {}", plain(&path.to_string_lossy())));
        Ok(())
    })
}
