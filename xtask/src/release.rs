//! Builds `leet` as users get it.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{command, paths};

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

pub fn build() -> Result<PathBuf> {
    executable("leet")
}

/// These commands with optimisation, for timing LEET's libraries.
pub fn xtask() -> Result<Command> {
    executable("xtask").map(Command::new)
}

fn executable(name: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--release", "--package", name]);
    cargo.arg("--message-format=json-render-diagnostics");
    let messages = command::output(cargo.current_dir(paths::root()).stderr(Stdio::inherit()))?;
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let mut executables = artifacts.map(|artifact| artifact.executable);
    executables
        .find(|path| path.file_stem() == Some(name.as_ref()))
        .context("cargo built no executable")
}
