//! Each page holds what must fail beside the near misses that must pass.

use serde_json::json;

use crate::support::Bench;

/// The texts in a page that start with `prefix`, up to the next quote or tag.
fn marked(page: &'static str, prefix: &str) -> Vec<&'static str> {
    let texts = page.match_indices(prefix).map(|(at, _)| &page[at..]);
    let mut texts: Vec<_> = texts.map(|text| text.split(['"', '<']).next().unwrap()).collect();
    texts.sort_unstable();
    texts
}

#[test]
fn unseen_controls_are_found_and_those_hidden_for_a_good_reason_are_not() {
    let page = include_str!("../pages/unseen.html");
    let ran = Bench::new().run("open \"/unseen.html\"", &["--verify"]);
    let rules = ["offscreen-enabled", "zero-size-enabled"];
    let expected =
        rules.iter().flat_map(|rule| marked(page, rule).into_iter().map(|name| (*rule, name)));
    assert_eq!(ran.exits(0).found("/widget/name"), expected.collect::<Vec<_>>());
}

#[test]
fn nameless_controls_are_those_of_the_act_rules() {
    let ran = Bench::new().run("open \"/names.html\"", &["--select", "nameless-control"]);
    let ids: Vec<_> = ran.exits(0).found("/widget/id").into_iter().map(|(_, id)| id).collect();
    assert_eq!(ids, marked(include_str!("../pages/names.html"), "nameless-"));
}

#[test]
fn the_testability_pack_is_off_until_it_is_selected() {
    let bench = Bench::new();
    let ran = bench.run("open \"/testability.html\"", &["--ignore", "nameless-control"]);
    assert_eq!(ran.exits(0).found("/rule"), []);
    let expected = [
        ("anonymous-widget", r#"button with class "lost""#),
        ("integer-id", r#"button "17 items""#),
        ("integer-name", r#"link "17""#),
        ("missing-id", r#"button with class "lost""#),
        ("missing-name", "button #tool"),
        ("missing-name", r#"button with class "lost""#),
    ];
    assert_eq!(
        bench.replay(&["--select", "testability"]).exits(0).found("/widget/target"),
        expected
    );
}

#[test]
fn a_widget_that_fails_in_forty_states_is_one_finding() {
    let steps = "click button \"Render\"\nclick link \"Next\"\n".repeat(20);
    let ran = Bench::new().run(&format!("open \"/recurring.html\"\n{steps}"), &[]);
    assert_eq!(ran.exits(0).findings().len(), 3, "{}", ran.said);
    let lines: Vec<_> = (2..=42).collect();
    assert!(ran.findings().iter().all(|finding| finding["lines"] == json!(lines)));
    let rule = ran.json["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["id"] == "nameless-control")
        .unwrap();
    assert_eq!(
        (&rule["applied"], &rule["failed"], &rule["inconclusive"]),
        (&json!(41 * 5), &json!(41 * 3), &json!(0))
    );
}

#[test]
fn errors_fail_the_session_which_goes_on_and_each_is_one_finding() {
    let buttons =
        ["Throw", "Reject", "Catch late", "Log", "Break server", "Miss", "Be refused", "Cancel"];
    let steps: String = buttons.iter().map(|name| format!("click button \"{name}\"\n")).collect();
    let ran = Bench::new().run(&format!("open \"/faults.html\"\n{steps}{steps}"), &[]);
    let expected = [
        ("console-error", "Could not save the draft"),
        ("failed-request", "GET /status/*"),
        ("server-error", "POST /status/*/orders/*"),
        ("uncaught-exception", "RangeError: order * is lost"),
        ("uncaught-exception", "ReferenceError: missing is not defined"),
    ];
    assert_eq!(ran.exits(1).found("/key"), expected);
    assert_eq!(ran.outcomes(), ["done"; 17]);
    assert_eq!(ran.findings()[0]["lines"], json!([3, 11]));
    assert!(ran.findings()[0]["widget"].is_null());
}

#[test]
fn warnings_alone_pass() {
    let ran = Bench::new().run("open \"/faults.html\"\nclick button \"Miss\"", &[]);
    ran.exits(0).says(&["warning failed-request", "passed: 1 warning"]);
}

#[test]
fn a_page_that_is_a_server_error_is_the_apps_fault() {
    let ran = Bench::new().run("open \"/status/503\"", &[]);
    assert_eq!(ran.exits(1).found("/message"), [("server-error", "GET /status/503 answered 503")]);
}

#[test]
fn a_hang_is_fatal() {
    let bench = Bench::new();
    let ran = bench.run("open \"/faults.html\"\nclick button \"Hang\"\nreload", &[]);
    assert_eq!(ran.exits(1).found("/severity"), [("app-hung", "fatal")]);
    assert_eq!(ran.outcomes(), ["done", "failed"]);
    bench.assert_nothing_is_left();
}

#[test]
fn a_crash_is_fatal() {
    let bench = Bench::new();
    bench.write("test.leet", "open \"/first.html\"\nexpect title \"Never\"\nreload");
    let ran = std::thread::scope(|scope| {
        let replay = scope.spawn(|| bench.replay(&["--timeout", "1m"]));
        xtask::wait_for("the page", || bench.site.has_effects().then_some(())).unwrap();
        for (id, _) in
            bench.browsers().iter().filter(|(_, arguments)| arguments.contains("--type=renderer"))
        {
            let _ = rustix::process::kill_process(
                rustix::process::Pid::from_raw(*id).unwrap(),
                rustix::process::Signal::KILL,
            );
        }
        replay.join().unwrap()
    });
    assert_eq!(ran.exits(1).found("/severity"), [("app-crashed", "fatal")]);
    bench.assert_nothing_is_left();
}

#[test]
fn text_from_the_app_cannot_command_the_terminal() {
    let ran = Bench::new().run("open \"/faults.html\"\nclick button \"Shout\"", &[]);
    ran.exits(0).says(&["\\u{1b}[2J\u{fffd}\\u{202e}Shout"]);
}
