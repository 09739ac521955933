//! The app's windows as widgets, with where each lies on the screen.

use leet_model::{
    AppId, Changes, Delta, Handle, Offset, Patterns, Rect, Role, Snapshot, Spot, States, Widget,
    WidgetData, attribute,
};
use rustc_hash::FxHashMap;

use crate::node::{Kind, Node, Property, WindowId};

pub type Pixel = (i32, i32);

/// The dots an inch at which LEET measures, so that a script holds on any monitor.
const USUAL_DPI: i32 = 96;

pub struct Toplevel {
    pub id: WindowId,
    pub dpi: u32,
    pub root: Node,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub key: u64,
    pub toplevel: WindowId,
    /// Its own window, or else the nearest around it.
    pub window: WindowId,
    dpi: i32,
    pub area: Option<Rect>,
    /// The part of that which nothing around it cuts off.
    pub seen: Rect,
}

impl Place {
    pub fn to_screen(self, length: i32) -> i32 {
        length * self.dpi / USUAL_DPI
    }

    pub fn from_screen(self, area: Rect) -> Rect {
        <[i32; 4]>::from(area).map(|length| length.saturating_mul(USUAL_DPI) / self.dpi).into()
    }
}

#[derive(Clone, Default)]
pub struct Tree {
    app: AppId,
    last_serial: u32,
    handles: FxHashMap<u64, Handle>,
    pub places: FxHashMap<Handle, Place>,
    pub snapshot: Snapshot,
}

/// What a node inherits.
#[derive(Clone, Copy)]
struct Around {
    parent: Option<(Handle, Role)>,
    place: Place,
    origin: Pixel,
    is_inert: bool,
    /// Something around it scrolls or opens, and may bring it into view.
    may_come: bool,
    is_in_closed_list: bool,
    rows_of_headers: Option<usize>,
}

impl Tree {
    pub fn new(app: AppId) -> Self {
        Self { app, ..Self::default() }
    }

    /// Takes in a full read, the window in front first. Gives what has changed, if anything.
    pub fn update(&mut self, toplevels: &[Toplevel]) -> Option<Delta> {
        let known = std::mem::take(&mut self.handles);
        self.places.clear();
        let mut widgets = Vec::new();
        for Toplevel { id, dpi, root } in toplevels.iter().rev() {
            let (area, dpi) = (root.area.unwrap_or_default(), (*dpi).max(1) as i32);
            let place =
                Place { key: 0, toplevel: *id, window: *id, dpi, area: None, seen: Rect::ENDLESS };
            // A modal dialog disables its owner.
            let is_inert = root.flag(Property::IsEnabled) == Some(false);
            let around = Around {
                parent: None,
                place,
                origin: (area.x, area.y),
                is_inert,
                may_come: false,
                is_in_closed_list: false,
                rows_of_headers: None,
            };
            self.add(root, around, &known, &mut widgets);
        }
        let removed = self
            .snapshot
            .unordered()
            .map(|widget| widget.handle)
            .filter(|handle| !self.places.contains_key(handle));
        let (closed, removed) = removed.partition(|handle| {
            self.snapshot.get(*handle).is_some_and(|gone| gone.parent.is_none())
        });
        widgets.retain(|widget| {
            self.snapshot.get(widget.handle).is_none_or(|old| old.data() != widget)
        });
        let delta = Delta { closed, removed, changed: widgets, ..Delta::default() };
        (delta != Delta::default()).then(|| {
            self.snapshot.apply(delta.clone(), &mut Changes::default());
            Delta { at: Delta::now(), ..delta }
        })
    }

