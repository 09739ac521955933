//! Waits until what a step started has ended: navigations, requests, short timers and animations.

use std::time::{Duration, Instant};

use leet_model::{DriverError, Observation, Patience, Settled};
use serde_json::json;

use crate::WebDriver;
use crate::driver::TICK;

/// A navigation that the page asks for may never start, as for a `mailto:` link.
const LONGEST_REQUEST_TO_START: Duration = Duration::from_millis(500);
const LONGEST_RESTORE: Duration = Duration::from_secs(3);

/// Where the main frame stands in going from one document to the next.
#[derive(Default)]
pub struct Navigation {
    phase: Phase,
    /// Grows with every change of phase.
    activity: u64,
    /// Whether the last navigation to start went through the history.
    traverses: bool,
    pub has_shown_app: bool,
    /// The origin of the address that was last opened.
    pub origin: Option<url::Origin>,
    /// Why the last document could not be fetched.
    pub last_failure: Option<String>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    /// More is to come, unless this moment passes first.
    Expected(Instant),
    Started {
        since: Instant,
        address: String,
    },
    Loading,
}

impl Navigation {
    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.activity += 1;
    }

    pub fn requested(&mut self) {
        if !matches!(self.phase, Phase::Started { .. }) {
            self.enter(Phase::Expected(Instant::now() + LONGEST_REQUEST_TO_START));
        }
    }

    pub fn started(&mut self, address: &str, kind: &str) {
        self.traverses = kind.starts_with("history") || kind.starts_with("restore");
        self.last_failure = None;
        self.enter(Phase::Started { since: Instant::now(), address: address.to_owned() });
    }

    /// A new document is shown. It is an error if that is the browser's word that the app is away.
    pub fn committed(
        &mut self,
        unreachable: Option<String>,
        restored: bool,
    ) -> Option<DriverError> {
        self.enter(if restored { Phase::Idle } else { Phase::Loading });
        self.has_shown_app = self.origin.is_some();
        let (address, cause) = (unreachable?, self.last_failure.take()?);
        let origin = url::Url::parse(&address).ok().map(|address| address.origin());
        (origin == self.origin && means_away(&cause)).then(|| unreachable_error(address, &cause))
    }

    pub fn moved_within(&mut self) {
        if !matches!(self.phase, Phase::Loading) {
            self.enter(Phase::Idle);
        }
    }

    /// Returns whether a navigation ended with no document.
    pub fn stopped(&mut self) -> bool {
        match self.phase {
            // The old document may finish loading after it has asked for the next.
            Phase::Expected(_) => {}
            // A page from the back/forward cache stops loading first, and is shown afterwards.
            Phase::Started { .. } if self.traverses => {
                self.enter(Phase::Expected(Instant::now() + LONGEST_RESTORE))
            }
            Phase::Started { .. } => {
                self.enter(Phase::Idle);
                return true;
            }
            Phase::Idle | Phase::Loading => self.enter(Phase::Idle),
        }
        false
    }

    pub fn awaiting_server(&self) -> Option<(Instant, &str)> {
        match &self.phase {
            Phase::Started { since, address } => Some((*since, address)),
            _ => None,
        }
    }

    fn is_idle(&self) -> bool {
        match self.phase {
            Phase::Idle => true,
            Phase::Expected(until) => Instant::now() > until,
            Phase::Started { .. } | Phase::Loading => false,
        }
    }
}

/// Whether a network error says that no server is there, as opposed to one that misbehaves.
fn means_away(cause: &str) -> bool {
    ["REFUSED", "NAME_NOT_RESOLVED", "UNREACHABLE", "TIMED_OUT", "DISCONNECTED"]
        .iter()
        .any(|kind| cause.contains(kind))
}

pub fn unreachable_error(address: String, cause: &str) -> DriverError {
    let words = cause.trim_start_matches("net::ERR_").replace('_', " ").to_lowercase();
    DriverError::Unreachable { address, cause: words }
}

impl WebDriver {
    pub(crate) fn wait_until_settled(
        &mut self,
        patience: Patience,
    ) -> Result<Settled, DriverError> {
        let asked = json!({
            "longestTimer": patience.longest_timer.as_millis(),
            "earlierTimers": patience.earlier_timers,
        });
        let start = Instant::now();
        let mut in_page = String::new();
        let mut was_quiet = false;
        loop {
            if self.stream.iter().any(|each| matches!(each, Observation::Input(_)))
                && self.history_call.is_none()
            {
                return Ok(Settled::Overtaken);
            }
            if start.elapsed() > patience.deadline {
                return self.give_up(in_page);
            }
            if !self.navigation.is_idle() || !self.network.is_idle() || self.dialogs.is_open() {
                self.pump(TICK)?;
                continue;
            }
            let before = (self.navigation.activity, self.network.activity);
            let Some(busy) = self.ask::<String>("pause", std::slice::from_ref(&asked))? else {
                continue;
            };
            let is_quiet =
                busy.is_empty() && before == (self.navigation.activity, self.network.activity);
            // Chromium takes back a rejection in a task of its own, after the one that handled it.
            if is_quiet && (was_quiet || self.rejections.is_empty()) {
                self.end_step();
                return Ok(Settled::Quiet);
            }
            (in_page, was_quiet) = (busy, is_quiet);
        }
    }

    fn give_up(&mut self, in_page: String) -> Result<Settled, DriverError> {
        let mut busy = self.network.give_up();
        if !self.navigation.is_idle() {
            busy.push("the page's loading".to_owned());
        }
        busy.extend(busy.is_empty().then_some(in_page).filter(|what| !what.is_empty()));
        if !self.dialogs.is_open() {
            self.ask_surely::<()>("flush", &[])?;
        }
        self.navigation.phase = Phase::Idle;
        self.end_step();
        Ok(if busy.is_empty() { Settled::Quiet } else { Settled::Busy(busy) })
    }

    fn end_step(&mut self) {
        self.network.end_step();
        let call = self.request("Runtime.callFunctionOn", self.page_call("endStep", &[]));
        if let Some(earlier) = self.ending_call.replace(call) {
            self.replies.remove(&earlier);
        }
    }
}
