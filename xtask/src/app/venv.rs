//! Python environments, one for each pinned package.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{command, paths};

/// Installs the package unless it is there already, and returns its environment's interpreter.
pub fn install(package: &str, version: &str) -> Result<PathBuf> {
    let apps = paths::installed_apps();
    let venv = apps.join(format!("{package}-{version}"));
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    // Written last, so that an interrupted install is made again.
    let complete = venv.join("complete");

    // Tests ask at the same time, from threads and from processes.
    fs::create_dir_all(&apps).with_context(|| format!("cannot create {}", apps.display()))?;
    let lock = File::create(venv.with_added_extension("lock"))?;
    lock.lock()?;
    if complete.exists() && python.exists() {
        return Ok(python);
    }

    eprintln!("Installing {package} {version} in {}", venv.display());
    command::output(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&venv))
        .context("Python 3 with venv is needed; on Debian, install python3-venv")?;
    let requirement = format!("{package}=={version}");
    command::output(Command::new(&python).args(["-m", "pip", "install", "--quiet", &requirement]))?;
    File::create(complete)?;
    Ok(python)
}
