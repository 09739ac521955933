//! Tabs and pop-ups. A new one is in front, until it closes or another is used.

use std::time::{Duration, Instant};

use leet_model::{DriverError, Handle, Input, Observation, Obstacle, Rect, Viewport};
use serde_json::{Value, json};

use crate::WebDriver;
use crate::connection::{CallId, Message};
use crate::history::History;
use crate::input::Outcome;
use crate::navigation::Navigation;
use crate::protocol::{FrameEvent, TargetInfo};

/// The time between a page's asking for a tab and its coming, unless the browser blocks it.
const LONGEST_OPENING: Duration = Duration::from_secs(2);
/// A tab that closes this soon after input or a new page is closed by the app.
const LONGEST_CLOSING: Duration = Duration::from_millis(300);
/// A pop-up takes its size in several steps.
const LONGEST_SIZING: Duration = Duration::from_secs(1);
const SMALLEST_POPUP: u32 = 100;

#[derive(Default)]
pub struct Tab {
    /// Its target's, which is also its main frame's.
    pub id: String,
    pub session: String,
    opener: Option<String>,
    pub navigation: Navigation,
    pub history: History,
    pub history_call: Option<CallId>,
    /// Of a pop-up.
    pub own_size: Option<Viewport>,
    pub is_closing_itself: bool,
    pub used_at: Option<Instant>,
    opened_at: Option<Instant>,
    /// Nothing is known to have asked for it, and it has yet to show a page.
    is_blank: bool,
    /// A page has opened it, and has yet to say so.
    is_unannounced: bool,
    is_of_earlier_step: bool,
}

impl Tab {
    pub fn is_apps(&self) -> bool {
        !self.is_blank
    }
}

pub struct Tabs {
    /// Never empty. Until the browser has opened one, the first has no id.
    pub all: Vec<Tab>,
    front: usize,
    /// The room that each but a pop-up has, once it is pinned.
    pub viewport: Option<Viewport>,
    /// When a page asked for one that is yet to come, and the size that it asked for.
    expected: Option<(Instant, Option<Viewport>)>,
}

impl Tabs {
    pub fn new(viewport: Option<Viewport>) -> Self {
        Self { all: vec![Tab::default()], front: 0, viewport, expected: None }
    }

    pub fn front_index(&self) -> usize {
        self.front
    }

    pub fn front(&self) -> &Tab {
        &self.all[self.front]
    }

    pub fn front_mut(&mut self) -> &mut Tab {
        &mut self.all[self.front]
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.all.iter().position(|tab| tab.id == id)
    }

    pub fn end_step(&mut self) {
        self.all.iter_mut().for_each(|tab| tab.is_of_earlier_step = true);
    }

    pub fn is_expecting(&self) -> bool {
        self.expected.is_some_and(|(since, _)| since.elapsed() < LONGEST_OPENING)
    }
}

fn size_in(features: &[String]) -> Option<Viewport> {
    let side = |key| features.iter().find_map(|each| each.strip_prefix(key)?.parse::<u32>().ok());
    Some(Viewport {
        width: side("width=")?.max(SMALLEST_POPUP),
        height: side("height=")?.max(SMALLEST_POPUP),
    })
}

impl WebDriver {
    pub(crate) fn tab_of(&self, widget: Handle) -> Option<usize> {
        self.tabs.position(&self.tree.frames[&self.tree.frame_of(widget)?].tab)
    }

    pub(crate) fn expect_tab(&mut self, features: &[String]) {
        self.tabs.expected = Some((Instant::now(), size_in(features)));
        // The page's word and the browser's come by different routes, in either order.
        let is_new = |tab: &Tab| {
            let longest = if tab.is_unannounced { LONGEST_OPENING } else { LONGEST_CLOSING };
            (tab.is_unannounced || !tab.is_of_earlier_step)
                && tab.opened_at.is_some_and(|at| at.elapsed() < longest)
        };
        if let Some(tab) = self.tabs.all.iter().rposition(is_new) {
            self.claim(tab);
        }
    }

