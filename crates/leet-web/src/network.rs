//! Follows requests: which have ended and how, and which a step must still wait for.

use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use leet_model::{Reply, Request, RequestKind, Write, without_query};
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::protocol::{NetworkEvent, SentRequest};

/// A body that nobody reads, or a stream, never finishes. This much silence ends the wait for one.
const QUIET_BODY: Duration = Duration::from_millis(150);
/// A body that is still arriving this long after its headers is a stream.
const LONGEST_BODY: Duration = Duration::from_secs(1);
/// The same request sent this often in one step, and not all at once, is a poll.
const POLL_REPEATS: u32 = 3;
const AT_ONCE: Duration = Duration::from_millis(20);

struct InFlight {
    method: String,
    address: String,
    purpose: RequestKind,
    frame: String,
    loader: String,
    /// Whether the current step set it off.
    awaited: bool,
    /// When its headers came, and when anything last did.
    answered: Option<(Instant, Instant)>,
}

#[derive(Default)]
pub struct Network {
    in_flight: FxHashMap<String, InFlight>,
    /// The path of each open socket.
    sockets: FxHashMap<String, String>,
    /// How often, and when last, the current step sent each request.
    sent: FxHashMap<u64, (u32, Instant)>,
    /// Polls, and requests that outlasted a step.
    standing: FxHashSet<u64>,
    /// Grows whenever an awaited request starts or ends.
    pub activity: u64,
}

