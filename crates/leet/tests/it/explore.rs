//! Exploring and shrinking.

use std::fs;

use crate::support::{Bench, Ran, SCRIPT};

const LOG_IN: &str =
    "open \"/maze.html\"\ntype textbox \"Password\" $WORD\nclick button \"Log in\"";

fn bench(steps: &str) -> Bench {
    let mut bench = Bench::new();
    bench.variables.push(("WORD", "sesame-42".to_owned()));
    bench.write(SCRIPT, steps);
    bench
}

fn explore(bench: &Bench, options: &[&str]) -> Ran {
    let usual = [
        "explore",
        SCRIPT,
        "--seed",
        "1",
        "--avoid",
        r#"region "Danger""#,
        "--json",
        "results.json",
    ];
    bench.leet(&[&usual, options].concat())
}

fn repro_of(ran: &Ran, rule: &str) -> String {
    let found = ran.found("/repro").into_iter().find(|(own, _)| *own == rule);
    found.unwrap_or_else(|| panic!("no {rule} in\n{}", ran.said)).1.to_owned()
}

fn steps_of(bench: &Bench, script: &str) -> Vec<String> {
    bench
        .read(script)
        .lines()
        .skip_while(|line| !line.is_empty())
        .skip(1)
        .map(str::to_owned)
        .collect()
}

#[test]
fn exploring_gets_past_a_login_keeps_to_its_bounds_and_shrinks_each_finding_until_no_step_can_go() {
    let bench = bench(LOG_IN);
    let ran = explore(&bench, &["--steps", "400", "--allow-writes"]);
    assert_eq!(ran.exits(1).findings().len(), 2, "{}", ran.said);
    assert!(bench.site.effects().iter().all(|effect| effect == "logged in"));
    assert!(!bench.all_files().contains("sesame-42"));

    let (fired, order) = (repro_of(&ran, "uncaught-exception"), repro_of(&ran, "leaked-value"));
    assert_eq!(
        steps_of(&bench, &fired)[3..],
        [r#"click checkbox "Armed""#, r#"click button "Fire""#, r#"accept "Sure?""#]
    );
    bench.leet(&["run", &fired]).exits(1).says(&["fired"]);
    assert_eq!(steps_of(&bench, &order)[3], r#"type spinbutton "Packs" "12""#);
    bench.leet(&["run", &order]).exits(0).says(&["shows NaN"]);
    for step in steps_of(&bench, &order) {
        fs::write(bench.path("less.leet"), bench.read(&order).replace(&format!("{step}\n"), ""))
            .unwrap();
        let ran = bench.leet(&["run", "less.leet", "--timeout", "500ms"]);
        assert!(!ran.said.contains("shows NaN"), "{step} is not needed");
    }
}

#[test]
fn a_seed_takes_the_same_steps_again_and_no_write_leaves_unless_that_is_allowed() {
    let bench = bench(LOG_IN);
    let kept = ["one", "two"].map(|folder| {
        explore(
            &bench,
            &["--steps", "40", "--allow-writes", "--select", "app-hung", "--keep", folder],
        )
        .exits(0);
        bench.read(&format!("{folder}/explored-1.leet"))
    });
    assert_eq!(kept[0], kept[1]);
    bench.leet(&["run", "one", "--select", "app-hung"]).exits(0);

    bench.site.effects();
    explore(&bench, &["--steps", "20"]).exits(0).says(&["POST", "--allow-writes", "explored for"]);
    assert_eq!(bench.site.effects(), [""; 0]);
}

#[test]
fn a_probe_runs_where_exploring_comes_and_its_finding_is_confirmed() {
    let bench = bench("open \"/probe-markup.html?faulty\"");
    let ran = explore(&bench, &["--steps", "15", "--allow-writes", "--select", "markup-echoed"]);
    assert!(bench.read(&repro_of(&ran, "markup-echoed")).contains("# What the probe did"));
}

#[test]
fn a_recorded_session_is_shrunk_to_what_its_finding_and_its_failed_expect_need() {
    let ring = "click button \"Ring\"";
    let steps = [
        LOG_IN,
        ring,
        "type spinbutton \"Packs\" \"12\"",
        ring,
        "click button \"Order\"",
        "click checkbox \"Armed\"",
        ring,
    ];
    let bench = bench(&(steps.join("\n") + "\nexpect checkbox \"Armed\" unchecked"));
    let ran = bench.leet(&[
        "shrink",
        SCRIPT,
        "--allow-writes",
        "--timeout",
        "1s",
        "--out",
        "run",
        "--json",
        "results.json",
    ]);

    assert_eq!(
        steps_of(&bench, &repro_of(ran.exits(1), "leaked-value"))[3..],
        [steps[2], steps[4]]
    );
    assert_eq!(
        steps_of(&bench, "run/.repro/expect-1.leet")[3..],
        [steps[5], "expect checkbox \"Armed\" unchecked"]
    );
}

#[test]
fn a_desktop_app_is_explored_from_its_command_alone() {
    let bench = Bench::new();
    let options =
        ["--steps", "25", "--seed", "1", "--select", "app-crashed", "--json", "results.json"];
    let ran = bench.leet(&[&["explore", "--app", "galculator"][..], &options].concat());
    assert!(
        ran.exits(0).json["sessions"][0]["explored"]["controls_used"].as_u64() > Some(10),
        "{}",
        ran.said
    );
    bench.assert_nothing_is_left();
}
