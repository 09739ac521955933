//! One node as a widget.

use leet_model::{
    Patterns, Role, States, TextRun, WidgetData, attribute, collapse, is_secret_name,
};

use crate::node::{Kind, Node, Property};

/// By `DockPosition`.
const DOCKS: [&str; 5] = ["top", "left", "bottom", "right", "fill"];
/// By `ExpandCollapseState`.
const LEAF: f64 = 3.0;

/// `outer` is that of the widget around it.
fn role(node: &Node, outer: Option<Role>) -> Role {
    let is_dialog = node.is(Property::IsDialog) || node.is(Property::IsModal);
    let has = |property| node.facts.contains_key(&property);
    match (node.kind(), outer) {
        (Some(Kind::Menu), _) => Role::Menu,
        (Some(Kind::ToolTip), _) => Role::Tooltip,
        (None | Some(Kind::Window), None) | (Some(Kind::Window), _) if is_dialog => Role::Dialog,
        (None, None) | (Some(Kind::Window), _) => Role::Window,
        (_, Some(Role::Row))
            if has(Property::Column)
                && matches!(node.kind(), None | Some(Kind::Text | Kind::DataItem)) =>
        {
            Role::Cell
        }
        (Some(Kind::DataItem | Kind::ListItem), Some(Role::Table | Role::Grid)) => Role::Row,
        (None, _) => Role::Generic,
        (Some(kind), _) => match kind {
            Kind::Button if has(Property::Toggle) => Role::Switch,
            Kind::Button | Kind::SplitButton => Role::Button,
            Kind::CheckBox => Role::Checkbox,
            Kind::ComboBox => Role::Combobox,
            Kind::Edit | Kind::Document => Role::Textbox,
            Kind::Hyperlink => Role::Link,
            Kind::Image => Role::Image,
            Kind::ListItem => Role::Option,
            Kind::List
                if has(Property::Columns)
                    && node.children.iter().any(|child| child.kind() == Some(Kind::Header)) =>
            {
                Role::Grid
            }
            Kind::List => Role::Listbox,
            Kind::MenuBar => Role::MenuBar,
            Kind::MenuItem if has(Property::Toggle) => Role::MenuItemCheckbox,
            Kind::MenuItem => Role::MenuItem,
            Kind::ProgressBar => Role::ProgressBar,
            Kind::RadioButton => Role::Radio,
            Kind::ScrollBar => Role::ScrollBar,
            Kind::Slider => Role::Slider,
            Kind::Spinner => Role::SpinButton,
            Kind::StatusBar => Role::Status,
            Kind::Tab => Role::TabList,
            Kind::TabItem => Role::Tab,
            Kind::Text => Role::Text,
            Kind::ToolBar | Kind::AppBar => Role::Toolbar,
            Kind::Tree => Role::Tree,
            Kind::TreeItem => Role::TreeItem,
            Kind::Group | Kind::Calendar => Role::Group,
            Kind::DataGrid => Role::Grid,
            Kind::Table => Role::Table,
            Kind::DataItem | Kind::Header => Role::Row,
            Kind::HeaderItem => Role::ColumnHeader,
            Kind::Separator => Role::Separator,
            Kind::Opaque => Role::Canvas,
            _ => Role::Generic,
        },
    }
}

