//! The half of the step loop that replay and recording share: take in the stream, then check the rules.

use std::time::{Duration, Instant};

use leet_locate::{Finder, Identities};
use leet_model::{
    Changes, Driver, DriverError, Finding, Input, Observation, Patience, Severity, Snapshot,
    WidgetSummary,
};
use leet_rules::{Checker, Failure, RuleBase};
use leet_run::{Blame, Entry, Log, Problem, StepOutcome, StepResult};
use rustc_hash::FxHashMap;

use crate::redact::Redactor;

/// Debounces and entrance delays are shorter than this, and the timers that hide messages longer.
const LONGEST_TIMER: Duration = Duration::from_millis(600);
/// After typing, a page may wait this long for more keys before it acts.
pub(crate) const LONGEST_DEBOUNCE: Duration = Duration::from_secs(1);
const DIFFERENCES_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct Settings {
    /// How long a step waits for its target, and again for the app to settle.
    pub timeout: Duration,
    /// Compare the mirror and the network with a full re-read after every step.
    pub verify: bool,
}

/// Why a session ends before its last step.
#[derive(Debug)]
pub enum Halt {
    Problem(Problem),
    /// A fatal finding, which is already in the log.
    Fatal,
    Driver(DriverError),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<DriverError> for Halt {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl Halt {
    /// What to tell the user, if a finding or the user's own interrupt does not already say it.
    pub fn into_problem(self) -> Option<Problem> {
        let error = match self {
            Self::Problem(problem) => return Some(problem),
            Self::Fatal | Self::Driver(DriverError::Interrupted) => return None,
            Self::Driver(error) => error,
        };
        let (blame, help) = match &error {
            DriverError::Stopped => (Blame::App, None),
            DriverError::UnexpectedDialog(_) => {
                (Blame::Script, Some("no step can answer a dialog, so it was dismissed"))
            }
            DriverError::UnknownSetting { .. } => (
                Blame::Input,
                Some(r#"write them like locale "en-GB" and timezone "Europe/London""#),
            ),
            DriverError::Unreachable { .. } => {
                (Blame::Surroundings, Some("start the app, or check its address"))
            }
            DriverError::Failed { help, .. } => (Blame::Surroundings, help.as_deref()),
            DriverError::Closed | DriverError::Interrupted => (Blame::Surroundings, None),
        };
        Some(Problem { help: help.map(str::to_owned), ..Problem::new(blame, error.to_string()) })
    }
}

/// One pass through an app.
pub struct Session<'a> {
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) settings: Settings,
    pub(crate) snapshot: Snapshot,
    pub(crate) redactor: Redactor,
    /// The variable that the current step types.
    pub(crate) typing: Option<String>,
    changes: Changes,
    rules: &'a RuleBase,
    checker: Checker<'a>,
    identities: Identities,
    /// Each finding's number, by its rule and key.
    findings: FxHashMap<(usize, String), usize>,
    log: &'a mut dyn Log,
}

/// What one check of the rules found.
pub(crate) struct Checked {
    new: Vec<Finding>,
    shown: Vec<usize>,
}

impl<'a> Session<'a> {
    pub fn new(
        driver: Box<dyn Driver>,
        rules: &'a RuleBase,
        settings: Settings,
        log: &'a mut dyn Log,
    ) -> Self {
        Self {
            driver,
            settings,
            snapshot: Snapshot::default(),
            redactor: Redactor::default(),
            typing: None,
            changes: Changes::default(),
            rules,
            checker: Checker::new(rules),
            identities: Identities::default(),
            findings: FxHashMap::default(),
            log,
        }
    }

    /// Closes the app and the session's part of the log, and gives the last snapshot.
    pub fn end(mut self, result: Result<(), Halt>) -> Result<Snapshot, Problem> {
        let interrupted = matches!(result, Err(Halt::Driver(DriverError::Interrupted)));
        if let Some(mut problem) = result.err().and_then(Halt::into_problem) {
            problem.map_texts(|text| self.redactor.redact(text));
            self.write(&Entry::Problem(problem))?;
        }
        self.write(&Entry::End { tallies: self.checker.tallies().to_vec(), interrupted })?;
        Ok(self.snapshot)
    }

    pub(crate) fn patience(&self) -> Patience {
        Patience {
            deadline: self.settings.timeout,
            longest_timer: LONGEST_TIMER,
            earlier_timers: false,
        }
    }

    pub(crate) fn write(&mut self, entry: &Entry) -> Result<(), Problem> {
        self.log.write(entry).map_err(|error| {
            Problem::new(Blame::Surroundings, format!("cannot save the run: {error}"))
        })
    }

