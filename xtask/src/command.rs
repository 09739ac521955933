//! Runs other programs, with errors that say which one failed and why.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

/// Runs the command to its end and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    successful(command, &output)
}

pub fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

/// Returns what a finished command printed, or an error if it failed.
pub fn successful(command: &Command, output: &Output) -> Result<String> {
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    let status = output.status;
    ensure!(status.success(), "`{}` failed ({status})\n{stdout}{stderr}", shell_line(command));
    Ok(stdout.into_owned())
}

/// The program and its arguments, quoted for `sh`. The environment, which may hold a password, is
/// left out.
pub fn shell_line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).expect("a command's words hold no NUL")
}
