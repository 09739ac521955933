//! Drives a web or desktop app from an ordinary `#[test]`, and checks a base of rules after every step.
//!
//! ```no_run
//! # fn main() -> leet::Result {
//! leet::Leet::new().session(r#"app web "http://127.0.0.1:8000""#, |app| {
//!     app.type_into(r#"textbox "Coupon""#, "TEATIME")?;
//!     app.click(r#"button "Apply""#)?;
//!     app.expect(r#"status "Total" text /£\d+/"#)
//! })?;
//! # Ok(())
//! # }
//! ```
//!
//! Start with [`Leet`]. Settings, targets and steps are written as in a script.

#![warn(missing_docs)]

mod baseline;
mod cli;
mod commands;
mod config;
mod console;
mod coverage;
mod desktop;
mod files;
mod launch;
mod library;
mod merge;
mod options;
mod output;
mod panel;
mod reports;
mod rule_base;
mod runner;
mod saved;
mod scripts;
mod server;
mod shell;
mod shop;
mod suite;
mod trial;

#[doc(hidden)]
pub use cli::command_line;
pub use leet_model::{Finding, Needs, Role, Severity, Snapshot, States, Widget};
pub use leet_rules::{Moment, Query, Rule, Verdict};
pub use leet_run::{Blame, Problem, Results};
pub use library::{App, Error, Leet, Report, Result, Text, after_each_step, for_each, secret};

/// For a rule with an action or other conditions: all that the built-in rules are made of.
pub mod rules {
    pub use leet_rules::*;
}

/// For a driver of your own: the [`Driver`](driver::Driver) trait, and the widgets and commands that pass through it.
pub mod driver {
    pub use leet_model::*;
}
