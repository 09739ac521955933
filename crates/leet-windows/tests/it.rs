//! What the system's answers become, with no system.

use std::collections::BTreeMap;
use std::time::Duration;

use leet_model::{
    Button, Chord, Input, Key, Modifiers, NamedKey, Patterns, Reading, Rect, Role, States, Widget,
};
use leet_windows::hand::{Hand, Raw, Touch};
use leet_windows::node::{Kind, Node, Property};
use leet_windows::tree::{Toplevel, Tree};
use leet_windows::win32::{self, Messages, Window};
use leet_windows::{keys, msaa};

const WINDOW: u32 = 7;

fn node(kind: Kind, name: &str, area: [i32; 4]) -> Node {
    Node::new(name, Some(area.into()))
        .with(Property::ControlType, kind)
        .with(Property::Name, name.to_owned())
}

fn holding(node: Node, children: impl Into<Vec<Node>>) -> Node {
    Node { children: children.into(), ..node }
}

fn window(dpi: u32, children: impl Into<Vec<Node>>) -> [Toplevel; 1] {
    [Toplevel {
        id: WINDOW,
        dpi,
        root: holding(node(Kind::Window, "App", [100, 100, 600, 600]), children),
    }]
}

fn tree_of(children: impl Into<Vec<Node>>) -> Tree {
    let mut tree = Tree::default();
    tree.update(&window(96, children));
    tree
}

fn named<'a>(tree: &'a Tree, name: &str) -> Widget<'a> {
    tree.snapshot
        .widgets()
        .find(|widget| {
            widget.given_name() == Some(name) || widget.role == Role::Text && widget.text() == name
        })
        .expect(name)
}

