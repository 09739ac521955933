//! Tests of the `leet` command that need nothing of Linux.

mod web;
#[cfg(windows)]
mod windows;

use std::path::Path;
use std::process::Command;

fn leet(folder: &Path, arguments: &[&str]) -> Command {
    let mut leet = Command::new(env!("CARGO_BIN_EXE_leet"));
    leet.args(arguments).current_dir(folder).env("NO_COLOR", "1").env_remove("GITHUB_ACTIONS");
    leet
}

/// Gives what it has said.
#[track_caller]
fn exits(code: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}
