//! Recordings from other tools.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use xtask::app::npm;

use crate::support::{Bench, Ran, SCRIPT, output};

const PASSWORD: &str = "s3same \"open\"";

fn import(bench: &mut Bench, recording: &Value) -> Ran {
    fs::write(bench.path("recording.json"), recording.to_string()).unwrap();
    bench.variables = vec![("PASSWORD", PASSWORD.to_owned())];
    bench.leet(&["import", "recording.json", "-o", SCRIPT])
}

fn project(bench: &Bench, tests: &[(&str, &[[&str; 3]])]) -> Value {
    let command = |[command, target, value]: &[&str; 3]| json!({ "command": command, "target": target, "value": value });
    let tests = tests.iter().map(|(name, commands)| json!({ "name": name, "commands": Vec::from_iter(commands.iter().map(command)) }));
    json!({ "url": bench.site.address, "tests": Vec::from_iter(tests) })
}

/// The script has the same effects before and after `leet repair`, which leaves only these lines with selectors.
fn replay_and_repair(bench: &Bench, effects: &[String], kept: usize) {
    assert!(!bench.read(SCRIPT).contains("s3same"));
    for command in [&["run", SCRIPT][..], &["repair", SCRIPT, "--write"], &["run", SCRIPT]] {
        bench.leet(command).exits(0);
        assert_eq!(bench.site.effects(), effects, "{command:?}\n{}", bench.read(SCRIPT));
    }
    let script = bench.read(SCRIPT);
    assert_eq!(script.lines().filter(|line| line.contains("element \"")).count(), kept, "{script}");
}

