//! Finds a script that shows a finding from a fresh start, and from which no step can be left out.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use leet_model::{Action, Finding, Step, Value};
use leet_rules::RuleBase;
use leet_script::print_step;
use rustc_hash::FxHashMap;

use super::trip::{Taken, Trail, Trip};
use crate::probe::Item;
use crate::repro::Leg;
use crate::screenshot::Shot;
use crate::{Halt, Plan, Probing};

/// While steps are being left out, one whose target is not there soon is left out too.
const SHORT_SEARCH: Duration = Duration::from_millis(150);
/// What shows only now and then is not reported.
const CONFIRMATIONS: usize = 2;

/// What a script is to show.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sign {
    /// A rule's id and key. Which of several like widgets it is depends on the path, and is left out.
    Finding(String, String),
    /// The words of a failed `expect`.
    Refuted(String),
}

impl Sign {
    pub fn rule(&self) -> Option<&str> {
        if let Self::Finding(rule, _) = self { Some(rule) } else { None }
    }

    pub fn of(finding: &Finding) -> Self {
        let numbered = finding.key.strip_suffix(')').and_then(|key| key.rsplit_once(" ("));
        let key = numbered.filter(|(_, number)| number.parse::<usize>().is_ok());
        Self::Finding(finding.rule.clone(), key.map_or(&*finding.key, |(key, _)| key).to_owned())
    }
}

/// What a replay of some legs has come to.
#[derive(Default)]
struct Replayed {
    /// The legs that could be followed.
    route: Vec<Leg>,
    /// With how many of those each showed.
    signs: FxHashMap<Sign, usize>,
}

pub struct Repro {
    pub route: Vec<Leg>,
    /// What a probe did after that.
    pub probed: Vec<Step>,
    /// As this script shows it.
    pub finding: Option<Finding>,
    pub shot: Option<Shot>,
}

pub struct Shrinker<'a> {
    plan: &'a Plan,
    rules: &'a RuleBase,
    probing: &'a Probing<'a>,
    /// By script and probe. Findings that came together are mostly shrunk by the same replays.
    replayed: FxHashMap<(String, Option<usize>), Rc<Replayed>>,
    /// The scripts that have been replayed once as a user would, with what they showed.
    confirmed: FxHashMap<(String, Option<usize>), Rc<Replayed>>,
}

fn key_of(route: &[Leg], probe: Option<&Item>) -> (String, Option<usize>) {
    (
        route.iter().flatten().map(|step| print_step(step) + "\n").collect(),
        probe.map(|item| item.rule),
    )
}

impl<'a> Shrinker<'a> {
    pub fn new(plan: &'a Plan, rules: &'a RuleBase, probing: &'a Probing<'a>) -> Self {
        Self { plan, rules, probing, replayed: Default::default(), confirmed: Default::default() }
    }

    /// `None` if not even the whole trail shows it each time. `start` is how many legs of the trail a
    /// recorded session gave, and `probe` what is run at its end.
    pub fn shrink(
        &mut self,
        sign: &Sign,
        trail: &Trail,
        start: usize,
        probe: Option<&Item>,
    ) -> Result<Option<Repro>, Halt> {
        let whole: Vec<_> = trail.iter().map(|(leg, _)| leg.clone()).collect();
        let mut shortest = None;
        for route in self.shortcuts(trail, start).into_iter().chain([whole.clone()]) {
            shortest =
                if self.probing.is_spent() { None } else { self.shows(sign, &route, probe)? };
            if shortest.is_some() {
                break;
            }
        }
        let shortest = shortest.map(|route| self.cut(sign, route, probe)).transpose()?;
        for route in shortest.into_iter().chain([whole]) {
            if let Some(repro) = self.confirm(sign, &route, probe)? {
                return Ok(Some(repro));
            }
        }
        Ok(None)
    }

    /// Most findings need only the steps on their page, and perhaps a login before those.
    fn shortcuts(&self, trail: &Trail, start: usize) -> Vec<Vec<Leg>> {
        let legs = |part: &[(Leg, _)]| Vec::from_iter(part.iter().map(|(leg, _)| leg.clone()));
        // The last leg stays, or a broken link would become a script that opens a wrong address.
        let arrival =
            (1..trail.len().saturating_sub(1)).rev().find(|at| trail[*at].1 != trail[at - 1].1);
        let Some((at, address)) = arrival.and_then(|at| Some((at, trail[at].1.as_ref()?))) else {
            return Vec::new();
        };
        let open = vec![Step::Do(Action::Open(Value::Text(self.plan.relative(address))))];
        let ending = [vec![open], legs(&trail[at + 1..])].concat();
        let has_secret = |(leg, _): &(Leg, _)| {
            leg[0].action().is_some_and(|action| matches!(action.values(), [Value::Variable(_)]))
        };
        let login = trail[..at].iter().position(has_secret).and_then(|typed| {
            (typed + 1..at)
                .find(|later| trail[*later].1 != trail[typed].1)
                .map(|arrived| arrived + 1)
        });
        let starts = [0].into_iter().chain(login).chain((1..at).contains(&start).then_some(start));
        starts.map(|start| [legs(&trail[..start]), ending.clone()].concat()).collect()
    }

