use std::path::Path;
use std::process::ExitCode;

use leet_locate::ObjectMap;
use leet_model::Interrupt;
use leet_report::{Detail, plain};
use leet_run::{Blame, Entry, Problem};
use leet_session::{Plan, Repaired, Staged, map_path};

use crate::console::{INTERRUPTED, exit_code, say};
use crate::options::Repair;
use crate::output::Output;
use crate::runner::Runner;
use crate::scripts;

pub fn repair(options: &Repair, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let paths = scripts::find(&options.paths)?;
    let mut output = Output::create(&options.outputs, &rules, rules.needs(), Detail::Sessions)?;
    let runner = Runner::new(&options.replay, &rules, interrupt);
    let mut is_due = false;
    for path in paths {
        output.log(&Entry::Session { script: path.to_string_lossy().into_owned() })?;
        let plan = match scripts::load(&path, options.replay.base()) {
            Ok(plan) => plan,
            Err(problems) => {
                output.abandon(problems, false)?;
                continue;
            }
        };
        let repaired = runner.repair(&plan, &mut output)?;
        if output.is_interrupted() {
            return output.finish(false).map(|()| INTERRUPTED.into());
        }
        if let Some(Repaired { script, map, shown }) = repaired {
            let _ = leet_report::diff(
                &path.to_string_lossy(),
                &shown,
                &script,
                anstream::stdout().lock(),
            );
            is_due |= conclude(&path, &plan, &script, &map, options.write)?;
        }
    }
    output.finish(true)?;
    if is_due && !options.write {
        say("Nothing was changed. Add --write to save this.");
    }
    Ok(exit_code(output.results.blame()))
}

/// Says what else has to change, saves it if asked to, and tells whether there was anything.
fn conclude(
    path: &Path,
    plan: &Plan,
    script: &str,
    map: &ObjectMap,
    write: bool,
) -> Result<bool, Problem> {
    let (map_path, old_script) = (map_path(path), plan.source());
    let old_map = scripts::read_map(&map_path).ok().flatten();
    let is_map_due = old_map.as_ref().map_or(!map.entries.is_empty(), |old| old != map);
    let map_text = map.print();
    let due =
        [(is_map_due, map_path.as_path(), map_text.as_str()), (script != old_script, path, script)];
    let due: Vec<_> = due.into_iter().filter(|(is_due, ..)| *is_due).collect();
    if !write {
        if is_map_due {
            let state = if old_map.is_some() { "is out of date" } else { "is missing" };
            say(&format!("{} {state}", plain(&map_path.to_string_lossy())));
        }
        return Ok(!due.is_empty());
    }
    if !due.is_empty() && std::fs::read_to_string(path).ok().as_ref() != Some(&old_script) {
        let message =
            format!("{} was changed during the replay, so it is left as it is", path.display());
        return Err(Problem::new(Blame::Input, message).help("repair it again"));
    }
    let failure = |error| {
        Problem::new(Blame::Surroundings, format!("cannot save {}: {error}", path.display()))
    };
    // Neither file is touched until both are written out.
    let staged: Result<Vec<_>, _> =
        due.iter().map(|(_, path, text)| Staged::new(path, text)).collect();
    staged.and_then(|staged| staged.into_iter().try_for_each(Staged::replace)).map_err(failure)?;
    due.iter().for_each(|(_, path, _)| say(&format!("Saved {}", plain(&path.to_string_lossy()))));
    Ok(!due.is_empty())
}
