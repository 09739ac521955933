//! A fresh copy of the app on which the rules are checked, and whose findings go nowhere yet.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use leet_model::{DriverError, Finding, Needs, Snapshot, Step};
use leet_rules::{App, Check, RuleBase, Stop, Verdict};
use leet_run::{Blame, SeenFinding};

use crate::probe::Item;
use crate::replay::follow;
use crate::repro::Leg;
use crate::{Halt, Oracle, Plan, Probing, Session};

/// Shorter than a replay gives a probe, since waiting comes out of the time for exploring.
const PROBES_SEARCH: Duration = Duration::from_millis(300);

/// A leg that was taken, and the address that it led to.
pub type Trail = Vec<(Leg, Option<String>)>;

pub struct Trip<'a> {
    pub session: Session<'a>,
    plan: &'a Plan,
    pub trail: Trail,
    /// The app before the last leg.
    earlier: Snapshot,
    /// How many findings have been handed out.
    told: usize,
}

/// What has become of a leg.
#[derive(Clone, PartialEq)]
pub enum Taken {
    Done,
    /// It could not be followed, and the trip can go on.
    Not,
    /// Its `expect` has failed, with these words.
    Refuted(String),
    /// The app has crashed or closed, or a finding is fatal.
    Last,
    /// What the app does from here on means nothing.
    WriteStopped,
}

impl<'a> Trip<'a> {
    /// What shows in haste has yet to be confirmed without.
    pub fn start(
        plan: &'a Plan,
        rules: &'a RuleBase,
        probing: &Probing<'_>,
        is_hasty: bool,
    ) -> Result<Self, Halt> {
        let mut oracle = Oracle::new(rules, rules.needs(), None).with_memory();
        (oracle.redactor, oracle.mapper) = (plan.redactor(), None);
        let driver = (probing.launch)(if is_hasty { Needs::HASTE } else { Needs::empty() })?;
        let session = Session { is_hasty, ..Session::new(driver, oracle, probing.settings) };
        Ok(Self { session, plan, trail: Vec::new(), earlier: Snapshot::default(), told: 0 })
    }

    /// Each step waits so long for its target. `after` hears what has become of each leg, and of the
    /// opening if that is none of them.
    pub fn walk(
        &mut self,
        legs: &[Leg],
        search_time: Duration,
        mut after: impl FnMut(&mut Self, &Taken) -> ControlFlow<()>,
    ) -> Result<Taken, Halt> {
        let Some(plan) = self.plan.with_steps(&legs.concat()) else { return Ok(Taken::Not) };
        let mut steps = plan.steps();
        let opening =
            (plan.steps().count() > plan.own_steps().count()).then(|| steps.next()).flatten();
        let opening = opening
            .filter(|_| self.session.oracle.snapshot.is_empty())
            .map(|step| (vec![step], false));
        let own = legs.iter().map(|leg| (steps.by_ref().take(leg.len()).collect(), true));
        let mut taken = Taken::Done;
        self.session.search_time = search_time;
        for (leg, is_own) in opening.into_iter().chain(own) {
            self.earlier = self.session.oracle.snapshot.clone();
            self.session.oracle.agenda = Some(Default::default());
            let mut done = Leg::new();
            let result = leg.into_iter().try_for_each(|(line, step)| {
                let result = follow(&mut self.session, &plan, line, &step);

                let answer = self.session.unanswered.take().and_then(|said| dismissal(&said));
                let is_broken =
                    matches!(&result, Err(Halt::Problem(problem)) if problem.blame != Blame::App);
                done.extend(
                    (!is_broken || answer.is_some()).then_some(step).into_iter().chain(answer),
                );
                result
            });
            taken = match result {
                Ok(()) => Taken::Done,
                Err(Halt::Fatal) => Taken::Last,
                Err(Halt::Driver(DriverError::WriteStopped(_))) => Taken::WriteStopped,
                Err(Halt::Problem(problem)) => match problem.blame {
                    Blame::App if matches!(done[..], [Step::Expect(_)]) => {
                        Taken::Refuted(problem.message)
                    }
                    Blame::Input | Blame::Script if done.is_empty() => Taken::Not,
                    // Only the answer was wrong.
                    Blame::Input | Blame::Script => Taken::Done,
                    Blame::Surroundings if self.trail.is_empty() => return Err(problem.into()),
                    Blame::App | Blame::Surroundings => Taken::Last,
                },
                Err(halt) => return Err(halt),
            };
            if is_own && !done.is_empty() {
                self.trail.push((done, self.session.oracle.snapshot.address().map(str::to_owned)));
            }
            let is_over = matches!(taken, Taken::Last | Taken::WriteStopped);
            if after(self, &taken).is_break() || is_over {
                break;
            }
        }
        Ok(taken)
    }

