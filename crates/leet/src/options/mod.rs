//! The command line.

mod apps;
mod replay;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use leet_model::Target;
use leet_session::Base;
use serde::Deserialize;

pub use self::apps::{DesktopApps, WebApp};
pub use self::replay::{Replay, ResetScope, Timing, duration};
use crate::suite::Suite;

const EXIT_CODES: &str = "Exit codes:
  0  passed; warnings may have been printed
  1  the app is at fault: an error or fatal finding, or a failed expect
  2  your input is at fault: options, script syntax, a missing variable
  3  the script is broken: a step could not be followed
  4  LEET or its surroundings failed: no browser, app unreachable";

/// Records a session that you explore by hand, replays it, and checks rules after every step.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Replay a recorded session on a small shop with seeded bugs
    Demo(Demo),
    /// Open a page or a desktop app, and write what you do there to a script; Ctrl-C or closing it ends the recording
    Record(Record),
    /// Replay scripts, checking the rules after every step
    #[command(after_help = EXIT_CODES)]
    Run(Run),
    /// Replay scripts, and show their healed steps as a diff
    #[command(after_help = EXIT_CODES)]
    Repair(Repair),
    /// Go on from the states of scripts with no hand, checking the rules, and shrink what that finds
    #[command(after_help = EXIT_CODES)]
    Explore(Explore),
    /// Replay scripts, and write for each finding the shortest script that shows it
    #[command(after_help = EXIT_CODES)]
    Shrink(Shrink),
    /// Show an app's widgets, each as the target that names it
    Inspect(Inspect),
    /// Apply rules to a saved run, with no app
    Check(Check),
    /// Report on saved runs, as one
    Report(Report),
    /// List the rules, explain one, or test one
    Rules(Explain),
    /// Lay scripts out in the one usual way
    Fmt(Fmt),
    /// Make scripts of a recording from Chrome's Recorder, or of a Selenium IDE project
    Import(Import),
    /// Write a script as a test in Rust or for Playwright
    Export(Export),
    /// Print what makes a shell complete LEET's commands and options
    Completions { shell: clap_complete::Shell },
    /// Write leet.toml, a sample rule, and the type declarations for editors
    Init,
    /// Check that this machine can record and replay
    Doctor,
}

