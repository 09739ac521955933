//! What a window of one of the system's own classes is, by its style and its answers to messages.

use leet_model::Rect;

use crate::node::{Kind, Node, Property, WindowId};

const TAB_STOP: u32 = 0x1_0000;
const DISABLED: u32 = 0x800_0000;
const MULTILINE: u32 = 0x4;
const PASSWORD: u32 = 0x20;
const READ_ONLY: u32 = 0x800;
const NO_PREFIX: u32 = 0x80;
const OWNER_DRAWN: u32 = 0x30;
const HAS_STRINGS: u32 = 0x200;
/// A longer list is read only in part.
const MOST_ITEMS: usize = 2_000;

const GET_CHECK: u32 = 0xf0;
const COMBO_COUNT: u32 = 0x146;
const COMBO_CHOSEN: u32 = 0x147;
const COMBO_TEXT: [u32; 2] = [0x149, 0x148];
const COMBO_IS_OPEN: u32 = 0x157;
const LIST_IS_CHOSEN: u32 = 0x187;
const LIST_TEXT: [u32; 2] = [0x18a, 0x189];
const LIST_COUNT: u32 = 0x18b;
const LIST_TOP: u32 = 0x18e;
const LIST_ITEM_HEIGHT: u32 = 0x1a1;
/// Its place, its least and its most.
const SLIDER: [u32; 3] = [0x400, 0x401, 0x402];
const PROGRESS: u32 = 0x408;
const WINDOW_TEXT: [u32; 2] = [0xe, 0xd];

/// One window, as far as its class does not matter.
#[derive(Clone, Debug, Default)]
pub struct Window {
    pub id: WindowId,
    pub class: String,
    pub style: u32,
    pub control_id: i32,
    pub area: Rect,
    /// Without its frame and scroll bars.
    pub inside: Rect,
    pub has_focus: bool,
}

/// Sends a window messages. `None` if it does not answer.
pub trait Messages {
    fn number(&self, message: u32, index: usize) -> Option<i32>;

    /// The first message asks for the length of an item's text, and the second for that text.
    fn text(&self, messages: [u32; 2], index: Option<usize>) -> Option<String>;
}

/// `&` marks the letter that a key chooses, and a tab comes before a menu item's keys.
pub fn without_marks(text: &str) -> String {
    let text = text.split('\t').next().unwrap_or_default();
    Vec::from_iter(text.split("&&").map(|part| part.replace('&', ""))).join("&")
}

pub fn describe(window: &Window, ask: &impl Messages) -> Node {
    let Window { id, style, control_id, .. } = *window;
    let node = Node::new(id, Some(window.area))
        .with(Property::Window, id as i32)
        .with(Property::ClassName, window.class.clone())
        .with(Property::ControlId, control_id)
        .with(Property::IsEnabled, style & DISABLED == 0)
        .with(Property::HasFocus, window.has_focus);
    let text = || ask.text(WINDOW_TEXT, None).unwrap_or_default();
    let control = |kind: Kind| {
        node.clone()
            .with(Property::ControlType, kind)
            .with(Property::IsFocusable, style & TAB_STOP != 0)
    };
    let labelled = |kind| control(kind).with(Property::Name, without_marks(&text()));
    let toggle =
        |kind| labelled(kind).with(Property::Toggle, ask.number(GET_CHECK, 0).unwrap_or_default());
    // Windows Forms puts the system's class within its own.
    let class = window.class.to_lowercase();
    match class
        .strip_prefix("windowsforms10.")
        .and_then(|rest| rest.split('.').next())
        .unwrap_or(&class)
    {
        "button" => match style & 0xf {
            2 | 3 | 5 | 6 => toggle(Kind::CheckBox),
            4 | 9 => toggle(Kind::RadioButton),
            7 => labelled(Kind::Group),
            _ => labelled(Kind::Button),
        },
        "edit" | "richedit20w" | "richedit50w" => {
            let field = control(Kind::Edit)
                .with(Property::IsPassword, style & PASSWORD != 0)
                .with(Property::IsReadOnly, style & READ_ONLY != 0)
                .with(Property::IsMultiline, style & MULTILINE != 0);
            if style & PASSWORD == 0 { field.with(Property::Value, text()) } else { field }
        }
        "static" => match style & 0x1f {
            3 | 0xe | 0xf => control(Kind::Image),
            0..=2 | 0xb | 0xc if style & NO_PREFIX != 0 => {
                control(Kind::Text).with(Property::Name, text())
            }
            0..=2 | 0xb | 0xc => labelled(Kind::Text),
            _ => node,
        },
        "combobox" => {
            let has_texts = style & OWNER_DRAWN == 0 || style & HAS_STRINGS != 0;
            combo_box(control(Kind::ComboBox), style & 3 == 3 && has_texts, ask)
        }
        "listbox" => list_box(control(Kind::List), window.inside, ask),
        "msctls_trackbar32" => {
            let numbers =
                [Property::Number, Property::Minimum, Property::Maximum].into_iter().zip(SLIDER);
            numbers.fold(control(Kind::Slider), |node, (property, message)| {
                node.with(property, ask.number(message, 0).unwrap_or_default())
            })
        }
        "msctls_progress32" => control(Kind::ProgressBar)
            .with(Property::Number, ask.number(PROGRESS, 0).unwrap_or_default()),
        "msctls_statusbar32" => control(Kind::StatusBar).with(Property::Name, text()),
        "scrollbar" => control(Kind::ScrollBar),
        "#32768" => control(Kind::Menu),
        "#32770" => node.with(Property::IsDialog, true),
        _ => node,
    }
}

