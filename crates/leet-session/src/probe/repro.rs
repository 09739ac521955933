//! The script that shows a probe's finding.

use std::path::Path;

use leet_model::{Action, Finding, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::print_step;

use super::stage::{Route, RouteStep};
use crate::{Halt, Plan};

/// Each try is a fresh start, so only this many go into shortening a route.
const MOST_TRIES: usize = 12;

/// Leaves out of a route what the finding does not need: large stretches first, then single steps.
pub fn shorten<'p>(
    route: &Route<'p>,
    mut still_shows: impl FnMut(&Route<'p>) -> Result<bool, Halt>,
) -> Result<Vec<RouteStep<'p>>, Halt> {
    let mut kept = route.to_vec();
    // The first step opens the app.
    let (mut stretch, mut from, mut tries) = (kept.len() - 1, 1, 0);
    while stretch > 0 && tries < MOST_TRIES {
        if from >= kept.len() {
            (stretch, from) = (stretch / 2 + usize::from(stretch > 1 && stretch % 2 == 1), 1);
            continue;
        }
        let mut shorter = kept.clone();
        shorter.drain(from..kept.len().min(from + stretch));
        tries += 1;
        if still_shows(&shorter)? { kept = shorter } else { from += stretch }
    }
    Ok(kept)
}

/// Writes the script under a name that is free, and gives its path.
pub fn write(
    folder: &Path,
    plan: &Plan,
    finding: &Finding,
    route: &Route<'_>,
    probed: &[Step],
) -> Result<String, Problem> {
    let comment = |text: String| format!("# {}", text.replace(char::is_control, " "));
    let steps = route.iter().flat_map(|(line, step)| {
        let mut step = step.clone();
        // The new script lies in another folder.
        for file in step.action_mut().into_iter().flat_map(Action::files_mut) {
            *file = Value::text(plan.path_for(line, &file.marked()).display());
        }
        [step].into_iter().chain(plan.answers_to(line).cloned().map(Step::Answer))
    });
    let lines: Vec<_> = [comment(format!("{}: {}", finding.rule, finding.message))]
        .into_iter()
        .chain(plan.header())
        .chain([String::new()])
        .chain(steps.map(|step| print_step(&step)))
        .chain([String::new(), comment("What the probe did:".to_owned())])
        .chain(probed.iter().map(print_step))
        .collect();
    let mut text = lines.join("\n") + "\n";
    plan.redactor().redact(&mut text);
    let paths = (1..).map(|number| folder.join(format!("{}-{number}.leet", finding.rule)));
    let path = paths.into_iter().find(|path| !path.exists()).unwrap_or_default();
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
    written.map_err(|error| {
        Problem::new(Blame::Surroundings, format!("cannot write {}: {error}", path.display()))
    })?;
    Ok(path.to_string_lossy().into_owned())
}
