//! MSAA's roles and states, by the numbers of `oleacc.h`.

use crate::node::{Kind, Node, Property};

const UNAVAILABLE: u32 = 0x1;
const SELECTED: u32 = 0x2;
const FOCUSED: u32 = 0x4;
const CHECKED: u32 = 0x10;
const MIXED: u32 = 0x20;
const READ_ONLY: u32 = 0x40;
const EXPANDED: u32 = 0x200;
const COLLAPSED: u32 = 0x400;
const INVISIBLE: u32 = 0x8000;
const OFFSCREEN: u32 = 0x1_0000;
const FOCUSABLE: u32 = 0x10_0000;
const SELECTABLE: u32 = 0x20_0000;
const PROTECTED: u32 = 0x2000_0000;

fn kind(role: i32) -> Option<Kind> {
    use Kind::*;
    Some(match role {
        0x01 => TitleBar,
        0x02 => MenuBar,
        0x03 => ScrollBar,
        0x0b => Menu,
        0x0c => MenuItem,
        0x0d => ToolTip,
        0x0f => Document,
        0x14 => Group,
        0x15 => Separator,
        0x16 => ToolBar,
        0x17 => StatusBar,
        0x18 => Table,
        0x19 => HeaderItem,
        0x1c | 0x1d => DataItem,
        0x1e => Hyperlink,
        0x21 => List,
        0x22 => ListItem,
        0x23 => Tree,
        0x24 => TreeItem,
        0x25 => TabItem,
        0x28 => Image,
        0x29 => Text,
        0x2a => Edit,
        0x2b | 0x38..=0x3a | 0x3e => Button,
        0x2c => CheckBox,
        0x2d => RadioButton,
        0x2e | 0x2f => ComboBox,
        0x30 => ProgressBar,
        0x33 => Slider,
        0x34 => Spinner,
        0x3c => Tab,
        _ => return None,
    })
}

/// Adds what a role and a state say. `None` if the object is hidden, and not only scrolled away.
pub fn describe(
    node: Node,
    role: i32,
    state: u32,
    value: impl FnOnce() -> Option<String>,
) -> Option<Node> {
    let (has, kind) = (|bits: u32| state & bits != 0, kind(role));
    if has(INVISIBLE) && !has(OFFSCREEN) {
        return None;
    }
    let mut node = node
        .with(Property::ControlType, kind.unwrap_or(Kind::Pane))
        .with(Property::IsEnabled, !has(UNAVAILABLE))
        .with(Property::HasFocus, has(FOCUSED))
        .with(Property::IsFocusable, has(FOCUSABLE))
        .with(Property::IsOffscreen, has(OFFSCREEN))
        .with(Property::IsPassword, has(PROTECTED));
    if matches!(kind, Some(Kind::CheckBox | Kind::RadioButton)) || has(CHECKED) {
        node = node.with(Property::Toggle, if has(MIXED) { 2 } else { has(CHECKED).into() });
    }
    if has(SELECTABLE | SELECTED) {
        node = node.with(Property::IsSelected, has(SELECTED));
    }
    if has(EXPANDED | COLLAPSED) {
        node = node.with(Property::Expansion, i32::from(has(EXPANDED)));
    }
    if matches!(
        kind,
        Some(Kind::Edit | Kind::ComboBox | Kind::Slider | Kind::Spinner | Kind::ProgressBar)
    ) {
        node = node.with(Property::IsReadOnly, has(READ_ONLY) || kind == Some(Kind::ComboBox));
        node.facts.extend(
            (!has(PROTECTED)).then(value).flatten().map(|value| (Property::Value, value.into())),
        );
    }
    Some(node)
}
