//! `cargo xtask study`: seeds faults into two real apps, and counts what each way of checking catches.

mod effort;
mod faults;
mod race;
mod subject;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use self::subject::{Name, Subject};
use crate::release;

#[derive(Args)]
pub struct Options {
    #[arg(long, value_delimiter = ',', default_value = "effort,bombadil")]
    parts: Vec<Part>,
    #[arg(long, value_delimiter = ',', default_value = "library,editor")]
    apps: Vec<Name>,
    /// Chooses the faults, and the steps of exploring
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// For each app, one at a time
    #[arg(long, default_value_t = 36)]
    faults: usize,
    /// Against Bombadil, each with faults of its own
    #[arg(long, default_value_t = 5)]
    rounds: u64,
    /// How long a sound app is explored, and each tool in a round. A single fault gets a third of that
    #[arg(long, default_value_t = 30)]
    seconds: u64,
    /// The binary to measure; without it, a release build
    #[arg(long)]
    leet: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Coverage, and the same faults under five ways of checking
    Effort,
    /// Exploring beside Bombadil
    Bombadil,
}

pub fn run(options: &Options) -> Result<()> {
    let leet = options.leet.clone().map_or_else(release::build, Ok)?;
    let apps = options.apps.iter().map(|name| Subject::prepare(*name, &leet));
    let apps = apps.collect::<Result<Vec<_>>>()?;
    if options.parts.contains(&Part::Effort) {
        effort::run(&apps, options)?;
    }
    if options.parts.contains(&Part::Bombadil) {
        race::run(&apps, options)?;
    }
    Ok(())
}

/// For each sound app, how many times as many states a second LEET visits as Bombadil.
pub fn pace(leet: &std::path::Path) -> Result<Vec<(String, f64)>> {
    let of = |name: &Name| Ok((name.to_string(), race::pace(&Subject::prepare(*name, leet)?)?));
    Name::value_variants().iter().map(of).collect()
}
