//! Rules that watch every delta, and not only the state in which a step ends.

use std::collections::BTreeMap;
use std::time::Duration;

use leet_model::{Handle, Snapshot};
use rustc_hash::FxHashSet;

use crate::Verdict;
use crate::memory::{Join, Memory};

/// What a rule that something never appears has seen since the last check.
#[derive(Default)]
pub struct Sightings(pub BTreeMap<Handle, Snapshot>);

/// A rule that something appears soon after an action.
pub struct Vigil {
    join: Join,
    within: Duration,
    /// The deadline, while an action's answer is awaited.
    until: Option<u64>,
    seen: bool,
    there_before: bool,
}

impl Vigil {
    pub fn new(join: Join, within: Duration) -> Self {
        Self { join, within, until: None, seen: false, there_before: false }
    }

    pub fn begin(&mut self, memory: &Memory, snapshot: &Snapshot, at: Option<u64>) {
        self.there_before = at.is_some() && memory.matches(&self.join, snapshot).next().is_some();
        self.until = at.map(|at| at + self.within.as_millis() as u64);
        self.seen = false;
    }

    /// Only a widget that has changed is an answer; another may be left from an earlier step.
    pub fn watch(
        &mut self,
        memory: &Memory,
        snapshot: &Snapshot,
        changed: &FxHashSet<Handle>,
        at: u64,
    ) {
        if self.awaited_until().is_some_and(|until| at <= until) {
            self.seen =
                memory.matches(&self.join, snapshot).any(|widget| changed.contains(&widget.handle));
        }
    }

    pub fn awaited_until(&self) -> Option<u64> {
        self.until.filter(|_| !self.seen)
    }

    /// `watched_until` is the moment up to which every change is known.
    pub fn end(&mut self, watched_until: u64) -> Option<Verdict> {
        let until = self.until.take()?;
        Some(if self.seen {
            Verdict::Pass
        } else if watched_until < until {
            Verdict::inconclusive("the step ended before the deadline")
        } else if self.there_before {
            Verdict::inconclusive("it was there before the step")
        } else {
            Verdict::fail(format!(
                "{} did not appear within {} ms",
                self.join.query,
                self.within.as_millis()
            ))
        })
    }
}
