//! Takes one session from its start to its end.

use std::path::PathBuf;
use std::time::Instant;

use leet_model::{DriverError, Interrupt, Snapshot, Writes};
use leet_rules::RuleBase;
use leet_run::{Blame, Problem};
use leet_session::{Apps, Exploring, Halt, Oracle, Plan, Probing, Repaired, Session};
use leet_web::Spare;
use tempfile::TempDir;

use crate::launch::{Launch, Purpose};
use crate::options::Replay;
use crate::output::Output;

#[derive(Clone)]
pub struct Runner<'a> {
    pub options: &'a Replay,
    pub rules: &'a RuleBase,
    pub verify: bool,
    pub interrupt: &'a Interrupt,
    pub spare: Spare,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Replay, rules: &'a RuleBase, interrupt: &'a Interrupt) -> Self {
        Self { options, rules, verify: false, interrupt, spare: Spare::default() }
    }

    /// Replays a script, then runs the probes that were due.
    pub fn run(&self, plan: &Plan, output: &mut Output) -> Result<(), Problem> {
        let (folder, _temporary) = repro_folder(output);
        self.session(plan, None, output, |oracle| self.probe(oracle, plan, folder)).map(drop)
    }

    /// The same for steps that come one by one, and that `steps` adds to the plan.
    pub fn drive(
        &self,
        mut plan: Plan,
        output: &mut Output,
        steps: impl FnOnce(&mut Session<'_>, &mut Plan) -> Result<(), Halt>,
    ) -> Result<(), Problem> {
        let (folder, _temporary) = repro_folder(output);
        let Some(driver) = self.start(self.clean_launch(output), &plan, output)? else {
            return Ok(());
        };
        let oracle = Oracle::new(self.rules, self.rules.needs(), Some(output)).with_agenda();
        let mut session =
            Session::new(Box::new(driver), oracle, self.options.settings(self.verify));
        let result = steps(&mut session, &mut plan);
        let mut oracle = session.close();
        let result = result.and_then(|()| self.probe(&mut oracle, &plan, folder));
        oracle.end(result)
    }

    fn probe(&self, oracle: &mut Oracle<'_>, plan: &Plan, folder: PathBuf) -> Result<(), Halt> {
        let launch = |more| self.launch(self.options.writes()).start_with(plan, more);
        let (settings, deadline) =
            (self.options.settings(false), Instant::now() + self.options.probe_budget());
        leet_session::probe(oracle, plan, &Probing { launch: &launch, settings, deadline, folder })
    }

    /// Replays a script under the guard on writes, goes on from its states, and shrinks the findings of both.
    pub fn explore(
        &self,
        plan: &Plan,
        mut exploring: Exploring<'_>,
        output: &mut Output,
    ) -> Result<(), Problem> {
        let ((folder, _temporary), needs) =
            (repro_folder(output), self.rules.needs() | output.needs);
        let first = Launch { needs, ..self.launch(self.options.writes()) };
        let explore = |oracle: &mut Oracle<'_>, ended| {
            exploring.origins = oracle.origins(plan);
            exploring.stops_writes = self.options.writes() != Writes::Allowed;
            let origins = Some(exploring.origins.clone());
            let later =
                || Launch { needs, origins: origins.clone(), ..self.launch(self.options.writes()) };
            let launch = |more| later().start_with(plan, more);
            let probing = Probing {
                launch: &launch,
                settings: self.options.settings(false),
                deadline: Instant::now(),
                folder,
            };
            let result = leet_session::explore(oracle, plan, ended, &exploring, probing);
            oracle.end(result)
        };
        self.replay(first, plan, None, output, |oracle| oracle.with_memory(), explore).map(drop)
    }

    /// Replays a script, and repairs it if the app was started.
    pub fn repair(&self, plan: &Plan, output: &mut Output) -> Result<Option<Repaired>, Problem> {
        self.replay(
            self.clean_launch(output),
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
            self.clean_launch(output),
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
        launch: Launch<'_>,
        plan: &Plan,
        until: Option<usize>,
        output: &mut Output,
        prepare: impl FnOnce(Oracle<'_>) -> Oracle<'_>,
        end: impl FnOnce(&mut Oracle<'_>, Result<(), Halt>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        let Some(driver) = self.start(launch, plan, output)? else { return Ok(None) };
        let panel = output.panel.clone();
        let oracle = prepare(Oracle::new(self.rules, self.rules.needs(), Some(output)));
        let mut session =
            Session::new(Box::new(driver), oracle, self.options.settings(self.verify))
                .with_panel(panel.as_deref().map(|panel| panel as _));
        let result = leet_session::replay(&mut session, plan, until);
        let is_alive =
            matches!(result, Ok(()) | Err(Halt::Problem(Problem { blame: Blame::Script, .. })));
        let result = result.and(if is_alive { session.retake_screenshots() } else { Ok(()) });
        end(&mut session.close(), result).map(Some)
    }

    /// `None` if the session is over before it has begun.
    fn start(
        &self,
        launch: Launch<'_>,
        plan: &Plan,
        output: &mut Output,
    ) -> Result<Option<Apps>, Problem> {
        match output.serve(plan, self.interrupt).and_then(|()| launch.start(plan)) {
            Ok(driver) => Ok(Some(driver)),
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
                output.abandon(problem, self.interrupt.is_raised()).map(|()| None)
            }
        }
    }

    fn clean_launch(&self, output: &Output) -> Launch<'_> {
        let launch = self.launch(Writes::Allowed);
        Launch { needs: launch.needs | output.needs, ..launch }
    }

    fn launch(&self, writes: Writes) -> Launch<'_> {
        Launch {
            purpose: Purpose::Replay { headed: self.options.headed },
            needs: self.rules.needs() | self.options.needs,
            driver: self.options.driver.as_ref(),
            writes,
            heals: !self.options.no_heal,
            origins: None,
            grid: self.options.grid.as_ref(),
            spare: self.spare.clone(),
            reset: self.options.reset.as_deref(),
            timing: &self.options.timing,
            interrupt: self.interrupt,
        }
    }
}

/// A run that is not saved keeps its repro scripts only while they are confirmed.
fn repro_folder(output: &Output) -> (PathBuf, Option<TempDir>) {
    let temporary = output.repro_folder().is_none().then(tempfile::tempdir).and_then(Result::ok);
    let folder =
        output.repro_folder().or(temporary.as_ref().map(|folder| folder.path().to_owned()));
    (folder.unwrap_or_default(), temporary)
}
