//! Turns the browser's messages into the driver's stream.

use leet_model::{
    ConsoleLevel, DriverError, Event, Input, Observation, Reply, RequestKind, Viewport,
};
use serde_json::json;

use crate::WebDriver;
use crate::connection::Message;
use crate::page::{self, PageMessage};
use crate::protocol::{
    BindingCalled, ConsoleCall, ContextCreated, ContextDestroyed, Evaluated, FrameEvent,
    LogEntryAdded, TargetEvent,
};

const MOST_ELEMENTS: u32 = 500_000;

impl WebDriver {
    pub(crate) fn handle(&mut self, message: Message) {
        if let Some(call) = message.id {
            if self.history_call == Some(call) {
                self.history_arrived(&message);
            } else if let Some(slot) = self.replies.get_mut(&call) {
                *slot = Some(message);
            }
            return;
        }
        let is_tab = message.session_id.as_ref() == Some(&self.session);
        match message.method.split_once('.') {
            Some(("Fetch", "requestPaused")) => self.request_paused(&message),
            Some(("Target", "attachedToTarget")) => self.attached(&message),
            Some(("Runtime", "bindingCalled")) if self.stopped_message(&message) => None,
            Some(("Target", event)) => self.target_event(event, &message),
            _ if !is_tab
                && !message
                    .session_id
                    .as_ref()
                    .is_some_and(|session| self.workers.contains(session)) =>
            {
                None
            }
            // Of the tab's workers, only requests and what their code says are followed.
            Some(("Network", _)) => self.network_event(&message),
            Some((
                "Runtime",
                event @ ("exceptionThrown" | "exceptionRevoked" | "consoleAPICalled"),
            )) => self.script_event(event, &message),
            _ if !is_tab => None,
            Some(("Page", event)) => self.page_event(event, &message),
            Some(("Runtime" | "Log", event)) => self.script_event(event, &message),
            Some(("Inspector", "targetCrashed")) => self.crashed(),
            _ => None,
        };
    }

    fn report(&mut self, event: Event) {
        self.stream.push(Observation::Event(event));
    }

    pub(crate) fn hand_did(&mut self, input: Input) {
        if self.is_recording {
            self.stream.push(Observation::Input(input));
        }
    }

    fn crashed(&mut self) -> Option<()> {
        self.history.abandoned();
        self.report(Event::Crashed { cause: "the page's process crashed".to_owned() });
        self.fault = Some(DriverError::Stopped);
        Some(())
    }

    fn target_event(&mut self, name: &str, message: &Message) -> Option<()> {
        let event: TargetEvent = message.read()?;
        match name {
            "targetCreated" if event.target_info.r#type != "page" => {}
            "targetCreated" if self.tab.is_empty() => self.tab = event.target_info.target_id,
            "targetCreated" => {
                self.hand_did(Input::Unsupported("a new tab or window, and all done there".into()))
            }
            "detachedFromTarget" if event.session_id == self.session => {
                self.fault = Some(DriverError::Closed)
            }
            "detachedFromTarget" => drop(self.guard.sessions.remove(&event.session_id)),
            _ => {}
        }
        Some(())
    }

    fn network_event(&mut self, message: &Message) -> Option<()> {
        let event = message.read()?;
        self.stream.extend(self.network.write(&message.method, &event).map(Observation::Write));
        let request = self.network.notice(&message.method, event)?;
        if let (RequestKind::Document, Reply::Failed(cause)) = (request.purpose, &request.reply) {
            self.navigation.last_failure = Some(cause.clone());
        }
        self.report(Event::Request(request));
        Some(())
    }

    fn page_event(&mut self, name: &str, message: &Message) -> Option<()> {
        match name {
            "javascriptDialogOpening" => self.dialog_opened(message.read()?),
            "javascriptDialogClosed" => self.dialog_closed(message.read()?),
            _ => self.frame_event(name, message.read()?),
        }
        Some(())
    }

