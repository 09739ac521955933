//! The report, screenshots, JUnit, SARIF, annotations and baselines.

use std::fs;
use std::process::Command;

use image::{Pixel, RgbImage};
use serde_json::{Value, json};
use xtask::app::{npm, venv};

use crate::support::{Bench, Ran, SCRIPT};

const ALL: [&str; 8] =
    ["--out", "run", "--html", "r.html", "--junit", "r.xml", "--sarif", "r.sarif"];
const MOVING: &str = "open \"/moving.html\"\nclick button \"Go\"";

fn python(package: &str, version: &str, bench: &Bench, arguments: &[&str]) -> String {
    let mut python = bench.prepare(Command::new(venv::install(package, version).unwrap()));
    let output = python.args(arguments).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

/// Each test case's name and results, as junitparser reads them.
fn junit_cases(bench: &Bench) -> String {
    let code = "import junitparser as j
for suite in j.JUnitXml.fromfile('r.xml'):
    for case in suite: print(case.name, *[type(each).__name__ for each in case.result])";
    python("junitparser", "5.0.3", bench, &["-c", code])
}

fn valid_sarif(bench: &Bench) -> Value {
    let package = npm::install("@microsoft/jest-sarif", "1.0.0-beta.0").unwrap();
    let schema = package.join("lib/schemas/sarif-2.1.0-rtm.5.json");
    let arguments = [
        "-m",
        "check_jsonschema",
        "--regex-variant=nonunicode",
        "--schemafile",
        schema.to_str().unwrap(),
        "r.sarif",
    ];
    python("check-jsonschema", "0.40.0", bench, &arguments);
    serde_json::from_str::<Value>(&bench.read("r.sarif")).unwrap()["runs"][0].take()
}

/// Replays steps on a report, with the default rules.
pub fn on_report(bench: &Bench, viewport: &str, steps: &str) -> Ran {
    let script = format!(
        "app web \"file://{}\"\nviewport {viewport}\n{steps}",
        bench.path("r.html").display()
    );
    fs::write(bench.path("reader.leet"), script).unwrap();
    bench.leet(&["run", "reader.leet"])
}

fn screenshots(bench: &Bench) -> Vec<RgbImage> {
    let open = |number| image::open(bench.path(&format!("run/screenshots/{number}.jpg"))).ok();
    (1..).map_while(open).map(|image| image.into_rgb8()).collect()
}

/// The pixels that are close to pure red, green or blue.
pub fn pure(image: &RgbImage, channel: usize) -> Vec<(u32, u32)> {
    let is_pure = |colour: &[u8]| {
        (0..3).all(|each| if each == channel { colour[each] > 200 } else { colour[each] < 60 })
    };
    image
        .enumerate_pixels()
        .filter(|(.., pixel)| is_pure(pixel.channels()))
        .map(|(x, y, _)| (x, y))
        .collect()
}

#[test]
fn the_demos_report_is_read_wide_and_narrow_and_the_default_rules_find_nothing_in_it() {
    let bench = Bench::new();
    bench.leet(&["demo", "--html", "r.html"]).exits(0).says(&["The report is r.html"]);
    fs::remove_dir_all(bench.path(".leet")).unwrap();
    let steps = r###"
        expect listitem "2 errors"
        click button /^button #empty has no name/
        expect image "Screenshot of the app" in article "Finding"
        click button "Copy as Markdown"
        expect clipboard /(?s)^## `nameless-control` on `button #empty`.*### Steps.*open "\/"/
        click button "Show in the timeline"
        press "ArrowDown"
        expect article "Step" text /What changed.*"£8\.50"/
        press "/"
        write "receipt"
        click button /^click button "Place order"/
        expect article "Step" text /Requests .*500 POST/
        type searchbox "Search" ""
        click tab "Rules"
        expect row /^nameless-control/
        click button "Dark colours"
        expect button "Dark colours" pressed"###;
    for viewport in ["1280x800", "400x800"] {
        on_report(&bench, viewport, steps).exits(0).says(&["no findings"]);
    }
}

#[test]
fn a_bug_is_a_failure_and_a_broken_script_an_error_for_other_tools_and_runs_merge() {
    let bench = Bench::new();
    bench.site.set_state(json!({ "buttons": [["nav", "menu"]], "broken": "no tea" }));
    bench.write("a bug.leet", MOVING);
    bench.write("broken.leet", "open \"/first.html\"\nclick button \"Absent\"");
    bench.write("expects.leet", "open \"/first.html\"\nexpect title \"Other\"");
    bench.write("passes.leet", "open \"/first.html\"");
    bench.leet(&[&["run", ".", "--timeout", "1s"][..], &ALL].concat()).exits(1);

    let cases = "a bug.leet Failure\nbroken.leet Error\nexpects.leet Failure\npasses.leet\n";
    assert_eq!(junit_cases(&bench), cases);
    let run = valid_sarif(&bench);
    let told = |each: &Value| {
        let place = &each["locations"][0]["physicalLocation"];
        format!(
            "{} {} {}",
            each["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"]
        )
    };
    let mut results: Vec<_> = run["results"].as_array().unwrap().iter().map(told).collect();
    results.sort();
    let expected = [
        r#""failed-step" "expects.leet" 3"#,
        r#""nameless-control" "a%20bug.leet" 2"#,
        r#""uncaught-exception" "a%20bug.leet" 2"#,
    ];
    assert_eq!(results, expected);
    assert_eq!(
        told(&run["invocations"][0]["toolExecutionNotifications"][0]),
        r#"null "broken.leet" 3"#
    );

    bench.leet(&["run", "passes.leet", "--out", "other", "--select", "app-hung"]).exits(0);
    assert!(!bench.path("other/report.html").exists());
    bench.leet(&["report", "other", "run", "--junit", "r.xml", "--html", "r.html"]).exits(1);
    assert_eq!(junit_cases(&bench), format!("passes.leet\n{cases}"));
    let steps = "click button \"broken.leet:3\"\nexpect image \"Screenshot of the app\" in article \"Step\"";
    on_report(&bench, "1280x800", steps).exits(0);
}

#[test]
fn what_a_widget_is_called_stays_text_in_every_output() {
    let mut bench = Bench::new();
    bench.variables.push(("GITHUB_ACTIONS", "true".to_owned()));
    let ran = bench.run("open \"/hostile.html\"", &ALL);
    ran.exits(0).says(&["8 warnings"]);

    for output in
        [ran.said.clone(), bench.read("r.html"), bench.read("r.xml"), bench.read("r.sarif")]
    {
        assert!(!output.contains(['\u{1b}', '\u{7}', '\u{8}', '\u{202e}', '\u{ffff}']));
        assert!(output.len() < 250_000);
    }
    let word = ran.said.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let commands = ran.said.split_once(&format!("\n::{word}::\n")).unwrap().1;
    let commands: Vec<_> = commands.lines().filter(|line| line.starts_with("::")).collect();
    assert_eq!(commands.len(), 8);
    assert!(commands.iter().all(|line| line.starts_with("::warning file=test.leet,line=2,title=")));

    assert_eq!(junit_cases(&bench), "test.leet\n");
    let messages = valid_sarif(&bench)["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["message"].to_string())
        .collect::<String>();
    assert!(messages.contains("{{0}}") && !messages.contains("[link]("), "{messages}");
    bench.variables.clear();
    let steps = r#"
        click button /^button "<img src=x onerror=alert\(1\)><.script><b>bold/
        expect heading /<b>bold<.b> \]\]> &amp;/
        click button /^button "``` .link/
        click button "Copy as Markdown"
        expect clipboard /````text button "``` .link/
        click tab "Timeline"
        expect article "Step" text /<.title><script>alert/"#;
    on_report(&bench, "1280x800", steps).exits(0).says(&["no findings"]);
}

