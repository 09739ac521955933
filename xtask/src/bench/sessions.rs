//! Whole commands, from their start to their exit, beside Playwright with the same steps as `leet export` writes them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::goals::Goals;
use super::measure::{self, median};
use super::page::{Kind, Page};
use super::server::Server;
use crate::app::{npm, random_password};
use crate::{Django, command, paths};

const ROUNDS: usize = 3;
const SHORT_SESSIONS: usize = 100;
const JOBS: &str = "2";

fn export(leet: &Path, script: &Path, to: &Path) -> Result<()> {
    command::output(
        Command::new(leet).arg("export").arg(script).args(["--to", "playwright", "-o"]).arg(to),
    )
    .map(drop)
}

pub fn django(leet: &Path, browser: &Path, goals: &mut Goals) -> Result<()> {
    let (folder, password) = (tempfile::tempdir()?, random_password()?);
    let app = Django::start(&folder.path().join("data"), None, &password)?;
    let (script, test) =
        (paths::root().join("examples/django/library.leet"), folder.path().join("library.ts"));
    export(leet, &script, &test)?;
    let mut tools = [Command::new(leet), Command::new("node"), Command::new("node")];
    tools[0].arg("run").arg(&script).args(["--base-url", &app.url()]).env("LEET_BROWSER", browser);
    for node in &mut tools[1..] {
        node.arg(paths::root().join("xtask/bench/session.js"))
            .arg(browser)
            .arg(app.url())
            .arg(&test);
    }
    tools[2].arg("--axe");
    let (mut times, mut data) = ([const { Vec::new() }; 3], None);
    for _ in 0..ROUNDS {
        for (tool, times) in tools.iter_mut().zip(&mut times) {
            app.reset()?;
            times.push(
                measure::run(tool.env(Django::PASSWORD_VARIABLE, &password).current_dir(&folder))?
                    .wall_ms
                    / 1000.0,
            );
            let left = app.dump()?;
            ensure!(
                *data.get_or_insert(left.clone()) == left,
                "the tools have left different data"
            );
        }
    }
    let [own, bare, axe] = times.map(median);
    println!(
        "\nA Django admin session: LEET {own:.1} s, Playwright {bare:.1} s, with axe-core's default rules {axe:.1} s"
    );
    let work = "A whole Django admin session";
    goals.note(work, "Playwright with axe-core's default rules", 4.0, axe / own, "Django");
    goals.note(work, "Playwright bare", 1.0, bare / own, "Django");
    Ok(())
}

pub fn short(leet: &Path, browser: &Path, goals: &mut Goals) -> Result<()> {
    let (folder, page) = (tempfile::tempdir()?, Page { kind: Kind::Table, elements: 200 });
    let (server, at) = (Server::start(page)?, |name: &str| folder.path().join(name));
    for number in 0..SHORT_SESSIONS {
        let (script, item) = (at(&format!("{number}.leet")), number % 20 + 1);
        let steps = format!(
            "check checkbox \"Choose item {item}\"\nclick button \"Add one\"\nexpect status \"Count\" text \"1\""
        );
        fs::write(
            &script,
            format!("app web {:?}\nopen {:?}\n{steps}", server.origin(), page.path()),
        )?;
        export(leet, &script, &script.with_extension("spec.js"))?;
    }
    let package = npm::install("@playwright/test", "1.66.1")?;
    std::os::unix::fs::symlink(package.join("../.."), at("node_modules"))?;
    let settings = json!({ "use": { "launchOptions": { "executablePath": browser } } });
    fs::write(at("playwright.config.js"), format!("module.exports = {settings};"))?;
    let seconds = |command: &mut Command| {
        measure::run(command.current_dir(&folder)).map(|run| run.wall_ms / 1000.0)
    };
    let own = seconds(
        Command::new(leet).args(["run", ".", "--jobs", JOBS]).env("LEET_BROWSER", browser),
    )?;
    let peer = seconds(Command::new("node").arg(package.join("cli.js")).args([
        "test",
        "--workers",
        JOBS,
    ]))?;
    println!(
        "\n{SHORT_SESSIONS} sessions of four steps, {JOBS} at once: LEET {own:.1} s, Playwright Test {peer:.1} s"
    );
    goals.note(
        "100 short sessions",
        "Playwright Test, with as many workers",
        2.0,
        peer / own,
        "a table",
    );
    Ok(())
}
