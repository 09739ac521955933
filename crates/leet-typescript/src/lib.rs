//! Loads users' TypeScript and JavaScript rule files as rules, in process, with no Node.
//!
//! Conditions are data, and go to the Rust network. JavaScript runs only for what matches. The API
//! that rule files import is in `api/`.

mod definition;
mod engine;
mod modules;
mod query;
mod read;
mod rule;

pub use definition::{Loaded, load};
pub use modules::is_rule_file;

/// Type declarations for the module `leet`, for editors and `tsc`.
pub const DECLARATIONS: &str = include_str!("../api/leet.d.ts");
