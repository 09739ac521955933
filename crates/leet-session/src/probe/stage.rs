//! A second copy of the app, brought to a state of the clean pass for a probe to act on.

use std::time::{Duration, Instant};

use leet_locate::Finder;
use leet_model::{DriverError, Needs, Patience, Snapshot, Step};
use leet_rules::{App, Moment, RuleBase, Stop};
use leet_run::Blame;
use leet_script::{Line, print_step};

use super::Probing;
use super::state::{Noise, State};
use crate::replay::follow;
use crate::screenshot::Shot;
use crate::{Halt, Oracle, Plan, Session};

/// A probe acts on what it sees, so what is not there soon will not be.
const SEARCH_TIME: Duration = Duration::from_secs(1);

pub type RouteStep<'p> = (&'p Line, Step);
/// The steps that lead to a state.
pub type Route<'p> = [RouteStep<'p>];

pub struct Stage<'s> {
    plan: &'s Plan,
    probing: &'s Probing<'s>,
    no_rules: &'s RuleBase,
    session: Option<Session<'s>>,
    /// How many steps of the route the app has taken.
    taken: usize,
    /// Whether no probe has acted on it.
    pub is_fresh: bool,
    earlier: Snapshot,
    pub noise: Noise,
}

impl<'s> Stage<'s> {
    pub fn new(plan: &'s Plan, probing: &'s Probing<'s>, no_rules: &'s RuleBase) -> Self {
        Self {
            plan,
            probing,
            no_rules,
            session: None,
            taken: 0,
            is_fresh: true,
            earlier: Snapshot::default(),
            noise: Noise::default(),
        }
    }

    pub fn close(&mut self) {
        (self.session, self.taken, self.is_fresh) = (None, 0, true);
    }

    /// The app on both sides of its last step.
    pub fn moment(&self) -> Option<Moment<'_>> {
        let oracle = &self.session.as_ref()?.oracle;
        Some(Moment {
            ui: &oracle.snapshot,
            before: &self.earlier,
            act: oracle.last_act.as_ref().map(|(act, _)| act),
            line: 0,
        })
    }

    /// Takes the route's steps that are still to go, from a fresh start if the app is closed.
    pub fn advance(&mut self, route: &Route<'_>) -> Result<State, Halt> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                self.close();
                let mut oracle = Oracle::new(self.no_rules, Needs::empty(), None);
                oracle.redactor = self.plan.redactor();
                Session::new((self.probing.launch)(Needs::empty())?, oracle, self.probing.settings)
            }
        };
        session.search_time = session.settings.timeout;
        for (line, step) in &route[self.taken..] {
            self.earlier = session.oracle.snapshot.clone();
            follow(&mut session, self.plan, line, step)?;
            session.oracle.snapshot.events.clear();
        }
        self.taken = route.len();
        session.oracle.snapshot.events.clear();
        session.search_time = SEARCH_TIME.min(session.search_time);
        Ok(State::of(&self.session.insert(session).oracle.snapshot))
    }

    /// Brings the app to the clean pass's state at the end of the route. Returns whether it could.
    pub fn reach(&mut self, route: &Route<'_>, wanted: &State) -> Result<bool, Halt> {
        if !self.is_fresh && self.session.is_some() {
            match self.advance(route) {
                Ok(state) if self.noise.same(&state, wanted) => return Ok(true),
                Err(halt @ Halt::Driver(DriverError::Interrupted)) => return Err(halt),
                _ => self.close(),
            }
        }
        let state = self.advance(route)?;
        self.noise.learn_numbers(&state, wanted);
        Ok(self.noise.same(&state, wanted))
    }
}

impl Session<'_> {
    /// Waits for the timers that are soon due. Returns false once a probe has waited long enough.
    pub(crate) fn linger(&mut self, since: Instant) -> Result<bool, Halt> {
        self.driver.settle(Patience {
            longest_timer: SEARCH_TIME,
            earlier_timers: true,
            ..self.patience()
        })?;
        self.catch_up()?;
        Ok(since.elapsed() < SEARCH_TIME)
    }
}

/// The stage as one probe sees it.
pub struct Scene<'a, 's> {
    stage: &'a mut Stage<'s>,
    route: &'a Route<'a>,
    start: Snapshot,
    lingering_since: Option<Instant>,
    /// What the probe has done since it began or last restarted.
    pub steps: Vec<Step>,
    /// Why the probe was halted.
    pub halt: Option<Halt>,
}

impl<'a, 's> Scene<'a, 's> {
    /// The stage is at the end of the route.
    pub fn new(stage: &'a mut Stage<'s>, route: &'a Route<'a>) -> Self {
        let start = stage
            .session
            .as_ref()
            .map(|session| session.oracle.snapshot.clone())
            .unwrap_or_default();
        Self { stage, route, start, lingering_since: None, steps: Vec::new(), halt: None }
    }

    /// A screenshot, with the widget that a target names.
    pub fn shoot(&mut self, target: Option<&String>) -> Option<Shot> {
        let session = self.stage.session.as_mut()?;
        let target = target.and_then(|target| leet_script::parse_target(target).ok());
        let finder = Finder::new(&session.oracle.snapshot);
        let widget = target.and_then(|target| Some(finder.one(&target).ok()?.handle));
        session.shoot(&[widget]).map_err(|error| self.stopped(error.into())).ok()?
    }

    fn stopped(&mut self, halt: Halt) -> Stop {
        match halt {
            Halt::Problem(problem) if problem.blame != Blame::Surroundings => {
                Stop::Undecided(problem.message)
            }
            halt => {
                self.stage.close();
                self.halt = Some(halt);
                Stop::Halted
            }
        }
    }
}

impl App for Scene<'_, '_> {
    fn ui(&self) -> &Snapshot {
        self.stage.session.as_ref().map_or(&self.start, |session| &session.oracle.snapshot)
    }

    fn start(&self) -> &Snapshot {
        &self.start
    }

    fn earlier(&self) -> &Snapshot {
        &self.stage.earlier
    }

    fn perform(&mut self, step: Step) -> Result<(), Stop> {
        if self.stage.probing.is_spent() {
            return Err(Stop::Undecided(super::SPENT.to_owned()));
        }
        // Going through the text makes sure that the repro will say what was done.
        let script = leet_script::parse(&print_step(&step))
            .map_err(|errors| Stop::Undecided(errors[0].message.clone()))?;
        let (Some((line, _)), Some(session)) = (script.steps().next(), &mut self.stage.session)
        else {
            return Err(Stop::Halted);
        };
        (self.stage.is_fresh, self.lingering_since) = (false, None);
        let result = follow(session, self.stage.plan, line, &step);
        self.steps.push(step);
        result.map_err(|halt| self.stopped(halt))
    }

    fn linger(&mut self) -> Result<bool, Stop> {
        let Some(session) = &mut self.stage.session else { return Err(Stop::Halted) };
        let since = *self.lingering_since.get_or_insert_with(Instant::now);
        session.linger(since).map_err(|halt| self.stopped(halt))
    }

    fn restart(&mut self) -> Result<(), Stop> {
        if std::mem::take(&mut self.steps).is_empty() {
            return Ok(());
        }
        self.stage.close();
        match self.stage.reach(self.route, &State::of(&self.start)) {
            Ok(true) => {
                self.start = self.ui().clone();
                Ok(())
            }
            Ok(false) => Err(Stop::Undecided(super::UNREACHED.to_owned())),
            Err(halt) => Err(self.stopped(halt)),
        }
    }

    fn is_unchanged(&self) -> bool {
        self.stage.noise.same(&State::of(&self.start), &State::of(self.ui()))
    }
}
