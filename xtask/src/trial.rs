//! `cargo xtask trial`: whether a fresh recording on a real app replays, time after time.

pub mod components;
pub mod desktop;
pub mod random;
mod replay;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;

use crate::{Components, Desktop, Django, Hand, app, release};

pub const SCRIPT: &str = "library.leet";

#[derive(Args)]
pub struct Options {
    /// How many times to replay the recording
    #[arg(long, default_value_t = 20)]
    replays: u32,
    /// The port for the app, which the script will name; 0 takes any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// In place of Django admin, record these of the sessions in `examples/desktop`, or all
    #[arg(long, value_delimiter = ',', num_args = 0.., default_missing_values = desktop::SESSIONS, conflicts_with = "port")]
    desktop: Vec<String>,
    /// Or the sessions on these pages of component libraries, or all
    #[arg(long, value_delimiter = ',', num_args = 0.., default_missing_values = Components::PAGES, conflicts_with_all = ["port", "desktop"])]
    components: Vec<String>,
    /// Keep every core busy during the replays of those
    #[arg(long, requires = "components")]
    load: bool,
    /// Use this executable, and build none
    #[arg(long, value_name = "FILE")]
    leet: Option<PathBuf>,
    /// Copy the recorded script here; with --desktop, a folder
    #[arg(long, value_name = "PATH")]
    keep: Option<PathBuf>,
}

pub(crate) fn executable(given: Option<&Path>) -> Result<PathBuf> {
    given.map_or_else(release::build, |leet| Ok(leet.canonicalize()?))
}

pub fn run(options: &Options) -> Result<()> {
    let leet = executable(options.leet.as_deref())?;
    if !options.desktop.is_empty() {
        let is_reliable =
            desktop::run(&leet, &options.desktop, options.replays, options.keep.as_deref())?;
        ensure!(is_reliable, "a recording does not replay reliably");
        return Ok(());
    }
    if !options.components.is_empty() {
        return components::run(&leet, &options.components, options.replays, options.load);
    }
    let folder = tempfile::tempdir()?;
    let password = app::random_password()?;
    let app = Django::start(&folder.path().join("data"), Some(options.port), &password)?;
    record(&leet, &app, &password, folder.path())?;
    print!("{}", fs::read_to_string(folder.path().join(Hand::TERMINAL))?);
    if let Some(keep) = &options.keep {
        fs::copy(folder.path().join(SCRIPT), keep)?;
    }

    let recorded = app.dump()?;
    let mut alike = 0;
    for number in 1..=options.replays {
        let mut replay = Command::new(&leet);
        replay.args(["run", SCRIPT, "--reset", &app.reset_command()]).current_dir(&folder);
        let output = replay.env(Django::PASSWORD_VARIABLE, &password).output()?;
        let same_data = app.dump()? == recorded;
        println!(
            "replay {number}: {}, {} data",
            output.status,
            if same_data { "the same" } else { "OTHER" }
        );
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        alike += u32::from(output.status.success() && same_data);
    }
    println!(
        "{alike} of {} replays passed and left the database as the recording did",
        options.replays
    );
    ensure!(alike == options.replays, "the recording does not replay reliably");
    Ok(())
}

fn log_in(hand: &Hand<'_>, password: &str) -> Result<()> {
    hand.fill(r#"textbox "Username:""#, Django::USER)?;
    hand.fill(r#"textbox "Password:""#, password)?;
    hand.click(r#"button "Log in""#)
}

/// How each session on Django admin opens: log in, search, act on two rows, and filter.
pub(crate) fn browse(hand: &Hand<'_>, password: &str) -> Result<()> {
    log_in(hand, password)?;
    hand.click(r#"link "Books""#)?;
    hand.fill(r#"textbox "Search""#, "wells")?;
    hand.press("Return")?;
    hand.click(r#"checkbox in row "The Time Machine""#)?;
    hand.click(r#"checkbox in row "The Invisible Man""#)?;
    hand.select(r#"combobox "Action:""#, "Mark out")?;
    hand.click(r#"button "Go""#)?;
    hand.click(r#"link "30 total""#)?;
    hand.click(r#"link "Gothic""#)?;
    hand.click(r#"link "Yes""#)?;
    hand.press("alt+Left")
}

/// Records a librarian's session as [`SCRIPT`] in `folder`: log in, search, filter, add, edit, delete.
pub fn record(leet: &Path, app: &Django, password: &str, folder: &Path) -> Result<()> {
    let desktop = Desktop::start()?;
    let hand = Hand::record(
        &desktop,
        desktop.command(leet),
        folder,
        &format!("{}/admin/", app.url()),
        SCRIPT,
    )?;
    browse(&hand, password)?;

    hand.click(r#"link /^add book$/i"#)?;
    hand.fill(r#"textbox "Title:""#, "Northanger Abbey")?;
    hand.select(r#"combobox "Author:""#, "Jane")?;
    hand.select(r#"combobox "Genre:""#, "Gothic")?;
    hand.fill(r#"spinbutton "Price:""#, "7.50")?;
    hand.fill(r#"textbox "Published:""#, "1817-12-20")?;
    hand.fill(r#"textbox "Summary:""#, "Catherine reads too many \"horrid\" novels.")?;
    hand.click(r#"button "Save""#)?;

    hand.click(r#"link "Dracula""#)?;
    hand.fill(r#"spinbutton "Price:""#, "9.99")?;
    hand.click(r#"label "In stock""#)?;
    hand.click(r#"button "Save and continue editing""#)?;
    hand.click(r#"link /^history$/i"#)?;
    hand.click(r#"link "Books" in navigation "Breadcrumbs""#)?;

    hand.fill(r#"textbox "Search""#, "kidnapped")?;
    hand.click(r#"button "Search""#)?;
    hand.click(r#"link "Kidnapped""#)?;
    hand.click(r#"link "Delete""#)?;
    hand.click(r#"button "Yes, I’m sure""#)?;
    hand.click(r#"button /^log out$/i"#)?;
    let status = hand.finish()?;
    ensure!(status.success(), "the recorder ended with {status}");
    Ok(())
}
