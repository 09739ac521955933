//! What a Rust test calls. It runs sessions as the commands do, and prints nothing.

mod app;
mod report;
mod rule;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use leet_model::{Driver, DriverError, Interrupt, Needs};
use leet_report::Detail;
use leet_rules::{Rule, RuleBase};
use leet_run::{Blame, Entry, Problem};
use leet_session::Plan;

pub use self::app::{App, Text, secret};
pub use self::report::{Error, Report, Result};
pub use self::rule::{after_each_step, for_each};
use crate::commands::run::{replay, undecided};
use crate::options::Run;
use crate::output::Output;
use crate::runner::Runner;
use crate::suite::{Address, Sessions, choose};

/// What messages and reports call a session that has no script.
const SESSION: &str = "session";

/// The options of a run. Like the command line, it takes what they leave open from a `leet.toml` in the current folder.
#[derive(Default)]
#[must_use]
pub struct Leet {
    options: Run,
    rules: Vec<Rule>,
    base_url: Option<String>,
}

impl Leet {
    /// With the default rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rule written in Rust.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// Adds a rule file, or a folder of them.
    pub fn rules(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.rules.files.push(path.into());
        self
    }

    /// Checks only the rules and packs that are selected.
    pub fn select(mut self, id: &str) -> Self {
        self.options.rules.select.push(id.to_owned());
        self
    }

    /// Leaves a rule or pack out.
    pub fn ignore(mut self, id: &str) -> Self {
        self.options.rules.ignore.push(id.to_owned());
        self
    }

    /// Replaces the address on the `app` line.
    pub fn base_url(self, address: &str) -> Self {
        Self { base_url: Some(address.to_owned()), ..self }
    }

    /// How long a step waits for its target, and for the app to settle.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.options.replay.timing.timeout = Some(time);
        self
    }

    /// A shell command that puts the app's data back, before each session and each fresh start of a probe.
    pub fn reset(mut self, command: &str) -> Self {
        self.options.replay.reset = Some(command.to_owned());
        self
    }

    /// Lets probes change the app's data, though nothing puts it back.
    pub fn allow_writes(mut self) -> Self {
        self.options.replay.allow_writes = true;
        self
    }

    /// Shows the app.
    pub fn headed(mut self) -> Self {
        (self.options.replay.headed, self.options.no_panel) = (true, true);
        self
    }

    /// The run's folder. Without this it is a new one under `.leet/`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.outputs.out = Some(folder.into());
        self
    }

    /// Reads facts that cost time at every step. A step of a [`Self::session`] that lacks one says so.
    pub fn needing(mut self, needs: Needs) -> Self {
        self.options.replay.needs |= needs;
        self
    }

    /// Drives each `app desktop "TEXT"` with a driver of your own, which `start` makes of that text.
    pub fn driver<D: Driver + 'static>(
        mut self,
        start: impl Fn(&str) -> std::result::Result<D, DriverError> + Send + Sync + 'static,
    ) -> Self {
        self.options.replay.driver = Some(Arc::new(move |text| Ok(Box::new(start(text)?))));
        self
    }

    /// Replays a script, or those in a folder, as `leet run` does with one job and no retries.
    ///
    /// # Errors
    /// Wherever `leet run` would not exit with 0.
    pub fn run(mut self, path: impl Into<PathBuf>) -> Result<Report> {
        let choice = &choose(&[path.into()], &self.options.suite, None)?;
        let (rules, mut output) = self.prepare()?;
        let (Run { suite, replay: options, rules: chosen, .. }, interrupt) =
            (&self.options, &Interrupt::default());
        let sessions = Sessions { choice, suite, replay: options, rules: chosen, interrupt };
        sessions.in_turn(&rules, &mut output, &|at, runner, output| {
            replay(&choice.scripts[at].name, runner, output)
        })?;
        self.conclude(output)
    }

    /// Starts the app that `settings` name, lets `steps` work on it, and then runs the probes that were due.
    /// `settings` are the lines of a script above its steps.
    ///
    /// # Errors
    /// If a step fails, even where `steps` ignores that, or if a rule finds an error.
    pub fn session(
        mut self,
        settings: &str,
        steps: impl FnOnce(&mut App<'_, '_>) -> Result,
    ) -> Result<Report> {
        let (rules, mut output) = self.prepare()?;
        let replay = &self.options.replay;
        let plan = Plan::new(SESSION, settings, replay.base(), |name| std::env::var(name).ok())?;
        let interrupt = Interrupt::default();
        let runner = Runner::new(replay, &rules, &interrupt);
        let needs = rules.needs() | replay.needs | plan.needs();
        output.log(&Entry::Session { script: SESSION.to_owned() })?;
        let mut own = Ok(());
        runner.drive(plan, &mut output, |session, plan| {
            let mut app = App::new(session, plan, needs);
            own = steps(&mut app);
            app.end()
        })?;
        self.conclude(output).and_then(|report| own.map(|()| report))
    }

    fn prepare(&mut self) -> Result<(RuleBase, Output)> {
        let parse = |address: &String| {
            Address::parse(address).map_err(|cause| {
                Problem::new(Blame::Input, format!("the base URL is not an address: {cause}"))
            })
        };
        self.options.replay.base_url = self.base_url.as_ref().map(parse).transpose()?;
        crate::config::apply_to_run(&mut self.options)?;
        let rules =
            crate::rule_base::chosen_with(&self.options.rules, std::mem::take(&mut self.rules))?;
        let output = Output::create(&self.options.outputs, &rules, rules.needs(), Detail::Nothing)?;
        Ok((rules, output))
    }

    fn conclude(self, mut output: Output) -> Result<Report> {
        output.finish(false)?;
        let problems = undecided(&output.results, &self.options.rules.select);
        let folder = output.folder().map(PathBuf::from).unwrap_or_default();
        Report { results: output.results, folder }.unless(problems)
    }
}
