//! Many scripts: choosing them, running them at once, trying again, and merging shards.

use std::fs;

use xtask::app::free_port;

use crate::support::{Bench, LEET, Ran, example, output};

const PASSES: &str = "open \"/first.html\"";
const FAILS: &str = "open \"/status/500\"";

fn bench_with(scripts: &[(&str, &str)]) -> Bench {
    let bench = Bench::new();
    scripts.iter().for_each(|(name, steps)| bench.write(&format!("{name}.leet"), steps));
    bench
}

/// It passes only once the other's page has been opened.
fn meeting(own: &str, other: &str) -> String {
    format!("open \"/meeting.html?{own}\"\nexpect status \"All\" text /{other}/")
}

#[test]
fn two_jobs_run_at_once_and_give_the_results_of_one_in_the_scripts_order() {
    let bench = bench_with(&[("a", &meeting("ada", "bob")), ("b", &meeting("bob", "ada"))]);
    assert_eq!(
        bench.run_suite(&["--jobs", "2", "--timeout", "60s"]).exits(0).sessions(),
        ["a passed", "b passed"]
    );

    let bench =
        bench_with(&[("a", "open \"/unseen.html\""), ("b", FAILS), ("c", "clik"), ("d", PASSES)]);
    let gist = |ran: Ran| {
        let mut json = ran.exits(1).json.clone();
        for session in json["sessions"].as_array_mut().unwrap() {
            session["steps"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|step| step["ms"] = 0.into());
        }
        json
    };
    let in_turn = gist(bench.run_suite(&[]));
    assert_eq!(gist(bench.run_suite(&["--jobs", "3", "--out", "run"])), in_turn);
    assert!(bench.path("run/screenshots/1.jpg").exists() && !bench.path("run/attempts").exists());
    bench.leet(&["run", "a.leet", "--baseline", "known.json", "--update-baseline"]).exits(0);
    bench.run_suite(&["--jobs", "2", "--baseline", "known.json"]).says(&["in the baseline"]);
    bench.assert_nothing_is_left();
}

