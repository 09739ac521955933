//! `cargo xtask suite`: whether a large suite gives the same results each time, here and on a grid.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use crate::app::{free_port, random_password};
use crate::bench::measure;
use crate::{Django, Grid, Swagger, paths, wait_for};

#[derive(Args)]
pub struct Options {
    #[arg(long, value_delimiter = ',', default_value = "repeat,grid,long")]
    parts: Vec<Part>,
    /// How many sessions are repeated. A grid gets a tenth of them
    #[arg(long, default_value_t = 200)]
    sessions: usize,
    /// Of the long session
    #[arg(long, default_value_t = 10_000)]
    steps: usize,
    /// Use this executable, and build none
    #[arg(long, value_name = "FILE")]
    leet: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Three runs with two jobs, on Django admin, Swagger UI and two desktop apps
    Repeat,
    /// The web sessions on a hub with two nodes, and again with one node killed
    Grid,
    /// LEET's memory over one long session on Swagger UI
    Long,
}

struct Bench {
    leet: PathBuf,
    folder: tempfile::TempDir,
    password: String,
    /// One for each job, on ports that differ in their last digit.
    libraries: Vec<Django>,
    catalog: Swagger,
}

pub fn run(options: &Options) -> Result<()> {
    let (folder, password, tens) =
        (tempfile::tempdir()?, random_password()?, free_port()? / 10 * 10);
    let library = |job: u16| {
        Django::start(&folder.path().join(format!("data-{job}")), Some(tens + job), &password)
    };
    let bench = Bench {
        leet: crate::trial::executable(options.leet.as_deref())?,
        libraries: vec![library(1)?, library(2)?],
        catalog: Swagger::start(Swagger::OLD, 0, None)?,
        folder,
        password,
    };
    options.parts.iter().try_for_each(|part| match part {
        Part::Repeat => bench.repeat(options.sessions),
        Part::Grid => bench.on_grid(options.sessions / 10),
        Part::Long => bench.long(options.steps),
    })
}

/// What must be the same each time.
fn gist(session: &Value) -> Value {
    let each = |list: &str, keys: [&str; 3]| {
        let items = session[list].as_array().into_iter().flatten();
        Value::from_iter(items.map(|item| Value::from_iter(keys.map(|key| item[key].clone()))))
    };
    json!([
        session["script"],
        session["outcome"],
        each("steps", ["line", "text", "outcome"]),
        each("findings", ["rule", "key", "lines"])
    ])
}

fn compare(ones: &[Value], others: &[Value]) -> Result<()> {
    let unlike =
        Vec::from_iter(ones.iter().zip(others).filter(|(one, other)| gist(one) != gist(other)));
    unlike.iter().for_each(|(one, other)| {
        eprintln!("{}\n{}\n{} {}", gist(one), gist(other), one["problems"], other["problems"])
    });
    ensure!(unlike.is_empty() && ones.len() == others.len(), "{} sessions differ", unlike.len());
    Ok(())
}

impl Bench {
    /// Makes so many scripts of an example, which end after different steps.
    fn write(&self, kind: &str, example: &str, count: usize) -> Result<()> {
        let (folder, example) =
            (self.folder.path().join(kind), paths::root().join("examples").join(example));
        fs::create_dir_all(&folder)?;
        let text = fs::read_to_string(&example)?;
        let (settings, steps) = text.split_once("\n\n").context("the example has no steps")?;
        let steps = Vec::from_iter(steps.lines());
        for number in 0..count {
            let script = format!(
                "{settings}\n\n{}\n",
                steps[..steps.len() - number * 11 % steps.len()].join("\n")
            );
            let name = example.file_stem().unwrap_or_default().display();
            fs::write(folder.join(format!("{name}-{number:03}.leet")), script)?;
        }
        Ok(())
    }

    fn command(&self, kind: &str) -> Command {
        let mut leet = Command::new(&self.leet);
        leet.args(["run", kind, "--jobs", "2", "--json", "results.json", "--out", "run"])
            .current_dir(&self.folder);
        leet.envs(
            [Django::PASSWORD_VARIABLE, Swagger::PASSWORD_VARIABLE]
                .map(|name| (name, &self.password)),
        );
        if kind.ends_with("library") {
            let (address, reset) = (self.libraries[0].url(), self.libraries[0].reset_command());
            leet.args(["--base-url", &format!("{}{{job}}", &address[..address.len() - 1])]);
            leet.args(["--reset", &reset.replace("data-1", "data-{job}")]);
        } else {
            leet.args(["--base-url", &self.catalog.url()]);
        }
        leet
    }