    fn claim(&mut self, tab: usize) {
        let (expected, own) = (self.tabs.expected.take(), &mut self.tabs.all[tab]);
        own.own_size = expected.and_then(|(_, size)| size).or(own.own_size);
        (own.is_unannounced, own.is_blank) = (expected.is_none() && !own.is_blank, false);
        self.size_tab(tab);
        self.put_in_front(tab);
    }

    pub(crate) fn tab_opened(&mut self, target: TargetInfo, session: &str) {
        self.tabs.all.retain(|tab| !tab.id.is_empty());
        let is_first = self.tabs.all.is_empty();
        let mut tab = Tab {
            id: target.target_id,
            session: session.to_owned(),
            opened_at: (!is_first).then(Instant::now),
            is_blank: !is_first && target.opener_id.is_none(),
            opener: target
                .opener_id
                .or_else(|| Some(self.tabs.all.get(self.tabs.front)?.id.clone())),
            ..Tab::default()
        };
        if !is_first {
            tab.navigation.has_shown_app = true;
            tab.navigation.requested();
            tab.history.explain();
        }
        let main = self.tree.frames.entry(tab.id.clone()).or_default();
        (main.tab, main.session) = (tab.id.clone(), tab.session.clone());
        let (index, is_apps) = (self.tabs.all.len(), tab.is_apps());
        self.tabs.all.push(tab);
        if is_apps || self.tabs.is_expecting() { self.claim(index) } else { self.size_tab(index) }
    }

    fn put_in_front(&mut self, tab: usize) {
        self.tabs.front = tab;
        let delta = self.tree.put_in_front(&self.tabs.front().id);
        self.publish(delta);
        if !self.is_recording {
            self.post("Page.bringToFront", json!({}));
        }
    }

    pub(crate) fn raise(&mut self, tab: usize) {
        if tab != self.tabs.front {
            self.put_in_front(tab);
        }
    }

    fn root_of(&self, tab: usize) -> Option<Handle> {
        self.tree.frames.get(&self.tabs.all[tab].id)?.root()
    }

    pub(crate) fn follow_hand_to(&mut self, tab: usize) {
        if let Some(root) = self.root_of(tab).filter(|_| tab != self.tabs.front) {
            self.hand_did(Input::Raise(root));
            self.put_in_front(tab);
        }
    }

    pub(crate) fn open_tab(&mut self, address: &str) -> Outcome {
        let made: Value = self.call_browser(
            "Target.createTarget",
            self.in_context(json!({ "url": "about:blank" })),
        )?;
        let id = made["targetId"].as_str().unwrap_or_default();
        self.wait(|driver| driver.tabs.position(id).is_some())?;
        self.tabs.position(id).into_iter().for_each(|tab| self.claim(tab));
        // A tab crashes if it is sent elsewhere before its process has taken what readies it.
        self.call::<Value>("Page.getFrameTree", json!({}))?;
        self.open(address)
    }

    pub(crate) fn close_tab(&mut self, tab: usize) -> Outcome {
        if self.tabs.all.len() == 1 {
            return Ok(Some(Obstacle::Impossible));
        }
        let id = self.tabs.all[tab].id.clone();
        self.connection.send(None, "Target.closeTarget", json!({ "targetId": id }));
        self.wait(|driver| driver.tabs.position(&id).is_none()).map(|()| None)
    }

    pub(crate) fn tab_closed(&mut self, index: usize) {
        self.dialogs.forget();
        if self.tabs.all.iter().enumerate().all(|(other, tab)| other == index || tab.is_blank) {
            self.tabs.all[index].history.abandoned();
            self.fault = Some(DriverError::Closed);
            return;
        }
        let tab = &self.tabs.all[index];
        let is_by_hand =
            !tab.is_closing_itself && tab.used_at.is_none_or(|at| at.elapsed() > LONGEST_CLOSING);
        self.root_of(index)
            .filter(|_| is_by_hand)
            .into_iter()
            .for_each(|root| self.hand_did(Input::Close(root)));
        let front = self.tabs.front().id.clone();
        let tab = self.tabs.all.remove(index);
        let delta = self.tree.remove(&tab.id);
        self.publish(delta);
        let is_shown = |tab: &usize| self.tabs.all[*tab].is_apps();
        let next = [Some(front), tab.opener]
            .iter()
            .flatten()
            .find_map(|id| self.tabs.position(id).filter(is_shown));
        self.put_in_front(
            next.or(self.tabs.all.iter().rposition(Tab::is_apps)).unwrap_or_default(),
        );
    }

