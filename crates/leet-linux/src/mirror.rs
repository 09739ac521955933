//! Keeps the app's tree, and reads again only what signals say has changed.

use std::time::Instant;

use atspi_common::Role as Platform;
use leet_model::{AppId, Changes, Delta, DriverError, Handle, Snapshot, collapse};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ask::cell_of;
use crate::bus::{ACCESSIBLE, APPLICATION, Bus, Object, Pipeline, Signal};
use crate::launch::Family;
use crate::node::{Grid, Node, Nodes};
use crate::read::{Depth, Extent, Reader};
use crate::screen::{Toplevel, own_windows};
use crate::toolkit::Toolkit;
use crate::tree::{Builder, Handles, Tree};

const ROWS_SOUGHT_AT_ONCE: usize = 500;

/// One process of the app on the accessibility bus.
pub struct Peer {
    pub root: Object,
    pub pid: u32,
    pub toolkit: Toolkit,
    pub nodes: Nodes,
    /// Menus and lists that are open, and that are no object's children.
    loose: Vec<Object>,
    /// What must be read again.
    wanted: FxHashMap<Object, Extent>,
}

impl Peer {
    fn want(&mut self, object: &Object, extent: Extent) {
        self.wanted
            .entry(object.clone())
            .and_modify(|old| *old = old.with(extent))
            .or_insert(extent);
    }

    fn want_all(&mut self, depth: Depth) {
        let root = self.root.clone();
        self.want(&root, depth.into());
    }

    fn note(&mut self, Signal { source, member, kind, is_on }: &Signal) {
        let role = self.nodes.get(source).map(|node| node.role);
        if kind == "showing" && *is_on && role.is_none() && self.toolkit.omits_popups() {
            self.loose.push(source.clone());
            self.want(source, Depth::All.into());
        }
        let (extent, moves_others) = match (member.as_str(), kind.as_str()) {
            ("TextCaretMoved" | "TextAttributesChanged", _) => return,
            ("BoundsChanged", _) => {
                (Extent { facts: false, below: None }, !self.toolkit.reports_moves())
            }
            // The inner part of a scroll bar.
            ("PropertyChange", "accessible-value") if role.is_none() => (Extent::ALONE, true),
            ("StateChanged", "showing" | "visible" | "expanded" | "defunct") => {
                (Extent::ALONE, true)
            }
            (
                "StateChanged"
                | "PropertyChange"
                | "TextChanged"
                | "TextSelectionChanged"
                | "Focus",
                _,
            ) => (Extent::ALONE, matches!(role, Some(Platform::PageTab | Platform::ScrollBar))),
            ("ChildrenChanged" | "Create" | "Destroy" | "create" | "destroy", _) => {
                (Extent::ALONE, true)
            }
            ("Activate" | "Deactivate" | "activate" | "deactivate", _) => (Extent::ALONE, false),
            _ => (Depth::Shown.into(), false),
        };
        let is_table = self.nodes.get(source).is_some_and(|node| node.is_table());
        if role.is_some() {
            self.want(
                source,
                if is_table && member == "ChildrenChanged" { Depth::Shown.into() } else { extent },
            );
        }
        if moves_others {
            self.want_all(Depth::Layout);
        }
        if role == Some(Platform::ScrollBar) && member == "PropertyChange" {
            let pane = self.nodes.values().find(|node| node.children.contains(source));
            for beside in pane.map(|pane| pane.children.clone()).unwrap_or_default() {
                self.want(&beside, Extent::ALONE.with(Depth::Layout.into()));
            }
        }
    }

