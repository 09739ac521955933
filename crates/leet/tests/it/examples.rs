//! The experiments under `examples/`.

use std::fs;

use crate::support::{Bench, Ran, example, rule_file};

fn run_example(bench: &Bench, folder: &str, script: &str, options: &[&str]) -> Ran {
    let base = format!("{}/examples/{folder}/", bench.site.address);
    bench.leet(&[&["run", script, "--base-url", &base, "--json", "results.json"], options].concat())
}

#[test]
fn e1_the_literal_rules_also_report_what_is_hidden_for_a_good_reason() {
    let bench = Bench::new();
    let options = [
        "--rules",
        &example("e1-hidden-controls/literal.ts"),
        "--select",
        "user,offscreen-enabled,zero-size-enabled",
    ];
    let rules =
        ["literal-offscreen", "offscreen-enabled", "literal-zero-size", "zero-size-enabled"];
    for (page, counts) in [("unseen.html", [18, 9, 4, 3]), ("shop.html", [0, 0, 0, 0])] {
        let ran = bench.run(&format!("open \"/{page}\"\nreload"), &options);
        assert_eq!(
            rules.map(|rule| ran
                .exits(0)
                .found("/rule")
                .iter()
                .filter(|found| found.0 == rule)
                .count()),
            counts
        );
    }
}

fn gates(bench: &Bench) -> Vec<String> {
    let files = fs::read_dir(example("e2-age-gates/gates"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let gates = files.filter(|file| file.ends_with(".html") && file != "dead-submit.html");
    gates.map(|file| format!("{}/examples/e2-age-gates/gates/{file}", bench.site.address)).collect()
}

#[test]
fn e2_one_rule_fails_every_faulty_gate() {
    let bench = Bench::new();
    let faulty: Vec<_> = gates(&bench).iter().map(|gate| format!("{gate}?faulty")).collect();
    let arguments = ["rules", "impossible-date", "--fails"]
        .into_iter()
        .chain(faulty.iter().map(String::as_str));
    assert_eq!(
        bench
            .leet(&arguments.collect::<Vec<_>>())
            .exits(0)
            .said
            .matches("accepts 29 February")
            .count(),
        14
    );
}

#[test]
fn e2_and_passes_every_sound_one() {
    let bench = Bench::new();
    let sound = gates(&bench);
    let arguments = ["rules", "impossible-date", "--passes"]
        .into_iter()
        .chain(sound.iter().map(String::as_str));
    assert_eq!(
        bench
            .leet(&arguments.collect::<Vec<_>>())
            .exits(0)
            .said
            .matches("must pass: passed")
            .count(),
        14
    );
}

#[test]
fn e2_a_dead_submit_button_does_not_pass_for_a_refusal() {
    let (bench, file) = (Bench::new(), rule_file("gate.ts"));
    for (gate, tally) in [
        ("dead-submit.html", [1, 0, 1]),
        ("brewery.html", [1, 0, 0]),
        ("brewery.html?faulty", [1, 1, 0]),
    ] {
        let ran = bench.run(
            &format!("open \"/examples/e2-age-gates/gates/{gate}\""),
            &["--rules", &file, "--select", "gate,impossible-date"],
        );
        assert_eq!(
            [ran.tally("gate"), ran.tally("impossible-date")],
            [tally; 2],
            "{gate}: {}",
            ran.said
        );
    }
}

#[test]
fn e3_the_testability_rules_count_distinct_widgets() {
    let bench = Bench::new();
    let ran = run_example(
        &bench,
        "e4-calculator",
        &example("e4-calculator/sum.leet"),
        &["--select", "testability"],
    );
    let count = |rule| ran.exits(0).found("/rule").iter().filter(|found| found.0 == rule).count();
    assert_eq!(
        [
            "missing-name",
            "missing-id",
            "anonymous-widget",
            "integer-name",
            "integer-id",
            "unstable-id"
        ]
        .map(count),
        [0, 18, 0, 10, 0, 0]
    );
}

#[test]
fn e4_the_probe_finds_zero_by_zero_and_leaves_the_sum_alone() {
    let (bench, rules) = (Bench::new(), example("e4-calculator/rules.ts"));
    let ran = run_example(
        &bench,
        "e4-calculator",
        &example("e4-calculator/sum.leet"),
        &["--rules", &rules],
    );
    assert_eq!(ran.exits(1).outcomes(), ["done"; 7]);
    let message =
        r#"expected the display to be "Cannot divide by zero", but it is "Result is undefined""#;
    assert_eq!(ran.found("/message"), [("divide-by-zero", message)]);

    let repro = ran.findings()[0]["repro"].as_str().unwrap();
    assert_eq!(bench.read(repro).matches("click").count(), 3);
    fs::write(
        bench.path("repro.leet"),
        bench.read(repro) + "expect status text \"Result is undefined\"",
    )
    .unwrap();
    bench.leet(&["run", "repro.leet"]).exits(0);
}

#[test]
fn e4_with_an_undo_the_app_is_started_no_more_often_for_a_longer_session() {
    let bench = Bench::new();
    let steps = "click button \"+\"\nclick button \"1\"\nclick button \"=\"\n".repeat(10);
    bench.write("long.leet", &format!("open \"calculator.html\"\n{steps}"));
    let options = ["--rules", &example("e4-calculator/rules.ts"), "--reset", "echo >> starts"];
    let ran = run_example(&bench, "e4-calculator", "long.leet", &options);
    assert!(ran.exits(0).tally("divide-by-zero")[0] >= 10);
    // The clean pass, the one that shows noise, and one for all probes.
    assert_eq!(bench.read("starts").len(), 3);
}

#[test]
fn a_session_made_on_a_prototype_fails_the_half_built_app_and_passes_the_finished_one() {
    let (bench, script) = (Bench::new(), example("test-driven/booking.leet"));
    let rules = ["--rules", &example("test-driven/rules.ts")];
    let on = |version| run_example(&bench, &format!("test-driven/{version}"), &script, &rules);
    assert!(!on("prototype").exits(0).outcomes().contains(&"healed"));
    assert_eq!(on("half-built").exits(1).found("/rule")[0].0, "room-is-big-enough");
    assert!(on("finished").exits(0).outcomes().contains(&"healed"));
}

#[test]
fn e5_back_then_forward_passes_a_sound_site_and_fails_one_that_breaks_history() {
    let (bench, script) = (Bench::new(), example("e5-history/nine-pages.leet"));
    let ran = run_example(&bench, "e5-history", &script, &["--select", "back-forward"]);
    assert!(ran.exits(1).found("/message")[0].1.contains("page=6"));
    assert_eq!(ran.tally("back-forward"), [9, 1, 0]);
    assert_eq!(
        bench.read(ran.findings()[0]["repro"].as_str().unwrap()).matches("click").count(),
        1
    );

    fs::write(bench.path("sound.leet"), fs::read_to_string(script).unwrap().replace("?faulty", ""))
        .unwrap();
    let ran = run_example(&bench, "e5-history", "sound.leet", &["--select", "back-forward"]);
    assert_eq!(ran.exits(0).tally("back-forward"), [9, 0, 0]);
}
