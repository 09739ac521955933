//! What one lookup by similarity costs on a large page, beside a frame.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use leet_locate::{Finder, Known, Lost, MapEntry, Miss};
use leet_model::{Changes, Role, Snapshot, Target};
use leet_run::Entry;

use super::leet::Leet;
use super::measure::median;
use super::page::Page;
use super::server::Server;
use super::{Options, measure};
use crate::{command, release};

const FRAME_MS: f64 = 1000.0 / 60.0;
const LOOKUPS: usize = 21;

pub fn run(options: &Options, browser: &Path) -> Result<()> {
    let leet = Leet::build()?;
    println!("\n| Page | Widgets | Lookup by similarity | A frame ÷ that |\n|---|---:|---:|---:|");
    for &kind in options.kinds.iter().take(2) {
        for &size in &options.sizes {
            let (page, folder) = (Page { kind, elements: size as usize }, tempfile::tempdir()?);
            let server = Server::start(page)?;
            let script = format!("app web \"{}\"\nopen \"{}\"\n", server.origin(), page.path());
            std::fs::write(folder.path().join("open.leet"), script)?;
            let mut open = Command::new(&leet.executable);
            open.args(["run", "open.leet", "--out", "run"]).current_dir(&folder);
            measure::run(open.env("LEET_BROWSER", browser))?;
            let mut timing = release::xtask()?;
            timing.arg("time-lookup").arg(folder.path().join("run"));
            print!("| {kind} {}", command::output(&mut timing)?);
        }
    }
    Ok(())
}

/// Maps buttons all over a saved run's page under other names, and times finding each again.
pub fn time(run: &Path) -> Result<()> {
    let mut snapshot = Snapshot::default();
    for entry in leet_run::read(run).ok().context("no run")?.flatten() {
        if let Entry::Delta(delta) = entry {
            snapshot.apply(delta, &mut Changes::default());
        }
    }
    let buttons: Vec<_> = snapshot.widgets().filter(|widget| widget.role == Role::Button).collect();
    let mut times = Vec::new();
    for button in buttons.iter().step_by(buttons.len().div_ceil(LOOKUPS)) {
        let mut entry = MapEntry::of(&Finder::new(&snapshot), *button).stored(|_| {});
        let renamed = entry.look_alikes.iter_mut().chain([&mut entry.widget]);
        renamed.for_each(|print| print.name += " now");
        let target = &Target::named(Role::Button, &entry.widget.name);
        let known = Known { widget: &entry.widget, look_alikes: &entry.look_alikes, typed: &[] };
        let lost = Lost {
            target,
            miss: &Miss::Nothing { depth: 0 },
            known,
            is_stated: false,
            is_confirmable: true,
        };
        let start = Instant::now();
        let found = Finder::new(&snapshot).heal(lost).map(|healed| healed.widget);
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        ensure!(found == Ok(*button), "{target} was not found again: {found:?}");
    }
    let ms = median(times);
    println!("| {} | {ms:.2} ms | {:.1}× |", snapshot.len(), FRAME_MS / ms);
    Ok(())
}
