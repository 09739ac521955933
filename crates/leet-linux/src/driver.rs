//! The driver's state, and the start and end of its app.

use std::os::unix::process::ExitStatusExt;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use leet_model::{
    AppId, Audit, Command, Driver, DriverError, Environment, Event, Interrupt, Needs, Observation,
    Obstacle, Patience, Settled, Snapshot,
};

use crate::Desktop;
use crate::activity::{group_of, is_working};
use crate::bus::{Bus, Signal};
use crate::echo::Echoes;
use crate::hand::Hand;
use crate::input::Clicks;
use crate::keys::SpareKeys;
use crate::launch::App;
use crate::listen::{Listener, Raw};
use crate::mirror::Mirror;
use crate::read::Depth;
use crate::screen::{Screen, own_windows};

/// How often a wait looks up to see whether it was interrupted.
pub const TICK: Duration = Duration::from_millis(20);
/// An app may take this many times longer to start than a step may.
const START_PATIENCE: u32 = 6;
/// The time between an app's leaving the bus and its end, in which it may write a core file.
const LONGEST_DEATH: Duration = Duration::from_secs(2);
const MOST_MESSAGES: usize = 1_000;
/// A shell tells of a command that a signal ended by this, plus the signal's number.
const SIGNALLED: i32 = 128;

pub struct AppOptions {
    pub app: AppId,
    /// For `/bin/sh`.
    pub command: String,
    pub needs: Needs,
    /// Whether it starts with no network.
    pub is_offline: bool,
    pub timeout: Duration,
    /// An app that answers nothing for this long has hung.
    pub hang_deadline: Duration,
    pub interrupt: Interrupt,
}

/// What other threads learn, in the order in which they do.
pub enum News {
    Signal(Signal),
    Said(Event),
    Hand(Raw),
}

/// One app on a desktop.
pub struct LinuxDriver {
    pub(crate) options: AppOptions,
    pub(crate) mirror: Mirror,
    pub(crate) stream: Vec<Observation>,
    pub(crate) hand: Hand,
    pub(crate) clicks: Clicks,
    pub(crate) echoes: Echoes,
    pub(crate) last_signal: Instant,
    pub(crate) last_sweep: Instant,
    pub(crate) last_input: Instant,
    last_words: Option<String>,
    first_read: Duration,
    has_ended: bool,
    news: (Sender<News>, Receiver<News>),
    // From here on, each field ends before those that it needs.
    listener: Option<Listener>,
    pub(crate) spare_keys: SpareKeys,
    pub(crate) bus: Bus,
    pub(crate) screen: Rc<Screen>,
    pub(crate) app: App,
    pub(crate) desktop: Rc<Desktop>,
}

fn cannot_start(error: std::io::Error) -> DriverError {
    DriverError::failed(format!("cannot start the app: {error}"))
}

impl LinuxDriver {
    /// The app starts with the first [`Command::Raise`].
    pub fn new(desktop: Rc<Desktop>, options: AppOptions) -> Result<Self, DriverError> {
        let (news, screen) = (mpsc::channel(), Rc::new(Screen::connect(&desktop.display)?));
        Ok(Self {
            mirror: Mirror::new(options.app, options.needs.contains(Needs::ALL_BOUNDS)),
            stream: Vec::new(),
            hand: Hand::default(),
            clicks: Clicks::default(),
            echoes: Echoes::default(),
            last_signal: Instant::now(),
            last_sweep: Instant::now(),
            last_input: Instant::now(),
            last_words: None,
            first_read: Duration::ZERO,
            has_ended: false,
            listener: None,
            spare_keys: SpareKeys::new(screen.clone()),
            bus: Bus::connect(
                &desktop.bus,
                news.0.clone(),
                options.hang_deadline,
                options.interrupt.clone(),
            )?,
            screen,
            app: App::new().map_err(cannot_start)?,
            news,
            options,
            desktop,
        })
    }

    /// How long the read took that gave the app's first tree.
    pub fn first_read(&self) -> Duration {
        self.first_read
    }