#[test]
fn one_browser_serves_all_sessions_and_none_sees_a_trace_of_the_last() {
    let steps = "open \"/traces.html\"\nexpect status \"Found\" text \"0 traces\"\nclick textbox \"Pasted\"\npress \"Control+v\"
        expect textbox \"Pasted\" value \"\"\nclick button \"Leave traces\"\nexpect status \"Found\" text \"5 traces\"\nexpect clipboard \"trace\"";
    let mut bench = bench_with(&[("a", steps), ("b", steps), ("c", steps)]);
    let browser = leet_web::find_browser().unwrap();
    fs::write(
        bench.path("browser"),
        format!("#!/bin/sh\necho started >>starts\nexec {browser:?} \"$@\""),
    )
    .unwrap();
    fs::set_permissions(bench.path("browser"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    bench.variables.push(("LEET_BROWSER", bench.path("browser").display().to_string()));
    bench.run_suite(&[]).exits(0);
    // A browser that is slow to close a session, as on a busy machine, is replaced.
    assert!(bench.read("starts").lines().count() < 3);
    assert_eq!(bench.site.effects(), [""; 0]);
    bench.assert_nothing_is_left();
}

#[test]
fn sessions_that_share_a_reset_run_in_turn_and_jobs_with_their_own_servers_at_once() {
    let bench = bench_with(&[("a", &meeting("ada", "bob")), ("b", &meeting("bob", "ada"))]);
    let shared = bench.run_suite(&["--jobs", "2", "--reset", "true", "--timeout", "2s"]);
    assert_eq!(
        shared.says(&["one at a time, since they share one reset"]).sessions(),
        ["a failed", "b passed"]
    );

    // Each reset waits for the other job's, and each server is ready only some time after it listens.
    let (port, steps) = (free_port().unwrap(), "open \"/ready.html\"\nexpect title \"Ready\"");
    let bench = bench_with(&[("a", steps), ("b", steps)]);
    let settings = format!(
        r#"jobs = 2
        base-url = "http://127.0.0.{{job}}:{port}"
        server = "mkdir {{job}}; (sleep 1; echo '<title>Ready</title>' >{{job}}/ready.html) & python3 -m http.server -b 127.0.0.{{job}} -d {{job}} {port}"
        ready = "/ready.html"
        reset = "touch {{job}}/reset; timeout 60 sh -c 'until test -e 1/reset -a -e 2/reset; do sleep 0.1; done'""#
    );
    fs::write(bench.path("leet.toml"), settings).unwrap();
    assert_eq!(bench.run_suite(&[]).exits(0).sessions(), ["a passed", "b passed"]);
    bench.assert_nothing_is_left();
}

#[test]
fn scripts_are_chosen_by_name_and_tag_and_bring_the_one_that_saves_their_login() {
    let bench = bench_with(&[
        ("a-login", "open \"/slow/1000\"\nsave-login \"ada\""),
        ("cart", "tags Smoke, slow\nlogin \"ada\"\nopen \"/first.html\""),
        ("search", "tags smoke\nopen \"/first.html\""),
    ]);
    let all = ["a-login passed", "cart passed", "search passed"];
    assert_eq!(bench.run_suite(&["--tag", "SMOKE", "--jobs", "3"]).exits(0).sessions(), all);
    assert_eq!(bench.run_suite(&["--tag", "smoke", "--skip-tag", "slow"]).sessions(), all[2..]);
    assert_eq!(bench.run_suite(&["--name", "Cart"]).sessions(), all[..2]);
    bench.run_suite(&["--tag", "smoky"]).exits(2).says(&["their tags are slow, smoke"]);
}

#[test]
fn a_run_stops_at_the_first_failure_and_the_next_takes_up_what_did_not_pass() {
    let bench = bench_with(&[("a", PASSES), ("b", FAILS), ("c", PASSES)]);
    bench.leet(&["run", "--failed"]).exits(2).says(&["needs an earlier run"]);
    let first = bench.run_suite(&["--fail-fast", "--junit", "junit.xml"]);
    assert_eq!(
        first.exits(1).says(&["1 failed, 1 passed, 1 not run"]).sessions(),
        ["a passed", "b failed"]
    );
    assert!(first.json["not_run"][0] == "c.leet" && bench.read("junit.xml").contains("<skipped"));
    fs::remove_file(bench.path("b.leet")).unwrap();
    bench.run_suite(&["--failed"]).exits(2).says(&["b.leet did not pass", "no script here"]);
    bench.write("b.leet", PASSES);
    let again = || bench.leet(&["run", "--failed", "--json", "results.json"]);
    assert_eq!(again().exits(0).sessions(), ["b passed", "c passed"]);
    again().exits(0).says(&["Nothing is left that failed"]);
}

#[test]
fn a_session_that_passes_only_on_a_retry_is_flaky_in_every_report() {
    let second_time = "open \"/meeting.html?try\"\nexpect status \"All\" text \"try try\"";
    let bench = bench_with(&[("a", second_time), ("b", FAILS), ("c", "clik")]);
    let ran = bench.run_suite(&[
        "--retries",
        "2",
        "--junit",
        "junit.xml",
        "--html",
        "report.html",
        "--timeout",
        "3s",
    ]);
    ran.exits(1).says(&["flaky  a.leet", "try 1: ", "1 passed (1 flaky)"]);
    let sessions = ran.json["sessions"].as_array().unwrap();
    let tries = sessions.iter().map(|session| {
        (session["flaky"] == true, session["attempts"].as_array().map_or(0, Vec::len))
    });
    assert_eq!(Vec::from_iter(tries), [(true, 1), (false, 2), (false, 0)]);
    assert!(
        ["<flakyFailure", "<rerunFailure"].iter().all(|tag| bench.read("junit.xml").contains(tag))
    );
    let first_try = sessions[0]["attempts"][0]["run"].as_str().unwrap();
    assert!(bench.read("report.html").contains(first_try));
    bench.leet(&["report", first_try]).exits(1).says(&["failed a.leet"]);
}

#[test]
fn shards_merge_into_the_whole_run_with_its_coverage_and_a_missing_one_is_noticed() {
    let bench =
        bench_with(&[("a", PASSES), ("b", "open \"/tally.html\""), ("c", "open \"/files.html\"")]);
    let whole = bench.run_suite(&["--lcov", "whole.info"]);
    for (shard, sessions) in [("1/2", 2), ("2/2", 1), ("4/4", 0)] {
        let ran = bench.run_suite(&["--shard", shard, "--coverage", "--out", &shard[..1]]);
        assert_eq!(ran.exits(0).sessions().len(), sessions);
    }
    let merged =
        bench.leet(&["report", "1", "2", "--json", "results.json", "--lcov", "merged.info"]);
    assert_eq!(merged.exits(0).sessions(), ["a passed", "c passed", "b passed"]);
    assert_eq!(merged.json["rules"], whole.json["rules"]);
    assert!(
        bench.read("merged.info") == bench.read("whole.info")
            && bench.read("whole.info").contains("files.html")
    );

    let part = bench.leet(&["report", "2", "--json", "results.json"]);
    assert_eq!(
        part.exits(2).says(&["shard 1/2 is missing"]).sessions(),
        ["b passed", "shard 1/2 error"]
    );
    bench.leet(&["report", "1", "1"]).exits(2).says(&["both shard 1/2"]);
    bench.leet(&["report", "1", "4"]).exits(2).says(&["another number of shards"]);
    bench.write("b.leet", FAILS);
    bench.run_suite(&["--shard", "2/2", "--out", "2"]).exits(1);
    assert_eq!(bench.run_suite(&["--shard", "2/2", "--failed=2"]).sessions(), ["b failed"]);
    bench.run_suite(&["--shard", "2/2", "--name", "a.", "--out", "other"]).exits(0);
    bench.leet(&["report", "1", "other"]).exits(2).says(&["shards of other scripts"]);
    bench.run_suite(&["--shard", "0/2"]).exits(2).says(&["from 1"]);
}

#[test]
fn the_commands_of_each_recipe_for_ci_run_three_shards_and_merge_them() {
    for recipe in ["ci/github.yml", "ci/gitlab.yml"] {
        let (bench, text) = (Bench::new(), fs::read_to_string(example(recipe)).unwrap());
        fs::create_dir(bench.path("tests")).unwrap();
        ["a", "b", "c"].iter().for_each(|name| bench.write(&format!("tests/{name}.leet"), PASSES));
        let command = |verb| {
            text.lines()
                .find_map(|line| Some(line.split_once(&format!(" leet {verb} "))?.1))
                .unwrap()
        };
        let line = format!(
            "for SHARD in 1 2 3; do CI_NODE_INDEX=$SHARD CI_NODE_TOTAL=3; {LEET} run {}; done; {LEET} report {}",
            command("run"),
            command("report")
        );
        let mut shell = bench.prepare(std::process::Command::new("sh"));
        assert!(
            output(shell.args(["-ec", &line])).contains("3 passed")
                && bench.path("report.html").exists()
        );
    }
}
