//! The driver for Chromium and the browsers built on it, through the DevTools protocol on a pipe or a grid's socket.
//!
//! The code in `page/` runs inside each document and only gathers facts.

mod audit;
mod calls;
mod connection;
mod coverage;
mod dialog;
mod driver;
mod files;
mod frames;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod grid;
mod guard;
mod hand;
mod history;
mod http;
mod input;
mod keys;
mod launch;
mod listen;
mod login;
mod navigation;
mod network;
mod page;
mod pointer;
mod profile;
mod protocol;
mod selectors;
mod sessions;
mod settle;
mod slider;
mod socket;
mod spare;
mod surroundings;
mod tabs;
mod tree;
mod typing;
mod view;

pub use driver::{Mode, WebDriver, WebOptions};
pub use grid::Grid;
pub use http::http_settings;
pub use launch::{BROWSER_VARIABLE, Window, find_browser};
pub use spare::Spare;