    fn read(&mut self, bus: &mut Bus, all_bounds: bool) -> Result<(), DriverError> {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.entry(self.root.clone()).and_modify(|extent| extent.facts = true);
        wanted.extend(self.loose.iter().map(|popup| (popup.clone(), Depth::Shown.into())));
        Reader::new(&mut self.nodes, self.toolkit, all_bounds).read(bus, &self.root, wanted)?;
        let is_open = |node: &Node| {
            matches!(node.role, Platform::PopupMenu | Platform::List)
                && self.toolkit.is_showing(node)
        };
        self.loose.retain(|popup| self.nodes.get(popup).is_some_and(is_open));
        let (mut reached, mut pending) =
            (FxHashSet::default(), Vec::from_iter(self.loose.iter().chain([&self.root])));
        while let Some(object) = pending.pop() {
            if reached.insert(object.clone()) {
                pending.extend(self.nodes.get(object).into_iter().flat_map(|node| node.parts()));
            }
        }
        self.nodes.retain(|object, _| reached.contains(object));
        Ok(())
    }

    /// The first row of a table that shows this text.
    fn row_showing(
        &self,
        bus: &mut Bus,
        table: &Object,
        text: &str,
        until: Instant,
    ) -> Result<Option<i32>, DriverError> {
        let Grid { rows, columns, .. } = self.nodes[table].grid;
        let mut pipeline = Pipeline::default();
        for first in (0..rows).step_by(ROWS_SOUGHT_AT_ONCE).take_while(|_| Instant::now() < until) {
            for row in (first..rows).take(ROWS_SOUGHT_AT_ONCE) {
                (0..columns.min(Grid::MOST_COLUMNS))
                    .for_each(|column| pipeline.push(cell_of(table, row, column), row));
            }
            let mut found = None;
            while let Some((row, reply)) = pipeline.next(bus)? {
                match reply.object() {
                    Some(cell) => pipeline.push(cell.get(ACCESSIBLE, "Name"), row),
                    None => {
                        found = found.or(reply
                            .property::<String>()
                            .filter(|name| collapse(name) == text)
                            .map(|_| row))
                    }
                }
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

pub struct Mirror {
    pub peers: Vec<Peer>,
    pub toplevels: Vec<Toplevel>,
    pub tree: Tree,
    pub snapshot: Snapshot,
    /// Whether the registry has said that an app came or went.
    has_other_peers: bool,
    /// The windows as they were at a read of which no tree has been built.
    unbuilt: Option<Vec<Toplevel>>,
    all_bounds: bool,
    handles: Handles,
}

impl Mirror {
    pub fn new(app: AppId, all_bounds: bool) -> Self {
        Self {
            peers: Vec::new(),
            toplevels: Vec::new(),
            tree: Tree::default(),
            snapshot: Snapshot::default(),
            has_other_peers: true,
            unbuilt: None,
            all_bounds,
            handles: Handles::new(app),
        }
    }

    pub fn note(&mut self, signal: &Signal) {
        match self.peers.iter_mut().find(|peer| peer.root.peer == signal.source.peer) {
            Some(peer) => peer.note(signal),
            None => self.has_other_peers = true,
        }
        // The inner field of a spin button speaks for the whole.
        let owner = self.tree.owners.get(&signal.source).copied();
        let is_part =
            |owner: &Handle| self.tree.spots[owner].object.as_ref() != Some(&signal.source);
        owner.filter(is_part).into_iter().for_each(|owner| self.want(owner));
    }

    pub fn is_stale(&self) -> bool {
        self.has_other_peers
            || self.unbuilt.is_some()
            || self.peers.iter().any(|peer| !peer.wanted.is_empty())
    }

    pub fn want_all(&mut self, depth: Depth) {
        self.peers.iter_mut().for_each(|peer| peer.want_all(depth));
    }

    /// Asks for what the toolkit may have changed without a word.
    pub fn want_unreported(&mut self) {
        let silent = self.peers.iter_mut().filter(|peer| !peer.toolkit.reports_all_changes());
        silent.for_each(|peer| peer.want_all(Depth::Shown));
    }

    pub fn want(&mut self, widget: Handle) {
        let Some(object) = self.tree.spots.get(&widget).and_then(|spot| spot.object.as_ref())
        else {
            return;
        };
        self.peers
            .iter_mut()
            .filter(|peer| peer.root.peer == object.peer)
            .for_each(|peer| peer.want(object, Extent::ALONE));
    }

    pub fn find_peers(&mut self, bus: &mut Bus, family: &Family) -> Result<(), DriverError> {
        if !std::mem::take(&mut self.has_other_peers) {
            return Ok(());
        }
        let mut applications = bus.applications()?;
        self.peers.retain(|peer| applications.iter().any(|(root, _)| *root == peer.root));
        applications.retain(|(root, pid)| {
            family.includes(*pid) && self.peers.iter().all(|peer| peer.root != *root)
        });
        for (root, pid) in applications {
            let mut ask = |key| {
                Ok::<String, DriverError>(
                    bus.ask(root.get(APPLICATION, key))?.property().unwrap_or_default(),
                )
            };
            let toolkit = Toolkit::of(&ask("ToolkitName")?, &ask("Version")?);
            bus.attach(&root, toolkit.has_own_socket())?;
            let wanted = FxHashMap::from_iter([(root.clone(), Depth::All.into())]);
            self.peers.push(Peer {
                root,
                pid,
                toolkit,
                nodes: Nodes::default(),
                loose: Vec::new(),
                wanted,
            });
        }
        Ok(())
    }

    /// Reads what is wanted. The tree stays as it is until it is built.
    pub fn read(&mut self, bus: &mut Bus, toplevels: Vec<Toplevel>) -> Result<(), DriverError> {
        if !own_windows(&toplevels)
            .eq(own_windows(self.unbuilt.as_ref().unwrap_or(&self.toplevels)))
        {
            self.want_all(Depth::Layout);
        }
        self.unbuilt = Some(toplevels);
        let mut stale = self.peers.iter_mut().filter(|peer| !peer.wanted.is_empty());
        stale.try_for_each(|peer| peer.read(bus, self.all_bounds))
    }

    /// Makes the tree of what was read, and tells what that has changed.
    pub fn build(&mut self) -> Option<Delta> {
        self.toplevels = self.unbuilt.take()?;
        let mut tree = Tree::default();
        for peer in &self.peers {
            Builder::new(&peer.nodes, peer.toolkit, &self.toplevels, &mut self.handles, &mut tree)
                .application(&peer.root, &peer.loose);
        }
        self.handles.sweep();
        let delta = difference(&self.tree, &tree);
        self.tree = tree;
        self.snapshot.apply(delta.clone(), &mut Changes::default());
        (delta != Delta::default()).then(|| Delta { at: Delta::now(), ..delta })
    }

    /// Looks through the unread rows of huge tables. The next refresh has the row that shows the text.
    pub fn seek(&mut self, bus: &mut Bus, text: &str, until: Instant) -> Result<(), DriverError> {
        for peer in &mut self.peers {
            let huge = peer
                .nodes
                .iter()
                .filter(|(_, node)| node.grid.is_huge() && peer.toolkit.is_showing(node));
            for table in huge.map(|(table, _)| table.clone()).collect::<Vec<_>>() {
                let row = peer.row_showing(bus, &table, text, until)?;
                peer.nodes.entry(table.clone()).and_modify(|table| table.grid.sought = row);
                peer.want(&table, Depth::Shown.into());
            }
        }
        Ok(())
    }
}

fn difference(old: &Tree, new: &Tree) -> Delta {
    let mut delta = Delta::default();
    delta.removed.extend(old.widgets.keys().filter(|handle| !new.widgets.contains_key(handle)));
    delta.changed.extend(
        new.widgets
            .values()
            .filter(|widget| old.widgets.get(&widget.handle) != Some(widget))
            .cloned(),
    );
    delta.removed.sort();
    delta.changed.sort_by_key(|widget| widget.handle);
    delta
}
