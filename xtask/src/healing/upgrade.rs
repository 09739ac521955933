//! Replays on an app's new version what was recorded on its old one.
//!
//! The same gestures are also recorded on the new version. That reference tells which widget each
//! step should reach, and stands in for a broken step so that the later ones can be judged.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use leet_run::StepOutcome;

use super::replay::{Leet, Replay};
use super::session::Session;
use super::sessions;
use super::subject::{Age, Subject, title};
use crate::app::Name;

/// Prints the results, and tells how many were wrong. `data` is what the recording left in the app.
pub fn run(leet: &Leet, name: Name, recorded: &Session, data: &str) -> Result<usize> {
    println!("\n## From {} to {}\n", title(name, Age::Old), title(name, Age::New));
    let app = Subject::start(name, Age::New, 0, leet.password(), None)?;
    let reference = sessions::record(leet, &app)?;
    ensure!(
        reference.steps.len() == recorded.steps.len(),
        "the same gestures made another number of steps on the new version"
    );
    let Passage { mended, replay, broken } = pass(leet, &app, recorded, &reference)?;
    let new_data = app.dump()?;
    let is_data_alike = new_data == data;
    if !is_data_alike {
        println!("The recording left:\n{data}\nThe replay left:\n{new_data}");
    }
    let repaired = leet.repair(&mended, &app)?;

    let (mut by_keyword, mut healed, mut wrong, mut by_path) = (0, 0, 0, 0);
    for (index, step) in recorded.steps.iter().enumerate() {
        let path = |session: &Session| session.steps[index].entry.widget.path.clone();
        let tell = |what: &str| println!("{:3} {}\n      {what}", step.line, recorded.text(step));
        let heal = replay.step(step.line).and_then(|result| result.healed.as_ref());
        by_path += usize::from(path(&repaired) == path(recorded));
        if let Some(complaints) = broken.get(&index) {
            tell(&format!("broken: {}", complaints.join("\n      ")));
        } else if path(&repaired) != path(&reference) {
            wrong += 1;
            tell(&format!("WRONG: used {} for {}", path(&repaired), path(&reference)));
        } else if let Some(heal) = heal {
            healed += 1;
            tell(&format!("healed to {}: {}", heal.target, heal.reason));
        } else {
            by_keyword += 1;
        }
    }
    println!("\n| Steps | With healing | By keyword | By path | Broken | Wrong | Data |");
    println!("|---:|---:|---:|---:|---:|---:|---|");
    println!(
        "| {} | {} | {by_keyword} | {by_path} | {} | {wrong} | {} |",
        recorded.steps.len(),
        by_keyword + healed,
        broken.len(),
        if is_data_alike { "the same" } else { "OTHER" },
    );
    Ok(wrong + usize::from(!is_data_alike))
}

/// A replay that reached the end.
struct Passage {
    mended: Session,
    replay: Replay,
    /// The steps that had to be taken from the reference, with what LEET said of each.
    broken: BTreeMap<usize, Vec<String>>,
}

fn pass(leet: &Leet, app: &Subject, recorded: &Session, reference: &Session) -> Result<Passage> {
    let (mut mended, mut broken) = (recorded.clone(), BTreeMap::new());
    loop {
        let replay = leet.run(&mended, app, &[])?;
        let has_worked = |line| {
            let outcome = replay.step(line).map(|step| step.outcome);
            matches!(outcome, Some(StepOutcome::Done | StepOutcome::Healed))
        };
        let Some(index) = mended.steps.iter().position(|step| !has_worked(step.line)) else {
            return Ok(Passage { mended, replay, broken });
        };
        let (line, complaints) = (mended.steps[index].line, replay.complaints());
        let is_mendable = replay.step(line).is_some() && !broken.contains_key(&index);
        ensure!(
            is_mendable,
            "no step from line {line} on can be judged: {}",
            complaints.join("\n")
        );
        broken.insert(index, complaints);
        mended.borrow_step(index, reference);
    }
}
