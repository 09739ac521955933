//! Times LEET from outside, through its command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Trial;
use super::measure::{self, Cost, median};
use super::work;
use crate::release;

/// The lines above the steps that are timed.
const HEAD: usize = 4;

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

impl Leet {
    pub fn build() -> Result<Self> {
        Ok(Self { executable: release::build()? })
    }

    pub fn time(&self, trial: &Trial) -> Result<Cost> {
        let clicks = trial.warm_up + trial.steps;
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
        let mut click_ms: Vec<_> = steps
            .filter(|(line, _)| (HEAD + 1..=HEAD + clicks).contains(line))
            .map(|(_, ms)| ms)
            .collect();
        ensure!(click_ms.len() == clicks, "leet timed {} of {clicks} clicks", click_ms.len());
        // What no step's own time holds is the start and the end.
        let all_steps: f64 = step_times(folder.path())?.iter().map(|(_, ms)| ms).sum();
        let outside_ms = Some(process.wall_ms - all_steps);
        Ok(Cost {
            step_ms: median(click_ms.split_off(trial.warm_up)),
            outside_ms,
            peak_kib: process.peak_kib,
        })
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
    lines.extend(trial.work.steps().iter().cycle().take(clicks).map(work::Step::for_leet));
    lines.push(format!("expect status \"Count\" text \"{clicks}\""));
    lines
}
