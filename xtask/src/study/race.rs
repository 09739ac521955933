//! LEET and Bombadil explore the same faulty app for the same time. The app itself notes which faults throw.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use leet_process::Group;
use rustix::process::{Pid, Signal, kill_process};

use super::Options;
use super::faults::{self, Kind, MARK};
use super::subject::{BARE, Subject};
use crate::app::npm;
use crate::{Django, command, wait_for};

/// Seeded at once. Most lie in code that the app's settings never reach.
const FAULTS: usize = 60;
/// Bombadil's limit includes its start, and LEET's does not.
const START: u64 = 3;

#[derive(Clone, Copy, Default)]
struct Score {
    caught: usize,
    states: usize,
    seconds: f64,
}

pub fn run(apps: &[Subject], options: &Options) -> Result<()> {
    println!(
        "\n| App | LEET's catch | Bombadil's | Ratio | LEET's states a second | Bombadil's | Ratio |"
    );
    println!("|---|{}", "---:|".repeat(6));
    for app in apps {
        app.build()?;
        let (_, lines) = app.cover(&["run", BARE])?;
        let missed =
            Vec::from_iter(lines.into_iter().filter(|(_, has_run)| !has_run).map(|(line, _)| line));
        let mut rounds = Vec::new();
        for seed in (0..options.rounds).map(|round| options.seed * 1000 + round) {
            let faults =
                faults::candidates(Kind::Call, &missed, &mut fastrand::Rng::with_seed(seed))?;
            let _seeded = faults::seed(&faults[..FAULTS.min(faults.len())])?;
            rounds.push([leet(app, seed, options.seconds)?, bombadil(app, options.seconds)?]);
        }
        let of = |tool: usize| rounds.iter().map(move |round| round[tool]);
        let each = |tool| Vec::from_iter(of(tool).map(|score| score.caught.to_string())).join("+");
        let caught = |tool| of(tool).map(|score| score.caught).sum::<usize>() as f64;
        let rate = |tool| {
            of(tool).map(|score| score.states as f64).sum::<f64>()
                / of(tool).map(|score| score.seconds).sum::<f64>()
        };
        println!(
            "| {} | {} = {} | {} = {} | {:.1}× | {:.1} | {:.1} | {:.1}× |",
            app.name,
            each(0),
            caught(0),
            each(1),
            caught(1),
            caught(0) / caught(1),
            rate(0),
            rate(1),
            rate(0) / rate(1),
        );
    }
    Ok(())
}

pub fn pace(app: &Subject) -> Result<f64> {
    let rate = |Score { states, seconds, .. }| states as f64 / seconds;
    let (own, peer) = (rate(leet(app, 1, 20)?), rate(bombadil(app, 20)?));
    println!("\nExploring {}: LEET {own:.1} states a second, Bombadil {peer:.1}", app.name);
    Ok(own / peer)
}

fn thrown(app: &Subject) -> Result<usize> {
    let errors = app.errors()?;
    Ok(BTreeSet::from_iter(
        errors
            .split(MARK)
            .skip(1)
            .filter_map(|rest| rest.split_once('_').map(|(number, _)| number)),
    )
    .len())
}

fn leet(app: &Subject, seed: u64, seconds: u64) -> Result<Score> {
    app.build()?;
    let mut command =
        app.leet(&["explore", BARE, "--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
    let mut leet =
        command.stdout(Stdio::piped()).spawn().with_context(|| command::cannot_start(&command))?;
    let mut said =
        BufReader::new(leet.stdout.take().expect("stdout is piped")).lines().map_while(Result::ok);
    said.find(|line| line.contains("explored for"));
    // Shrinking comes after the time.
    let caught = thrown(app)?;
    kill_process(Pid::from_child(&leet), Signal::INT)?;
    said.for_each(drop);
    leet.wait()?;
    let session = app.last_session()?;
    let explored = session
        .explored
        .with_context(|| format!("LEET did not explore: {:?}", session.problems))?;
    Ok(Score { caught, states: explored.steps, seconds: explored.seconds })
}

fn bombadil(app: &Subject, seconds: u64) -> Result<Score> {
    app.build()?;
    let mut server = Group::new(None)?;
    if let Some(line) = app.server(None) {
        let mut shell = Command::new("sh");
        // Django takes every request for this user's, so logging out costs nothing.
        shell.args(["-c", &line]).env("REMOTE_USER", Django::USER).stdout(Stdio::null());
        server.spawn(shell.current_dir(app.path(".")))?;
        let url = app.url();
        wait_for("the server", || TcpStream::connect(url.split('/').nth(2)?).ok())?;
    }
    let mut bombadil = Command::new("node");
    bombadil.arg(npm::install("@antithesishq/bombadil", "0.7.0")?.join("bin/bombadil.js"));
    bombadil.args([
        "browser",
        "test",
        &app.url(),
        "--headless",
        "--no-sandbox",
        "--width",
        "1280",
        "--height",
        "800",
    ]);
    bombadil.args([
        "--time-limit",
        &format!("{}s", seconds + START),
        "--output-path-overwrite",
        "--output-path",
    ]);
    bombadil.arg(app.path("bombadil")).env("CHROME", leet_web::find_browser()?);
    // It exits with an error when it has found something.
    server.spawn(bombadil.stdout(Stdio::null()).stderr(Stdio::null()))?.wait()?;
    server.interrupt(Duration::from_secs(1));

    let trace = fs::read_to_string(app.path("bombadil/trace.jsonl"))
        .context("Bombadil has left no trace")?;
    let time_of =
        |line| serde_json::from_str::<serde_json::Value>(line).ok()?["timestamp"].as_f64();
    let times = Vec::from_iter(trace.lines().filter_map(time_of));
    let microseconds = times.last().zip(times.first()).map(|(last, first)| last - first);
    let seconds = microseconds.context("Bombadil has seen no state")? / 1e6;
    Ok(Score { caught: thrown(app)?, states: times.len() - 1, seconds })
}
