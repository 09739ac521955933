//! Shows a run to people and to programs, one file a format.

mod changes;
mod defects;
mod diff;
mod github;
mod html;
mod json;
mod junit;
mod lcov;
mod problem;
mod progress;
mod sarif;
mod story;
mod style;
mod terminal;
mod tree;

pub use changes::caption;
pub use diff::diff;
pub use github::annotations;
pub use html::{html, page_head, page_script};
pub use json::{json, json_schema};
pub use junit::junit;
pub use lcov::{lcov, read_lcov};
pub use problem::problem;
pub use progress::{Detail, Progress};
pub use sarif::sarif;
pub use story::{Story, harmless};
pub use style::{count, plain};
pub use terminal::{findings, idle_rules, summary};
pub use tree::tree;
