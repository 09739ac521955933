//! The rule base: what a rule is, the network that shares rules' preconditions, and the built-in rules.

mod base;
mod builtin;
mod checker;
mod network;
mod query;
mod rule;

pub use base::{RuleBase, UnknownRule};
pub use checker::{Checker, Failure};
pub use query::{Query, Test};
pub use rule::{Check, EventRule, Rule, Subject, Verdict, WidgetRule};