    pub(crate) fn resized(&mut self, index: usize, size: Viewport) {
        let (root, tab) = (self.root_of(index), &mut self.tabs.all[index]);
        let is_steady = tab.opened_at.is_none_or(|at| at.elapsed() > LONGEST_SIZING);
        let known =
            if tab.own_size.is_some() { &mut tab.own_size } else { &mut self.tabs.viewport };
        if let (Some(known), Some(window), true) = (known, root, is_steady && self.is_recording) {
            let [from, to] = [std::mem::replace(known, size), size]
                .map(|size| Rect::from([0, 0, size.width as i32, size.height as i32]));
            if from != to {
                self.hand_did(Input::Place { window, from, to });
            }
        }
    }

    /// The tester, or a step, has declined to leave the page.
    pub(crate) fn stay(&mut self, tab: usize) {
        let tab = &mut self.tabs.all[tab];
        tab.navigation.give_up();
        tab.history.abandoned();
        self.tree.frames.entry(tab.id.clone()).and_modify(|main| main.is_leaving = false);
    }

    /// Of a tab's main frame.
    pub(crate) fn main_frame_event(&mut self, index: usize, name: &str, event: FrameEvent) {
        let place = self.stream.len();
        let tab = &mut self.tabs.all[index];
        match name {
            "frameRequestedNavigation" if event.disposition == "currentTab" => {
                tab.navigation.requested();
                tab.history.explain();
            }
            "frameStartedNavigating" => {
                tab.navigation.started(&event.url, &event.navigation_type);
                if self.is_recording && tab.is_apps() {
                    tab.history.started(event.navigation_type, event.url, place);
                }
            }
            "frameNavigated" => {
                let was_restored = event.r#type == "BackForwardCacheRestore";
                let fault = tab.navigation.committed(event.frame.unreachable_url, was_restored);
                self.fault = self.fault.take().or(fault.filter(|_| !self.is_recording));
                tab.used_at = Some(Instant::now());
                let (session, address) = (tab.session.clone(), event.frame.url);
                if tab.is_blank && (address.starts_with("http") || address.starts_with("file:")) {
                    self.hand_did(Input::OpenTab(address.clone()));
                    self.claim(index);
                }
                self.end_restoring(&session, &address);
                self.ask_history(index);
            }
            "navigatedWithinDocument" => {
                tab.navigation.moved_within();
                self.ask_history(index);
            }
            "frameStoppedLoading" if tab.navigation.stopped() => tab.history.abandoned(),
            _ => {}
        }
    }

    pub(crate) fn ask_history(&mut self, tab: usize) {
        let tab = &mut self.tabs.all[tab];
        if self.is_recording {
            tab.history_call = Some(self.connection.send(
                Some(&tab.session),
                "Page.getNavigationHistory",
                json!({}),
            ));
        }
    }

    pub(crate) fn history_arrived(&mut self, tab: usize, reply: &Message) {
        self.tabs.all[tab].history_call = None;
        // The browser refuses for a moment while it swaps one document for another.
        let Some(history) = reply.read() else { return self.ask_history(tab) };
        let Some((place, inputs)) = self.tabs.all[tab].history.committed(&history) else { return };
        let caused = self.stream.split_off(place.min(self.stream.len()));
        if !inputs.is_empty() {
            self.follow_hand_to(tab);
        }
        self.stream.extend(inputs.into_iter().map(Observation::Input).chain(caused));
    }
}
