use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use leet_model::Interrupt;
use leet_run::Problem;
use leet_session::{Base, Exploring, Plan};

use crate::commands::run::conclude;
use crate::options::{Explore, Outputs, Shrink};
use crate::output::Output;
use crate::scripts;
use crate::suite::{Chosen, Sessions, choose};

const USUAL_TIME: Duration = Duration::from_secs(60);
/// With a number of steps and no time, only those count.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);

/// Gives the plan at a place in the choice, for an app at this address.
type Load<'a> = dyn Fn(usize, Option<&Base>) -> Result<Plan, Vec<Problem>> + Sync + 'a;

pub fn explore(options: &Explore, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let is_address = |given: &&String| {
        let path = Path::new(given);
        !path.is_dir()
            && !scripts::is_script(path)
            && (path.is_file() || given.contains([':', '.']))
    };
    let (addresses, paths): (Vec<_>, Vec<_>) = options.paths.iter().partition(is_address);
    let paths = Vec::from_iter(paths.into_iter().map(PathBuf::from));
    let mut choice = choose(&paths, &options.suite, options.outputs.out.as_deref())?;
    let from_files = choice.scripts.len();
    // What stands before the host may be a password.
    let shown = |address: &&String| {
        let plan = scripts::load_or_open(address, None).ok();
        plan.and_then(|plan| Some(plan.base?.without_login())).unwrap_or_default()
    };
    let apps = Some(options.desktop.apps.join(", ")).filter(|apps| !apps.is_empty());
    choice.scripts.extend(
        addresses.iter().map(shown).chain(apps).map(|name| Chosen { name, ..Chosen::default() }),
    );
    let load = |at: usize, base: Option<&Base>| {
        let name = &choice.scripts[at].name;
        match at.checked_sub(from_files).map(|at| addresses.get(at)) {
            None => scripts::load(name.as_ref(), base),
            Some(Some(address)) => scripts::load_or_open(address, None),
            Some(None) => scripts::of_settings(name, options.desktop.settings(Path::new("."))),
        }
    };
    let sessions = Sessions {
        choice: &choice,
        suite: &options.suite,
        replay: &options.replay,
        rules: &options.rules,
        interrupt,
    };
    let time = options.time.unwrap_or(if options.steps.is_some() { ENDLESS } else { USUAL_TIME });
    let exploring = Exploring {
        seed: options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000),
        time: time / choice.scripts.len().div_ceil(sessions.jobs().0).max(1) as u32,
        steps: options.steps.unwrap_or(usize::MAX),
        avoided: &options.avoid,
        may_log_out: options.may_log_out,
        keep: options.keep.as_deref(),
        ..Exploring::default()
    };
    run(&sessions, &load, exploring, &options.outputs)
}

pub fn shrink(options: &Shrink, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let choice = &choose(&options.paths, &options.suite, options.outputs.out.as_deref())?;
    let sessions = Sessions {
        choice,
        suite: &options.suite,
        replay: &options.replay,
        rules: &options.rules,
        interrupt,
    };
    let load =
        |at: usize, base: Option<&Base>| scripts::load(choice.scripts[at].name.as_ref(), base);
    run(&sessions, &load, Exploring::default(), &options.outputs)
}

fn run(
    sessions: &Sessions<'_>,
    load: &Load<'_>,
    exploring: Exploring<'_>,
    outputs: &Outputs,
) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(sessions.rules)?;
    let mut output =
        Output::create(outputs, &rules, rules.needs(), sessions.detail())?.with_report();
    let exploring = Exploring { shrinking_time: sessions.replay.probe_budget(), ..exploring };
    sessions.run(
        &rules,
        &mut output,
        &|at, runner, output| match load(at, runner.options.base()) {
            Ok(plan) => runner.explore(&plan, exploring.clone(), output),
            Err(problems) => output.abandon(problems, false),
        },
    )?;
    Ok(conclude(&mut output, sessions.rules))
}
