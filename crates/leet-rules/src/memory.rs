//! Keeps, for each query, the widgets that pass its tests, and joins those by containment.

use leet_model::{Changes, Handle, Snapshot, Widget};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Query;
use crate::network::Network;

/// Searching within the containers is cheaper once the widgets outnumber them by this much.
const FEW_CONTAINERS: usize = 32;

#[derive(Default)]
pub struct Memory {
    network: Network,
    /// For each outlet, the widgets that reach it.
    members: Vec<FxHashSet<Handle>>,
    outlets: FxHashMap<Handle, Vec<usize>>,
}

/// A query as the memory knows it.
pub struct Join {
    pub outlet: usize,
    pub query: Query,
    inside: Option<Box<Join>>,
    has: Option<Box<Join>>,
}

impl Memory {
    /// All queries are added before the first update.
    pub fn add(&mut self, query: &Query) -> Join {
        let outlet = self.network.add(query.tests(), self.members.len());
        self.members.resize_with(self.members.len().max(outlet + 1), FxHashSet::default);
        let [inside, has] = [&query.inside, &query.has]
            .map(|part| part.as_ref().map(|part| Box::new(self.add(part))));
        Join { outlet, query: query.clone(), inside, has }
    }

    /// Passes what changed through the network, and gives those widgets. Their ancestors are among
    /// them, since a test may read all that a widget holds.
    pub fn update(&mut self, snapshot: &Snapshot, changes: Changes) -> FxHashSet<Handle> {
        let mut changed = FxHashSet::default();
        for handle in changes.0 {
            let mut next = Some(handle);
            while let Some(handle) = next.filter(|handle| changed.insert(*handle)) {
                next = snapshot.get(handle).and_then(|widget| widget.parent);
            }
        }
        for handle in &changed {
            let mut outlets = self.outlets.remove(handle).unwrap_or_default();
            for outlet in outlets.drain(..) {
                self.members[outlet].remove(handle);
            }
            if let Some(widget) = snapshot.get(*handle) {
                self.network.matches(widget, &mut outlets);
            }
            outlets.retain(|outlet| self.members[*outlet].insert(*handle));
            if !outlets.is_empty() {
                self.outlets.insert(*handle, outlets);
            }
        }
        changed
    }

    pub fn outlets(&self, handle: Handle) -> &[usize] {
        self.outlets.get(&handle).map_or(&[], Vec::as_slice)
    }

    /// The join's matches, in no particular order.
    pub fn matches<'a>(
        &'a self,
        join: &'a Join,
        snapshot: &'a Snapshot,
    ) -> Box<dyn Iterator<Item = Widget<'a>> + 'a> {
        let count = |join: &Join| self.members[join.outlet].len();
        let holds = move |widget: &Widget<'a>| self.holds(join, *widget);
        match &join.inside {
            _ if count(join) == 0 || join.has.as_deref().is_some_and(|inner| count(inner) == 0) => {
                Box::new(std::iter::empty())
            }
            Some(outer) if count(outer) * FEW_CONTAINERS < count(join) || count(outer) == 0 => {
                let outermost = move |container: &Widget<'a>| {
                    !container.ancestors().any(|each| self.holds(outer, each))
                };
                Box::new(
                    self.matches(outer, snapshot)
                        .filter(outermost)
                        .flat_map(Widget::subtree)
                        .filter(holds),
                )
            }
            _ => Box::new(
                self.members[join.outlet]
                    .iter()
                    .filter_map(|handle| snapshot.get(*handle))
                    .filter(holds),
            ),
        }
    }

    fn holds(&self, join: &Join, widget: Widget<'_>) -> bool {
        self.members[join.outlet].contains(&widget.handle)
            && join
                .inside
                .as_ref()
                .is_none_or(|outer| widget.ancestors().any(|each| self.holds(outer, each)))
            && join
                .has
                .as_ref()
                .is_none_or(|inner| widget.subtree().skip(1).any(|each| self.holds(inner, each)))
            && join.query.is_date_if_asked(widget)
    }
}
