use std::fs;
use std::process::Command;

use leet_model::{Changes, Snapshot};
use leet_run::{Entry, Results};

use crate::support::{Bench, SCRIPT, output};

#[test]
fn the_demo_finds_each_seeded_bug_and_nothing_else() {
    let ran = Bench::new().leet(&["demo", "--json", "results.json"]);
    let rules: Vec<_> = ran.exits(0).found("/rule").into_iter().map(|(rule, _)| rule).collect();
    let seeded = [
        "console-error",
        "failed-request",
        "nameless-control",
        "offscreen-enabled",
        "server-error",
        "uncaught-exception",
        "zero-size-enabled",
    ];
    assert_eq!(rules, seeded);
}

#[test]
fn doctor_tries_the_browser_and_says_what_recording_lacks() {
    Bench::new().leet(&["doctor"]).exits(0).says(&["✓ replay", "! recording", "no display"]);
}

#[test]
fn every_target_that_inspect_shows_names_one_widget() {
    let bench = Bench::new();
    for page in ["shop.html", "names.html", "shifting.html?3"] {
        let ran = bench.leet(&["inspect", &format!("{}/{page}", bench.site.address)]);
        let expectations: Vec<_> = ran
            .exits(0)
            .said
            .lines()
            .skip(3)
            .map(|line| format!("expect {}", line.trim()))
            .collect();
        assert!(expectations.len() > 10, "{}", ran.said);
        bench.run(&format!("open \"/{page}\"\n{}", expectations.join("\n")), &[]).exits(0);
    }
}

#[test]
fn inspect_shows_the_page_just_before_a_line() {
    let bench = Bench::new();
    bench.write(
        SCRIPT,
        "open \"/shop.html\"\nclick button \"Delete\" in row \"Bob\"\nclick button \"Delete\"",
    );
    let ran = bench.leet(&["inspect", "test.leet:4"]);
    ran.exits(0).says(&[
        r#"button "Delete" in row "Alice""#,
        r#"textbox "City"  # value "Oslo", required"#,
    ]);
    assert!(!ran.said.contains("Bob"));
}

#[test]
fn a_folder_runs_each_script_after_a_reset_and_exits_with_the_lowest_code() {
    let bench = Bench::new();
    fs::create_dir_all(bench.path("suite/.leet")).unwrap();
    bench.write("suite/a.leet", "open \"/shop.html\"\nclick button \"Delete\"");
    bench.write("suite/b.leet", "open \"/faults.html\"\nclick button \"Throw\"");
    bench.write("suite/c.leet", "open \"/first.html\"");
    bench.write("suite/.leet/ignored.leet", "nonsense");
    let ran =
        bench.leet(&["run", "suite", "--json", "results.json", "--reset", "echo reset >> resets"]);
    ran.exits(1).says(&["1 failed, 1 broken, 1 passed"]);
    let outcomes: Vec<_> = ran.json["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|session| &session["outcome"])
        .collect();
    assert_eq!(outcomes, ["broken", "failed", "passed"]);
    assert_eq!(bench.read("resets"), "reset\n".repeat(3));
    assert_eq!(bench.read(".leet/.gitignore"), "*\n");
}

#[test]
fn the_saved_run_gives_back_the_results_and_every_snapshot() {
    let bench = Bench::new();
    let ran = bench.run(
        "open \"/recurring.html\"\nopen \"/first.html\"\nclick link \"Second\"",
        &["--out", "saved"],
    );
    let (mut results, mut snapshot, mut titles) =
        (Results::default(), Snapshot::default(), Vec::new());
    for entry in leet_run::read(&bench.path("saved")).unwrap().map(Result::unwrap) {
        results.absorb(&entry);
        match entry {
            Entry::Delta(delta) => snapshot.apply(delta, &mut Changes::default()),
            Entry::Check { .. } => titles.push(snapshot.title().unwrap().to_owned()),
            _ => {}
        }
    }
    assert_eq!(titles, ["Recurring", "First", "Second"]);
    assert_eq!(serde_json::to_value(&results).unwrap(), ran.json);
}

/// `UPDATE_DOCS=1 cargo test schema` writes it.
#[test]
fn the_published_schema_is_current() {
    let bench = Bench::new();
    bench.leet(&["init"]).exits(0);
    for (name, schema) in
        [("results", leet_report::json_schema()), ("leet", bench.read("rules/leet.schema.json"))]
    {
        let path = format!("{}/../../docs/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &schema).unwrap();
        }
        assert_eq!(fs::read_to_string(path).unwrap(), schema);
    }
}

#[test]
fn the_schema_of_the_settings_takes_the_documented_ones_and_no_others() {
    let (bench, page) = (Bench::new(), include_str!("../../../../docs/commands.md"));
    bench.leet(&["init"]).exits(0);
    let documented = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let python = xtask::app::venv::install("check-jsonschema", "0.40.0").unwrap();
    for (settings, is_valid) in [(documented, true), ("timeout = 10", false), ("rule = []", false)]
    {
        fs::write(bench.path("leet.toml"), settings).unwrap();
        let mut check = bench.prepare(Command::new(&python));
        check.args([
            "-m",
            "check_jsonschema",
            "--schemafile",
            "rules/leet.schema.json",
            "leet.toml",
        ]);
        assert_eq!(check.output().unwrap().status.success(), is_valid, "{settings}");
    }
}

#[test]
fn fmt_lays_out_what_parses_and_with_check_changes_nothing() {
    let bench = Bench::new();
    let untidy = "\u{feff}\r\nPROCEDURE go $a ,$b\r\n# First\r\nType\tTextbox  \"A  b\" $a   #  why\r\n end\r\n\r\n\r\nreload";
    fs::write(bench.path(SCRIPT), untidy).unwrap();
    bench.leet(&["fmt", "--check"]).exits(1).says(&["+procedure go $a, $b"]);
    assert_eq!(bench.read(SCRIPT), untidy);

    fs::write(bench.path("bad.leet"), "clik  button").unwrap();
    bench.leet(&["fmt", "."]).exits(2).says(&["bad.leet:1", "Formatted test.leet"]);
    let tidy = "procedure go $a, $b\r\n  # First\r\n  type textbox \"A  b\" $a  #  why\r\nend\r\n\r\nreload\r\n";
    assert_eq!([bench.read(SCRIPT), bench.read("bad.leet")], [tidy, "clik  button"]);
    bench.leet(&["fmt", "--check", SCRIPT]).exits(0);
}

#[test]
fn bash_completes_a_command() {
    let bench = Bench::new();
    let script = bench.leet(&["completions", "bash"]).said;
    let asking = "COMP_WORDS=(leet exp); COMP_CWORD=1; _leet leet exp leet; echo ${COMPREPLY[@]}";
    fs::write(bench.path("ask"), script + asking).unwrap();
    assert_eq!(output(bench.prepare(Command::new("bash")).arg("ask")), "explore export\n");
}
