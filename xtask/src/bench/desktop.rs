//! A checked step on a desktop app, and the first snapshot, beside dogtail and pyatspi.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use leet_linux::{AppOptions, Desktop, DesktopOptions, LinuxDriver};
use leet_model::{Driver, Environment, Needs};
use serde::Deserialize;

use super::Options;
use super::goals::Goals;
use super::leet::{Leet, step_times};
use super::measure::{self, median};
use crate::{command, paths, release};

const STARTS: usize = 9;

/// Two widgets that are clicked in turn, as each tool names them.
struct Subject {
    command: &'static str,
    targets: [&'static str; 2],
    role: &'static str,
    names: [&'static str; 2],
}

const SUBJECTS: [Subject; 4] = [
    Subject {
        command: "gnome-calculator",
        targets: [r#"button "7""#, r#"button "+""#],
        role: "push button",
        names: ["7 7", "+ +"],
    },
    Subject {
        command: "kcalc",
        targets: [r#"button "7""#, r#"button "AC""#],
        role: "push button",
        names: ["7", "AC"],
    },
    Subject {
        command: "gucharmap",
        targets: [r#"button "Bold""#, r#"button "Italic""#],
        role: "toggle button",
        names: ["Bold", "Italic"],
    },
    Subject {
        command: "galculator",
        targets: [r#"button "7""#, r#"button "AC""#],
        role: "toggle button",
        names: ["7", "AC"],
    },
];

#[derive(Deserialize)]
struct Peer {
    clicks: Vec<f64>,
    walks: Vec<f64>,
    widgets: usize,
}

fn home() -> PathBuf {
    paths::root().join("examples/desktop/home")
}

fn private_desktop() -> Result<Desktop> {
    let environment = Some(Environment::default());
    Ok(Desktop::start(DesktopOptions {
        is_visible: false,
        environment,
        seed: Some(home()),
        variables: Vec::new(),
    })?)
}

pub(super) fn run(options: &Options, goals: &mut Goals) -> Result<()> {
    let (leet, warm_up) = (Leet::build()?, options.warm_up as usize);
    let steps = warm_up + options.steps as usize;
    println!(
        "\n| App | Widgets | LEET's step | dogtail's step | pyatspi's walk | Both ÷ LEET | First snapshot | Walk ÷ that |"
    );
    println!("|---|{}", "---:|".repeat(7));
    for subject in &SUBJECTS {
        let step = median(subject.time_leet(&leet, steps)?.split_off(warm_up));
        let Peer { mut clicks, mut walks, widgets } = subject.time_peer(steps)?;
        let (click, walk) = (median(clicks.split_off(warm_up)), median(walks.split_off(warm_up)));
        let first =
            command::output(release::xtask()?.args(["time-first-snapshot", subject.command]))?;
        let first: f64 = first.trim().parse()?;
        println!(
            "| {} | {widgets} | {step:.1} ms | {click:.0} ms | {walk:.0} ms | {:.1}× | {first:.1} ms | {:.1}× |",
            subject.command,
            (click + walk) / step,
            walk / first,
        );
        let against = "dogtail with no delays, then a pyatspi walk";
        goals.note(
            "One checked desktop step",
            against,
            10.0,
            (click + walk) / step,
            subject.command,
        );
    }
    Ok(())
}

impl Subject {
    fn time_leet(&self, leet: &Leet, steps: usize) -> Result<Vec<f64>> {
        let folder = tempfile::tempdir()?;
        let clicks =
            self.targets.iter().cycle().take(steps).map(|target| format!("click {target}\n"));
        let header = format!("app desktop {:?}\nhome {:?}\n", self.command, home());
        fs::write(folder.path().join("bench.leet"), header + &clicks.collect::<String>())?;
        let mut run = Command::new(&leet.executable);
        measure::run(
            run.args(["run", "bench.leet", "--json", "results.json", "--out", "run"])
                .current_dir(&folder),
        )?;
        let times = step_times(folder.path())?;
        Ok(times[times.len() - steps..].iter().map(|(_, ms)| *ms).collect())
    }

    fn time_peer(&self, steps: usize) -> Result<Peer> {
        let desktop = private_desktop()?;
        let mut peer = desktop.command("/usr/bin/python3");
        peer.arg(paths::root().join("xtask/bench/dogtail_step.py"))
            .args([self.command, self.role])
            .args(self.names);
        peer.envs([
            ("GSETTINGS_BACKEND", "keyfile"),
            ("GSK_RENDERER", "cairo"),
            ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
        ]);
        let printed = command::output(peer.arg(steps.to_string()))
            .context("dogtail needs python3-dogtail")?;
        Ok(serde_json::from_str(printed.lines().last().unwrap_or_default())?)
    }
}

/// Prints how long the read takes that gives a fresh app's first tree.
pub fn time_first_snapshot(command: &str) -> Result<()> {
    let time = |_| {
        let options = AppOptions {
            app: Default::default(),
            command: command.to_owned(),
            needs: Needs::empty(),
            is_offline: false,
            timeout: Duration::from_secs(10),
            hang_deadline: Duration::from_secs(20),
            interrupt: Default::default(),
        };
        let mut driver = LinuxDriver::new(Rc::new(private_desktop()?), options)?;
        driver.act(&leet_model::Command::Raise)?;
        Ok(driver.first_read().as_secs_f64() * 1000.0)
    };
    println!("{}", median((0..STARTS).map(time).collect::<Result<_>>()?));
    Ok(())
}
