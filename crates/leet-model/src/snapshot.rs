use std::ops::{ControlFlow, Deref};
use std::sync::Arc;

use imbl::shared_ptr::DefaultSharedPtr;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{Event, Handle, Rect, Role, States, Target, WidgetData, attribute, collapse};

type Map<K, V> = imbl::GenericHashMap<K, V, FxBuildHasher, DefaultSharedPtr>;
type Set<T> = imbl::GenericHashSet<T, FxBuildHasher, DefaultSharedPtr>;

/// What changed in a driver's widget tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delta {
    /// When the driver learnt of it, in milliseconds since 1970.
    pub at: u64,
    /// Windows that are gone, with all that they held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<Handle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Handle>,
    /// New and changed widgets. One with no parent is a window.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<WidgetData>,
    /// Widgets of which only the bounds changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<(Handle, Rect)>,
}

impl Delta {
    /// The present, on the clock of [`Self::at`].
    pub fn now() -> u64 {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }
}

/// The widgets that deltas added, changed or removed. One may be listed several times.
#[derive(Debug, Default)]
pub struct Changes(pub Vec<Handle>);

/// The widget tree of all windows at one moment, with the events since the last step.
///
/// It is a forest whatever the deltas say, so every walk ends. A clone shares its widgets with the original, so keeping an old snapshot costs what changed.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    widgets: Map<Handle, Arc<WidgetData>>,
    by_role: Map<Role, Set<Handle>>,
    labels: Map<Handle, Vec<Handle>>,
    windows: Vec<Handle>,
    pub events: Vec<Event>,
    /// What the driver has found for the selectors of the step under way.
    pub selected: Vec<(Target, Vec<Handle>)>,
}

impl Snapshot {
    pub fn apply(&mut self, delta: Delta, changes: &mut Changes) {
        let mut closed = delta.closed;
        while let Some(handle) = closed.pop() {
            closed.extend(self.remove(handle, changes).iter().flat_map(|data| &data.children));
        }
        for handle in delta.removed {
            self.remove(handle, changes);
        }
        let first = changes.0.len();
        for mut data in delta.changed {
            let mut seen = FxHashSet::default();
            if data.children.len() > 1 {
                data.children.retain(|child| seen.insert(*child));
            }
            changes.0.push(data.handle);
            self.insert(data);
        }
        self.break_loops(first, changes);
        for (handle, bounds) in delta.moved {
            if let Some(data) = self.widgets.get_mut(&handle) {
                Arc::make_mut(data).bounds = Some(bounds);
                changes.0.push(handle);
            }
        }
        self.windows.retain(|window| self.widgets.contains_key(window));
    }

    /// Removes any widget, among the changes from this one on, that is its own ancestor.
    fn break_loops(&mut self, first: usize, changes: &mut Changes) {
        // By widget, the change whose way up has come by it.
        let mut walks = FxHashMap::default();
        for walk in first..changes.0.len() {
            let mut next = Some(changes.0[walk]);
            while let Some(handle) = next {
                next = match walks.insert(handle, walk) {
                    None => self.widgets.get(&handle).and_then(|data| data.parent),
                    Some(own) if own == walk => self.remove(handle, changes).and(None),
                    Some(_) => None,
                };
            }
        }
    }

    fn insert(&mut self, data: WidgetData) {
        let (handle, role, label_for) = (data.handle, data.role, data.label_for);
        if data.parent.is_none() && !self.windows.contains(&handle) {
            self.windows.push(handle);
        }
        match self.widgets.insert(handle, Arc::new(data)) {
            Some(old) if (old.role, old.label_for) == (role, label_for) => return,
            Some(old) => self.unindex(&old),
            None => {}
        }
        self.by_role.entry(role).or_default().insert(handle);
        if let Some(field) = label_for {
            self.labels.entry(field).or_default().push(handle);
        }
    }

    fn remove(&mut self, handle: Handle, changes: &mut Changes) -> Option<Arc<WidgetData>> {
        let data = self.widgets.remove(&handle)?;
        self.unindex(&data);
        changes.0.push(handle);
        Some(data)
    }

    fn unindex(&mut self, data: &WidgetData) {
        self.by_role.entry(data.role).or_default().remove(&data.handle);
        let Some(field) = data.label_for else { return };
        let mut labels = self.labels.remove(&field).unwrap_or_default();
        labels.retain(|label| *label != data.handle);
        if !labels.is_empty() {
            self.labels.insert(field, labels);
        }
    }

