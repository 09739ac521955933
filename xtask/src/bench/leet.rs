//! Times LEET from outside, through its command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Trial;
use super::measure::{self, Cost, Finished, median};
use crate::release;

/// The browser's start varies by more than many steps cost, so one pair of runs is too few.
const ROUNDS: usize = 3;
const CLICK: &str = "click button \"Add one\"";

pub struct Leet {
    pub executable: PathBuf,
}

#[derive(Deserialize)]
struct Results {
    sessions: [Session; 1],
}

#[derive(Deserialize)]
struct Session {
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    line: usize,
    ms: f64,
}

struct Replay {
    process: Finished,
    click_ms: Vec<f64>,
}

impl Leet {
    pub fn build() -> Result<Self> {
        Ok(Self { executable: release::build()? })
    }

    pub fn time(&self, trial: &Trial) -> Result<Cost> {
        let (mut reported, mut by_wall_clock, mut peak_kib) = (Vec::new(), Vec::new(), None);
        for _ in 0..ROUNDS {
            let short = self.replay(trial, trial.warm_up)?;
            let long = self.replay(trial, trial.warm_up + trial.steps)?;
            reported.extend(&long.click_ms[trial.warm_up..]);
            by_wall_clock.push((long.process.wall_ms - short.process.wall_ms) / trial.steps as f64);
            peak_kib = peak_kib.max(long.process.peak_kib);
        }
        let wall_clock_step_ms = Some(median(by_wall_clock));
        Ok(Cost { step_ms: median(reported), wall_clock_step_ms, peak_kib })
    }

    fn replay(&self, trial: &Trial, clicks: usize) -> Result<Replay> {
        let folder = tempfile::tempdir()?;
        let script = script(trial, clicks);
        fs::write(folder.path().join("bench.leet"), script.join("\n") + "\n")?;

        let mut leet = Command::new(&self.executable);
        leet.args(["run", "bench.leet", "--json", "results.json", "--out", "run"]);
        if trial.user_rules > 0 {
            let file = include_str!("../../bench/rules.ts")
                .replace("COUNT = 10", &format!("COUNT = {}", trial.user_rules));
            fs::write(folder.path().join("rules.ts"), file)?;
            leet.args(["--rules", "rules.ts"]);
        }
        let process = measure::run(leet.current_dir(&folder).env("LEET_BROWSER", trial.browser))?;

        let steps = step_times(folder.path())?.into_iter();
        let click_ms: Vec<_> =
            steps.filter(|(line, _)| script[line - 1] == CLICK).map(|(_, ms)| ms).collect();
        ensure!(click_ms.len() == clicks, "leet timed {} of {clicks} clicks", click_ms.len());
        Ok(Replay { process, click_ms })
    }
}

/// The line and time of each step, from the `results.json` in a folder.
pub fn step_times(folder: &Path) -> Result<Vec<(usize, f64)>> {
    let json = fs::read(folder.join("results.json")).context("leet wrote no results")?;
    let Results { sessions: [session] } =
        serde_json::from_slice(&json).context("cannot read leet's results")?;
    Ok(session.steps.into_iter().map(|step| (step.line, step.ms)).collect())
}

/// The last line fails the run unless the page counted every click.
fn script(trial: &Trial, clicks: usize) -> Vec<String> {
    let mut lines = vec![
        format!("app web \"{}\"", trial.origin),
        "viewport 1280x800".to_owned(),
        String::new(),
        format!("open \"{}\"", trial.page.path()),
    ];
    lines.resize(lines.len() + clicks, CLICK.to_owned());
    lines.push(format!("expect status \"Count\" text \"{clicks}\""));
    lines
}