    fn sessions(&self, leet: &mut Command) -> Result<(Vec<Value>, f64)> {
        let (_, finished) = measure::watch(leet)?;
        let mut results: Value =
            serde_json::from_slice(&fs::read(self.folder.path().join("results.json"))?)?;
        Ok((serde_json::from_value(results["sessions"].take())?, finished.wall_ms / 1000.0))
    }

    fn run_all(&self, kinds: &[&str], options: &[&str], title: &str) -> Result<Vec<Value>> {
        let (mut all, mut seconds) = (Vec::new(), 0.0);
        for kind in kinds {
            let (sessions, time) = self.sessions(self.command(kind).args(options))?;
            all.extend(sessions);
            seconds += time;
        }
        let count = |list: &str| {
            all.iter().map(|session| session[list].as_array().map_or(0, Vec::len)).sum::<usize>()
        };
        let passed = all.iter().filter(|session| session["outcome"] == "passed").count();
        println!(
            "{title}: {} sessions, {passed} passed, {} steps, {} findings, {seconds:.0} s",
            all.len(),
            count("steps"),
            count("findings")
        );
        let ended = all.iter().find(|session| session["problems"] != json!([]));
        ensure!(
            ended.is_none(),
            "a session did not run to its end: {}",
            ended.unwrap_or_default()["problems"]
        );
        Ok(all)
    }

    fn repeat(&self, sessions: usize) -> Result<()> {
        self.write("library", "django/library.leet", sessions * 4 / 10)?;
        self.write("others", "upgrade/catalog.leet", sessions * 3 / 10)?;
        self.write("others", "desktop/galculator.leet", sessions * 2 / 10)?;
        self.write("others", "desktop/kcalc.leet", sessions / 10)?;
        let run = |number| self.run_all(&["library", "others"], &[], &format!("Run {number}"));
        let first = run(1)?;
        (2..=3).try_for_each(|number| compare(&first, &run(number)?))?;
        println!("Each run had the same outcomes, steps and findings.");
        Ok(())
    }

    fn on_grid(&self, sessions: usize) -> Result<()> {
        let kinds = ["grid-library", "grid-catalog"];
        self.write(kinds[0], "django/library.leet", sessions / 2)?;
        self.write(kinds[1], "upgrade/catalog.leet", sessions / 2)?;
        let (here, grid) = (self.run_all(&kinds, &[], "Here")?, Grid::start(2)?);
        let options = ["--grid", &grid.address];
        compare(&here, &self.run_all(&kinds, &options, "On the grid")?)?;
        grid.await_release()?;

        let (hurt, _) = std::thread::scope(|scope| {
            let running = scope.spawn(|| self.sessions(self.command(kinds[0]).args(options)));
            wait_for("both nodes to be busy", || {
                (grid.busy_nodes().ok()?.len() == 2).then_some(())
            })?;
            std::thread::sleep(Duration::from_secs(3));
            grid.kill_node(0)?;
            running.join().ok().context("the run has panicked")?
        })?;
        let (lost, kept): (Vec<_>, Vec<_>) =
            here.into_iter().zip(hurt).partition(|(_, hurt)| hurt["outcome"] == "error");
        lost.iter().for_each(|(_, hurt)| {
            println!("Lost with the node: {}", hurt["problems"][0]["message"])
        });
        let (here, hurt): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
        compare(&here, &hurt)?;
        ensure!(lost.len() == 1, "{} sessions were lost with a node that had one", lost.len());
        println!("The other {} had the same results as here.", hurt.len());
        Ok(())
    }

    /// Each round builds a part of the page anew, and every 500 steps the whole page is.
    fn long(&self, steps: usize) -> Result<()> {
        let round = |number: usize| match number % 500 {
            0 => "open \"/\"".to_owned(),
            _ => "click button \"get \u{200b}/books\"".to_owned(),
        };
        let script = format!(
            "app web \"{}\"\n{}\n",
            self.catalog.url(),
            Vec::from_iter((0..steps).map(round)).join("\n")
        );
        fs::write(self.folder.path().join("long.leet"), script)?;
        let (output, finished) = measure::watch(&mut self.command("long.leet"))?;
        ensure!(
            finished.stdout.contains(&format!("({steps} steps")),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let peaks = &finished.peaks_kib;
        let at = |percent: usize| peaks[(peaks.len() - 1) * percent / 100] / 1024;
        let shown =
            [10, 25, 50, 75, 90, 100].map(|percent| format!("{} MiB at {percent}%", at(percent)));
        println!(
            "{steps} steps in {:.0} s; the peak so far was {}",
            finished.wall_ms / 1000.0,
            shown.join(", ")
        );
        ensure!(at(100) < 143, "that is over 150 MB");
        Ok(())
    }
}
