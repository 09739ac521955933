//! How long the report of a long, faulty session takes to write and to open.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::leet::Leet;
use super::measure::{self, median};
use super::playwright::{Checks, Playwright};
use crate::{command, paths};

pub fn run(browser: &Path) -> Result<()> {
    let (leet, _) = (Leet::build()?, Playwright::install(Checks::None)?);
    let bench = paths::root().join("xtask/bench");
    println!("\n| Steps | Findings | Report | Writing it | Opening it | Opening ÷ an empty page |");
    println!("|---:|---:|---:|---:|---:|---:|");
    let opening = |page: &Path, selector: &str| -> Result<f64> {
        let mut node = Command::new("node");
        node.arg(bench.join("report.js")).arg(browser).arg(format!("file://{}", page.display()));
        Ok(median(serde_json::from_str(&command::output(node.arg(selector))?)?))
    };
    let empty = opening(&bench.join("faulty.html"), "button")?;
    for steps in [200, 2_000] {
        let (folder, findings) = (tempfile::tempdir()?, steps * 5 / 2);
        let clicks = "click button \"Add one\"\n".repeat(steps);
        let script =
            format!("app web \"file://{}\"\n{clicks}", bench.join("faulty.html").display());
        fs::write(folder.path().join("long.leet"), script)?;
        let run = |arguments: &[&str]| {
            let mut command = Command::new(&leet.executable);
            measure::run(command.args(arguments).current_dir(&folder).env("LEET_BROWSER", browser))
        };
        let said = run(&["run", "long.leet", "--out", "run"])?.stdout;
        ensure!(
            said.contains(&format!("{findings} warnings")),
            "there are not {findings} findings"
        );
        let start = Instant::now();
        run(&["report", "run", "--html", "report.html"])?;
        let (writing, report) = (start.elapsed().as_millis(), folder.path().join("report.html"));
        let (ms, megabytes) =
            (opening(&report, "figure img")?, report.metadata()?.len() as f64 / 1e6);
        println!(
            "| {steps} | {findings} | {megabytes:.1} MB | {writing} ms | {ms:.0} ms | {:.1}× |",
            ms / empty
        );
    }
    Ok(())
}
