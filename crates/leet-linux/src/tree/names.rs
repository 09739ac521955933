//! A widget's name, text and value, from wherever its toolkit keeps them.

use atspi_common::Role as Platform;
use leet_model::{Handle, Role, States, TextRun, WidgetData, attribute, collapse, is_secret_name};

use super::{Builder, Context};
use crate::bus::Object;
use crate::node::Node;

impl<'b> Builder<'b> {
    /// The widget has its children.
    pub(super) fn name(
        &self,
        object: &Object,
        node: &Node,
        widget: &mut WidgetData,
        context: &Context<'_>,
    ) {
        let (role, own) = (widget.role, self.toolkit.name(&node.name, widget.role));
        // Qt has a group box label all that it holds.
        let label = self.labels.get(object).and_then(|label| self.nodes.get(*label));
        let label = label
            .filter(|label| {
                label.role == Platform::Label
                    && role.is_field()
                    && (own.is_empty() || !role.is_toggle())
            })
            .map(|label| self.toolkit.name(&label.name, Role::Label));
        let inner = || self.subtree(&widget.children);
        let is_rendered = widget.is(States::RENDERED);
        let labelled = || {
            let shown = inner().filter(|part| {
                self.tree.spots[&part.handle].floats == context.spot.floats
                    && part.is(States::RENDERED) == is_rendered
            });
            collapse(
                &shown
                    .flat_map(|part| &part.runs)
                    .map(|run| run.1.as_str())
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        // GTK 4 calls every tab of a notebook "Tab".
        let own = if role == Role::Tab && !labelled().is_empty() { String::new() } else { own };
        let text = match role {
            Role::Document | Role::Paragraph => collapse(node.text.as_deref().unwrap_or_default()),
            Role::MenuItem | Role::Tab | Role::TreeItem => own.clone(),
            Role::Checkbox | Role::Radio | Role::MenuItemCheckbox | Role::MenuItemRadio
                if widget.children.is_empty() =>
            {
                own.clone()
            }
            _ if role.is_field() || inner().any(|part| !part.runs.is_empty()) => String::new(),
            Role::Button
            | Role::Cell
            | Role::ColumnHeader
            | Role::Heading
            | Role::Label
            | Role::Link
            | Role::ListItem
            | Role::Option
            | Role::RowHeader
            | Role::Status
            | Role::Alert => own.clone(),
            _ => String::new(),
        };
        let is_chosen_option =
            || inner().any(|part| part.role == Role::Option && part.name.as_ref() == Some(&own));
        widget.value = match role {
            Role::Textbox => node.text.clone(),
            Role::Combobox => match inner().find(|part| part.is(States::EDITABLE)) {
                Some(field) => field.value.clone(),
                None => Some(if own.is_empty() { labelled() } else { own.clone() }),
            },
            _ => node.text.clone().filter(|_| role == Role::SpinButton).or(node
                .number
                .filter(|_| role != Role::ScrollBar)
                .map(|number| number.to_string())),
        };
        // These are named by what they show, which is then no name.
        let own = match role {
            _ if node.role == Platform::PageTabList => String::new(),
            Role::Label | Role::Cell | Role::ListItem | Role::Status => String::new(),
            Role::Combobox if widget.value.as_ref() == Some(&own) || is_chosen_option() => {
                String::new()
            }
            _ => own,
        };
        let shown = || {
            if role.is_control() && !role.is_field() || role.is_toggle() {
                labelled()
            } else {
                String::new()
            }
        };
        // As on the web, a tooltip names what nothing else does. A wrapper may hold it.
        let wrapper =
            context.outer.filter(|outer| outer.children.len() == 1 && role == Role::Button);
        let tooltips = [Some(node), wrapper]
            .into_iter()
            .flatten()
            .map(|each| self.toolkit.name(&each.description, role));
        let tooltips =
            tooltips.filter(|_| role.is_control() && role != Role::Slider || role == Role::Status);
        let mut names = label
            .into_iter()
            .chain([own, shown()])
            .chain(tooltips)
            .chain([node.placeholder.clone()]);
        let name = names.find(|name| !name.is_empty()).unwrap_or_default();

        let is_one_line = role == Role::Textbox && !widget.is(States::MULTILINE);
        if node.role == Platform::PasswordText || is_one_line && is_secret_name(&name) {
            (widget.states, widget.value) = (widget.states | States::SECRET, None);
        }
        if !node.placeholder.is_empty() {
            widget.attributes.insert(attribute::PLACEHOLDER.to_owned(), node.placeholder.clone());
        }
        widget.runs = Vec::from_iter((!text.trim().is_empty()).then_some(TextRun(0, text)));
        widget.name = Some(name);
    }

    pub(super) fn subtree<'s>(
        &'s self,
        tops: &'s [Handle],
    ) -> impl Iterator<Item = &'s WidgetData> {
        let mut pending: Vec<_> = tops.iter().rev().collect();
        std::iter::from_fn(move || {
            let widget = &self.tree.widgets[pending.pop()?];
            pending.extend(widget.children.iter().rev());
            Some(widget)
        })
    }

    /// The field within a combo box goes by the box's name.
    pub(super) fn name_inner_field(&mut self, combo: &WidgetData) {
        for child in combo.children.iter().filter(|_| combo.role == Role::Combobox) {
            let field = self.tree.widgets.get_mut(child).filter(|field| field.is(States::EDITABLE));
            if let Some(field) = field.filter(|field| field.given_name().is_none()) {
                field.name.clone_from(&combo.name);
                self.tree.spots.entry(*child).and_modify(|spot| spot.floats = false);
            }
        }
    }
}

/// The title bar tells a window's name where its toolkit does not.
pub fn title(window: &mut WidgetData, title: &str) {
    if window.given_name().is_none() {
        window.name = Some(collapse(title));
    }
}
