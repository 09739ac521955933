//! Runs the user's own commands.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use leet_model::{DriverError, Interrupt};
use leet_run::{Blame, Problem};
use leet_session::Halt;

const LINES_SHOWN: usize = 10;

/// `option` is the one that gave it. Gives all that it has printed.
pub fn run(option: &str, command: &str, interrupt: &Interrupt) -> Result<String, Halt> {
    let failure = |error: std::io::Error| {
        Problem::new(Blame::Surroundings, format!("cannot run the {option} command: {error}"))
    };
    // A pipe would stay open for as long as any server that the command starts.
    let mut said = tempfile::tempfile().map_err(failure)?;
    let mut shell = leet_process::shell(command);
    shell.stdin(Stdio::null());
    shell.stdout(said.try_clone().map_err(failure)?).stderr(said.try_clone().map_err(failure)?);
    let mut child = leet_process::spawn(&mut shell).map_err(failure)?;
    let status = loop {
        if interrupt.is_raised() {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(DriverError::Interrupted.into());
        }
        match child.try_wait().map_err(failure)? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    let said = text_of(&mut said).map_err(failure)?;
    if status.success() { Ok(said) } else { Err(failed(option, status, &said).into()) }
}

pub fn text_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn failed(option: &str, status: ExitStatus, said: &str) -> Problem {
    let lines: Vec<_> = said.lines().map(str::to_owned).collect();
    let is_mistyped =
        status.code().is_some_and(|code| leet_process::NO_SUCH_COMMAND.contains(&code));
    let blame = if is_mistyped { Blame::Input } else { Blame::Surroundings };
    Problem::new(blame, format!("the {option} command failed with {status}"))
        .notes(lines[lines.len().saturating_sub(LINES_SHOWN)..].to_vec())
        .help("run it by itself to see why")
}
