//! Joins what the documents of all frames and tabs report into the model's one tree.

use std::collections::BTreeMap;

use leet_model::{
    AppId, Delta, Handle, Patterns, Rect, Role, States, TextRun, WidgetData, attribute,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::protocol::Context;

/// What a frame's document takes from the widget that holds it.
const INHERITED: States =
    States::RENDERED.union(States::FOCUSED).union(States::INERT).union(States::UNEXPOSED);

#[derive(Deserialize)]
pub struct PageDelta {
    /// It describes a whole document, which takes the place of the last one.
    fresh: bool,
    changed: Vec<PageWidget>,
    moved: Vec<(u32, Rect)>,
    removed: Vec<u32>,
}

/// It comes as a list of its fields.
#[derive(Deserialize)]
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

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Inherited {
    states: u32,
    origin: (i32, i32),
}

/// A tab's main frame, whose id is the tab's, or one within a document.
#[derive(Default)]
pub struct Frame {
    pub tab: String,
    pub parent: Option<String>,
    /// The session that its document is reached by, and that document's isolated world.
    pub session: String,
    pub context: Option<Context>,
    /// The widget of the outer document that holds it.
    pub host: Option<Handle>,
    /// Whether that has been looked for since its document came.
    pub is_placed: bool,
    /// What its document was last told of that widget.
    pub told: Option<Inherited>,
    pub is_stirred: bool,
    /// The browser holds calls to it back, until its next document has come.
    pub is_leaving: bool,
    pub is_loading: bool,
    pub hears: bool,
    /// Each document numbers its widgets afresh.
    scope: u32,
    root: Option<WidgetData>,
    is_behind: bool,
}

impl Frame {
    pub fn root(&self) -> Option<Handle> {
        self.root.as_ref().map(|root| root.handle)
    }

    pub fn can_answer(&self) -> bool {
        self.context.is_some() && !self.is_leaving
    }
}

#[derive(Default)]
pub struct Tree {
    app: AppId,
    documents: u32,
    /// By id.
    pub frames: BTreeMap<String, Frame>,
    /// The widgets that hold frames, as their documents have told of them.
    hosts: FxHashMap<Handle, WidgetData>,
}

impl Tree {
    pub fn new(app: AppId) -> Self {
        Self { app, ..Self::default() }
    }

    pub fn handle(&self, frame: &str, serial: u32) -> Handle {
        Handle::new(self.app, self.frames.get(frame).map_or(0, |frame| frame.scope), serial)
    }

    /// The id of the frame whose present document has this widget.
    pub fn frame_of(&self, widget: Handle) -> Option<String> {
        let is_its =
            |frame: &Frame| frame.root().is_some_and(|root| root.scope() == widget.scope());
        self.frames.iter().find(|(_, frame)| is_its(frame)).map(|(id, _)| id.clone())
    }

    /// The isolated world of a widget's frame, which goes with its document.
    pub fn world_of(&self, widget: Handle) -> Option<String> {
        Some(self.frames.get(&self.frame_of(widget)?)?.context.as_ref()?.unique_id.clone())
    }

    pub fn held_by(&self, host: Handle) -> Option<&Frame> {
        self.frames.values().find(|frame| frame.host == Some(host))
    }

    /// What a frame's document should know of its place, once that is in the tree.
    pub fn inherited(&self, frame: &Frame) -> Option<Inherited> {
        let host = self.hosts.get(&frame.host?)?;
        // The browser's own style gives a frame a border, which this leaves out.
        let origin = host.bounds.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let unseen = if host.is_unseen() { States::RENDERED } else { States::empty() };
        Some(Inherited { states: ((host.states & INHERITED) - unseen).bits(), origin })
    }

    pub fn convert(&mut self, id: &str, page: PageDelta) -> Option<Delta> {
        let frame = self.frames.get(id)?;
        let (is_top, host) =
            (frame.tab == id, frame.host.filter(|host| self.hosts.contains_key(host)));
        if !is_top && host.is_none() {
            return None;
        }
        let mut delta = Delta { at: Delta::now(), ..Delta::default() };
        if page.fresh {
            self.close(id, &mut delta);
            self.documents += 1;
            self.frames.get_mut(id)?.scope = self.documents;
        }
        let (app, scope) = (self.app, self.frames.get(id)?.scope);
        let handle = |serial| Handle::new(app, scope, serial);
        for gone in page.removed.into_iter().map(handle) {
            delta.removed.push(gone);
            self.vacate(gone, &mut delta);
        }
        for mut widget in page.changed.into_iter().map(|widget| widget.convert(handle)) {
            if let Some(scoped) = widget.attributes.get_mut(attribute::SCOPED_ID) {
                scoped.insert_str(0, &format!("{scope}/"));
            }
            if widget.parent.is_none() {
                let frame = self.frames.get_mut(id)?;
                widget.parent = host;
                widget.states.set(States::BEHIND, frame.is_behind);
                frame.root = Some(widget.clone());
            } else if widget.role == Role::Frame {
                self.hosts.insert(widget.handle, widget.clone());
                widget = self.filled(widget);
            }
            delta.changed.push(widget);
        }
        for (widget, to) in page.moved.into_iter().map(|(serial, to)| (handle(serial), to)) {
            let root = self.frames.get_mut(id)?.root.as_mut().filter(|root| root.handle == widget);
            root.or(self.hosts.get_mut(&widget))
                .into_iter()
                .for_each(|copy| copy.bounds = Some(to));
            delta.moved.push((widget, to));
        }
        delta.changed.extend(host.filter(|_| page.fresh).and_then(|host| self.host(host)));
        Some(delta)
    }

    fn host(&self, handle: Handle) -> Option<WidgetData> {
        Some(self.filled(self.hosts.get(&handle)?.clone()))
    }

    /// With its frame's document as its child, which is also where the focus then is.
    fn filled(&self, mut host: WidgetData) -> WidgetData {
        if let Some(root) = self.held_by(host.handle).and_then(Frame::root) {
            host.children = vec![root];
            host.states.remove(States::FOCUSED);
        }
        host
    }

    /// Takes a frame's document out of the tree, with those within it.
    fn close(&mut self, id: &str, delta: &mut Delta) {
        let Some(root) = self.frames.get_mut(id).and_then(|frame| frame.root.take()) else {
            return;
        };
        delta.closed.push(root.handle);
        let hosts = self.hosts.keys().filter(|host| host.scope() == root.handle.scope());
        hosts.copied().collect::<Vec<_>>().into_iter().for_each(|host| self.vacate(host, delta));
    }

    fn vacate(&mut self, host: Handle, delta: &mut Delta) {
        if self.hosts.remove(&host).is_none() {
            return;
        }
        let Some((id, frame)) = self.frames.iter_mut().find(|(_, frame)| frame.host == Some(host))
        else {
            return;
        };
        // It may come back, as with a page from the back/forward cache.
        (frame.host, frame.told, frame.is_placed) = (None, None, false);
        let id = id.clone();
        self.close(&id, delta);
    }

    pub fn remove(&mut self, id: &str) -> Delta {
        let mut delta = Delta { at: Delta::now(), ..Delta::default() };
        self.close(id, &mut delta);
        let host = self.frames.remove(id).and_then(|frame| frame.host);
        self.frames.retain(|_, frame| frame.tab != id);
        delta.changed.extend(host.and_then(|host| self.host(host)));
        delta
    }

    /// Marks all other tabs as behind this one.
    pub fn put_in_front(&mut self, tab: &str) -> Delta {
        let mut delta = Delta { at: Delta::now(), ..Delta::default() };
        for (id, frame) in self.frames.iter_mut().filter(|(id, frame)| frame.tab == **id) {
            frame.is_behind = id != tab;
            if let Some(root) =
                frame.root.as_mut().filter(|root| root.is(States::BEHIND) != frame.is_behind)
            {
                root.states.toggle(States::BEHIND);
                delta.changed.push(root.clone());
            }
        }
        delta
    }
}

impl PageWidget {
    fn convert(self, handle: impl Fn(u32) -> Handle) -> WidgetData {
        WidgetData {
            handle: handle(self.serial),
            parent: self.parent.map(&handle),
            children: self.children.into_iter().map(&handle).collect(),
            role: self.role.parse().unwrap_or(Role::Generic),
            name: self.name,
            id: self.id,
            runs: self.runs,
            value: self.value,
            states: States::from_bits_truncate(self.states),
            patterns: Patterns::from_bits_truncate(self.patterns),
            bounds: self.r#box,
            label_for: self.label_for.map(&handle),
            attributes: self.attributes,
        }
    }
}
