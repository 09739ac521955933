//! Runs probes after the clean pass, on other copies of the app, so that they never disturb it.

mod agenda;
mod shorten;
mod stage;
mod state;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use leet_model::{Driver, DriverError, Needs, Snapshot, Step};
use leet_rules::{App, Check, Fault, Occasion, Probe, RestartRule, RuleBase, Stop, Verdict};
use leet_run::{Blame, Entry, ProbeResult, Undecided};
use rustc_hash::FxHashSet;

pub(crate) use self::agenda::{Agenda, Item};
use self::stage::{Route, RouteStep, Scene, Stage};
use self::state::State;
use crate::screenshot::Shot;
use crate::{Halt, Oracle, Plan, Settings, fault_problem, repro};

const SPENT: &str = "the time for probes was used up";
const UNREACHED: &str = "a fresh replay did not lead to the same state";

pub struct Probing<'a> {
    /// Resets the app's data, if the user said how, and starts it afresh under the guard on writes.
    pub launch: &'a dyn Fn(Needs) -> Result<Box<dyn Driver>, Halt>,
    pub settings: Settings,
    pub deadline: Instant,
    /// Where repro scripts go.
    pub folder: PathBuf,
}

impl Probing<'_> {
    pub(crate) fn is_spent(&self) -> bool {
        Instant::now() > self.deadline
    }
}

/// How one run of a probe went.
enum Outcome {
    /// With the steps that the probe took.
    Verdict(Verdict, Vec<Step>),
    Undecided(Undecided),
    Fault(Fault),
}

impl Outcome {
    fn undecided(reason: &str) -> Self {
        let help = (reason == SPENT).then(|| "raise --probe-budget".to_owned());
        Self::Undecided(Undecided { reason: reason.to_owned(), help })
    }

    /// What a halt on the stage means for the probe. Some end the whole session.
    fn of_halt(halt: Halt) -> Result<Undecided, Halt> {
        match halt {
            Halt::Driver(error @ (DriverError::WriteStopped(_) | DriverError::Unguarded)) => {
                let help = "add --reset COMMAND, or --allow-writes if the app's data may change";
                Ok(Undecided { reason: error.to_string(), help: Some(help.to_owned()) })
            }
            Halt::Problem(problem) if matches!(problem.blame, Blame::App | Blame::Script) => {
                Ok(Undecided { reason: format!("{UNREACHED}: {}", problem.message), help: None })
            }
            Halt::Driver(DriverError::Stopped) => {
                Ok(Undecided { reason: DriverError::Stopped.to_string(), help: None })
            }
            halt => Err(halt),
        }
    }
}

/// Runs the probes that the oracle found due, once for each distinct state.
pub fn probe(oracle: &mut Oracle<'_>, plan: &Plan, probing: &Probing<'_>) -> Result<(), Halt> {
    let Some(Agenda { mut items, states, .. }) =
        oracle.agenda.take().filter(|agenda| !agenda.items.is_empty())
    else {
        return Ok(());
    };
    let no_rules = RuleBase::new(Vec::new());
    let steps = oracle.route(plan);
    let mut prober = Prober {
        oracle,
        plan,
        probing,
        stage: Stage::new(plan, probing, &no_rules),
        steps: &steps,
        states: &states,
        second: BTreeMap::new(),
        blocked: None,
        shot: None,
    };
    prober.learn_noise()?;
    let digests: BTreeMap<_, _> =
        states.iter().map(|(line, (state, _))| (*line, prober.stage.noise.digest(state))).collect();
    let mut seen = FxHashSet::default();
    items.retain(|item| {
        item.occasion != Occasion::State
            || seen.insert((item.rule, item.widget_key(), digests[&item.line]))
    });
    let mut faulty = FxHashSet::default();
    for (index, item) in items.iter().enumerate() {
        if !faulty.contains(&item.rule) && !prober.run(item, index + 1, items.len())? {
            faulty.insert(item.rule);
        }
    }
    Ok(())
}

impl Oracle<'_> {
    /// The steps that lead through its session's states. Later replays, and repro scripts, go straight to
    /// where that was healed to. An answer goes with its action.
    pub(crate) fn route<'p>(&self, plan: &'p Plan) -> Vec<RouteStep<'p>> {
        let steps = plan.steps().filter(|(_, step)| {
            !matches!(step, Step::Answer(_) | Step::Note(_) | Step::SaveLogin(_))
        });
        let healed = steps.map(|(line, step)| match self.healed.get(&line.number) {
            Some(target) => (line, step.with_target(target.clone())),
            None => (line, step),
        });
        healed.collect()
    }
}

