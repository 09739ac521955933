//! Turns an app's objects into widgets. It does no I/O.

mod names;
mod parts;
mod readings;

use atspi_common::{Role as Platform, State};
use leet_model::{AppId, Handle, Patterns, Rect, Role, States, WidgetData};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bus::Object;
use crate::node::{Node, Nodes};
use crate::roles;
use crate::screen::{OwnWindow, Toplevel, own_windows};
use crate::toolkit::Toolkit;

const DEEPEST: usize = 200;
/// Between a pop-up's content and the edge of its X window.
const WIDEST_MARGIN: i32 = 12;

/// What a widget's handle stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Object(Object),
    /// A place in another widget, for what has no lasting object.
    Place(Handle, Role, i32),
}

pub struct Handles {
    app: AppId,
    known: FxHashMap<Key, Handle>,
    used: FxHashMap<Key, Handle>,
    count: u32,
}

impl Handles {
    pub fn new(app: AppId) -> Self {
        Self { app, known: FxHashMap::default(), used: FxHashMap::default(), count: 0 }
    }

    fn of(&mut self, key: Key) -> Handle {
        let handle = self.known.get(&key).copied().unwrap_or_else(|| {
            self.count += 1;
            Handle::new(self.app, 0, self.count)
        });
        *self.used.entry(key).or_insert(handle)
    }

    /// Forgets those that the last tree did not have.
    pub fn sweep(&mut self) {
        self.known = std::mem::take(&mut self.used);
    }
}

/// Where a widget is on the screen, for input.
#[derive(Clone, Debug, Default)]
pub struct Spot {
    pub object: Option<Object>,
    pub area: Option<Rect>,
    /// What its window and the containers that scroll let be seen.
    pub view: Rect,
    pub scroller: Option<Handle>,
    /// Whether it is in a menu or list that has opened over the window.
    pub floats: bool,
    pub window: Option<u32>,
    pub padding: i32,
    /// How far to the left the arrow that opens it is, if it is a branch.
    pub arrow_distance: i32,
}

impl Spot {
    pub fn arrow(&self, item: Rect) -> Rect {
        const WIDTH: i32 = 18;
        Rect { x: item.x - self.arrow_distance - WIDTH / 2, width: WIDTH, ..item }
    }

    pub fn seen(&self) -> Option<Rect> {
        Some(self.area?.intersection(self.view)).filter(|seen| !seen.is_empty())
    }
}

#[derive(Default)]
pub struct Tree {
    pub windows: Vec<Handle>,
    pub widgets: FxHashMap<Handle, WidgetData>,
    pub spots: FxHashMap<Handle, Spot>,
    /// The widget that each object is, or is an inner part of.
    pub owners: FxHashMap<Object, Handle>,
}

/// What a widget takes from those around it.
#[derive(Clone, Default)]
struct Context<'n> {
    parent: Option<Handle>,
    outer: Option<&'n Node>,
    /// The nearest list, tree or combo box.
    holder: Option<Role>,
    is_rendered: bool,
    /// Whether a closed menu, list or tab accounts for its being hidden.
    is_put_away: bool,
    is_in_viewport: bool,
    is_inert: bool,
    /// The window's corner, and the point from which extents are measured, on the screen.
    origin: (i32, i32),
    zero: (i32, i32),
    /// For this widget alone.
    correction: (i32, i32),
    popup: Option<u32>,
    spot: Spot,
    depth: usize,
}

pub struct Builder<'b> {
    nodes: &'b Nodes,
    toolkit: Toolkit,
    toplevels: &'b [Toplevel],
    handles: &'b mut Handles,
    tree: &'b mut Tree,
    /// The label of each field that has one.
    labels: FxHashMap<&'b Object, &'b Object>,
    /// What a combo box or menu entry opens. An open one may be listed in its window's top layer too.
    opened: FxHashSet<&'b Object>,
}

impl<'b> Builder<'b> {
    pub fn new(
        nodes: &'b Nodes,
        toolkit: Toolkit,
        toplevels: &'b [Toplevel],
        handles: &'b mut Handles,
        tree: &'b mut Tree,
    ) -> Self {
        let pairs = nodes.iter().flat_map(|(object, node)| {
            [
                node.labelled_by.as_ref().map(|label| (object, label)),
                node.label_for.as_ref().map(|field| (field, object)),
            ]
        });
        let openers = nodes.values().filter(|node| opens(toolkit.role(node, nodes)));
        let opened = openers.flat_map(|opener| &opener.children).collect();
        Self { nodes, toolkit, toplevels, handles, tree, labels: pairs.flatten().collect(), opened }
    }

