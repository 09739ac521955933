//! Turns what a document reports into the model's deltas.

use std::collections::BTreeMap;

use leet_model::{AppId, Delta, Handle, Patterns, Rect, Role, States, TextRun, WidgetData};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct PageDelta {
    /// It describes a whole document, which takes the place of the last one.
    fresh: bool,
    changed: Vec<PageWidget>,
    moved: Vec<(u32, Rect)>,
    removed: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageWidget {
    serial: u32,
    parent: Option<u32>,
    children: Vec<u32>,
    role: String,
    name: Option<String>,
    id: Option<String>,
    runs: Vec<TextRun>,
    value: Option<String>,
    states: u32,
    patterns: u32,
    r#box: Option<Rect>,
    label_for: Option<u32>,
    attributes: BTreeMap<String, String>,
}

/// The document that the tab shows. Each numbers its widgets afresh.
#[derive(Default)]
pub struct Tree {
    app: AppId,
    document: u32,
    root: Option<Handle>,
}

impl Tree {
    pub fn new(app: AppId) -> Self {
        Self { app, ..Self::default() }
    }

    pub fn handle(&self, serial: u32) -> Handle {
        Handle::new(self.app, self.document, serial)
    }

    pub fn is_current(&self, handle: Handle) -> bool {
        self.handle(handle.serial()) == handle
    }

    pub fn convert(&mut self, page: PageDelta) -> Delta {
        let mut closed = Vec::new();
        if page.fresh {
            self.document += 1;
            let root = page.changed.iter().find(|widget| widget.parent.is_none());
            let root = root.map(|widget| self.handle(widget.serial));
            closed.extend(std::mem::replace(&mut self.root, root));
        }
        Delta {
            at: Delta::now(),
            closed,
            removed: page.removed.into_iter().map(|serial| self.handle(serial)).collect(),
            changed: page.changed.into_iter().map(|widget| self.widget(widget)).collect(),
            moved: page.moved.into_iter().map(|(serial, to)| (self.handle(serial), to)).collect(),
        }
    }

    fn widget(&self, page: PageWidget) -> WidgetData {
        WidgetData {
            handle: self.handle(page.serial),
            parent: page.parent.map(|serial| self.handle(serial)),
            children: page.children.into_iter().map(|serial| self.handle(serial)).collect(),
            role: page.role.parse().unwrap_or(Role::Generic),
            name: page.name,
            id: page.id,
            runs: page.runs,
            value: page.value,
            states: States::from_bits_truncate(page.states),
            patterns: Patterns::from_bits_truncate(page.patterns),
            bounds: page.r#box,
            label_for: page.label_for.map(|serial| self.handle(serial)),
            attributes: page.attributes,
        }
    }
}
