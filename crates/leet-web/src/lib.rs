//! The driver for Chromium and the browsers built on it, through the DevTools protocol on a pipe.
//!
//! The code in `page/` runs inside each document and only gathers facts.

mod audit;
mod connection;
mod dialog;
mod driver;
mod guard;
mod history;
mod input;
mod keys;
mod launch;
mod listen;
mod network;
mod page;
mod profile;
mod protocol;
mod settle;
mod tree;

pub use driver::{Mode, WebDriver, WebOptions};
pub use launch::{BROWSER_VARIABLE, find_browser};
