//! Development commands, and the real applications that integration tests run against.

pub mod app;
pub mod bench;
mod command;
mod paths;

pub use app::Django;
