//! What a widget holds: its children, and the rows and tab panels that AT-SPI leaves out.

use atspi_common::{Role as Platform, State};
use leet_model::{Handle, Patterns, Rect, Role, States, WidgetData, attribute};

use super::{Builder, Context, Key, Spot, opens};
use crate::bus::Object;
use crate::node::Node;

impl<'b> Builder<'b> {
    pub(super) fn fill(&mut self, node: &'b Node, widget: &mut WidgetData, inner: &Context<'b>) {
        match widget.role {
            _ if node.is_table() => widget.children = self.rows(node, widget.role, inner),
            Role::SpinButton | Role::Slider | Role::Document
                if node.role != Platform::DocumentWeb =>
            {
                self.absorb(node, widget, inner)
            }
            Role::Textbox if node.is(State::MultiLine) => self.absorb(node, widget, inner),
            Role::TabList
                if self.children(node).any(|(_, tab)| {
                    tab.role == Platform::PageTab
                        && !tab.children.is_empty()
                        && self.toolkit.nests_pages()
                }) =>
            {
                (widget.role, widget.children) = (Role::Generic, self.tabs(node, inner));
            }
            Role::Tab if self.toolkit.nests_pages() => {}
            _ => widget.children = self.each(&node.children, inner),
        }
        if matches!(widget.role, Role::Generic | Role::Group | Role::Window | Role::Dialog) {
            self.put_in_reading_order(&mut widget.children);
        }
        let is_entry = |role| {
            matches!(
                role,
                Role::Menu
                    | Role::MenuItem
                    | Role::MenuItemCheckbox
                    | Role::MenuItemRadio
                    | Role::Option
            )
        };
        let is_open = || {
            self.subtree(&widget.children)
                .any(|part| part.is(States::RENDERED) && is_entry(part.role))
        };
        if opens(widget.role) && self.subtree(&widget.children).any(|part| part.role.is_control()) {
            widget.states.set(States::EXPANDED, is_open());
            widget.patterns |= Patterns::EXPAND_COLLAPSE;
        }
        if widget.role == Role::Combobox && self.toolkit.lists_options() {
            widget.patterns |= Patterns::SELECTION;
        }
    }

    fn each(&mut self, objects: &'b [Object], inner: &Context<'b>) -> Vec<Handle> {
        objects
            .iter()
            .zip(0..)
            .filter_map(|(object, index)| self.widget(object, index, inner))
            .collect()
    }

    /// The arrows and inner field of a spin button, say, are no widgets of their own. Its menu is.
    fn absorb(&mut self, node: &'b Node, widget: &mut WidgetData, inner: &Context<'b>) {
        for (object, part) in self.children(node) {
            if part.role == Platform::Menu {
                widget.children.extend(self.widget(object, 0, inner));
            } else if self.tree.owners.insert(object.clone(), widget.handle).is_none() {
                widget.states |=
                    if part.is(State::Focused) { States::FOCUSED } else { States::empty() };
                self.absorb(part, widget, inner);
            }
        }
    }

    /// Toolkits list a grid's children as they were added, or in reverse.
    fn put_in_reading_order(&self, children: &mut [Handle]) {
        let shown = |child: &Handle| {
            Some(&self.tree.widgets[child]).filter(|child| child.is(States::RENDERED))
        };
        if children.iter().filter_map(shown).any(|child| child.bounds.is_none()) {
            return;
        }
        let bounds = |child: &Handle| shown(child).and_then(|child| child.bounds);
        children.sort_by_key(|child| bounds(child).map_or(i32::MAX, |bounds| bounds.y));
        let mut bottom = i32::MAX;
        // A line goes on while each starts above the bottom of all before it.
        let lines = children.chunk_by_mut(|one, next| {
            bottom = bounds(one).map_or(i32::MIN, |one| bottom.min(one.y + one.height));
            let goes_on = bounds(next).is_some_and(|next| next.y < bottom);
            bottom = if goes_on { bottom } else { i32::MAX };
            goes_on
        });
        lines.for_each(|line| line.sort_by_key(|child| bounds(child).map(|bounds| bounds.x)));
    }

