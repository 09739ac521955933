//! AT-SPI's roles and states, as the model has them. This is the same for every toolkit.

use atspi_common::{Role as Platform, State};
use leet_model::{Patterns, Role, States};

use crate::node::Node;

pub fn role(node: &Node) -> Role {
    use Platform::*;
    match node.role {
        Alert | Notification | InfoBar => Role::Alert,
        Article => Role::Article,
        Button | PushButtonMenu | ToggleButton => Role::Button,
        Canvas | DrawingArea => Role::Canvas,
        CheckBox => Role::Checkbox,
        CheckMenuItem => Role::MenuItemCheckbox,
        ColumnHeader | TableColumnHeader => Role::ColumnHeader,
        ComboBox => Role::Combobox,
        Dialog | ColorChooser | FileChooser | FontChooser => Role::Dialog,
        DocumentFrame | DocumentText | DocumentWeb | Terminal => Role::Document,
        Form => Role::Form,
        Grouping => Role::Group,
        Heading => Role::Heading,
        Icon | Image => Role::Image,
        Label | AcceleratorLabel | Static => Role::Label,
        LevelBar => Role::Meter,
        Link => Role::Link,
        List | ListBox => Role::List,
        ListItem => Role::ListItem,
        Menu | PopupMenu => Role::Menu,
        MenuBar => Role::MenuBar,
        MenuItem | TearoffMenuItem => Role::MenuItem,
        PageTab => Role::Tab,
        PageTabList => Role::TabList,
        Paragraph => Role::Paragraph,
        ProgressBar => Role::ProgressBar,
        RadioButton => Role::Radio,
        RadioMenuItem => Role::MenuItemRadio,
        RowHeader | TableRowHeader => Role::RowHeader,
        ScrollBar => Role::ScrollBar,
        Separator => Role::Separator,
        Slider | Dial => Role::Slider,
        SpinButton => Role::SpinButton,
        StatusBar => Role::Status,
        Table => Role::Table,
        TableCell => Role::Cell,
        TableRow => Role::Row,
        Text if node.is(State::MultiLine) && !node.is(State::Editable) => Role::Document,
        Text | Entry | PasswordText | DateEditor => Role::Textbox,
        ToolBar => Role::Toolbar,
        ToolTip => Role::Tooltip,
        Tree => Role::Tree,
        TreeItem => Role::TreeItem,
        TreeTable => Role::TreeGrid,
        _ if !node.name.is_empty() && node.role == Panel => Role::Group,
        _ => Role::Generic,
    }
}

pub fn window_role(node: &Node) -> Role {
    match role(node) {
        Role::Alert => Role::AlertDialog,
        Role::Dialog => Role::Dialog,
        _ => Role::Window,
    }
}

pub fn holds_text(role: Platform) -> bool {
    use Platform::*;
    matches!(role, Text | Entry | DateEditor | SpinButton | Paragraph | Terminal | DocumentText)
}

pub fn holds_number(role: Platform) -> bool {
    use Platform::*;
    matches!(role, Slider | Dial | SpinButton | ProgressBar | LevelBar | ScrollBar)
}

/// Whether it may have more children than could be read.
pub fn holds_items(role: Platform) -> bool {
    use Platform::*;
    matches!(role, List | ListBox | Table | Tree | TreeTable)
}

pub fn is_container(node: &Node) -> bool {
    holds_items(node.role)
        || matches!(role(node), Role::Generic | Role::Group | Role::Menu | Role::Toolbar)
}

pub fn states(node: &Node, role: Role) -> States {
    let takes_text = matches!(role, Role::Textbox | Role::SpinButton);
    let is_on = node.is(State::Checked) || role.is_toggle() && node.is(State::Pressed);
    let is_locked = node.is(State::ReadOnly) || role == Role::Textbox && !node.is(State::Editable);
    let given = [
        (States::ENABLED, node.is(State::Enabled) || node.is(State::Sensitive)),
        (States::TABBABLE, node.is(State::Focusable) && role.is_control()),
        (
            States::FOCUSED,
            node.is(State::Focused) && (role != Role::Tab || node.is(State::Selected)),
        ),
        (if role == Role::Button { States::PRESSED } else { States::CHECKED }, is_on),
        (States::MIXED, node.is(State::Indeterminate) && role.is_toggle()),
        (States::SELECTED, node.is(State::Selected)),
        (States::EXPANDED, node.is(State::Expanded)),
        (States::REQUIRED, node.is(State::Required)),
        (States::INVALID, node.is(State::InvalidEntry)),
        (States::PARTIAL, node.grid.is_huge()),
        (States::EDITABLE, takes_text),
        (States::READONLY, takes_text && is_locked),
        (States::MULTILINE, takes_text && node.is(State::MultiLine)),
    ];
    given.into_iter().filter(|(_, holds)| *holds).map(|(state, _)| state).collect()
}

pub fn patterns(node: &Node, role: Role) -> Patterns {
    let own = match role {
        Role::SpinButton => Patterns::VALUE | Patterns::RANGE_VALUE,
        Role::Cell | Role::ListItem if node.is(State::Selectable) => Patterns::SELECTION_ITEM,
        role if role.is_control() => Patterns::of_control(role),
        _ => Patterns::empty(),
    };
    if node.is(State::Expandable) { own | Patterns::EXPAND_COLLAPSE } else { own }
}
