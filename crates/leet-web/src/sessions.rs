//! Attaches to each tab, frame and worker before it runs, and readies it.

use serde_json::{Value, json};

use crate::connection::Message;
use crate::protocol::TargetEvent;
use crate::{WebDriver, page};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tab,
    /// One from another site, which has a process of its own.
    Frame,
    Worker,
}

pub struct Session {
    pub kind: Kind,
    /// Empty for a worker that outlives tabs.
    pub tab: String,
}

fn attach_early() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

impl WebDriver {
    pub(crate) fn attach_to_all(&mut self) {
        let mut how = attach_early();
        // A tab leads to its own workers, and only the guard needs those that none leads to.
        if !self.is_guarding() {
            how["filter"] = json!([{ "type": "page" }]);
        }
        self.connection.send(None, "Target.setAutoAttach", how);
    }

    pub(crate) fn attached(&mut self, message: &Message) -> Option<()> {
        let TargetEvent { target_info: target, session_id: id, waiting_for_debugger } =
            message.read()?;
        let outer = message.session_id.as_ref().and_then(|outer| self.sessions.get(outer));
        let tab = outer.map(|outer| outer.tab.clone()).unwrap_or_default();
        let session = match target.r#type.as_str() {
            "page" if outer.is_none() => {
                Some(Session { kind: Kind::Tab, tab: target.target_id.clone() })
            }
            "iframe" => Some(Session { kind: Kind::Frame, tab }),
            other => other.ends_with("worker").then_some(Session { kind: Kind::Worker, tab }),
        };
        if let Some(session) = session {
            let kind = session.kind;
            self.sessions.insert(id.clone(), session);
            self.ready(&id, kind);
            if kind == Kind::Tab {
                self.tab_opened(target, &id);
            }
        }
        if waiting_for_debugger {
            self.connection.send(Some(&id), "Runtime.runIfWaitingForDebugger", json!({}));
        }
        Some(())
    }

    fn ready(&mut self, session: &str, kind: Kind) {
        // Bodies are never read, so the browser need not keep them.
        let network =
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 4096 });
        let mut commands = vec![
            ("Runtime.enable", json!({})),
            ("Network.enable", network),
            ("Target.setAutoAttach", attach_early()),
        ];
        if kind != Kind::Worker {
            let add = "Page.addScriptToEvaluateOnNewDocument";
            let (main, isolated) = (&self.scripts.main_world, &self.scripts.isolated_world);
            commands.extend(
                ["Log.enable", "Inspector.enable", "Accessibility.enable"]
                    .map(|method| (method, json!({}))),
            );
            commands.extend([
                ("Page.enable", json!({ "enableFileChooserOpenedEvent": true })),
                (
                    "Runtime.addBinding",
                    json!({ "name": page::BINDING, "executionContextName": page::WORLD }),
                ),
                (add, json!({ "source": main, "runImmediately": true })),
                (
                    add,
                    json!({ "source": isolated, "worldName": page::WORLD, "runImmediately": true }),
                ),
            ]);
        }
        // One that needs no request may have loaded by now, and only these events tell of the past.
        if kind == Kind::Frame {
            commands.push(("Page.setLifecycleEventsEnabled", json!({ "enabled": true })));
        }
        for (method, params) in commands {
            self.connection.send(Some(session), method, params);
        }
        self.start_counting(session);
        if kind != Kind::Worker {
            self.emulate(session);
            self.take_input(session);
        }
        if self.is_guarding() {
            self.guard_sockets(session);
        }
    }

    /// Readies a session for a hand, or else for a replay, which must never open a dialog for files.
    pub(crate) fn take_input(&mut self, session: &str) {
        let intercept = json!({ "enabled": !self.is_recording });
        self.connection.send(Some(session), "Page.setInterceptFileChooserDialog", intercept);
        if self.is_recording && self.options.device.is_some() {
            let as_finger = json!({ "enabled": true, "configuration": "mobile" });
            self.connection.send(Some(session), "Emulation.setEmitTouchEventsForMouse", as_finger);
        }
    }

    pub(crate) fn detached(&mut self, message: &Message) -> Option<()> {
        let id = message.read::<TargetEvent>()?.session_id;
        let session = self.sessions.remove(&id)?;
        self.awaited.retain(|_, call| call.reply.is_some() || call.session.as_ref() != Some(&id));
        for (frame_id, frame) in
            self.tree.frames.iter_mut().filter(|(_, frame)| frame.session == id)
        {
            (frame.context, frame.is_loading) = (None, false);
            self.network.keep_only(frame_id, "");
        }
        if session.kind == Kind::Tab {
            self.tab_closed(self.tabs.position(&session.tab)?);
        }
        Some(())
    }
}
