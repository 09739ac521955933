//! Turns the browser's messages into the driver's stream.

use leet_model::{ConsoleLevel, Delta, DriverError, Event, Input, Observation, Reply, RequestKind};

use crate::WebDriver;
use crate::connection::Message;
use crate::navigation::{means_away, unreachable_error};
use crate::page::{self, PageMessage};
use crate::protocol::{BindingCalled, ConsoleCall, Evaluated, LogEntryAdded};
use crate::sessions::Kind;

const MOST_ELEMENTS: u32 = 500_000;
const LONGEST_TEXT: usize = 16 << 20;
/// In bytes, of the events of one step.
const LARGEST_BACKLOG: usize = 64 << 20;
/// Past this, what the console says is left out unless it is an error.
const LARGEST_CHATTER: usize = 4 << 20;
const BYTES_OF_AN_EVENT: usize = 500;

impl WebDriver {
    pub(crate) fn handle(&mut self, message: Message) {
        if let Some(call) = message.id {
            if let Some(tab) = self.tabs.all.iter().position(|tab| tab.history_call == Some(call)) {
                self.history_arrived(tab, &message);
            } else if let Some(message) = self.coverage_reply(call, message)
                && let Some(awaited) = self.awaited.get_mut(&call)
            {
                awaited.reply = Some(message);
            }
            return;
        }
        match message.method.split_once('.') {
            Some(("Fetch", "requestPaused")) => self.request_paused(&message),
            Some(("Fetch", "authRequired")) => self.challenged(&message),
            Some(("Target", "attachedToTarget")) => self.attached(&message),
            Some(("Target", "detachedFromTarget")) => self.detached(&message),
            Some(("Browser", event)) => self.download_event(event, &message),
            Some(("Runtime", "bindingCalled")) if self.stopped_message(&message) => None,
            Some((domain, event)) => self.session_event(domain, event, &message),
            None => None,
        };
    }

    fn session_event(&mut self, domain: &str, name: &str, message: &Message) -> Option<()> {
        let id = message.session_id.as_deref()?;
        let session = self.sessions.get(id)?;
        let (kind, tab) = (session.kind, self.tabs.position(&session.tab));
        // A frame from another site is not the app, and its faults are not the app's.
        let is_apps = match kind {
            Kind::Tab => {
                self.tabs.all[tab?].is_apps()
                    || domain == "Network"
                        && self.tabs.all[tab?].navigation.awaiting_server().is_some()
            }
            other => other == Kind::Worker,
        };
        match (domain, name) {
            ("Network", _) => {
                self.network_event(message, tab.filter(|_| kind == Kind::Tab), is_apps)
            }
            ("Debugger", _) => self.debugger_event(id, name, message),
            ("Page", _) => self.page_event(id, tab?, name, message),
            ("Runtime", "bindingCalled") => self.binding_called(id, &message.read()?),
            ("Runtime", _) if name.starts_with("executionContext") => {
                self.context_event(id, name, message)
            }
            ("Runtime" | "Log", _) if is_apps => self.script_event(name, message),
            ("Inspector", "targetCrashed") if is_apps => self.crashed(tab?),
            ("Inspector", "targetCrashed") => {
                self.context_event(id, "executionContextsCleared", message)
            }
            _ => None,
        }
    }

    pub(crate) fn report(&mut self, mut event: Event) {
        let is_chatter =
            matches!(&event, Event::Console { level, .. } if *level != ConsoleLevel::Error);
        if is_chatter && self.backlog > LARGEST_CHATTER {
            return;
        }
        self.backlog +=
            BYTES_OF_AN_EVENT + event.texts_mut().into_iter().map(|text| text.len()).sum::<usize>();
        if self.backlog > LARGEST_BACKLOG {
            let most = LARGEST_BACKLOG >> 20;
            let cause = format!(
                "the page floods LEET: its errors and requests in one step come to more than {most} MB"
            );
            self.fault = Some(DriverError::failed(cause));
        }
        self.stream.push(Observation::Event(event));
    }

    pub(crate) fn publish(&mut self, delta: Delta) {
        if delta != (Delta { at: delta.at, ..Delta::default() }) {
            self.stream.push(Observation::Delta(delta));
        }
    }

    pub(crate) fn hand_did(&mut self, input: Input) {
        if self.is_recording {
            self.stream.push(Observation::Input(input));
        }
    }

    fn crashed(&mut self, tab: usize) -> Option<()> {
        self.tabs.all[tab].history.abandoned();
        self.report(Event::Crashed { cause: "the page's process crashed".to_owned() });
        self.fault = Some(DriverError::Stopped);
        Some(())
    }

    fn network_event(
        &mut self,
        message: &Message,
        tab: Option<usize>,
        is_apps: bool,
    ) -> Option<()> {
        let event = message.read()?;
        self.stream.extend(self.network.write(&message.method, &event).map(Observation::Write));
        let request = self.network.notice(&message.method, event).filter(|_| is_apps)?;
        match (request.purpose, &request.reply, tab) {
            (RequestKind::Document, Reply::Failed(cause), Some(tab)) => {
                self.tabs.all[tab].navigation.last_failure = Some(cause.clone());
            }
            (RequestKind::Document, Reply::Status(401), _)
                if self.options.access.account.is_none() =>
            {
                let what =
                    "any HTTP authentication; put NAME:PASSWORD@ before the host when you record";
                self.hand_did(Input::Unsupported(what.to_owned()));
            }
            (_, Reply::Failed(cause), _)
                if !self.is_recording && self.is_apps(&request.address) && means_away(cause) =>
            {
                self.fault = Some(unreachable_error(request.address.clone(), cause));
            }
            _ => {}
        }
        self.report(Event::Request(request));
        Some(())
    }

