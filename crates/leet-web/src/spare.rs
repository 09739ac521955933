//! A headless browser serves one session after another, each in a context that shares nothing with the last.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use leet_model::DriverError;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::{CallId, Connection, Message};
use crate::launch::Browser;
use crate::protocol::NetworkEvent;
use crate::sessions::Kind;

/// A browser that takes longer to stop its pages, or to close them, is ended.
const LONGEST_STOP: Duration = Duration::from_millis(500);
const LONGEST_CLOSING: Duration = Duration::from_secs(2);

/// All contexts share one clipboard.
const CLEAR_CLIPBOARD: &str = include_str!("../page/wipe.js");

/// Keeps a browser between two sessions. That ends with the last clone of this.
#[derive(Clone, Default)]
pub struct Spare(Rc<RefCell<Option<Idle>>>);

struct Idle {
    browser: Rc<Browser>,
    connection: Rc<Connection>,
    /// A browser keeps the one that it was started in.
    locale: String,
}

/// A request that is still held up would leave as soon as the next session lets all pass.
fn await_refusing(connection: &Connection, calls: Vec<CallId>, longest: Duration) -> bool {
    connection.await_all(calls, longest, |message: Message| {
        let paused = message.read().filter(|_| message.method == "Fetch.requestPaused");
        if let Some(NetworkEvent { request_id, .. }) = paused {
            let refusal = json!({ "requestId": request_id, "errorReason": "Aborted" });
            connection.send(None, "Fetch.failRequest", refusal);
        }
    })
}

impl Spare {
    pub(crate) fn take(&self, wanted: &str) -> Option<(Rc<Browser>, Rc<Connection>)> {
        let Idle { browser, connection, .. } =
            self.0.take().filter(|idle| idle.locale == wanted)?;
        let detached =
            json!({ "autoAttach": false, "waitForDebuggerOnStart": false, "flatten": true });
        let calls = [("Fetch.disable", json!({})), ("Target.setAutoAttach", detached)]
            .map(|(method, params)| connection.send(None, method, params));
        connection.await_all(calls.into(), LONGEST_CLOSING, drop).then_some(())?;
        browser.forget_downloads();
        Some((browser, connection))
    }
}

impl WebDriver {
    /// Opens the session's own context, with its first tab.
    pub(crate) fn open_context(&mut self) -> Result<(), DriverError> {
        let made: Value = self.call_browser("Target.createBrowserContext", json!({}))?;
        self.context = made["browserContextId"].as_str().map(str::to_owned);
        let blank = self.in_context(json!({ "url": "about:blank" }));
        self.connection.send(None, "Target.createTarget", blank);
        Ok(())
    }

    pub(crate) fn clear_clipboard(&mut self) {
        self.post(
            "Runtime.evaluate",
            json!({ "expression": CLEAR_CLIPBOARD, "userGesture": true }),
        );
    }

    /// The parameters of a command to the browser, so that it is about this session.
    pub(crate) fn in_context(&self, mut params: Value) -> Value {
        self.context.iter().for_each(|id| params["browserContextId"] = id.as_str().into());
        params
    }
}

impl Drop for WebDriver {
    fn drop(&mut self) {
        let (Some(environment), Some(_)) = (self.options.mode.environment(), &self.context) else {
            return;
        };
        if self.dialogs.is_open() || self.options.interrupt.is_raised() {
            return;
        }
        // What a page does as it is closed, such as sending a beacon, is no part of the session.
        let pages = self.sessions.iter().filter(|(_, session)| session.kind != Kind::Worker);
        let stop = "Emulation.setScriptExecutionDisabled";
        let calls =
            pages.map(|(id, _)| self.connection.send(Some(id), stop, json!({ "value": true })));
        if !await_refusing(&self.connection, calls.collect(), LONGEST_STOP) {
            return;
        }
        let closing =
            self.connection.send(None, "Target.disposeBrowserContext", self.in_context(json!({})));
        // The next session's reset must come after all that this one does.
        if !await_refusing(&self.connection, vec![closing], LONGEST_CLOSING) {
            return;
        }
        self.options.spare.0.replace(Some(Idle {
            browser: self.browser.clone(),
            connection: self.connection.clone(),
            locale: environment.locale.clone(),
        }));
    }
}
