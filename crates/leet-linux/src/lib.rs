//! The driver for Linux desktop apps: the tree over AT-SPI, XTEST to replay, and X RECORD to record.

mod activity;
mod ask;
mod bus;
mod cache;
mod desktop;
mod driver;
mod echo;
mod hand;
mod hit;
mod home;
mod input;
mod keys;
mod launch;
mod life;
mod listen;
mod mirror;
mod node;
mod pointer;
mod reach;
mod read;
mod roles;
mod screen;
mod settle;
mod stack;
mod stderr;
mod toolkit;
mod tree;
mod typing;
mod view;

pub use desktop::{Desktop, DesktopOptions};
pub use driver::{AppOptions, LinuxDriver};
pub use launch::{can_cut_network, java_bridge};
