//! Desktop apps, as far as this system has a driver for them. Each file has the same names.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "other.rs")]
mod system;

pub use system::{Desktop, remarks};
