//! How an app comes up or fails to, and how it ends.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use leet_model::{DriverError, Event, Observation};

use crate::activity::{self, Activity, group_of};
use crate::driver::{LinuxDriver, TICK, cannot_start};
use crate::read::Depth;
use crate::screen::own_windows;

/// An app may take this many times longer to start than a step may.
const START_PATIENCE: u32 = 6;
/// The time between an app's leaving the bus and its end, in which it may write a core file.
const LONGEST_DEATH: Duration = Duration::from_secs(2);
/// A shell tells of a command that a signal ended by this, plus the signal's number.
const SIGNALLED: i32 = 128;

impl LinuxDriver {
    /// Starts the app, and waits for its first window and that window's tree.
    pub(crate) fn start(&mut self) -> Result<(), DriverError> {
        self.app.start(&self.desktop, &self.options, self.news.0.clone()).map_err(cannot_start)?;
        let (start, deadline) = (Instant::now(), self.options.timeout * START_PATIENCE);
        let mut shown = None;
        // A toolkit's bridge may first go through a whole table, and answer nothing meanwhile.
        self.bus.deadline = deadline.max(self.options.hang_deadline);
        while !self.mirror.tree.widgets.values().any(|widget| widget.parent.is_some()) {
            self.pump(TICK)?;
            if let Some(ending) = self.failure_to_start() {
                return Err(ending);
            }
            if own_windows(&self.toplevels()?).next().is_some() {
                shown = shown.or(Some(Instant::now()));
                // Connecting takes several exchanges, which need not wait until it has drawn itself.
                let connected = self.mirror.find_peers(&mut self.bus, &self.app.family);
                self.unless_hung(connected)?;
                // An app that is still loading answers nothing, and has not hung.
                let is_loading = self
                    .app
                    .family
                    .living()
                    .any(|pid| activity::of(pid, Duration::ZERO) > Activity::Timer);
                if !is_loading || start.elapsed() > deadline {
                    let start = Instant::now();
                    self.mirror.want_all(Depth::Layout);
                    self.refresh()?;
                    self.first_read = start.elapsed();
                }
            }
            let (cause, help) = match shown {
                _ if !self.mirror.tree.windows.is_empty() && self.mirror.tree.widgets.len() > 1 => {
                    break;
                }
                None if start.elapsed() > deadline => (
                    format!("showed no window in {} s", deadline.as_secs()),
                    "check that the command opens a window on X11, or raise --timeout",
                ),
                Some(since)
                    if start.elapsed() > deadline
                        || self.mirror.peers.is_empty()
                            && since.elapsed() > self.options.timeout * 2 =>
                {
                    (
                        "shows a window, but exposes no widgets to assistive tools".to_owned(),
                        "LEET reads GTK, Qt and Swing apps, and others that speak AT-SPI; Swing needs libatk-wrapper-java",
                    )
                }
                _ => continue,
            };
            return Err(self.start_failure(&cause, help));
        }
        self.bus.deadline = self.options.hang_deadline;
        Ok(())
    }

    fn start_failure(&self, cause: &str, help: &str) -> DriverError {
        let said =
            self.last_words.as_ref().map(|line| format!("; it said: {line}")).unwrap_or_default();
        DriverError::Failed {
            cause: format!("`{}` {cause}{said}", self.options.command),
            help: Some(help.to_owned()),
        }
    }

    fn failure_to_start(&mut self) -> Option<DriverError> {
        // A launcher may end, and leave the app running.
        let status = self
            .app
            .status()
            .filter(|status| !status.success() || self.app.family.living().next().is_none())?;
        let _ = self.pump(TICK);
        Some(match signal_of(status) {
            Some(_) => self.crashed(status),
            None => self.start_failure(
                &format!("{} before it showed a window", ending(status)),
                "run the command by itself to see why",
            ),
        })
    }

    fn crashed(&mut self, status: ExitStatus) -> DriverError {
        self.has_ended = true;
        self.stream.push(Observation::Event(Event::Crashed {
            cause: format!("the app {}", ending(status)),
        }));
        DriverError::Stopped
    }

    /// An app that ends well has only closed its windows.
    pub(crate) fn check_life(&mut self) -> Result<(), DriverError> {
        let has_left = self.mirror.peers.iter().all(|peer| group_of(peer.pid).is_none());
        if self.has_ended
            || !self.app.has_started()
            || !has_left && self.app.status().is_none_or(|status| status.success())
        {
            return Ok(());
        }
        let start = Instant::now();
        while self.app.status().is_none() && start.elapsed() < LONGEST_DEATH {
            self.pump(TICK)?;
        }
        // Its last words come by another way.
        self.pump(TICK)?;
        self.has_ended = true;
        match self.app.status().filter(|status| !status.success()) {
            Some(status) => Err(self.crashed(status)),
            None => Ok(()),
        }
    }
}

fn signal_of(status: ExitStatus) -> Option<i32> {
    status
        .signal()
        .or(status.code().map(|code| code - SIGNALLED).filter(|signal| (1..32).contains(signal)))
}

fn ending(status: ExitStatus) -> String {
    match signal_of(status) {
        Some(signal) => format!("ended by {}", ExitStatus::from_raw(signal)),
        None => format!("ended with {status}"),
    }
}
