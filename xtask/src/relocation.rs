//! `cargo xtask relocation`: how well the matcher finds elements again in later versions of real pages.

mod changes;
mod fit;
mod sites;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use leet_locate::Known;
use leet_locate::matcher::{self, Weights};
use serde::Serialize;

use self::sites::{Page, Site};
use crate::paths;

const WEIGHTS: &str = "crates/leet-locate/src/matcher/weights.txt";

#[derive(Args)]
pub struct Options {
    /// One site a line; docs/healing.md gives the format
    file: PathBuf,
    /// Need no answers, and print for each case the best candidate's index and whether it is accepted
    #[arg(long, group = "mode")]
    picks: bool,
    /// Judge each site with weights fitted to the others
    #[arg(long, group = "mode")]
    cross_validate: bool,
    /// Fit the weights to all sites, and write them into the source
    #[arg(long, group = "mode")]
    fit: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    cases: usize,
    top: usize,
    healed: usize,
    wrong: usize,
    removed_accepted: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let sites = sites::read(&options.file)?;
    if options.picks {
        sites.iter().for_each(print_picks);
        return Ok(());
    }
    let lessons = match options.fit || options.cross_validate {
        true => sites.iter().map(fit::Lessons::of).collect::<Result<_>>()?,
        false => Vec::new(),
    };
    let mut weights = Weights::shipped().clone();
    if options.fit {
        weights = fit::fit(&lessons.iter().collect::<Vec<_>>());
        let text = format!("# Written by `cargo xtask relocation FILE --fit`.\n\n{weights}");
        std::fs::write(paths::root().join(WEIGHTS), text).context("cannot write the weights")?;
    }
    let mut total = Counts::default();
    for (index, site) in sites.iter().enumerate() {
        if options.cross_validate {
            let others = lessons.iter().enumerate().filter(|(other, _)| *other != index);
            weights = fit::fit(&others.map(|(_, lessons)| lessons).collect::<Vec<_>>());
        }
        let mut own = Counts::default();
        count(site, &weights, &mut [&mut own, &mut total])?;
        println!("{:<14}{}", site.name.escape_debug().to_string(), serde_json::to_string(&own)?);
    }
    println!("{}", serde_json::to_string(&total)?);
    Ok(())
}

/// The best candidate's index in the site, and whether it is accepted.
fn pick(page: &Page<'_>, weights: &Weights) -> Option<(usize, bool)> {
    let compared = matcher::compare(&page.wanted.fingerprint, page);
    let choice = weights.choose(&compared, page)?;
    let refusal = Known::alone(&page.wanted.fingerprint).refusal(&choice.best.fingerprint);
    Some((page.origin(choice.best.index), weights.accepts(&choice) && refusal.is_none()))
}

fn print_picks(site: &Site) {
    for case in &site.cases {
        match pick(&site.page(&case.target), Weights::shipped()) {
            Some((index, accepted)) => println!("{index} {accepted}"),
            None => println!("-1 false"),
        }
    }
}

fn count(site: &Site, weights: &Weights, sums: &mut [&mut Counts]) -> Result<()> {
    for case in &site.cases {
        let answer = site.answer(case)?;
        let picked = pick(&site.page(&case.target), weights);
        let is_right = picked.is_some_and(|(index, _)| site.candidates[index].stands_for(answer));
        let is_accepted = picked.is_some_and(|(_, accepted)| accepted);
        let without = pick(&site.page(&case.target).without(answer), weights);
        for sum in sums.iter_mut() {
            sum.cases += 1;
            sum.top += usize::from(is_right);
            sum.healed += usize::from(is_accepted && is_right);
            sum.wrong += usize::from(is_accepted && !is_right);
            sum.removed_accepted += usize::from(without.is_some_and(|(_, accepted)| accepted));
        }
    }
    Ok(())
}
