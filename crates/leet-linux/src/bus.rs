//! The accessibility bus: calls that are sent without waiting for each other, each under a deadline.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use futures_lite::{FutureExt, StreamExt, future};
use leet_model::{DriverError, Interrupt};
use rustc_hash::FxHashMap;
use serde::Serialize;
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::wire::DynamicDeserialize;
use zbus::{Connection, DynamicType, Message, MessageStream, ObjectPath, Variant};

use crate::driver::{News, TICK};

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const APPLICATION: &str = "org.a11y.atspi.Application";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub const TABLE: &str = "org.a11y.atspi.Table";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";
const DAEMON: &str = "org.freedesktop.DBus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

/// An accessible object: the connection that serves it, and its path there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub peer: Arc<str>,
    pub path: Arc<str>,
}

/// An object as a reply names it.
pub type Reference<'a> = (&'a str, ObjectPath<'a>);

impl Object {
    fn at(peer: &str, path: &str) -> Self {
        Self { peer: peer.into(), path: path.into() }
    }

    pub fn of((peer, path): &Reference<'_>) -> Option<Self> {
        (!path.ends_with("/null") && !peer.is_empty()).then(|| Self::at(peer, path))
    }

    pub fn call(
        &self,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Call {
        let message = Message::method_call(&*self.path, member)
            .destination(&*self.peer)
            .interface(interface)
            .build(body);
        Call { peer: self.peer.clone(), message: message.ok() }
    }

    pub fn get(&self, interface: &str, property: &str) -> Call {
        self.call(PROPERTIES, "Get", &(interface, property))
    }
}

pub struct Call {
    peer: Arc<str>,
    /// `None` if the app named an object that no call can reach.
    message: Option<Message>,
}

/// Empty if the call was refused, or its object is gone.
#[derive(Default)]
pub struct Reply(Option<zbus::message::Body>);

impl Reply {
    pub fn read<'a, T: DynamicDeserialize<'a>>(&'a self) -> Option<T> {
        self.0.as_ref()?.deserialize().ok()
    }

    pub fn property<'a, T: TryFrom<Variant<'a>>>(&'a self) -> Option<T> {
        self.read::<Variant<'a>>()?.try_into().ok()
    }

    pub fn object(&self) -> Option<Object> {
        Object::of(&self.read()?)
    }

    pub fn objects(&self) -> Option<Vec<Object>> {
        Some(self.read::<Vec<Reference<'_>>>()?.iter().filter_map(Object::of).collect())
    }
}

/// That something about an object has changed. What a signal carries, such as typed text, is not kept.
pub struct Signal {
    pub source: Object,
    pub member: String,
    /// The state or property, if it is about one.
    pub kind: String,
    pub is_on: bool,
}

impl Signal {
    fn of(message: &Message) -> Option<Self> {
        let (header, body) = (message.header(), message.body());
        // Every event starts so, and toolkits differ in the rest.
        let start = body.data().deserialize::<(&str, i32)>().ok();
        let is_event = header.interface()?.starts_with("org.a11y.atspi.Event");
        let (kind, detail) = start.filter(|_| is_event)?.0;
        Some(Self {
            source: Object::at(header.sender()?, header.path()?),
            member: header.member()?.to_string(),
            kind: kind.to_owned(),
            is_on: detail != 0,
        })
    }
}

enum Incoming {
    Reply(NonZeroU32, Reply),
    /// The app has put an item into its cache.
    Item(Reply),
    /// The connection to this peer, or else to the bus, has closed.
    Closed(Option<Arc<str>>),
}

pub struct Bus {
    connection: Connection,
    /// Some toolkits offer a socket of their own, which halves the way.
    shortcuts: FxHashMap<Arc<str>, Connection>,
    incoming: (Sender<Incoming>, Receiver<Incoming>),
    news: Sender<News>,
    pub deadline: Duration,
    interrupt: Interrupt,
}

/// Calls that are under way, each with what it is about.
pub struct Pipeline<T> {
    waiting: std::collections::VecDeque<(Call, T)>,
    sent: FxHashMap<NonZeroU32, (Arc<str>, T)>,
    /// Those that could not be sent.
    refused: Vec<T>,
    /// Items of the apps' caches that came among the replies.
    pub items: Vec<Reply>,
}

impl<T> Default for Pipeline<T> {
    fn default() -> Self {
        Self {
            waiting: Default::default(),
            sent: Default::default(),
            refused: Vec::new(),
            items: Vec::new(),
        }
    }
}

impl<T> Pipeline<T> {
    /// More would not fit in a socket whose app has stopped reading.
    const MOST_SENT: usize = 96;

