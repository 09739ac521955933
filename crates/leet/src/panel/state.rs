//! What the panel shows.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use leet_model::{Finding, Handle, Needs, RuleInfo};
use leet_report::{Story, harmless};
use leet_run::{Entry, FORMAT, StepOutcome};
use leet_session::News;
use serde::Deserialize;
use serde_json::{Value, json};

/// A page asks again at least this often.
const LONGEST_POLL: Duration = Duration::from_secs(2);
/// After this the panel has been closed, and nobody could end a pause.
const LONGEST_ABSENCE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Record,
    Replay { pauses_at_findings: bool, starts_paused: bool },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    Run,
    Pause,
    /// Pauses again before the next line.
    Step,
}

pub struct State {
    role: Role,
    pub story: Story,
    /// These grow with each change to anything, and to the findings.
    version: u64,
    findings_version: u64,
    lines: Vec<(usize, String)>,
    editable_from: Option<usize>,
    pace: Pace,
    next: Option<usize>,
    /// The finding that has caused the pause.
    culprit: Option<usize>,
    has_new_findings: bool,
    trouble: Option<String>,
    pub rule_fault: Option<String>,
    pub is_picking: bool,
    /// How many widgets were picked, and the last.
    picked: (u64, Option<Handle>),
    pub last_seen: Option<Instant>,
}

impl State {
    pub fn new(role: Role, rules: Vec<RuleInfo>) -> Self {
        let mut story = Story::default();
        story.absorb(&Entry::Run { format: FORMAT, rules, needs: Needs::empty() });
        let starts_paused = matches!(role, Role::Replay { starts_paused: true, .. });
        Self {
            role,
            story,
            version: 1,
            findings_version: 1,
            lines: Vec::new(),
            editable_from: None,
            pace: if starts_paused { Pace::Pause } else { Pace::Run },
            next: None,
            culprit: None,
            has_new_findings: false,
            trouble: None,
            rule_fault: None,
            is_picking: false,
            picked: (0, None),
            last_seen: None,
        }
    }

    /// Tells whether that changes what shows.
    pub fn absorb(&mut self, entry: &Entry) -> bool {
        self.story.absorb(entry);
        let pauses = matches!(self.role, Role::Replay { pauses_at_findings: true, .. });
        match entry {
            Entry::Finding(finding) => {
                if pauses && finding.waived.is_none() && self.culprit.is_none() {
                    let session = self.story.results.sessions.last();
                    self.culprit = session.map(|session| session.findings.len() - 1);
                    self.pace = Pace::Pause;
                }
                // It has no line until its check is logged.
                self.has_new_findings = true;
                return false;
            }
            Entry::Check { .. } if std::mem::take(&mut self.has_new_findings) => {
                self.findings_version += 1
            }
            Entry::Step(step)
                if pauses && matches!(step.outcome, StepOutcome::Failed | StepOutcome::Broken) =>
            {
                self.pace = Pace::Pause;
            }
            Entry::Session { .. } => {
                (self.lines, self.trouble, self.culprit) = Default::default();
                self.findings_version += 1;
            }
            Entry::Screenshot(screenshot) => {
                self.findings_version += u64::from(!screenshot.marks.is_empty())
            }
            Entry::Rechecked { .. } | Entry::Edited(_) => self.findings_version += 1,
            Entry::Problem(problem) => self.trouble = Some(problem.to_string()),
            Entry::Step(_) | Entry::Note(_) => {}
            _ => return false,
        }
        true
    }

    pub fn hear(&mut self, news: News) {
        match news {
            News::Script { lines, editable_from } => {
                (self.lines, self.editable_from) = (lines, editable_from)
            }
            News::Next(line) => {
                self.next = line;
                if self.pace == Pace::Step {
                    self.pace = Pace::Pause;
                }
            }
            News::Trouble(trouble) => self.trouble = Some(trouble),
            News::Picked(widget) => {
                self.is_picking = false;
                self.picked = (self.picked.0 + 1, widget);
            }
        }
    }

    pub fn set_pace(&mut self, pace: Pace) {
        (self.pace, self.culprit) = (pace, None);
    }

    /// Whether the session is to wait.
    pub fn holds(&self) -> bool {
        self.pace == Pace::Pause
            && self.last_seen.is_none_or(|seen| seen.elapsed() < LONGEST_ABSENCE)
    }

    pub fn finding(&self, number: usize) -> Option<Finding> {
        Some(self.story.results.sessions.last()?.findings.get(number)?.finding.clone())
    }

    /// `page/panel.d.ts` describes it. The findings are left out if the page has this version of them.
    pub fn view(&self, findings_version: u64) -> Value {
        let session = self.story.results.sessions.last();
        let steps = session.map_or(&[][..], |session| &session.steps);
        let lines = self.lines.iter().map(|(line, text)| {
            let taken = steps
                .binary_search_by_key(line, |step| step.line)
                .ok()
                .filter(|at| self.editable_from.is_none() || steps[*at].text == *text);
            json!({ "line": line, "text": text, "outcome": taken.map(|at| steps[at].outcome) })
        });
        let mut view = harmless(json!({
            "version": self.version,
            "findingsVersion": self.findings_version,
            "script": session.map(|session| &session.script),
            "isRecording": self.role == Role::Record,
            "isPaused": self.pace == Pace::Pause,
            "isPicking": self.is_picking,
            "lines": Vec::from_iter(lines),
            "editableFrom": self.editable_from,
            "next": self.next,
            "culprit": self.culprit,
            "trouble": self.trouble,
            "ruleFault": self.rule_fault,
            "picks": self.picked.0,
            "picked": self.picked.1,
        }));
        if findings_version != self.findings_version {
            view["findings"] = self.story.current_findings();
            view["rules"] = harmless(json!(self.story.results.rules));
        }
        view
    }

    /// A line whole, as it is in the script.
    pub fn source(&self, line: usize) -> Option<&str> {
        self.lines.iter().find(|(number, _)| *number == line).map(|(_, text)| text.as_str())
    }
}

pub struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    pub fn new(state: State) -> Self {
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change(&self, change: impl FnOnce(&mut State)) {
        self.update(|state| {
            change(state);
            true
        });
    }

    /// `change` tells whether the page needs to know.
    pub fn update(&self, change: impl FnOnce(&mut State) -> bool) {
        let mut state = self.lock();
        if change(&mut state) {
            state.version += 1;
            self.changed.notify_all();
        }
    }

    /// Waits for a version other than this, though not for long.
    pub fn after(&self, version: u64) -> MutexGuard<'_, State> {
        let mut state = self.lock();
        state.last_seen = Some(Instant::now());
        let waited =
            self.changed.wait_timeout_while(state, LONGEST_POLL, |state| state.version == version);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
