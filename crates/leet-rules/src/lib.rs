//! The rule base: what a rule is, the network that shares rules' preconditions, the store of
//! heuristics, and the built-in rules.

mod base;
mod builtin;
mod checker;
mod components;
mod conditions;
mod memory;
mod network;
mod over_time;
mod probe;
mod query;
mod rule;
mod store;

pub use base::{RuleBase, USER_PACK, UnknownRule, Waiver};
pub use checker::{Checked, Checker, Due, Failure};
pub use components::{Date, best_match, form_around, sample_text, set_value};
pub use conditions::{After, Condition, Conditions};
pub use probe::{App, Occasion, Probe, Stop};
pub use query::{Facet, Query, Test};
pub use rule::{
    Check, EventRule, Fault, Moment, RestartRule, Rule, StepRule, Subject, Verdict, WidgetRule,
};
pub use store::{Heuristic, Kind, Store};
