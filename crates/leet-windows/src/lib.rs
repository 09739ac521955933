//! The driver for Windows desktop apps: the tree from UI Automation, with gaps filled from MSAA and Win32;
//! `SendInput` to replay; low-level hooks to record.
//!
//! Only `system` calls Windows. What makes widgets and steps of its answers builds anywhere, and is tested so.

pub mod hand;
pub mod keys;
pub mod msaa;
pub mod node;
pub mod tree;
mod widget;
pub mod win32;

#[cfg(windows)]
mod driver;
#[cfg(windows)]
mod input;
#[cfg(windows)]
mod launch;
#[cfg(windows)]
mod read;
#[cfg(windows)]
mod settle;
#[cfg(windows)]
mod system;

#[cfg(windows)]
pub use driver::{AppOptions, WindowsDriver};
