//! How long a tester's input takes to reach a page while it is recorded.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use regex::Regex;

use super::Options;
use super::measure::median;
use super::page::{Kind, Page};
use super::server::Server;
use crate::{Desktop, Hand};

const CLICKS: usize = 9;
const TYPED: &str = "teas and pots";

pub fn run(options: &Options, leet: &Path) -> Result<()> {
    println!("\n| Elements | A press reaches the page in | A key |\n|---:|---:|---:|");
    for elements in options.sizes.iter().map(|size| *size as usize) {
        let (page, folder) = (Page { kind: Kind::Table, elements }, tempfile::tempdir()?);
        let (server, desktop) = (Server::start(page)?, Desktop::start()?);
        let address = format!("{}{}?delays", server.origin(), page.path());
        let hand =
            Hand::record(&desktop, desktop.command(leet), folder.path(), &address, "a.leet")?;
        for target in [r#"button "Add one""#, r#"button "Shift all""#].iter().cycle().take(CLICKS) {
            hand.click(target)?;
        }
        hand.point_at(r#"textbox "Note""#)?;
        hand.xdotool(&["click", "1", "sleep", "0.5", "type", "--delay", "150", TYPED])?;
        hand.until_script_ends_with(&format!("{TYPED:?}"))?;
        hand.finish()?;
        let log = fs::read_to_string(folder.path().join(Hand::RUN).join(leet_run::LOG_FILE))?;
        let delay = |event: &str| {
            let told = Regex::new(&format!(r"{event} after ([\d.]+)"))?;
            let all: Vec<f64> =
                told.captures_iter(&log).flat_map(|found| found[1].parse()).collect();
            ensure!(all.len() >= CLICKS, "the page told of {} {event} events", all.len());
            Ok(median(all))
        };
        println!("| {elements} | {:.1} ms | {:.1} ms |", delay("pointerdown")?, delay("keydown")?);
    }
    Ok(())
}
