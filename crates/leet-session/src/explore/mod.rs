//! Goes on from the states of a recorded session with no hand, and shrinks what that finds.

mod choose;
mod shrink;
mod suspects;
mod trip;
mod values;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use leet_locate::Mapper;
use leet_model::{DriverError, Finding, Snapshot, States, Step, Target};
use leet_rules::Occasion;
use leet_run::{Blame, Entry, Exploration, Problem};
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::choose::Chooser;
use self::shrink::Sign;
use self::suspects::{Suspect, confirm, own_suspects};
use self::trip::{Taken, Trail, Trip};
use crate::probe::Item;
use crate::repro::{self, Leg};
use crate::{Halt, Oracle, Plan, Probing};

/// A longer trip costs more to shrink than a fresh start does.
const LONGEST_TRIP: usize = 120;
/// After so many steps that bring nothing new, another start is more likely to.
const LONGEST_LULL: usize = 50;
/// A start that takes this many steps to reach is chosen half as often.
const FAR: f64 = 8.0;
const ALLOWING: &str = "add --reset COMMAND, or --allow-writes if the app's data may change";
const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Exploring<'a> {
    pub seed: u64,
    /// It ends with whichever of these comes first.
    pub time: Duration,
    pub steps: usize,
    pub avoided: &'a [Target],
    pub may_log_out: bool,
    pub stops_writes: bool,
    /// Those that links may lead to; for a file, its folder.
    pub origins: Vec<String>,
    /// Where the paths go that have reached new code or, with no coverage of that, new controls.
    pub keep: Option<&'a Path>,
    /// For shrinking, once exploring has ended.
    pub shrinking_time: Duration,
}

/// A state of the recorded session.
#[derive(Clone, Default)]
struct Start {
    legs: usize,
    line: usize,
    screen: String,
    uses: usize,
}

/// Equal for equal states.
fn digest(snapshot: &Snapshot) -> u64 {
    let shown = snapshot.unordered().filter(|widget| widget.is(States::RENDERED));
    let told = States::CHECKED | States::ENABLED | States::EXPANDED | States::SELECTED;
    let each = shown.map(|widget| {
        let texts: Vec<_> = widget.runs.iter().map(|run| &run.1).collect();
        FxBuildHasher.hash_one((
            widget.role,
            &widget.name,
            &widget.value,
            texts,
            widget.states & told,
        ))
    });
    each.fold(FxBuildHasher.hash_one(snapshot.address()), u64::wrapping_add)
}

