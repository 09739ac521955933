//! Attaches to workers, frames and pop-ups before they run, and stops their writes and the tab's.

use leet_model::{DriverError, Request, Writes};
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::Message;
use crate::protocol::{BindingCalled, NetworkEvent, TargetEvent};

const BINDING: &str = "leetStopped";

fn attach_early() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

impl WebDriver {
    pub(crate) fn guard_writes(&mut self) -> Result<(), DriverError> {
        self.post("Target.setAutoAttach", attach_early());
        if self.options.writes == Writes::Allowed {
            return Ok(());
        }
        // Asked of the browser and not of the tab, these reach service workers and pop-ups too.
        self.call_browser::<Value>("Fetch.enable", json!({}))?;
        self.call_browser::<Value>("Target.setAutoAttach", attach_early())?;
        self.guard_sockets(&self.session.clone());
        Ok(())
    }

    fn guard_sockets(&mut self, session: &str) {
        let Writes::Stopped { except } = &self.options.writes else { return };
        let source = crate::page::link(
            &[("guard", include_str!("../page/guard.js"))],
            &json!({ "writable": except }),
        );
        for (method, params) in [
            ("Runtime.addBinding", json!({ "name": BINDING })),
            ("Page.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })),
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
        self.guard_sockets(&event.session_id);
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
        let is_excepted = matches!(&self.options.writes, Writes::Stopped { except: Some(except) } if Some(except) == origin.as_ref());
        if !Request::writes(&request.method) || is_excepted {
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
        if self.options.writes == Writes::Allowed {
            return false;
        }
        let Some(call) = message.read::<BindingCalled>().filter(|call| call.name == BINDING) else {
            return false;
        };
        self.fault = Some(DriverError::WriteStopped(call.payload));
        true
    }
}
