//! What became of one step whose element was changed.

use anyhow::{Context, Result};
use leet_run::StepOutcome;
use strum::{Display, EnumIter};

use super::Change;
use crate::healing::replay::Replay;

#[derive(Clone, Copy, PartialEq, Display, EnumIter)]
pub enum Verdict {
    #[strum(to_string = "By keyword")]
    ByKeyword,
    Healed,
    Broken,
    /// Input reached another element, or the step passed though none reached its own.
    Wrong,
}

/// Also gives what the page and LEET said.
pub fn judge(replay: &Replay, line: usize, change: Change) -> Result<(Verdict, Vec<String>)> {
    let reports = replay.console.iter().filter_map(|text| text.strip_prefix("trial "));
    let first = |what: &str| reports.clone().find(|report| report.starts_with(what));
    let mut evidence: Vec<_> = ["failed", "changed", "hit", "missed"]
        .into_iter()
        .filter_map(|what| Some(first(what)?.replace('\n', " ")))
        .chain(replay.complaints())
        .collect();
    let step = replay
        .step(line)
        .filter(|_| first("changed").is_some())
        .with_context(|| format!("the step did not meet its change\n{}", evidence.join("\n")))?;
    let heal = step.healed.as_ref();
    evidence.extend(heal.map(|heal| format!("healed to {}: {}", heal.target, heal.reason)));

    let is_hit = first("hit").is_some() && change != Change::Removed;
    let verdict = match step.outcome {
        _ if first("missed").is_some() => Verdict::Wrong,
        StepOutcome::Broken | StepOutcome::Failed => Verdict::Broken,
        StepOutcome::Done if is_hit => Verdict::ByKeyword,
        StepOutcome::Healed if is_hit => Verdict::Healed,
        StepOutcome::Done | StepOutcome::Healed | StepOutcome::Skipped => Verdict::Wrong,
    };
    Ok((verdict, evidence))
}
