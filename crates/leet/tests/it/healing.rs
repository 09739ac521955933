//! Each test maps a script on one version of a page, and replays it on another.

use std::fs;

use serde_json::json;
use xtask::{Desktop, Hand};

use crate::support::{Bench, Ran, SCRIPT};

const MAP: &str = "test.map.json";
const SAVE: &str = r#"onclick="effect('save'); say('Note saved')""#;

fn show(bench: &Bench, html: &str) {
    bench.site.set_state(json!({ "html": html }));
}

/// The steps start on line 3.
fn mapped(html: &str, steps: &str) -> Bench {
    let bench = Bench::new();
    show(&bench, html);
    bench.write(SCRIPT, &format!("open \"/changing.html\"\n{steps}"));
    repair(&bench, &["--write"]).exits(0);
    bench.site.effects();
    bench
}

fn repair(bench: &Bench, options: &[&str]) -> Ran {
    bench.leet(&[&["repair", SCRIPT, "--select", "app-hung", "--timeout", "2s"], options].concat())
}

fn replay_on(bench: &Bench, html: &str, options: &[&str]) -> Ran {
    show(bench, html);
    bench.replay(&[&["--select", "app-hung", "--timeout", "500ms"], options].concat())
}

fn saving() -> Bench {
    let html = format!("<button {SAVE}>Save</button><button data-effect=draft>Save draft</button>");
    mapped(&html, r#"click button "Save""#)
}

#[test]
fn a_healed_step_is_shown_with_its_reason_and_edits_nothing() {
    let bench = saving();
    let files = [SCRIPT, MAP].map(|file| bench.read(file));
    let new = format!("<p><a href='#' {SAVE}>Save changes</a>");
    let ran = replay_on(&bench, &new, &[]);
    ran.exits(0).says(&[
        r#"healed to link "Save changes""#,
        r#"renamed from "Save""#,
        "1 healed step",
    ]);
    assert_eq!(ran.outcomes(), ["done", "healed"]);
    assert_eq!(bench.site.effects(), ["save"]);
    assert_eq!([SCRIPT, MAP].map(|file| bench.read(file)), files);

    replay_on(&bench, &new, &["--no-heal"]).exits(3).says(&["would be healed to link"]);
    assert_eq!(bench.site.effects(), [""; 0]);
}

#[test]
fn a_removed_widget_breaks_the_step_and_the_closest_is_told_why() {
    let bench = saving();
    replay_on(&bench, "<button data-effect=draft>Save draft</button>", &[])
        .exits(3)
        .says(&[r#"closest: button "Save draft", which was already there when this was recorded"#]);
    assert_eq!(bench.site.effects(), [""; 0]);
}

#[test]
fn a_healed_step_makes_no_write_that_the_map_lacks() {
    let bench = saving();
    let post = "fetch('/submit', { method: 'POST', body: 'wrong' })";
    for write in [
        post,
        "fetch('/effect', { method: 'PUT', body: 'wrong' })",
        "navigator.sendBeacon('/submit', 'wrong')",
        "document.forms[0].submit()",
        "worker.postMessage(0)",
        "socket.send('wrong')",
        &format!("frames[0].{post}"),
        &format!("effect('save'); say('Note saved'); setTimeout(() => {post}, 900)"),
    ] {
        show(
            &bench,
            &format!("<button onclick=\"{write}\">Store</button><form method=post action=/submit>"),
        );
        let ran = bench.replay(&["--ignore", "console-error"]);
        ran.exits(3).says(&["which the recorded step did not; that was stopped"]);
        assert_eq!(ran.outcomes(), ["done", "broken"]);
        assert!(bench.site.effects().iter().all(|effect| effect == "save"), "{write}");
    }
}

#[test]
fn later_steps_write_freely_again() {
    let page = |name| {
        format!(
            "<button {SAVE}>{name}</button><form method=post action=/submit><button name=sent>Send</button>"
        )
    };
    let bench = mapped(&page("Save"), "click button \"Save\"\nclick button \"Send\"");
    replay_on(&bench, &page("Store"), &[]).exits(0);
    assert_eq!(bench.site.effects(), ["save", "sent="]);
}

#[test]
fn a_healed_step_must_have_its_recorded_effect() {
    let bench = saving();
    for (handler, shortfall) in [
        ("say('Note saved')", "did not send POST /effect"),
        ("effect('save'); say('Note deleted')", r#"did not show "Note saved""#),
        ("effect('save'); location = 'shop.html'", "led to /shop.html"),
    ] {
        let new = format!("<button onclick=\"{handler}\">Store</button>");
        replay_on(&bench, &new, &[]).exits(3).says(&[shortfall, "--from 3"]);
    }
}

#[test]
fn a_widget_that_comes_late_is_waited_for_before_any_healing() {
    let bench = saving();
    let late = format!("<button {SAVE}>Save</button>");
    bench
        .site
        .set_state(json!({ "html": "<button data-effect=early>Store</button>", "late": late }));
    assert_eq!(bench.replay(&["--select", "app-hung"]).exits(0).outcomes(), ["done", "done"]);
    assert_eq!(bench.site.effects(), ["save"]);
}

#[test]
fn a_position_does_not_slide_to_the_next_widget() {
    let field = |name| format!("<input name={name} data-report>");
    let bench = mapped(&["day", "month", "year"].map(field).concat(), r#"type 2nd textbox "7""#);
    replay_on(&bench, &["day", "year"].map(field).concat(), &[])
        .exits(3)
        .says(&["now another widget"]);
}

#[test]
fn maybe_and_what_an_expect_states_never_heal() {
    let page = |tag, name| {
        format!(
            "<{tag} href=# data-effect=ok>{name}</{tag}><p role=status aria-label='{name} sum'>12"
        )
    };
    let steps =
        |bench: &Bench, steps| bench.write(SCRIPT, &format!("open \"/changing.html\"\n{steps}"));
    let bench = mapped(
        &page("button", "Accept"),
        "click button \"Accept\"\nexpect button \"Accept\"\nexpect status \"Accept sum\" text \"12\"",
    );
    let renamed = page("button", "Agree");

    steps(&bench, r#"maybe click button "Accept""#);
    assert_eq!(replay_on(&bench, &renamed, &[]).exits(0).outcomes(), ["done", "skipped"]);
    steps(&bench, r#"expect button "Accept""#);
    replay_on(&bench, &renamed, &[]).exits(1).says(&["is not what the `expect` states"]);
    assert_eq!(
        replay_on(&bench, &page("a", "Accept"), &[]).exits(0).outcomes(),
        ["done", "healed"]
    );
    steps(&bench, r#"expect status "Accept sum" text "12""#);
    replay_on(&bench, &renamed, &[]).exits(0);
    replay_on(&bench, &renamed.replace("12", "13"), &[]).exits(1).says(&[r#"but it is "13""#]);
}

#[test]
fn expect_no_is_broken_by_a_widget_that_was_only_renamed() {
    let page = |name, handler| {
        format!("<button onclick=\"{handler}\">Log out</button> <button id=purge>{name}</button>")
    };
    let bench = mapped(
        &page("Purge all", "purge.remove()"),
        "click button \"Log out\"\nexpect no button \"Purge all\"",
    );
    replay_on(&bench, &page("Purge everything", "purge.remove()"), &[]).exits(0);
    replay_on(&bench, &page("Purge everything", ""), &[])
        .exits(3)
        .says(&[r#"has become button "Purge everything""#]);
}

#[test]
fn repair_shows_a_diff_and_with_write_changes_only_the_targets() {
    let bench = saving();
    let untidy = bench
        .read(SCRIPT)
        .replace("click button \"Save\"", "\n# Keep it.\n\tCLICK  button \"Save\"   # really");
    let script = format!("\u{feff}{}", untidy.replace('\n', "\r\n"));
    fs::write(bench.path(SCRIPT), &script).unwrap();
    let (map, new) = (bench.read(MAP), format!("<button {SAVE}>Store</button>"));
    show(&bench, &new);
    repair(&bench, &[]).exits(0).says(&[
        "- CLICK  button \"Save\"",
        "+ CLICK  button \"Store\"",
        "--write",
    ]);
    assert_eq!([bench.read(SCRIPT), bench.read(MAP)], [script.clone(), map]);

    repair(&bench, &["--write"]).exits(0);
    assert_eq!(bench.read(SCRIPT), script.replace("Save", "Store"));
    assert!(bench.read(MAP).contains(r#"click button \"Store\""#));
    replay_on(&bench, &new, &["--no-heal"]).exits(0);
}

#[test]
fn a_missing_stale_or_damaged_map_is_named_and_clicks_nothing() {
    let (bench, new) = (saving(), format!("<button {SAVE}>Store</button>"));
    let map = bench.read(MAP);
    let conflict =
        map.replacen("  \"steps\"", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n  \"steps\"", 1);
    for (text, code, message) in [
        (map.replace("click button", "click link"), 3, "test.map.json is stale"),
        (map[..map.len() / 2].to_owned(), 2, "test.map.json is damaged"),
        (conflict, 2, "test.map.json:3"),
    ] {
        fs::write(bench.path(MAP), text).unwrap();
        replay_on(&bench, &new, &[]).exits(code).says(&[message]);
    }
    fs::remove_file(bench.path(MAP)).unwrap();
    replay_on(&bench, &new, &[]).exits(3).says(&["there is no test.map.json"]);
    assert_eq!(bench.site.effects(), [""; 0]);
}

#[test]
fn two_recordings_give_one_map_with_no_secret_in_it_and_it_heals() {
    let page = |run: u32, name: &str| {
        format!(
            "<p>Try s3cret-word by 12:00:{run}</p><input type=password aria-label=Password id=f{run}>
             <button class=css-1a{run} onclick=\"fetch('/status/200/{run}', {{ method: 'POST' }})\">{name}</button>"
        )
    };
    let desktop = Desktop::start().unwrap();
    let [first, mut second] = [17, 42].map(|run| {
        let bench = Bench::new();
        show(&bench, &page(run, "Log in"));
        let hand = bench.record(&desktop, "changing.html");
        hand.fill(r#"textbox "Password""#, "s3cret-word").unwrap();
        hand.click(r#"button "Log in""#).unwrap();
        assert!(hand.finish().unwrap().success());
        bench
    });
    let map = first.read(MAP);
    assert_eq!(map, second.read(MAP));
    assert!(map.contains("POST /status/*/*") && !map.contains("s3cret"), "{map}");
    second.variables.push(("TEST_PASSWORD", "s3cret-word".to_owned()));
    assert_eq!(
        replay_on(&second, &page(99, "Sign in"), &[]).exits(0).outcomes(),
        ["done", "done", "healed"]
    );
}

#[test]
fn recording_from_a_line_mends_it_and_keeps_the_rest() {
    let page = |names: &[&str]| {
        names
            .iter()
            .map(|name| format!("<button data-effect={name}>{name}</button>"))
            .collect::<String>()
    };
    let steps = "click button \"One\"\nclick button \"Two\"\n# The end.\nclick button \"Three\"";
    let bench = mapped(&page(&["One", "Two", "Three"]), steps);
    let new = page(&["One", "Three", "More", "Second"]);
    show(&bench, &new);
    let desktop = Desktop::start().unwrap();
    let hand = bench.resume(&desktop, 4);
    ["More", "Second"].iter().for_each(|name| hand.click(&format!("button \"{name}\"")).unwrap());
    hand.point_at(r#"button "Three""#).unwrap();
    hand.xdotool(&["click", "1"]).unwrap();
    xtask::wait_for("the last click", || hand.terminal().contains("Three").then_some(())).unwrap();
    assert!(hand.finish().unwrap().success(), "{}", bench.read(Hand::TERMINAL));
    let mended = steps.replace(
        "click button \"Two\"",
        "click button \"More\"\nclick button \"Second\"\n# replaced: click button \"Two\"",
    );
    assert_eq!(bench.recorded().join("\n"), mended);
    let clicks = ["One", "More", "Second", "Three"];
    assert_eq!(bench.site.effects(), clicks);
    assert!(!replay_on(&bench, &new, &["--no-heal"]).exits(0).said.contains("stale"));
    assert_eq!(bench.site.effects(), clicks);
    assert_eq!(bench.read(MAP).matches("\"step\"").count(), 4);
}

#[test]
fn an_id_that_differs_between_two_starts_is_found() {
    let ran = Bench::new().run("open \"/unstable-ids.html\"\nreload", &["--select", "unstable-id"]);
    let found = [("unstable-id", "Random"), ("unstable-id", "Word")];
    assert_eq!(ran.exits(0).found("/widget/name"), found);
    assert_eq!(ran.tally("unstable-id")[2], 0);
}
