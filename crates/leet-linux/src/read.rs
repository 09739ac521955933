//! Reads objects from an app. Each reply leads to the next questions, and none waits for another.

use atspi_common::{Role, State};
use leet_model::{DriverError, Rect};
use rustc_hash::FxHashMap;

use crate::ask::{Ask, ROW_HEADER, store};
use crate::bus::{ACCESSIBLE, Bus, COMPONENT, Call, Object, Pipeline, Reply, TABLE};
use crate::cache::Cache;
use crate::node::{Grid, Interfaces, Node, Nodes};
use crate::roles;
use crate::toolkit::Toolkit;

/// Of a list that is no table, only so many items are read.
const MOST_ITEMS: i32 = 1_000;
const MOST_NODES: usize = 100_000;
const LOWEST_ROW: i32 = 16;

/// How much of an object, and of those below it, is read again. What is new is always read whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The states, extents and children of it and of all that it shows.
    Layout,
    /// Everything about it and about all that it shows.
    Shown,
    /// The hidden ones too.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Whether its name, text and value are read.
    pub facts: bool,
    /// How its parts are read, if at all.
    pub below: Option<Depth>,
}

impl Extent {
    pub const ALONE: Self = Self { facts: true, below: None };

    pub fn with(self, other: Self) -> Self {
        Self { facts: self.facts || other.facts, below: self.below.max(other.below) }
    }
}

impl From<Depth> for Extent {
    fn from(depth: Depth) -> Self {
        Self { facts: depth > Depth::Layout, below: Some(depth) }
    }
}

/// One object's way through the questions.
struct Visit {
    extent: Extent,
    /// What it lies in, which may show only a part of it.
    view: Option<Rect>,
    is_in_viewport: bool,
    /// How many replies it waits for, and how many of them its next questions depend on.
    awaited: usize,
    deciding: usize,
    stage: Stage,
    was: (bool, Option<Rect>),
    old_name: String,
    is_first: bool,
}

#[derive(Clone, Copy)]
enum Stage {
    Identity,
    Surface,
    Size,
    Content,
    Done,
}

pub struct Reader<'r> {
    nodes: &'r mut Nodes,
    toolkit: Toolkit,
    /// Whether hidden widgets' extents are wanted too.
    all_bounds: bool,
    /// Objects that need more than their place in the walk would give them.
    pending: FxHashMap<Object, Extent>,
    visits: FxHashMap<Object, Visit>,
    pipeline: Pipeline<(Object, Ask)>,
    cache: Cache,
}

impl<'r> Reader<'r> {
    pub fn new(nodes: &'r mut Nodes, toolkit: Toolkit, all_bounds: bool) -> Self {
        Self {
            nodes,
            toolkit,
            all_bounds,
            pending: FxHashMap::default(),
            visits: FxHashMap::default(),
            pipeline: Pipeline::default(),
            cache: Cache::default(),
        }
    }

    /// Walks from the root as far as it is wanted, and then reads the wanted objects that this has missed.
    pub fn read(
        mut self,
        bus: &mut Bus,
        root: &Object,
        wanted: FxHashMap<Object, Extent>,
    ) -> Result<(), DriverError> {
        self.pending = wanted;
        if self.nodes.is_empty() && self.toolkit.caches_at_start() {
            self.cache.add_all(&bus.ask(Cache::all_items(root))?);
        }
        let mut has_answered = false;
        let mut starts = Vec::from_iter(self.pending.remove_entry(root));
        loop {
            for (object, extent) in starts {
                self.visit(object, extent, None);
            }
            while let Some(((object, ask), reply)) = self.pipeline.next(bus)? {
                // What came before the first answer may be long out of date.
                let is_fresh = std::mem::replace(&mut has_answered, true);
                for item in self.pipeline.items.drain(..) {
                    if is_fresh && self.toolkit.caches_when_asked() {
                        self.cache.add(&item);
                    }
                }
                self.take(&object, ask, &reply);
            }
            starts = self.pending.drain().collect();
            if starts.is_empty() {
                return Ok(());
            }
        }
    }