/// `oracle` has replayed the plan with a memory, and `ended` is how that went.
pub fn explore(
    oracle: &mut Oracle<'_>,
    plan: &Plan,
    ended: Result<(), Halt>,
    exploring: &Exploring<'_>,
    probing: Probing<'_>,
) -> Result<(), Halt> {
    let (mut mapper, screens) = oracle.mapper.take().unwrap_or_default();
    let mut last_line = oracle.line;
    let refuted = match &ended {
        Ok(()) | Err(Halt::Fatal | Halt::Problem(Problem { blame: Blame::Script, .. })) => None,
        Err(Halt::Problem(Problem { blame: Blame::App, message, .. })) => Some(message.clone()),
        Err(Halt::Driver(DriverError::WriteStopped(write))) if exploring.time.is_zero() => {
            let problem = Problem::new(
                Blame::Input,
                format!("{write} was stopped, so the script was not replayed to its end"),
            );
            return Err(problem.help(ALLOWING).into());
        }
        Err(Halt::Driver(DriverError::WriteStopped(write))) => {
            let notice = format!(
                "{write} was stopped, so only the steps down to line {last_line} are used; {ALLOWING}"
            );
            oracle.write(&Entry::Notice(notice))?;
            None
        }
        Err(_) => return ended,
    };
    let route =
        oracle.route(plan).into_iter().take_while(|(line, _)| line.number <= last_line.max(1));
    let route: Vec<_> =
        route.map(|(line, step)| (line.number, repro::leg(plan, line, step))).collect();
    let is_action = |(_, leg): &&(usize, Leg)| !matches!(leg[0], Step::Expect(_));
    let (lines, legs): (Vec<_>, Vec<_>) = route.iter().filter(is_action).cloned().unzip();
    let mut suspects = own_suspects(oracle, &lines, &legs);
    if let Some((words, (line, expect))) = refuted.zip(route.last().filter(|last| !is_action(last)))
    {
        let trail = legs.iter().chain([expect]).map(|leg| (leg.clone(), None)).collect();
        let (sign, start) =
            (Sign::Refuted(words.clone()), Start { line: *line, ..Start::default() });
        suspects.push(Suspect { sign, number: None, words, trail, start, probe: None });
    }
    // The step that has ended a session is no way into the app.
    if matches!(ended, Err(Halt::Fatal | Halt::Problem(_))) {
        last_line -= 1;
    }
    let starts =
        lines.iter().zip(1..).filter(|(line, _)| **line <= last_line).map(|(line, legs)| Start {
            legs,
            line: *line,
            screen: screens.get(line).cloned().unwrap_or_default(),
            uses: 0,
        });
    mapper.restart();
    let chooser = Chooser::new(
        exploring.seed,
        exploring.avoided,
        exploring.may_log_out,
        exploring.origins.clone(),
        &legs,
    );
    let mut explorer = Explorer {
        starts: starts.collect(),
        tally: Exploration { seed: exploring.seed, ..Exploration::default() },
        oracle,
        plan,
        exploring,
        probing: &probing,
        legs,
        mapper,
        chooser,
        suspects,
        states: FxHashSet::default(),
        probed: FxHashSet::default(),
        began: Instant::now(),
        reported: Instant::now(),
        stopped: 0,
    };
    explorer.run()?;
    let Explorer { suspects, .. } = explorer;
    let probing = Probing { deadline: Instant::now() + exploring.shrinking_time, ..probing };
    confirm(oracle, plan, &probing, suspects)?;
    ended.or_else(|halt| {
        if matches!(halt, Halt::Driver(DriverError::WriteStopped(_))) { Ok(()) } else { Err(halt) }
    })
}

struct Explorer<'e, 'o> {
    oracle: &'e mut Oracle<'o>,
    plan: &'e Plan,
    exploring: &'e Exploring<'e>,
    probing: &'e Probing<'e>,
    legs: Vec<Leg>,
    starts: Vec<Start>,
    mapper: Mapper,
    chooser: Chooser<'e>,
    suspects: Vec<Suspect>,
    states: FxHashSet<u64>,
    /// Each probe that has run, with its widget, its occasion and its screen.
    probed: FxHashSet<(usize, String, Occasion, String)>,
    tally: Exploration,
    began: Instant,
    reported: Instant,
    /// How many trips a write, or a link to elsewhere, has ended.
    stopped: usize,
}

impl Explorer<'_, '_> {
    fn is_over(&self) -> bool {
        self.began.elapsed() >= self.exploring.time || self.tally.steps >= self.exploring.steps
    }

