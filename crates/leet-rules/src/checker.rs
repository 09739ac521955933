use leet_model::{Act, Changes, Handle, Needs, Snapshot, Tally, Widget};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conditions::Compiled;
use crate::memory::Memory;
use crate::over_time::{Sightings, Vigil};
use crate::{Check, Fault, Moment, Occasion, RuleBase, Subject, Verdict};

/// One rule that does not hold.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The rule's place in its rule base.
    pub rule: usize,
    pub widget: Option<Handle>,
    pub key: String,
    pub message: String,
    /// The moment within the step at which the widget was seen, if it may be gone by now.
    pub seen_in: Option<Snapshot>,
}

/// A probe whose conditions hold.
#[derive(Debug)]
pub struct Due {
    pub rule: usize,
    pub widget: Option<Handle>,
    pub occasion: Occasion,
}

#[derive(Debug, Default)]
pub struct Checked {
    pub failures: Vec<Failure>,
    pub due: Vec<Due>,
    /// A rule that is at fault is left out for the rest of the session.
    pub faults: Vec<Fault>,
}

/// Checks a rule base through one session. Only widgets that changed pass through the network.
pub struct Checker<'r> {
    base: &'r RuleBase,
    /// The costly facts that the driver reads.
    known: Needs,
    memory: Memory,
    /// For each outlet of the network, the rules on single widgets that it feeds.
    widget_rules: FxHashMap<usize, Vec<usize>>,
    event_rules: Vec<usize>,
    conditional: Vec<Conditional<'r>>,
    /// For each widget that any such rule applies to, those rules' verdicts.
    verdicts: FxHashMap<Handle, Vec<(usize, Verdict)>>,
    /// Widgets whose verdicts are out of date.
    stale: FxHashSet<Handle>,
    /// Widgets with a verdict that rests on other widgets.
    dependent: FxHashSet<Handle>,
    failing: FxHashSet<Handle>,
    /// The sums of `verdicts`, for each rule that has any.
    standing: FxHashMap<usize, Tally>,
    tallies: Vec<Tally>,
    before: Snapshot,
    act: Option<Act>,
}

struct Conditional<'r> {
    rule: usize,
    compiled: Compiled<'r>,
    sightings: Sightings,
    vigil: Option<Vigil>,
    faulty: bool,
}

impl<'r> Checker<'r> {
    pub fn new(base: &'r RuleBase, known: Needs) -> Self {
        let mut checker = Self {
            base,
            known,
            memory: Memory::default(),
            widget_rules: FxHashMap::default(),
            event_rules: Vec::new(),
            conditional: Vec::new(),
            verdicts: FxHashMap::default(),
            stale: FxHashSet::default(),
            dependent: FxHashSet::default(),
            failing: FxHashSet::default(),
            standing: FxHashMap::default(),
            tallies: vec![Tally::default(); base.rules().len()],
            before: Snapshot::default(),
            act: None,
        };
        base.rules().iter().enumerate().for_each(|(index, rule)| checker.add(index, &rule.check));
        checker
    }

    fn add(&mut self, rule: usize, check: &'r Check) {
        let (conditions, vigil) = match check {
            Check::Widget(check) => {
                let outlet = self.memory.add(&check.applies_to()).outlet;
                return self.widget_rules.entry(outlet).or_default().push(rule);
            }
            Check::Event(_) => return self.event_rules.push(rule),
            Check::Step(conditions, check) => {
                check.start_session();
                (conditions, None)
            }
            Check::Never(conditions)
            | Check::Probe(conditions, _)
            | Check::Restart(conditions, _) => (conditions, None),
            Check::Appears(conditions, query, within) => {
                (conditions, Some(Vigil::new(self.memory.add(query), *within)))
            }
        };
        let compiled = Compiled::new(conditions, &mut self.memory);
        self.conditional.push(Conditional {
            rule,
            compiled,
            sightings: Sightings::default(),
            vigil,
            faulty: false,
        });
    }

    /// Takes in one delta, which the driver learnt of at `at`.
    pub fn observe(&mut self, snapshot: &Snapshot, changes: Changes, at: u64) {
        let changed = self.memory.update(snapshot, changes);
        for each in &mut self.conditional {
            if let Some(vigil) = &mut each.vigil {
                vigil.watch(&self.memory, snapshot, &changed, at);
            }
            let is_never = matches!(self.base.rules()[each.rule].check, Check::Never(_));
            if is_never
                && each.compiled.is_open(&self.memory, snapshot, &self.before, self.act.as_ref())
            {
                for widget in each.compiled.subjects(&self.memory, snapshot).into_iter().flatten() {
                    each.sightings.0.entry(widget.handle).or_insert_with(|| snapshot.clone());
                }
            }
        }
        self.stale.extend(changed);
    }

