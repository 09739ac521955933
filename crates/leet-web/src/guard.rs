//! Attaches to workers, frames and pop-ups before they run, and stops their writes and the tab's.

use leet_model::{DriverError, Write, Writes};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::Message;
use crate::network::write_of;
use crate::protocol::{BindingCalled, NetworkEvent, TargetEvent};

const BINDING: &str = "leetStopped";

fn attach_early() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

#[derive(Default)]
pub struct Guard {
    /// Those of the app's workers, frames and pop-ups.
    pub sessions: FxHashSet<String>,
    /// The only writes that may leave for now.
    allowed: Option<Vec<Write>>,
}

impl WebDriver {
    pub(crate) fn guard_writes(&mut self) -> Result<(), DriverError> {
        self.post("Target.setAutoAttach", attach_early());
        if self.is_guarding() {
            self.call_browser::<Value>("Target.setAutoAttach", attach_early())?;
            self.guard_sockets(&self.session.clone());
        }
        if self.is_guarding() || self.options.may_limit_writes { self.intercept() } else { Ok(()) }
    }

    fn is_guarding(&self) -> bool {
        self.options.writes != Writes::Allowed || self.guard.allowed.is_some()
    }

    /// Asked of the browser and not of the tab, this reaches service workers and pop-ups too, but
    /// only those made afterwards. So it is asked from the start, for addresses that do not exist.
    fn intercept(&mut self) -> Result<(), DriverError> {
        let pattern = if self.is_guarding() { "*" } else { "none:" };
        let patterns = json!({ "patterns": [{ "urlPattern": pattern }] });
        self.call_browser::<Value>("Fetch.enable", patterns).map(drop)
    }

    pub(crate) fn limit(&mut self, allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        self.guard.allowed = allowed;
        for session in self.guard.sessions.clone().into_iter().chain([self.session.clone()]) {
            self.guard_sockets(&session);
        }
        self.intercept()
    }

    fn guard_sockets(&mut self, session: &str) {
        let origins = match &self.options.writes {
            Writes::Allowed => None,
            Writes::Stopped { except } => Some(except.as_slice()),
        };
        let paths = self.guard.allowed.as_ref().map(|allowed| {
            let messages = allowed.iter().filter(|write| write.method == Write::MESSAGE);
            messages.map(Write::paths).collect::<Vec<_>>()
        });
        let source = crate::page::link(
            &[("guard", include_str!("../page/guard.js"))],
            &json!({ "limits": { "origins": origins, "paths": paths } }),
        );
        for (method, params) in [
            ("Runtime.addBinding", json!({ "name": BINDING })),
            ("Page.enable", json!({})),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "runImmediately": true }),
            ),
            ("Runtime.evaluate", json!({ "expression": source })),
        ] {
            // A worker has no pages, and refuses the two commands that are about those.
            self.connection.send(Some(session), method, params);
        }
    }

    pub(crate) fn attached(&mut self, message: &Message) -> Option<()> {
        let event: TargetEvent = message.read()?;
        if event.target_info.target_id == self.tab {
            return None;
        }
        let session = Some(event.session_id.as_str());
        self.connection.send(session, "Runtime.enable", json!({}));
        self.connection.send(session, "Target.setAutoAttach", attach_early());
        // A frame from another site is not the app, and its faults are not the app's.
        if event.target_info.r#type.ends_with("worker") {
            self.connection.send(
                session,
                "Network.enable",
                json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0 }),
            );
            self.workers.insert(event.session_id.clone());
        }
        self.guard.sessions.insert(event.session_id.clone());
        if self.is_guarding() {
            self.guard_sockets(&event.session_id);
        }
        if event.waiting_for_debugger {
            self.connection.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
        }
        Some(())
    }

    pub(crate) fn request_paused(&mut self, message: &Message) -> Option<()> {
        let NetworkEvent { request_id, request, .. } = message.read()?;
        let origin = url::Url::parse(&request.url)
            .ok()
            .map(|address| address.origin().ascii_serialization());
        let may_go_there = match &self.options.writes {
            Writes::Allowed => true,
            Writes::Stopped { except } => except.is_some() && *except == origin,
        };
        let is_allowed = |write: Write| {
            let mut allowed = self.guard.allowed.iter().flatten();
            self.guard.allowed.is_none() || allowed.any(|each| each.stands_for(&write))
        };
        if write_of(&request).is_none_or(|write| may_go_there && is_allowed(write)) {
            self.connection.send(None, "Fetch.continueRequest", json!({ "requestId": request_id }));
            return Some(());
        }
        self.connection.send(
            None,
            "Fetch.failRequest",
            json!({ "requestId": request_id, "errorReason": "BlockedByClient" }),
        );
        let address = request.url.split(['?', '#']).next().unwrap_or_default();
        self.fault = Some(DriverError::WriteStopped(format!("{} {address}", request.method)));
        Some(())
    }

    /// Whether this is the guard's word that it has stopped a socket's message.
    pub(crate) fn stopped_message(&mut self, message: &Message) -> bool {
        if !self.is_guarding() {
            return false;
        }
        let Some(call) = message.read::<BindingCalled>().filter(|call| call.name == BINDING) else {
            return false;
        };
        self.fault = Some(DriverError::WriteStopped(call.payload));
        true
    }
}
