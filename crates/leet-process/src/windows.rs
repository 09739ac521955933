//! A group is a job object, which the system ends when its last handle closes.

#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use windows::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};
use windows::core::Owned;

/// `cmd` exits with 1 when it cannot find the command, as for any other failure.
pub const NO_SUCH_COMMAND: &[i32] = &[];
const MOST_PROCESSES: usize = 1024;

/// While a browser's pipes can be inherited, any other child would get them too.
fn turn_to_spawn() -> MutexGuard<'static, ()> {
    static SPAWNING: Mutex<()> = Mutex::new(());
    SPAWNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// In no group.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _turn = turn_to_spawn();
    command.spawn()
}

/// Nothing on Windows forbids a browser's sandbox.
pub fn is_root() -> bool {
    false
}

pub fn shell(line: &str) -> Command {
    let mut shell = Command::new(std::env::var_os("COMSPEC").unwrap_or_else(|| "cmd.exe".into()));
    // With /s, it takes off the outer quotes and leaves all else as it is.
    shell.raw_arg(format!("/d /s /c \"{line}\""));
    shell
}

pub struct Group {
    job: Owned<HANDLE>,
    pub members: Vec<Child>,
}

// SAFETY: a job's handle may be used from any thread.
unsafe impl Send for Group {}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct Processes {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl Group {
    /// Only a Unix system can remove a folder once LEET is killed.
    pub fn new(_folder: Option<&Path>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the new handle is ours, and the size is that of the structure.
        let job = unsafe {
            let job = Owned::new(CreateJobObjectW(None, None)?);
            SetInformationJobObject(
                *job,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )?;
            job
        };
        Ok(Self { job, members: Vec::new() })
    }

    /// Those that still run, with all that the members have started.
    pub fn processes(&self) -> Vec<u32> {
        let mut list = Processes { assigned: 0, listed: 0, ids: [0; MOST_PROCESSES] };
        // SAFETY: the call writes no more than the size that it is given.
        let _ = unsafe {
            QueryInformationJobObject(
                Some(*self.job),
                JobObjectBasicProcessIdList,
                (&raw mut list).cast(),
                size_of_val(&list) as u32,
                None,
            )
        };
        list.ids.iter().take(list.listed as usize).map(|id| *id as u32).collect()
    }

    /// Sends Ctrl-Break, since no Ctrl-C can be aimed at a group, and waits this long for its members to end.
    pub fn interrupt(&mut self, longest: Duration) {
        for member in &self.members {
            // SAFETY: it takes no pointer, and each member leads a group of its own.
            let _ = unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, member.id()) };
        }
        self.wait(longest);
    }

    /// It runs no code before it is in the job, so none of its children escapes. The console's Ctrl-C passes it by.
    pub fn spawn(&mut self, command: &mut Command) -> io::Result<&mut Child> {
        let _turn = turn_to_spawn();
        self.start(command)
    }

    fn start(&mut self, command: &mut Command) -> io::Result<&mut Child> {
        command
            .stdin(Stdio::null())
            .creation_flags((CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).0);
        let child = self.members.push_mut(command.spawn()?);
        // SAFETY: both handles are open for as long as their owners live.
        unsafe { AssignProcessToJobObject(*self.job, HANDLE(child.as_raw_handle()))? };
        resume(child.id()).map(|()| child)
    }
}

/// The standard library keeps no handle of a child's first thread.
fn resume(process: u32) -> io::Result<()> {
    let mut thread =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: each new handle is ours, and the entry states its own size.
    unsafe {
        let threads = Owned::new(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)?);
        Thread32First(*threads, &raw mut thread)?;
        while thread.th32OwnerProcessID != process {
            Thread32Next(*threads, &raw mut thread)?;
        }
        ResumeThread(*Owned::new(OpenThread(THREAD_SUSPEND_RESUME, false, thread.th32ThreadID)?));
    }
    Ok(())
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: the handle is still open.
        let _ = unsafe { TerminateJobObject(*self.job, 1) };
        for process in &mut self.members {
            let _ = process.kill().or(Ok(())).and_then(|()| process.wait());
        }
    }
}

/// A browser that is talked to over a pipe. Dropping it ends all its processes at once.
pub struct Piped(#[expect(dead_code, reason = "it is held for its end")] Group);

impl Piped {
    /// An inherited handle has the same number in the child, and Chromium takes the two by an option.
    pub fn spawn(command: &mut Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Self> {
        let _turn = turn_to_spawn();
        // Declared later, they are closed before the turn ends.
        let pipes = (reads, writes);
        let handles = [pipes.0.as_raw_handle(), pipes.1.as_raw_handle()];
        for handle in handles {
            // SAFETY: the pipes are open until this function returns.
            unsafe {
                SetHandleInformation(HANDLE(handle), HANDLE_FLAG_INHERIT.0, HANDLE_FLAG_INHERIT)?
            };
        }
        let mut group = Group::new(None)?;
        group.start(command.arg(format!(
            "--remote-debugging-io-pipes={},{}",
            handles[0].addr(),
            handles[1].addr()
        )))?;
        Ok(Self(group))
    }
}
