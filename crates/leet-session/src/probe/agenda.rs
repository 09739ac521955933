//! What the clean pass notes for the probes that follow it.

use std::collections::BTreeMap;

use leet_model::{Handle, Snapshot, Target, Widget};
use leet_rules::{Due, Occasion};
use rustc_hash::FxHashSet;

use super::state::State;
use crate::findings::Culprit;

/// Where in the clean pass each probe is due.
#[derive(Default)]
pub(crate) struct Agenda {
    pub items: Vec<Item>,
    /// By line.
    pub(super) states: BTreeMap<usize, (State, Snapshot)>,
    keys: FxHashSet<(usize, String, Occasion)>,
}

#[derive(Clone)]
pub(crate) struct Item {
    pub rule: usize,
    pub line: usize,
    pub widget: Option<Handle>,
    pub culprit: Option<Culprit>,
    pub occasion: Occasion,
}

impl Item {
    pub fn widget_key(&self) -> String {
        self.culprit.as_ref().map(|culprit| culprit.key.clone()).unwrap_or_default()
    }

    pub fn subject(&self) -> Option<Target> {
        leet_script::parse_target(&self.culprit.as_ref()?.summary.target).ok()
    }
}

impl Agenda {
    pub fn note<'s>(
        &mut self,
        line: usize,
        snapshot: &'s Snapshot,
        due: Vec<Due>,
        mut culprit: impl FnMut(Widget<'s>) -> Culprit,
    ) {
        for Due { rule, widget, occasion } in due {
            let item = Item {
                rule,
                line,
                widget,
                culprit: widget.and_then(|handle| snapshot.get(handle)).map(&mut culprit),
                occasion,
            };
            if item.occasion == Occasion::State
                || self.keys.insert((rule, item.widget_key(), item.occasion.clone()))
            {
                self.states.entry(line).or_insert_with(|| (State::of(snapshot), snapshot.clone()));
                self.items.push(item);
            }
        }
    }
}
