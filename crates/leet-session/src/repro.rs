//! Scripts that LEET writes, to show a finding or to keep a path.

use std::fs::File;
use std::io::{ErrorKind, Write};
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
    let text = lines.concat().join("\n") + "\n";
    // Another job may be after the same name.
    let create = |number| {
        let path = folder.join(format!("{name}-{number}.leet"));
        match std::fs::create_dir_all(folder).map(|()| File::create_new(&path)) {
            Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists => None,
            file => Some(
                file.flatten().and_then(|mut file| file.write_all(text.as_bytes())).map(|()| path),
            ),
        }
    };
    let path = (1..)
        .find_map(create)
        .transpose()
        .map_err(|error| {
            Problem::new(
                Blame::Surroundings,
                format!("cannot write in {}: {error}", folder.display()),
            )
        })?
        .unwrap_or_default();
    Ok((path.to_string_lossy().into_owned(), [route, probed].concat()))
}