struct Prober<'p, 'o> {
    oracle: &'p mut Oracle<'o>,
    plan: &'p Plan,
    probing: &'p Probing<'p>,
    stage: Stage<'p>,
    steps: &'p Route<'p>,
    states: &'p BTreeMap<usize, (State, Snapshot)>,
    /// By line, the app in the second clean replay.
    second: BTreeMap<usize, Snapshot>,
    /// The first line whose state cannot be had again, and why.
    blocked: Option<(usize, Undecided)>,
    /// The app as the probe under way first left it on failing.
    shot: Option<Shot>,
}

impl<'p> Prober<'p, '_> {
    fn route(&self, line: usize) -> &'p Route<'p> {
        &self.steps[..self.steps.partition_point(|(each, _)| each.number <= line).max(1)]
    }

    /// A second clean replay shows what differs from run to run.
    fn learn_noise(&mut self) -> Result<(), Halt> {
        for (line, (state, _)) in self.states.iter().take_while(|_| !self.probing.is_spent()) {
            match self.stage.advance(self.route(*line)) {
                Ok(again) => {
                    self.stage.noise.learn(state, &again);
                    self.second
                        .extend(self.stage.moment().map(|moment| (*line, moment.ui.clone())));
                }
                Err(halt) => {
                    self.blocked = Some((*line, Outcome::of_halt(halt)?));
                    break;
                }
            }
        }
        // With one state only, the app is already where the first probe wants it.
        if self.states.len() > 1 {
            self.stage.close();
        }
        Ok(())
    }

    /// Runs and reports one probe. Returns false if the rule itself is at fault.
    fn run(&mut self, item: &Item, number: usize, total: usize) -> Result<bool, Halt> {
        let rule = &self.oracle.rules.rules()[item.rule];
        let key_of = |own: &str| item.widget_key() + own;
        let outcome = match &rule.check {
            Check::Probe(_, probe) => self.confirmed(probe.as_ref(), item)?,
            Check::Restart(_, check) => self.compare(check.as_ref(), item),
            _ => return Ok(true),
        };
        let (verdict, steps, mut undecided) = match outcome {
            Outcome::Fault(fault) => {
                return Ok(self.oracle.complain(fault_problem(fault)).map(|()| false)?);
            }
            Outcome::Verdict(verdict, steps) => (verdict, steps, None),
            Outcome::Undecided(why) => (Verdict::inconclusive(&why.reason), Vec::new(), Some(why)),
        };
        undecided.iter_mut().for_each(|why| self.oracle.redactor.redact(&mut why.reason));
        self.oracle.checker.count(item.rule, &verdict);
        self.oracle.write(&Entry::Probe(ProbeResult {
            rule: rule.info.id.clone(),
            line: item.line,
            number,
            total,
            undecided,
        }))?;
        let Verdict::Fail { message, key } = &verdict else { return Ok(true) };
        let (finding_number, is_new) = self.oracle.number(item.rule, &key_of(key));
        let mut new = Vec::new();
        if is_new {
            let address = self.states[&item.line].1.address();
            let mut finding = self.oracle.finding(
                item.rule,
                key_of(key),
                message.clone(),
                item.culprit.clone(),
                address,
            );
            if let Check::Probe(_, probe) = &rule.check {
                let (route, steps) = self.shortest(probe.as_ref(), item, &verdict, steps)?;
                let legs = route.into_iter().map(|(line, step)| repro::leg(self.plan, line, step));
                let (folder, title) =
                    (&self.probing.folder, format!("{}: {}", finding.rule, finding.message));
                let (path, steps) = repro::write(
                    folder,
                    self.plan,
                    [&finding.rule, &title],
                    &Vec::from_iter(legs),
                    &steps,
                )?;
                (finding.repro, finding.repro_steps) = (Some(path), steps);
            }
            new.push(finding);
        }
        let reported = self.oracle.report(item.line, new, vec![finding_number]);
        self.shot.take().map_or(Ok(()), |shot| self.oracle.keep(shot, &[finding_number], false))?;
        reported.map(|()| true)
    }

    /// Runs a probe, and again from a fresh start if it fails anew after another's undo, which may
    /// have left something behind that no snapshot shows.
    fn confirmed(&mut self, probe: &dyn Probe, item: &Item) -> Result<Outcome, Halt> {
        self.shot = None;
        let (outcome, was_fresh) = self.attempt(probe, item)?;
        let is_new = |key: &str| !self.oracle.knows(item.rule, &(item.widget_key() + key));
        if !matches!(&outcome, Outcome::Verdict(Verdict::Fail { key, .. }, _) if !was_fresh && is_new(key))
        {
            return Ok(outcome);
        }
        self.stage.close();
        Ok(self.attempt(probe, item)?.0)
    }

    fn compare(&self, check: &dyn RestartRule, item: &Item) -> Outcome {
        let Some(second) = self.second.get(&item.line) else {
            let blocked = self.blocked.as_ref().map(|(_, why)| Outcome::Undecided(why.clone()));
            return blocked.unwrap_or(Outcome::undecided(SPENT));
        };
        let first = item.widget.and_then(|handle| self.states[&item.line].1.get(handle));
        match first.and_then(|first| Some((first, state::counterpart(first, second)?))) {
            Some((first, second)) => Outcome::Verdict(check.check(&first, &second), Vec::new()),
            None => Outcome::undecided(UNREACHED),
        }
    }

    /// Runs a probe at its state, and tells whether no other had acted on that copy of the app.
    fn attempt(&mut self, probe: &dyn Probe, item: &Item) -> Result<(Outcome, bool), Halt> {
        if let Some((_, why)) = self.blocked.as_ref().filter(|(line, _)| *line <= item.line) {
            return Ok((Outcome::Undecided(why.clone()), true));
        }
        if self.probing.is_spent() {
            return Ok((Outcome::undecided(SPENT), true));
        }
        let route = self.route(item.line);
        let unreached = match self.stage.reach(route, &self.states[&item.line].0) {
            Ok(true) => {
                let was_fresh = self.stage.is_fresh;
                return Ok((self.perform(probe, item, route)?, was_fresh));
            }
            Ok(false) => Outcome::undecided(UNREACHED),
            Err(halt) => Outcome::Undecided(Outcome::of_halt(halt)?),
        };
        self.stage.close();
        Ok((unreached, true))
    }

    /// The stage is at the end of the route, and is left there or closed.
    fn perform(
        &mut self,
        probe: &dyn Probe,
        item: &Item,
        route: &Route<'_>,
    ) -> Result<Outcome, Halt> {
        let subject = item.subject();
        let mut scene = Scene::new(&mut self.stage, route);
        let result = probe.run(&mut scene, subject.as_ref());
        let (steps, halt) = (scene.steps.clone(), scene.halt.take());
        if let Ok(Verdict::Fail { key, .. }) = &result
            && self.shot.is_none()
            && self.oracle.album().is_some()
            && !self.oracle.knows(item.rule, &(item.widget_key() + key))
        {
            self.shot = scene.shoot(item.culprit.as_ref().map(|culprit| &culprit.summary.target));
        }
        let undone = if result.is_ok() && !steps.is_empty() {
            probe.undo(&mut scene, subject.as_ref())
        } else {
            Ok(result.is_ok())
        };
        let is_back = matches!(undone, Ok(true)) && scene.is_unchanged();
        if let Some(halt) = scene.halt.take() {
            Outcome::of_halt(halt)?;
        }
        if !is_back {
            self.stage.close();
        }
        Ok(match (result, undone, halt) {
            (_, _, Some(halt)) => Outcome::Undecided(Outcome::of_halt(halt)?),
            (Err(Stop::Fault(fault)), ..) | (_, Err(Stop::Fault(fault)), _) => {
                Outcome::Fault(fault)
            }
            (Ok(Verdict::Inconclusive(reason)) | Err(Stop::Undecided(reason)), ..) => {
                Outcome::undecided(&reason)
            }
            (Ok(verdict), ..) => Outcome::Verdict(verdict, steps),
            (Err(Stop::Halted), ..) => Outcome::undecided(UNREACHED),
        })
    }

    /// The fewest steps found after which the probe fails in the same way, and what it then did.
    fn shortest(
        &mut self,
        probe: &dyn Probe,
        item: &Item,
        verdict: &Verdict,
        mut steps: Vec<Step>,
    ) -> Result<(Vec<RouteStep<'p>>, Vec<Step>), Halt> {
        let route = shorten::shorten(self.route(item.line), |route| {
            self.stage.close();
            if self.probing.is_spent() {
                return Ok(false);
            }
            let outcome = match self.stage.advance(route) {
                Ok(_) if self.is_due(item) => self.perform(probe, item, route)?,
                Ok(_) => return Ok(false),
                Err(halt) => Outcome::Undecided(Outcome::of_halt(halt)?),
            };
            let Outcome::Verdict(again, taken) = outcome else { return Ok(false) };
            steps = if again == *verdict { taken } else { std::mem::take(&mut steps) };
            Ok(again == *verdict)
        })?;
        self.stage.close();
        Ok((route, steps))
    }

    /// Whether the probe would be due where the stage now is.
    fn is_due(&self, item: &Item) -> bool {
        let Check::Probe(conditions, probe) = &self.oracle.rules.rules()[item.rule].check else {
            return false;
        };
        self.stage.moment().is_some_and(|moment| {
            let subject =
                item.subject().map(|target| leet_locate::Finder::new(moment.ui).one(&target).ok());
            let holds = conditions
                .explain(moment.ui, moment.before, moment.act)
                .iter()
                .all(|(_, holds, _)| *holds);
            holds && subject != Some(None) && probe.occasion(moment, subject.flatten()).is_some()
        })
    }
}