    pub fn application(&mut self, root: &Object, loose: &'b [Object]) {
        let children = self.nodes.get(root).into_iter().flat_map(|root| self.children(root));
        let children =
            children.chain(loose.iter().filter_map(|popup| self.nodes.get_key_value(popup)));
        let shown = children
            .filter(|(_, node)| self.toolkit.is_showing(node) && node.role != Platform::ToolTip);
        let is_popup = |node: &Node| {
            matches!(node.role, Platform::Menu | Platform::PopupMenu | Platform::List)
                || node.role == Platform::Window && node.name.is_empty()
        };
        let (popups, windows): (Vec<_>, Vec<_>) = shown.partition(|(_, node)| is_popup(node));
        let mut taken = FxHashSet::default();
        let windows = windows.into_iter().filter_map(|(object, node)| {
            let window = self.x_window(node, &taken)?;
            taken.insert(window.id);
            Some((
                object,
                node,
                window,
                own_windows(self.toplevels).position(|each| each.id == window.id)?,
            ))
        });
        let windows: Vec<_> = windows.collect();
        // Qt tells only the window manager that a dialog is modal.
        let modals =
            windows.iter().filter(|(_, node, window, _)| node.is(State::Modal) || window.is_modal);
        let (modal, mut front) = (modals.map(|(.., depth)| *depth).min(), None);
        for (object, node, window, depth) in windows {
            let context =
                self.window_context(node, window, modal.is_some_and(|modal| depth > modal));
            let Some(handle) = self.widget(object, 0, &context) else { continue };
            self.tree.windows.push(handle);
            self.tree
                .widgets
                .entry(handle)
                .and_modify(|widget| names::title(widget, &window.title));
            front = front
                .into_iter()
                .chain([(depth, handle, context)])
                .min_by_key(|(depth, ..)| *depth);
        }
        let Some((_, window, mut context)) = front else { return };
        (context.parent, context.spot.floats, context.spot.view) =
            (Some(window), true, Rect::ENDLESS);
        for (object, node) in popups {
            // GTK lists a menu once more, in a window of its own.
            let is_new = |part| {
                !self.tree.owners.contains_key(part)
                    && self.nodes.get(part).is_some_and(|part| part.role != Platform::Label)
            };
            if node.parts().any(is_new) {
                let popup = self.widget(object, 0, &context);
                self.tree.widgets.entry(window).and_modify(|window| window.children.extend(popup));
            }
        }
    }

