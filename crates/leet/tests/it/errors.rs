//! Each mistake gets its exit code, and a message with the place, the cause and what to do.

use std::fs;

use crate::support::{Bench, SCRIPT};

#[test]
fn a_typo_and_an_unknown_role_are_both_reported_before_anything_runs() {
    let bench = Bench::new();
    let ran = bench.run("open \"/first.html\"\nclik link \"Second\"\nclick buton \"Return\"", &[]);
    ran.exits(2).says(&["unknown step `clik`", "test.leet:3:1", "did you mean `click`?"]);
    ran.says(&["unknown role `buton`", "test.leet:4:7", "did you mean `button`?"]);
    assert_eq!(ran.json["sessions"][0]["outcome"], "error");
    assert!(!bench.site.has_effects());
}

#[test]
fn an_ambiguous_target_lists_its_matches() {
    let ran = Bench::new().run("open \"/shop.html\"\nclick button \"Delete\"", &[]);
    ran.exits(3).says(&[
        "test.leet:3:7",
        r#"button "Delete" in row "Alice""#,
        r#"button "Delete" in row "Bob""#,
        "help:",
    ]);
}

#[test]
fn a_missing_variable_is_named() {
    let ran =
        Bench::new().run("open \"/login.html\"\ntype textbox \"Password\" $UNSET_PASSWORD", &[]);
    ran.exits(2).says(&["UNSET_PASSWORD is not set", "test.leet:3:25", "export UNSET_PASSWORD="]);
}

#[test]
fn no_browser_says_how_to_get_one() {
    let mut bench = Bench::new();
    for (variables, cause) in [
        (vec![("LEET_BROWSER", "/no/such/browser")], "no browser at /no/such/browser"),
        (vec![("LEET_BROWSER", "/bin/false")], "/bin/false did not start"),
    ] {
        bench.variables =
            variables.into_iter().map(|(name, value)| (name, value.to_owned())).collect();
        bench.run("open \"/first.html\"", &[]).exits(4).says(&[cause, "LEET_BROWSER"]);
        bench.leet(&["doctor"]).exits(4).says(&[cause]);
        bench.assert_nothing_is_left();
    }
}

#[test]
fn an_unreachable_app_is_not_a_finding() {
    let bench = Bench::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let ran = bench.run("open \"/first.html\"", &["--base-url", &format!("http://{closed}")]);
    ran.exits(4).says(&[
        &format!("cannot reach http://{closed}/first.html: connection refused"),
        "test.leet:2",
        "start the app",
    ]);
    assert_eq!(ran.found("/rule"), []);
    bench.assert_nothing_is_left();
}

#[test]
fn bad_options_and_settings_are_the_users_input() {
    let bench = Bench::new();
    bench
        .run("open \"/\"", &["--select", "server-eror"])
        .exits(2)
        .says(&["did you mean `server-error`?"]);
    bench.replay(&["--timeout", "5"]).exits(2).says(&["such as 500ms"]);
    bench
        .replay(&["--reset", "no-such-command"])
        .exits(2)
        .says(&["--reset command failed", "not found"]);
    bench
        .run("timezone \"Mars/Olympus\"\nopen \"/\"", &[])
        .exits(2)
        .says(&["time zone \"Mars/Olympus\"", "test.leet:2"]);
    bench.run("", &[]).exits(2).says(&["has no steps"]);
    bench.leet(&["run", "nothing.leet"]).exits(2).says(&["no script found at nothing.leet"]);
    fs::write(bench.path(SCRIPT), b"\xff\xfea\0").unwrap();
    bench.replay(&[]).exits(2).says(&["save it as UTF-8"]);
    bench.assert_nothing_is_left();
}

#[test]
fn recording_never_overwrites_a_script_unasked() {
    let bench = Bench::new();
    fs::write(bench.path(SCRIPT), "# Mine").unwrap();
    let record = ["record", &bench.site.address, "-o", SCRIPT];
    bench.leet(&record).exits(2).says(&["test.leet already exists", "--force"]);
    // Nor does a recording that was allowed to, and never began.
    bench.leet(&[&record[..], &["--force"]].concat()).exits(4).says(&["no display"]);
    assert_eq!(bench.read(SCRIPT), "# Mine");
}