    fn add(
        &mut self,
        node: &Node,
        around: Around,
        known: &FxHashMap<u64, Handle>,
        widgets: &mut Vec<WidgetData>,
    ) -> Option<Handle> {
        // The frame is the system's own. An open menu or a dialog may be listed both by itself and under its owner.
        if matches!(node.kind(), Some(Kind::TitleBar | Kind::Thumb))
            || self.handles.contains_key(&node.key)
        {
            return None;
        }
        let handle = known.get(&node.key).copied().unwrap_or_else(|| {
            self.last_serial += 1;
            Handle::new(self.app, 0, self.last_serial)
        });
        let mut widget = WidgetData {
            handle,
            parent: around.parent.map(|(parent, _)| parent),
            ..crate::widget::widget(node, around.parent.map(|(_, role)| role))
        };
        let seen = node.area.map_or(Rect::default(), |area| area.intersection(around.place.seen));
        let place = Place {
            key: node.key,
            window: node.window().unwrap_or(around.place.window),
            area: node.area,
            seen,
            ..around.place
        };
        self.handles.insert(node.key, handle);
        self.places.insert(handle, place);

        let origin = if around.parent.is_some() { around.origin } else { (0, 0) };
        // UI Automation gives no box for what is scrolled away.
        let is_away = around.may_come && node.is(Property::IsOffscreen);
        widget.bounds = node
            .area
            .filter(|_| !is_away)
            .map(|area| place.from_screen(area.moved((-origin.0, -origin.1))));
        let is_outside = node.area.is_some_and(|area| !area.is_empty()) && seen.is_empty();
        widget.states.set(States::OFFSCREEN, is_outside && !around.may_come);
        widget.states.set(States::INERT, around.is_inert);
        widget.states.set(States::RENDERED, !around.is_in_closed_list);
        let first_cell = node.children.first().and_then(|cell| cell.number(Property::Row));
        if let (Role::Row, Some(row), Some(headers)) =
            (widget.role, node.number(Property::Row).or(first_cell), around.rows_of_headers)
        {
            widget
                .attributes
                .insert(attribute::ROW.to_owned(), (row as usize + 1 + headers).to_string());
        }

        let scrolls = widget.attribute(attribute::SCROLL).is_some()
            || matches!(
                widget.role,
                Role::Listbox | Role::Tree | Role::Grid | Role::Menu | Role::Combobox
            );
        // What opens from a control lies outside that.
        let clips = node.area.is_some()
            && !matches!(
                widget.role,
                Role::Combobox
                    | Role::MenuItem
                    | Role::MenuBar
                    | Role::TreeItem
                    | Role::Tab
                    | Role::Group
            );
        let opens = matches!(widget.role, Role::Combobox | Role::MenuItem);
        let inner = Around {
            parent: Some((handle, widget.role)),
            place: Place {
                seen: if opens {
                    Rect::ENDLESS
                } else if clips {
                    seen
                } else {
                    around.place.seen
                },
                ..place
            },
            may_come: around.may_come || scrolls,
            is_in_closed_list: around.is_in_closed_list
                || widget.can(Patterns::SELECTION) && !widget.is(States::EXPANDED),
            rows_of_headers: widget.role.is_table().then(|| {
                node.children.iter().filter(|child| child.kind() == Some(Kind::Header)).count()
            }),
            ..around
        };
        let at = widgets.len();
        widgets.push(widget);
        widgets[at].children = node
            .children
            .iter()
            .filter_map(|child| self.add(child, inner, known, widgets))
            .collect();
        Some(handle)
    }

    /// The innermost widget at a point of one of the app's windows.
    pub fn hit(&self, toplevel: WindowId, at: Pixel) -> Option<Widget<'_>> {
        let is_in_it = |widget: &Widget<'_>| {
            widget.lineage().any(|outer| {
                [self.places[&outer.handle].toplevel, self.places[&outer.handle].window]
                    .contains(&toplevel)
            })
        };
        let shown = self.snapshot.widgets().filter(|widget| {
            widget.is(States::RENDERED) && self.places[&widget.handle].seen.contains(at)
        });
        let rank = |widget: &Widget<'_>| {
            let seen = self.places[&widget.handle].seen;
            (!widget.is_control(), i64::from(seen.width) * i64::from(seen.height))
        };
        Vec::from_iter(shown.filter(is_in_it)).into_iter().rev().min_by_key(rank)
    }

    /// A point of the screen, on a widget and those around it.
    pub fn locate(&self, widget: Widget<'_>, (x, y): Pixel) -> Spot {
        let place = self.places[&widget.handle];
        let area = |outer: Widget<'_>| {
            place.from_screen(self.places[&outer.handle].area.unwrap_or_default())
        };
        let at = place.from_screen(Rect { x, y, ..Rect::default() });
        Spot {
            at: Offset { x: at.x, y: at.y },
            boxes: widget.lineage().map(|outer| (outer.handle, area(outer))).collect(),
        }
    }

    pub fn window(&self, id: WindowId) -> Option<Widget<'_>> {
        self.snapshot.windows().find(|window| self.places[&window.handle].toplevel == id)
    }

    pub fn focus(&self) -> Option<Widget<'_>> {
        self.snapshot
            .widgets()
            .filter(|widget| widget.is(States::FOCUSED) && !widget.is(States::INERT))
            .last()
    }
}