    /// Starts the app, and waits for its first window and that window's tree.
    pub(crate) fn start(&mut self) -> Result<(), DriverError> {
        self.app.start(&self.desktop, &self.options, self.news.0.clone()).map_err(cannot_start)?;
        let (start, deadline) = (Instant::now(), self.options.timeout * START_PATIENCE);
        let mut shown = None;
        while !self.mirror.tree.widgets.values().any(|widget| widget.parent.is_some()) {
            self.pump(TICK)?;
            if let Some(ending) = self.failure_to_start() {
                return Err(ending);
            }
            if own_windows(&self.screen.toplevels(&self.app.family)?).next().is_some() {
                shown = shown.or(Some(Instant::now()));
                // An app that is still loading answers nothing, and has not hung.
                let is_loading = self.app.family.living().any(is_working);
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

    fn crashed(&mut self, status: std::process::ExitStatus) -> DriverError {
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

    pub(crate) fn is_recording(&self) -> bool {
        self.listener.is_some()
    }

    /// Takes in all news, after waiting this long for the first.
    pub(crate) fn pump(&mut self, longest: Duration) -> Result<(), DriverError> {
        if self.options.interrupt.is_raised() {
            return Err(DriverError::Interrupted);
        }
        let first = self.news.1.recv_timeout(longest).ok();
        for news in first.into_iter().chain(self.news.1.try_iter().take(MOST_MESSAGES)) {
            match news {
                News::Signal(signal) => {
                    self.last_signal = Instant::now();
                    self.mirror.note(&signal);
                    self.echoes.hear(&signal);
                    if self.listener.is_some() && signal.kind == "focused" && signal.is_on {
                        self.hand.queue.push_back(Raw::Focus(signal.source));
                    }
                }
                News::Said(Event::Console { text, .. })
                    if text.starts_with("GLib")
                        && self
                            .mirror
                            .peers
                            .iter()
                            .any(|peer| peer.toolkit.has_glib_in_bridge_alone()) => {}
                News::Said(event) => {
                    if let Event::Console { text, .. } | Event::Exception { summary: text, .. } =
                        &event
                    {
                        self.last_words = Some(text.clone());
                    }
                    self.stream.extend(
                        (self.stream.len() < MOST_MESSAGES).then_some(Observation::Event(event)),
                    );
                }
                News::Hand(raw) => {
                    self.last_input = Instant::now();
                    self.hand.queue.push_back(raw);
                }
            }
        }
        Ok(())
    }

    /// Says why a call got no answer.
    pub(crate) fn unless_hung<T>(
        &mut self,
        result: Result<T, DriverError>,
    ) -> Result<T, DriverError> {
        if matches!(result, Err(DriverError::Stopped)) {
            let cause =
                format!("the app did not answer for {} s", self.options.hang_deadline.as_secs());
            self.stream.push(Observation::Event(Event::Hung { cause }));
        }
        result
    }

    /// Reads what is stale.
    pub(crate) fn read(&mut self) -> Result<(), DriverError> {
        let toplevels = self.screen.toplevels(&self.app.family)?;
        let found = self.mirror.find_peers(&mut self.bus, &self.app.family);
        let read = found.and_then(|()| self.mirror.read(&mut self.bus, toplevels));
        self.unless_hung(read)
    }

    pub(crate) fn publish(&mut self) {
        let delta = self.mirror.build();
        self.hand.note_changes(&self.mirror, &mut self.stream);
        self.stream.extend(delta.map(Observation::Delta));
    }

    pub(crate) fn refresh(&mut self) -> Result<(), DriverError> {
        self.read().map(|()| self.publish())
    }
}

fn signal_of(status: std::process::ExitStatus) -> Option<i32> {
    status
        .signal()
        .or(status.code().map(|code| code - SIGNALLED).filter(|signal| (1..32).contains(signal)))
}

fn ending(status: std::process::ExitStatus) -> String {
    match signal_of(status) {
        Some(signal) => format!("ended by {}", std::process::ExitStatus::from_raw(signal)),
        None => format!("ended with {status}"),
    }
}

impl Driver for LinuxDriver {
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        self.perform(command)
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError> {
        self.wait_until_settled(patience)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        self.watch(longest)?;
        match self.has_ended && self.is_recording() {
            true => Err(DriverError::Closed),
            false => Ok(()),
        }
    }

    fn take(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.stream)
    }

    fn environment(&mut self) -> Result<Environment, DriverError> {
        Ok(self.desktop.environment.clone())
    }

    fn seek(&mut self, text: &str, longest: Duration) -> Result<bool, DriverError> {
        let until = Instant::now() + longest;
        let sought = self.mirror.seek(&mut self.bus, text, until);
        self.unless_hung(sought)?;
        let is_in_time = Instant::now() < until;
        self.refresh().map(|()| is_in_time)
    }

    fn hand_over(&mut self) -> Result<(), DriverError> {
        self.listener = Some(Listener::start(
            &self.desktop.display,
            self.app.family.clone(),
            self.news.0.clone(),
        )?);
        Ok(())
    }

    fn audit(&mut self) -> Option<&mut dyn Audit> {
        Some(self)
    }
}

impl Audit for LinuxDriver {
    fn read_all(&mut self) -> Result<Snapshot, DriverError> {
        // The stream is left as signals have made it.
        self.mirror.want_all(Depth::Shown);
        self.read()?;
        self.mirror.build();
        Ok(self.mirror.snapshot.clone())
    }

    fn disagreements(&mut self) -> Result<Vec<String>, DriverError> {
        Ok(Vec::new())
    }
}
