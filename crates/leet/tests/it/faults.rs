//! A fault spoils only its own session, is blamed on the right party, and leaves valid reports and no process.

use std::fs;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use xtask::app::free_port;
use xtask::wait_for;

use crate::support::{Bench, LEET, Ran};

const PASSES: &str = "open \"/first.html\"";
const WAITS: &str = "open \"/meeting.html?waiting\"\nexpect title \"Never\"";
const REPORTS: [&str; 6] = ["--junit", "junit.xml", "--out", "run", "--html", "report.html"];

/// The faulty session stands between two that pass.
fn bench_around(steps: &str) -> Bench {
    let bench = Bench::new();
    [("a", PASSES), ("b", steps), ("c", PASSES)]
        .iter()
        .for_each(|(name, steps)| bench.write(&format!("{name}.leet"), steps));
    bench
}

#[track_caller]
fn assert_spoils_only_its_own(bench: &Bench, ran: &Ran, outcome: &str) {
    assert_eq!(ran.sessions(), ["a passed", &format!("b {outcome}"), "c passed"], "{}", ran.said);
    assert_reports_are_whole(bench, ran);
}

#[track_caller]
fn assert_reports_are_whole(bench: &Bench, ran: &Ran) {
    assert!(
        bench.read("junit.xml").trim_end().ends_with("</testsuites>")
            && bench.read("report.html").contains("a.leet")
    );
    assert_eq!(bench.leet(&["report", "run", "--json", "results.json"]).sessions(), ran.sessions());
    bench.assert_nothing_is_left();
}

/// To each of the processes that this test's LEET has started, and whose arguments are wanted.
fn signal(bench: &Bench, signal: Signal, is_wanted: impl Fn(&str) -> bool) {
    wait_for("the process", || {
        let wanted = bench.browsers().into_iter().filter(|(_, arguments)| is_wanted(arguments));
        wanted
            .filter_map(|(id, _)| kill_process(Pid::from_raw(id)?, signal).ok())
            .reduce(|(), ()| ())
    })
    .unwrap();
}

#[test]
fn a_browser_that_is_killed_or_frozen_is_no_fault_of_the_apps_and_a_page_that_is_killed_is() {
    let is_browser: fn(&str) -> bool =
        |arguments| arguments.contains("--no-startup-window") && !arguments.contains("--type=");
    let is_page: fn(&str) -> bool = |arguments| arguments.contains("--type=renderer");
    for (how, is_wanted, code, outcome, words) in [
        (Signal::KILL, is_browser, 4, "error", "the browser has ended, or was killed"),
        (Signal::STOP, is_browser, 4, "error", "the browser itself has stopped answering"),
        (Signal::KILL, is_page, 1, "failed", "app-crashed"),
    ] {
        let bench = bench_around(WAITS);
        let ran = bench.meanwhile(bench.suite(&REPORTS), |_| {
            bench.site.await_effect("waiting", 1);
            signal(&bench, how, is_wanted);
        });
        assert_spoils_only_its_own(&bench, ran.exits(code).says(&[words]), outcome);
    }
}

#[test]
fn a_page_that_hangs_and_a_desktop_app_that_is_killed_fail_while_another_job_goes_on() {
    let options = [&REPORTS[..], &["--jobs", "2"]].concat();
    let bench = bench_around("open \"/meeting.html\"\nclick button \"Hang\"");
    assert_spoils_only_its_own(
        &bench,
        bench.run_suite(&options).exits(1).says(&["app-hung"]),
        "failed",
    );

    fs::write(
        bench.path("b.leet"),
        "app desktop \"galculator\"\nclick button \"7\"\nexpect button \"Never\"",
    )
    .unwrap();
    let ran = bench.meanwhile(bench.suite(&options), |_| {
        let log =
            || fs::read_to_string(bench.path("run/attempts/2-1/run.jsonl")).unwrap_or_default();
        wait_for("the first step", || log().contains("\"step\"").then_some(())).unwrap();
        signal(&bench, Signal::KILL, |arguments| arguments.starts_with("galculator"));
    });
    assert_spoils_only_its_own(&bench, ran.exits(1).says(&["app-crashed"]), "failed");
}