impl Network {
    /// The write that an event of the `Network` domain announces.
    pub fn write(&mut self, method: &str, event: &NetworkEvent) -> Option<Write> {
        match method {
            "Network.requestWillBeSent" if event.r#type != "CSPViolationReport" => {
                write_of(&event.request)
            }
            "Network.webSocketFrameSent" => Some(Write {
                method: Write::MESSAGE.to_owned(),
                path: self.sockets.get(&event.request_id)?.clone(),
            }),
            "Network.webSocketCreated" => {
                self.sockets.insert(event.request_id.clone(), path_of(&event.url)).and(None)
            }
            "Network.webSocketClosed" => self.sockets.remove(&event.request_id).and(None),
            _ => None,
        }
    }

    /// Takes in one event of the `Network` domain, and gives the request that it concludes.
    pub fn notice(&mut self, method: &str, event: NetworkEvent) -> Option<Request> {
        if method == "Network.requestWillBeSent" {
            let redirect = event.redirect_response.as_ref().map(|response| response.status);
            let earlier = self.in_flight.remove(&event.request_id);
            self.start(event);
            return Some(earlier?.concluded(Reply::Status(redirect?)));
        }
        if method == "Network.webSocketCreated" {
            let socket = InFlight {
                method: "GET".into(),
                address: event.url,
                purpose: RequestKind::Data,
                frame: String::new(),
                loader: String::new(),
                awaited: false,
                answered: None,
            };
            self.in_flight.insert(event.request_id, socket);
            return None;
        }
        let request = self.in_flight.get_mut(&event.request_id)?;
        match method {
            "Network.responseReceived" => {
                request.answered = Some((Instant::now(), Instant::now()));
                Some(request.concluded(Reply::Status(event.response.status)))
            }
            "Network.webSocketHandshakeResponseReceived" => Some(
                self.in_flight
                    .remove(&event.request_id)?
                    .concluded(Reply::Status(event.response.status)),
            ),
            "Network.webSocketFrameError" if !event.error_message.contains("closed before") => {
                let status = event
                    .error_message
                    .rsplit_once("response code: ")
                    .and_then(|(_, code)| code.parse().ok());
                let reply = status.map_or(Reply::Failed(event.error_message), Reply::Status);
                Some(self.in_flight.remove(&event.request_id)?.concluded(reply))
            }
            "Network.dataReceived" => {
                request.answered.as_mut()?.1 = Instant::now();
                None
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let request = self.in_flight.remove(&event.request_id)?;
                self.activity += u64::from(request.awaited);
                let cancelled = event.canceled || event.error_text == "net::ERR_ABORTED";
                let reply =
                    if cancelled { Reply::Cancelled } else { Reply::Failed(event.error_text) };
                let is_news = request.answered.is_none() && method == "Network.loadingFailed";
                is_news.then(|| request.concluded(reply))
            }
            _ => None,
        }
    }

    fn start(&mut self, event: NetworkEvent) {
        let NetworkEvent { request, r#type: kind, .. } = &event;
        if !request.url.starts_with("http") && !request.url.starts_with("file:") {
            return;
        }
        let purpose = match kind.as_str() {
            "Document" => RequestKind::Document,
            "XHR" | "Fetch" | "EventSource" | "Ping" => RequestKind::Data,
            "Preflight" | "CSPViolationReport" => RequestKind::Platform,
            "Other" if event.initiator.r#type == "other" && !event.loader_id.is_empty() => {
                RequestKind::Platform
            }
            _ => RequestKind::Resource,
        };
        // Documents are awaited as navigations. A worker's script has no loader, and ends elsewhere.
        let ends =
            matches!(kind.as_str(), "XHR" | "Fetch" | "Script" | "Stylesheet" | "Image" | "Font");
        let is_poll = purpose == RequestKind::Data && self.is_poll(&event);
        let outlasts = self.standing.contains(&endpoint(&request.method, &request.url));
        let awaited = ends && !event.loader_id.is_empty() && !is_poll && !outlasts;
        self.activity += u64::from(awaited);
        let (method, address, loader) = (event.request.method, event.request.url, event.loader_id);
        let request = InFlight {
            method,
            address,
            purpose,
            frame: event.frame_id,
            loader,
            awaited,
            answered: None,
        };
        self.in_flight.insert(event.request_id, request);
    }

    fn is_poll(&mut self, event: &NetworkEvent) -> bool {
        // Clock readings and random numbers keep caches away, and do not make another request.
        static NONCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\d{6,}").expect("a valid pattern"));
        let request = &event.request;
        let parts = [&request.method, &request.url, &request.post_data]
            .map(|part| NONCE.replace_all(part, ""));
        let key = hash(parts);
        let (count, last) = self.sent.entry(key).or_insert((1, Instant::now()));
        if last.elapsed() > AT_ONCE {
            *count += 1;
            *last = Instant::now();
        }
        if *count >= POLL_REPEATS {
            self.standing.insert(key);
        }
        self.standing.contains(&key)
    }

    fn awaited(&self) -> impl Iterator<Item = &InFlight> {
        self.in_flight.values().filter(|request| {
            let arriving = |(first, last): (Instant, Instant)| {
                request.purpose != RequestKind::Data
                    || first.elapsed() < LONGEST_BODY && last.elapsed() < QUIET_BODY
            };
            request.awaited && request.answered.is_none_or(arriving)
        })
    }

    pub fn is_idle(&self) -> bool {
        self.awaited().next().is_none()
    }

    /// Names the requests that the step is still waiting for. No later step will wait for their like.
    pub fn give_up(&mut self) -> Vec<String> {
        let late: Vec<_> = self.awaited().map(|r| (r.method.clone(), r.address.clone())).collect();
        self.standing.extend(late.iter().map(|(method, address)| endpoint(method, address)));
        late.iter()
            .map(|(method, address)| format!("{method} {}", without_query(address)))
            .collect()
    }

    pub fn end_step(&mut self) {
        self.sent.clear();
        self.in_flight.values_mut().for_each(|request| request.awaited = false);
    }

    /// The requests of a document that is gone get no last event.
    pub fn keep_only(&mut self, frame: &str, loader: &str) {
        self.in_flight.retain(|_, request| request.frame != frame || request.loader == loader);
    }
}

impl InFlight {
    fn concluded(&self, reply: Reply) -> Request {
        let (method, address) = (self.method.clone(), self.address.clone());
        Request { method, address, purpose: self.purpose, reply }
    }
}

pub fn write_of(request: &SentRequest) -> Option<Write> {
    let write = || Write { method: request.method.clone(), path: path_of(&request.url) };
    Request::writes(&request.method).then(write)
}

fn path_of(address: &str) -> String {
    url::Url::parse(address).map(|address| address.path().to_owned()).unwrap_or_default()
}

fn endpoint(method: &str, address: &str) -> u64 {
    hash((method, without_query(address)))
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
