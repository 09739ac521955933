//! The panel, beside a recording and a replay.

use std::fs::{self, File};
use std::process::Child;

use anyhow::Result;
use serde_json::{Value, json};
use xtask::{Desktop, Hand};

use crate::support::{Bench, LEET, Panel, SCRIPT, example};

const ADD: &str = r#"click button "Add one""#;

fn record<'a>(bench: &Bench, desktop: &'a Desktop, page: &str) -> (Hand<'a>, Panel) {
    let options = [format!("{}/{page}", bench.site.address), Hand::WITH_PANEL.to_owned()];
    let leet = bench.prepare(desktop.command(LEET));
    let hand = Hand::record_with(desktop, leet, &bench.path(""), &options, SCRIPT).unwrap();
    let panel = Panel::named_in(|| hand.terminal());
    (hand, panel)
}

fn replay(bench: &Bench, desktop: &Desktop, option: &str) -> (Child, Panel) {
    let mut leet = bench.prepare(desktop.command(LEET));
    leet.args(["run", SCRIPT, option]).stdout(File::create(bench.path(Hand::TERMINAL)).unwrap());
    (leet.spawn().unwrap(), Panel::named_in(|| bench.read(Hand::TERMINAL)))
}

fn open_findings(state: &Value) -> Vec<(&str, u64)> {
    let open = state["findings"].as_array().unwrap().iter().filter(|each| each["waived"].is_null());
    open.map(|each| (each["rule"].as_str().unwrap(), each["places"][0]["line"].as_u64().unwrap()))
        .collect()
}