    fn visit(&mut self, object: Object, extent: Extent, parent: Option<&Object>) {
        let is_new = !self.nodes.contains_key(&object);
        if self.visits.contains_key(&object) || is_new && self.nodes.len() >= MOST_NODES {
            return;
        }
        let extent = self.pending.remove(&object).map_or(extent, |more| extent.with(more));
        let extent = if is_new { Depth::All.into() } else { extent };
        let outer = parent.and_then(|parent| self.nodes.get(parent).zip(self.visits.get(parent)));
        let view = outer.and_then(|(node, _)| node.extents);
        let is_in_viewport =
            outer.is_some_and(|(node, visit)| node.role == Role::Viewport || visit.is_in_viewport);
        let node = self.nodes.entry(object.clone()).or_default();
        let (was, is_first) =
            ((self.toolkit.is_showing(node), node.extents), node.interfaces.is_none());
        // A field may turn into one for a password. That is never undone, as by "show password".
        let may_change_role = extent.facts && matches!(node.role, Role::Text | Role::Entry);
        self.visits.insert(
            object.clone(),
            Visit {
                extent,
                view,
                is_in_viewport,
                awaited: 0,
                deciding: 0,
                stage: Stage::Identity,
                was,
                old_name: node.name.clone(),
                is_first,
            },
        );
        if let Some(cached) = self.cache.take(&object).filter(|_| is_new) {
            *node = cached;
            if self.toolkit.gives_ids() {
                self.ask(&object, Ask::Id);
            }
            return self.advance(&object);
        }
        if is_new || may_change_role {
            self.ask(&object, Ask::Role);
        }
        self.ask(&object, Ask::States);
        if extent.facts {
            self.ask_name(&object);
        }
    }

    fn ask_name(&mut self, object: &Object) {
        let at_once = self.toolkit.gives_all_properties_at_once();
        self.ask(object, if at_once { Ask::Properties } else { Ask::Name });
    }

    fn ask(&mut self, object: &Object, ask: Ask) {
        if let Some(call) = ask.call(object, self.coordinates()) {
            self.send(object, ask, call);
        }
    }

    fn send(&mut self, object: &Object, ask: Ask, call: Call) {
        if let Some(visit) = self.visits.get_mut(object) {
            visit.awaited += 1;
            visit.deciding += usize::from(ask.leads_on());
        }
        self.pipeline.push(call, (object.clone(), ask));
    }

    fn coordinates(&self) -> u32 {
        self.toolkit.measures_in_window().into()
    }

    fn take(&mut self, object: &Object, ask: Ask, reply: &Reply) {
        let Some(node) = self.nodes.get_mut(object) else { return };
        match ask {
            Ask::States if reply.read::<Vec<u32>>().is_none() => {
                self.nodes.remove(object);
                return;
            }
            Ask::MiddleCell | Ask::MiddleIndex | Ask::MiddleRow => {
                self.find_view(object, ask, reply)
            }
            Ask::Length => self.ask(object, Ask::Text(reply.property().unwrap_or_default())),
            _ => store(node, ask, reply),
        }
        let Some(visit) = self.visits.get_mut(object) else { return };
        visit.awaited -= 1;
        visit.deciding -= usize::from(ask.leads_on());
        self.advance(object);
    }

    fn advance(&mut self, object: &Object) {
        while let Some(visit) = self.visits.get_mut(object).filter(|visit| visit.deciding == 0) {
            // Which rows of a table are read depends on its extents.
            let needs_all = || self.nodes.get(object).is_some_and(Node::is_table);
            match visit.stage {
                Stage::Size if visit.awaited > 0 && needs_all() => break,
                Stage::Content if visit.awaited > 0 => break,
                Stage::Identity => {
                    visit.stage = Stage::Surface;
                    self.ask_surface(object);
                }
                Stage::Surface => {
                    visit.stage = Stage::Size;
                    self.ask_size(object);
                }
                Stage::Size => {
                    visit.stage = Stage::Content;
                    self.ask_content(object);
                }
                Stage::Content => {
                    visit.stage = Stage::Done;
                    self.descend(object);
                }
                Stage::Done => break,
            }
        }
    }

