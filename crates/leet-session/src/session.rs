use std::time::{Duration, Instant};

use leet_model::{Driver, Patience, Snapshot};
use leet_run::{Blame, Heal, Problem};

use crate::{Halt, Oracle, Panel};

/// Debounces and entrance delays are shorter than this, and the timers that hide messages longer.
const LONGEST_TIMER: Duration = Duration::from_millis(600);
/// After typing, a page may wait this long for more keys before it acts.
pub(crate) const LONGEST_DEBOUNCE: Duration = Duration::from_secs(1);
/// How long a banner may take to show, or a double to go, once the app has otherwise settled.
pub(crate) const LONGEST_LATECOMER: Duration = Duration::from_secs(2);
const DIFFERENCES_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct Settings {
    /// How long a step waits for its target, and again for the app to settle.
    pub timeout: Duration,
    /// Compare the mirror and the network with a full re-read after every step.
    pub verify: bool,
    /// Whether a step may use the widget that the object map leads to.
    pub heals: bool,
}

/// The last step of a replay that gave the app input.
#[derive(Clone, Copy)]
pub(crate) struct LastInput {
    pub settled_at: Instant,
    pub is_drag: bool,
    pub has_target: bool,
}

/// One pass through an app.
pub struct Session<'a> {
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) settings: Settings,
    /// How long a step waits for its target.
    pub(crate) search_time: Duration,
    /// When the app was last given input.
    pub(crate) acted_at: Instant,
    pub(crate) last_input: Option<LastInput>,
    pub(crate) oracle: Oracle<'a>,
    /// The healed step, by line, whose writes are limited.
    pub(crate) on_trial: Option<(usize, Heal)>,
    pub(crate) panel: Option<&'a dyn Panel>,
    pub(crate) has_begun: bool,
    /// Whether the driver has failed, and is to be asked nothing more.
    pub(crate) has_lost_driver: bool,
    pub(crate) is_picking: bool,
    /// Whether steps may come faster than a person's.
    pub(crate) is_hasty: bool,
    /// What a dialog said that the last step had no answer for, in quotes.
    pub(crate) unanswered: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(driver: Box<dyn Driver>, oracle: Oracle<'a>, settings: Settings) -> Self {
        Self {
            driver,
            settings,
            search_time: settings.timeout,
            acted_at: Instant::now(),
            last_input: None,
            oracle,
            on_trial: None,
            panel: None,
            has_begun: false,
            has_lost_driver: false,
            is_picking: false,
            is_hasty: false,
            unanswered: None,
        }
    }

    pub fn with_panel(self, panel: Option<&'a dyn Panel>) -> Self {
        Self { panel, ..self }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.oracle.snapshot
    }

    /// Closes the app.
    pub fn close(self) -> Oracle<'a> {
        self.oracle
    }

    pub(crate) fn patience(&self) -> Patience {
        Patience {
            deadline: self.settings.timeout,
            longest_timer: LONGEST_TIMER,
            earlier_timers: false,
        }
    }

    pub(crate) fn wait_for_latecomers(&mut self) -> Result<(), Halt> {
        let deadline = self.settings.timeout.min(LONGEST_LATECOMER);
        self.driver.settle(Patience {
            deadline,
            longest_timer: LONGEST_LATECOMER,
            earlier_timers: true,
        })?;
        Ok(self.catch_up()?)
    }

    /// Takes in the whole stream of a driver that no hand works on.
    pub(crate) fn catch_up(&mut self) -> Result<(), Problem> {
        self.driver
            .take()
            .into_iter()
            .try_for_each(|observation| self.oracle.absorb(observation).map(drop))
    }

    /// The test mode: the mirror and the network must never differ from reading everything afresh.
    pub(crate) fn verify(&mut self, line: usize) -> Result<(), Halt> {
        let Some(audit) = self.driver.audit() else { return Ok(()) };
        let mut differences = audit.disagreements()?;
        let full = audit.read_all()?;
        self.catch_up()?;
        let oracle = &mut self.oracle;
        for widget in full.widgets() {
            let mut read = widget.data().clone();
            read.texts_mut().for_each(|text| oracle.redactor.redact(text));
            let kept = oracle.snapshot.get(read.handle).map(|kept| kept.data());
            if kept != Some(&read) {
                differences.push(format!("the mirror has {kept:?}\nand a full read has {read:?}"));
            }
        }
        if full.len() != oracle.snapshot.len() {
            differences.push(format!(
                "the mirror has {} widgets and a full read has {}",
                oracle.snapshot.len(),
                full.len()
            ));
        }
        if oracle.has_unchecked() {
            oracle.check(line, None)?;
        }
        if !oracle.checker.agrees_with_naive(&oracle.snapshot) {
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
