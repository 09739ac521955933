//! Where a tab stands in going from one document to the next.

use std::time::{Duration, Instant};

use leet_model::DriverError;

/// A navigation that the page asks for may never start, as for a `mailto:` link.
const LONGEST_REQUEST_TO_START: Duration = Duration::from_millis(500);
const LONGEST_RESTORE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Navigation {
    phase: Phase,
    /// Grows with every change of phase.
    pub activity: u64,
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

    pub fn give_up(&mut self) {
        self.enter(Phase::Idle);
    }

    pub fn is_idle(&self) -> bool {
        match self.phase {
            Phase::Idle => true,
            Phase::Expected(until) => Instant::now() > until,
            Phase::Started { .. } | Phase::Loading => false,
        }
    }
}

/// Whether a network error says that no server is there, as opposed to one that misbehaves.
pub fn means_away(cause: &str) -> bool {
    ["REFUSED", "NAME_NOT_RESOLVED", "UNREACHABLE", "TIMED_OUT", "DISCONNECTED"]
        .iter()
        .any(|kind| cause.contains(kind))
}

pub fn unreachable_error(address: String, cause: &str) -> DriverError {
    let words = cause.trim_start_matches("net::ERR_").replace('_', " ").to_lowercase();
    DriverError::Unreachable { address, cause: words }
}
