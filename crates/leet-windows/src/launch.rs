//! How an app comes up or fails to, and how it ends.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use leet_model::{DriverError, Event, Observation};
use leet_process::Group;

use crate::WindowsDriver;
use crate::settle::TICK;

/// An app may take this many times longer to start than a step may.
const START_PATIENCE: u32 = 6;
const LONGEST_DYING: Duration = Duration::from_secs(1);
const ELEVATION_REQUIRED: i32 = 740;
const ELEVATED: &str = "Windows lets no program read or drive one that runs as administrator; start LEET as administrator too";

pub struct App {
    pub group: Group,
    has_vanished: bool,
}

fn cannot_start(error: io::Error) -> DriverError {
    let help = (error.raw_os_error() == Some(ELEVATION_REQUIRED)).then(|| ELEVATED.to_owned());
    DriverError::Failed { cause: format!("cannot start the app: {error}"), help }
}

/// `cmd` would hand a program that needs an administrator to a service, which starts it outside the job.
fn command(line: &str) -> Command {
    let quoted = line.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let (program, arguments) = quoted.or(line.split_once(' ')).unwrap_or((line, ""));
    let is_program = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"))
    };
    match which::which(program)
        .ok()
        .filter(|path| is_program(path) && !line.contains(['&', '|', '<', '>', '%']))
    {
        Some(path) => {
            let mut command = Command::new(path);
            command.raw_arg(arguments.trim_start());
            command
        }
        None => leet_process::shell(line),
    }
}

impl App {
    pub fn new() -> Result<Self, DriverError> {
        Group::new(None).map(|group| Self { group, has_vanished: false }).map_err(cannot_start)
    }

    pub fn has_started(&self) -> bool {
        !self.group.members.is_empty()
    }

    /// A launcher may end well, and leave the app running.
    fn ending(&mut self) -> Option<ExitStatus> {
        let status = self.group.members.first_mut()?.try_wait().ok()??;
        (!status.success() || self.group.processes().is_empty()).then_some(status)
    }
}

impl WindowsDriver {
    /// Starts the app, and waits for its first window.
    pub(crate) fn start(&mut self) -> Result<(), DriverError> {
        let mut command = command(self.options.command.trim());
        command.envs(self.options.variables.clone()).stdout(Stdio::null()).stderr(Stdio::null());
        self.app.group.spawn(&mut command).map_err(cannot_start)?;
        let (start, deadline) = (Instant::now(), self.options.timeout * START_PATIENCE);
        while self.toplevels().is_empty() {
            self.pump(TICK)?;
            let (cause, help) = match self.app.ending() {
                Some(status) if status.success() => (
                    "ended before it showed a window".to_owned(),
                    "an app from the Store, or one that was already open, runs outside the processes that LEET starts",
                ),
                Some(status) => (
                    format!("ended with {status} before it showed a window"),
                    "run the command by itself to see why",
                ),
                None if start.elapsed() > deadline => (
                    format!("showed no window in {} s", deadline.as_secs()),
                    "raise --timeout; and if it has asked for an administrator, start LEET as one too",
                ),
                None => continue,
            };
            return Err(DriverError::Failed {
                cause: format!("`{}` {cause}", self.options.command),
                help: Some(help.to_owned()),
            });
        }
        Ok(())
    }

    /// An app that ends well has only closed its windows.
    pub(crate) fn check_life(&mut self) -> Result<(), DriverError> {
        // Its windows go some time before it has ended.
        if !self.app.has_vanished && self.app.has_started() && self.toplevels().is_empty() {
            self.app.group.wait(LONGEST_DYING);
        }
        self.app.has_vanished = self.tree.snapshot.is_empty();
        match self.app.ending() {
            Some(status) if !status.success() => {
                self.stream.push(Observation::Event(Event::Crashed {
                    cause: format!("the app ended with {status}"),
                }));
                Err(DriverError::Stopped)
            }
            Some(_) if self.is_recording => Err(DriverError::Closed),
            _ => Ok(()),
        }
    }
}
