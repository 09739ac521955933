mod panel;
mod recording;
mod site;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use panel::Panel;
pub use recording::{Recording, round_trip};
use rustix::process::Pid;
use serde_json::Value;
pub use site::Site;
use tempfile::TempDir;
use xtask::{Desktop, Hand};

pub const LEET: &str = env!("CARGO_BIN_EXE_leet");
pub const SCRIPT: &str = "test.leet";

pub fn rule_file(name: &str) -> String {
    format!("{}/tests/rules/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn example(name: &str) -> String {
    format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// What another program prints, which must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [said, complaints] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{said}{complaints}");
    said
}

/// A folder to work in, a site to test, and a temporary folder that only this test's LEET uses.
pub struct Bench {
    pub site: Site,
    pub variables: Vec<(&'static str, String)>,
    folder: TempDir,
    temporary: TempDir,
}

pub struct Ran {
    pub code: i32,
    /// Standard output, then standard error.
    pub said: String,
    pub json: Value,
}

impl Bench {
    pub fn new() -> Self {
        let (folder, temporary) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir_in("/tmp").unwrap());
        Self { site: Site::start(), variables: Vec::new(), folder, temporary }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(&self.folder).env("TMPDIR", self.temporary.path()).env("NO_COLOR", "1");
        command.env_remove("GITHUB_ACTIONS").envs(self.variables.clone());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.prepare(Command::new(LEET));
        command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn leet(&self, arguments: &[&str]) -> Ran {
        self.meanwhile(self.command(arguments), |_| {})
    }

    /// Runs all scripts in the folder.
    pub fn suite(&self, options: &[&str]) -> Command {
        self.command(&[&["run", ".", "--json", "results.json"], options].concat())
    }

    pub fn run_suite(&self, options: &[&str]) -> Ran {
        self.meanwhile(self.suite(options), |_| {})
    }

    /// `interfere` is called once the command has been started.
    pub fn meanwhile(&self, mut command: Command, interfere: impl FnOnce(Pid)) -> Ran {
        let _ = fs::remove_file(self.path("results.json"));
        let running = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        interfere(Pid::from_child(&running));
        let output = running.wait_with_output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let json = serde_json::from_slice(&fs::read(self.path("results.json")).unwrap_or_default());
        Ran { code: output.status.code().unwrap(), said, json: json.unwrap_or_default() }
    }

    /// Writes a script for the site. Its steps start on line 2.
    pub fn write(&self, name: &str, steps: &str) {
        let steps: Vec<_> = steps.trim().lines().map(str::trim).collect();
        fs::write(
            self.path(name),
            format!("app web \"{}\"\n{}\n", self.site.address, steps.join("\n")),
        )
        .unwrap();
    }

    pub fn append(&self, step: &str) {
        fs::write(self.path(SCRIPT), self.read(SCRIPT) + step + "\n").unwrap();
    }

    pub fn run(&self, steps: &str, options: &[&str]) -> Ran {
        self.write(SCRIPT, steps);
        self.replay(options)
    }

    pub fn replay(&self, options: &[&str]) -> Ran {
        self.leet(&[&["run", SCRIPT, "--json", "results.json"], options].concat())
    }

    pub fn record<'a>(&self, desktop: &'a Desktop, page: &str) -> Hand<'a> {
        self.record_at(desktop, &format!("{}/{page}", self.site.address))
    }

    pub fn record_at<'a>(&self, desktop: &'a Desktop, address: &str) -> Hand<'a> {
        Hand::record(
            desktop,
            self.prepare(desktop.command(LEET)),
            self.folder.path(),
            address,
            SCRIPT,
        )
        .unwrap()
    }

    pub fn resume<'a>(&self, desktop: &'a Desktop, line: usize) -> Hand<'a> {
        let leet = self.prepare(desktop.command(LEET));
        Hand::record(desktop, leet, self.folder.path(), &format!("--from={line}"), SCRIPT).unwrap()
    }

    /// The recorded lines after the first `open`.
    pub fn recorded(&self) -> Vec<String> {
        self.read(SCRIPT)
            .lines()
            .skip_while(|line| !line.starts_with("open"))
            .skip(1)
            .map(str::to_owned)
            .collect()
    }

    /// The text of every file that LEET wrote or was given.
    pub fn all_files(&self) -> String {
        let read = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        files(self.folder.path()).into_iter().map(read).collect()
    }

    pub fn leftover_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.temporary.path()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// The processes whose arguments or environment name this test's temporary folder.
    pub fn browsers(&self) -> Vec<(i32, String)> {
        let processes = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| {
            let arguments = ["cmdline", "environ"]
                .map(|name| fs::read(entry.path().join(name)).unwrap_or_default())
                .concat();
            Some((
                entry.file_name().to_str()?.parse().ok()?,
                String::from_utf8_lossy(&arguments).into_owned(),
            ))
        });
        processes
            .filter(|(_, arguments)| arguments.contains(self.temporary.path().to_str().unwrap()))
            .collect()
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        xtask::wait_for("the browser to be gone", || self.browsers().is_empty().then_some(()))
            .unwrap();
        assert_eq!(self.leftover_files(), Vec::<PathBuf>::new());
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}", self.said);
        self
    }

    #[track_caller]
    pub fn says(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(self.said.contains(part), "{part:?} is not in:\n{}", self.said);
        }
        self
    }

    pub fn steps(&self) -> &[Value] {
        self.json["sessions"][0]["steps"].as_array().unwrap()
    }

    /// Each as its script's name, less the ending, and its outcome.
    pub fn sessions(&self) -> Vec<String> {
        let sessions = self.json["sessions"].as_array().expect(&self.said).iter();
        let shown = |session: &Value| {
            ["script", "outcome"]
                .map(|key| session[key].as_str().unwrap().replace(".leet", ""))
                .join(" ")
        };
        sessions.map(shown).collect()
    }

    pub fn outcomes(&self) -> Vec<&str> {
        self.steps().iter().map(|step| step["outcome"].as_str().unwrap()).collect()
    }

    /// How often a rule applied, failed and was inconclusive.
    pub fn tally(&self, id: &str) -> [u64; 3] {
        let rule = self.json["rules"]
            .as_array()
            .and_then(|rules| rules.iter().find(|rule| rule["id"] == id));
        ["applied", "failed", "inconclusive"]
            .map(|key| rule.expect(&self.said)[key].as_u64().unwrap())
    }

    pub fn findings(&self) -> &[Value] {
        self.json["sessions"][0]["findings"].as_array().unwrap()
    }

    /// Each finding's rule and one more of its fields, given as a JSON pointer, sorted.
    pub fn found(&self, field: &str) -> Vec<(&str, &str)> {
        let findings = self.findings().iter();
        let mut found: Vec<_> = findings
            .map(|each| {
                (
                    each["rule"].as_str().unwrap(),
                    each.pointer(field).and_then(Value::as_str).unwrap_or("?"),
                )
            })
            .collect();
        found.sort_unstable();
        found
    }
}
