//! Takes one session from the reset, through the choice of a driver, to its end.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use leet_locate::ObjectMap;
use leet_model::{AppId, Driver, DriverError, Interrupt, Needs, Snapshot, Writes};
use leet_rules::RuleBase;
use leet_run::{Blame, Problem};
use leet_session::{Halt, Oracle, Plan, Probing, Session};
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
    /// Replays a script, then runs the probes that were due.
    pub fn run(&self, plan: &Plan, output: &mut Output) -> Result<(), Problem> {
        // A run that is not saved keeps its repro scripts only while they are confirmed.
        let temporary =
            output.repro_folder().is_none().then(tempfile::tempdir).and_then(Result::ok);
        let folder = output
            .repro_folder()
            .or(temporary.as_ref().map(|folder| folder.path().to_owned()))
            .unwrap_or_default();
        self.session(plan, None, output, |oracle| {
            let launch = || {
                Ok(Box::new(start(
                    self.options.reset.as_deref(),
                    self.web(plan, self.options.writes()),
                )?) as Box<dyn Driver>)
            };
            let (settings, deadline) =
                (self.options.settings(false), Instant::now() + self.options.probe_budget());
            leet_session::probe(
                oracle,
                plan,
                &Probing { launch: &launch, settings, deadline, folder },
            )
        })
        .map(drop)
    }

    /// Replays a script, and gives its text with healed targets and its map, if the app was started.
    pub fn repair(
        &self,
        plan: &Plan,
        output: &mut Output,
    ) -> Result<Option<(String, ObjectMap)>, Problem> {
        self.replay(
            plan,
            None,
            output,
            |oracle| oracle.with_survey(plan),
            |oracle, result| oracle.end(result).map(|()| oracle.repaired(plan)),
        )
    }

    /// Replays the steps above line `until`, or all, and then lets `afterwards` use the oracle.
    /// Gives the last snapshot, if the app was started.
    pub fn session(
        &self,
        plan: &Plan,
        until: Option<usize>,
        output: &mut Output,
        afterwards: impl FnOnce(&mut Oracle<'_>) -> Result<(), Halt>,
    ) -> Result<Option<Snapshot>, Problem> {
        self.replay(
            plan,
            until,
            output,
            |oracle| oracle.with_agenda(),
            |oracle, result| {
                let result = result.and_then(|()| afterwards(oracle));
                oracle.end(result).map(|()| oracle.snapshot().clone())
            },
        )
    }

    fn replay<T>(
        &self,
        plan: &Plan,
        until: Option<usize>,
        output: &mut Output,
        prepare: impl FnOnce(Oracle<'_>) -> Oracle<'_>,
        end: impl FnOnce(&mut Oracle<'_>, Result<(), Halt>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        let driver = match start(self.options.reset.as_deref(), self.web(plan, Writes::Allowed)) {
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
        let oracle = prepare(Oracle::new(self.rules, self.rules.needs(), Some(output)));
        let mut session =
            Session::new(Box::new(driver), oracle, self.options.settings(self.verify));
        let result = leet_session::replay(&mut session, plan, until);
        end(&mut session.close(), result).map(Some)
    }

    fn web(&self, plan: &Plan, writes: Writes) -> WebOptions {
        let mode = Mode::Replay { environment: plan.environment(), headed: self.options.headed };
        WebOptions {
            needs: self.rules.needs(),
            writes,
            may_limit_writes: plan.has_map() && !self.options.no_heal,
            ..web_options(mode, &self.options.timing, self.interrupt)
        }
    }
}

pub fn web_options(mode: Mode, timing: &Timing, interrupt: &Interrupt) -> WebOptions {
    WebOptions {
        app: AppId::default(),
        mode,
        needs: Needs::empty(),
        writes: Writes::Allowed,
        may_limit_writes: false,
        hang_deadline: timing.hang_deadline(),
        interrupt: interrupt.clone(),
    }
}

/// Puts the app's data back while the browser starts.
pub fn start(reset: Option<&str>, options: WebOptions) -> Result<WebDriver, Halt> {
    let interrupt = &options.interrupt.clone();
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