#[test]
fn a_server_that_goes_away_is_no_finding_and_is_started_again() {
    let (bench, port) =
        (bench_around("open \"/polls.html\"\nexpect title \"Never\""), free_port().unwrap());
    fs::write(bench.path("first.html"), "<title>First</title>").unwrap();
    fs::write(
        bench.path("polls.html"),
        "<script>setInterval(() => fetch('first.html?poll'), 500)</script>",
    )
    .unwrap();
    let (server, address) = (
        format!("python3 -m http.server -b 127.0.0.1 {port} 2>>served"),
        format!("http://127.0.0.1:{port}"),
    );
    let ran = bench.meanwhile(
        bench.suite(&[&REPORTS[..], &["--server", &server, "--base-url", &address]].concat()),
        |_| {
            wait_for("a poll", || {
                fs::read_to_string(bench.path("served")).ok()?.contains("?poll").then_some(())
            })
            .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(100));
            signal(&bench, Signal::KILL, |arguments| arguments.contains("-m\0http.server\0"));
        },
    );
    assert_spoils_only_its_own(
        &bench,
        ran.exits(4).says(&["cannot reach", "connection refused", "no findings"]),
        "error",
    );
}

#[test]
fn a_session_that_fills_the_disk_is_taken_out_of_the_run_and_the_others_are_kept() {
    let bench = bench_around("open \"/large.html\"");
    fs::write(bench.path("large.html"), format!("<p>{}", "word ".repeat(500_000))).unwrap();
    fs::write(
        bench.path("b.leet"),
        format!("app web \"file://{}\"\nreload", bench.path("large.html").display()),
    )
    .unwrap();
    // The run's folder is a file system of 1 MB, which only this command sees.
    let line = "mkdir -p run && mount -t tmpfs -o size=1m none run && \"$@\"; code=$?; cp -r run kept; exit $code";
    for retries in ["0", "1"] {
        let mut small = bench.prepare(Command::new("unshare"));
        small.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            line,
            "sh",
            LEET,
            "run",
            ".",
            "--json",
            "results.json",
            "--retries",
            retries,
        ]);
        small.args(REPORTS);
        let ran = bench.meanwhile(small, |_| {});
        fs::remove_dir_all(bench.path("run"))
            .and_then(|()| fs::rename(bench.path("kept"), bench.path("run")))
            .unwrap();
        assert_spoils_only_its_own(
            &bench,
            ran.exits(4).says(&["cannot save the run: No space left"]),
            "error",
        );
    }
    bench
        .leet(&["run", "a.leet", "--junit", "/dev/full", "--json", "results.json"])
        .exits(4)
        .says(&["cannot write /dev/full"]);
    assert!(bench.read("results.json").contains("passed"));
}

#[test]
fn ctrl_c_and_sigterm_end_all_jobs_and_keep_what_has_finished() {
    for how in [Signal::INT, Signal::TERM] {
        let bench = bench_around(WAITS);
        ["c.leet", "d.leet"].iter().for_each(|name| bench.write(name, WAITS));
        let ran = bench.meanwhile(
            bench.suite(&[&REPORTS[..], &["--jobs", "2", "--timeout", "1h"]].concat()),
            |leet| {
                bench.site.await_effect("waiting", 2);
                kill_process(leet, how).unwrap();
            },
        );
        assert_eq!(
            ran.exits(130).says(&["interrupted, 1 not run"]).sessions(),
            ["a passed", "b error", "c error"]
        );
        assert_reports_are_whole(&bench, &ran);
        bench.leet(&["report", "run"]).exits(4);
    }
}
