//! Scripts that LEET writes, to show a finding or to keep a path.

use std::path::Path;

use leet_model::{Action, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::{Line, print_step};

use crate::Plan;

/// An action, and the answers to its dialogs.
pub type Leg = Vec<Step>;

/// A step of a plan, as a script in any folder can hold it.
pub fn leg(plan: &Plan, line: &Line, mut step: Step) -> Leg {
    for file in step.action_mut().into_iter().flat_map(Action::files_mut) {
        *file = Value::text(plan.path_for(line, &file.marked()).display());
    }
    [step].into_iter().chain(plan.answers_to(line).cloned().map(Step::Answer)).collect()
}

/// Writes a script under a name that is free, and gives its path and its steps.
pub fn write(
    folder: &Path,
    plan: &Plan,
    [name, title]: [&str; 2],
    route: &[Leg],
    probed: &[Step],
) -> Result<(String, Vec<String>), Problem> {
    let redactor = plan.redactor();
    let redacted = |mut text| {
        redactor.redact(&mut text);
        text
    };
    let comment = |text: &str| format!("# {}", text.replace(char::is_control, " "));
    let [route, probed]: [Vec<_>; 2] = [&route.concat()[..], probed]
        .map(|steps| steps.iter().map(print_step).map(redacted).collect());
    let heading = (!probed.is_empty()).then(|| vec![String::new(), comment("What the probe did:")]);
    let header = [vec![comment(title)], plan.header(), vec![String::new()]].concat();
    let lines = [
        header.into_iter().map(redacted).collect(),
        route.clone(),
        heading.unwrap_or_default(),
        probed.clone(),
    ];
    let paths = (1..).map(|number| folder.join(format!("{name}-{number}.leet")));
    let path = paths.into_iter().find(|path| !path.exists()).unwrap_or_default();
    let text = lines.concat().join("\n") + "\n";
    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text)).map_err(
        |error| {
            Problem::new(Blame::Surroundings, format!("cannot write {}: {error}", path.display()))
        },
    )?;
    Ok((path.to_string_lossy().into_owned(), [route, probed].concat()))
}
