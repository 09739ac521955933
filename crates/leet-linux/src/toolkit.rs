//! Where toolkits depart from AT-SPI or from each other. No other file asks which toolkit an app has.

use std::sync::LazyLock;
use std::time::Duration;

use atspi_common::{Role as Platform, State};
use leet_model::{Rect, Role, collapse};
use regex::Regex;

use self::Kind::{Gtk3, Gtk4, Other, Qt, Swing};
use crate::node::{Node, Nodes};
use crate::roles;
use crate::screen::{Toplevel, own_windows};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Gtk3,
    Gtk4,
    Qt,
    Swing,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Toolkit {
    kind: Kind,
    /// The second number of its version.
    minor: u32,
}

impl Toolkit {
    pub fn of(name: &str, version: &str) -> Self {
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok());
        let kind = match name.to_lowercase().as_str() {
            "gtk" if version.starts_with(['2', '3']) => Gtk3,
            "gtk" => Gtk4,
            "qt" => Qt,
            "j2se-access-bridge" => Swing,
            _ => Other,
        };
        Self { kind, minor: minor.unwrap_or(u32::MAX) }
    }

    /// Up to 4.14 at least, GTK 4 answers with an empty id whatever the widget.
    pub fn gives_ids(self) -> bool {
        self.kind != Gtk4 || self.minor > 14
    }

    pub fn has_own_socket(self) -> bool {
        !matches!(self.kind, Gtk4 | Qt)
    }

    pub fn gives_all_properties_at_once(self) -> bool {
        self.kind != Qt
    }

    /// Whether its cache holds most of the tree before anyone has asked.
    pub fn caches_at_start(self) -> bool {
        self.kind == Gtk3
    }

    /// Whether it announces an object's cache item as it first names that object in an answer.
    pub fn caches_when_asked(self) -> bool {
        self.kind == Gtk4
    }

    /// Swing tells what a label is for, and not what a field is labelled by.
    pub fn relates_only_labels(self) -> bool {
        self.kind == Swing
    }

    /// GTK 4 has no screen coordinates, and Qt's window coordinates are wrong.
    pub fn measures_in_window(self) -> bool {
        self.kind == Gtk4
    }

    /// How far a widget reaches beyond its extents, which in GTK 4 leave out its padding.
    pub fn padding(self) -> i32 {
        if self.kind == Gtk4 { 12 } else { 0 }
    }

    /// How far to the left of a tree's item the middle of its arrow is. GTK 3 leaves room for it twice.
    pub fn arrow_distance(self) -> i32 {
        if self.kind == Gtk3 { 29 } else { 10 }
    }

    /// GTK 4 tells of a widget that was resized, and not of those that this has moved.
    pub fn reports_moves(self) -> bool {
        self.kind != Gtk4
    }

    /// If not, all that it shows is read again after each step.
    pub fn reports_all_changes(self) -> bool {
        matches!(self.kind, Gtk3 | Gtk4)
    }

    pub fn works_off_main_thread(self) -> bool {
        self.kind == Swing
    }

    /// How long it must be idle and silent to have finished. Java's timers are hidden from the kernel's view.
    pub fn quiet(self) -> Duration {
        Duration::from_millis(if matches!(self.kind, Swing | Other) { 30 } else { 1 })
    }

    /// Whether it says that it is on the screen. GTK 4 sets SHOWING only on windows, and GTK 3 takes
    /// it from a viewport that has scrolled.
    pub fn is_showing(self, node: &Node) -> bool {
        node.is(State::Visible)
            && (node.is(State::Showing)
                || self.kind == Gtk4
                || self.kind == Gtk3 && node.role == Platform::Viewport)
    }

    /// Whether what is scrolled out of view says that it is not showing.
    pub fn hides_when_scrolled(self) -> bool {
        matches!(self.kind, Gtk3 | Swing)
    }

    /// Whether it may say that it is showing though it has been put away: it then has no area, or lies outside
    /// its window. Qt does so with the list of a closed combo box.
    pub fn may_park(self, node: &Node) -> bool {
        self.kind == Gtk4 || self.kind == Qt && node.role == Platform::List
    }

    /// Whether a widget that the app has hidden still obeys assistive tools.
    pub fn obeys_when_hidden(self, node: &Node) -> bool {
        self.kind == Qt || node.is(State::Visible) && self.kind == Gtk3
    }

    /// Whether a combo box's options can be read while it is closed.
    pub fn lists_options(self) -> bool {
        self.kind != Gtk4
    }

    /// Whether a tab holds its page.
    pub fn nests_pages(self) -> bool {
        matches!(self.kind, Gtk3 | Swing)
    }

    /// Swing measures a page from its tab, and not from the list of tabs.
    pub fn page_correction(self, list: &Node, tab: &Node) -> (i32, i32) {
        let both = list.extents.zip(tab.extents).filter(|_| self.kind == Swing);
        both.map(|(list, tab)| (list.x - tab.x, list.y - tab.y)).unwrap_or_default()
    }

    /// Swing measures a menu's entries from the entry that opens it, and not from the pop-up that shows them.
    pub fn menu_correction(
        self,
        opener: &Node,
        nodes: &Nodes,
        toplevels: &[Toplevel],
    ) -> Option<(i32, i32)> {
        const WIDEST_BORDERS: i32 = 12;
        let from =
            opener.extents.filter(|_| self.kind == Swing && opener.role == Platform::Menu)?;
        let first = opener.children.first()?;
        let width = nodes.get(first)?.extents?.width;
        let in_window = nodes
            .values()
            .find(|node| node.role == Platform::PopupMenu && node.children.contains(first));
        let mut own_window =
            own_windows(toplevels).filter(|window| window.is_popup).map(|window| window.area);
        let popup = in_window.and_then(|popup| popup.extents).or_else(|| {
            own_window.find(|area| {
                (width..width + WIDEST_BORDERS).contains(&area.width)
                    && !area.contains(from.middle())
            })
        })?;
        Some((popup.x - from.x, popup.y - from.y))
    }

    /// Whether GLib's messages can only be those of the accessibility bridge.
    pub fn has_glib_in_bridge_alone(self) -> bool {
        self.kind == Swing
    }

    /// Swing gives the one label that paints every header in turn.
    pub fn has_column_headers(self) -> bool {
        self.kind != Swing
    }

    /// Qt tells of a context menu only by the signal that it is showing.
    pub fn omits_popups(self) -> bool {
        self.kind == Qt
    }

    pub fn has_row_headers(self) -> bool {
        self.kind == Qt
    }

    /// Swing makes new objects for the items of a list, tree or table header whenever it is asked.
    pub fn remakes_items(self) -> bool {
        self.kind == Swing
    }

    /// Where a widget is, unless these are the extents that stand for nowhere.
    pub fn place(self, extents: Rect) -> Option<Rect> {
        let is_far = |coordinate: i32| coordinate.unsigned_abs() > 100_000_000;
        (extents.width >= 0 && extents.height >= 0 && !is_far(extents.x) && !is_far(extents.y))
            .then_some(extents)
    }

    pub fn role(self, node: &Node, nodes: &Nodes) -> Role {
        let mut children = node.children.iter().filter_map(|child| nodes.get(child));
        match (self.kind, roles::role(node)) {
            // A menu stands for the entry that opens it, and has that entry's name.
            (Gtk3 | Swing, Role::Menu)
                if node.is(State::Selectable) && node.role == Platform::Menu =>
            {
                Role::MenuItem
            }
            // A menu button wraps the button that is pressed.
            (Gtk4, Role::Button) if children.any(|child| roles::role(child) == Role::Button) => {
                Role::Generic
            }
            // A widget that draws its own text gives that text as its name.
            (Qt, Role::Generic)
                if node.role == Platform::Frame
                    && node.children.is_empty()
                    && !node.description.is_empty() =>
            {
                Role::Status
            }
            (_, role) => role,
        }
    }

    /// A name as a person reads it.
    pub fn name(self, name: &str, role: Role) -> String {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            let tags =
                "html|head|body|p|div|span|font|a|b|i|u|br|big|small|sub|sup|em|strong|qt|nobr";
            Regex::new(&format!(r"(?i)</?({tags})(\s[^<>]*)?/?>")).expect("a valid pattern")
        });
        static CLASS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("^([A-Z][a-z0-9]+){2,}$").expect("a valid pattern"));
        match self.kind {
            Qt | Swing if name.contains('<') => collapse(&MARKUP.replace_all(name, "")),
            // With no name, GTK 4 gives the class. With one, it adds the label's once more.
            Gtk4 if !matches!(role, Role::Label | Role::Window) => {
                let words: Vec<_> = name.split_whitespace().collect();
                match words.split_at(words.len() / 2) {
                    (_, [word]) if words.len() == 1 && CLASS.is_match(word) => String::new(),
                    (first, second) if first == second => first.join(" "),
                    _ => words.join(" "),
                }
            }
            _ => collapse(name),
        }
    }
}
