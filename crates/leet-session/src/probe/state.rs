//! What makes two moments of an app the same state.

use std::hash::{BuildHasher, Hash};

use leet_locate::without_generated;
use leet_model::{Snapshot, States, Widget};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Where the focus is and what the layout does are left out, since no undo can put them back.
const COMPARED: States = States::ENABLED
    .union(States::CHECKED)
    .union(States::MIXED)
    .union(States::SELECTED)
    .union(States::EXPANDED)
    .union(States::PRESSED)
    .union(States::INERT);
const ADDRESS: u64 = 0;

/// The address and each rendered widget, by its place in the tree: a hash of it as it is, and one
/// with its numbers left out.
pub struct State(FxHashMap<u64, (u64, u64)>);

/// The places that differ between two clean replays, such as clocks and row ids.
#[derive(Default)]
pub struct Noise(FxHashSet<u64>);

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl State {
    pub fn of(snapshot: &Snapshot) -> Self {
        let both = |text: String| {
            let exact = hash(&text);
            (
                exact,
                if text.contains(|each: char| each.is_ascii_digit()) {
                    hash(without_generated(&text))
                } else {
                    exact
                },
            )
        };
        let mut places = FxHashMap::from_iter([(
            ADDRESS,
            both(snapshot.address().unwrap_or_default().to_owned()),
        )]);
        let mut pending: Vec<_> = snapshot.windows().zip(1..).collect();
        while let Some((widget, place)) = pending.pop() {
            if widget.is(States::RENDERED) {
                let runs = widget.runs.iter().map(|run| run.1.trim());
                let texts: String = widget
                    .name
                    .as_deref()
                    .into_iter()
                    .chain(widget.value.as_deref())
                    .chain(runs)
                    .flat_map(|text| [text, "\n"])
                    .collect();
                let (exact, rough) = both(texts);
                let states = widget.states & COMPARED;
                places.insert(place, (hash((exact, states)), hash((rough, states))));
            }
            pending.extend(
                widget
                    .children()
                    .zip(0..)
                    .map(|(child, index)| (child, hash((place, child.role, index)))),
            );
        }
        Self(places)
    }

    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u64> + 'a {
        let changed = self.0.iter().filter(|(place, hashes)| other.0.get(place) != Some(hashes));
        changed
            .map(|(place, _)| *place)
            .chain(other.0.keys().copied().filter(|place| !self.0.contains_key(place)))
    }
}

/// The widget that has the same place, role and name in another replay.
pub fn counterpart<'o>(widget: Widget<'_>, other: &'o Snapshot) -> Option<Widget<'o>> {
    let place =
        |each: Widget<'_>| each.parent()?.children.iter().position(|child| *child == each.handle);
    let places: Vec<_> = widget.lineage().map_while(place).collect();
    let descend = |outer: Widget<'o>, place: &usize| other.get(*outer.children.get(*place)?);
    let window = widget.snapshot().windows().position(|window| widget.is_within(window))?;
    let found = places.iter().rev().try_fold(other.windows().nth(window)?, descend)?;
    let name = |each: Widget<'_>| each.name.as_deref().map(without_generated);
    (found.role == widget.role && name(found) == name(widget)).then_some(found)
}

impl Noise {
    /// Both are clean replays of the same steps.
    pub fn learn(&mut self, one: &State, other: &State) {
        self.0.extend(one.differences(other));
    }

    /// Two replays a moment apart may show the same time by chance, so a later one may add numbers.
    pub fn learn_numbers(&mut self, one: &State, other: &State) {
        let rough = |state: &State, place: &u64| state.0.get(place).map(|hashes| hashes.1);
        self.0.extend(
            one.differences(other).filter(|place| rough(one, place) == rough(other, place)),
        );
    }

    pub fn same(&self, one: &State, other: &State) -> bool {
        one.differences(other).all(|place| self.0.contains(&place))
    }

    /// Equal for states that are the same.
    pub fn digest(&self, state: &State) -> u64 {
        let kept = state.0.iter().filter(|(place, _)| !self.0.contains(place));
        kept.map(|(place, hashes)| hash((place, hashes.0))).fold(0, u64::wrapping_add)
    }
}
