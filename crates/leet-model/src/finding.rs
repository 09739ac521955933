use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a failed check does to its session.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// Ends the session and fails it.
    Fatal,
    /// Fails the session, which goes on.
    Error,
    /// Is only reported.
    Warning,
}

/// One defect, however many steps showed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// Null for a finding about the whole app.
    pub widget: Option<WidgetSummary>,
    /// Tells this finding from the rule's others. It holds no port and no generated id.
    pub key: String,
    /// The address at which it was first seen.
    pub address: Option<String>,
    /// Of a finding of a probe or of exploring: the path of a script that shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repro: Option<String>,
    /// That script's steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repro_steps: Vec<String>,
    /// The reason for which the user has accepted it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
    /// Whether that is because the baseline has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_baseline: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WidgetSummary {
    pub role: String,
    /// Empty if the widget has none. Where the platform withholds the name, the widget's text.
    pub name: String,
    pub id: Option<String>,
    /// How a script would name the widget.
    pub target: String,
    /// Its value, states and box when it was found, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
}

/// What a run keeps of a rule, so that its reports need no rule base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleInfo {
    pub id: String,
    pub pack: String,
    pub severity: Severity,
    /// Why a finding of this rule matters, in one sentence.
    pub why: String,
}

/// How a rule fared, counted once for each widget or event at each step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub applied: u64,
    pub failed: u64,
    pub inconclusive: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.applied += other.applied;
        self.failed += other.failed;
        self.inconclusive += other.inconclusive;
    }
}