    /// An action is about to reach the app, as this snapshot shows it.
    pub fn begin(&mut self, snapshot: &Snapshot, act: Act) {
        if act.restates {
            self.act = Some(act);
            return;
        }
        self.before = snapshot.clone();
        for each in &mut self.conditional {
            if let Some(vigil) = &mut each.vigil {
                let applies = each.compiled.is_open(&self.memory, snapshot, snapshot, Some(&act));
                vigil.begin(&self.memory, snapshot, applies.then_some(act.at));
            }
        }
        self.act = Some(act);
    }

    /// The action of the step under way, and the app before it.
    pub fn current_act(&self) -> Option<(Act, Snapshot)> {
        Some((self.act.clone()?, self.before.clone()))
    }

    /// Until when some rule still waits for something to appear.
    pub fn awaited_until(&self) -> Option<u64> {
        self.conditional.iter().filter_map(|each| each.vigil.as_ref()?.awaited_until()).max()
    }

    /// Ends a step, of which every change up to the moment `watched_until` has been observed.
    pub fn check(&mut self, snapshot: &Snapshot, line: usize, watched_until: u64) -> Checked {
        let mut checked = Checked::default();
        self.check_events(snapshot, &mut checked);
        self.check_widgets(snapshot, &mut checked);
        let (act, before) = (self.act.take(), std::mem::take(&mut self.before));
        let moment = Moment { ui: snapshot, before: &before, act: act.as_ref(), line };
        for index in 0..self.conditional.len() {
            self.check_conditional(index, moment, watched_until, &mut checked);
        }
        // Keeping a snapshot makes the next changes copy what they touch.
        if !self.conditional.is_empty() {
            self.before = snapshot.clone();
        }
        checked
    }

    /// For each rule of the base, how it has fared so far.
    /// Adds those of another session by the same rules.
    pub fn add_tallies(&mut self, others: &[Tally]) {
        self.tallies.iter_mut().zip(others).for_each(|(own, other)| *own += *other);
    }

    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// Counts the verdict of a probe.
    pub fn count(&mut self, rule: usize, verdict: &Verdict) {
        self.tallies[rule] += count(verdict);
    }

    /// Whether all that is kept is what checking every rule on every widget gives, with no network.
    pub fn agrees_with_naive(&self, snapshot: &Snapshot) -> bool {
        let rules = self.base.rules().iter().enumerate();
        let queries: Vec<_> = rules
            .filter_map(|(index, rule)| {
                matches!(rule.check, Check::Widget(_)).then_some(index).zip(rule.conditions()?.each)
            })
            .collect();
        let mut applied = 0;
        let agrees = snapshot.unordered().all(|widget| {
            let applying = queries.iter().filter(|(_, query)| query.matches(widget));
            let naive: Vec<_> = applying
                .map(|(rule, _)| (*rule, self.judge(*rule, &Subject::new(widget))))
                .collect();
            applied += naive.iter().map(|(_, verdict)| count(verdict).applied).sum::<u64>();
            self.verdicts.get(&widget.handle).map_or(naive.is_empty(), |kept| *kept == naive)
        });
        agrees
            && applied == self.standing.values().map(|tally| tally.applied).sum::<u64>()
            && self
                .conditional
                .iter()
                .all(|each| each.compiled.agrees_with_naive(&self.memory, snapshot))
    }

    fn check_conditional(
        &mut self,
        index: usize,
        moment: Moment<'_>,
        watched_until: u64,
        checked: &mut Checked,
    ) {
        let Conditional { rule, compiled, sightings, vigil, faulty } = &mut self.conditional[index];
        let (rule, watched) = (*rule, self.known.contains(Needs::TRANSIENTS));
        let is_open =
            !*faulty && compiled.is_open(&self.memory, moment.ui, moment.before, moment.act);
        let subjects =
            if is_open { compiled.subjects(&self.memory, moment.ui) } else { Vec::new() };
        let mut verdicts = Vec::new();
        match &self.base.rules()[rule].check {
            Check::Step(_, check) if !subjects.is_empty() => match check.check(moment, &subjects) {
                Ok(given) => {
                    verdicts.extend(subjects.iter().zip(given).map(|(subject, verdict)| {
                        (subject.map(|widget| widget.handle), None, verdict)
                    }))
                }
                Err(fault) => {
                    *faulty = true;
                    checked.faults.push(fault);
                }
            },
            Check::Never(_) => {
                let mut seen: std::collections::BTreeMap<_, _> = std::mem::take(&mut sightings.0)
                    .into_iter()
                    .map(|(handle, then)| (handle, Some(then)))
                    .collect();
                seen.extend(subjects.iter().flatten().map(|widget| (widget.handle, None)));
                if is_open && seen.is_empty() {
                    let unwatched =
                        Verdict::inconclusive("the run kept only the state after each step");
                    verdicts.push((None, None, if watched { Verdict::Pass } else { unwatched }));
                }
                verdicts.extend(seen.into_iter().map(|(handle, then)| {
                    (Some(handle), then, Verdict::fail("must never appear"))
                }));
            }
            Check::Appears(..) => {
                let verdict = vigil
                    .as_mut()
                    .and_then(|vigil| vigil.end(if watched { watched_until } else { 0 }));
                verdicts.extend(verdict.map(|verdict| (None, None, verdict)));
            }
            Check::Probe(_, probe) => checked.due.extend(subjects.iter().filter_map(|subject| {
                Some(Due {
                    rule,
                    widget: subject.map(|widget| widget.handle),
                    occasion: probe.occasion(moment, *subject)?,
                })
            })),
            Check::Restart(..) => checked.due.extend(subjects.iter().flatten().map(|widget| Due {
                rule,
                widget: Some(widget.handle),
                occasion: Occasion::Key(String::new()),
            })),
            Check::Step(..) | Check::Widget(_) | Check::Event(_) => {}
        }
        for (widget, seen_in, verdict) in verdicts {
            self.tallies[rule] += count(&verdict);
            checked.failures.extend(
                failure(rule, widget, verdict).map(|failure| Failure { seen_in, ..failure }),
            );
        }
    }

