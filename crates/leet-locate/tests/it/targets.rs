use leet_locate::{Finder, Identities, Miss, looks_generated};
use leet_model::{Snapshot, States};
use leet_script::parse_target;

/// The lines of the outline on which the target's matches stand.
fn lines(outline: &str, target: &str) -> Result<Vec<u32>, Miss> {
    let snapshot = Snapshot::from_outline(outline);
    let matches = Finder::new(&snapshot).all(&parse_target(target).unwrap())?;
    Ok(matches.iter().map(|widget| widget.handle.serial()).collect())
}

fn described(outline: &str, line: u32) -> String {
    let snapshot = Snapshot::from_outline(outline);
    let widget = snapshot.widgets().find(|widget| widget.handle.serial() == line).unwrap();
    Finder::new(&snapshot).describe(widget).to_string()
}

const PEOPLE: &str = r#"
table
  row
    cell '17'
    cell
      generic 'Bob ' +INLINE
      strong 'Stone' +INLINE
    button "Delete" #wipe
  row
    cell 'Bobby'
    button "Delete"
    button "Delete" -RENDERED"#;

#[test]
fn names_match_whole_with_case_and_only_what_is_rendered() {
    assert_eq!(lines(PEOPLE, r#"button "Delete""#), Ok(vec![7, 10]));
    assert_eq!(lines(PEOPLE, r#"button "delete""#), Ok(vec![]));
    assert_eq!(lines(PEOPLE, r#"button "Del""#), Ok(vec![]));
    assert_eq!(lines(PEOPLE, "button /^del/i"), Ok(vec![7, 10]));
}

#[test]
fn given_a_name_and_an_id_both_must_match() {
    assert_eq!(lines(PEOPLE, r#"button "Delete" #wipe"#), Ok(vec![7]));
    assert_eq!(lines(PEOPLE, r#"button "Keep" #wipe"#), Ok(vec![]));
    assert_eq!(lines(PEOPLE, "link #wipe"), Ok(vec![]));
}

#[test]
fn a_row_matches_by_the_whole_text_of_a_descendant() {
    for name in [r#""Bob  Stone""#, r#""Stone""#, r#""17""#] {
        assert_eq!(lines(PEOPLE, &format!("button in row {name}")), Ok(vec![7]));
    }
    assert_eq!(lines(PEOPLE, r#"button in row "Bo""#), Err(Miss::Nothing { depth: 1 }));
    assert!(matches!(lines(PEOPLE, "button in row /Bob/"), Err(Miss::Several { depth: 1, .. })));
}

#[test]
fn what_lies_behind_a_dialog_yields_to_what_is_live() {
    let outline = "button \"Save\" +INERT\ndialog\n  button \"Save\"";
    assert_eq!(lines(outline, r#"button "Save""#), Ok(vec![3]));
    assert_eq!(lines(outline, r#"2nd button "Save""#), Ok(vec![1]));
}

#[test]
fn near_never_takes_the_button_of_another_card() {
    let outline = r#"
generic
  generic
    heading 'Bob'
  generic
    heading 'Alice'
    button "Delete""#;
    assert_eq!(lines(outline, r#"button "Delete" near "Alice""#), Ok(vec![6]));
    assert_eq!(lines(outline, r#"button "Delete" near "Bob""#), Ok(vec![]));
}

#[test]
fn a_nameless_field_is_known_by_the_text_that_labels_it() {
    let outline = "generic\n  generic 'Age'\n  textbox\n  generic 'Town'\n  textbox\n  checkbox\n  generic 'Gift'\n  checkbox\n  generic 'Post'";
    assert_eq!(described(outline, 5), r#"textbox near "Town""#);
    assert_eq!(described(outline, 8), r#"checkbox near "Post""#);
}

#[test]
fn a_row_is_known_by_words_rather_than_by_its_number() {
    assert_eq!(described(PEOPLE, 7), r#"button "Delete" in row "Bob""#);
}

#[test]
fn ids_that_programs_make_are_told_from_those_that_people_write() {
    for id in [
        ":r1:",
        "«r2»",
        "_r_a_",
        "mui-7",
        "ember42",
        "radix-abc",
        "react-select-2-input",
        "x7f3a",
        "qzkxwv",
        "css-abcde",
    ] {
        assert!(looks_generated(id), "{id}");
    }
    for id in ["save", "id_username", "new-todo", "searchBar", "checkbox", "submit-btn", "größe"]
    {
        assert!(!looks_generated(id), "{id}");
    }
}

#[test]
fn look_alikes_keep_their_own_identities_on_the_next_page() {
    let mut identities = Identities::default();
    let mut keys = |outline: &str| {
        identities.forget_removed(&Snapshot::default());
        let snapshot = Snapshot::from_outline(outline);
        snapshot
            .widgets()
            .filter(|widget| widget.is_control())
            .map(|widget| identities.key(&Finder::new(&snapshot), widget))
            .collect::<Vec<_>>()
    };
    let first = keys("button class=bin #a17\nbutton class=bin #a18");
    let second = keys("button class=pen\nbutton class=bin #b20\nbutton class=bin #b21");
    assert_ne!(first[0], first[1]);
    assert_eq!(first, second[1..]);
    assert!(!first.contains(&second[0]));
}

#[test]
fn every_described_target_survives_printing_and_finds_its_own_widget() {
    let mut random = fastrand::Rng::with_seed(7);
    let roles = [
        "generic", "generic", "row", "listitem", "group", "dialog", "button", "link", "textbox",
        "checkbox", "heading", "cell",
    ];
    let extras = [
        "",
        "",
        "\"Go\"",
        "\"Bob\"",
        "'Bob'",
        "'Go'",
        "'Bob Go'",
        "#save",
        "#a1",
        "class=card",
        "+INLINE",
        "+INERT",
        "-RENDERED",
    ];
    for _ in 0..400 {
        let mut depth = 0;
        let mut line = |_| {
            depth = random.usize(..=depth + 1);
            let [role, first, second] =
                [&roles[..], &extras, &extras].map(|words| words[random.usize(..words.len())]);
            format!("{}{role} {first} {second}\n", " ".repeat(depth))
        };
        let outline: String = (0..25).map(&mut line).collect();
        let snapshot = Snapshot::from_outline(&outline);
        let finder = Finder::new(&snapshot);
        for widget in snapshot.widgets().filter(|widget| widget.is(States::RENDERED)) {
            let target = finder.describe(widget).to_string();
            assert_eq!(
                lines(&outline, &target),
                Ok(vec![widget.handle.serial()]),
                "{target} in\n{outline}"
            );
        }
    }
}

#[test]
fn a_nameless_widget_keeps_its_identity_when_it_is_rebuilt_with_another_icon() {
    let mut identities = Identities::default();
    let mut key = |class: &str| {
        identities.forget_removed(&Snapshot::default());
        let snapshot = Snapshot::from_outline(&format!("button class={class} !INVOKE"));
        identities.key(&Finder::new(&snapshot), snapshot.widgets().last().unwrap())
    };
    let first = key("player-play");
    assert_eq!(key("player-pause"), first);
    assert_ne!(key("bin"), first);
}
