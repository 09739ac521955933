//! The driver's state, its start, and the calls and waits that its other parts are made of.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use leet_model::{
    Answer, AppId, Audit, Command, Driver, DriverError, Environment, Event, Interrupt, Needs,
    Observation, Obstacle, Patience, Settled, Viewport, Write, Writes,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::connection::{CallId, Connection, Message};
use crate::dialog::Dialogs;
use crate::guard::Guard;
use crate::history::History;
use crate::launch::Browser;
use crate::network::Network;
use crate::page::{self, Scripts};
use crate::protocol::{Evaluated, TargetEvent};
use crate::settle::Navigation;
use crate::tree::Tree;

/// How often a wait looks up to see whether it was interrupted.
pub const TICK: Duration = Duration::from_millis(20);
const START_DEADLINE: Duration = Duration::from_secs(30);
/// A server may take this many times longer over a page than the page may over one task.
const SERVER_PATIENCE: u32 = 3;
/// Several times what laying an element out and reading it take, which is no hang of the app's.
const TIME_FOR_AN_ELEMENT: Duration = Duration::from_micros(400);

pub struct WebOptions {
    pub app: AppId,
    pub mode: Mode,
    pub needs: Needs,
    pub writes: Writes,
    /// Whether writes may be limited later, which the browser must be readied for from its start.
    pub may_limit_writes: bool,
    /// A page that answers nothing for this long has hung.
    pub hang_deadline: Duration,
    pub interrupt: Interrupt,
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

/// One browser with one tab.
pub struct WebDriver {
    pub(crate) options: WebOptions,
    pub(crate) connection: Connection,
    browser: Browser,
    /// The tab's target, which is also its main frame's id.
    pub(crate) tab: String,
    pub(crate) session: String,
    /// The sessions of the workers that the app has started.
    pub(crate) workers: FxHashSet<String>,
    pub(crate) guard: Guard,
    /// Whether a hand's input joins the stream.
    pub(crate) is_recording: bool,
    /// The isolated world of the document that the tab shows.
    pub(crate) context: Option<String>,
    /// The calls that someone waits for, with their replies once those have come.
    pub(crate) replies: FxHashMap<CallId, Option<Message>>,
    pub(crate) stream: Vec<Observation>,
    /// Ends the wait that is under way.
    pub(crate) fault: Option<DriverError>,
    pub(crate) tree: Tree,
    pub(crate) network: Network,
    pub(crate) navigation: Navigation,
    pub(crate) history: History,
    pub(crate) history_call: Option<CallId>,
    /// The call that tells the page that the last step is over.
    pub(crate) ending_call: Option<CallId>,
    /// Rejections in the stream, which the page may yet handle.
    pub(crate) rejections: Vec<(i64, Event)>,
    pub(crate) dialogs: Dialogs,
    /// Roughly how many the page has.
    pub(crate) elements: u32,
    pub(crate) landed: Option<bool>,
    /// The size that a recording pinned.
    pub(crate) viewport: Option<Viewport>,
    version: String,
}

impl WebDriver {
    pub fn launch(options: WebOptions) -> Result<Self, DriverError> {
        let (browser, connection) = Browser::start(&options)?;
        let mut driver = Self {
            tree: Tree::new(options.app),
            guard: Guard::default(),
            is_recording: matches!(options.mode, Mode::Record),
            options,
            connection,
            browser,
            tab: String::new(),
            session: String::new(),
            workers: FxHashSet::default(),
            context: None,
            replies: FxHashMap::default(),
            stream: Vec::new(),
            fault: None,
            network: Network::default(),
            navigation: Navigation::default(),
            history: History::default(),
            history_call: None,
            ending_call: None,
            rejections: Vec::new(),
            dialogs: Dialogs::default(),
            elements: 0,
            landed: None,
            viewport: None,
            version: String::new(),
        };
        match driver.attach().and_then(|()| driver.prepare()) {
            Ok(()) => Ok(driver),
            Err(DriverError::Closed | DriverError::Stopped) => Err(driver.browser.start_failure()),
            Err(error) => Err(error),
        }
    }