#[test]
fn a_recording_from_chrome_has_the_effects_that_its_own_replay_has() {
    let mut bench = Bench::new();
    let click = |selectors: Value| json!({ "type": "click", "selectors": selectors, "offsetX": 5.2, "offsetY": 6 });
    let change = |selector: &str, value: &str| json!({ "type": "change", "selectors": [[selector]], "value": value });
    let key = |kind: &str, key: &str| json!({ "type": kind, "key": key });
    let with = |mut step: Value, key: &str, value: Value| {
        step[key] = value;
        step
    };
    let url = format!("{}/order.html", bench.site.address);
    let wait = |selector: &str| json!({ "type": "waitForElement", "selectors": [selector] });
    let steps = json!([
        { "type": "setViewport", "width": 900, "height": 700, "deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false },
        { "type": "navigate", "url": url, "assertedEvents": [{ "type": "navigation", "url": url, "title": "Order" }] },
        click(json!([["#gone"], ["aria/Name"]])),
        change("#name", "A \"b\" \\ c"),
        change("xpath///*[@id=\"password\"]", PASSWORD),
        change("textarea", "One\nTwo"),
        change("aria/Tea[role=\"combobox\"]", "s"),
        click(json!(["#gift"])),
        change("#gift", "on"),
        click(json!([["text/Send"]])),
        key("keyDown", "Control"), key("keyDown", "F2"), key("keyUp", "F2"), key("keyUp", "Control"),
        with(click(json!([".twice"])), "type", "doubleClick".into()),
        with(click(json!([".twice"])), "button", "secondary".into()),
        { "type": "hover", "selectors": [["a"]] },
        click(json!([["#host", "button"]])),
        click(json!([["pierce/#host"], ["#gone"]])),
        with(click(json!([["button"]])), "frame", json!([0])),
        with(with(wait("tr"), "operator", "==".into()), "count", 2.into()),
        with(wait("#gone"), "visible", false.into()),
        with(wait("#name"), "properties", json!({ "value": "A \"b\" \\ c" })),
    ]);
    import(&mut bench, &json!({ "title": "Order", "steps": steps }))
        .exits(0)
        .says(&["23 of 23", "$PASSWORD"]);

    let mut peer = bench.prepare(Command::new("node"));
    peer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/replay.js"));
    peer.args([
        npm::install("@puppeteer/replay", "3.1.3").unwrap(),
        npm::install("puppeteer-core", "24.10.0").unwrap(),
    ]);
    output(peer.arg(leet_web::find_browser().unwrap()).arg("recording.json"));
    let effects = bench.site.effects();
    assert!(effects.len() >= 6 && effects[0].contains("One\\nTwo"), "{effects:?}");
    replay_and_repair(&bench, &effects, 3);
    assert!(bench.read(SCRIPT).contains(r#"select combobox "Tea" "Sencha \"green\"""#));
}

#[test]
fn every_kind_of_locator_in_a_selenium_project_finds_its_widget() {
    let mut bench = Bench::new();
    let commands = [
        ["open", "/order.html", ""],
        ["store", "Ada", "who"],
        ["type", "name=name", "${who}"],
        ["sendKeys", "name=name", "m${KEY_BKSP} L"],
        ["type", "id=password", PASSWORD],
        ["click", "id=tea", ""],
        ["select", "id=tea", "label=Assam"],
        ["click", "css=#tea > option:nth-child(2)", ""],
        ["assertSelectedValue", "id=tea", "a"],
        ["select", "tea", "index=3"],
        ["assertSelectedLabel", "id=tea", "Sencha \"green\""],
        ["addSelection", "id=extras", "value=m"],
        ["addSelection", "id=extras", "label=Honey"],
        ["addSelection", "id=extras", "label=Lemon"],
        ["removeSelection", "id=extras", "label=Honey"],
        ["check", "xpath=//input[@type='checkbox']", ""],
        ["assertElementPresent", "id=tip", ""],
        ["waitForElementNotVisible", "id=tip", "3000"],
        ["mouseOver", "linkText=Help with orders", ""],
        ["click", "partialLinkText=with", ""],
        ["storeText", "id=tip", "orderName"],
        ["type", "//textarea", "${orderName}!"],
        ["selectFrame", "index=0", ""],
        ["click", "css=button", ""],
        ["selectFrame", "relative=parent", ""],
        ["chooseOkOnNextConfirmation", "", ""],
        ["click", "css=tr:nth-child(2) button", ""],
        ["assertConfirmation", "Remove \"Bob\"?", ""],
        ["webdriverChooseOkOnVisibleConfirmation", "", ""],
        ["assertPrompt", "Why?", ""],
        ["webdriverAnswerOnVisiblePrompt", "left", ""],
        ["assertElementNotPresent", "css=tr:nth-child(2)", ""],
        ["click", "css=#send b", ""],
        ["verifyText", "css=output", "Sent"],
        ["assertValue", "id=tea", "s"],
        ["assertElementPresent", "css=#gift:checked", ""],
    ];
    let project = project(&bench, &[("Order", &commands)]);
    import(&mut bench, &project).exits(0).says(&["36 of 36"]);
    let sent = json!([
        ["name", "Ada L"],
        ["password", PASSWORD],
        ["remarks", "Order 42!"],
        ["tea", "s"],
        ["extras", "m"],
        ["extras", "l"],
        ["gift", "on"],
        ["cups", ""]
    ]);
    replay_and_repair(
        &bench,
        &["help".into(), "framed".into(), "left".into(), sent.to_string()],
        7,
    );
}

#[test]
fn no_test_passes_by_losing_a_check() {
    let mut bench = Bench::new();
    let open = ["open", "/order.html", ""];
    let tests: [(_, &[_]); 4] = [
        (
            "Script",
            &[open, ["executeScript", "return 1", "one"], ["assertText", "id=tip", "${one}"]],
        ),
        ("Hidden is present", &[open, ["assertElementNotPresent", "id=tip", ""]]),
        (
            "No frame",
            &[open, ["selectFrame", "index=4", ""], ["assertElementNotPresent", "id=x", ""]],
        ),
        ("Bad selector", &[open, ["assertElementNotPresent", "css=a[[", ""]]),
    ];
    let project = project(&bench, &tests);
    import(&mut bench, &project).exits(0).says(&[
        r#"test.leet:5  command 2 of "Script" (executeScript) runs JavaScript"#,
        "needs ${one}",
        "8 of 10",
    ]);
    for (script, code, words) in [
        (SCRIPT, 3, "yet to be written: command 2"),
        ("test-hidden-is-present.leet", 1, "but there is one"),
        ("test-no-frame.leet", 3, "nothing matches 5th element"),
        ("test-bad-selector.leet", 3, "not a valid selector"),
    ] {
        bench.leet(&["run", script, "--timeout", "500ms"]).exits(code).says(&[words]);
    }
    import(&mut bench, &project).exits(2).says(&["test.leet exists", "--force"]);
    import(&mut bench, &json!({ "steps": [{ "type": "change", "value": 5 }] }))
        .exits(2)
        .says(&["recording.json:1:", "expected a string"]);
}

#[test]
fn repairing_takes_out_a_password_that_no_selector_gave_away() {
    let mut bench = Bench::new();
    let commands = [
        ["open", "/order.html", ""],
        ["type", "xpath=(//input)[2]", PASSWORD],
        ["sendKeys", "xpath=(//input)[2]", "more-s3same"],
    ];
    let project = project(&bench, &[("Order", &commands)]);
    import(&mut bench, &project).exits(0);
    let ran = bench.leet(&["repair", SCRIPT, "--write"]);
    assert!(
        !ran.exits(0).says(&["$PASSWORD_AT_5", "$PASSWORD_AT_6"]).said.contains("s3same"),
        "{}",
        ran.said
    );
    fs::remove_file(bench.path("recording.json")).unwrap();
    assert!(!bench.all_files().contains("s3same"));
}