#[test]
fn leet_records_and_replays_its_own_panel_and_adding_then_removing_a_step_changes_nothing()
-> Result<()> {
    let (app, app_desktop) = (Bench::new(), Desktop::start()?);
    let (hand, panel) = record(&app, &app_desktop, "tally.html");
    hand.click(r#"button "Add one""#)?;
    let script = hand.script();

    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let tester = bench.record_at(&desktop, &panel.address());
    tester.fill(r#"textbox "New step or note""#, "reload")?;
    for target in [
        r#"button "Add step""#,
        r#"button "reload""#,
        r#"button "Move up""#,
        r#"button "Remove""#,
        r#"tab "Findings""#,
        r#"button /has no name/"#,
        r#"tab "Widgets""#,
        r#"button /^button "Add one"/"#,
        r#"button "Start a rule""#,
        r#"tab "Steps""#,
    ] {
        tester.click(target)?;
    }
    assert!(tester.finish()?.success());
    assert!(bench.read(Hand::TERMINAL).contains("no findings"), "{}", bench.read(Hand::TERMINAL));

    let ran = bench.replay(&["--rules", &example("e6-panel"), "--allow-writes"]);
    let [applied, failed, inconclusive] =
        ran.exits(0).says(&["no findings"]).tally("add-then-remove");
    assert!(applied > inconclusive && failed == 0, "{}", ran.said);
    // With no reset, the step stays that the session had added on the way to a probe.
    assert_eq!(hand.script().replace("reload\n", ""), script);
    assert!(hand.finish()?.success());
    app.assert_nothing_is_left();
    Ok(())
}

#[test]
fn a_recording_is_edited_paused_and_given_an_expect_by_picking() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let (hand, panel) = record(&bench, &desktop, "tally.html");
    hand.click(r#"button "Add one""#)?;
    hand.click(r#"button "Start over""#)?;
    let start_over = r#"click button "Start over""#;

    panel.does(json!({ "edit": { "move": { "line": 8, "to": 7 } } }));
    panel.does(json!({ "edit": { "remove": { "line": 8 } } }));
    assert_eq!(bench.recorded(), [start_over]);
    panel.does(json!("undo"));
    panel.does(json!({ "note": "It \"jumps\"" }));
    let refusal = panel.refusal(json!({ "append": "clik button" })).unwrap();
    assert!(refusal.contains("click"), "{refusal}");
    assert!(panel.refusal(json!({ "edit": { "remove": { "line": 1 } } })).is_some());
    assert!(panel.refusal(json!({ "append": "reload\nback" })).is_some());

    hand.click(r#"button "Start over""#)?;
    panel.does(json!("undo"));
    hand.click(r#"button "Add one""#)?;
    panel.does(json!({ "edit": { "replace": { "line": 8, "text": "reload" } } }));

    panel.does(json!({ "pick": true }));
    hand.point_at(r#"button "Add one""#)?;
    hand.xdotool(&["click", "1"])?;
    let picked = &panel.until(|state| state["picks"] == 1)["picked"];
    assert_eq!(panel.get(&format!("widget?handle={picked}"))["target"], r#"button "Add one""#);
    let status = &panel.get("tree?filter=total")["rows"][0]["handle"];
    let card = panel.get(&format!("widget?handle={status}"));
    panel.does(json!({ "append": card["expects"][0] }));

    panel.pace("pause");
    hand.point_at(r#"textbox "Password""#)?;
    hand.xdotool(&["click", "1", "type", "--delay", "30", "hunter22\n"])?;
    xtask::wait_for("the echo", || {
        bench.read("recorded-run/run.jsonl").contains("Hello ‹$").then_some(())
    })?;
    panel.pace("run");
    hand.until_script_ends_with("was paused")?;
    assert!(hand.finish()?.success());

    let expect = r#"expect status "Total" text "1""#;
    let missed = "# not recorded: what was done while the recording was paused";
    assert_eq!(
        bench.recorded(),
        [start_over, "reload", r#"note "It \"jumps\"""#, ADD, expect, missed]
    );
    assert!(!bench.all_files().contains("hunter22"));
    assert!(bench.read("recorded-run/report.html").contains(r#"It \"jumps\""#));
    assert!(!bench.replay(&[]).exits(0).said.contains("stale"));
    Ok(())
}

#[test]
fn a_saved_rule_applies_to_the_steps_so_far_and_a_waiver_lasts() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    fs::write(bench.path("leet.toml"), "# Ours\ntimeout = \"9s\"\n")?;
    let (hand, panel) = record(&bench, &desktop, "tally.html");
    hand.click(r#"button "Add one""#)?;
    hand.click(r#"button "Start over""#)?;

    let status = &panel.get("tree?filter=total")["rows"][0]["handle"];
    let rule = panel.get(&format!("widget?handle={status}"))["rule"].clone();
    panel.does(json!({ "save-rule": rule }));
    assert_eq!(open_findings(&panel.state()), [("nameless-control", 6), ("total-status-holds", 7)]);

    let file = bench.path("rules/total-status-holds.ts");
    let source = fs::read_to_string(&file)?;
    fs::write(&file, source.replace("toBe", "toBee"))?;
    let state = panel.until(|state| state["ruleFault"].is_string());
    assert_eq!(open_findings(&state).len(), 2);
    fs::write(&file, source.replace(r#"toBe("0")"#, r"toMatch(/^\d$/)"))?;
    let state = panel.until(|state| state["ruleFault"].is_null());
    assert_eq!(open_findings(&state), [("nameless-control", 6)]);

    assert!(panel.refusal(json!({ "waive": { "finding": 0, "reason": " " } })).is_some());
    assert!(panel.refusal(json!({ "save-rule": { "name": "../out", "source": "" } })).is_some());
    panel.does(json!({ "waive": { "finding": 0, "reason": "Known" } }));
    assert_eq!(open_findings(&panel.state()), []);
    hand.click(r#"button "Add one""#)?;
    assert!(hand.finish()?.success(), "{}", bench.read(Hand::TERMINAL));

    assert!(bench.read("leet.toml").starts_with("# Ours\n"));
    let ran = bench.replay(&[]);
    assert_eq!(
        ran.exits(0).says(&["no findings, 1 waived"]).tally("total-status-holds"),
        [4, 0, 0]
    );
    bench.leet(&["check", Hand::RUN]).exits(0).says(&["1 waived"]);
    Ok(())
}

#[test]
fn a_replay_pauses_at_a_finding_and_is_stepped_through_and_only_its_own_page_reaches_the_panel()
-> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    bench.write(
        SCRIPT,
        &format!("open \"/tally.html\"\n{ADD}\n{ADD}\nexpect status \"Total\" text \"2\""),
    );
    let (mut leet, panel) = replay(&bench, &desktop, "--pause");
    let state = panel.until(|state| state["isPaused"] == true && state["next"] == 3);
    assert_eq!(
        (&state["culprit"], open_findings(&state)),
        (&json!(0), vec![("nameless-control", 2)])
    );
    panel.does(json!({ "highlight": { "subject": { "finding": 0 }, "scroll": true } }));
    assert!(panel.refusal(json!({ "append": "reload" })).is_some());

    let (own, page) = (format!("Host: {}", panel.host), format!("GET /{}/", panel.token));
    let resume = format!("POST /{}/pace", panel.token);
    assert!(panel.host.starts_with("127.0.0.1:"));
    assert_eq!(panel.send(&page, &own, "").0, 200);
    for (request, headers) in [
        ("GET /", own.clone()),
        ("POST /pace", own.clone()),
        (&format!("POST /{}/pace", "0".repeat(32)), own.clone()),
        (&resume, own.replace("127.0.0.1", "app.test")),
        (&resume, format!("{own}\r\nOrigin: {}", bench.site.address)),
        (&resume, format!("{own}\r\nOrigin: null")),
        (&page, format!("{own}\r\nSec-Fetch-Site: same-site\r\nSec-Fetch-Dest: iframe")),
    ] {
        assert_eq!(
            panel.send(request, &headers, r#""run""#),
            (403, String::new()),
            "{request} {headers}"
        );
    }
    assert_eq!(bench.site.effects(), [""; 0]);

    panel.pace("step");
    panel.until(|state| state["isPaused"] == true && state["next"] == 4);
    assert_eq!(bench.site.effects(), ["1"]);
    panel.pace("run");
    assert!(leet.wait()?.success());
    assert_eq!(bench.site.effects(), ["2"]);
    Ok(())
}

#[test]
fn on_a_desktop_a_widget_is_picked_with_no_click_reaching_the_app() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let options = ["--app", "galculator", Hand::WITH_PANEL].map(str::to_owned);
    let hand = Hand::start(
        &desktop,
        bench.prepare(desktop.command(LEET)),
        &bench.path(""),
        &options,
        SCRIPT,
    )?;
    let panel = Panel::named_in(|| hand.terminal());
    hand.click(r#"button "7""#)?;

    panel.does(json!({ "pick": true }));
    hand.point_at(r#"button "8""#)?;
    hand.xdotool(&["click", "1"])?;
    let picked = &panel.until(|state| state["picks"] == 1)["picked"];
    assert_eq!(panel.get(&format!("widget?handle={picked}"))["target"], r#"button "8""#);

    hand.click(r#"button "9""#)?;
    assert!(!panel.get("tree?filter=%2279%22")["rows"].as_array().unwrap().is_empty());
    assert!(hand.script().ends_with("\n\nclick button \"7\"\nclick button \"9\"\n"));
    assert!(hand.finish()?.success());
    assert!(image::open(bench.path("recorded-run/screenshots/1.jpg"))?.width() < 700);
    Ok(())
}

#[test]
fn a_step_keeps_its_answer_and_a_key_that_the_app_showed_before_it_was_typed_is_kept_nowhere()
-> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let (hand, panel) = record(&bench, &desktop, "code.html");
    panel.does(json!({ "append": "# sk_live_ABCDEF99" }));
    panel.does(json!("undo"));
    hand.fill(r#"textbox "API key""#, "sk_live_ABCDEF99")?;
    hand.fill(r#"textbox "Third""#, "7")?;
    hand.point_at(r#"button "Send""#)?;
    hand.gesture(&["click", "1"])?;
    hand.until_script_ends_with(r#"the answer to "Sure?""#)?;
    xtask::wait_for("the dialog's answer", || {
        hand.xdotool(&["key", "Return", "sleep", "0.7"])
            .ok()
            .filter(|()| hand.script().contains("accept"))
    })?;
    hand.click(r#"button "Done""#)?;
    let lines = bench.recorded();
    let [key, digit, send, accept, done] = [0, 1, 2, 3, 4].map(|index| &*lines[index]);
    assert_eq!(digit, r#"type textbox "Third" $TEST_THIRD"#);

    panel.does(json!({ "edit": { "move": { "line": 9, "to": 10 } } }));
    assert_eq!(bench.recorded(), [key, digit, done, send, accept]);
    panel.does(json!({ "edit": { "remove": { "line": 10 } } }));
    assert_eq!(bench.recorded(), [key, digit, done]);
    (0..2).for_each(|_| panel.does(json!("undo")));
    assert_eq!(bench.recorded(), lines);
    assert_eq!(panel.state()["lines"][3]["outcome"], "done");
    assert!(
        panel
            .refusal(json!({ "save-rule": { "name": "a", "source": "sk_live_ABCDEF99" } }))
            .is_some()
    );
    assert!(hand.finish()?.success());

    assert!(!bench.all_files().contains("ABCDEF99"));
    let screenshots = fs::read_dir(bench.path("recorded-run/screenshots"))?.flatten();
    let screenshots: Vec<_> =
        screenshots.filter_map(|file| image::open(file.path()).ok()).collect();
    assert!(!screenshots.is_empty());
    assert!(screenshots.iter().all(|each| crate::reports::pure(&each.to_rgb8(), 1).is_empty()));
    Ok(())
}
