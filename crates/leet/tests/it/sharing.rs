//! What steps and scripts share: procedures, remembered text, saved logins, and the way into an app.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use xtask::{Desktop, Hand};

use crate::support::{Bench, Recording, SCRIPT};

const COMMON: &str = r#"
procedure log-in $user, $password
  open "/private.html"
  call fill "User", "\(user)@example.test"
  call fill "Password", $password
  click button "Log in"
end

procedure fill $field, $text
  type textbox $field $text
end
"#;

fn with_common() -> Bench {
    let mut bench = Bench::new();
    bench.variables.push(("TEST_PASSWORD", "hunter22".to_owned()));
    fs::write(bench.path("common.leet"), COMMON).unwrap();
    bench
}

#[test]
fn a_procedure_is_written_once_and_takes_secrets() {
    let bench = with_common();
    bench.write(
        SCRIPT,
        "use \"common.leet\"\ncall log-in \"ada\", $TEST_PASSWORD\ncall log-in \"bo\", \"plain\"",
    );
    let ran = bench.leet(&["run", ".", "--json", "results.json"]);
    assert_eq!(ran.exits(0).json["sessions"].as_array().unwrap().len(), 1);
    assert_eq!(Vec::from_iter(ran.steps().iter().map(|step| &step["line"])), [3, 4]);
    assert_eq!(
        bench.site.effects(),
        ["login ada@example.test,hunter22", "login bo@example.test,plain"]
    );
    assert!(!(bench.all_files() + &ran.said).contains("hunter22"));
}

