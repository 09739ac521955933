//! `cargo xtask bench`: LEET's speed, as ratios to its peers in the same run.

mod commands;
pub mod desktop;
mod goals;
mod leet;
pub mod lookup;
pub(crate) mod measure;
mod page;
mod playwright;
mod recording;
mod report;
mod rules;
mod server;
mod sessions;
mod table;
mod work;

use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};

use goals::Goals;
use leet::Leet;
use page::{Kind, Page};
use playwright::{Checks, Playwright};
use server::Server;
use table::Row;
use work::Work;

/// Roughly.
const DOCS_ELEMENTS: u32 = 16_000;

#[derive(Args)]
pub struct Options {
    /// The kinds of page
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "table,cards,frames,shadows,tree,react,animated,docs"
    )]
    kinds: Vec<Kind>,
    /// The kinds of step. All but a click are timed on the first kind of page alone, a fifth as often
    #[arg(long, value_delimiter = ',', default_value = "click,shift,scroll,navigate,type")]
    work: Vec<Work>,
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
        default_value = "leet,playwright,axe,django,short,desktop,exploring,rules,lookup,report,recording,commands"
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
    /// A whole session on Django admin, beside Playwright bare and with axe-core's default rules
    Django,
    /// 100 short sessions, beside Playwright Test
    Short,
    /// States a second in exploring, beside Bombadil
    Exploring,
    /// The delay that recording adds to a tester's input
    Recording,
    /// The other commands, on small and large input
    Commands,
}

/// What every tool is asked to do.
struct Trial<'a> {
    browser: &'a Path,
    origin: &'a str,
    page: Page,
    work: Work,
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

    let (mut goals, built) = (Goals::new(), crate::release::build()?);
    if [Tool::Leet, Tool::Playwright, Tool::Axe].into_iter().any(wants) {
        compare(options, &browser, [&bare, &axe], &leet, &mut goals)?;
    }
    for tool in &options.tools {
        match tool {
            Tool::Leet | Tool::Playwright | Tool::Axe => {}
            Tool::Rules => rules::run(options, &browser)?,
            Tool::Lookup => lookup::run(options, &browser)?,
            Tool::Report => report::run(&browser)?,
            Tool::Desktop => desktop::run(options, &mut goals)?,
            Tool::Django => Playwright::install(Checks::Axe)
                .and_then(|_| sessions::django(&built, &browser, &mut goals))?,
            Tool::Short => sessions::short(&built, &browser, &mut goals)?,
            Tool::Recording => recording::run(options, &built)?,
            Tool::Commands => commands::run(&built, &browser)?,
            Tool::Exploring => {
                for (app, ratio) in crate::study::pace(&built)? {
                    goals.note("States a second in exploring", "Bombadil", 4.0, ratio, app);
                }
            }
        }
    }
    goals.print();
    Ok(())
}

fn compare(
    options: &Options,
    browser: &Path,
    [bare, axe]: [&Option<Playwright>; 2],
    leet: &Option<Leet>,
    goals: &mut Goals,
) -> Result<()> {
    println!("{}", table::heading(options.steps, options.warm_up));
    let sizes = |kind| if kind == Kind::Docs { vec![DOCS_ELEMENTS] } else { options.sizes.clone() };
    let pages = |work| {
        let kinds = options.kinds.iter().take(if work == Work::Click { usize::MAX } else { 1 });
        kinds.flat_map(move |&kind| {
            sizes(kind).into_iter().map(move |size| (work, Page { kind, elements: size as usize }))
        })
    };
    for (work, page) in options.work.iter().copied().flat_map(pages) {
        let (server, share) = (Server::start(page)?, if work == Work::Click { 1 } else { 5 });
        let [warm_up, steps] =
            [options.warm_up, options.steps].map(|count| count.div_ceil(share) as usize);
        let trial =
            Trial { browser, origin: server.origin(), page, work, warm_up, steps, user_rules: 0 };
        let row = Row {
            work,
            page,
            leet: leet.as_ref().map(|tool| tool.time(&trial)).transpose()?,
            bare: bare.as_ref().map(|tool| tool.time(&trial)).transpose()?,
            axe: axe.as_ref().map(|tool| tool.time(&trial)).transpose()?,
        };
        println!("{row}");
        row.judge(goals);
    }
    Ok(())
}
