//! Times Playwright, through `xtask/bench/playwright.js`.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Trial;
use super::measure::{self, Cost, median};
use crate::{command, paths};

/// What follows each click.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    None,
    Axe,
}

pub struct Playwright {
    checks: Checks,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    click_ms: Vec<f64>,
    counted: usize,
    elements: usize,
}

impl Playwright {
    pub fn install(checks: Checks) -> Result<Self> {
        if !paths::root().join("node_modules/playwright-core").exists() {
            command::output(Command::new("npm").arg("ci").current_dir(paths::root()))?;
        }
        Ok(Self { checks })
    }

    pub fn time(&self, trial: &Trial) -> Result<Cost> {
        let clicks = trial.warm_up + trial.steps;
        let mut node = Command::new("node");
        node.arg(paths::root().join("xtask/bench/playwright.js"));
        node.arg("--browser").arg(trial.browser);
        node.arg("--url").arg(format!("{}{}", trial.origin, trial.page.path()));
        node.arg("--clicks").arg(clicks.to_string());
        node.args(
            trial.work.steps().iter().map(|step| format!("--step={}", step.for_playwright())),
        );
        node.args((self.checks == Checks::Axe).then_some("--axe"));
        let process = measure::run(&mut node)?;

        let Results { mut click_ms, counted, elements } =
            serde_json::from_str(&process.stdout).context("cannot read Playwright's results")?;
        ensure!(counted == clicks, "the page counted {counted} of Playwright's {clicks} clicks");
        let intended = trial.page.elements;
        let is_in_one_tree = matches!(trial.page.kind, super::Kind::Table | super::Kind::Cards);
        ensure!(
            elements == intended || !is_in_one_tree,
            "the page has {elements} elements, not {intended}"
        );
        let step_ms = median(click_ms.split_off(trial.warm_up));
        Ok(Cost { step_ms, outside_ms: None, peak_kib: process.peak_kib })
    }
}