#[test]
fn a_mistake_in_a_procedure_or_a_call_is_shown_in_its_own_file() {
    let bench = with_common();
    for (steps, code, words) in [
        (
            "call fill \"Nickname\", \"x\"",
            3,
            &["common.leet:10", r#"nothing matches textbox "Nickname""#, "called from test.leet:3"]
                [..],
        ),
        ("call login \"ada\", \"x\"", 2, &["test.leet:3", "did you mean `log-in`?"]),
        ("call log-in \"ada\"", 2, &["`log-in` takes 2 values, and is given 1"]),
        ("call log-in \"ada\", $UNSET", 2, &["the variable UNSET is not set"]),
        ("type textbox \"User\" $user", 2, &["nothing has given $user a value"]),
        (
            "procedure again\ncall again\nend\ncall again",
            2,
            &["test.leet:4", "`again` calls itself"],
        ),
        ("procedure fill\nend\nback", 2, &["common.leet has a procedure of this name too"]),
        ("procedure open-ended\nback", 2, &["this procedure never ends"]),
        ("use \"missing.leet\"\nback", 2, &["test.leet:3", "cannot read missing.leet"]),
    ] {
        bench
            .run(&format!("use \"common.leet\"\n{steps}"), &["--timeout", "1s"])
            .exits(code)
            .says(words);
    }
}

#[test]
fn remembered_text_stands_in_later_targets_and_values() {
    let steps = r#"
        open "/patterns.html"
        remember status "Order" text /Order (\d+)/ as $order
        remember cell under "Origin" in row "Sencha" as $land
        click link "Invoice \(order)"
        type textbox "Note" $land
        expect textbox "Note" value $land
        expect textbox "Note" value "Japan"
        remember status "Order" text /cancelled/ as $nothing
    "#;
    let bench = Bench::new();
    bench
        .run(steps, &["--timeout", "1s"])
        .exits(3)
        .says(&["test.leet:9", "which has nothing like /cancelled/"]);
    assert_eq!(bench.site.effects(), ["1042"]);
}

#[test]
fn a_saved_login_lets_another_script_in_and_stays_secret() {
    let bench = with_common();
    let later = r#"
        login "ada"
        open "/private.html"
        expect status "Keys" text /^session=‹\$LOGIN_1› ‹\$LOGIN_2›$/
        click button "Log out"
        expect status "Keys" text /undefined$/
    "#;
    bench.run(later, &[]).exits(2).says(&["cannot read the saved login", "save-login \"ada\""]);
    bench
        .run("use \"common.leet\"\ncall log-in \"ada\", $TEST_PASSWORD\nsave-login \"ada\"", &[])
        .exits(0);
    let said = bench.run(later, &[]).exits(0).said.clone();

    let saved = bench.path(".leet/logins/ada.json");
    assert_eq!(saved.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert_eq!(bench.read(".leet/logins/.gitignore"), "*\n");
    fs::remove_file(saved).unwrap();
    assert!(!(bench.all_files() + &said).contains("5ecret"));
}

#[test]
fn headers_and_the_account_go_to_the_app_alone() {
    let mut bench = Bench::new();
    bench.variables =
        vec![("TEST_KEY", "k3y-0001".to_owned()), ("ADDRESS_PASSWORD", "hunter22".to_owned())];
    let address = bench.site.address.replace("//", "//ada:hunter22@") + "/guarded.html";
    let recording = Recording::at(&bench, &address, &["--header", "X-Key=TEST_KEY"], |_| Ok(()));
    let script = bench.read(SCRIPT);
    assert!(
        script.contains("header \"X-Key\" $TEST_KEY\n")
            && script.contains("authenticate \"ada\" $ADDRESS_PASSWORD\n")
    );
    recording.replays_with(&["own key true, account true", "other key false, account false"]);
    assert!(!bench.all_files().contains("hunter22") && !bench.all_files().contains("k3y-0001"));

    bench.variables[1].1 = "mistaken".to_owned();
    bench.append(r#"expect title "Who are you?""#);
    bench.replay(&[]).exits(0);
}

#[test]
fn a_trial_replay_tells_which_step_would_not_hold() -> anyhow::Result<()> {
    for (names, code, verdict) in
        [(["Bob"], 0, "All 2 steps held."), (["Alice"], 3, "Line 7 would not hold")]
    {
        let (bench, desktop) = (Bench::new(), Desktop::start()?);
        bench.site.set_state(json!({ "names": ["Bob"] }));
        // `script` gives the recorder a terminal, and types the answer into it.
        let mut terminal = bench.prepare(desktop.command("sh"));
        terminal.args([
            "-c",
            r#"exec script -qefc "exec $0 $*" /dev/null <answer"#,
            crate::support::LEET,
        ]);
        fs::write(bench.path("answer"), "y\n")?;
        let start = [format!("{}/rows.html", bench.site.address), "--timeout=2s".to_owned()];
        let hand = Hand::record_with(&desktop, terminal, &bench.path(""), &start, SCRIPT)?;
        hand.click(r#"button "Delete""#)?;
        bench.site.set_state(json!({ "names": names }));
        hand.xdotool(&["key", "ctrl+w"])?;
        assert_eq!(hand.end_with(None)?.code(), Some(code), "{}", bench.read(Hand::TERMINAL));
        let said = bench.read(Hand::TERMINAL);
        assert!(
            said.contains("It repeats the session's writes (POST /effect)")
                && said.contains(verdict),
            "{said}"
        );
    }
    Ok(())
}

#[test]
fn a_trial_replay_has_the_server_that_the_recording_had() -> anyhow::Result<()> {
    let (bench, desktop, port) = (Bench::new(), Desktop::start()?, xtask::app::free_port()?);
    fs::write(bench.path("index.html"), "<title>Shop</title><button>Buy</button>")?;
    let server = format!("--server=python3 -m http.server -b 127.0.0.1 {port}");
    let start = [format!("http://127.0.0.1:{port}/"), server, "--trial".to_owned()];
    let leet = bench.prepare(desktop.command(crate::support::LEET));
    let hand = Hand::record_with(&desktop, leet, &bench.path(""), &start, SCRIPT)?;
    hand.click("button")?;
    hand.finish()?;
    let said = bench.read(Hand::TERMINAL);
    assert!(said.contains("All 2 steps held."), "{said}");
    Ok(())
}