    fn check_widgets(&mut self, snapshot: &Snapshot, checked: &mut Checked) {
        if !self.stale.is_empty() {
            self.stale.extend(self.dependent.drain());
        }
        for handle in std::mem::take(&mut self.stale) {
            self.retract(handle);
            if let Some(widget) = snapshot.get(handle) {
                self.assert(widget);
            }
        }
        for (rule, tally) in &self.standing {
            self.tallies[*rule] += *tally;
        }
        let verdicts = self.failing.iter().flat_map(|handle| {
            self.verdicts.get(handle).into_iter().flatten().map(|kept| (*handle, kept))
        });
        let mut failures: Vec<_> = verdicts
            .filter_map(|(handle, (rule, verdict))| failure(*rule, Some(handle), verdict.clone()))
            .collect();
        failures.sort_unstable_by_key(|failure| (failure.rule, failure.widget));
        checked.failures.extend(failures);
    }

    fn retract(&mut self, handle: Handle) {
        self.failing.remove(&handle);
        for (rule, verdict) in self.verdicts.remove(&handle).unwrap_or_default() {
            let (tally, gone) = (self.standing.entry(rule).or_default(), count(&verdict));
            tally.applied -= gone.applied;
            tally.failed -= gone.failed;
            tally.inconclusive -= gone.inconclusive;
        }
    }

    fn assert(&mut self, widget: Widget<'_>) {
        let outlets = self.memory.outlets(widget.handle).iter();
        let mut rules: Vec<_> =
            outlets.filter_map(|outlet| self.widget_rules.get(outlet)).flatten().copied().collect();
        rules.sort_unstable();
        let subject = Subject::new(widget);
        for rule in rules {
            let verdict = self.judge(rule, &subject);
            *self.standing.entry(rule).or_default() += count(&verdict);
            if matches!(verdict, Verdict::Fail { .. }) {
                self.failing.insert(widget.handle);
            }
            self.verdicts.entry(widget.handle).or_default().push((rule, verdict));
        }
        if subject.looked_around() {
            self.dependent.insert(widget.handle);
        }
    }

    fn judge(&self, rule: usize, subject: &Subject<'_>) -> Verdict {
        let rule = &self.base.rules()[rule];
        match &rule.check {
            Check::Widget(check) if self.known.contains(rule.needs) => check.check(subject),
            _ => Verdict::inconclusive("the run did not read what it needs"),
        }
    }

    fn check_events(&mut self, snapshot: &Snapshot, checked: &mut Checked) {
        for event in &snapshot.events {
            for index in &self.event_rules {
                let Check::Event(check) = &self.base.rules()[*index].check else { continue };
                let Some(verdict) = check.check(event) else { continue };
                self.tallies[*index] += count(&verdict);
                checked.failures.extend(failure(*index, None, verdict));
            }
        }
    }
}

fn failure(rule: usize, widget: Option<Handle>, verdict: Verdict) -> Option<Failure> {
    let Verdict::Fail { message, key } = verdict else { return None };
    Some(Failure { rule, widget, key, message, seen_in: None })
}

fn count(verdict: &Verdict) -> Tally {
    Tally {
        applied: (*verdict != Verdict::Skip).into(),
        failed: matches!(verdict, Verdict::Fail { .. }).into(),
        inconclusive: matches!(verdict, Verdict::Inconclusive(_)).into(),
    }
}
