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
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--release", "--package", "leet", "--bin", "leet"]);
    cargo.arg("--message-format=json-render-diagnostics");
    let messages = command::output(cargo.current_dir(paths::root()).stderr(Stdio::inherit()))?;
    let artifact = messages.lines().rev().find_map(|line| serde_json::from_str(line).ok());
    let Artifact { executable } = artifact.context("cargo built no executable")?;
    Ok(executable)
}