fn items(
    list: &Node,
    count: Option<i32>,
    text: impl Fn(usize) -> Option<String>,
) -> impl Iterator<Item = (usize, Node)> {
    let item = move |index| {
        let item = Node::new((list.key, index), None).with(Property::ControlType, Kind::ListItem);
        (index, item.with(Property::Name, text(index).unwrap_or_default()))
    };
    (0..usize::try_from(count.unwrap_or_default()).unwrap_or_default().min(MOST_ITEMS)).map(item)
}

/// One that takes text has a window of its own for that.
fn combo_box(node: Node, only_chooses: bool, ask: &impl Messages) -> Node {
    let (chosen, is_open) = (
        ask.number(COMBO_CHOSEN, 0).and_then(|index| usize::try_from(index).ok()),
        ask.number(COMBO_IS_OPEN, 0) == Some(1),
    );
    let node = node.with(Property::Expansion, i32::from(is_open));
    if !only_chooses {
        return node;
    }
    let all = items(&node, ask.number(COMBO_COUNT, 0), |index| ask.text(COMBO_TEXT, Some(index)));
    let children = Vec::from_iter(
        all.map(|(index, item)| item.with(Property::IsSelected, Some(index) == chosen)),
    );
    let value = chosen
        .and_then(|index| children.get(index)?.text(Property::Name))
        .unwrap_or_default()
        .to_owned();
    Node {
        children,
        ..node
            .with(Property::Value, value)
            .with(Property::IsReadOnly, true)
            .with(Property::OffersChoice, true)
    }
}

fn list_box(node: Node, inside: Rect, ask: &impl Messages) -> Node {
    let [top, height] =
        [LIST_TOP, LIST_ITEM_HEIGHT].map(|message| ask.number(message, 0).unwrap_or_default());
    let placed = |(index, item): (usize, Node)| {
        let area = Rect { y: inside.y + (index as i32 - top) * height, height, ..inside };
        Node {
            area: Some(area),
            ..item.with(Property::IsSelected, ask.number(LIST_IS_CHOSEN, index) > Some(0))
        }
    };
    let children =
        items(&node, ask.number(LIST_COUNT, 0), |index| ask.text(LIST_TEXT, Some(index)))
            .map(placed)
            .collect();
    Node { children, ..node }
}

/// A field takes its name from the text that comes before it, as the system's own providers have it.
pub fn name_fields(siblings: &mut [Node]) {
    for at in 1..siblings.len() {
        let label = Some(&siblings[at - 1]).filter(|before| before.kind() == Some(Kind::Text));
        let Some(label) = label.and_then(|label| label.text(Property::Name)).map(str::to_owned)
        else {
            continue;
        };
        let field = &mut siblings[at];
        let is_field = matches!(
            field.kind(),
            Some(Kind::Edit | Kind::ComboBox | Kind::List | Kind::Slider | Kind::ProgressBar)
        );
        if is_field && field.text(Property::Name).is_none_or(str::is_empty) {
            field.facts.insert(Property::Name, label.into());
        }
    }
}
