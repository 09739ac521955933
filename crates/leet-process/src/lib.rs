//! Processes that end together, and that do not outlive LEET however it ends.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::{Duration, Instant};

pub use system::{Group, NO_SUCH_COMMAND, Piped, is_root, shell, spawn};

impl Group {
    /// For its members to end, if they do so in this time.
    pub fn wait(&mut self, longest: Duration) {
        let start = Instant::now();
        let is_running = |member: &mut std::process::Child| matches!(member.try_wait(), Ok(None));
        while start.elapsed() < longest && self.members.iter_mut().any(is_running) {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
