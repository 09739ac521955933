use leet_locate::{Effect, Finder, MapEntry, ObjectMap, stable_address};
use leet_model::{AppId, Handle, Snapshot, Write};

fn map_of(outline: &str) -> ObjectMap {
    let snapshot = Snapshot::from_outline(outline);
    let finder = Finder::new(&snapshot);
    let entry = |widget| {
        MapEntry::of(&finder, widget).stored(|text| *text = text.replace("hunter2", "‹$P›"))
    };
    ObjectMap { entries: snapshot.widgets().skip(1).map(entry).collect() }
}

#[test]
fn a_printed_map_reads_back_the_same() {
    let mut random = fastrand::Rng::with_seed(5);
    let parts =
        ["\"Gö\\\"", "'Bob 🌳'", "#go", "class=a", "link=/a/7?b", "!INVOKE", "@1,-2,3,4", ""];
    for _ in 0..100 {
        let mut line = |_| {
            let role = random.choice(["row", "button", "link", "dialog"]).unwrap();
            let indent = " ".repeat(random.usize(..3));
            format!("{indent}{role} {}\n", random.choose_multiple(parts, 3).join(" "))
        };
        let map = map_of(&(0..6).map(&mut line).collect::<String>());
        assert_eq!(ObjectMap::parse(&map.print()), Ok(map));
    }
}

#[test]
fn a_map_holds_no_secret_and_nothing_generated() {
    let page = |run: &str| {
        format!(
            "paragraph 'Try hunter2 by 12:00:{run}'\n\
             link \"Go\" #r{run} class=css-1x{run} link=http://me:pw@localhost:80{run}/a/{run}?key=ab{run}cd3e !INVOKE"
        )
    };
    let text = map_of(&page("17")).print();
    assert_eq!(text, map_of(&page("42")).print());
    assert!(!text.contains("hunter") && text.contains("http://localhost/a/*?key=*"), "{text}");
    assert_eq!(stable_address("/api/v1/step2/"), "/api/v1/step2/");
}

#[test]
fn a_text_that_is_no_map_is_refused_with_its_place() {
    for (text, marked, message) in [
        ("{\n<<<<<<< ours\n}", "<<<<<<<", "has a merge conflict"),
        ("{\"format\": 2}", "\"format\"", "has format 2"),
        ("{\"format\": 1,\n\"steps\": 3}", "3", "is damaged: invalid type"),
        ("", "", "is damaged"),
    ] {
        let error = ObjectMap::parse(text).unwrap_err();
        assert!(
            text[error.at..].starts_with(marked) && error.message.starts_with(message),
            "{error:?}"
        );
    }
}

#[test]
fn an_effect_may_be_reworded_but_not_be_another() {
    let effect = |shown: &str| {
        let [before, after] =
            ["", shown].map(|text| Snapshot::from_outline(&format!("status '{text}'")));
        Effect::between(&before, &after, Handle::new(AppId(0), 0, 9))
    };
    let recorded = effect("Note saved").brief();
    for same in ["Note saved", "Your note was saved.", "Note stored"] {
        assert_eq!(recorded.shortfall(&effect(same)), None, "{same}");
    }
    for other in ["", "Note deleted", "Note not saved", "Welcome"] {
        assert_eq!(recorded.shortfall(&effect(other)).unwrap(), "it did not show \"Note saved\"");
    }
    let sending = |write: &str| Effect {
        writes: [Write::try_from(write.to_owned()).unwrap()].into(),
        ..Effect::default()
    };
    assert_eq!(sending("PUT /notes/*").shortfall(&sending("PUT /notes/7")), None);
    assert!(sending("PUT /notes/*").shortfall(&sending("PUT /notes/7/share")).is_some());
}
