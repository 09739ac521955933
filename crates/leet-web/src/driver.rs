//! The driver's state, and its start.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use leet_model::{
    Access, Answer, AppId, Audit, Command, Device, Driver, DriverError, Environment, Event, Handle,
    Interrupt, Login, Needs, Observation, Obstacle, Patience, Selected, Settled, View, Write,
    Writes,
};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::calls::{Awaited, START_DEADLINE, TICK};
use crate::connection::{CallId, Connection};
use crate::coverage::Coverage;
use crate::dialog::Dialogs;
use crate::files::Files;
use crate::frames::Chore;
use crate::guard::Guard;
use crate::launch::Browser;
use crate::network::Network;
use crate::page::Scripts;
use crate::pointer::Pointer;
use crate::sessions::Session;
use crate::tabs::Tabs;
use crate::tree::Tree;
use crate::{Grid, Spare};

pub struct WebOptions {
    pub app: AppId,
    pub mode: Mode,
    pub device: Option<Device>,
    pub access: Access,
    pub needs: Needs,
    pub writes: Writes,
    /// If given, no tab leaves for any other origin.
    pub origins: Option<Vec<String>>,
    /// Whether writes may be limited later, which the browser must be readied for from its start.
    pub may_limit_writes: bool,
    /// A page that answers nothing for this long has hung.
    pub hang_deadline: Duration,
    pub interrupt: Interrupt,
    /// Where the browser runs, if not on this machine.
    pub grid: Option<Grid>,
    pub spare: Spare,
}

pub enum Mode {
    /// A visible browser in the tester's own surroundings, whose input joins the stream.
    Record,
    Replay {
        environment: Environment,
        headed: bool,
    },
    /// A visible replay, which a hand then takes over.
    Resume(Environment),
}

impl Mode {
    pub(crate) fn is_visible(&self) -> bool {
        !matches!(self, Self::Replay { headed: false, .. })
    }

    /// What a script has pinned.
    pub(crate) fn environment(&self) -> Option<&Environment> {
        match self {
            Self::Record => None,
            Self::Replay { environment, .. } | Self::Resume(environment) => Some(environment),
        }
    }
}

/// One session's tabs.
pub struct WebDriver {
    pub(crate) options: WebOptions,
    pub(crate) connection: Rc<Connection>,
    pub(crate) browser: Rc<Browser>,
    /// The session's own, in a browser that serves others too.
    pub(crate) context: Option<String>,
    /// Roughly how much memory the events in the stream take.
    pub(crate) backlog: usize,
    pub(crate) scripts: Scripts,
    /// By id.
    pub(crate) sessions: FxHashMap<String, Session>,
    pub(crate) tabs: Tabs,
    pub(crate) tree: Tree,
    pub(crate) guard: Guard,
    pub(crate) coverage: Coverage,
    /// Whether a hand's input joins the stream.
    pub(crate) is_recording: bool,
    pub(crate) awaited: FxHashMap<CallId, Awaited>,
    pub(crate) chores: VecDeque<Chore>,
    pub(crate) stream: Vec<Observation>,
    /// Ends the wait that is under way.
    pub(crate) fault: Option<DriverError>,
    pub(crate) network: Network,
    /// The calls that tell documents that the last step is over.
    pub(crate) ending_calls: Vec<CallId>,
    /// Rejections in the stream, which the page may yet handle.
    pub(crate) rejections: Vec<(i64, Event)>,
    pub(crate) dialogs: Dialogs,
    pub(crate) files: Files,
    pub(crate) pointer: Pointer,
    /// What gives the app's first page a saved login's storage, until that page has come.
    pub(crate) login_script: Option<Value>,
    /// The session that shows a highlight.
    pub(crate) highlighted_in: Option<String>,
    /// Roughly how many the page has.
    pub(crate) elements: u32,
    pub(crate) version: String,
}

impl WebDriver {
    pub fn launch(options: WebOptions) -> Result<Self, DriverError> {
        let is_shared = options.grid.is_none() && !options.mode.is_visible();
        let locale = options.mode.environment().filter(|_| is_shared).map(|pinned| &pinned.locale);
        let used = locale.and_then(|locale| options.spare.take(locale));
        let is_used = used.is_some();
        let start = || match &options.grid {
            Some(grid) => Browser::on_grid(grid, &options.mode, &options.interrupt),
            None => {
                let page = if is_shared { "--no-startup-window" } else { "about:blank" };
                Browser::start(&options.mode, |_| Ok(page.to_owned()))
            }
        };
        let (browser, connection) = match used {
            Some(used) => used,
            None => start().map(|(browser, connection)| (browser.into(), connection.into()))?,
        };
        let scripts = Scripts::new(!matches!(options.mode, Mode::Replay { .. }), options.needs);
        let mut driver = Self::new(options, scripts, browser, connection);
        match driver.prepare(is_shared) {
            Ok(()) if is_used => driver.clear_clipboard(),
            Ok(()) => {}
            Err(DriverError::Closed | DriverError::Stopped) => {
                return Err(driver.browser.start_failure());
            }
            Err(error) => return Err(error),
        }
        Ok(driver)
    }