    /// Redacts, stores and applies one observation. Input is handed back instead.
    pub(crate) fn absorb(&mut self, observation: Observation) -> Result<Option<Input>, Problem> {
        let redact = |text: &mut String| self.redactor.redact(text);
        let entry = match observation {
            Observation::Input(input) => return Ok(Some(input)),
            Observation::Delta(mut delta) => {
                if !self.redactor.is_empty() {
                    delta.changed.iter_mut().flat_map(|widget| widget.texts_mut()).for_each(redact);
                }
                Entry::Delta(delta)
            }
            Observation::Event(mut event) => {
                for text in event.texts_mut() {
                    redact(text);
                    if let Some(variable) = &self.typing {
                        self.redactor.redact_beginnings(variable, text);
                    }
                }
                Entry::Event(event)
            }
        };
        self.write(&entry)?;
        match entry {
            Entry::Delta(delta) => self.snapshot.apply(delta, &mut self.changes),
            Entry::Event(event) => self.snapshot.events.push(event),
            _ => {}
        }
        Ok(None)
    }

    /// Takes in the whole stream of a driver that no hand works on.
    pub(crate) fn catch_up(&mut self) -> Result<(), Problem> {
        self.driver
            .take()
            .into_iter()
            .try_for_each(|observation| self.absorb(observation).map(drop))
    }

    pub(crate) fn has_unchecked(&self) -> bool {
        !self.changes.0.is_empty() || !self.snapshot.events.is_empty()
    }

    /// Checks the rules, then logs the step, which began at `start`, and what the rules found.
    pub(crate) fn end_step(
        &mut self,
        line: usize,
        text: &str,
        outcome: StepOutcome,
        busy: Vec<String>,
        start: Instant,
    ) -> Result<(), Halt> {
        let checked = self.check();
        let ms = (start.elapsed().as_secs_f64() * 1e5).round() / 100.0;
        let mut step = StepResult { line, text: text.to_owned(), outcome, ms, busy };
        [&mut step.text]
            .into_iter()
            .chain(&mut step.busy)
            .for_each(|text| self.redactor.redact(text));
        self.write(&Entry::Step(step))?;
        self.report(line, checked)
    }

    pub(crate) fn check(&mut self) -> Checked {
        let failures = self.checker.check(&self.snapshot, std::mem::take(&mut self.changes));
        self.snapshot.events.clear();
        self.identities.forget_removed(&self.snapshot);
        let finder = Finder::new(&self.snapshot);
        let mut checked = Checked { new: Vec::new(), shown: Vec::new() };
        for Failure { rule, widget, key, message } in failures {
            let widget = widget.and_then(|handle| self.snapshot.get(handle));
            let key = widget.map(|widget| self.identities.key(widget)).unwrap_or_default() + &key;
            let next = self.findings.len();
            let number = *self.findings.entry((rule, key.clone())).or_insert(next);
            checked.shown.push(number);
            if number < next {
                continue;
            }
            let widget = widget.map(|widget| WidgetSummary {
                role: widget.role.to_string(),
                name: widget
                    .name
                    .clone()
                    .unwrap_or_else(|| leet_locate::label(widget).into_owned()),
                id: widget.id.clone(),
                target: finder.describe(widget).to_string(),
            });
            let message = widget
                .as_ref()
                .map_or(message.clone(), |widget| format!("{} {message}", widget.target));
            let info = &self.rules.rules()[rule].info;
            let address = self.snapshot.address().map(str::to_owned);
            checked.new.push(Finding {
                rule: info.id.clone(),
                severity: info.severity,
                message,
                widget,
                key,
                address,
            });
        }
        checked
    }

    pub(crate) fn report(&mut self, line: usize, checked: Checked) -> Result<(), Halt> {
        let is_fatal = checked.new.iter().any(|finding| finding.severity == Severity::Fatal);
        for finding in checked.new {
            self.write(&Entry::Finding(finding))?;
        }
        self.write(&Entry::Check { line, findings: checked.shown })?;
        if is_fatal { Err(Halt::Fatal) } else { Ok(()) }
    }

    /// The test mode: the mirror and the network must never differ from reading everything afresh.
    pub(crate) fn verify(&mut self, line: usize) -> Result<(), Halt> {
        let Some(audit) = self.driver.audit() else { return Ok(()) };
        let mut differences = audit.disagreements()?;
        let full = audit.read_all()?;
        self.catch_up()?;
        for widget in full.widgets() {
            let mut read = widget.data().clone();
            read.texts_mut().for_each(|text| self.redactor.redact(text));
            let kept = self.snapshot.get(read.handle).map(|kept| kept.data());
            if kept != Some(&read) {
                differences.push(format!("the mirror has {kept:?}\nand a full read has {read:?}"));
            }
        }
        if full.len() != self.snapshot.len() {
            differences.push(format!(
                "the mirror has {} widgets and a full read has {}",
                self.snapshot.len(),
                full.len()
            ));
        }
        if self.has_unchecked() {
            let checked = self.check();
            self.report(line, checked)?;
        }
        if !self.checker.agrees_with_naive(&self.snapshot) {
            differences
                .push("the network's verdicts are not those of checking every widget".to_owned());
        }
        if differences.is_empty() {
            return Ok(());
        }
        let message = format!(
            "LEET's view of the app differs from a full read in {} places",
            differences.len()
        );
        let problem = Problem::new(Blame::Surroundings, message).help("this is a fault in LEET");
        Err(problem.notes(differences.into_iter().take(DIFFERENCES_SHOWN)).into())
    }
}
