//! What several sessions show of one widget or event is one defect.

use std::collections::HashMap;

use leet_model::Finding;
use leet_run::{Results, SeenFinding, SessionResult};

const LINE_RANGES_SHOWN: usize = 6;

pub struct Defect<'a> {
    pub finding: &'a Finding,
    /// Each session that showed it.
    pub places: Vec<Seen<'a>>,
}

pub struct Seen<'a> {
    /// From 0.
    pub session: usize,
    pub script: &'a str,
    pub lines: &'a [usize],
}

impl Seen<'_> {
    pub fn first_line(&self) -> usize {
        self.lines.first().copied().unwrap_or(1)
    }
}

impl Defect<'_> {
    pub fn first_place(&self) -> String {
        format!("{}:{}", self.places[0].script, ranges(self.places[0].lines))
    }
}

pub fn defects(results: &Results, of: fn(&SessionResult) -> &[SeenFinding]) -> Vec<Defect<'_>> {
    let (mut defects, mut known) = (Vec::new(), HashMap::new());
    for (session, result) in results.sessions.iter().enumerate() {
        for SeenFinding { finding, lines } in of(result) {
            let index = *known.entry((&finding.rule, &finding.key)).or_insert_with(|| {
                defects.push(Defect { finding, places: Vec::new() });
                defects.len() - 1
            });
            defects[index].places.push(Seen { session, script: &result.script, lines });
        }
    }
    defects
}

/// Those that count, and then those that are waived.
pub fn all_defects(results: &Results) -> impl Iterator<Item = Defect<'_>> {
    let open = defects(results, |session| &session.findings);
    open.into_iter().chain(defects(results, |session| &session.waived))
}

/// Such as `4-6,9`.
pub fn ranges(lines: &[usize]) -> String {
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    let mut ranges: Vec<_> = runs
        .map(|run| {
            if run.len() == 1 {
                run[0].to_string()
            } else {
                format!("{}-{}", run[0], run[run.len() - 1])
            }
        })
        .collect();
    if ranges.len() > LINE_RANGES_SHOWN {
        ranges.splice(LINE_RANGES_SHOWN.., ["…".to_owned()]);
    }
    ranges.join(",")
}
