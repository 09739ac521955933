//! An accessible object as its toolkit describes it.

use std::collections::BTreeMap;

use atspi_common::{Role, State, StateSet};
use leet_model::Rect;
use rustc_hash::FxHashMap;

use crate::bus::Object;

pub type Nodes = FxHashMap<Object, Node>;

#[derive(Clone, Debug)]
pub struct Node {
    pub role: Role,
    pub states: StateSet,
    pub name: String,
    pub description: String,
    pub id: String,
    pub placeholder: String,
    pub text: Option<String>,
    /// The characters from and to which its text is selected.
    pub selection: Option<(i32, i32)>,
    pub number: Option<f64>,
    pub least: Option<f64>,
    pub most: Option<f64>,
    pub extents: Option<Rect>,
    pub child_count: Option<i32>,
    pub children: Vec<Object>,
    pub labelled_by: Option<Object>,
    pub label_for: Option<Object>,
    /// `None` until they are asked for.
    pub interfaces: Option<Interfaces>,
    pub grid: Grid,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Interfaces {
    pub text: bool,
    pub value: bool,
    pub table: bool,
}

/// The part of a table that has been read.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub rows: i32,
    pub columns: i32,
    pub headers: BTreeMap<i32, Object>,
    /// By row and column.
    pub cells: BTreeMap<(i32, i32), Object>,
    /// A row that is read though it may be far out of view, since a step names it.
    pub sought: Option<i32>,
}

impl Grid {
    /// Of a larger table, only the rows in view are read.
    const LARGEST_WHOLE: i32 = 400;
    pub const MOST_COLUMNS: i32 = 64;

    pub fn is_huge(&self) -> bool {
        self.rows.saturating_mul(self.columns) > Self::LARGEST_WHOLE
    }
}

impl Default for Node {
    fn default() -> Self {
        Self {
            role: Role::Unknown,
            states: StateSet::empty(),
            name: String::new(),
            description: String::new(),
            id: String::new(),
            placeholder: String::new(),
            text: None,
            selection: None,
            number: None,
            least: None,
            most: None,
            extents: None,
            child_count: None,
            children: Vec::new(),
            labelled_by: None,
            label_for: None,
            interfaces: None,
            grid: Grid::default(),
        }
    }
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.states.contains(state)
    }

    pub fn is_table(&self) -> bool {
        self.interfaces.is_some_and(|interfaces| interfaces.table)
    }

    /// Its children, or else the headers and cells that have been read.
    pub fn parts(&self) -> impl Iterator<Item = &Object> {
        self.children.iter().chain(self.grid.headers.values()).chain(self.grid.cells.values())
    }
}

/// The bars that scroll it, the one across first. Qt puts each in a box of its own.
pub fn scroll_bars<'n>(pane: &Node, nodes: &'n Nodes) -> [Option<(&'n Object, &'n Node)>; 2] {
    let children = |node: &Node| {
        Vec::from_iter(node.children.iter().filter_map(|child| nodes.get_key_value(child)))
    };
    let unboxed = |(object, part): (&'n Object, &'n Node)| match children(part)[..] {
        [only] if part.role == Role::Filler => only,
        _ => (object, part),
    };
    let mut bars = [None, None];
    for (object, bar) in children(pane).into_iter().map(unboxed) {
        if let (Role::ScrollBar, Some(extents), Some(_)) = (bar.role, bar.extents, bar.number) {
            bars[usize::from(extents.height > extents.width)] = Some((object, bar));
        }
    }
    bars
}
