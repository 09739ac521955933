//! `cargo xtask bench`: the cost of one click step, beside Playwright's.

pub mod desktop;
mod leet;
pub mod lookup;
pub(crate) mod measure;
mod page;
mod playwright;
mod report;
mod rules;
mod server;
mod table;

use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};

use leet::Leet;
pub(crate) use leet::step_times;
use page::{Kind, Page};
use playwright::{Checks, Playwright};
use server::Server;
use table::Row;

#[derive(Args)]
pub struct Options {
    /// The kinds of page
    #[arg(long, value_delimiter = ',', default_value = "table,cards,frames,shadows")]
    kinds: Vec<Kind>,
    /// How many elements a page has
    #[arg(long, value_delimiter = ',', default_value = "200,2000,20000")]
    #[arg(value_parser = value_parser!(u32).range(50..))]
    sizes: Vec<u32>,
    /// How many clicks are timed
    #[arg(long, default_value_t = 40, value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// How many clicks come before those
    #[arg(long, default_value_t = 5)]
    warm_up: u32,
    /// What to time
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "leet,playwright,axe,rules,lookup,report,desktop"
    )]
    tools: Vec<Tool>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Tool {
    /// A step of `leet run`, with the default rules
    Leet,
    /// Playwright's click, with no checks
    Playwright,
    /// Playwright's click, then eight rules of axe-core
    Axe,
    /// LEET with 1,000 user rules beside 10, and a probe with an undo on a long session beside a short one
    Rules,
    /// Finding a renamed button by similarity, beside a frame
    Lookup,
    /// Writing and opening the report of 2,000 steps with 5,000 findings
    Report,
    /// A step on desktop apps, and their first snapshot, beside dogtail and pyatspi
    Desktop,
}

/// What every tool is asked to do.
struct Trial<'a> {
    browser: &'a Path,
    origin: &'a str,
    page: Page,
    warm_up: usize,
    steps: usize,
    /// How many rules a rule file adds for LEET.
    user_rules: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let wants = |tool| options.tools.contains(&tool);
    // Found here, so that every tool drives the same one.
    let browser = leet_web::find_browser()?;
    let leet = wants(Tool::Leet).then(Leet::build).transpose()?;
    let playwright = |tool, checks| wants(tool).then(|| Playwright::install(checks)).transpose();
    let bare = playwright(Tool::Playwright, Checks::None)?;
    let axe = playwright(Tool::Axe, Checks::Axe)?;

    if [Tool::Leet, Tool::Playwright, Tool::Axe].into_iter().any(wants) {
        compare(options, &browser, [&bare, &axe], &leet)?;
    }
    if wants(Tool::Rules) {
        rules::run(options, &browser)?;
    }
    if wants(Tool::Lookup) {
        lookup::run(options, &browser)?;
    }
    if wants(Tool::Report) {
        report::run(&browser)?;
    }
    if wants(Tool::Desktop) { desktop::run(options) } else { Ok(()) }
}

fn compare(
    options: &Options,
    browser: &Path,
    [bare, axe]: [&Option<Playwright>; 2],
    leet: &Option<Leet>,
) -> Result<()> {
    println!("{}", table::heading(options.steps, options.warm_up));
    for &kind in &options.kinds {
        for &size in &options.sizes {
            let page = Page { kind, elements: size as usize };
            let server = Server::start(page)?;
            let trial = Trial {
                browser,
                origin: server.origin(),
                page,
                warm_up: options.warm_up as usize,
                steps: options.steps as usize,
                user_rules: 0,
            };
            let row = Row {
                page,
                leet: leet.as_ref().map(|tool| tool.time(&trial)).transpose()?,
                bare: bare.as_ref().map(|tool| tool.time(&trial)).transpose()?,
                axe: axe.as_ref().map(|tool| tool.time(&trial)).transpose()?,
            };
            println!("{row}");
        }
    }
    Ok(())
}
