//! How LEET's cost grows with the number of rules, and with the length of a probed session.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::leet::Leet;
use super::page::Page;
use super::server::Server;
use super::work::Work;
use super::{Options, Trial, measure};
use crate::paths;

const FEW_AND_MANY_RULES: [usize; 2] = [10, 1_000];
const SHORT_AND_LONG_SESSION: [usize; 2] = [50, 200];

pub fn run(options: &Options, browser: &Path) -> Result<()> {
    let leet = Leet::build()?;
    println!("\n| Work | Small | Large | Large ÷ small |\n|---|---:|---:|---:|");
    let elements = *options.sizes.iter().max().context("no size is given")? as usize;
    for &kind in options.kinds.iter().take(2) {
        let page = Page { kind, elements };
        let server = Server::start(page)?;
        let (warm_up, steps) = (options.warm_up as usize, options.steps as usize);
        let time = |user_rules| {
            leet.time(&Trial {
                browser,
                origin: server.origin(),
                page,
                work: Work::Click,
                warm_up,
                steps,
                user_rules,
            })
        };
        let [few, many] = FEW_AND_MANY_RULES.map(time);
        let (few, many) = (few?.step_ms, many?.step_ms);
        println!(
            "| A step with 10 and 1,000 user rules, on {} | {few:.1} ms | {many:.1} ms | {:.2}× |",
            page.path(),
            many / few
        );
    }
    let [short, long] = SHORT_AND_LONG_SESSION.map(|steps| probed_session(&leet, browser, steps));
    let (short, long) = (short?, long?);
    println!(
        "| Probing every step of 50 and 200, with an undo | {short:.1} s | {long:.1} s | {:.2}× |",
        long / short
    );
    Ok(())
}

/// Types the numbers from 1 up, clearing after every third, so that nearly each state is new.
fn probed_session(leet: &Leet, browser: &Path, steps: usize) -> Result<f64> {
    let (folder, example) = (tempfile::tempdir()?, paths::root().join("examples/e4-calculator"));
    let keys = (0..).flat_map(|number: usize| {
        format!("{}{}", number + 1, if number % 3 == 2 { "C" } else { "" })
            .chars()
            .collect::<Vec<_>>()
    });
    let clicks: String = keys.take(steps).map(|key| format!("click button \"{key}\"\n")).collect();
    let script =
        format!("app web \"file://{}/\"\nopen \"calculator.html\"\n{clicks}", example.display());
    fs::write(folder.path().join("long.leet"), script)?;
    let mut command = Command::new(&leet.executable);
    command.args(["run", "long.leet", "--rules"]).arg(example.join("rules.ts"));
    Ok(measure::run(command.current_dir(&folder).env("LEET_BROWSER", browser))?.wall_ms / 1000.0)
}