    fn run(&mut self) -> Result<(), Halt> {
        while !self.is_over()
            && let Some(start) = self.choose_start()
        {
            let mut trip = Trip::start(self.plan, self.oracle.rules, self.probing, true)?;
            let oracle = &mut trip.session.oracle;
            oracle.mapper = Some((std::mem::take(&mut self.mapper), BTreeMap::new()));
            oracle.coverage = std::mem::take(&mut self.oracle.coverage);
            self.tally.starts += 1;
            let result = self.travel(&mut trip, &start);
            let oracle = &mut trip.session.oracle;
            (self.mapper, _) = oracle.mapper.take().unwrap_or_default();
            self.mapper.restart();
            self.oracle.coverage = std::mem::take(&mut oracle.coverage);
            self.oracle.checker.add_tallies(oracle.checker.tallies());
            // Only the faults of rules let a session go on.
            let mut faults = oracle
                .results
                .iter()
                .flat_map(|results| &results.sessions)
                .flat_map(|session| &session.problems);
            faults.next().cloned().map_or(result, |fault| Err(fault.into()))?;
        }
        if self.tally.starts == 0 {
            return Ok(());
        }
        if self.stopped > 0 && self.exploring.stops_writes {
            let notice = format!(
                "{} of {} trips ended where a request was stopped; to go further, {ALLOWING}",
                self.stopped, self.tally.starts
            );
            self.oracle.write(&Entry::Notice(notice))?;
        }
        self.tally.is_over = true;
        let atlas = std::mem::take(&mut self.mapper.atlas);
        self.report(&atlas)?;
        Ok(self.oracle.write(&Entry::Atlas(atlas))?)
    }

    fn report(&mut self, atlas: &leet_model::Atlas) -> Result<(), Halt> {
        let tally = &mut self.tally;
        (tally.controls_used, tally.controls_seen) = atlas.controls();
        (tally.states, tally.screens) = (self.states.len(), atlas.0.len());
        tally.seconds = (self.began.elapsed().as_secs_f64() * 100.0).round() / 100.0;
        self.reported = Instant::now();
        Ok(self.oracle.write(&Entry::Explored(tally.clone()))?)
    }

    /// Each screen of the session gets a like share, by what is untried there.
    fn choose_start(&mut self) -> Option<Start> {
        let promise = self.chooser.promise(&self.mapper.atlas);
        let mut screens = BTreeMap::<_, (f64, usize)>::new();
        for start in &self.starts {
            let (states, uses) = screens.entry(start.screen.clone()).or_default();
            (*states, *uses) = (*states + 1.0, *uses + start.uses);
        }
        let mut luck = |start: &Start| {
            let ((states, uses), untried) =
                (screens[&start.screen], promise.get(&*start.screen).unwrap_or(&0.0));
            let cost = states * (1 + uses) as f64 * (FAR + start.legs as f64);
            self.chooser.random.f64().ln() * cost / (1.0 + untried)
        };
        let drawn = self.starts.iter_mut().map(|start| (luck(start), start));
        let (_, start) = drawn.max_by(|one, other| one.0.total_cmp(&other.0))?;
        start.uses += 1;
        Some(start.clone())
    }

