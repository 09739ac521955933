//! Stops the writes of tabs, frames and workers, and lets the app's own requests in with its headers and account.

use leet_model::{DriverError, Write, Writes};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::Message;
use crate::network::write_of;
use crate::protocol::{BindingCalled, NetworkEvent, SentRequest};

const BINDING: &str = "leetStopped";

#[derive(Default)]
pub struct Guard {
    /// The requests that have been given the account, which a second challenge shows to be wrong.
    challenged: FxHashSet<String>,
    /// The only writes that may leave for now.
    allowed: Option<Vec<Write>>,
}

impl WebDriver {
    pub(crate) fn guard_writes(&mut self) -> Result<(), DriverError> {
        let is_needed = self.is_guarding()
            || self.options.may_limit_writes
            || self.has_access()
            || self.options.origins.is_some();
        if is_needed { self.intercept() } else { Ok(()) }
    }

    fn has_access(&self) -> bool {
        self.options.access.account.is_some() || !self.options.access.headers.is_empty()
    }

    pub(crate) fn is_guarding(&self) -> bool {
        self.options.writes != Writes::Allowed || self.guard.allowed.is_some()
    }

    /// Asked of the browser and not of the tab, this reaches service workers and pop-ups too, but
    /// only those made afterwards. So it is asked from the start, for addresses that do not exist.
    fn intercept(&mut self) -> Result<(), DriverError> {
        let pattern = match self.has_access() {
            _ if self.is_guarding() => "*".to_owned(),
            true => format!("{}/*", self.options.access.origin),
            false => "none:".to_owned(),
        };
        let has_account = self.options.access.account.is_some();
        let documents = self.options.origins.iter().map(|_| json!({ "resourceType": "Document" }));
        let patterns: Vec<_> = documents.chain([json!({ "urlPattern": pattern })]).collect();
        let patterns = json!({ "patterns": patterns, "handleAuthRequests": has_account });
        self.call_browser::<Value>("Fetch.enable", patterns).map(drop)
    }

    pub(crate) fn limit(&mut self, allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        self.guard.allowed = allowed;
        for session in self.sessions.keys().cloned().collect::<Vec<_>>() {
            self.guard_sockets(&session);
        }
        self.intercept()
    }

    pub(crate) fn guard_sockets(&mut self, session: &str) {
        let origins = match &self.options.writes {
            Writes::Allowed => None,
            Writes::Stopped { except } => Some(except.as_slice()),
        };
        let paths = self.guard.allowed.as_ref().map(|allowed| {
            let messages = allowed.iter().filter(|write| write.method == Write::MESSAGE);
            messages.map(Write::paths).collect::<Vec<_>>()
        });
        let source = crate::page::link(
            crate::page::modules!["guard"],
            &json!({ "limits": { "origins": origins, "paths": paths } }),
        );
        for (method, params) in [
            ("Runtime.addBinding", json!({ "name": BINDING })),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "runImmediately": true }),
            ),
            ("Runtime.evaluate", json!({ "expression": source })),
        ] {
            // A worker has no pages, and refuses the command that is about those.
            self.connection.send(Some(session), method, params);
        }
    }

    pub(crate) fn is_apps(&self, address: &str) -> bool {
        origin_of(address).is_some_and(|origin| origin == self.options.access.origin)
    }

    pub(crate) fn challenged(&mut self, message: &Message) -> Option<()> {
        let NetworkEvent { request_id, request, .. } = message.read()?;
        let may_try =
            self.is_apps(&request.url) && self.guard.challenged.insert(request_id.clone());
        let response = match self.options.access.account.as_ref().filter(|_| may_try) {
            Some((name, password)) => {
                json!({ "response": "ProvideCredentials", "username": name, "password": password })
            }
            None => json!({ "response": "CancelAuth" }),
        };
        let answer = json!({ "requestId": request_id, "authChallengeResponse": response });
        self.connection.send(None, "Fetch.continueWithAuth", answer);
        Some(())
    }

    fn let_pass(&mut self, id: &str, request: &SentRequest) {
        let (mut answer, added) = (json!({ "requestId": id }), &self.options.access.headers);
        if !added.is_empty() && self.is_apps(&request.url) {
            let own = request.headers.iter().filter(|(name, _)| {
                !added.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
            });
            let all = own.chain(added.iter().map(|(name, value)| (name, value)));
            answer["headers"] =
                all.map(|(name, value)| json!({ "name": name, "value": value.trim() })).collect();
        }
        self.connection.send(None, "Fetch.continueRequest", answer);
    }

    pub(crate) fn request_paused(&mut self, message: &Message) -> Option<()> {
        let NetworkEvent { request_id, request, frame_id, resource_type, .. } = message.read()?;
        let origin = origin_of(&request.url);
        let is_foreign = |own: &Vec<String>| {
            request.url.starts_with("http")
                && origin.as_ref().is_none_or(|origin| !own.contains(origin))
        };
        if resource_type == "Document"
            && self.tabs.position(&frame_id).is_some()
            && self.options.origins.as_ref().is_some_and(is_foreign)
        {
            // The tab stays on its page.
            self.connection.send(
                None,
                "Fetch.failRequest",
                json!({ "requestId": request_id, "errorReason": "Aborted" }),
            );
            let stopped = format!("the way to {}", origin.unwrap_or_default());
            self.fault.get_or_insert(DriverError::WriteStopped(stopped));
            return Some(());
        }
        let may_go_there = match &self.options.writes {
            Writes::Allowed => true,
            Writes::Stopped { except } => except.is_some() && *except == origin,
        };
        let is_allowed = |write: Write| {
            let mut allowed = self.guard.allowed.iter().flatten();
            self.guard.allowed.is_none() || allowed.any(|each| each.stands_for(&write))
        };
        if write_of(&request).is_none_or(|write| may_go_there && is_allowed(write)) {
            self.let_pass(&request_id, &request);
            return Some(());
        }
        self.connection.send(
            None,
            "Fetch.failRequest",
            json!({ "requestId": request_id, "errorReason": "BlockedByClient" }),
        );
        let address = leet_model::without_query(&request.url);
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

pub fn origin_of(address: &str) -> Option<String> {
    url::Url::parse(address).ok().map(|address| address.origin().ascii_serialization())
}
