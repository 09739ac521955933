//! From a target to its widget and back, and what a widget is known by from one page to the next.

mod closest;
mod describe;
mod find;
mod generated;
mod identity;
mod near;

pub use closest::{Candidate, closest};
pub use find::{Finder, Miss, label, option_label};
pub use generated::{looks_generated, without_generated};
pub use identity::Identities;
