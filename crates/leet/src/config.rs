//! `leet.toml`, in the folder where the command runs. It gives what the command line leaves open.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use leet_model::Place;
use leet_rules::Waiver;
use leet_run::{Blame, Problem};
use leet_session::Staged;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use toml_edit::DocumentMut;

use crate::options::{
    Command, Outputs, Replay, ResetScope, Rules, Run, Screenshots, Timing, duration,
};
use crate::suite::{Address, Suite};

pub const FILE: &str = "leet.toml";
const USUAL_BASELINE: &str = "leet.baseline.json";

/// Options for every `leet` command in this folder. The command line's come first.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "leet.toml")]
struct Settings {
    /// Rule files, or folders of them
    rules: Vec<PathBuf>,
    /// Check only these rule ids or packs
    select: Vec<String>,
    /// Leave out these rule ids or packs
    ignore: Vec<String>,
    /// Replaces the address on each script's `app` line
    #[schemars(with = "Option<String>")]
    base_url: Option<Spanned<String>>,
    /// A shell command that puts the app's data back
    reset: Option<String>,
    /// Break where a target finds no single widget
    no_heal: bool,
    /// Let probes and exploring change the app's data, though nothing puts it back
    allow_writes: bool,
    /// How long a step waits, such as "10s"
    #[schemars(with = "Option<String>")]
    timeout: Option<Spanned<String>>,
    /// How long the probes of one session may take, such as "2m"
    #[schemars(with = "Option<String>")]
    probe_budget: Option<Spanned<String>>,
    /// The targets that exploring never uses
    #[schemars(with = "Vec<String>")]
    avoid: Vec<Spanned<String>>,
    /// A shell command that starts the app's server
    server: Option<String>,
    /// An address of that server, such as "/health", that answers with no error once it is ready
    ready: Option<String>,
    /// How many sessions run at once
    jobs: Option<NonZeroUsize>,
    /// How often a session that does not pass is tried again
    retries: Option<u8>,
    /// The address of the Selenium Grid on which headless browsers run
    #[schemars(with = "Option<String>")]
    grid: Option<Spanned<String>>,
    /// Measure which lines of the app's code run
    coverage: bool,
    /// A shell command that prints the coverage of a server or desktop app as LCOV
    coverage_from: Option<String>,
    /// Fail only on findings that this file lacks
    baseline: Option<PathBuf>,
    /// What gets a screenshot
    screenshots: Option<Screenshots>,
    /// Findings that fail nothing
    waive: Vec<Waive>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Waive {
    /// The rule's id
    rule: String,
    /// The widgets that it covers
    #[schemars(with = "Option<String>")]
    target: Option<Spanned<String>>,
    /// Part of the finding's message
    message: Option<String>,
    #[schemars(with = "String")]
    reason: Spanned<String>,
}

/// For editors.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Settings>().as_value())
}

struct Config {
    text: String,
    settings: Settings,
}

pub fn apply(mut command: Command) -> Result<Command, Problem> {
    use Command::{Completions, Demo, Doctor, Export, Fmt, Import, Init};
    if matches!(
        command,
        Demo(_) | Init | Doctor | Fmt(_) | Import(_) | Export(_) | Completions { .. }
    ) {
        return Ok(command);
    }
    let config = Config::read()?;
    match &mut command {
        Command::Run(options) => config.run(options)?,
        Command::Repair(options) => {
            config.rules(&mut options.rules)?;
            config.replay(&mut options.replay)?;
            config.outputs(&mut options.outputs);
        }
        Command::Explore(options) => {
            config.rules(&mut options.rules)?;
            config.replay(&mut options.replay)?;
            config.outputs(&mut options.outputs);
            config.suite(&mut options.suite);
            for target in &config.settings.avoid {
                options.avoid.extend(config.parse(&Some(target.clone()), crate::options::target)?);
            }
        }
        Command::Shrink(options) => {
            config.suite(&mut options.suite);
            config.rules(&mut options.rules)?;
            config.replay(&mut options.replay)?;
            config.outputs(&mut options.outputs);
        }
        Command::Rules(options) => {
            config.rules(&mut options.rules)?;
            config.replay(&mut options.replay)?;
        }
        Command::Inspect(options) => config.replay(&mut options.replay)?,
        Command::Record(options) => {
            config.rules(&mut options.rules)?;
            config.timing(&mut options.timing)?;
            config.outputs(&mut options.outputs);
            options.outputs.screenshots.get_or_insert(Screenshots::Steps);
            if options.from.is_some() {
                let mut replay = Replay::default();
                config.replay(&mut replay)?;
                options.reset = options.reset.take().or(replay.reset);
                options.base_url =
                    options.base_url.take().or(replay.base_url.map(|address| address.base));
            }
        }
        Command::Check(options) => {
            config.rules(&mut options.rules)?;
            config.reports(&mut options.outputs);
        }
        Command::Report(options) => config.reports(&mut options.outputs),
        _ => {}
    }
    Ok(command)
}

pub fn apply_to_run(options: &mut Run) -> Result<(), Problem> {
    Config::read()?.run(options)
}

/// The same choice of rules, by the file as it is now.
pub fn reread(rules: &Rules) -> Result<Rules, Problem> {
    let mut rules = rules.as_given.as_deref().unwrap_or(rules).clone();
    Config::read()?.rules(&mut rules).map(|()| rules)
}