    /// Leaves out large stretches first, and at last single legs until none can go.
    fn cut(
        &mut self,
        sign: &Sign,
        mut kept: Vec<Leg>,
        probe: Option<&Item>,
    ) -> Result<Vec<Leg>, Halt> {
        let mut stretch = kept.len().div_ceil(2);
        while stretch > 0 {
            let (length, mut end) = (kept.len(), kept.len());
            while end > 0 && !self.probing.is_spent() {
                // The last leg is nearly always needed.
                let to = if stretch > 1 { end.min(kept.len() - 1) } else { end };
                let from = to.saturating_sub(stretch);
                let shorter = [&kept[..from], &kept[to..]].concat();
                if let Some(route) = self.shows(sign, &shorter, probe)? {
                    kept = route;
                }
                end = from.min(kept.len());
            }
            let is_settled = kept.len() == length || self.probing.is_spent();
            stretch = if stretch > 1 {
                stretch.min(kept.len()).div_ceil(2)
            } else {
                usize::from(!is_settled)
            };
        }
        Ok(kept)
    }

    /// Gives the legs that it took to show it, if it showed.
    fn shows(
        &mut self,
        sign: &Sign,
        route: &[Leg],
        probe: Option<&Item>,
    ) -> Result<Option<Vec<Leg>>, Halt> {
        let key = key_of(route, probe);
        if !self.replayed.contains_key(&key) {
            let (replayed, _) = self.replay(route, probe, None)?;
            self.replayed.insert(key.clone(), Rc::new(replayed));
        }
        let replayed = &self.replayed[&key];
        Ok(replayed.signs.get(sign).map(|length| replayed.route[..*length].to_vec()))
    }

    fn confirm(
        &mut self,
        sign: &Sign,
        route: &[Leg],
        probe: Option<&Item>,
    ) -> Result<Option<Repro>, Halt> {
        let (key, mut repro) = (key_of(route, probe), None);
        let has_shown = |replayed: &Rc<Replayed>| replayed.signs.contains_key(sign);
        for _ in usize::from(self.confirmed.get(&key).is_some_and(has_shown))..CONFIRMATIONS {
            let (replayed, shown) = self.replay(route, probe, Some(sign))?;
            self.confirmed.insert(key.clone(), Rc::new(replayed));
            let Some(shown) = shown else { return Ok(None) };
            repro = Some(shown);
        }
        Ok(repro)
    }

    /// For a sign that is `wanted`, the replay is a user's: each step waits as long, and must be followed.
    fn replay(
        &self,
        route: &[Leg],
        probe: Option<&Item>,
        wanted: Option<&Sign>,
    ) -> Result<(Replayed, Option<Repro>), Halt> {
        let (mut trip, mut replayed) = (
            Trip::start(self.plan, self.rules, self.probing, wanted.is_none())?,
            Replayed::default(),
        );
        let mut repro = None;
        let mut note =
            |trip: &mut Trip<'_>, sign: Sign, finding: Option<(Option<usize>, Finding)>, length| {
                if Some(&sign) == wanted && repro.is_none() {
                    let oracle = &trip.session.oracle;
                    let widget = finding
                        .as_ref()
                        .and_then(|(number, _)| oracle.culprits.get(&(*number)?).copied());
                    let is_dead = finding.as_ref().is_some_and(|(_, found)| {
                        found.severity == leet_model::Severity::Fatal && found.widget.is_none()
                    });
                    let shot =
                        (!is_dead).then(|| trip.session.shoot(&[widget]).ok().flatten()).flatten();
                    let mut legs = Vec::from_iter(trip.trail.iter().map(|(leg, _)| leg.clone()));
                    let probed = legs.split_off(length).concat();
                    repro = Some(Repro {
                        route: legs,
                        probed,
                        finding: finding.map(|(_, found)| found),
                        shot,
                    });
                }
                replayed.signs.entry(sign).or_insert(length);
            };
        let search = if wanted.is_some() { self.probing.settings.timeout } else { SHORT_SEARCH };
        let taken = trip.walk(route, search, |trip, taken| {
            let (found, length) = (trip.new_findings(), trip.trail.len());
            match taken {
                Taken::Not if wanted.is_some() => return ControlFlow::Break(()),
                Taken::Not | Taken::WriteStopped => return ControlFlow::Continue(()),
                Taken::Refuted(words) => note(trip, Sign::Refuted(words.clone()), None, length),
                Taken::Done | Taken::Last => {}
            }
            found.into_iter().for_each(|(number, found)| {
                note(trip, Sign::of(&found), Some((Some(number), found)), length)
            });
            ControlFlow::Continue(())
        })?;
        let is_it = |due: &Item| {
            probe.is_some_and(|item| (item.rule, item.widget_key()) == (due.rule, due.widget_key()))
        };
        if let Some(item) = trip.due().into_iter().find(is_it).filter(|_| taken == Taken::Done) {
            let length = trip.trail.len();
            if let (Some(found), _) = trip.probe(&item)? {
                note(&mut trip, Sign::of(&found), Some((None, found)), length);
            }
        }
        replayed.route = trip.trail.into_iter().map(|(leg, _)| leg).collect();
        Ok((replayed, repro))
    }
}
