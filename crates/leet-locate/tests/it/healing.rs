use leet_locate::{Finder, Known, Lost, MapEntry};
use leet_model::{Role, Snapshot};
use leet_script::parse_target;

/// What a target, mapped on the old outline, heals to on the new; or why the closest is refused.
fn heal(target: &str, old: &str, new: &str) -> Result<String, String> {
    let target = parse_target(target).unwrap();
    let [old, new] = [old, new].map(|outline| {
        let lines = outline.lines().map(|line| match line.trim_start().split(' ').next() {
            Some("button" | "link") => format!("{line} !INVOKE"),
            Some("textbox") => format!("{line} !VALUE"),
            _ => line.to_owned(),
        });
        Snapshot::from_outline(&lines.collect::<Vec<_>>().join("\n"))
    });
    let (then, now) = (Finder::new(&old), Finder::new(&new));
    let entry = MapEntry::of(&then, then.one(&target).unwrap()).stored(|_| {});
    let typed = &["milk".to_owned()];
    let known = Known { widget: &entry.widget, look_alikes: &entry.look_alikes, typed };
    let miss = &now.one(&target).unwrap_err();
    let is_confirmable = target.role != Role::Textbox;
    match now.heal(Lost { target: &target, miss, known, is_stated: false, is_confirmable }) {
        Ok(healed) => Ok(now.describe(healed.widget).to_string()),
        Err(refused) => Err(refused.first().map(|(_, why)| why.to_string()).unwrap_or_default()),
    }
}

/// One button, renamed where it stands.
fn rename(old: &str, new: &str) -> Result<String, String> {
    let page = |name| format!("heading 'Account'\nbutton \"{name}\" class=main");
    heal(&format!("button \"{old}\""), &page(old), &page(new))
}

#[test]
fn a_renamed_widget_is_found_again() {
    for (old, new) in [
        ("Save", "Save changes"),
        ("Save", "Keep"),
        ("Log in", "Sign in"),
        ("Brew", "Make tea"),
        ("Delete Bob", "Remove Bob"),
        ("Inbox", "Inbox (3)"),
    ] {
        assert_eq!(rename(old, new), Ok(format!("button \"{new}\"")));
    }
}

#[test]
fn a_name_never_heals_to_other_data() {
    for (old, new, data) in [
        ("Delete Bob", "Delete Carol", "Bob"),
        ("Delete Bob", "Remove Bobby", "Bob"),
        ("Order 17", "Order 18", "17"),
        ("Order 17", "No orders", "17"),
        ("Remove eggs", "Remove flour", "eggs"),
        ("milk", "bread", "milk"),
    ] {
        assert_eq!(rename(old, new), Err(format!("is not about \"{data}\"")));
    }
}

#[test]
fn a_name_never_heals_to_its_opposite() {
    for (old, new) in [
        ("Save", "Delete"),
        ("Follow", "Unfollow"),
        ("Log in", "Log out"),
        ("Save", "Don't save"),
        ("Make private", "Make public"),
        ("Delete project", "Delete account"),
        ("Delete", "Delete all"),
        ("Check in", "Check out"),
    ] {
        assert_eq!(rename(old, new), Err("says that it does something else".to_owned()));
    }
}

#[test]
fn a_link_that_a_style_shows_in_capitals_may_be_renamed() {
    let page =
        |text: &str| format!("listitem\n link \"{}\" '{text}' class=log", text.to_uppercase());
    let healed = heal("link \"HISTORY\"", &page("History"), &page("History log"));
    assert_eq!(healed.unwrap(), "link \"HISTORY LOG\"");
}

#[test]
fn a_button_may_become_a_link_but_not_a_field() {
    let old = "button \"Next\" @10,10,80,24";
    let moved = "navigation\n link \"Next\" @600,300,60,20";
    assert_eq!(heal("button \"Next\"", old, moved).unwrap(), "link \"Next\"");
    assert!(heal("button \"Next\"", old, "textbox \"Next\" @10,10,80,24").is_err());
}

#[test]
fn a_neighbour_that_slides_into_place_is_refused_even_if_renamed() {
    let old = "button \"Save\" #save @0,0,80,24\nbutton \"Save draft\" #draft @90,0,80,24";
    for new in ["button \"Save draft\"", "button \"Save for now\" #draft"] {
        let why = heal("button \"Save\"", old, new).unwrap_err();
        assert_eq!(why, "was already there when this was recorded");
    }
}