    fn frame_event(&mut self, name: &str, event: FrameEvent) {
        if event.frame_id != self.tab && event.frame.id != self.tab {
            return;
        }
        match name {
            "frameRequestedNavigation" if event.disposition == "currentTab" => {
                self.navigation.requested();
                self.history.explain();
            }
            "frameStartedNavigating" => {
                self.navigation.started(&event.url, &event.navigation_type);
                if self.is_recording {
                    self.history.started(event.navigation_type, event.url, self.stream.len());
                }
            }
            "frameNavigated" => {
                // Without a live accessibility tree, each role and name costs 200 times as much.
                self.post("Accessibility.getRootAXNode", json!({}));
                self.network.keep_only(&event.frame.loader_id);
                self.fault = self
                    .navigation
                    .committed(
                        event.frame.unreachable_url,
                        event.r#type == "BackForwardCacheRestore",
                    )
                    .filter(|_| !self.is_recording);
                // A page that leaves on a press never sees the button come up.
                self.hand_did(Input::Release { at: None });
                self.ask_history();
            }
            "navigatedWithinDocument" => {
                self.navigation.moved_within();
                self.ask_history();
            }
            "frameStoppedLoading" => {
                let came_to_nothing = self.navigation.stopped();
                if came_to_nothing {
                    self.history.abandoned();
                }
            }
            _ => {}
        }
    }

    pub(crate) fn ask_history(&mut self) {
        if self.is_recording {
            self.history_call = Some(self.post("Page.getNavigationHistory", json!({})));
        }
    }

    fn history_arrived(&mut self, reply: &Message) {
        self.history_call = None;
        // The browser refuses for a moment while it swaps one document for another.
        let Some(history) = reply.read() else { return self.ask_history() };
        if let Some((place, inputs)) = self.history.committed(&history) {
            let place = place.min(self.stream.len());
            self.stream.splice(place..place, inputs.into_iter().map(Observation::Input));
        }
    }

    fn script_event(&mut self, name: &str, message: &Message) -> Option<()> {
        match name {
            "bindingCalled" => {
                match serde_json::from_str(&message.read::<BindingCalled>()?.payload) {
                    Ok(page_message) => self.page_said(page_message),
                    Err(error) => {
                        // The error's own words could quote what was typed.
                        let cause = format!(
                            "a message from the page is malformed at column {}",
                            error.column()
                        );
                        self.fault = Some(DriverError::failed(cause));
                    }
                }
            }
            "executionContextCreated" => {
                let context = message.read::<ContextCreated>()?.context;
                if context.name == page::WORLD && context.aux_data.frame_id == self.tab {
                    self.context = Some(context.unique_id);
                }
            }
            "executionContextDestroyed" => {
                let gone = message.read::<ContextDestroyed>()?.execution_context_unique_id;
                self.context.take_if(|context| *context == gone);
            }
            "executionContextsCleared" => self.context = None,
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

    fn page_said(&mut self, message: PageMessage) {
        let handle = |serial| self.tree.handle(serial);
        let input = match message {
            PageMessage::Delta(delta) => {
                return self.stream.push(Observation::Delta(self.tree.convert(delta)));
            }
            PageMessage::Landed { hit } => return self.landed = Some(hit),
            PageMessage::ScriptTraversal {} => return self.history.explain(),
            PageMessage::Resized { width, height } => {
                let size = Viewport { width, height };
                if self.viewport.is_none_or(|pinned| pinned == size) {
                    return;
                }
                Input::Unsupported("resizing or zooming the window".into())
            }
            PageMessage::Press { widget, at, entered } => {
                Input::Press { widget: handle(widget), at, entered: entered.map(handle) }
            }
            PageMessage::Release { at } => Input::Release { at: Some(at) },
            PageMessage::RightClick { widget } => Input::RightClick(handle(widget)),
            PageMessage::Set { widget, number } => Input::Set { widget: handle(widget), number },
            PageMessage::DoubleClick { answered } => Input::DoubleClick { answered },
            PageMessage::KeyDown { chord, focus } => match chord.parse() {
                Ok(chord) => Input::KeyDown { chord, focus: focus.map(handle) },
                Err(_) => Input::Unsupported(format!("the key {chord}")),
            },
            PageMessage::KeyUp {} => Input::KeyUp,
            PageMessage::Edit { widget, text } => Input::Edit { widget: handle(widget), text },
            PageMessage::Choose { widget, options } => Input::Choose {
                widget: handle(widget),
                options: options.into_iter().map(handle).collect(),
            },
            PageMessage::Drag {} => Input::Drag,
            PageMessage::Size { elements } => {
                let cause = format!(
                    "the page has {elements} elements, and LEET reads at most {MOST_ELEMENTS}"
                );
                self.fault = (elements > MOST_ELEMENTS).then(|| DriverError::failed(cause));
                return self.elements = elements;
            }
            PageMessage::Scroll {} => Input::Scroll,
            PageMessage::Unsupported { what } => Input::Unsupported(what),
        };
        self.hand_did(input);
    }
}