    /// What depends on the role and states.
    fn ask_surface(&mut self, object: &Object) {
        let (Some(node), Some(visit)) = (self.nodes.get_mut(object), self.visits.get_mut(object))
        else {
            return;
        };
        let (toolkit, role, had_facts) = (self.toolkit, roles::role(node), visit.extent.facts);
        let is_showing = toolkit.is_showing(node);
        // While it was hidden, nothing kept it up to date.
        if is_showing && !visit.was.0 {
            visit.extent = visit.extent.with(Depth::Shown.into());
        }
        let (facts, is_first) = (visit.extent.facts, visit.is_first);
        let has_more = roles::holds_text(node.role)
            || roles::holds_number(node.role)
            || roles::holds_items(node.role);
        let has_extents = node.role != Role::Application && (is_showing || self.all_bounds);
        let is_label = node.role == Role::Label;
        let may_have_label =
            role.is_field() && !matches!(node.role, Role::CheckMenuItem | Role::RadioMenuItem);
        let is_renamed =
            is_first || facts && (toolkit.reports_all_changes() || visit.old_name != node.name);
        if !has_more {
            node.interfaces = Some(Interfaces::default());
        }
        if !has_extents {
            node.extents = None;
        }
        let asks = [
            (Ask::Extents, has_extents),
            (Ask::Interfaces, node.interfaces.is_none()),
            (Ask::Attributes, is_first && role == leet_model::Role::Textbox),
            (
                Ask::Relations,
                is_renamed && if toolkit.relates_only_labels() { is_label } else { may_have_label },
            ),
            (
                Ask::Description,
                is_renamed
                    && !toolkit.gives_all_properties_at_once()
                    && !is_label
                    && node.role != Role::Filler,
            ),
        ];
        if facts && !had_facts {
            self.ask_name(object);
        }
        asks.into_iter().filter(|(_, is_due)| *is_due).for_each(|(ask, _)| self.ask(object, ask));
    }

    fn ask_size(&mut self, object: &Object) {
        let asks: &[Ask] = match self.nodes.get(object) {
            Some(node) if node.is_table() => &[Ask::Rows, Ask::Columns],
            Some(node) if roles::holds_items(node.role) => &[Ask::ChildCount],
            _ => &[],
        };
        asks.iter().for_each(|ask| self.ask(object, *ask));
    }

    /// What depends on the interfaces and the size.
    fn ask_content(&mut self, object: &Object) {
        let (Some(node), Some(visit)) = (self.nodes.get_mut(object), self.visits.get_mut(object))
        else {
            return;
        };
        let Interfaces { text, value, table } = node.interfaces.unwrap_or_default();
        let facts = visit.extent.facts;
        let has_text = facts && text && roles::holds_text(node.role);
        let mut asks = Vec::from_iter(has_text.then_some(Ask::Length));
        asks.extend((has_text && node.is(State::Focused)).then_some(Ask::Selection));
        // No toolkit tells when a scroll bar's range has changed.
        let is_due =
            if node.role == Role::ScrollBar { self.toolkit.is_showing(node) } else { facts };
        if is_due && value && roles::holds_number(node.role) {
            asks.extend([Ask::Number, Ask::Least, Ask::Most]);
        }
        let is_seen = visit.was.0
            || self.toolkit.is_showing(node)
            || visit.is_in_viewport && node.is(State::Visible);
        if visit.extent.below < Some(Depth::All) && !is_seen && node.role != Role::Application {
            visit.extent.below = None;
        }
        // A table's rows are many, and it tells when they change.
        if table
            && visit.extent.below == Some(Depth::Layout)
            && !facts
            && visit.was.1 == node.extents
        {
            visit.extent.below = None;
        }
        let is_leaf = node.role == Role::ScrollBar || facts && node.child_count == Some(0);
        match node.child_count {
            _ if table => return self.ask_rows(object, asks),
            _ if is_leaf => node.children.clear(),
            _ if !facts
                && (visit.extent.below.is_none()
                    || node.children.is_empty() && !roles::is_container(node)) => {}
            Some(count) if count > MOST_ITEMS => {
                node.children.clear();
                asks.extend((0..MOST_ITEMS).map(Ask::Child));
            }
            count => match self.cache.take_children(object, count) {
                Some(children) => node.children = children,
                None => asks.push(Ask::Children),
            },
        }
        asks.into_iter().for_each(|ask| self.ask(object, ask));
    }