    pub(crate) fn new(
        options: WebOptions,
        scripts: Scripts,
        browser: Rc<Browser>,
        connection: Rc<Connection>,
    ) -> Self {
        let viewport = options.mode.environment().map(|environment| environment.viewport);
        Self {
            scripts,
            sessions: FxHashMap::default(),
            tabs: Tabs::new(viewport.or(options.device.map(|device| device.viewport))),
            tree: Tree::new(options.app),
            guard: Guard::default(),
            coverage: Coverage::default(),
            is_recording: matches!(options.mode, Mode::Record),
            options,
            connection,
            browser,
            context: None,
            backlog: 0,
            awaited: FxHashMap::default(),
            chores: VecDeque::new(),
            stream: Vec::new(),
            fault: None,
            network: Network::default(),
            ending_calls: Vec::new(),
            rejections: Vec::new(),
            dialogs: Dialogs::default(),
            files: Files::default(),
            pointer: Pointer::default(),
            login_script: None,
            highlighted_in: None,
            elements: 0,
            version: String::new(),
        }
    }

    /// The browser's name and version.
    pub fn version(&self) -> &str {
        &self.version
    }

    fn prepare(&mut self, is_shared: bool) -> Result<(), DriverError> {
        self.attach_to_all();
        if is_shared {
            self.open_context()?;
        }
        let start = Instant::now();
        while self.tabs.front().session.is_empty() {
            if start.elapsed() > START_DEADLINE {
                return Err(DriverError::Closed);
            }
            self.pump(TICK)?;
        }
        let version: Value = self.call_browser("Browser.getVersion", json!({}))?;
        self.version = version["product"].as_str().unwrap_or_default().to_owned();
        self.keep_downloads();
        self.check_settings()?;
        self.guard_writes()?;
        self.restore_login()?;
        if self.ask_surely("isSupported", &[])? {
            return self.tabs.viewport.map_or(Ok(()), |viewport| self.fit_window(viewport));
        }
        Err(DriverError::Failed {
            cause: format!("{} does not tell the roles and names of elements", self.version),
            help: Some(format!(
                "set {} to a recent Chrome, Chromium or Edge",
                crate::BROWSER_VARIABLE
            )),
        })
    }
}

impl Driver for WebDriver {
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        self.files.begin_step();
        self.perform(command)
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError> {
        let settled = self.wait_until_settled(patience)?;
        self.take_counts().map(|()| settled)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        let start = Instant::now();
        let length = self.stream.len();
        while self.stream.len() == length && self.chores.is_empty() && start.elapsed() < longest {
            self.pump(TICK.min(longest))?;
        }
        while start.elapsed() < longest + TICK && self.pump(Duration::ZERO)? {}
        self.do_chores()?;
        self.join_frames().map(drop)
    }

    fn take(&mut self) -> Vec<Observation> {
        self.rejections.clear();
        self.backlog = 0;
        let whole = self.stream.len();
        let ends = self.tabs.all.iter_mut().map(|tab| tab.history.release(whole));
        let length = ends.fold(whole, usize::min);
        self.stream.drain(..length).collect()
    }

    fn environment(&mut self) -> Result<Environment, DriverError> {
        self.options.mode.environment().cloned().map_or_else(|| self.pin_surroundings(), Ok)
    }

    fn limit_writes(&mut self, allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        self.limit(allowed)
    }

    fn seek(&mut self, text: &str, longest: Duration) -> Result<bool, DriverError> {
        self.search_lists(text, longest)
    }

    fn select(&mut self, selector: &str, within: Option<Handle>) -> Result<Selected, DriverError> {
        self.query(selector, within)
    }

    fn answers(&mut self) -> Option<&mut VecDeque<Answer>> {
        Some(&mut self.dialogs.answers)
    }

    fn clipboard(&mut self) -> Result<Option<String>, DriverError> {
        self.use_clipboard("readClipboard", &[])
    }

    fn downloads(&mut self) -> Option<Vec<(String, PathBuf)>> {
        Some(self.saved_downloads())
    }

    fn login(&mut self) -> Result<Option<Login>, DriverError> {
        self.read_login().map(Some)
    }

    fn hand_over(&mut self) -> Result<(), DriverError> {
        if !std::mem::replace(&mut self.is_recording, true) {
            self.sessions
                .keys()
                .cloned()
                .collect::<Vec<_>>()
                .iter()
                .for_each(|session| self.take_input(session));
            (0..self.tabs.all.len()).for_each(|tab| self.ask_history(tab));
        }
        Ok(())
    }

    fn view(&mut self) -> Option<&mut dyn View> {
        Some(self)
    }

    fn audit(&mut self) -> Option<&mut dyn Audit> {
        Some(self)
    }
}
