//! Takes down what a session's steps find and do, for an object map.

use std::collections::{BTreeMap, BTreeSet};

use leet_locate::{Effect, Finder, Fingerprint, MapEntry};
use leet_model::{Expectation, Handle, Snapshot, Step, Target, Write};

use leet_run::Edit;

use crate::guide::key;
use crate::redact::Redactor;

/// A step's widget, and the app just before the step.
pub(crate) struct Sighting {
    entry: MapEntry,
    widget: Handle,
    before: Snapshot,
}

impl Sighting {
    pub fn of(snapshot: &Snapshot, target: &Target) -> Option<Self> {
        let finder = Finder::new(snapshot);
        let widget = finder.one(target).ok()?;
        let entry = MapEntry::of(&finder, widget);
        Some(Self { entry, widget: widget.handle, before: snapshot.clone() })
    }

    /// For a step that has done nothing to the app.
    pub fn entry_for(self, step: &Step) -> Option<MapEntry> {
        Some(MapEntry { step: key(step)?, ..self.entry })
    }

    /// What has changed since.
    pub fn effect(&self, now: &Snapshot, writes: &BTreeSet<Write>) -> Effect {
        Effect { writes: writes.clone(), ..Effect::between(&self.before, now, self.widget) }
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    /// By line.
    entries: BTreeMap<usize, MapEntry>,
    /// By line, the target of each `expect no` to come, and its widget when that was last seen.
    leaving: BTreeMap<usize, (Target, Option<Fingerprint>)>,
}

impl Survey {
    pub fn of<'s>(steps: impl Iterator<Item = (usize, &'s Step)>) -> Self {
        let leaving = steps.filter_map(|(line, step)| match step {
            Step::Expect(Expectation::Absent(target) | Expectation::Count(target, 0)) => {
                Some((line, (target.clone(), None)))
            }
            _ => None,
        });
        Self { leaving: leaving.collect(), ..Self::default() }
    }

    /// Later lines are dropped, since a recording may join its last two steps.
    pub fn note(
        &mut self,
        line: usize,
        step: &Step,
        sighting: Option<&Sighting>,
        mut effect: Effect,
    ) {
        // A step that is taken up again, as when the tester types on, keeps the writes it has made.
        effect
            .writes
            .extend(self.entries.remove(&line).into_iter().flat_map(|old| old.effect.writes));
        self.forget_from(line);
        if let (Some(step), Some(sighting)) = (key(step), sighting) {
            self.entries
                .insert(line, MapEntry { step, effect: effect.brief(), ..sighting.entry.clone() });
        }
    }

    /// Moves the entries with their lines, and gives that of a line that is removed or replaced.
    pub fn follow(&mut self, edit: &Edit) -> Option<MapEntry> {
        let (Edit::Remove { line } | Edit::Replace { line, .. }) = edit else {
            self.renumber(edit);
            return None;
        };
        let entry = self.entries.remove(line);
        self.renumber(edit);
        entry
    }

    fn renumber(&mut self, edit: &Edit) {
        let entries = std::mem::take(&mut self.entries).into_iter();
        self.entries =
            entries.filter_map(|(line, entry)| Some((edit.follow(line)?, entry))).collect();
    }

    /// Gives a line the first of these entries that is for its step.
    pub fn keep_fitting(
        &mut self,
        line: usize,
        step: &Step,
        mut entries: impl Iterator<Item = MapEntry>,
    ) {
        let key = key(step);
        let fitting = entries.find(|entry| Some(&entry.step) == key.as_ref());
        self.entries.extend(fitting.map(|entry| (line, entry)));
    }

    pub fn forget_from(&mut self, line: usize) {
        self.entries.split_off(&line);
    }

    /// Adds writes that came after their step had ended.
    pub fn add_writes(&mut self, line: usize, writes: BTreeSet<Write>) {
        self.entries
            .get_mut(&line)
            .into_iter()
            .for_each(|entry| entry.effect.writes.extend(writes.clone()));
    }

    /// After a step: looks out for the widgets that must be gone later, and maps one that now is.
    pub fn watch(&mut self, line: usize, step: &Step, snapshot: &Snapshot) {
        let finder = Finder::new(snapshot);
        if let (Some((_, Some(widget))), Some(step)) = (self.leaving.remove(&line), key(step)) {
            let look_alikes = finder.look_alikes(&widget, None);
            self.entries
                .insert(line, MapEntry { step, widget, look_alikes, ..MapEntry::default() });
        }
        for (target, seen) in self.leaving.values_mut() {
            if let Ok(widget) = finder.one(target) {
                *seen = Some(finder.fingerprint(widget));
            }
        }
    }

    /// A secret may have been on the page before it was typed, so all is redacted anew each time.
    pub fn stored(&self, redactor: &Redactor) -> impl Iterator<Item = (usize, MapEntry)> {
        let stored = |entry: &MapEntry| entry.clone().stored(|text| redactor.redact(text));
        self.entries.iter().map(move |(line, entry)| (*line, stored(entry)))
    }
}