/// Changes the file, and keeps its comments and layout.
pub fn amend(change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<(), Problem> {
    let problem = |message| Problem::new(Blame::Input, message);
    let mut document = Config::read()?.text.parse().ok();
    let changed = document.as_mut().and_then(change).and(document);
    let changed =
        changed.ok_or_else(|| problem(format!("cannot add that to {FILE} as it is laid out")))?;
    Staged::new(Path::new(FILE), &changed.to_string())
        .and_then(Staged::replace)
        .map_err(|error| problem(format!("cannot write {FILE}: {error}")))
}

impl Config {
    fn read() -> Result<Self, Problem> {
        let text = match std::fs::read_to_string(FILE) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| {
                Problem::new(Blame::Input, format!("cannot read {FILE}: {error}"))
            })?,
        };
        let config = Self { text, settings: Settings::default() };
        let settings = toml::from_str(&config.text)
            .map_err(|error| config.problem(error.span().unwrap_or_default(), error.message()))?;
        Ok(Self { settings, ..config })
    }

    fn problem(&self, span: Range<usize>, message: &str) -> Problem {
        let mut place = Place::within(FILE, &self.text, span);
        // What stands before an address's host may be a password.
        let is_target = ["target", "avoid"].iter().any(|key| place.text.trim().starts_with(key));
        if let Some((start, end)) = place.text.find('=').zip(place.text.rfind('@'))
            && start < end
            && !is_target
        {
            let hidden = "*".repeat(end - start - 1);
            place.text.replace_range(start + 1..end, &hidden);
        }
        Problem::new(Blame::Input, message).at(place)
    }

    fn parse<T>(
        &self,
        value: &Option<Spanned<String>>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Problem> {
        value
            .as_ref()
            .map(|value| parse(value.get_ref()).map_err(|cause| self.problem(value.span(), &cause)))
            .transpose()
    }

    fn run(&self, options: &mut Run) -> Result<(), Problem> {
        options.replay.headed |= options.pause || options.step;
        self.suite(&mut options.suite);
        self.outputs(&mut options.outputs);
        self.rules(&mut options.rules).and_then(|()| self.replay(&mut options.replay))
    }

    fn suite(&self, suite: &mut Suite) {
        suite.jobs = suite.jobs.or(self.settings.jobs);
        suite.retries = suite.retries.or(self.settings.retries);
    }

    fn rules(&self, rules: &mut Rules) -> Result<(), Problem> {
        rules.as_given = Some(Box::new(rules.clone()));
        rules.files.extend(self.settings.rules.iter().cloned());
        // Choosing rules on the command line is a choice of all of them.
        if rules.select.is_empty() {
            rules.select.clone_from(&self.settings.select);
            rules.ignore.extend(self.settings.ignore.iter().cloned());
        }
        for Waive { rule, target, message, reason } in &self.settings.waive {
            if reason.get_ref().trim().is_empty() {
                return Err(self.problem(reason.span(), "a waiver needs a reason"));
            }
            let target = self.parse(target, crate::options::target)?;
            rules.waivers.push(Waiver {
                rule: rule.clone(),
                target,
                message: message.clone(),
                reason: reason.get_ref().clone(),
            });
        }
        Ok(())
    }

    fn replay(&self, replay: &mut Replay) -> Result<(), Problem> {
        let base = self.parse(&self.settings.base_url, |text| {
            Address::parse(text).map_err(|cause| format!("this is not an address: {cause}"))
        })?;
        if replay.reset.is_none() && self.settings.reset.is_some() {
            replay.reset.clone_from(&self.settings.reset);
            replay.reset_scope = ResetScope::Only(base.clone());
        }
        replay.base_url = replay.base_url.take().or(base);
        let grid = self.parse(&self.settings.grid, str::parse)?;
        replay.grid = replay.grid.take().or(grid.filter(|_| !replay.headed));
        replay.no_heal |= self.settings.no_heal;
        replay.allow_writes |= self.settings.allow_writes;
        replay.probe_budget =
            replay.probe_budget.or(self.parse(&self.settings.probe_budget, duration)?);
        self.timing(&mut replay.timing)
    }

    /// For a command that starts no app.
    fn reports(&self, outputs: &mut Outputs) {
        let usual = Some(PathBuf::from(USUAL_BASELINE))
            .filter(|path| outputs.update_baseline || path.exists());
        outputs.baseline = outputs.baseline.take().or(self.settings.baseline.clone()).or(usual);
    }

    fn outputs(&self, outputs: &mut Outputs) {
        self.reports(outputs);
        outputs.coverage |= self.settings.coverage || outputs.coverage_from.is_some();
        outputs.coverage_from =
            outputs.coverage_from.take().or(self.settings.coverage_from.clone());
        outputs.server = outputs.server.take().or(self.settings.server.clone());
        outputs.ready = outputs.ready.take().or(self.settings.ready.clone());
        outputs.screenshots = outputs.screenshots.or(self.settings.screenshots);
    }

    fn timing(&self, timing: &mut Timing) -> Result<(), Problem> {
        timing.timeout = timing.timeout.or(self.parse(&self.settings.timeout, duration)?);
        Ok(())
    }
}
