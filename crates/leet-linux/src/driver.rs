//! The driver's state, and the news and reads that its other parts are made of.

use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use leet_model::{
    AppId, Audit, Command, Driver, DriverError, Environment, Event, Interrupt, Needs, Observation,
    Obstacle, Offset, Patience, Settled, Snapshot, View,
};

use crate::Desktop;
use crate::bus::{Bus, Call, Reply, Signal};
use crate::echo::Echoes;
use crate::hand::Hand;
use crate::input::Clicks;
use crate::keys::SpareKeys;
use crate::launch::App;
use crate::listen::{Listener, Raw};
use crate::mirror::Mirror;
use crate::read::Depth;
use crate::screen::{Screen, Toplevel, own_windows};
use crate::stack::Stack;
use crate::view::Overlay;

/// How often a wait looks up to see whether it was interrupted.
pub const TICK: Duration = Duration::from_millis(20);
const LONGEST_CLOSING: Duration = Duration::from_secs(5);
const MOST_MESSAGES: usize = 1_000;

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
    stack: Stack,
    pub(crate) hand: Hand,
    pub(crate) clicks: Clicks,
    pub(crate) overlay: Option<Overlay>,
    /// Where the drag began that is under way.
    pub(crate) dragging: Option<Offset>,
    pub(crate) echoes: Echoes,
    pub(crate) last_signal: Instant,
    pub(crate) last_sweep: Instant,
    pub(crate) last_input: Instant,
    pub(crate) last_words: Option<String>,
    pub(crate) first_read: Duration,
    pub(crate) has_ended: bool,
    pub(crate) news: (Sender<News>, Receiver<News>),
    // From here on, each field ends before those that it needs.
    listener: Option<Listener>,
    pub(crate) spare_keys: SpareKeys,
    pub(crate) bus: Bus,
    pub(crate) screen: Rc<Screen>,
    pub(crate) app: App,
    pub(crate) desktop: Rc<Desktop>,
}

pub fn cannot_start(error: std::io::Error) -> DriverError {
    DriverError::failed(format!("cannot start the app: {error}"))
}

impl LinuxDriver {
    /// The app starts with the first [`Command::Raise`].
    pub fn new(desktop: Rc<Desktop>, options: AppOptions) -> Result<Self, DriverError> {
        let (news, screen) = (mpsc::channel(), Rc::new(Screen::connect(&desktop.display)?));
        Ok(Self {
            mirror: Mirror::new(options.app, options.needs.contains(Needs::ALL_BOUNDS)),
            stream: Vec::new(),
            stack: Stack::default(),
            hand: Hand::default(),
            clicks: Clicks::default(),
            overlay: None,
            dragging: None,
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
                    match (signal.member.as_str(), signal.kind.as_str()) {
                        _ if self.listener.is_none() => {}
                        (_, "focused") if signal.is_on => {
                            self.hand.queue.push_back(Raw::Focus(signal.source))
                        }
                        ("TextChanged", _) => self.hand.keyboard.edited = Some(signal.source),
                        _ => {}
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
            let cause = format!("the app did not answer for {} s", self.bus.deadline.as_secs());
            self.stream.push(Observation::Event(Event::Hung { cause }));
        }
        result
    }

    pub(crate) fn ask(&mut self, call: Call) -> Result<Reply, DriverError> {
        let reply = self.bus.ask(call);
        self.unless_hung(reply)
    }

    pub(crate) fn toplevels(&mut self) -> Result<Vec<Toplevel>, DriverError> {
        self.stack.read(&self.screen, &self.app.family)
    }

    /// Reads what is stale.
    pub(crate) fn read(&mut self) -> Result<(), DriverError> {
        let toplevels = self.toplevels()?;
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

impl Drop for LinuxDriver {
    /// A coverage tool writes its data as its program ends in the usual way.
    fn drop(&mut self) {
        if !self.options.needs.contains(Needs::COVERAGE) {
            return;
        }
        let start = Instant::now();
        while self.app.family.living().next().is_some() && start.elapsed() < LONGEST_CLOSING {
            let toplevels = self.toplevels().unwrap_or_default();
            let top = own_windows(&toplevels).find(|window| !window.is_popup);
            top.into_iter().for_each(|window| drop(self.screen.close(window.id)));
            std::thread::sleep(TICK * 5);
            // One that has ended is gone only once it has been waited for.
            self.app.status();
        }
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

    fn view(&mut self) -> Option<&mut dyn View> {
        Some(self)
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