    /// The browser's name and version.
    pub fn version(&self) -> &str {
        &self.version
    }

    fn attach(&mut self) -> Result<(), DriverError> {
        self.connection.send(None, "Target.setDiscoverTargets", json!({ "discover": true }));
        let start = Instant::now();
        while self.tab.is_empty() {
            if start.elapsed() > START_DEADLINE {
                return Err(DriverError::Closed);
            }
            self.pump(TICK)?;
        }
        let attach = json!({ "targetId": self.tab, "flatten": true });
        self.session =
            self.call_browser::<TargetEvent>("Target.attachToTarget", attach)?.session_id;
        let version: Value = self.call_browser("Browser.getVersion", json!({}))?;
        self.version = version["product"].as_str().unwrap_or_default().to_owned();
        let folder = self.browser.profile().join("downloads");
        let downloads = json!({ "behavior": "allow", "downloadPath": folder.to_string_lossy() });
        self.connection.send(None, "Browser.setDownloadBehavior", downloads);
        Ok(())
    }

    fn prepare(&mut self) -> Result<(), DriverError> {
        for domain in ["Page", "Runtime", "Log", "Inspector", "Accessibility"] {
            self.post(&format!("{domain}.enable"), json!({}));
        }
        // Bodies are never read, so the browser need not keep them.
        self.post(
            "Network.enable",
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 4096 }),
        );
        self.post(
            "Runtime.addBinding",
            json!({ "name": page::BINDING, "executionContextName": page::WORLD }),
        );
        let scripts =
            Scripts::new(!matches!(self.options.mode, Mode::Replay { .. }), self.options.needs);
        self.post("Page.addScriptToEvaluateOnNewDocument", json!({ "source": scripts.main_world }));
        let isolated = json!({ "source": scripts.isolated_world, "worldName": page::WORLD, "runImmediately": true });
        self.call::<Value>("Page.addScriptToEvaluateOnNewDocument", isolated)?;
        if let Some(environment) = self.options.mode.environment() {
            self.emulate(environment.clone())?;
        }
        self.guard_writes()?;
        if self.ask_surely("isSupported", &[])? {
            return Ok(());
        }
        Err(DriverError::Failed {
            cause: format!("{} does not tell the roles and names of elements", self.version),
            help: Some(format!(
                "set {} to a recent Chrome, Chromium or Edge",
                crate::BROWSER_VARIABLE
            )),
        })
    }

    fn emulate(&mut self, environment: Environment) -> Result<(), DriverError> {
        let Environment { viewport: Viewport { width, height }, locale, time_zone, .. } =
            environment;
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
        self.resize(Viewport { width, height })?;
        self.post("Emulation.setDeviceMetricsOverride", metrics);
        self.post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        for (setting, method, key, value) in [
            ("locale", "Emulation.setLocaleOverride", "locale", locale),
            ("time zone", "Emulation.setTimezoneOverride", "timezoneId", time_zone),
        ] {
            let call = self.request(method, json!({ key: value }));
            if self.reply(call)?.error.is_some() {
                return Err(DriverError::UnknownSetting { setting, value });
            }
        }
        Ok(())
    }

    /// Gives a visible window this much room for the page, as far as the screen allows.
    fn resize(&mut self, wanted: Viewport) -> Result<(), DriverError> {
        if !self.options.mode.is_visible() {
            return Ok(());
        }
        let now: Surroundings = self.ask_surely("surroundings", &[])?;
        let side = |axis: usize, wanted: u32| {
            (wanted + now.outer[axis].saturating_sub(now.inner[axis])).min(now.screen[axis])
        };
        let bounds = json!({ "left": 0, "top": 0, "width": side(0, wanted.width), "height": side(1, wanted.height) });
        let window: Value = self.call("Browser.getWindowForTarget", json!({}))?;
        let call = self.request(
            "Browser.setWindowBounds",
            json!({ "windowId": window["windowId"], "bounds": bounds }),
        );
        // A window manager may refuse, and then the size is what it is.
        self.reply(call).map(drop)
    }

    /// Sends a command to the tab, and never looks at the reply.
    pub(crate) fn post(&mut self, method: &str, params: Value) -> CallId {
        self.connection.send(Some(&self.session), method, params)
    }

    /// Sends a command to the tab, whose reply [`Self::reply`] will wait for.
    pub(crate) fn request(&mut self, method: &str, params: Value) -> CallId {
        let call = self.post(method, params);
        self.replies.insert(call, None);
        call
    }

    pub(crate) fn reply(&mut self, call: CallId) -> Result<Message, DriverError> {
        let waited = self.wait(|driver| driver.replies.get(&call).is_none_or(Option::is_some));
        let reply = self.replies.remove(&call).flatten();
        waited?;
        reply.ok_or(DriverError::Closed)
    }

    pub(crate) fn call<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<T, DriverError> {
        let call = self.request(method, params);
        read(method, &self.reply(call)?)
    }

    pub(crate) fn call_browser<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<T, DriverError> {
        let call = self.connection.send(None, method, params);
        self.replies.insert(call, None);
        read(method, &self.reply(call)?)
    }

    /// The command that calls one of the functions in `page/main.js`.
    pub(crate) fn page_call(&self, function: &str, arguments: &[Value]) -> Value {
        let arguments: Vec<_> = arguments.iter().map(|value| json!({ "value": value })).collect();
        json!({
            "functionDeclaration": format!("leet.{function}"),
            "arguments": arguments,
            "uniqueContextId": self.context,
            "awaitPromise": true,
            "returnByValue": true,
        })
    }

    /// Calls a function in the page. `None` means that the document went away first, or cannot answer.
    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: &[Value],
    ) -> Result<Option<T>, DriverError> {
        self.wait(|driver| driver.context.is_some())?;
        let call = self.request("Runtime.callFunctionOn", self.page_call(function, arguments));
        // A page with a dialog open answers nothing, and the recorder has that dialog to hear of.
        self.wait(|driver| {
            driver.dialogs.is_open() || driver.replies.get(&call).is_none_or(Option::is_some)
        })?;
        let Some(evaluated) =
            self.replies.remove(&call).flatten().and_then(|reply| reply.read::<Evaluated>())
        else {
            return Ok(None);
        };
        let failure = |cause: String| {
            DriverError::failed(format!("LEET's code in the page failed in `{function}`: {cause}"))
        };
        if let Some(exception) = evaluated.exception_details {
            return Err(failure(
                exception.exception.and_then(|thrown| thrown.description).unwrap_or(exception.text),
            ));
        }
        serde_json::from_value(evaluated.result.value)
            .map(Some)
            .map_err(|error| failure(error.to_string()))
    }

    /// Calls a function in whichever document stays long enough to answer.
    pub(crate) fn ask_surely<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: &[Value],
    ) -> Result<T, DriverError> {
        let start = Instant::now();
        while start.elapsed() < self.options.hang_deadline {
            if let Some(answer) = self.ask(function, arguments)? {
                return Ok(answer);
            }
            self.pump(TICK)?;
        }
        Err(DriverError::failed("no page stayed long enough to be read"))
    }

    /// Handles messages until `done`. If that takes too long with no excuse, the app has hung.
    pub(crate) fn wait(&mut self, done: impl Fn(&Self) -> bool) -> Result<(), DriverError> {
        let mut silent_since = Instant::now();
        while !done(self) {
            self.pump(TICK)?;
            let deadline = if self.version.is_empty() {
                START_DEADLINE
            } else {
                self.options.hang_deadline + TIME_FOR_AN_ELEMENT * self.elements
            };
            // The browser holds our calls back while it waits for a page, or for a dialog's answer.
            let loading = self
                .navigation
                .awaiting_server()
                .map(|(since, address)| (since, address.to_owned()));
            if self.dialogs.is_open() || loading.is_some() {
                silent_since = Instant::now();
            }
            let cause = match loading {
                Some((since, address))
                    if !self.dialogs.is_open() && since.elapsed() > deadline * SERVER_PATIENCE =>
                {
                    let cause =
                        format!("no answer in {} s", (deadline * SERVER_PATIENCE).as_secs());
                    if !self.navigation.has_shown_app {
                        return Err(DriverError::Unreachable { address, cause });
                    }
                    format!("loading {address} got {cause}")
                }
                _ if silent_since.elapsed() > deadline => {
                    format!("the page did not answer for {} s", deadline.as_secs())
                }
                _ => continue,
            };
            self.stream.push(Observation::Event(Event::Hung { cause }));
            return Err(DriverError::Stopped);
        }
        Ok(())
    }

    /// Handles the next message, if one comes in time.
    pub(crate) fn pump(&mut self, longest: Duration) -> Result<bool, DriverError> {
        if self.options.interrupt.is_raised() {
            return Err(DriverError::Interrupted);
        }
        let Some(message) = self.connection.receive(longest)? else { return Ok(false) };
        self.handle(message);
        self.fault.take().map_or(Ok(true), Err)
    }
}

