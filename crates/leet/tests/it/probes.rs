use std::fs;

use crate::support::{Bench, rule_file};

#[test]
fn each_built_in_probe_fails_the_faulty_page_and_passes_the_sound_one() {
    let bench = Bench::new();
    for (rule, page, steps) in [
        ("reload-loses-state", "reload", r#"click button "Show details""#),
        ("blank-accepted", "blank", ""),
        ("double-submit", "double", r#"type textbox "Amount" "5""#),
        ("markup-echoed", "markup", ""),
        ("keyboard-trap", "trap", ""),
        ("hidden-but-operable", "hidden", ""),
    ] {
        for (query, failed) in [("", 0), ("?faulty", 1)] {
            let ran = bench.run(
                &format!("open \"/probe-{page}.html{query}\"\n{steps}"),
                &["--select", rule, "--allow-writes"],
            );
            assert_eq!(ran.tally(rule), [1, failed, 0], "{rule}{query}: {}", ran.said);
        }
    }
}

#[test]
fn no_probe_writes_unasked_by_any_route() {
    let bench = Bench::new();
    let ran = bench
        .run("open \"/writers.html\"", &["--rules", &rule_file("writers.ts"), "--select", "user"]);
    ran.exits(2).says(&["--reset", "--allow-writes"]);
    let undecided = ran.json["sessions"][0]["undecided"].as_array().unwrap();
    assert_eq!(undecided.len(), 9);
    assert!(
        undecided
            .iter()
            .all(|probe| probe["reason"].as_str().unwrap().ends_with("was stopped before it left")),
        "{}",
        ran.said
    );
    assert_eq!(bench.site.effects(), [""; 0]);
}

#[test]
fn the_sessions_own_writes_are_not_repeated_unasked() {
    let bench = Bench::new();
    let script = "open \"/second.html\"";
    let options = ["--rules", &rule_file("surface.ts")];
    bench.run(script, &options).exits(2).says(&["POST http://127.0.0.1", "was stopped"]);
    assert_eq!(bench.site.effects(), ["second"]);

    bench.replay(&[&options[..], &["--reset", "echo >> resets"]].concat()).exits(0);
    assert_eq!((bench.site.effects().len(), bench.read("resets").len()), (2, 2));
}

#[test]
fn a_reset_in_the_settings_allows_writes_only_to_its_own_origin() {
    let (bench, other) = (Bench::new(), Bench::new());
    let settings = format!(
        "base-url = '{}'\nreset = 'true'\nrules = ['{}']",
        bench.site.address,
        rule_file("surface.ts")
    );
    fs::write(bench.path("leet.toml"), settings).unwrap();
    bench.run("open \"/second.html\"", &[]).exits(0);
    bench.replay(&["--base-url", &other.site.address]).exits(2).says(&["was stopped"]);
    assert_eq!(other.site.effects(), ["second"]);
}

#[test]
fn a_spent_budget_is_inconclusive_and_says_so() {
    let ran = Bench::new().run(
        "open \"/probe-trap.html?faulty\"",
        &["--select", "keyboard-trap", "--probe-budget", "1ms"],
    );
    ran.exits(2).says(&["raise --probe-budget"]);
}

#[test]
fn refusing_a_word_and_a_blank_alike_is_not_accepting_the_blank() {
    let ran = Bench::new().run("open \"/coupon.html\"", &["--select", "blank-accepted"]);
    assert_eq!(ran.tally("blank-accepted"), [1, 0, 1]);
}
