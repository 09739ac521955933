use std::collections::{BTreeMap, HashMap};

use leet_model::{FileCoverage, Finding, RuleInfo, Severity, Tally};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Attempt, Blame, Edit, Entry, Exploration, Fixed, Note, Problem, StepResult, Undecided,
};

/// What a run adds up to. This is what `--json` writes.
#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Results {
    pub format: u32,
    pub sessions: Vec<SessionResult>,
    pub rules: Vec<RuleResult>,
    /// The scripts that were chosen, and never started.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
    /// The baseline's findings that no longer show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<Fixed>,
    /// By path. `--lcov` writes it.
    #[serde(skip)]
    pub coverage: BTreeMap<String, FileCoverage>,
    /// The places in `rules` of those that were last given.
    #[serde(skip)]
    current: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct SessionResult {
    pub script: String,
    pub outcome: Outcome,
    /// Whether it passed only on a retry.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// The earlier tries at it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// The steps that were reached.
    pub steps: Vec<StepResult>,
    pub findings: Vec<SeenFinding>,
    /// Findings that a waiver or the baseline covers. They fail nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waived: Vec<SeenFinding>,
    /// The probes that were inconclusive, by rule and reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<UndecidedProbe>,
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explored: Option<Exploration>,
    /// What the user should know, and fails nothing, such as that the object map is stale.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The gestures of a recording that are not in its script.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unrecorded: Vec<String>,
    /// Whether it was cut off before its end.
    pub interrupted: bool,
    /// The steps that the tester has taken out of the script, and may put back.
    #[serde(skip)]
    removed: Vec<StepResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    /// The app is at fault.
    Failed,
    /// A step could not be followed.
    Broken,
    /// The session could not be run to its end, through no fault of the app or the steps.
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeenFinding {
    #[serde(flatten)]
    pub finding: Finding,
    /// The lines of the steps after which it showed.
    pub lines: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct UndecidedProbe {
    pub rule: String,
    #[serde(flatten)]
    pub why: Undecided,
    pub lines: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct RuleResult {
    #[serde(flatten)]
    pub info: RuleInfo,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Results {
    pub fn absorb(&mut self, entry: &Entry) {
        match entry {
            Entry::Run { format, rules, .. } => {
                self.format = *format;
                self.adopt(rules);
            }
            Entry::Rechecked { rules, .. } => {
                // Those that an earlier session has used stay.
                self.rules.retain(|rule| rule.tally.applied > 0);
                self.adopt(rules);
            }
            Entry::Coverage(file) => {
                let blank = || FileCoverage { path: file.path.clone(), ..FileCoverage::default() };
                self.coverage.entry(file.path.clone()).or_insert_with(blank).merge(file);
            }
            Entry::Fixed(fixed) => self.fixed.push(fixed.clone()),
            Entry::Suite(suite) => self.not_run.extend_from_slice(&suite.scripts),
            Entry::Session { script } => {
                self.not_run.extract_if(.., |planned| planned == script).next();
                self.sessions.push(SessionResult::new(script));
            }
            Entry::End { tallies, .. } => {
                self.current
                    .iter()
                    .zip(tallies)
                    .for_each(|(at, tally)| self.rules[*at].tally += *tally);
            }
            _ => {}
        }
        if let Some(session) = self.sessions.last_mut() {
            session.absorb(entry);
        }
    }

    fn adopt(&mut self, rules: &[RuleInfo]) {
        let known: HashMap<_, _> =
            self.rules.iter().map(|rule| rule.info.id.clone()).zip(0..).collect();
        let place = |info: &RuleInfo| {
            let at = known.get(&info.id).copied().unwrap_or(self.rules.len());
            match self.rules.get_mut(at) {
                Some(rule) => rule.info = info.clone(),
                None => self.rules.push(RuleResult { info: info.clone(), tally: Tally::default() }),
            }
            at
        };
        self.current = rules.iter().map(place).collect();
    }

    /// Of all who are at fault, the one with the lowest exit code.
    pub fn blame(&self) -> Option<Blame> {
        self.sessions.iter().filter_map(SessionResult::blame).min()
    }
}

impl SessionResult {
    fn new(script: &str) -> Self {
        Self {
            script: script.to_owned(),
            // Only its end makes a session anything else, so a log that was cut off never reads as a pass.
            outcome: Outcome::Error,
            flaky: false,
            attempts: Vec::new(),
            steps: Vec::new(),
            findings: Vec::new(),
            waived: Vec::new(),
            undecided: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            explored: None,
            notices: Vec::new(),
            unrecorded: Vec::new(),
            interrupted: true,
            removed: Vec::new(),
        }
    }

    fn absorb(&mut self, entry: &Entry) {
        match entry {
            Entry::Step(step) => {
                // A recording amends its last step, as when the tester types on.
                while self.steps.pop_if(|last| last.line >= step.line).is_some() {}
                self.steps.push(step.clone());
            }
            Entry::Finding(finding) => {
                self.findings.push(SeenFinding { finding: finding.clone(), lines: Vec::new() })
            }
            Entry::Check { line, findings } => {
                for number in findings {
                    let unlisted = |seen: &&mut SeenFinding| seen.lines.last() != Some(line);
                    if let Some(seen) = self.findings.get_mut(*number).filter(unlisted) {
                        seen.lines.push(*line);
                    }
                }
            }
            Entry::Probe(probe) => {
                let Some(why) = probe.undecided.clone() else { return };
                match self
                    .undecided
                    .iter_mut()
                    .find(|known| known.rule == probe.rule && known.why == why)
                {
                    Some(known) if known.lines.last() == Some(&probe.line) => {}
                    Some(known) => known.lines.push(probe.line),
                    None => self.undecided.push(UndecidedProbe {
                        rule: probe.rule.clone(),
                        why,
                        lines: vec![probe.line],
                    }),
                }
            }
            Entry::Rechecked { findings, .. } => {
                self.findings.clone_from(findings);
                // Only the faults of rules let a session go on.
                self.problems.clear();
            }
            Entry::Edited(edit) => self.follow(edit),
            Entry::Explored(exploration) => self.explored = Some(exploration.clone()),
            Entry::Repro { finding, path, steps } => {
                if let Some(SeenFinding { finding, .. }) = self.findings.get_mut(*finding) {
                    (finding.repro, finding.repro_steps) = (Some(path.clone()), steps.clone());
                }
            }
            Entry::Attempt(attempt) => self.attempts.push(attempt.clone()),
            Entry::Note(note) => self.notes.push(note.clone()),
            Entry::Unrecorded { what, .. } => self.unrecorded.push(what.clone()),
            Entry::Notice(text) => self.notices.push(text.clone()),
            Entry::Problem(problem) => self.problems.push(problem.clone()),
            Entry::End { interrupted, .. } => {
                self.interrupted = *interrupted;
                self.waived =
                    self.findings.extract_if(.., |seen| seen.finding.waived.is_some()).collect();
                self.outcome = match self.blame() {
                    None if !interrupted => Outcome::Passed,
                    Some(Blame::App) => Outcome::Failed,
                    Some(Blame::Script) => Outcome::Broken,
                    None | Some(Blame::Input | Blame::Surroundings) => Outcome::Error,
                };
                self.flaky = self.outcome == Outcome::Passed && !self.attempts.is_empty();
            }
            Entry::Run { .. }
            | Entry::Suite(_)
            | Entry::Session { .. }
            | Entry::Act(_)
            | Entry::Delta(_)
            | Entry::Event(_)
            | Entry::Screenshot(_)
            | Entry::Fixed(_)
            | Entry::Shrinking { .. }
            | Entry::Atlas(_)
            | Entry::Coverage(_) => {}
        }
    }

    fn follow(&mut self, edit: &Edit) {
        let moves = |line: &mut usize| edit.follow(*line).map(|now| *line = now).is_some();
        self.removed.extend(self.steps.extract_if(.., |step| !moves(&mut step.line)));
        if let Edit::Insert { line, text } = edit {
            let returned = self.removed.pop_if(|step| step.text == *text);
            self.steps.extend(returned.map(|step| StepResult { line: *line, ..step }));
        }
        self.steps.sort_by_key(|step| step.line);
        self.notes.retain_mut(|note| moves(&mut note.line));
        self.notes.retain(|note| !matches!(edit, Edit::Replace { line, .. } if *line == note.line));
        // What a removed step showed stays a finding, of the line above.
        for SeenFinding { lines, .. } in &mut self.findings {
            lines.iter_mut().for_each(|line| *line = edit.follow(*line).unwrap_or(*line - 1));
            lines.sort_unstable();
            lines.dedup();
        }
    }

    /// In one line, what has kept it from passing.
    pub fn reason(&self) -> String {
        let findings = self.findings.iter().map(|seen| &seen.finding);
        let mut bugs = findings.filter(|finding| finding.severity != Severity::Warning);
        let problem =
            || Some(self.problems.iter().min_by_key(|problem| problem.blame)?.message.clone());
        bugs.next()
            .map(|bug| format!("{}: {}", bug.rule, bug.message))
            .or_else(problem)
            .unwrap_or_default()
    }

    pub fn blame(&self) -> Option<Blame> {
        let fails = self.findings.iter().any(|seen| seen.finding.severity != Severity::Warning);
        self.problems.iter().map(|problem| problem.blame).chain(fails.then_some(Blame::App)).min()
    }
}
