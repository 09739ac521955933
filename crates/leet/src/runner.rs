//! Takes one session from the reset, through the choice of a driver, to its end.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use leet_model::{AppId, DriverError, Interrupt, Snapshot};
use leet_rules::RuleBase;
use leet_run::{Blame, Problem};
use leet_session::{Halt, Plan, Session};
use leet_web::{Mode, WebDriver, WebOptions};

use crate::options::{Replay, Timing};
use crate::output::Output;

const RESET_LINES_SHOWN: usize = 10;
/// What a shell exits with when it cannot find or run the command.
const NO_SUCH_COMMAND: [i32; 2] = [126, 127];

pub struct Runner<'a> {
    pub options: &'a Replay,
    pub rules: &'a RuleBase,
    pub verify: bool,
    pub interrupt: &'a Interrupt,
}

impl Runner<'_> {
    /// Replays the steps above line `until`, or all. Gives the last snapshot, if the app was started.
    pub fn replay(
        &self,
        plan: &Plan,
        until: Option<usize>,
        output: &mut Output,
    ) -> Result<Option<Snapshot>, Problem> {
        let Replay { reset, headed, timing, .. } = self.options;
        let mode = Mode::Replay { environment: plan.environment(), headed: *headed };
        let driver = match start(reset.as_deref(), mode, timing, self.interrupt) {
            Ok(driver) => driver,
            Err(halt) => {
                let place = match &halt {
                    Halt::Driver(DriverError::UnknownSetting { value, .. }) => {
                        plan.place_of_setting(value)
                    }
                    _ => None,
                };
                let mut problem = halt
                    .into_problem()
                    .map(|problem| Problem { place: place.map(Box::new), ..problem });
                problem.iter_mut().for_each(|problem| plan.redact(problem));
                return output.abandon(problem, self.interrupt.is_raised()).map(|()| None);
            }
        };
        let mut session =
            Session::new(Box::new(driver), self.rules, timing.settings(self.verify), output);
        let result = leet_session::replay(&mut session, plan, until);
        session.end(result).map(Some)
    }
}

/// Puts the app's data back while the browser starts.
pub fn start(
    reset: Option<&str>,
    mode: Mode,
    timing: &Timing,
    interrupt: &Interrupt,
) -> Result<WebDriver, Halt> {
    let options = WebOptions {
        app: AppId::default(),
        mode,
        hang_deadline: timing.hang_deadline(),
        interrupt: interrupt.clone(),
    };
    std::thread::scope(|scope| {
        let resetting = reset.map(|command| scope.spawn(|| run_reset(command, interrupt)));
        let driver = WebDriver::launch(options);
        resetting.map_or(Ok(()), |thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        Ok(driver?)
    })
}

fn run_reset(command: &str, interrupt: &Interrupt) -> Result<(), Halt> {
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
