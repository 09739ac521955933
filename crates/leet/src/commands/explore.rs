use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_run::{Entry, Problem};
use leet_session::{Exploring, Plan};

use crate::commands::run::conclude;
use crate::options::{Explore, Outputs, Replay, Rules, Shrink};
use crate::output::Output;
use crate::runner::Runner;
use crate::scripts;

const USUAL_TIME: Duration = Duration::from_secs(60);
/// With a number of steps and no time, only those count.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);

type Loaded = (String, Result<Plan, Vec<Problem>>);

pub fn explore(options: &Explore, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let is_address = |given: &&String| {
        let path = Path::new(given);
        !path.is_dir()
            && !scripts::is_script(path)
            && (path.is_file() || given.contains([':', '.']))
    };
    let (addresses, paths): (Vec<_>, Vec<_>) = options.paths.iter().partition(is_address);
    let mut plans = loaded(&Vec::from_iter(paths.into_iter().map(PathBuf::from)), &options.replay)?;
    // What stands before the host may be a password.
    let opened = addresses.into_iter().map(|address| scripts::load_or_open(address, None));
    plans.extend(opened.map(|plan| {
        (
            plan.as_ref()
                .ok()
                .and_then(|plan| Some(plan.base.as_ref()?.without_login()))
                .unwrap_or_default(),
            plan,
        )
    }));
    if !options.desktop.apps.is_empty() {
        let name = options.desktop.apps.join(", ");
        plans.push((
            name.clone(),
            scripts::of_settings(&name, options.desktop.settings(Path::new("."))),
        ));
    }
    let time = options.time.unwrap_or(if options.steps.is_some() { ENDLESS } else { USUAL_TIME });
    let exploring = Exploring {
        seed: options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000),
        time: time / plans.len() as u32,
        steps: options.steps.unwrap_or(usize::MAX),
        avoided: &options.avoid,
        may_log_out: options.may_log_out,
        keep: options.keep.as_deref(),
        ..Exploring::default()
    };
    run(plans, exploring, (&options.replay, &options.rules, &options.outputs), interrupt)
}

pub fn shrink(options: &Shrink, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let plans = loaded(&options.paths, &options.replay)?;
    run(plans, Exploring::default(), (&options.replay, &options.rules, &options.outputs), interrupt)
}

fn loaded(paths: &[PathBuf], replay: &Replay) -> Result<Vec<Loaded>, Problem> {
    let load = |path: PathBuf| {
        (path.to_string_lossy().into_owned(), scripts::load(&path, replay.base_url.as_ref()))
    };
    Ok(scripts::find(paths)?.into_iter().map(load).collect())
}

fn run(
    plans: Vec<Loaded>,
    exploring: Exploring<'_>,
    (replay, chosen, outputs): (&Replay, &Rules, &Outputs),
    interrupt: &Interrupt,
) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(chosen)?;
    let detail = if plans.len() == 1 { Detail::Steps } else { Detail::Sessions };
    let mut output = Output::create(outputs, &rules, rules.needs(), detail)?.with_report();
    output.expect_sessions(plans.len());
    let runner = Runner { options: replay, rules: &rules, verify: false, interrupt };
    let exploring = Exploring { shrinking_time: replay.probe_budget(), ..exploring };
    for (script, plan) in plans {
        output.log(&Entry::Session { script })?;
        match plan {
            Ok(plan) => runner.explore(&plan, exploring.clone(), &mut output)?,
            Err(problems) => output.abandon(problems, false)?,
        }
        if output.is_interrupted() {
            break;
        }
    }
    conclude(&mut output, chosen)
}
