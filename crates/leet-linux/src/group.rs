//! Processes that end together, and that do not outlive LEET however it ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

/// How long a process gets to tidy up, such as an X server its socket.
const GRACE: Duration = Duration::from_millis(500);

pub struct Group {
    watchdog: Child,
    pub members: Vec<Child>,
}

impl Group {
    /// The folder is removed if LEET is killed.
    pub fn new(folder: Option<&Path>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("../assets/watchdog.sh"), "leet-watchdog"]).args(folder);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { watchdog: shell.process_group(0).spawn()?, members: Vec::new() })
    }

    pub fn id(&self) -> u32 {
        self.watchdog.id()
    }

    /// Does what Ctrl-C would, and waits this long for its members to end.
    pub fn interrupt(&mut self, longest: Duration) {
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::INT);
        self.wait(longest);
    }

    fn wait(&mut self, longest: Duration) {
        let start = Instant::now();
        let is_running = |member: &mut Child| matches!(member.try_wait(), Ok(None));
        while start.elapsed() < longest && self.members.iter_mut().any(is_running) {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn spawn(&mut self, command: &mut Command) -> io::Result<&mut Child> {
        command.stdin(Stdio::null()).process_group(self.id() as i32);
        Ok(self.members.push_mut(command.spawn()?))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The group is still ours, since its leader has not been waited for.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::TERM);
        self.wait(GRACE);
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        for process in self.members.iter_mut().chain([&mut self.watchdog]) {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