/// A window with a text, which answers these messages.
struct Answers(&'static str, BTreeMap<u32, i32>);

impl Messages for Answers {
    fn number(&self, message: u32, _: usize) -> Option<i32> {
        self.1.get(&message).copied()
    }

    fn text(&self, _: [u32; 2], index: Option<usize>) -> Option<String> {
        Some(index.map_or(self.0.to_owned(), |index| format!("Item {index}")))
    }
}

fn control(id: u32, class: &str, style: u32, text: &'static str, answers: &[(u32, i32)]) -> Node {
    let area = Rect::from([110, 100 + id as i32 * 30, 80, 20]);
    let window = Window {
        id: id + 10,
        class: class.to_owned(),
        style,
        control_id: id as i32,
        area,
        inside: area,
        has_focus: false,
    };
    win32::describe(&window, &Answers(text, answers.iter().copied().collect()))
}

#[test]
fn all_eighteen_patterns_are_read_where_a_provider_has_them() {
    let at = [110, 110, 50, 20];
    let cell = node(Kind::Text, "4.50", at).with(Property::Row, 5).with(Property::Column, 0);
    let header = holding(node(Kind::Header, "Headers", at), [node(Kind::HeaderItem, "Price", at)]);
    let grid = node(Kind::DataGrid, "Teas", at)
        .with(Property::Rows, 20)
        .with(Property::Columns, 1)
        .with(Property::ScrolledDown, 25)
        .with(Property::ScrolledRight, -1);
    let tree = tree_of([
        node(Kind::Button, "Go", at),
        node(Kind::Edit, "Note", at)
            .with(Property::Value, "a\r\nb".to_owned())
            .with(Property::Selection, "b".to_owned()),
        node(Kind::CheckBox, "Gift", at).with(Property::Toggle, 2),
        node(Kind::TreeItem, "Green", at)
            .with(Property::Expansion, 1)
            .with(Property::IsSelected, true),
        node(Kind::Slider, "Cups", at).with(Property::Number, 3).with(Property::Maximum, 9),
        node(Kind::ToolBar, "Tools", at)
            .with(Property::Dock, 1)
            .with(Property::View, 2)
            .with(Property::ViewName, "Icons".to_owned()),
        control(1, "ComboBox", 3, "", &[(0x146, 2), (0x147, 1)]),
        holding(grid, [header, holding(node(Kind::DataItem, "Sencha", at), [cell])]),
    ]);
    assert_eq!(
        tree.snapshot.widgets().map(Widget::all_patterns).collect::<Patterns>(),
        Patterns::all()
    );
    for (name, reading, wanted) in [
        ("Note", Reading::Value, "a\nb"),
        ("Note", Reading::Selection, "b"),
        ("Cups", Reading::Max, "9"),
        ("Tools", Reading::Dock, "left"),
        ("Tools", Reading::View, "Icons"),
        ("Teas", Reading::Rows, "20"),
        ("Teas", Reading::Scroll, "0,25"),
        ("4.50", Reading::Row, "6"),
        ("4.50", Reading::Header, "Price"),
    ] {
        assert_eq!(
            named(&tree, name).reading(reading).as_deref(),
            Some(wanted),
            "{reading} of {name}"
        );
    }
    assert!(
        named(&tree, "Gift").is(States::MIXED)
            && named(&tree, "Green").is(States::EXPANDED | States::SELECTED)
    );
}

#[test]
fn a_lesser_source_fills_only_what_a_better_one_has_left_open_and_any_may_tell_of_a_password() {
    let mut button = node(Kind::Pane, "", [110, 110, 9, 9]);
    button.fill(control(1, "WindowsForms10.BUTTON.app.0", 3, "&Gift && card", &[(0xf0, 1)]));
    let mut link = node(Kind::Hyperlink, "Help", [110, 110, 9, 9]);
    link.fill(control(2, "Button", 0, "Other", &[]));
    let mut field = node(Kind::Edit, "Code", [110, 110, 9, 9])
        .with(Property::IsPassword, false)
        .with(Property::Value, "s3same".to_owned());
    field.fill(
        msaa::describe(Node::default(), 0x2a, 0x2000_0000, || panic!("a password is never read"))
            .unwrap(),
    );
    let tree = tree_of([button, link, field]);

    let gift = named(&tree, "Gift & card");
    assert_eq!(
        (gift.role, gift.is(States::CHECKED), gift.id.as_deref()),
        (Role::Checkbox, true, Some("1"))
    );
    assert_eq!(named(&tree, "Help").role, Role::Link);
    assert_eq!(
        (named(&tree, "Code").is(States::SECRET), &named(&tree, "Code").value),
        (true, &None)
    );
    assert_eq!(msaa::describe(Node::default(), 0x2b, 0x8000, || None), None);
}

#[test]
fn only_what_nothing_brings_into_view_is_off_the_screen_and_boxes_are_the_same_on_any_monitor() {
    let list = holding(
        node(Kind::List, "Teas", [200, 200, 100, 40]),
        [node(Kind::ListItem, "Far", [200, 900, 100, 20])],
    );
    let mut tree = Tree::default();
    tree.update(&window(192, [list, node(Kind::Button, "Wipe", [-900, 110, 50, 20])]));
    assert_eq!(["Far", "Wipe"].map(|name| named(&tree, name).is(States::OFFSCREEN)), [false, true]);
    assert_eq!(named(&tree, "Teas").bounds, Some([50, 50, 50, 20].into()));
}

#[test]
fn a_delta_holds_what_has_changed_and_a_widget_keeps_its_handle() {
    let button = |name: &str| node(Kind::Button, name, [110, 110, 50, 20]);
    let mut tree = tree_of([button("One"), button("Two")]);
    let [one, two] = ["One", "Two"].map(|name| named(&tree, name).handle);
    assert_eq!(tree.update(&window(96, [button("One"), button("Two")])), None);
    let delta = tree.update(&window(96, [button("Two").with(Property::IsEnabled, false)])).unwrap();
    assert_eq!((delta.removed, delta.changed.len(), delta.changed[1].handle), (vec![one], 2, two));
    assert_eq!(tree.update(&[]).unwrap().closed.len(), 1);
}

fn touch(at: (i32, i32), time: u32) -> Touch {
    Touch {
        button: Button::Left,
        at,
        held: Modifiers::empty(),
        time,
        toplevel: WINDOW,
        is_on_frame: false,
        path: Vec::new(),
    }
}

#[test]
fn keys_in_a_field_become_its_text_and_those_in_a_password_field_are_never_keys() {
    let fields = |text| [control(1, "Edit", 0, text, &[]), control(2, "Edit", 0x20, "", &[])];
    let (mut tree, mut hand) = (tree_of(fields("")), Hand::default());
    let key = |key, window| Raw::Key(Chord { modifiers: Modifiers::empty(), key }, window);
    assert_eq!(hand.follow(key(Key::Character('a'), 11), &tree), []);
    tree.update(&window(96, fields("a")));
    assert!(matches!(hand.note_changes(&tree), Some(Input::Edit { text, .. }) if text == "a"));

    let keys = [
        Key::Character('x'),
        Key::Character('y'),
        Key::Named(NamedKey::Backspace),
        Key::Character('z'),
    ];
    let inputs = keys.map(|each| hand.follow(key(each, 12), &tree)).concat();
    assert!(
        matches!(&inputs[..], [Input::Edit { .. }, Input::Edit { .. }, Input::Edit { .. }, Input::Edit { text, .. }] if text == "xz")
    );
    assert!(matches!(
        hand.follow(key(Key::Character('q'), 99), &tree)[..],
        [Input::Unsupported(_)]
    ));
}

#[test]
fn a_press_goes_to_the_innermost_control_and_two_on_an_item_are_a_double_click() {
    let list = holding(
        node(Kind::List, "Teas", [200, 200, 100, 40]),
        [node(Kind::ListItem, "Assam", [200, 200, 100, 20])],
    );
    let (tree, mut hand) =
        (tree_of([node(Kind::Group, "Frame", [195, 195, 110, 50]), list]), Hand::default());
    hand.double_click_time = Duration::from_millis(500);
    let inputs = [Raw::Down, Raw::Up, Raw::Down]
        .map(|raw| hand.follow(raw(touch((210, 205), 0)), &tree))
        .concat();
    let [Input::Press { spot, .. }, Input::Release(_), Input::SecondClick] = &inputs[..] else {
        panic!("{inputs:?}")
    };
    assert_eq!(spot.widget(), Some(named(&tree, "Assam").handle));
}

#[test]
fn a_keys_code_leads_back_to_it() {
    let named = <NamedKey as strum::IntoEnumIterator>::iter().map(Key::Named);
    for key in named.chain((1..=24).map(Key::Function)) {
        assert_eq!(keys::code(key).and_then(keys::key), Some(key));
    }
}

#[test]
fn letters_are_no_keys_in_a_password_field_beside_a_menu_or_in_what_draws_itself() {
    let key = Raw::Key(Chord { modifiers: Modifiers::empty(), key: Key::Character('x') }, WINDOW);
    let focused = |kind| node(kind, "Own", [110, 140, 80, 20]).with(Property::HasFocus, true);
    let bar = || node(Kind::Menu, "Bar", [100, 100, 600, 20]);
    let tree = tree_of([bar(), focused(Kind::Edit).with(Property::IsPassword, true)]);
    assert!(matches!(Hand::default().follow(key.clone(), &tree)[..], [Input::Edit { .. }]));
    let tree = tree_of([bar(), focused(Kind::Pane)]);
    assert!(matches!(Hand::default().follow(key, &tree)[..], [Input::Unsupported(_)]));
}

#[test]
fn a_dialog_is_taken_out_of_its_owner() {
    let dialog = node(Kind::Window, "Ask", [0, 0, 9, 9]).with(Property::Window, 8);
    let mut owner = holding(
        node(Kind::Window, "App", [0, 0, 99, 99]),
        [dialog, node(Kind::Button, "Go", [0, 0, 9, 9])],
    );
    owner.drop_windows(&[WINDOW, 8]);
    assert_eq!(
        Vec::from_iter(owner.children.iter().map(|child| child.kind())),
        [Some(Kind::Button)]
    );
}

#[test]
fn the_wheel_over_what_scrolls_is_the_place_that_it_comes_to() {
    let log = |down| {
        [node(Kind::Pane, "Log", [110, 110, 90, 90])
            .with(Property::ScrolledRight, -1)
            .with(Property::ScrolledDown, down)]
    };
    let (mut tree, mut hand) = (tree_of(log(0)), Hand::default());
    assert_eq!(hand.follow(Raw::Wheel(touch((120, 120), 0), (0, 120).into()), &tree), []);
    tree.update(&window(96, log(40)));
    let widget = named(&tree, "Log").handle;
    assert_eq!(hand.note_changes(&tree), Some(Input::Scroll { widget, to: (0, 40).into() }));
    assert_eq!(hand.note_changes(&tree), None);
}