#[derive(Args)]
pub struct Fmt {
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Change nothing, but show what would change and exit with 1 if there is any
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct Import {
    /// The Recorder's JSON, or a .side file
    pub file: PathBuf,
    /// The script to write; a project's other tests go beside it [default: the file's name, with .leet]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace scripts that exist
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Export {
    pub script: PathBuf,
    #[arg(long, value_name = "LANGUAGE")]
    pub to: Language,
    /// The test to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Rust,
    Playwright,
}

#[derive(Args)]
pub struct Demo {
    /// Only serve the shop, for you to record a session of your own
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8000", conflicts_with_all = ["headed", "out", "json"])]
    pub serve: Option<u16>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Record {
    /// The address where the session starts; with --from, the script
    #[arg(value_name = "URL", required_unless_present_any = ["from", "apps"])]
    pub start: Option<String>,
    #[command(flatten)]
    pub web: WebApp,
    #[command(flatten)]
    pub desktop: DesktopApps,
    /// The script to write [default: session.leet]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replay a script up to this line, then record steps in that line's place
    #[arg(long, value_name = "LINE", conflicts_with = "apps")]
    pub from: Option<usize>,
    /// With --from, replaces the address on the script's `app` line
    #[arg(long, value_name = "URL", value_parser = Base::parse, requires = "from")]
    pub base_url: Option<Base>,
    /// Replace the script if it exists
    #[arg(long)]
    pub force: bool,
    /// Replay the script at the end without asking, which repeats the session's writes
    #[arg(long, conflicts_with = "no_trial")]
    pub trial: bool,
    /// Do not offer that
    #[arg(long)]
    pub no_trial: bool,
    /// Show steps and findings in the terminal alone
    #[arg(long)]
    pub no_panel: bool,
    /// A shell command that puts the app's data back, run first
    #[arg(long, value_name = "COMMAND")]
    pub reset: Option<String>,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub timing: Timing,
}

#[derive(Args, Default)]
pub struct Run {
    /// Scripts, or folders to search for them
    #[arg(required_unless_present = "failed", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub replay: Replay,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
    /// Show the app and the panel, and stop at each new finding and at a step that fails
    #[arg(long)]
    pub pause: bool,
    /// Show the app and the panel, and stop before the first step
    #[arg(long)]
    pub step: bool,
    /// With --headed, show the app alone
    #[arg(long, conflicts_with_all = ["pause", "step"])]
    pub no_panel: bool,
    /// Test LEET itself: after every step, compare what it has kept with a full read of the app
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub suite: Suite,
}

#[derive(Args)]
pub struct Repair {
    /// Scripts, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Save each script with its healed targets, and its object map
    #[arg(long)]
    pub write: bool,
    #[command(flatten)]
    pub replay: Replay,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Explore {
    /// Scripts, folders to search for them, or addresses
    #[arg(required_unless_present = "apps", value_name = "PATH")]
    pub paths: Vec<String>,
    #[command(flatten)]
    pub desktop: DesktopApps,
    /// How long to explore, in all; shrinking comes after that [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time: Option<Duration>,
    /// End after so many steps from each script, which makes a run repeatable to its last step
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// The same seed takes the same steps [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Never use this widget, or anything in it; repeatable
    #[arg(long, value_name = "TARGET", value_parser = target)]
    pub avoid: Vec<Target>,
    /// Also use what logs out or quits
    #[arg(long)]
    pub may_log_out: bool,
    /// Save the paths that reach new code or controls as scripts in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    #[command(flatten)]
    pub replay: Replay,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub suite: Suite,
}

pub fn target(text: &str) -> Result<Target, String> {
    leet_script::parse_target(text).map_err(|error| format!("in this target: {}", error.message))
}

#[derive(Args)]
pub struct Shrink {
    /// Scripts, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub replay: Replay,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub suite: Suite,
}

#[derive(Args)]
pub struct Inspect {
    /// An address; SCRIPT:LINE for the app just before that line; or SCRIPT for the app at its end
    #[arg(value_name = "WHAT", required_unless_present = "apps", conflicts_with = "apps")]
    pub what: Option<String>,
    #[command(flatten)]
    pub desktop: DesktopApps,
    #[command(flatten)]
    pub replay: Replay,
}

#[derive(Args)]
pub struct Check {
    /// A run's folder
    #[arg(value_name = "RUN")]
    pub run: PathBuf,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Report {
    /// The runs' folders
    #[arg(required = true, value_name = "RUN")]
    pub runs: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Explain {
    /// The rule to explain or test
    pub id: Option<String>,
    /// Say why the rule does or does not apply after this line
    #[arg(long, value_name = "SCRIPT:LINE", requires = "id", conflicts_with_all = ["fails", "passes"])]
    pub at: Option<String>,
    /// Pages, addresses or scripts on which the rule must find something
    #[arg(long, value_name = "CASE", num_args = 1.., requires = "id")]
    pub fails: Vec<String>,
    /// Pages, addresses or scripts on which it must find nothing
    #[arg(long, value_name = "CASE", num_args = 1.., requires = "id")]
    pub passes: Vec<String>,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub replay: Replay,
}

#[derive(Args, Clone, Default)]
pub struct Rules {
    /// Rule files, or folders of them
    #[arg(long = "rules", value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// Check only these rule ids or packs; `leet rules` lists them
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Leave out these rule ids or packs
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore: Vec<String>,
    #[arg(skip)]
    pub waivers: Vec<leet_rules::Waiver>,
    /// As they were before leet.toml was added.
    #[arg(skip)]
    pub as_given: Option<Box<Rules>>,
}

#[derive(Args, Default)]
pub struct Outputs {
    /// The run's folder [default: a new one under .leet/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the report here [default: in the run's folder, unless all went well]
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write the findings as SARIF
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Measure which lines of the app's code run, and write that as LCOV
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// Measure that for the report alone
    #[arg(long)]
    pub coverage: bool,
    /// A shell command that prints the coverage of a server or desktop app as LCOV, run once that has ended
    #[arg(long, value_name = "COMMAND")]
    pub coverage_from: Option<String>,
    /// A shell command that starts the app's server, which is ended as by Ctrl-C after the last session
    #[arg(long, value_name = "COMMAND")]
    pub server: Option<String>,
    /// An address of that server, such as /health, that answers with no error once it is ready
    #[arg(long, value_name = "URL")]
    pub ready: Option<String>,
    /// What gets a screenshot [default: findings, and steps when recording]
    #[arg(long, value_name = "WHAT")]
    pub screenshots: Option<Screenshots>,
    /// Fail only on findings that this file lacks [default: leet.baseline.json, if it is there]
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept this run's findings into the baseline, and take out those that are fixed
    #[arg(long)]
    pub update_baseline: bool,
}

impl Outputs {
    pub fn has_coverage(&self) -> bool {
        self.coverage || self.lcov.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Screenshots {
    None,
    /// New findings and failed steps
    Findings,
    /// Every step too
    Steps,
}