    pub fn push(&mut self, call: Call, about: T) {
        self.waiting.push_back((call, about));
    }

    fn send(&mut self, bus: &Bus) {
        while self.sent.len() < Self::MOST_SENT
            && let Some(peer) = self.waiting.front().map(|(call, _)| call.peer.clone())
        {
            let (mut messages, mut abouts) = (Vec::new(), Vec::new());
            while self.sent.len() + messages.len() < Self::MOST_SENT
                && let Some((call, about)) =
                    self.waiting.pop_front_if(|(call, _)| call.peer == peer)
            {
                match call.message {
                    Some(message) => {
                        messages.push(message);
                        abouts.push((peer.clone(), about));
                    }
                    None => self.refused.push(about),
                }
            }
            let route = bus.shortcuts.get(&peer).unwrap_or(&bus.connection);
            let serials = messages.iter().map(|message| message.primary_header().serial_num());
            match within(bus.deadline, route.send_all(&messages)) {
                Ok(()) => self.sent.extend(serials.zip(abouts)),
                Err(_) => self.refused.extend(abouts.into_iter().map(|(_, about)| about)),
            }
        }
    }

    /// The next reply, or `None` once all have come. [`DriverError::Stopped`] if the app is silent.
    pub fn next(&mut self, bus: &mut Bus) -> Result<Option<(T, Reply)>, DriverError> {
        // Calls go out in batches, since each write may have to wake the app.
        if self.sent.len() <= Self::MOST_SENT / 2 {
            self.send(bus);
        }
        if let Some(about) = self.refused.pop() {
            return Ok(Some((about, Reply::default())));
        }
        let start = Instant::now();
        while !self.sent.is_empty() {
            match bus.incoming.1.recv_timeout(TICK) {
                Ok(Incoming::Reply(serial, reply)) => {
                    if let Some((_, about)) = self.sent.remove(&serial) {
                        return Ok(Some((about, reply)));
                    }
                }
                Ok(Incoming::Item(item)) => self.items.push(item),
                Ok(Incoming::Closed(Some(peer))) => {
                    bus.shortcuts.remove(&peer);
                    self.sent.retain(|_, (to, _)| *to != peer);
                }
                Ok(Incoming::Closed(None)) => {
                    return Err(DriverError::failed("the accessibility bus has closed"));
                }
                Err(_) if bus.interrupt.is_raised() => return Err(DriverError::Interrupted),
                Err(_) if start.elapsed() > bus.deadline => return Err(DriverError::Stopped),
                Err(_) => {}
            }
        }
        Ok(None)
    }
}

fn within<T>(deadline: Duration, work: impl Future<Output = zbus::Result<T>>) -> zbus::Result<T> {
    future::block_on(work.or(async {
        async_io::Timer::after(deadline).await;
        Err(zbus::Error::Failure("no answer".to_owned()))
    }))
}

/// Connects to a peer's own socket, or else to a bus. A thread of its own reads it until it is closed.
fn open(
    address: &str,
    peer: Option<Arc<str>>,
    (incoming, news): (Sender<Incoming>, Sender<News>),
    deadline: Duration,
) -> zbus::Result<Connection> {
    let (address, (give, given)) = (address.to_owned(), mpsc::channel());
    let forward = async move {
        let builder = Builder::address(address.as_str());
        let built = if peer.is_some() { builder.p2p() } else { builder }.build().await;
        let messages = built.as_ref().ok().map(MessageStream::from);
        let (Some(mut messages), Ok(())) = (messages, give.send(built)) else { return };
        while let Some(Ok(message)) = messages.next().await {
            if let Some(serial) = message.header().reply_serial() {
                let body = (message.message_type() == Type::MethodReturn).then(|| message.body());
                let _ = incoming.send(Incoming::Reply(serial, Reply(body)));
            } else if let Some(signal) = Signal::of(&message) {
                let _ = news.send(News::Signal(signal));
            } else if message.header().member().is_some_and(|name| name == "AddAccessible") {
                let _ = incoming.send(Incoming::Item(Reply(Some(message.body()))));
            }
        }
        let _ = incoming.send(Incoming::Closed(peer));
    };
    std::thread::spawn(move || zbus::block_on(forward));
    given
        .recv_timeout(deadline)
        .unwrap_or_else(|_| Err(zbus::Error::Failure("no answer".to_owned())))
}

impl Bus {
    pub fn connect(
        address: &str,
        news: Sender<News>,
        deadline: Duration,
        interrupt: Interrupt,
    ) -> Result<Self, DriverError> {
        let failure = |cause: String| DriverError::Failed {
            cause: format!("cannot reach the accessibility {cause}"),
            help: Some("install at-spi2-core; `leet doctor` checks the set-up".to_owned()),
        };
        let incoming = mpsc::channel();
        let connection = open(address, None, (incoming.0.clone(), news.clone()), deadline)
            .map_err(|error| failure(format!("bus: {error}")))?;
        let mut bus = Self {
            connection,
            shortcuts: FxHashMap::default(),
            incoming,
            news,
            deadline,
            interrupt,
        };
        // Toolkits send only the events that someone has asked the registry for.
        let registry = Object::at(REGISTRY, "/org/a11y/atspi/registry");
        for events in ["object:", "window:", "focus:"] {
            let call = registry.call(REGISTRY, "RegisterEvent", &(events,));
            bus.ask(call)
                .ok()
                .and_then(|reply| reply.0)
                .ok_or_else(|| failure("registry".to_owned()))?;
        }
        bus.subscribe(&format!("sender='{REGISTRY}',member='ChildrenChanged'"))?;
        Ok(bus)
    }