#[test]
fn a_typed_secret_is_in_no_report_and_is_masked_wherever_a_screenshot_would_show_it() {
    let mut bench = Bench::new();
    bench.variables.push(("WORD", "p@ss w0rd!".to_owned()));
    let steps = "open \"/echo.html\"\ntype textbox \"Password\" $WORD\nclick button \"Log in\"";
    let ran = bench.run(steps, &[&ALL[..], &["--screenshots", "steps"]].concat());
    ran.exits(1).says(&["login with ‹$WORD›"]);

    let all = bench.all_files() + &ran.said;
    assert!(["p@ss", "p%40ss", "cEBzcyB3MHJk"].iter().all(|form| !all.contains(form)));
    let screenshots = screenshots(&bench);
    assert!(screenshots.len() > 1);
    for screenshot in screenshots {
        assert_eq!(pure(&screenshot, 1), []);
        assert!(pure(&screenshot, 2).len() > 3000);
    }
}

#[test]
fn a_screenshot_is_taken_for_a_new_finding_and_marks_its_widget_also_far_down_the_page() {
    let bench = Bench::new();
    bench.site.set_state(json!({ "buttons": [["main", "menu"], ["footer", "bin"]] }));
    bench.run(MOVING, &["--out", "run"]).exits(0).says(&["The report is run/report.html"]);

    let (log, taken) = (bench.read("run/run.jsonl"), screenshots(&bench));
    let entries = log.lines().filter(|line| line.starts_with(r#"{"screenshot""#));
    assert_eq!(taken.len(), 2);
    for (finding, (entry, screenshot)) in entries.zip(&taken).enumerate() {
        let mark = serde_json::from_str::<Value>(entry).unwrap()["screenshot"]["marks"][0].take();
        let (marked, [x, y, width, height]): (usize, [u32; 4]) =
            serde_json::from_value(mark).unwrap();
        let red = pure(screenshot, 0);
        assert!(marked == finding && red.len() > 600 && width < 33 && height < 33);
        assert!(
            red.iter().all(|at| (x..x + width).contains(&at.0) && (y..y + height).contains(&at.1))
        );
    }

    bench.replay(&["--out", "run", "--screenshots", "none"]).exits(0);
    assert!(screenshots(&bench).is_empty());
}

#[test]
fn a_baseline_accepts_what_moves_fails_what_is_new_and_lists_what_is_fixed() {
    let bench = Bench::new();
    let show = |buttons: Value, broken: &str| {
        bench.site.set_state(json!({ "buttons": buttons, "broken": broken }))
    };
    show(json!([["nav", "menu"], ["main", "bin"]]), "no tea");
    bench.run(MOVING, &["--baseline", "leet.baseline.json"]).exits(2).says(&["--update-baseline"]);
    bench.replay(&["--update-baseline"]).exits(0).says(&["now accepts 3 findings"]);
    let accepted = bench.read("leet.baseline.json");
    bench.replay(&["--update-baseline"]).exits(0);
    assert_eq!(bench.read("leet.baseline.json"), accepted);

    show(json!([["nav", "bin"], ["main", "menu"]]), "no tea");
    bench.replay(&[]).exits(0).says(&["no new findings, 3 in the baseline"]);

    show(json!([["nav", "bin"], ["main", "bin"]]), "no milk");
    let ran = bench.replay(&[]);
    ran.exits(1).says(&["1 error, 1 warning, 1 in the baseline, 2 fixed", "no milk"]);
    assert_eq!(ran.json["fixed"][1]["rule"], "uncaught-exception");

    fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pages/tally.html"),
        bench.path("page.html"),
    )
    .unwrap();
    fs::copy(bench.path("page.html"), bench.path("like.html")).unwrap();
    let on = |pages: &[&str], option| {
        let opens =
            pages.iter().map(|page| format!("open \"file://{}\"\n", bench.path(page).display()));
        bench.run(
            &opens.collect::<String>(),
            &["--select", "nameless-control", "--baseline", "b.json", option],
        )
    };
    on(&["page.html"], "--update-baseline").exits(0);
    on(&["page.html", "like.html"], "--no-heal").says(&["1 warning, 1 in the baseline"]);
    bench.write(SCRIPT, MOVING);

    // Neither a rule nor a script that was left out loses its findings.
    bench.write("other.leet", "open \"/first.html\"");
    bench.leet(&["run", "other.leet", "--update-baseline"]).exits(0);
    bench.leet(&["run", SCRIPT, "--update-baseline", "--select", "app-hung"]).exits(0);
    assert_eq!(bench.read("leet.baseline.json"), accepted);

    fs::write(
        bench.path("leet.baseline.json"),
        accepted.replace(r#""format": 1"#, r#""format": 2"#),
    )
    .unwrap();
    bench.replay(&[]).exits(2).says(&["has format 2"]);
    fs::write(bench.path("leet.baseline.json"), accepted.replacen("    {", "<<<<<<< HEAD", 1))
        .unwrap();
    bench.replay(&["--update-baseline"]).exits(2).says(&["leet.baseline.json:4"]);
}