    fn children(&self, node: &'b Node) -> impl Iterator<Item = (&'b Object, &'b Node)> + use<'b> {
        let nodes = self.nodes;
        node.children.iter().filter_map(move |child| Some((child, nodes.get(child)?)))
    }

    /// AT-SPI does not say which X window a frame is, so its title and size must.
    fn x_window(&self, frame: &'b Node, taken: &FxHashSet<u32>) -> Option<&'b OwnWindow> {
        let mut nodes = [frame].into_iter().chain(self.children(frame).map(|(_, child)| child));
        let extents = nodes.find_map(|node| self.toolkit.place(node.extents?)).unwrap_or_default();
        let free = own_windows(self.toplevels)
            .filter(|window| !window.is_popup && !taken.contains(&window.id));
        free.min_by_key(|window| {
            let [theirs, ours] = [window.area, extents].map(<[i32; 4]>::from);
            let sides = theirs.into_iter().zip(ours).skip(if self.toolkit.measures_in_window() {
                2
            } else {
                0
            });
            (window.title != frame.name, sides.map(|(one, other)| one.abs_diff(other)).sum::<u32>())
        })
    }

    fn window_context(&self, frame: &Node, window: &OwnWindow, is_inert: bool) -> Context<'b> {
        let area = window.area;
        // A window that draws its own border lies in the middle of it.
        let inner = frame.extents.filter(|_| self.toolkit.measures_in_window());
        let zero = inner.map(|inner| {
            (area.x + (area.width - inner.width) / 2, area.y + (area.height - inner.height) / 2)
        });
        Context {
            is_rendered: true,
            is_inert,
            origin: (area.x, area.y),
            zero: zero.unwrap_or_default(),
            spot: Spot {
                view: area,
                window: Some(window.id),
                padding: self.toolkit.padding(),
                arrow_distance: self.toolkit.arrow_distance(),
                ..Spot::default()
            },
            ..Context::default()
        }
    }

    fn role(&self, node: &Node, context: &Context<'_>) -> Role {
        let is_item = context.outer.is_some_and(|outer| roles::holds_items(outer.role));
        match (self.toolkit.role(node, self.nodes), context.holder) {
            _ if context.parent.is_none() => roles::window_role(node),
            (Role::Button, Some(Role::Combobox)) if !context.spot.floats => Role::Generic,
            (Role::MenuItem | Role::ListItem, Some(Role::Combobox)) => Role::Option,
            (Role::Label | Role::Cell, Some(Role::Combobox)) if is_item => Role::Option,
            (Role::Label, Some(Role::List)) if is_item => Role::ListItem,
            (Role::Label, Some(Role::Tree)) if !context.outer.is_some_and(Node::is_table) => {
                Role::TreeItem
            }
            (Role::TreeItem | Role::Label, _) if context.outer.is_some_and(Node::is_table) => {
                Role::Cell
            }
            (role, _) => role,
        }
    }

    fn is_rendered(&self, node: &Node, area: Option<Rect>, context: &Context<'_>) -> bool {
        let can_scroll = context.spot.scroller.is_some();
        let is_parked = || {
            area.is_none_or(|area| {
                area.is_empty() || !can_scroll && area.intersection(context.spot.view).is_empty()
            })
        };
        let is_shown = match self.toolkit.is_showing(node) {
            _ if context.outer.is_some_and(Node::is_table)
                && !matches!(roles::role(node), Role::ColumnHeader | Role::RowHeader) =>
            {
                true
            }
            // Swing's items say that they are not visible once they have scrolled away.
            _ if node.role == Platform::Label
                && context.outer.is_some_and(|outer| {
                    roles::holds_items(outer.role)
                        || outer.is(State::Expanded) && outer.role == Platform::Label
                }) =>
            {
                true
            }
            // A notebook may have pages and show no tabs.
            true if node.role == Platform::PageTab => area.is_some(),
            true => !(self.toolkit.may_park(node) && is_parked()),
            false => {
                context.is_in_viewport
                    && !context.is_put_away
                    && node.is(State::Visible)
                    && self.toolkit.hides_when_scrolled()
            }
        };
        context.is_rendered && is_shown
    }

    /// Adds an object and all that it holds. `index` is its place among its parent's.
    fn widget(&mut self, object: &'b Object, index: i32, context: &Context<'b>) -> Option<Handle> {
        let node = self
            .nodes
            .get(object)
            .filter(|_| context.depth < DEEPEST && !self.tree.owners.contains_key(object))?;
        if self.opened.contains(object)
            && !context.outer.is_some_and(|outer| opens(self.toolkit.role(outer, self.nodes)))
        {
            return None;
        }
        let role = self.role(node, context);
        let is_fleeting = node.is(State::Transient)
            || context.outer.is_some_and(Node::is_table)
            || self.toolkit.remakes_items()
                && (context.holder.is_some() || node.role == Platform::Label);
        let place =
            context.parent.filter(|_| is_fleeting).map(|parent| Key::Place(parent, role, index));
        let handle = self.handles.of(place.unwrap_or(Key::Object(object.clone())));
        self.tree.owners.insert(object.clone(), handle);

        let mut context = context.clone();
        let extents = node.extents.and_then(|extents| self.toolkit.place(extents));
        let popup = extents.zip(self.popup_of_size(extents, &context)).filter(|_| {
            matches!(role, Role::Menu | Role::Generic | Role::Dialog) && context.parent.is_some()
        });
        if role == Role::Menu || popup.is_some() {
            context.open_over();
        }
        if let Some((extents, popup)) = popup {
            (context.zero, context.popup) = (
                (
                    popup.area.middle().0 - extents.middle().0,
                    popup.area.bottom() - extents.bottom(),
                ),
                Some(popup.id),
            );
        }
        let area = match context.parent {
            None => Some(context.spot.view),
            Some(_) => extents.map(|extents| extents.moved(context.zero).moved(context.correction)),
        };
        let is_rendered = self.is_rendered(node, area, &context);
        let spot = Spot { object: Some(object.clone()), area, ..context.spot.clone() };
        let mut widget = WidgetData {
            role,
            id: Some(node.id.clone()).filter(|id| !id.is_empty()),
            patterns: if context.parent.is_none() {
                Patterns::WINDOW
            } else {
                roles::patterns(node, role)
            },
            attributes: readings::attributes(node, self.nodes).collect(),
            ..context.blank(handle, is_rendered, area.or(node.extents.filter(|_| !is_rendered)))
        };
        widget.bounds = if context.parent.is_none() { area } else { widget.bounds };
        widget.states.remove(States::ENABLED);
        widget.states |=
            roles::states(node, role) | self.whereabouts(node, &widget, &spot, &context);
        let inner = self.inner_context(node, &widget, &spot, context.clone());
        self.tree.spots.insert(handle, spot);
        self.fill(node, &mut widget, &inner);
        self.name(object, node, &mut widget, &context);
        self.name_inner_field(&widget);
        self.tree.widgets.insert(handle, widget);
        Some(handle)
    }

    /// Where extents are measured in the window, those in a pop-up are not, and only its X window says where it is.
    fn popup_of_size(&self, extents: Option<Rect>, context: &Context<'_>) -> Option<&'b OwnWindow> {
        let extents = extents.filter(|_| self.toolkit.measures_in_window())?;
        let mut popups = own_windows(self.toplevels)
            .filter(|window| window.is_popup && Some(window.id) != context.popup);
        let fits = |room: i32, side: i32| (0..=WIDEST_MARGIN).contains(&(room - side));
        popups.find(|popup| {
            fits(popup.area.width, extents.width) && fits(popup.area.height, extents.height)
        })
    }

    fn whereabouts(
        &self,
        node: &Node,
        widget: &WidgetData,
        spot: &Spot,
        context: &Context<'_>,
    ) -> States {
        let is_outside = spot.area.is_some_and(|area| !area.is_empty()) && spot.seen().is_none();
        let is_page = context.outer.is_some_and(|outer| outer.role == Platform::LayeredPane);
        match widget.is(States::RENDERED) {
            true if is_outside && spot.scroller.is_none() => States::OFFSCREEN,
            false if !context.is_put_away && !is_page && self.toolkit.obeys_when_hidden(node) => {
                States::WITHDRAWN
            }
            _ => States::empty(),
        }
    }

    fn inner_context(
        &self,
        node: &'b Node,
        widget: &WidgetData,
        spot: &Spot,
        outer: Context<'b>,
    ) -> Context<'b> {
        let (role, is_rendered) = (widget.role, widget.is(States::RENDERED));
        let mut inner = Context {
            parent: Some(widget.handle),
            outer: Some(node),
            is_rendered,
            is_put_away: outer.is_put_away
                || !is_rendered
                    && !widget.is(States::WITHDRAWN)
                    && self.toolkit.obeys_when_hidden(node),
            is_in_viewport: outer.is_in_viewport || node.role == Platform::Viewport,
            correction: self
                .toolkit
                .menu_correction(node, self.nodes, self.toplevels)
                .unwrap_or_default(),
            depth: outer.depth + 1,
            ..outer
        };
        if inner.holder != Some(Role::Combobox)
            && matches!(role, Role::Combobox | Role::List | Role::Tree)
        {
            inner.holder = Some(role);
        }
        if opens(role) && self.toolkit.lists_options() {
            inner.open_over();
        }
        if node.is(State::Expandable) && !node.is(State::Expanded) && role == Role::Button {
            (inner.is_rendered, inner.is_put_away) = (false, true);
        }
        let scrolls = matches!(node.role, Platform::ScrollPane | Platform::Viewport)
            || roles::holds_items(node.role);
        if scrolls {
            // A viewport, or a table in one, scrolls by the bars of the pane around it.
            let is_in_pane = outer.outer.is_some_and(|outer| {
                matches!(outer.role, Platform::ScrollPane | Platform::Viewport)
            });
            inner.spot.scroller =
                inner.spot.scroller.filter(|_| is_in_pane).or(Some(widget.handle));
            let unknown = if is_in_pane { spot.view } else { Rect::default() };
            inner.spot.view = spot.area.map_or(unknown, |area| area.intersection(spot.view));
        }
        inner
    }
}

fn opens(role: Role) -> bool {
    matches!(role, Role::MenuItem | Role::Combobox)
}

impl Context<'_> {
    /// A menu is not bound by its window, nor moved by what scrolls around it.
    fn open_over(&mut self) {
        self.spot = Spot { floats: true, view: Rect::ENDLESS, scroller: None, ..self.spot.clone() };
        self.is_put_away = true;
    }

    /// A widget here, of which nothing else is known yet.
    fn blank(&self, handle: Handle, is_rendered: bool, area: Option<Rect>) -> WidgetData {
        let mut states = States::ENABLED;
        states.set(States::RENDERED, is_rendered);
        states.set(States::INERT, self.is_inert);
        let bounds = area.map(|area| area.moved((-self.origin.0, -self.origin.1)));
        WidgetData {
            handle,
            parent: self.parent,
            name: Some(String::new()),
            states,
            bounds,
            ..WidgetData::default()
        }
    }
}