    pub fn get(&self, handle: Handle) -> Option<Widget<'_>> {
        self.widgets.get(&handle).map(|data| Widget { data, snapshot: self })
    }

    pub fn len(&self) -> usize {
        self.widgets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.widgets.is_empty()
    }

    pub fn windows(&self) -> impl DoubleEndedIterator<Item = Widget<'_>> {
        self.windows.iter().filter_map(|handle| self.get(*handle))
    }

    /// Every widget, in reading order.
    pub fn widgets(&self) -> impl Iterator<Item = Widget<'_>> {
        self.windows().flat_map(Widget::subtree)
    }

    /// Every widget, in no particular order, which is several times quicker.
    pub fn unordered(&self) -> impl Iterator<Item = Widget<'_>> {
        self.widgets.values().map(|data| Widget { data, snapshot: self })
    }

    /// In no particular order.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = Widget<'_>> {
        self.by_role.get(&role).into_iter().flatten().filter_map(|handle| self.get(*handle))
    }

    /// Puts widgets in reading order, at the cost of their ancestors' children alone.
    pub fn sort(&self, widgets: &mut [Widget<'_>]) {
        let mut places: FxHashMap<Handle, usize> = self.windows.iter().copied().zip(0..).collect();
        widgets.sort_by_cached_key(|widget| {
            let place = |each: Widget<'_>| {
                if let (false, Some(parent)) = (places.contains_key(&each.handle), each.parent()) {
                    places.extend(parent.children.iter().copied().zip(0..));
                }
                places.get(&each.handle).copied()
            };
            let mut path: Vec<_> = widget.lineage().map(place).collect();
            path.reverse();
            path
        });
    }

    /// The newest window that is not behind another.
    pub fn front(&self) -> Option<Widget<'_>> {
        self.windows().rfind(|window| !window.is(States::BEHIND))
    }

    pub fn address(&self) -> Option<&str> {
        self.front()?.data.attribute(attribute::ADDRESS)
    }

    pub fn title(&self) -> Option<&str> {
        self.front()?.data.name.as_deref()
    }
}

/// A widget in its snapshot.
#[derive(Clone, Copy)]
pub struct Widget<'a> {
    data: &'a WidgetData,
    snapshot: &'a Snapshot,
}

impl Deref for Widget<'_> {
    type Target = WidgetData;

    fn deref(&self) -> &WidgetData {
        self.data
    }
}

impl PartialEq for Widget<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl std::fmt::Debug for Widget<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.data.fmt(formatter)
    }
}

impl<'a> Widget<'a> {
    pub fn data(self) -> &'a WidgetData {
        self.data
    }

    pub fn snapshot(self) -> &'a Snapshot {
        self.snapshot
    }

    pub fn parent(self) -> Option<Self> {
        self.snapshot.get(self.data.parent?)
    }

    /// Nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.lineage().skip(1)
    }

    /// This widget, then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |widget| widget.parent())
    }

    /// The tab that it is or lies in, if another is in front of that.
    pub fn tab_behind(self) -> Option<Self> {
        let has_several = self.snapshot.windows.len() > 1;
        has_several.then(|| self.lineage().last())?.filter(|window| window.is(States::BEHIND))
    }

    pub fn is_within(self, container: Self) -> bool {
        self.lineage().any(|widget| widget == container)
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.data.children.iter().filter_map(move |handle| self.child(*handle))
    }

    fn child(self, handle: Handle) -> Option<Self> {
        self.snapshot.get(handle).filter(|child| child.data.parent == Some(self.handle))
    }

    /// This widget and its descendants, in reading order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self.children()];
        std::iter::once(self).chain(std::iter::from_fn(move || {
            loop {
                if let Some(widget) = pending.last_mut()?.next() {
                    pending.push(widget.children());
                    return Some(widget);
                }
                pending.pop();
            }
        }))
    }

    /// The labels that pass their clicks on to this widget.
    pub fn labels(self) -> impl Iterator<Item = Self> {
        let labels = self.snapshot.labels.get(&self.handle).into_iter().flatten();
        labels.filter_map(move |handle| self.snapshot.get(*handle))
    }

    /// Of a label: the widget that gets its clicks.
    pub fn labelled(self) -> Option<Self> {
        self.snapshot.get(self.data.label_for?)
    }

    /// The rendered text of this widget and its descendants, with white space collapsed.
    pub fn text(self) -> String {
        self.text_within(usize::MAX).unwrap_or_default()
    }

    /// The text, unless it is longer than `limit` bytes. Costs no more than reading that many.
    pub fn text_within(self, limit: usize) -> Option<String> {
        let mut text = String::new();
        let mut length = 0;
        let read = self.read(|widget, run| {
            if let Some(run) = run {
                length += run.trim().len();
                text.push_str(run);
            } else if widget.is(States::RENDERED) && !widget.is(States::INLINE) {
                text.push(' ');
            }
            if length > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        read.is_continue().then(|| collapse(&text)).filter(|text| text.len() <= limit)
    }

    /// Visits the subtree in reading order: each widget on the way in and out, with `None`, and
    /// each rendered run of text with the widget that holds it.
    pub fn read<B>(
        self,
        mut visit: impl FnMut(Self, Option<&'a str>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        visit(self, None)?;
        let mut open = vec![(self, 0, 0)];
        while let Some((widget, children_read, runs_read)) = open.last_mut() {
            let data = widget.data;
            if let Some(run) = data.runs.get(*runs_read).filter(|run| run.0 <= *children_read) {
                *runs_read += 1;
                if data.is(States::RENDERED) {
                    visit(*widget, Some(&run.1))?;
                }
            } else if let Some(handle) = data.children.get(*children_read) {
                *children_read += 1;
                if let Some(child) = widget.child(*handle) {
                    visit(child, None)?;
                    open.push((child, 0, 0));
                }
            } else {
                visit(*widget, None)?;
                open.pop();
            }
        }
        ControlFlow::Continue(())
    }
}
