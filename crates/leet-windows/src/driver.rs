//! The driver's state.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use leet_model::{
    AppId, Command, Driver, DriverError, Environment, Interrupt, Observation, Obstacle, Patience,
    Settled,
};

use crate::hand::Hand;
use crate::launch::App;
use crate::read::Reader;
use crate::system::hooks::{Hooks, News};
use crate::system::window;
use crate::tree::Tree;

pub struct AppOptions {
    pub app: AppId,
    /// A program with its arguments, or a line for `cmd`.
    pub command: String,
    pub variables: Vec<(String, String)>,
    pub timeout: Duration,
    /// An app that answers nothing for this long has hung.
    pub hang_deadline: Duration,
    pub interrupt: Interrupt,
}

/// One app, with all the processes that it starts.
pub struct WindowsDriver {
    pub(crate) options: AppOptions,
    pub(crate) tree: Tree,
    pub(crate) stream: Vec<Observation>,
    pub(crate) hand: Hand,
    pub(crate) is_recording: bool,
    /// Whether the app may have changed since the last read.
    pub(crate) is_stale: bool,
    /// When it was last given input or said that it has changed.
    pub(crate) stirred_at: Instant,
    pub(crate) read_at: Instant,
    pub(crate) news: Receiver<News>,
    pub(crate) hooks: Hooks,
    pub(crate) reader: Reader,
    pub(crate) app: App,
}

impl WindowsDriver {
    /// The app starts with the first [`Command::Raise`].
    pub fn new(options: AppOptions) -> Result<Self, DriverError> {
        window::use_real_pixels();
        let (hooks, news) = Hooks::start()?;
        Ok(Self {
            tree: Tree::new(options.app),
            stream: Vec::new(),
            hand: Hand::default(),
            is_recording: false,
            is_stale: true,
            stirred_at: Instant::now(),
            read_at: Instant::now(),
            news,
            hooks,
            reader: Reader::new(options.hang_deadline),
            app: App::new()?,
            options,
        })
    }
}

impl Driver for WindowsDriver {
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        let outcome = self.perform(command)?;
        self.await_input_taken()?;
        (self.is_stale, self.stirred_at) = (true, Instant::now());
        Ok(outcome)
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError> {
        self.wait_until_settled(patience.deadline)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        self.watch(longest)
    }

    fn take(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.stream)
    }

    fn environment(&mut self) -> Result<Environment, DriverError> {
        Ok(Environment::default())
    }

    fn hand_over(&mut self) -> Result<(), DriverError> {
        (self.is_recording, self.hand.double_click_time) = (true, window::double_click_time());
        self.hooks.listen_to_hand()
    }
}
