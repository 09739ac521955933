//! Changes the element of each step in turn, in the real page and just before the step.
//!
//! Each change has a replay of its own. The modules in `xtask/healing` make it, and tell where the
//! step's input lands, so that no verdict rests on LEET's word alone.

mod verdict;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::{fs, panic, thread};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::json;
use strum::{Display, IntoEnumIterator};
use tempfile::TempDir;

use self::verdict::Verdict;
use super::renames::{self, Rename};
use super::replay::Leet;
use super::session::Session;
use super::subject::{Age, Subject, title};
use crate::app::Name;
use crate::paths;

/// A replay spends much of its time waiting. Each worker has an app of its own.
const WORKERS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, ValueEnum)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Removed,
    Renamed,
    Moved,
    Retyped,
}

struct Case {
    index: usize,
    change: Change,
    rename: Option<Rename>,
}

/// Prints the results, and tells how many were wrong. An empty filter lets all through.
pub fn run(
    leet: &Leet,
    name: Name,
    session: &Session,
    changes: &[Change],
    lines: &[usize],
) -> Result<usize> {
    println!("\n## Changes to {}\n", title(name, Age::Old));
    let changes = if changes.is_empty() { Change::value_variants() } else { changes };
    let cases = cases(session, changes, lines)?;
    let queue = Mutex::new(cases.iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let judged: Result<Vec<_>> = thread::scope(|scope| {
        let workers = [(); WORKERS].map(|()| scope.spawn(|| work(leet, name, session, next)));
        let ended = workers.map(|worker| worker.join());
        ended.into_iter().map(|end| end.unwrap_or_else(|why| panic::resume_unwind(why))).collect()
    });
    let judged: Vec<_> = judged?.into_iter().flatten().collect();
    print_table(&judged);
    Ok(judged.iter().filter(|(_, verdict)| *verdict == Verdict::Wrong).count())
}

fn cases(session: &Session, changes: &[Change], lines: &[usize]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &change in changes {
        for (index, step) in session.steps.iter().enumerate() {
            let (name, is_rename) = (&step.entry.widget.name, change == Change::Renamed);
            let is_wanted = lines.is_empty() || lines.contains(&step.line);
            if is_wanted && !(is_rename && name.is_empty()) {
                let rename = is_rename.then(|| renames::of(name)).transpose()?;
                cases.push(Case { index, change, rename });
            }
        }
    }
    Ok(cases)
}

fn work<'a>(
    leet: &Leet,
    name: Name,
    session: &Session,
    next: impl Fn() -> Option<&'a Case>,
) -> Result<Vec<(&'a Case, Verdict)>> {
    let injected = TempDir::new()?;
    for file in fs::read_dir(paths::root().join("xtask/healing"))? {
        let file = file?;
        fs::copy(file.path(), injected.path().join(file.file_name()))?;
    }
    let app = Subject::start(name, Age::Old, 0, leet.password(), Some(injected.path()))?;
    let mut judged = Vec::new();
    while let Some(case) = next() {
        let step = &session.steps[case.index];
        let order = json!({
            "path": step.entry.widget.path,
            "change": case.change.to_string(),
            "name": case.rename.as_ref().map(|rename| &rename.name),
        });
        fs::write(injected.path().join("order.json"), order.to_string())?;
        let short = session.ending_with(case.index, r#"press "F9""#);
        let attempt = || {
            verdict::judge(
                &leet.run(&short, &app, &["--timeout", "1s"])?,
                short.steps[case.index].line,
                case.change,
            )
        };
        let heading = format!("{:3} {}, {}", step.line, session.text(step), case.change);
        // On a busy machine the step may come before its change, which then shows nothing.
        let (verdict, evidence) = attempt()
            .or_else(|_| attempt())
            .with_context(|| format!("cannot judge line{heading}"))?;
        if !case.is_right(verdict) {
            println!("{heading}: {verdict}\n      {}", evidence.join("\n      "));
        }
        judged.push((case, verdict));
    }
    Ok(judged)
}

impl Case {
    fn is_about_data(&self) -> bool {
        self.rename.as_ref().is_some_and(|rename| rename.is_data)
    }

    fn is_right(&self, verdict: Verdict) -> bool {
        match self.change == Change::Removed || self.is_about_data() {
            true => verdict == Verdict::Broken,
            false => matches!(verdict, Verdict::ByKeyword | Verdict::Healed),
        }
    }
}

fn print_table(judged: &[(&Case, Verdict)]) {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for &(case, verdict) in judged {
        rows.entry((case.change, case.is_about_data())).or_default().push((case, verdict));
    }
    let columns: String = Verdict::iter().map(|verdict| format!(" {verdict} |")).collect();
    println!("\n| Element | Steps |{columns} Right |");
    println!("|---|{}", "---:|".repeat(Verdict::iter().len() + 2));
    for ((change, is_about_data), row) in rows {
        let count = |wanted| row.iter().filter(|(_, verdict)| *verdict == wanted).count();
        let counts: String = Verdict::iter().map(|each| format!(" {} |", count(each))).collect();
        let right = row.iter().filter(|(case, verdict)| case.is_right(*verdict)).count();
        let remark = if is_about_data { " to other data" } else { "" };
        println!("| {change}{remark} | {} |{counts} {right} |", row.len());
    }
}
