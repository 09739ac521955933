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
    assert_eq!(ran.tally("nameless-control"), [41 * 5, 41 * 3, 0]);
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

#[test]
fn the_rules_on_content_find_what_is_marked_and_spare_the_near_misses() {
    let rules = [
        "broken-image",
        "clipped-text",
        "covered-control",
        "duplicate-id",
        "duplicate-option",
        "garbled-text",
        "leaked-value",
        "stack-trace",
    ];
    let ran = Bench::new().run(
        "viewport 1280x2000\nopen \"/content.html\"",
        &["--select", "default,strict", "--verify"],
    );
    let page = include_str!("../pages/content.html");
    let expected =
        rules.iter().flat_map(|rule| marked(page, rule).into_iter().map(|id| (*rule, id)));
    assert_eq!(ran.exits(0).found("/widget/id"), expected.collect::<Vec<_>>());
}

#[test]
fn focus_is_lost_only_when_it_goes_nowhere() {
    let steps = ["button \"Stay\"", "button \"Vanish\"", "button \"Hand over\"", "link \"Leave\""]
        .map(|target| format!("click {target}\n"));
    let ran = Bench::new()
        .run(&format!("open \"/focus.html\"\n{}", steps.concat()), &["--select", "lost-focus"]);
    assert_eq!(
        ran.exits(0).found("/message"),
        [("lost-focus", r#"the focus was lost when button "Vanish" went away"#)]
    );
}

#[test]
fn a_workers_faults_are_the_apps() {
    let ran = Bench::new()
        .run("open \"/writers.html\"\nclick button \"Failing worker\"\nexpect title \"fail\"", &[]);
    assert_eq!(
        ran.exits(1).found("/key"),
        [("server-error", "GET /status/*"), ("uncaught-exception", "Error: The worker gave up")]
    );
}