    fn binding_called(&mut self, session: &str, call: &BindingCalled) -> Option<()> {
        let (id, _) =
            self.tree.frames.iter().filter(|_| call.name == page::BINDING).find(|(_, frame)| {
                frame.session == session
                    && frame
                        .context
                        .as_ref()
                        .is_some_and(|context| context.id == call.execution_context_id)
            })?;
        match serde_json::from_str(&call.payload) {
            Ok(message) => self.page_said(&id.clone(), message),
            Err(error) => {
                // The error's own words could quote what was typed.
                let cause =
                    format!("a message from the page is malformed at column {}", error.column());
                self.fault = Some(DriverError::failed(cause));
                None
            }
        }
    }

    fn script_event(&mut self, name: &str, message: &Message) -> Option<()> {
        match name {
            "exceptionThrown" => {
                let details = message.read::<Evaluated>()?.exception_details?;
                let event = Event::Exception { summary: details.summary(), place: details.place() };
                self.rejections.push((details.exception_id, event.clone()));
                self.report(event);
            }
            "exceptionRevoked" => {
                let id = message.read::<Evaluated>()?.exception_id;
                let (_, event) = self.rejections.iter().find(|(rejection, _)| *rejection == id)?;
                let handled = Observation::Event(event.clone());
                self.stream.remove(self.stream.iter().rposition(|each| *each == handled)?);
            }
            "consoleAPICalled" => {
                let call: ConsoleCall = message.read()?;
                let level = match call.r#type.as_str() {
                    "error" | "assert" => ConsoleLevel::Error,
                    "warning" => ConsoleLevel::Warning,
                    _ => ConsoleLevel::Info,
                };
                self.report(Event::Console {
                    level,
                    text: call.text(),
                    place: call.stack_trace.place(),
                });
            }
            "entryAdded" => {
                // The browser's other entries repeat what the requests themselves tell.
                let entry = message.read::<LogEntryAdded>()?.entry;
                if entry.level == "error" && entry.source == "security" {
                    self.report(Event::Console {
                        level: ConsoleLevel::Error,
                        text: entry.text,
                        place: None,
                    });
                }
            }
            _ => {}
        }
        Some(())
    }

    fn page_said(&mut self, id: &str, message: PageMessage) -> Option<()> {
        let frame = self.tree.frames.get_mut(id)?;
        let tab = self.tabs.position(&frame.tab).filter(|tab| self.tabs.all[*tab].is_apps())?;
        match message {
            PageMessage::Delta(delta) => {
                let mut delta = self.tree.convert(id, delta)?;
                if delta
                    .changed
                    .iter_mut()
                    .flat_map(|widget| widget.texts_mut())
                    .any(|text| text.len() > LONGEST_TEXT)
                {
                    let most = LONGEST_TEXT >> 20;
                    self.fault = Some(DriverError::failed(format!(
                        "the page has a text of more than {most} MB, which is more than LEET reads"
                    )));
                    return None;
                }
                self.publish(delta);
            }
            PageMessage::Stirred {} => frame.is_stirred = true,
            PageMessage::Hears {} => frame.hears = true,
            PageMessage::Landed { hit } => self.pointer.landed = Some(hit),
            PageMessage::Suspects { count } => {
                self.chores.push_back(crate::frames::Chore::Suspects(id.to_owned(), count))
            }
            PageMessage::ScriptTraversal {} => self.tabs.all[tab].history.explain(),
            PageMessage::Closing {} => self.tabs.all[tab].is_closing_itself = true,
            PageMessage::Resized { .. } if self.options.device.is_some() => {}
            PageMessage::Resized { zoomed: true, .. } => {
                self.hand_did(Input::Unsupported("zooming the page".to_owned()))
            }
            PageMessage::Resized { width, height, .. } => {
                self.resized(tab, leet_model::Viewport { width, height })
            }
            PageMessage::FrameFocused { widget } => {
                if self.tree.held_by(self.tree.handle(id, widget)).is_none_or(|inner| !inner.hears)
                {
                    self.hand_did(Input::Unsupported(
                        "input inside a frame that runs no scripts".to_owned(),
                    ));
                }
            }
            PageMessage::Size { elements } => {
                let cause = format!(
                    "the page has {elements} elements, and LEET reads at most {MOST_ELEMENTS}"
                );
                self.fault = (elements > MOST_ELEMENTS).then(|| DriverError::failed(cause));
                self.elements =
                    if frame.tab == id { elements } else { self.elements.max(elements) };
            }
            PageMessage::Pointed { widget } => {
                let input = Input::Pointed(self.tree.handle(id, widget?));
                self.stream.push(Observation::Input(input));
            }
            PageMessage::Picked { widget } => {
                let input = Input::Picked(widget.map(|widget| self.tree.handle(id, widget)));
                self.stream.push(Observation::Input(input));
            }
            PageMessage::Hand(message) if self.is_recording => self.hand_said(id, tab, message),
            PageMessage::Hand(_) => {}
        }
        Some(())
    }
}
