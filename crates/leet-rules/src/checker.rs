use leet_model::{Changes, Handle, Snapshot, Tally, Widget};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::network::Network;
use crate::{Check, RuleBase, Subject, Verdict};

/// One rule that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    /// The rule's place in its rule base.
    pub rule: usize,
    pub widget: Option<Handle>,
    pub key: String,
    pub message: String,
}

/// Checks a rule base through one session. Only widgets that changed pass through the network.
pub struct Checker<'r> {
    base: &'r RuleBase,
    network: Network,
    /// For each widget that any rule applies to, those rules' verdicts.
    verdicts: FxHashMap<Handle, Vec<(usize, Verdict)>>,
    /// Widgets with a verdict that rests on other widgets.
    dependent: FxHashSet<Handle>,
    failing: FxHashSet<Handle>,
    /// The sums of `verdicts`, for each rule that has any.
    standing: FxHashMap<usize, Tally>,
    tallies: Vec<Tally>,
}

impl<'r> Checker<'r> {
    pub fn new(base: &'r RuleBase) -> Self {
        let mut network = Network::default();
        for (index, rule) in base.rules().iter().enumerate() {
            if let Check::Widget(check) = &rule.check {
                network.add(&check.applies_to(), index);
            }
        }
        Self {
            base,
            network,
            verdicts: FxHashMap::default(),
            dependent: FxHashSet::default(),
            failing: FxHashSet::default(),
            standing: FxHashMap::default(),
            tallies: vec![Tally::default(); base.rules().len()],
        }
    }

    /// Everything that fails in this snapshot, given what changed since the last call.
    pub fn check(&mut self, snapshot: &Snapshot, changes: Changes) -> Vec<Failure> {
        let mut due = changes.0;
        if !due.is_empty() {
            due.extend(self.dependent.drain());
        }
        due.sort_unstable();
        due.dedup();
        for handle in due {
            self.retract(handle);
            if let Some(widget) = snapshot.get(handle) {
                self.assert(widget);
            }
        }
        for (rule, tally) in &self.standing {
            self.tallies[*rule] += *tally;
        }
        let mut failures = self.check_events(snapshot);
        failures.extend(self.widget_failures());
        failures
    }

    /// For each rule of the base, how it has fared so far.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// Whether the kept verdicts are those of checking every rule on every widget, with no network.
    pub fn agrees_with_naive(&self, snapshot: &Snapshot) -> bool {
        let mut applied = 0;
        let agrees = snapshot.unordered().all(|widget| {
            let rules = self.base.rules().iter().enumerate();
            let naive = rules.filter_map(|(index, rule)| match &rule.check {
                Check::Widget(check)
                    if check.applies_to().tests().all(|test| test.passes(&widget)) =>
                {
                    Some((index, check.check(&Subject::new(widget))))
                }
                _ => None,
            });
            let naive: Vec<_> = naive.collect();
            applied += naive.len() as u64;
            self.verdicts.get(&widget.handle).map_or(naive.is_empty(), |kept| *kept == naive)
        });
        agrees && applied == self.standing.values().map(|tally| tally.applied).sum::<u64>()
    }

    fn retract(&mut self, handle: Handle) {
        self.failing.remove(&handle);
        for (rule, verdict) in self.verdicts.remove(&handle).unwrap_or_default() {
            let (tally, gone) = (self.standing.entry(rule).or_default(), count(&verdict));
            tally.applied -= gone.applied;
            tally.failed -= gone.failed;
            tally.inconclusive -= gone.inconclusive;
            if tally.applied == 0 {
                self.standing.remove(&rule);
            }
        }
    }

    fn assert(&mut self, widget: Widget<'_>) {
        let mut rules = Vec::new();
        self.network.matches(&widget, &mut rules);
        rules.sort_unstable();
        let subject = Subject::new(widget);
        for rule in rules {
            let Check::Widget(check) = &self.base.rules()[rule].check else { continue };
            let verdict = check.check(&subject);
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

    fn widget_failures(&self) -> Vec<Failure> {
        let verdicts = self.failing.iter().flat_map(|handle| {
            self.verdicts.get(handle).into_iter().flatten().map(|kept| (*handle, kept))
        });
        let mut failures: Vec<_> = verdicts
            .filter_map(|(handle, (rule, verdict))| failure(*rule, Some(handle), verdict.clone()))
            .collect();
        failures.sort_unstable();
        failures
    }

    fn check_events(&mut self, snapshot: &Snapshot) -> Vec<Failure> {
        let mut failures = Vec::new();
        for event in &snapshot.events {
            for (index, rule) in self.base.rules().iter().enumerate() {
                let Check::Event(check) = &rule.check else { continue };
                let Some(verdict) = check.check(event) else { continue };
                self.tallies[index] += count(&verdict);
                failures.extend(failure(index, None, verdict));
            }
        }
        failures
    }
}

fn failure(rule: usize, widget: Option<Handle>, verdict: Verdict) -> Option<Failure> {
    let Verdict::Fail { message, key } = verdict else { return None };
    Some(Failure { rule, widget, key, message })
}

fn count(verdict: &Verdict) -> Tally {
    Tally {
        applied: 1,
        failed: matches!(verdict, Verdict::Fail { .. }).into(),
        inconclusive: matches!(verdict, Verdict::Inconclusive(_)).into(),
    }
}
