//! Records the sessions in `examples/desktop` afresh from real X input, and replays each recording.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use leet_script::{AppKind, Item};

use crate::{Desktop, Hand, paths};

pub const SESSIONS: [&str; 7] =
    ["galculator", "gnome-calculator", "kcalc", "orders", "gallery", "gramps", "two-apps"];
const SECRET: &str = "Tr0ub4dor&3";

fn examples() -> PathBuf {
    paths::root().join("examples/desktop")
}

/// One of the examples, as a hand has recorded it again.
pub struct Recording<'a> {
    leet: &'a Path,
    pub script: PathBuf,
    example: String,
}

impl<'a> Recording<'a> {
    pub fn make(leet: &'a Path, name: &str, folder: &'a Path) -> Result<Self> {
        let file = format!("{name}.leet");
        let example = fs::read_to_string(examples().join(&file))?;
        // The examples' commands and homes are given from their own folder.
        for entry in fs::read_dir(examples())?.flatten().filter(|entry| entry.path().is_dir()) {
            std::os::unix::fs::symlink(entry.path(), folder.join(entry.file_name()))?;
        }
        let parsed = leet_script::parse(&example).ok().context("the example does not parse")?;
        let options = parsed.items().filter_map(|(_, item)| match item {
            Item::App(app) if app.kind == AppKind::Desktop => Some(format!("--app={}", app.start)),
            Item::Home(home) => Some(format!("--home={home}")),
            _ => None,
        });
        let desktop = Desktop::start()?;
        let hand = Hand::start(
            &desktop,
            desktop.command(leet),
            folder,
            &options.collect::<Vec<_>>(),
            &file,
        )?;
        hand.act_out(&example, SECRET)?;
        hand.until_settled()?;
        let status = hand.finish()?;
        ensure!(status.success(), "the recorder ended with {status}");
        Ok(Self { leet, script: folder.join(file), example })
    }

    /// The actions of the recording, and those of its example.
    pub fn steps(&self) -> Result<[Vec<String>; 2]> {
        let actions = |text: &str| {
            let lines = text.lines().skip_while(|line| !line.is_empty());
            let is_step = |line: &&str| !line.is_empty() && !line.starts_with("expect");
            lines.filter(is_step).map(str::to_owned).collect()
        };
        Ok([actions(&fs::read_to_string(&self.script)?), actions(&self.example)])
    }

    /// Fails unless the replay passes and ends as the recording did.
    pub fn replay(&self, options: &[&str]) -> Result<()> {
        super::replay::alike(self.leet, &self.script, options, SECRET)
    }
}

/// Prints a row for each session, and tells whether all replays were alike.
pub fn run(leet: &Path, sessions: &[String], replays: u32, keep: Option<&Path>) -> Result<bool> {
    let mut is_reliable = true;
    println!("| Session | Steps | As the example | Replays alike |\n|---|---:|---|---:|");
    for name in sessions {
        let folder = tempfile::tempdir()?;
        let recording = Recording::make(leet, name, folder.path())?;
        if let Some(keep) = keep {
            fs::copy(&recording.script, keep.join(format!("{name}.leet")))?;
        }
        let failures = (0..replays).filter_map(|_| recording.replay(&[]).err());
        let alike = replays as usize - failures.inspect(|error| eprintln!("{error:#}")).count();
        let [steps, example] = recording.steps()?;
        println!(
            "| {name} | {} | {} | {alike} of {replays} |",
            steps.len(),
            if steps == example { "yes" } else { "NO" }
        );
        is_reliable &= alike == replays as usize;
    }
    Ok(is_reliable)
}
