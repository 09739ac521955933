//! Reads a window from whichever sources answer for it.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::node::{Kind, Node, Property, WindowId};
use crate::system::uia::Automation;
use crate::system::{accessible, menu, window};
use crate::tree::Toplevel;
use crate::win32;

pub struct Reader {
    /// `None` if the system has none.
    pub automation: Option<Automation>,
}

impl Reader {
    pub fn new(deadline: Duration) -> Self {
        Self { automation: Automation::new(deadline) }
    }

    pub fn read(&mut self, toplevels: &[WindowId]) -> Vec<Toplevel> {
        self.automation.iter_mut().for_each(Automation::forget);
        let mut all = Vec::from_iter(toplevels.iter().map(|id| Toplevel {
            id: *id,
            dpi: window::dpi(*id),
            root: self.toplevel(*id),
        }));
        all.iter_mut().for_each(|toplevel| toplevel.root.drop_windows(toplevels));
        // A closed list's items are read from the list itself, and so are an open one's.
        all.retain(|toplevel| toplevel.root.text(Property::ClassName) != Some("ComboLBox"));
        all
    }

    fn toplevel(&mut self, id: WindowId) -> Node {
        let cached = self.automation.as_mut().and_then(|automation| automation.whole(id));
        let mut root = match cached {
            Some(mut root) => {
                let told = BTreeSet::from_iter(root.all().filter_map(Node::window));
                self.complete(&mut root, &told);
                root
            }
            None => self.by_parts(id),
        };
        root.fill(Node::default().with(Property::Name, window::title(id)));
        let has = |kind| root.all().any(|node| node.kind() == Some(kind));
        if root.kind() == Some(Kind::Menu) && root.children.is_empty() {
            root.children = menu::of_popup(id);
        } else if !has(Kind::MenuBar) {
            root.children.splice(0..0, menu::bar(id));
        }
        root
    }

    /// Adds what Win32 knows of the windows in a tree, and the windows that are not `told` in it.
    fn complete(&mut self, node: &mut Node, told: &BTreeSet<WindowId>) {
        node.children.iter_mut().for_each(|child| self.complete(child, told));
        let Some(id) = node.window() else { return };
        let own = window::describe(id);
        // The items of a list that keys choose from are the same whether it is open or not.
        if own.is(Property::OffersChoice) {
            node.children.clear();
        }
        node.fill(own);
        let is_missing = |child: &WindowId| {
            !told.contains(child)
                && window::children(*child).iter().all(|inner| !told.contains(inner))
        };
        let missing = Vec::from_iter(window::children(id).into_iter().filter(is_missing));
        node.children.extend(missing.into_iter().map(|child| self.by_parts(child)));
    }

    /// For where UI Automation gives no whole tree. A window's own provider knows most, then the system's classes, then MSAA.
    fn by_parts(&mut self, id: WindowId) -> Node {
        let own = window::describe(id);
        let mut node = self
            .automation
            .as_mut()
            .and_then(|automation| automation.provided(id))
            .unwrap_or_default();
        node.key = own.key;
        node.fill(own);
        if node.kind().is_none() && !node.is(Property::IsDialog) {
            accessible::read(id).into_iter().for_each(|other| node.fill(other));
        }
        let told = BTreeSet::from_iter(node.all().filter_map(Node::window));
        let inner = window::children(id).into_iter().filter(|child| !told.contains(child));
        let mut inner = Vec::from_iter(inner.map(|child| self.by_parts(child)));
        win32::name_fields(&mut inner);
        node.children.extend(inner);
        node
    }
}
