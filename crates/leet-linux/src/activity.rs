//! What a process is doing, as the kernel tells it. No toolkit says when it has finished with an input.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Idle,
    /// Its main loop will soon wake by itself.
    Timer,
    /// A thread other than the main one is at work.
    Background,
    Working,
}

pub fn of(pid: u32, longest_timer: Duration) -> Activity {
    let running = ids_in(&format!("/proc/{pid}/task")).filter(|thread| is_working(*thread));
    let work = running.map(|thread| match thread == pid {
        true => Activity::Working,
        false => Activity::Background,
    });
    work.max().unwrap_or_else(|| match wakes_in(pid).is_some_and(|time| time <= longest_timer) {
        true => Activity::Timer,
        false => Activity::Idle,
    })
}

/// The state and process group of a process or thread.
fn stat(id: u32) -> Option<(char, u32)> {
    let stat = fs::read(format!("/proc/{id}/task/{id}/stat")).ok()?;
    // The fields follow the program's name, which may hold anything.
    let mut fields =
        str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?.split_whitespace();
    Some((fields.next()?.parse().ok()?, fields.nth(1)?.parse().ok()?))
}

pub fn is_working(id: u32) -> bool {
    matches!(stat(id), Some(('R' | 'D', _)))
}

/// `None` once the process has ended, whether or not it has been waited for.
pub fn group_of(pid: u32) -> Option<u32> {
    stat(pid).filter(|(state, _)| !matches!(state, 'Z' | 'X')).map(|(_, group)| group)
}

/// The numbers that name the entries of a folder under `/proc`.
pub fn ids_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The timeout of the `poll` in which the main thread waits, which a toolkit sets to its next timer.
fn wakes_in(pid: u32) -> Option<Duration> {
    // Where the system does not tell, a timer must be assumed.
    let Ok(call) = fs::read_to_string(format!("/proc/{pid}/syscall")) else {
        return group_of(pid).map(|_| Duration::ZERO);
    };
    let mut words = call.split_whitespace();
    let number: libc::c_long = match words.next()? {
        "running" => return Some(Duration::ZERO),
        number => number.parse().ok()?,
    };
    let timeout = u64::from_str_radix(words.nth(2)?.strip_prefix("0x")?, 16).ok()?;
    match number {
        // No timeout is -1, which reads as some fifty days.
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        libc::SYS_poll => Some(Duration::from_millis(timeout)),
        #[cfg(target_os = "linux")]
        libc::SYS_ppoll => {
            let mut time = [[0; 8]; 2];
            let memory = File::open(format!("/proc/{pid}/mem")).ok()?;
            memory.read_exact_at(time.as_flattened_mut(), timeout).ok()?;
            let [seconds, nanoseconds] = time.map(u64::from_ne_bytes);
            Duration::from_secs(seconds).checked_add(Duration::from_nanos(nanoseconds))
        }
        _ => None,
    }
}