    pub fn ask(&mut self, call: Call) -> Result<Reply, DriverError> {
        let mut pipeline = Pipeline::default();
        pipeline.push(call, ());
        Ok(pipeline.next(self)?.map(|((), reply)| reply).unwrap_or_default())
    }

    /// Asks by the way that signals take, so that all that the app sent before its answer have come.
    pub fn ask_behind_signals(&mut self, call: Call) -> Result<Reply, DriverError> {
        self.ask(Call { peer: DAEMON.into(), ..call })
    }

    fn ask_daemon(&mut self, member: &str, argument: &str) -> Result<Reply, DriverError> {
        self.ask(Object::at(DAEMON, "/org/freedesktop/DBus").call(DAEMON, member, &(argument,)))
    }

    /// No other app's signals ever reach LEET.
    fn subscribe(&mut self, rule: &str) -> Result<(), DriverError> {
        self.ask_daemon("AddMatch", &format!("type='signal',{rule}")).map(drop)
    }

    /// Every app on the bus, with its process. None of them is asked anything.
    pub fn applications(&mut self) -> Result<Vec<(Object, u32)>, DriverError> {
        let desktop = Object::at(REGISTRY, "/org/a11y/atspi/accessible/root");
        let mut applications = Vec::new();
        for root in
            self.ask(desktop.call(ACCESSIBLE, "GetChildren", &()))?.objects().unwrap_or_default()
        {
            let pid = self.ask_daemon("GetConnectionUnixProcessID", &root.peer)?.read::<u32>();
            applications.extend(pid.map(|pid| (root, pid)));
        }
        Ok(applications)
    }

    pub fn attach(&mut self, root: &Object, has_own_socket: bool) -> Result<(), DriverError> {
        self.subscribe(&format!("sender='{}'", root.peer))?;
        if !has_own_socket {
            return Ok(());
        }
        let reply = self.ask(root.call(APPLICATION, "GetApplicationBusAddress", &()))?;
        let address = reply.read::<&str>().unwrap_or_default();
        let outlets = (self.incoming.0.clone(), self.news.clone());
        if let Ok(shortcut) = open(address, Some(root.peer.clone()), outlets, self.deadline) {
            self.shortcuts.insert(root.peer.clone(), shortcut);
        }
        Ok(())
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        // The threads that forward messages hold their connections open.
        for connection in self.shortcuts.values().chain([&self.connection]) {
            let _ = within(TICK, connection.clone().close());
        }
    }
}