/// Without its place in the tree or on the screen.
pub fn widget(node: &Node, outer: Option<Role>) -> WidgetData {
    let role = role(node, outer);
    let has = |property| node.facts.contains_key(&property);
    let name = collapse(node.text(Property::Name).unwrap_or_default());
    let id = node.text(Property::AutomationId).filter(|id| !id.is_empty()).map(str::to_owned);
    // A window without a number of its own has 0 or -1, and UI Automation then gives its handle.
    let control_id = node
        .number(Property::ControlId)
        .filter(|id| (1.0..65535.0).contains(id) && outer.is_some());
    let id = id
        .filter(|id| node.window().is_none_or(|window| *id != window.to_string()))
        .or(control_id.map(|id| id.to_string()));
    let takes_text = matches!(role, Role::Textbox | Role::SpinButton | Role::Combobox)
        && (role == Role::Textbox || node.flag(Property::IsReadOnly) == Some(false));
    let is_secret = node.is(Property::IsPassword)
        || takes_text
            && [Some(&name), id.as_ref()].into_iter().flatten().any(|word| is_secret_name(word));
    let is_chosen = node.is(Property::IsSelected);
    let expansion = node.number(Property::Expansion).filter(|state| *state != LEAF);
    let states = [
        (States::RENDERED, true),
        (States::ENABLED, node.flag(Property::IsEnabled) != Some(false)),
        (States::TABBABLE, node.is(Property::IsFocusable)),
        (States::FOCUSED, node.is(Property::HasFocus)),
        (
            States::CHECKED,
            node.number(Property::Toggle) == Some(1.0) || role == Role::Radio && is_chosen,
        ),
        (States::MIXED, node.number(Property::Toggle) == Some(2.0)),
        (States::SELECTED, is_chosen && role != Role::Radio),
        (States::EXPANDED, expansion.is_some_and(|state| state > 0.0)),
        (States::REQUIRED, node.is(Property::IsRequired)),
        (
            States::INVALID,
            role.is_field()
                && node.flag(Property::IsValid) == Some(false)
                && has(Property::IsRequired),
        ),
        (States::READONLY, takes_text && node.is(Property::IsReadOnly)),
        (States::EDITABLE, takes_text),
        (
            States::MULTILINE,
            takes_text && (node.is(Property::IsMultiline) || node.kind() == Some(Kind::Document)),
        ),
        (States::SECRET, is_secret),
    ];
    let patterns = [
        (if role.is_control() { Patterns::of_control(role) } else { Patterns::empty() }, true),
        (Patterns::INVOKE, node.is(Property::CanInvoke)),
        (Patterns::TOGGLE, has(Property::Toggle)),
        (Patterns::EXPAND_COLLAPSE, expansion.is_some()),
        (Patterns::SELECTION, node.is(Property::OffersChoice)),
        (Patterns::SELECTION_ITEM, has(Property::IsSelected) && role != Role::Radio),
        (Patterns::RANGE_VALUE, has(Property::Number) && role != Role::ScrollBar),
        (Patterns::WINDOW, outer.is_none() && matches!(role, Role::Window | Role::Dialog)),
    ];
    let value =
        node.text(Property::Value).map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
    let shows_name = !role.is_field()
        && node.children.is_empty()
        && !matches!(role, Role::Image | Role::Generic | Role::Window | Role::Dialog);
    WidgetData {
        role,
        runs: Vec::from_iter((shows_name && !name.is_empty()).then(|| TextRun(0, name.clone()))),
        name: Some(if role == Role::Text { String::new() } else { name }),
        id,
        value: value
            .or(node.number(Property::Number).map(|number| number.to_string()))
            .filter(|_| !is_secret),
        states: states.into_iter().filter(|(_, holds)| *holds).map(|(state, _)| state).collect(),
        patterns: patterns
            .into_iter()
            .filter(|(_, holds)| *holds)
            .map(|(pattern, _)| pattern)
            .collect(),
        attributes: attributes(node, is_secret).collect(),
        ..WidgetData::default()
    }
}

fn attributes(node: &Node, is_secret: bool) -> impl Iterator<Item = (String, String)> {
    let text = |property| node.text(property).filter(|text| !text.is_empty()).map(str::to_owned);
    let number = |property| node.number(property).map(|number| number.to_string());
    let has_header = node.children.iter().any(|child| child.kind() == Some(Kind::Header));
    // An axis that does not scroll is at -1.
    let axes = [Property::ScrolledRight, Property::ScrolledDown]
        .map(|axis| node.number(axis).filter(|percent| *percent >= 0.0));
    let [(x, right), (y, bottom)] =
        axes.map(|axis| axis.map_or((0.0, 0), |percent| (percent.round(), 100)));
    let all = [
        (attribute::CLASS, text(Property::ClassName)),
        (attribute::TOOLTIP, text(Property::HelpText)),
        (attribute::NUMBER, number(Property::Number)),
        (attribute::MIN, number(Property::Minimum)),
        (attribute::MAX, number(Property::Maximum)),
        (attribute::SCROLL, (right + bottom > 0).then(|| format!("{x},{y} {right},{bottom}"))),
        (
            attribute::ROWS,
            node.number(Property::Rows)
                .map(|rows| (rows + f64::from(u8::from(has_header))).to_string()),
        ),
        (attribute::COLUMNS, number(Property::Columns)),
        (attribute::COLUMN, node.number(Property::Column).map(|column| (column + 1.0).to_string())),
        (attribute::ROW_SPAN, number(Property::RowSpan)),
        (attribute::COLUMN_SPAN, number(Property::ColumnSpan)),
        (
            attribute::DOCK,
            node.number(Property::Dock)
                .and_then(|dock| Some((*DOCKS.get(dock as usize)?).to_owned())),
        ),
        (attribute::VIEW, text(Property::ViewName).or(number(Property::View))),
        (attribute::SELECTION, text(Property::Selection).filter(|_| !is_secret)),
    ];
    all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)))
}
