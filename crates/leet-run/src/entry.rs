use std::io;
use std::path::Path;

use leet_model::{Act, Atlas, Delta, Event, FileCoverage, Finding, Needs, Rect, RuleInfo, Tally};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Album, Edit, Outcome, Problem, SeenFinding};

/// The version of the log and of the JSON results.
pub const FORMAT: u32 = 1;

/// One line of a run's log. All after a `Session` belongs to that session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    /// Always the first.
    Run {
        format: u32,
        rules: Vec<RuleInfo>,
        /// The costly facts that the deltas hold.
        needs: Needs,
    },
    /// Before the first session.
    Suite(Suite),
    Session {
        script: String,
    },
    /// An earlier try at this session, which did not pass.
    Attempt(Attempt),
    Delta(Delta),
    Event(Event),
    /// An action is about to reach the app as the deltas so far show it.
    Act(Act),
    Step(StepResult),
    Probe(ProbeResult),
    /// A session numbers its findings from 0, in the order of these entries.
    Finding(Finding),
    /// The rules were checked against the deltas so far and the events since the last check.
    Check {
        line: usize,
        findings: Vec<usize>,
    },
    Screenshot(Screenshot),
    /// From here on these are the rules, and these are the session's findings so far.
    Rechecked {
        rules: Vec<RuleInfo>,
        findings: Vec<SeenFinding>,
    },
    /// The lines of the entries above follow it.
    Edited(Edit),
    Note(Note),
    /// How far exploring has come.
    Explored(Exploration),
    /// Work on one of so many findings begins. What follows is about that, and not about the script's states.
    Shrinking {
        number: usize,
        total: usize,
    },
    /// The screens and controls that exploring has met.
    Atlas(Atlas),
    /// A finding has been shrunk to this script, with these steps.
    Repro {
        finding: usize,
        path: String,
        steps: Vec<String>,
    },
    /// Within a session or after the last. It adds to any earlier one for the same path.
    Coverage(FileCoverage),
    /// A gesture that no step can express.
    Unrecorded {
        line: usize,
        what: String,
    },
    /// Something for the user to know, which fails nothing.
    Notice(String),
    Problem(Problem),
    /// `tallies` are in the order in which the rules were last given.
    End {
        tallies: Vec<Tally>,
        interrupted: bool,
    },
    /// After the last session.
    Fixed(Fixed),
}

/// Whatever takes in a run as it happens.
pub trait Log {
    fn write(&mut self, entry: &Entry) -> io::Result<()>;

    /// Where screenshots go, if any are wanted.
    fn album(&mut self) -> Option<&mut Album> {
        None
    }

    /// The folder from which all that was written can now be read, if it is saved.
    fn saved(&mut self) -> io::Result<Option<&Path>> {
        Ok(None)
    }
}

/// What a run has set out to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    pub scripts: Vec<String>,
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
    /// A hash of the names of the scripts that all the shards share.
    pub suite: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    pub outcome: Outcome,
    pub reason: String,
    /// The folder in which it is saved, as a run of its own.
    pub run: String,
}

/// The app after the last step or probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screenshot {
    /// Names its file.
    pub number: usize,
    /// The findings that it was taken for, and where each one's widget is, in its pixels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<(usize, Option<Rect>)>,
    /// Whether the app was scrolled for it, once the session was over, to widgets that had been out of view.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_retake: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Exploration {
    /// The same seed takes the same steps, in an app that answers alike.
    pub seed: u64,
    pub seconds: f64,
    /// Fresh copies of the app.
    pub starts: usize,
    /// Its own, without those that lead to where it starts.
    pub steps: usize,
    /// Distinct ones.
    pub states: usize,
    pub screens: usize,
    pub controls_seen: usize,
    pub controls_used: usize,
    pub is_over: bool,
}

/// What the tester has written down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub line: usize,
    pub text: String,
}

/// A finding of the baseline that no longer shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fixed {
    pub rule: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    /// The step's line in its script, from 1.
    pub line: usize,
    pub text: String,
    pub outcome: StepOutcome,
    /// Milliseconds from looking for the target to having checked every rule.
    pub ms: f64,
    /// What was still going on when the step's deadline passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub busy: Vec<String>,
    /// The widget that was used in place of the step's own target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub healed: Option<Heal>,
}

impl StepResult {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let heal = self.healed.iter_mut().flat_map(|heal| [&mut heal.target, &mut heal.reason]);
        [&mut self.text].into_iter().chain(&mut self.busy).chain(heal)
    }

    pub fn new(line: usize, text: &str, outcome: StepOutcome) -> Self {
        Self { line, text: text.to_owned(), outcome, ms: 0.0, busy: Vec::new(), healed: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Heal {
    pub target: String,
    /// What has changed, and what tells that it is the same widget.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepOutcome {
    Done,
    /// Done, on a widget that the object map led to.
    Healed,
    /// A `maybe` whose target was not there.
    Skipped,
    /// An `expect` did not hold, or the app crashed or hung.
    Failed,
    /// The step could not be followed.
    Broken,
}

/// One probe at one state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbeResult {
    pub rule: String,
    /// The line of the step that led to the state.
    pub line: usize,
    /// Its place, from 1, among the `total` that are due in the session.
    pub number: usize,
    pub total: usize,
    /// Why it was inconclusive, if it was.
    pub undecided: Option<Undecided>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Undecided {
    pub reason: String,
    /// The option that would let it be decided.
    pub help: Option<String>,
}