fn read<T: DeserializeOwned>(method: &str, reply: &Message) -> Result<T, DriverError> {
    reply.read().ok_or_else(|| {
        let cause =
            reply.error.as_ref().map_or("its answer is not understood", |error| &error.message);
        DriverError::failed(format!("the browser refused {method}: {cause}"))
    })
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Surroundings {
    inner: [u32; 2],
    outer: [u32; 2],
    screen: [u32; 2],
    locale: String,
    time_zone: String,
}

impl Driver for WebDriver {
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        self.perform(command)
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError> {
        self.wait_until_settled(patience)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        let start = Instant::now();
        let length = self.stream.len();
        while self.stream.len() == length && start.elapsed() < longest {
            self.pump(TICK.min(longest))?;
        }
        while start.elapsed() < longest + TICK && self.pump(Duration::ZERO)? {}
        Ok(())
    }

    fn take(&mut self) -> Vec<Observation> {
        self.rejections.clear();
        let length = self.history.release(self.stream.len()).min(self.stream.len());
        self.stream.drain(..length).collect()
    }

    fn environment(&mut self) -> Result<Environment, DriverError> {
        if let Some(environment) = self.options.mode.environment() {
            return Ok(environment.clone());
        }
        if self.viewport.is_none() {
            self.resize(Environment::default().viewport)?;
        }
        // The window takes its new size over several frames.
        let mut readings = Vec::<Surroundings>::new();
        while readings.len() < 60
            && readings.iter().rev().take_while(|each| Some(*each) == readings.last()).count() < 8
        {
            self.ask::<()>("nextFrame", &[])?;
            readings.push(self.ask_surely("surroundings", &[])?);
        }
        let Surroundings { inner: [width, height], locale, time_zone, .. } =
            self.ask_surely("surroundings", &[])?;
        let viewport = *self.viewport.insert(Viewport { width, height });
        Ok(Environment { viewport, locale, time_zone, ..Environment::default() })
    }

    fn limit_writes(&mut self, allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        self.limit(allowed)
    }

    fn answers(&mut self) -> Option<&mut VecDeque<Answer>> {
        Some(&mut self.dialogs.answers)
    }

    fn hand_over(&mut self) -> Result<(), DriverError> {
        if !std::mem::replace(&mut self.is_recording, true) {
            self.ask_history();
        }
        Ok(())
    }

    fn audit(&mut self) -> Option<&mut dyn Audit> {
        Some(self)
    }
}
