//! Shows a run to people and to programs, one file a format.

mod diff;
mod json;
mod problem;
mod style;
mod terminal;
mod tree;

pub use diff::diff;
pub use json::{json, json_schema};
pub use problem::problem;
pub use style::plain;
pub use terminal::{Detail, Progress, findings, idle_rules, summary};
pub use tree::tree;
