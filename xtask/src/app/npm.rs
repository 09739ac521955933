//! Packages from npm, one folder for each pinned version.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{command, paths};

/// Installs the package unless it is there already, and returns its folder.
pub fn install(package: &str, version: &str) -> Result<PathBuf> {
    let prefix = paths::installed_apps().join(format!("{package}-{version}"));
    // Written last, so that an interrupted install is made again.
    let complete = prefix.join("complete");

    fs::create_dir_all(&prefix).with_context(|| format!("cannot create {}", prefix.display()))?;
    let lock = File::create(prefix.with_added_extension("lock"))?;
    lock.lock()?;
    if !complete.exists() {
        eprintln!("Installing {package} {version} in {}", prefix.display());
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]);
        command::output(npm.arg(&prefix).arg(format!("{package}@{version}")))?;
        File::create(complete)?;
    }
    Ok(prefix.join("node_modules").join(package))
}
