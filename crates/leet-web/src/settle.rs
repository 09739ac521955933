//! Waits until what a step started has ended: navigations, requests, short timers and animations.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use leet_model::{DriverError, Observation, Patience, Settled};
use serde_json::{Value, json};

use crate::WebDriver;
use crate::calls::TICK;

/// One wait.
struct Watch {
    asked: Value,
    /// The frames that it has looked at.
    seen: BTreeSet<String>,
}

impl Watch {
    fn new(patience: Patience) -> Self {
        let asked = json!({
            "longestTimer": patience.longest_timer.as_millis(),
            "earlierTimers": patience.earlier_timers,
        });
        Self { asked, seen: BTreeSet::new() }
    }
}

impl WebDriver {
    pub(crate) fn wait_until_settled(
        &mut self,
        patience: Patience,
    ) -> Result<Settled, DriverError> {
        let (start, mut watch) = (Instant::now(), Watch::new(patience));
        let mut in_page = String::new();
        let mut was_quiet = false;
        loop {
            self.do_chores()?;
            if self.stream.iter().any(|each| matches!(each, Observation::Input(_)))
                && self.tabs.all.iter().all(|tab| tab.history_call.is_none())
            {
                return Ok(Settled::Overtaken);
            }
            if start.elapsed() > patience.deadline {
                return self.give_up(in_page, watch);
            }
            if self.is_loading()
                || !self.network.is_idle()
                || self.files.is_saving()
                || self.dialogs.is_open()
            {
                self.pump(TICK)?;
                continue;
            }
            let before = self.activity();
            let Some(busy) = self.look(&mut watch)? else { continue };
            let is_quiet = busy.is_empty()
                && before == self.activity()
                && !self.is_loading()
                && self.chores.is_empty();
            // Chromium takes back a rejection in a task of its own, after the one that handled it.
            if is_quiet && (was_quiet || self.rejections.is_empty()) {
                self.end_step(watch);
                return Ok(Settled::Quiet);
            }
            (in_page, was_quiet) = (busy, is_quiet);
        }
    }

    /// Lets the page answer within a gesture.
    pub(crate) fn let_page_answer(&mut self) -> Result<(), DriverError> {
        let (deadline, longest_timer) = (Duration::from_millis(1500), Duration::from_millis(600));
        self.wait_until_settled(Patience { deadline, longest_timer, earlier_timers: false })?;
        self.await_step_end()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.tabs.is_expecting()
            || self.tabs.all.iter().any(|tab| tab.is_apps() && !tab.navigation.is_idle())
            || self.tree.frames.values().any(|frame| frame.is_loading)
    }

    fn activity(&self) -> u64 {
        self.tabs.all.iter().map(|tab| tab.navigation.activity).sum::<u64>()
            + self.network.activity
            + self.files.activity
    }

    /// Waits a frame, and names what is still busy. Each document that is not has sent what changed.
    fn look(&mut self, watch: &mut Watch) -> Result<Option<String>, DriverError> {
        let front = self.tabs.front().id.clone();
        let Some(busy) = self.ask::<String>("pause", std::slice::from_ref(&watch.asked))? else {
            return Ok(None);
        };
        if !busy.is_empty() {
            return Ok(Some(busy));
        }
        self.glance_at_others(front, watch, "glance").map(Some)
    }

    /// Each frame is asked once, though one that changes by itself would have more to tell.
    fn glance_at_others(
        &mut self,
        front: String,
        watch: &mut Watch,
        function: &str,
    ) -> Result<String, DriverError> {
        let (mut asked, mut busy) = (BTreeSet::from([front]), String::new());
        loop {
            let has_joined = self.join_frames()?;
            let frames = self
                .tree
                .frames
                .iter_mut()
                .filter(|(_, frame)| frame.is_stirred && frame.can_answer());
            let due =
                frames.filter(|(id, _)| has_joined.contains(*id) | asked.insert((*id).clone()));
            let due: Vec<_> = due
                .map(|(id, frame)| {
                    frame.is_stirred = false;
                    id.clone()
                })
                .collect();
            if due.is_empty() {
                watch.seen.append(&mut asked);
                return Ok(busy);
            }
            let calls: Vec<_> = due
                .iter()
                .map(|id| self.start_asking(id, function, std::slice::from_ref(&watch.asked)))
                .collect();
            for (id, call) in due.into_iter().zip(calls) {
                if let Some(what) =
                    self.answer::<Option<String>>(call)?.flatten().filter(|what| !what.is_empty())
                {
                    self.tree.frames.entry(id).and_modify(|frame| frame.is_stirred = true);
                    busy = what;
                }
            }
        }
    }

    fn give_up(&mut self, in_page: String, mut watch: Watch) -> Result<Settled, DriverError> {
        let mut busy = self.network.give_up();
        if self.is_loading() {
            busy.push("the page's loading".to_owned());
        }
        busy.extend(self.files.give_up());
        busy.extend(busy.is_empty().then_some(in_page).filter(|what| !what.is_empty()));
        if !self.dialogs.is_open() {
            self.ask_surely::<()>("flush", &[])?;
            self.glance_at_others(self.tabs.front().id.clone(), &mut watch, "flush")?;
        }
        self.tabs.all.iter_mut().for_each(|tab| tab.navigation.give_up());
        self.tree.frames.values_mut().for_each(|frame| frame.is_loading = false);
        self.end_step(watch);
        Ok(if busy.is_empty() { Settled::Quiet } else { Settled::Busy(busy) })
    }

    fn end_step(&mut self, watch: Watch) {
        self.network.end_step();
        self.tabs.end_step();
        for earlier in std::mem::take(&mut self.ending_calls) {
            self.awaited.remove(&earlier);
        }
        self.ending_calls = watch
            .seen
            .iter()
            .filter_map(|frame| self.start_asking(frame, "endStep", &[]))
            .collect();
    }

    /// Input takes another route to a page, and could get there first. Its timers would then be taken
    /// for the last step's.
    pub(crate) fn await_step_end(&mut self) -> Result<(), DriverError> {
        std::mem::take(&mut self.ending_calls)
            .into_iter()
            .try_for_each(|call| self.reply(call).map(drop))
    }
}