#[test]
fn a_step_stays_with_its_row_though_the_table_becomes_cards() {
    let (target, old) =
        ("button \"Delete\" in row \"Bob\"", "row\n cell 'Bob'\n button \"Delete\"");
    let card = |name| format!("generic\n heading '{name}'\n button \"Remove\"\n");
    let cards = card("Alice") + &card("Bob");
    assert_eq!(heal(target, old, &cards).unwrap(), "button \"Remove\" near \"Bob\"");
    for new in
        [card("Alice"), old.replace("Bob", "Carol"), card("Alice") + "generic\n heading 'Bob'"]
    {
        assert_eq!(heal(target, old, &new).unwrap_err(), "is not about \"Bob\"");
    }
}

#[test]
fn a_tie_heals_only_by_more_than_place() {
    let (target, old) = ("button \"Save\"", "main\n button \"Save\"");
    let doubled = format!("{old}\n button \"Save\" @0,90,80,24");
    assert_eq!(heal(target, old, &doubled).unwrap_err(), "fits no better than another");
    let with_banner = format!("banner\n button \"Save\"\n{old}");
    assert_eq!(heal(target, old, &with_banner).unwrap(), "button \"Save\" in main");
}

#[test]
fn no_removed_widget_heals_to_one_that_was_there() {
    let names = ["Save", "Save draft", "Send", "Print", "Share", "Export", "Copy", "Rate", "Pin"];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let count = random.usize(2..=names.len());
        let mut names = random.choose_multiple(names, count);
        random.shuffle(&mut names);
        let bar = |names: &[&str]| {
            let buttons = names.iter().zip(0..);
            buttons
                .map(|(name, at)| format!("button \"{name}\" @{},0,80,24\n", at * 90))
                .collect::<String>()
        };
        let old = bar(&names);
        let gone = names.remove(random.usize(..count));
        assert!(heal(&format!("button \"{gone}\""), &old, &bar(&names)).is_err(), "{old}");
    }
}

#[test]
fn the_right_row_is_found_wherever_it_has_gone_among_many() {
    let table = |name: &str, numbers: &mut dyn Iterator<Item = usize>| {
        let row = |(number, at)| {
            format!("row\n cell 'Order {number}'\n button \"{name}\" @0,{},80,24\n", at * 30)
        };
        numbers.zip(0..).map(row).collect::<String>()
    };
    let (old, new) = (table("Delete", &mut (0..500)), table("Remove", &mut (0..500).rev()));
    let healed = heal("button \"Delete\" in row \"Order 3\"", &old, &new);
    assert_eq!(healed.unwrap(), "button \"Remove\" in row \"Order 3\"");
}

#[test]
fn a_field_needs_more_than_its_place_since_typing_confirms_nothing() {
    let form = |field| format!("heading 'Contact'\ntextbox {field} @0,40,200,24");
    let from_city = |new| heal("textbox \"City\"", &form("\"City\" field=city"), &form(new));
    assert_eq!(from_city("\"Town\" field=city").unwrap(), "textbox \"Town\"");
    assert_eq!(from_city("\"Your city\"").unwrap(), "textbox \"Your city\"");
    assert!(from_city("\"Fax\"").unwrap_err().starts_with("has only its place"));
}

#[test]
fn a_step_stays_with_what_its_dialog_is_about() {
    let dialog = |title| format!("dialog \"{title}\"\n button \"OK\"");
    let target = "button \"OK\" in dialog \"Delete project?\"";
    let retitled = |title| heal(target, &dialog("Delete project?"), &dialog(title));
    assert!(retitled("Remove this project?").is_ok());
    assert_eq!(retitled("Delete account?").unwrap_err(), "is not about \"Delete project?\"");
}

#[test]
fn a_widget_that_has_become_two_is_neither() {
    let new = "button \"Save as PDF\" @0,0,80,24\nbutton \"Save as text\" @90,0,80,24";
    assert!(heal("button \"Save\"", "button \"Save\" @0,0,80,24", new).is_err());
}

#[test]
fn a_row_may_take_over_the_data_in_a_name() {
    let row = |title, name| format!("row\n cell '{title}'\n button \"{name}\"");
    let old = row("Bob", "Delete Bob");
    assert!(heal("button \"Delete Bob\"", &old, &row("Bob", "Delete")).is_ok());
    assert!(heal("button \"Delete Bob\"", &old, &row("Carol", "Delete")).is_err());
}

#[test]
fn a_removed_widget_heals_neither_to_what_held_it_nor_to_its_twin() {
    let (bar, button) = ("main\n generic !INVOKE @0,0,200,24\n", "  button \"Open\" @0,0,200,24\n");
    assert!(heal("button \"Open\"", &format!("{bar}{button}"), bar).is_err());
    let field = "textbox \"id\"\n";
    let why = heal("2nd textbox \"id\"", &field.repeat(2), field).unwrap_err();
    assert_eq!(why, "was already there when this was recorded");
}
