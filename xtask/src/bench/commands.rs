//! The other commands that people wait for, each on a usual input and one ten times as large.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::measure;
use super::page::{Kind, Page};
use super::server::Server;

const STEPS: [usize; 2] = [100, 1_000];
const COMMANDS: [(&str, &str); 10] = [
    ("Start, with one step", "run one.leet --out first"),
    ("A session", "run session.leet --out run"),
    ("The same with coverage", "run session.leet --lcov lcov.info --out covered"),
    ("`leet repair --write`", "repair session.leet --write --out repaired"),
    (
        "`leet shrink`, to two steps",
        "shrink faulty.leet --allow-writes --rules note.ts --out shrunk",
    ),
    ("`leet check`", "check run --out checked"),
    (
        "`leet report`, in each format",
        "report run --out merged --html r.html --json r.json --junit r.xml --sarif r.sarif",
    ),
    ("`leet import`, of 20 times as many steps", "import recording.json -o imported.leet"),
    ("`leet fmt` of that", "fmt imported.leet"),
    ("`leet export` of that", "export imported.leet --to playwright -o exported.ts"),
];

pub fn run(leet: &Path, browser: &Path) -> Result<()> {
    let page = Page { kind: Kind::Table, elements: 2_000 };
    let server = Server::start(page)?;
    let time = |steps: usize| {
        let (folder, address) =
            (tempfile::tempdir()?, format!("{}{}", server.origin(), page.path()));
        let app = format!("app web {address:?}\nopen {address:?}\n");
        let click = |number| json!({ "type": "click", "selectors": [[format!("#item-{number}")]], "offsetX": 1, "offsetY": 1 });
        let recorded = [json!({ "type": "navigate", "url": address })]
            .into_iter()
            .chain((0..steps * 20).map(click));
        fs::write(
            folder.path().join("recording.json"),
            json!({ "steps": Vec::from_iter(recorded) }).to_string(),
        )?;
        fs::write(folder.path().join("one.leet"), &app)?;
        let session = app + &"click button \"Add one\"\n".repeat(steps);
        fs::write(folder.path().join("session.leet"), &session)?;
        fs::write(folder.path().join("faulty.leet"), session + "type textbox \"Note\" \"x\"")?;
        fs::write(folder.path().join("note.ts"), include_str!("../../bench/note.ts"))?;
        let each = |(_, words): &(&str, &str)| {
            let mut command = Command::new(leet);
            Ok(measure::run(
                command.args(words.split(' ')).env("LEET_BROWSER", browser).current_dir(&folder),
            )?
            .wall_ms)
        };
        COMMANDS.iter().map(each).collect::<Result<Vec<_>>>()
    };
    let (small, large) = (time(STEPS[0])?, time(STEPS[1])?);
    println!(
        "\n| Command | {} steps | {} steps | Large ÷ small |\n|---|---:|---:|---:|",
        STEPS[0], STEPS[1]
    );
    for (((name, _), small), large) in COMMANDS.iter().zip(small).zip(large) {
        println!("| {name} | {small:.0} ms | {large:.0} ms | {:.1}× |", large / small);
    }
    Ok(())
}
