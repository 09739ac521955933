//! The user's command that puts the app's data back.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use leet_model::{DriverError, Interrupt};
use leet_run::{Blame, Problem};
use leet_session::Halt;

const RESET_LINES_SHOWN: usize = 10;
/// What a shell exits with when it cannot find or run the command.
const NO_SUCH_COMMAND: [i32; 2] = [126, 127];

pub fn run(command: &str, interrupt: &Interrupt) -> Result<(), Halt> {
    let failure = |error: std::io::Error| {
        Problem::new(Blame::Surroundings, format!("cannot run the --reset command: {error}"))
    };
    // A pipe would stay open for as long as any server that the command starts.
    let mut said = tempfile::tempfile().map_err(failure)?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]).stdin(Stdio::null());
    shell.stdout(said.try_clone().map_err(failure)?).stderr(said.try_clone().map_err(failure)?);
    let mut child = shell.spawn().map_err(failure)?;
    let status = loop {
        if interrupt.is_raised() {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(DriverError::Interrupted.into());
        }
        match child.try_wait().map_err(failure)? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    let mut bytes = Vec::new();
    said.rewind().and_then(|()| said.read_to_end(&mut bytes)).map_err(failure)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let is_mistyped = status.code().is_some_and(|code| NO_SUCH_COMMAND.contains(&code));
    let problem = Problem::new(
        if is_mistyped { Blame::Input } else { Blame::Surroundings },
        format!("the --reset command failed with {status}"),
    );
    Err(problem
        .notes(lines[lines.len().saturating_sub(RESET_LINES_SHOWN)..].to_vec())
        .help("run it by itself to see why")
        .into())
}
