//! Lays an object map beside its script, whichever of the two has been edited since.

use std::collections::BTreeMap;

use leet_locate::{Fingerprint, Known, MapEntry, ObjectMap};
use leet_model::{Expectation, Step, Target, Value};
use leet_script::Script;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// What an object map knows of each line.
#[derive(Default)]
pub struct Guide {
    pub file: String,
    pub exists: bool,
    entries: BTreeMap<usize, MapEntry>,
    /// How many entries are about no step of the script.
    pub unused: usize,
    /// The texts that the script gives to the app.
    typed: Vec<String>,
}

/// What the map calls a step, if it is one that may be healed or held against the map. Its values
/// are left out, so that editing them keeps the entry.
pub fn key(step: &Step) -> Option<String> {
    match step {
        Step::Do(action) => Some(format!("{} {}", action.verb(), action.target()?)),
        Step::Expect(Expectation::Absent(target) | Expectation::Count(target, 0)) => {
            Some(format!("expect no {target}"))
        }
        Step::Expect(Expectation::Present(target) | Expectation::Has(target, _)) => {
            Some(format!("expect {target}"))
        }
        Step::Remember(remember) => Some(format!("remember {}", remember.target)),
        _ => None,
    }
}

impl Guide {
    pub fn new(script: &Script, file: &str, map: Option<ObjectMap>) -> Self {
        let steps: Vec<_> = script
            .steps()
            .filter_map(|(line, step)| Some((line.number, key(step)?, step)))
            .collect();
        let typed = script.steps().filter_map(|(_, step)| step.action());
        let typed =
            typed.filter(|action| action.target().is_some()).flat_map(|action| action.values());
        let typed = typed.filter_map(|value| match value {
            Value::Text(text) => Some(text.clone()),
            Value::Variable(_) => None,
        });
        let mut guide = Self {
            file: file.to_owned(),
            exists: map.is_some(),
            typed: typed.collect(),
            ..Self::default()
        };
        guide.align(&steps, map.unwrap_or_default().entries);
        guide.lend_to_expects(&steps);
        guide
    }

    fn align(&mut self, steps: &[(usize, String, &Step)], entries: Vec<MapEntry>) {
        let keys: Vec<_> = steps.iter().map(|(_, key, _)| key.as_str()).collect();
        let mapped: Vec<_> = entries.iter().map(|entry| entry.step.as_str()).collect();
        let mut places = vec![None; entries.len()];
        let mut strays = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for operation in capture_diff_slices(Algorithm::Myers, &mapped, &keys) {
            let (old, new) = (operation.old_range(), operation.new_range());
            if matches!(operation, DiffOp::Equal { .. }) {
                old.zip(new).for_each(|(entry, step)| places[entry] = Some(step));
            } else {
                old.for_each(|entry| strays.entry(mapped[entry]).or_default().0.push(entry));
                new.for_each(|step| strays.entry(keys[step]).or_default().1.push(step));
            }
        }
        // A step that was moved keeps its entry, unless others read the same.
        for (of_map, of_script) in strays.values() {
            if let ([entry], [step]) = (&of_map[..], &of_script[..]) {
                places[*entry] = Some(*step);
            }
        }
        self.unused = places.iter().filter(|place| place.is_none()).count();
        let placed = places.into_iter().zip(entries);
        self.entries = placed.filter_map(|(place, entry)| Some((steps[place?].0, entry))).collect();
    }

    /// An `expect` that was added by hand takes what is known from the last step with its target.
    fn lend_to_expects(&mut self, steps: &[(usize, String, &Step)]) {
        let mut last = BTreeMap::new();
        for (line, key, step) in steps {
            let target = step.target().map(Target::to_string);
            if self.entries.contains_key(line) {
                last.insert(target, *line);
            } else if let (Step::Expect(_), Some(lender)) = (step, last.get(&target)) {
                let MapEntry { widget, mut look_alikes, effect, .. } = self.entries[lender].clone();
                // What the step brought up, such as "Unfollow" after "Follow", is no new name for it.
                let shown = effect.shown_names().map(str::to_owned);
                look_alikes
                    .extend(shown.map(|name| Fingerprint { name, ..Fingerprint::default() }));
                let entry =
                    MapEntry { step: key.clone(), widget, look_alikes, ..MapEntry::default() };
                self.entries.insert(*line, entry);
            }
        }
    }

    pub fn entries(&self) -> &BTreeMap<usize, MapEntry> {
        &self.entries
    }

    pub fn known<'g>(&'g self, entry: &'g MapEntry) -> Known<'g> {
        Known { widget: &entry.widget, look_alikes: &entry.look_alikes, typed: &self.typed }
    }
}