    fn travel(&mut self, trip: &mut Trip<'_>, start: &Start) -> Result<(), Halt> {
        let (timeout, end) = (self.probing.settings.timeout, self.began + self.exploring.time);
        let goes_on =
            |_: &mut Trip<'_>, taken: &Taken| match *taken == Taken::Done && Instant::now() < end {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
        let mut taken = trip.walk(&self.legs[..start.legs], timeout, goes_on)?;
        if taken != Taken::Done {
            // With no reset, an earlier trip may have changed what the script needs.
            self.starts.retain(|other| other.legs <= trip.trail.len() && other.legs < start.legs);
            return Ok(());
        }
        self.chooser.restart();
        trip.new_findings();
        let progress = |trip: &Trip<'_>| {
            let Oracle { mapper, coverage, .. } = &trip.session.oracle;
            (coverage.gains, mapper.as_ref().map_or((0, 0), |(mapper, _)| mapper.atlas.controls()))
        };
        let (mut worth_keeping, mut steps, mut last_news) = (0, 0, 0);
        while matches!(taken, Taken::Done | Taken::Not)
            && steps < LONGEST_TRIP.min(last_news + LONGEST_LULL)
            && !self.is_over()
        {
            let (before, length) = (progress(trip), trip.trail.len());
            let Some(next) = self.step(trip, start)? else { break };
            (taken, steps) = (next, steps + 1);
            let (gains, (used, seen)) = progress(trip);
            let done = trip.trail.get(length).map(|(leg, _)| leg);
            self.chooser.learn(&taken, done, gains > before.0 || seen > before.1.1);
            let has_gained = if gains > 0 { gains > before.0 } else { used > before.1.0 };
            last_news = if progress(trip) == before { last_news } else { steps };
            worth_keeping =
                if has_gained && taken == Taken::Done { trip.trail.len() } else { worth_keeping };
            self.tally.steps += (trip.trail.len() - length).max(1);
            if matches!(taken, Taken::Done | Taken::Last) {
                self.states.insert(digest(&trip.session.oracle.snapshot));
                let found = trip.new_findings();
                found
                    .into_iter()
                    .for_each(|(_, finding)| self.suspect(&finding, &trip.trail, start, None));
            }
            if let Some((mapper, _)) = trip
                .session
                .oracle
                .mapper
                .as_ref()
                .filter(|_| self.reported.elapsed() > BETWEEN_REPORTS)
            {
                self.report(&mapper.atlas)?;
            }
        }
        self.stopped += usize::from(taken == Taken::WriteStopped);
        if steps == 0 && !self.is_over() {
            self.starts.retain(|other| other.legs != start.legs);
        }
        let Some(folder) = self.exploring.keep.filter(|_| worth_keeping > 0) else { return Ok(()) };
        let route = Vec::from_iter(trip.trail[..worth_keeping].iter().map(|(leg, _)| leg.clone()));
        let title = format!("Found by exploring from {}:{}", self.plan.file, start.line);
        Ok(repro::write(folder, self.plan, ["explored", &title], &route, &[]).map(drop)?)
    }

    /// Runs a probe that is due, or else takes a step. `None` if there is nothing to do.
    fn step(&mut self, trip: &mut Trip<'_>, start: &Start) -> Result<Option<Taken>, Halt> {
        let due = trip.due();
        let Oracle { snapshot, mapper: Some((mapper, _)), .. } = &trip.session.oracle else {
            return Ok(None);
        };
        let is_new = |item: &Item| {
            self.probed.insert((
                item.rule,
                item.widget_key(),
                item.occasion.clone(),
                mapper.screen.clone(),
            ))
        };
        if let Some(item) = due.into_iter().find(is_new) {
            let trail = trip.trail.clone();
            let (finding, taken) = trip.probe(&item)?;
            finding
                .iter()
                .for_each(|finding| self.suspect(finding, &trail, start, Some(item.clone())));
            return Ok(Some(taken));
        }
        let addresses = || trip.trail.iter().filter_map(|(_, address)| address.as_ref());
        let went_back =
            trip.trail.iter().any(|(leg, _)| leg[0] == Step::Do(leet_model::Action::Back));
        let has_history =
            !went_back && addresses().zip(addresses().skip(1)).any(|(one, next)| one != next);
        let leg = self.chooser.next(snapshot, mapper, has_history);
        leg.map(|leg| trip.take(leg, Duration::ZERO)).transpose()
    }

    /// Of several trails to one finding the shortest is kept.
    fn suspect(&mut self, finding: &Finding, trail: &Trail, start: &Start, probe: Option<Item>) {
        let (sign, words) = (Sign::of(finding), finding.message.clone());
        // A text is known by its first words, which depend on the path.
        let at = self.suspects.iter().position(|known| {
            known.sign == sign || known.sign.rule() == sign.rule() && known.words == words
        });
        if at.is_some_and(|at| {
            self.suspects[at].number.is_some() || self.suspects[at].trail.len() <= trail.len()
        }) {
            return;
        }
        let suspect = Suspect {
            sign,
            number: None,
            words,
            trail: trail.clone(),
            start: start.clone(),
            probe,
        };
        match at {
            Some(at) => self.suspects[at] = suspect,
            None => self.suspects.push(suspect),
        }
    }
}
