//! Calls to the browser and to the code in its documents, and the waits for their replies.

use std::time::{Duration, Instant};

use leet_model::{DriverError, Event, Handle, Observation};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::{CallId, Message};
use crate::grid::{self, Seat};
use crate::protocol::{Evaluated, RemoteObject};

/// How often a wait looks up to see whether it was interrupted.
pub const TICK: Duration = Duration::from_millis(20);
pub const START_DEADLINE: Duration = Duration::from_secs(30);
/// A server may take this many times longer over a page than the page may over one task.
const SERVER_PATIENCE: u32 = 3;
/// Several times what laying an element out and reading it take, which is no hang of the app's.
const TIME_FOR_AN_ELEMENT: Duration = Duration::from_micros(400);

/// A browser answers at once, whatever its pages do.
const LONGEST_PING: Duration = Duration::from_secs(5);

/// A call that someone waits for.
pub struct Awaited {
    pub session: Option<String>,
    pub reply: Option<Message>,
}

impl WebDriver {
    /// Sends a command to the tab in front, and never looks at the reply.
    pub(crate) fn post(&mut self, method: &str, params: Value) -> CallId {
        self.connection.send(Some(&self.tabs.front().session), method, params)
    }

    /// Sends a command whose reply [`Self::reply`] will wait for. With no session it goes to the browser.
    pub(crate) fn request_of(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> CallId {
        let call = self.connection.send(session, method, params);
        self.awaited.insert(call, Awaited { session: session.map(str::to_owned), reply: None });
        call
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> CallId {
        self.request_of(Some(&self.tabs.front().session.clone()), method, params)
    }

    /// `None` if its session has ended first. A page with a dialog open answers nothing either, and the
    /// recorder has that dialog to hear of.
    pub(crate) fn reply(&mut self, call: CallId) -> Result<Option<Message>, DriverError> {
        let waited = self.wait(|driver| {
            driver.dialogs.is_open()
                || driver.awaited.get(&call).is_none_or(|call| call.reply.is_some())
        });
        let reply = self.awaited.remove(&call).and_then(|call| call.reply);
        waited.map(|()| reply)
    }

    /// `None` if it is refused, as when what it is about has gone.
    pub(crate) fn try_call<T: DeserializeOwned>(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
    ) -> Result<Option<T>, DriverError> {
        let call = self.request_of(Some(session), method, params);
        Ok(self.reply(call)?.and_then(|reply| reply.read()))
    }

    pub(crate) fn call<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<T, DriverError> {
        let call = self.request(method, params);
        read(method, self.reply(call)?)
    }

    pub(crate) fn call_browser<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<T, DriverError> {
        let call = self.request_of(None, method, params);
        read(method, self.reply(call)?)
    }

    /// Starts a call of one of the functions in `page/main.js`, if the frame has a document.
    fn start(
        &mut self,
        frame: &str,
        function: &str,
        arguments: Vec<Value>,
        by_value: bool,
    ) -> Option<CallId> {
        let frame = self.tree.frames.get(frame)?;
        let params = json!({
            "functionDeclaration": format!("leet.{function}"),
            "arguments": arguments,
            "uniqueContextId": frame.context.as_ref()?.unique_id,
            "awaitPromise": true,
            "returnByValue": by_value,
            "userGesture": function == "writeClipboard",
        });
        Some(self.request_of(Some(&frame.session.clone()), "Runtime.callFunctionOn", params))
    }

    pub(crate) fn start_asking(
        &mut self,
        frame: &str,
        function: &str,
        arguments: &[Value],
    ) -> Option<CallId> {
        self.start(
            frame,
            function,
            arguments.iter().map(|value| json!({ "value": value })).collect(),
            true,
        )
    }

    fn result(&mut self, call: Option<CallId>) -> Result<Option<RemoteObject>, DriverError> {
        let reply = call.map(|call| self.reply(call)).transpose()?.flatten();
        let Some(evaluated) = reply.and_then(|reply| reply.read::<Evaluated>()) else {
            return Ok(None);
        };
        match evaluated.exception_details {
            Some(thrown) => Err(page_failure(
                thrown.exception.and_then(|error| error.description).unwrap_or(thrown.text),
            )),
            None => Ok(Some(evaluated.result)),
        }
    }

    /// `None` means that the document went away first, or cannot answer.
    pub(crate) fn answer<T: DeserializeOwned>(
        &mut self,
        call: Option<CallId>,
    ) -> Result<Option<T>, DriverError> {
        self.result(call)?
            .map(|result| serde_json::from_value(result.value).map_err(page_failure))
            .transpose()
    }

    pub(crate) fn ask_in<T: DeserializeOwned>(
        &mut self,
        frame: &str,
        function: &str,
        arguments: &[Value],
    ) -> Result<Option<T>, DriverError> {
        let call = self.start_asking(frame, function, arguments);
        self.answer(call)
    }

    /// Asks the main document of the tab in front.
    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: &[Value],
    ) -> Result<Option<T>, DriverError> {
        self.wait(|driver| {
            driver
                .tree
                .frames
                .get(&driver.tabs.front().id)
                .is_some_and(|main| main.context.is_some())
        })?;
        self.ask_in(&self.tabs.front().id.clone(), function, arguments)
    }

    /// Asks whichever document stays there long enough to answer.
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

    /// Asks a widget's document about it. `None` means that the widget is gone.
    pub(crate) fn ask_about<T: DeserializeOwned>(
        &mut self,
        function: &str,
        widget: Handle,
        argument: Value,
    ) -> Result<Option<T>, DriverError> {
        let Some(frame) = self.tree.frame_of(widget) else { return Ok(None) };
        self.tree.frames.entry(frame.clone()).and_modify(|frame| frame.is_stirred = true);
        Ok(self
            .ask_in::<Option<T>>(&frame, function, &[widget.serial().into(), argument])?
            .flatten())
    }

    /// The id of the object that a function gives for an index.
    pub(crate) fn ask_for_object(
        &mut self,
        frame: &str,
        function: &str,
        index: usize,
    ) -> Result<Option<String>, DriverError> {
        let call = self.start(frame, function, vec![json!({ "value": index })], false);
        Ok(self.result(call)?.and_then(|result| result.object_id))
    }

    /// Calls a function with nodes that the browser has numbered. One that is gone is passed as `null`.
    pub(crate) fn ask_with_nodes<T: DeserializeOwned>(
        &mut self,
        frame: &str,
        function: &str,
        nodes: &[Option<u64>],
    ) -> Result<Option<T>, DriverError> {
        const GROUP: &str = "nodes";
        let Some((session, world)) = self
            .tree
            .frames
            .get(frame)
            .and_then(|frame| Some((frame.session.clone(), frame.context.as_ref()?.id)))
        else {
            return Ok(None);
        };
        let resolve = |node| json!({ "backendNodeId": node, "executionContextId": world, "objectGroup": GROUP });
        let calls: Vec<_> = nodes
            .iter()
            .map(|node| self.request_of(Some(&session), "DOM.resolveNode", resolve(node)))
            .collect();
        let mut arguments = Vec::new();
        for call in calls {
            let resolved =
                self.reply(call)?.and_then(|reply| reply.read::<Value>()).unwrap_or_default();
            let object = resolved["object"]["objectId"].as_str();
            arguments.push(object.map_or(json!({ "value": null }), |id| json!({ "objectId": id })));
        }
        let call = self.start(frame, function, arguments, true);
        self.connection.send(
            Some(&session),
            "Runtime.releaseObjectGroup",
            json!({ "objectGroup": GROUP }),
        );
        self.answer(call)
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
                .tabs
                .front()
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
                    if !self.tabs.front().navigation.has_shown_app {
                        return Err(DriverError::Unreachable { address, cause });
                    }
                    format!("loading {address} got {cause}")
                }
                _ if silent_since.elapsed() > deadline => {
                    format!("the page did not answer for {} s", deadline.as_secs())
                }
                _ => continue,
            };
            let ping = self.connection.send(None, "Browser.getVersion", json!({}));
            if !self.connection.await_all(vec![ping], LONGEST_PING, drop) {
                return Err(DriverError::failed("the browser itself has stopped answering"));
            }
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
        if self.browser.seat().is_some_and(Seat::is_lost) {
            return Err(grid::lost());
        }
        let received = self.connection.receive(longest).map_err(|error| match error {
            // Nobody can have closed one that is not shown.
            DriverError::Closed if self.context.is_some() && !self.version.is_empty() => {
                DriverError::failed("the browser has ended, or was killed")
            }
            error => error,
        });
        let Some(message) = received? else { return Ok(false) };
        self.handle(message);
        self.fault.take().map_or(Ok(true), Err)
    }
}

fn page_failure(cause: impl std::fmt::Display) -> DriverError {
    DriverError::failed(format!("LEET's code in the page failed: {cause}"))
}

fn read<T: DeserializeOwned>(method: &str, reply: Option<Message>) -> Result<T, DriverError> {
    let reply = reply.ok_or(DriverError::Closed)?;
    reply.read().ok_or_else(|| {
        let cause =
            reply.error.as_ref().map_or("its answer is not understood", |error| &error.message);
        DriverError::failed(format!("the browser refused {method}: {cause}"))
    })
}