    /// Adds a widget that has no object. `fill` gives its children.
    fn made_up(
        &mut self,
        role: Role,
        index: i32,
        context: &Context<'b>,
        fill: impl FnOnce(&mut Self, &Context<'b>) -> Vec<Handle>,
    ) -> Option<Handle> {
        let handle = self.handles.of(Key::Place(context.parent?, role, index));
        let children = fill(self, &Context { parent: Some(handle), ..context.clone() });
        let shown =
            || children.iter().filter(|child| self.tree.widgets[*child].is(States::RENDERED));
        let area = shown().filter_map(|child| self.tree.spots[child].area).reduce(Rect::union);
        let mut widget =
            WidgetData { role, ..context.blank(handle, shown().next().is_some(), area) };
        let is_selected = shown().any(|child| self.tree.widgets[child].is(States::SELECTED));
        widget.states.set(States::SELECTED, is_selected && role == Role::Row);
        self.tree.spots.insert(handle, Spot { object: None, area, ..context.spot.clone() });
        self.tree.widgets.insert(handle, WidgetData { children, ..widget });
        Some(handle)
    }

    fn rows(&mut self, table: &'b Node, role: Role, inner: &Context<'b>) -> Vec<Handle> {
        let cells: Vec<_> = table.grid.cells.iter().collect();
        if role == Role::List {
            return cells
                .into_iter()
                .filter_map(|((row, _), cell)| self.widget(cell, *row, inner))
                .collect();
        }
        let headers = table.grid.headers.iter().map(|(column, header)| (*column, header));
        let mut rows = Vec::from_iter(self.row(-1, headers.collect(), inner));
        // The headers lie over the rows that have scrolled up.
        let mut inner = inner.clone();
        if let Some(heading) = rows.first().and_then(|row| self.tree.spots[row].area) {
            inner.spot.view = inner
                .spot
                .view
                .intersection(Rect { y: heading.y + heading.height, ..Rect::ENDLESS });
        }
        for row in cells.chunk_by(|one, other| one.0.0 == other.0.0) {
            let (index, cells) =
                (row[0].0.0, row.iter().map(|((_, column), cell)| (*column, *cell)));
            let Some(row) = self.row(index, cells.collect(), &inner) else { continue };
            rows.push(row);
            if let Some(row) = self.tree.widgets.get_mut(&row).filter(|_| table.grid.is_huge()) {
                let number = index + 1 + i32::from(!table.grid.headers.is_empty());
                row.attributes.insert(attribute::ROW.to_owned(), number.to_string());
            }
        }
        rows
    }

    fn row(
        &mut self,
        index: i32,
        cells: Vec<(i32, &'b Object)>,
        inner: &Context<'b>,
    ) -> Option<Handle> {
        cells.first()?;
        self.made_up(Role::Row, index, inner, |builder, row| {
            cells
                .into_iter()
                .filter_map(|(column, cell)| builder.widget(cell, column, row))
                .collect()
        })
    }

    /// A list of the tabs, then a panel for the content of each.
    fn tabs(&mut self, list: &'b Node, inner: &Context<'b>) -> Vec<Handle> {
        let strip = self
            .made_up(Role::TabList, 0, inner, |builder, strip| builder.each(&list.children, strip));
        let panels = self.children(list).zip(0..).filter_map(|((_, tab), index)| {
            let is_selected = tab.is(State::Selected);
            let page = Context {
                correction: self.toolkit.page_correction(list, tab),
                is_rendered: inner.is_rendered && is_selected,
                is_put_away: inner.is_put_away || !is_selected,
                ..inner.clone()
            };
            let panel = self.made_up(Role::TabPanel, index, &page, |builder, panel| {
                builder.each(&tab.children, panel)
            })?;
            self.tree.widgets.get_mut(&panel)?.name = Some(self.toolkit.name(&tab.name, Role::Tab));
            Some(panel)
        });
        strip.into_iter().chain(panels).collect()
    }
}
