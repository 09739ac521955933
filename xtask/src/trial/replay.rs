//! Replays a recording, and compares the state that it ends in.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use leet_model::{Snapshot, States};

use crate::hand::{Hand, last_snapshot};

const DIFFERENCES_SHOWN: usize = 8;

/// Fails unless the replay passes and ends as the recording beside the script did. Each variable is `secret`.
pub fn alike(leet: &Path, script: &Path, options: &[&str], secret: &str) -> Result<()> {
    let folder = script.parent().context("a script lies in a folder")?;
    let run = folder.join("replayed-run");
    let _ = fs::remove_dir_all(&run);
    let mut replay = Command::new(leet);
    replay.arg("run").arg(script).args(["--no-heal", "--out"]).arg(&run).args(options);
    let parsed = leet_script::parse(&fs::read_to_string(script)?).unwrap_or_default();
    replay
        .envs(parsed.lines.iter().flat_map(|line| &line.variables).map(|(name, _)| (name, secret)));
    crate::command::output(replay.current_dir(folder).env_remove("DISPLAY"))?;
    let [recorded, replayed] = [folder.join(Hand::RUN), run].map(|run| sight(&last_snapshot(&run)));
    if recorded == replayed {
        return Ok(());
    }
    let same = recorded.iter().zip(&replayed).take_while(|(one, other)| one == other).count();
    let [recorded, replayed] = [&recorded, &replayed]
        .map(|all| Vec::from_iter(all.iter().skip(same).take(DIFFERENCES_SHOWN)));
    bail!(
        "after {same} equal texts, the recording ended with\n{recorded:?}\nand the replay with\n{replayed:?}"
    )
}

/// The texts, values and marks that show. A time of day says nothing.
pub fn sight(snapshot: &Snapshot) -> Vec<String> {
    let shown = snapshot.widgets().filter(|widget| widget.is(States::RENDERED));
    let texts = shown.flat_map(|widget| {
        let runs = widget.data().runs.iter().map(|run| run.1.clone());
        let marks = [(States::CHECKED, "✓"), (States::SELECTED, "•")].into_iter();
        let marks =
            marks.filter(move |(state, _)| widget.is(*state)).map(|(_, mark)| mark.to_owned());
        runs.chain(widget.value.clone()).chain(marks)
    });
    let is_time = |text: &str| {
        text.as_bytes()
            .windows(4)
            .any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']))
    };
    // A live region repeats itself by adding a space with no width.
    let texts = texts.map(|text| text.replace('\u{200b}', ""));
    texts.filter(|text| !is_time(text) && !text.trim().is_empty()).collect()
}
