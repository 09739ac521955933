//! Packages from npm, one folder for each pinned version.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{command, paths};

/// Installs the package unless it is there already, and returns its folder.
pub fn install(package: &str, version: &str) -> Result<PathBuf> {
    let prefix = once(&format!("{}-{version}", package.replace('/', "-")), |prefix| {
        command::output(npm("install", prefix).arg(format!("{package}@{version}"))).map(drop)
    })?;
    Ok(prefix.join("node_modules").join(package))
}

pub fn npm(verb: &str, prefix: &Path) -> Command {
    let mut npm = Command::new("npm");
    npm.args([verb, "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]).arg(prefix);
    npm
}

/// Gives the folder of this name, which `fill` makes if it is not complete.
pub fn once(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let prefix = paths::installed_apps().join(name);
    // Written last, so that an interrupted install is made again.
    let complete = prefix.join("complete");

    fs::create_dir_all(&prefix).with_context(|| format!("cannot create {}", prefix.display()))?;
    let lock = File::create(prefix.with_added_extension("lock"))?;
    lock.lock()?;
    if !complete.exists() {
        eprintln!("Installing {name} in {}", prefix.display());
        fill(&prefix)?;
        File::create(complete)?;
    }
    Ok(prefix)
}