    pub fn take(&mut self, leg: Leg, search_time: Duration) -> Result<Taken, Halt> {
        self.walk(&[leg], search_time, |_, _| ControlFlow::Continue(()))
    }

    /// Those since the last call that are not waived, with their numbers.
    pub fn new_findings(&mut self) -> Vec<(usize, Finding)> {
        let all = self.session.oracle.kept_findings();
        let new = all.iter().enumerate().skip(std::mem::replace(&mut self.told, all.len()));
        let open = new.filter(|(_, SeenFinding { finding, .. })| finding.waived.is_none());
        open.map(|(number, seen)| (number, seen.finding.clone())).collect()
    }

    /// The probes that are due after the last leg.
    pub fn due(&mut self) -> Vec<Item> {
        self.session.oracle.agenda.take().map(|agenda| agenda.items).unwrap_or_default()
    }

    /// Runs a probe here, and leaves the app as that does. Gives its finding, if it fails, and what has
    /// become of its last step.
    pub fn probe(&mut self, item: &Item) -> Result<(Option<Finding>, Taken), Halt> {
        let oracle = &mut self.session.oracle;
        let Check::Probe(_, probe) = &oracle.rules.rules()[item.rule].check else {
            return Ok((None, Taken::Done));
        };
        let (start, earlier) = (oracle.snapshot.clone(), self.earlier.clone());
        oracle.keeps_events = true;
        let mut scene =
            Scene { trip: self, start, earlier, lingering_since: None, taken: Ok(Taken::Done) };
        let verdict = probe.run(&mut scene, item.subject().as_ref());
        let (taken, start) = (scene.taken?, scene.start);
        let oracle = &mut self.session.oracle;
        oracle.keeps_events = false;
        oracle.snapshot.events.clear();
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(Stop::Fault(fault)) => return Err(fault.into()),
            Err(Stop::Undecided(_) | Stop::Halted) => Verdict::inconclusive("it could not go on"),
        };
        oracle.checker.count(item.rule, &verdict);
        let Verdict::Fail { message, key } = verdict else { return Ok((None, taken)) };
        let key = item.widget_key() + &key;
        let finding =
            oracle.finding(item.rule, key, message, item.culprit.clone(), start.address());
        Ok((Some(finding).filter(|finding| finding.waived.is_none()), taken))
    }
}

/// A replay has dismissed the dialog that said this.
fn dismissal(quoted: &str) -> Option<Step> {
    Some(leet_script::parse(&format!("dismiss {quoted}")).ok()?.steps().next()?.1.clone())
}

/// A trip as a probe sees it.
struct Scene<'t, 'a> {
    trip: &'t mut Trip<'a>,
    start: Snapshot,
    earlier: Snapshot,
    lingering_since: Option<Instant>,
    taken: Result<Taken, Halt>,
}

impl App for Scene<'_, '_> {
    fn ui(&self) -> &Snapshot {
        &self.trip.session.oracle.snapshot
    }

    fn start(&self) -> &Snapshot {
        &self.start
    }

    fn earlier(&self) -> &Snapshot {
        &self.earlier
    }

    fn perform(&mut self, step: Step) -> Result<(), Stop> {
        (self.taken, self.lingering_since) = (self.trip.take(vec![step], PROBES_SEARCH), None);
        if matches!(self.taken, Ok(Taken::Done)) { Ok(()) } else { Err(Stop::Halted) }
    }

    fn linger(&mut self) -> Result<bool, Stop> {
        let since = *self.lingering_since.get_or_insert_with(Instant::now);
        self.trip.session.linger(since).map_err(|halt| {
            self.taken = match halt {
                Halt::Driver(DriverError::Interrupted) => Err(halt),
                _ => Ok(Taken::WriteStopped),
            };
            Stop::Halted
        })
    }

    fn restart(&mut self) -> Result<(), Stop> {
        if self.is_unchanged() { Ok(()) } else { Err(Stop::Halted) }
    }

    fn is_unchanged(&self) -> bool {
        super::digest(&self.start) == super::digest(self.ui())
    }
}
