//! A group is led by a shell, which ends it when LEET's pipe to that closes.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};

/// How long a process gets to tidy up, such as an X server its socket.
const GRACE: Duration = Duration::from_millis(500);

/// What a shell exits with when it cannot find or run the command.
pub const NO_SUCH_COMMAND: &[i32] = &[126, 127];

pub fn is_root() -> bool {
    geteuid().is_root()
}

/// In no group.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// The shell outlasts Ctrl-C for as long as its command does.
pub fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("trap : INT; {line}")]);
    shell
}

pub struct Group {
    watchdog: Child,
    pub members: Vec<Child>,
}

impl Group {
    /// The folder is removed if LEET is killed.
    pub fn new(folder: Option<&Path>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("watchdog.sh"), "leet-watchdog"]).args(folder);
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

/// A browser that is talked to over a pipe. Dropping it ends all its processes at once.
pub struct Piped(Child);

impl Piped {
    /// Chromium takes the two as its descriptors 3 and 4. Ctrl-C is for LEET, which has a session to finish first.
    pub fn spawn(command: &mut Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Self> {
        let ends = [(reads.into(), 3), (writes.into(), 4)]
            .map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
        command
            .stdin(Stdio::null())
            .process_group(0)
            .fd_mappings(ends.into())
            .map_err(io::Error::other)?
            .spawn()
            .map(Self)
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        // The group is still ours, since its leader has not been waited for.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