    fn ask_rows(&mut self, table: &Object, asks: Vec<Ask>) {
        asks.into_iter().for_each(|ask| self.ask(table, ask));
        if self.visits[table].extent.below.is_none() {
            return;
        }
        let (grid, view) = (&self.nodes[table].grid, self.view_of(table));
        match view.filter(|_| grid.is_huge()) {
            Some(view) => {
                let (x, y) = view.middle();
                self.send(
                    table,
                    Ask::MiddleCell,
                    table.call(COMPONENT, "GetAccessibleAtPoint", &(x, y, self.coordinates())),
                );
            }
            None => self.ask_cells(table, 0),
        }
    }

    fn view_of(&self, table: &Object) -> Option<Rect> {
        let extents = self.toolkit.place(self.nodes.get(table)?.extents?)?;
        let outer = self.visits.get(table)?.view.map(|outer| extents.intersection(outer));
        Some(outer.filter(|view| !view.is_empty()).unwrap_or(extents))
    }

    fn find_view(&mut self, table: &Object, ask: Ask, reply: &Reply) {
        match (ask, reply.object(), reply.read::<i32>()) {
            (Ask::MiddleCell, Some(cell), _) => {
                self.send(table, Ask::MiddleIndex, cell.call(ACCESSIBLE, "GetIndexInParent", &()));
            }
            (Ask::MiddleIndex, _, Some(index @ 0..)) => {
                self.send(table, Ask::MiddleRow, table.call(TABLE, "GetRowAtIndex", &(index,)));
            }
            (.., row) => self.ask_cells(table, row.unwrap_or_default()),
        }
    }

    fn ask_cells(&mut self, table: &Object, middle: i32) {
        let reach =
            self.view_of(table).map_or(0, |view| view.height).clamp(300, 3_000) / LOWEST_ROW / 2
                + 2;
        let Some(Node { grid, role, .. }) = self.nodes.get_mut(table) else { return };
        let first =
            if *role == Role::Table && self.toolkit.has_row_headers() { ROW_HEADER } else { 0 };
        let in_view = (middle - reach).max(0)..(middle.max(reach) + reach).min(grid.rows);
        let rows = if grid.is_huge() { in_view } else { 0..grid.rows };
        let sought = grid.sought.filter(|row| !rows.contains(row) && *row < grid.rows);
        let columns = 0..grid.columns.min(Grid::MOST_COLUMNS);
        (grid.headers, grid.cells) = Default::default();
        let cells = rows
            .chain(sought)
            .flat_map(|row| (first..columns.end).map(move |column| Ask::Cell(row, column)));
        let has_headers = self.toolkit.has_column_headers();
        columns
            .clone()
            .filter(|_| has_headers)
            .map(Ask::Header)
            .chain(cells)
            .for_each(|ask| self.ask(table, ask));
    }

    fn descend(&mut self, object: &Object) {
        let (Some(node), Some(visit)) = (self.nodes.get(object), self.visits.get(object)) else {
            return;
        };
        // Whatever moved has taken its parts along.
        let below = visit.extent.below.or((visit.was.1 != node.extents).then_some(Depth::Layout));
        let is_due = |part: &&Object| {
            part.peer == object.peer && (below.is_some() || !self.nodes.contains_key(*part))
        };
        for part in node.parts().filter(is_due).cloned().collect::<Vec<_>>() {
            self.visit(part, below.unwrap_or(Depth::All).into(), Some(object));
        }
    }
}
