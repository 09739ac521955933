//! Waits for the app, follows the hand, and reads what has come of either.

use std::time::{Duration, Instant};

use leet_model::{DriverError, Event, Observation, Settled};

use crate::WindowsDriver;
use crate::hand::Raw;
use crate::node::WindowId;
use crate::system::hooks::News;
use crate::system::window;
use crate::tree::Toplevel;

/// How often a wait looks up to see whether it was interrupted.
pub const TICK: Duration = Duration::from_millis(20);
/// Input and its answers come through queues, and nothing tells that those are empty.
const QUIET: Duration = Duration::from_millis(60);
/// An app that never falls quiet, such as one with a clock, is read after this long all the same.
const LONGEST_CHURN: Duration = Duration::from_secs(1);
/// A move, a press and a release, and what they post.
const MESSAGES_OF_A_CLICK: usize = 5;
const BETWEEN_PINGS: Duration = Duration::from_millis(2);
/// Not every change has an event.
const BETWEEN_SWEEPS: Duration = Duration::from_millis(300);

impl WindowsDriver {
    /// The one in front first.
    pub(crate) fn toplevels(&mut self) -> Vec<WindowId> {
        let processes = self.app.group.processes();
        self.hooks.aim_at(&processes);
        window::toplevels(&processes)
    }

    /// Takes in all news, after waiting this long for the first. Tells whether a hand gave input.
    pub(crate) fn pump(&mut self, longest: Duration) -> Result<bool, DriverError> {
        if self.options.interrupt.is_raised() {
            return Err(DriverError::Interrupted);
        }
        let first = self.news.recv_timeout(longest).ok();
        let mut has_input = false;
        for news in Vec::from_iter(first.into_iter().chain(self.news.try_iter())) {
            if let News::Hand(raw) = news {
                self.follow(raw)?;
                has_input = true;
            }
            (self.is_stale, self.stirred_at) = (true, Instant::now());
        }
        Ok(has_input)
    }

    fn follow(&mut self, raw: Raw) -> Result<(), DriverError> {
        let is_known = |id| self.tree.places.values().any(|place| place.window == id);
        let is_ahead = match &raw {
            Raw::Down(touch) => !is_known(touch.toplevel),
            // Where all controls share one window, only a read tells which has the focus.
            Raw::Key(_, focus) => {
                let sharers = self.tree.places.values().filter(|place| place.window == *focus);
                !is_known(*focus) || self.is_stale && self.hand.may_have_left && sharers.count() > 1
            }
            Raw::Up(_) | Raw::Wheel(..) => false,
        };
        if is_ahead {
            self.refresh()?;
        }
        self.stream.extend(self.hand.follow(raw, &self.tree).into_iter().map(Observation::Input));
        Ok(())
    }

    /// Gives its windows once each has answered.
    fn ping(&mut self) -> Result<Vec<WindowId>, DriverError> {
        let toplevels = self.toplevels();
        if toplevels.iter().any(|id| window::has_hung(*id, self.options.hang_deadline)) {
            let cause =
                format!("the app did not answer for {} s", self.options.hang_deadline.as_secs());
            self.stream.push(Observation::Event(Event::Hung { cause }));
            return Err(DriverError::Stopped);
        }
        Ok(toplevels)
    }

    /// A thread answers what is sent to it before it takes its next input, so each answer tells of one more that it has handled.
    pub(crate) fn await_input_taken(&mut self) -> Result<(), DriverError> {
        (0..MESSAGES_OF_A_CLICK).try_for_each(|_| {
            std::thread::sleep(BETWEEN_PINGS);
            self.ping().map(drop)
        })
    }

    fn read(&mut self) -> Result<Vec<Toplevel>, DriverError> {
        let toplevels = self.ping()?;
        (self.is_stale, self.read_at) = (false, Instant::now());
        Ok(self.reader.read(&toplevels))
    }

    pub(crate) fn refresh(&mut self) -> Result<(), DriverError> {
        self.read().map(|read| _ = self.publish(&read))
    }

    /// A read that input has overtaken may show what that input did, and is dropped. Else this tells whether anything had changed.
    fn refresh_unless_overtaken(&mut self) -> Result<Option<bool>, DriverError> {
        let read = self.read()?;
        Ok((!self.pump(Duration::ZERO)?).then(|| self.publish(&read)))
    }

    fn publish(&mut self, read: &[Toplevel]) -> bool {
        let delta = self.tree.update(read);
        let has_changed = delta.is_some();
        self.stream.extend(self.hand.note_changes(&self.tree).map(Observation::Input));
        self.stream.extend(delta.map(Observation::Delta));
        has_changed
    }

    /// It has settled once it has been quiet for a while, and a read has brought nothing new.
    pub(crate) fn wait_until_settled(
        &mut self,
        deadline: Duration,
    ) -> Result<Settled, DriverError> {
        let start = Instant::now();
        loop {
            let is_overdue = start.elapsed() > LONGEST_CHURN.min(deadline);
            let left = if is_overdue {
                Duration::ZERO
            } else {
                QUIET.saturating_sub(self.stirred_at.elapsed())
            };
            if self.pump(left.min(TICK))? {
                return Ok(Settled::Overtaken);
            }
            if !is_overdue && self.stirred_at.elapsed() < QUIET {
                continue;
            }
            let Some(has_changed) = self.refresh_unless_overtaken()? else {
                return Ok(Settled::Overtaken);
            };
            self.check_life()?;
            if !has_changed || is_overdue {
                return Ok(Settled::Quiet);
            }
            self.stirred_at = Instant::now() - QUIET / 2;
        }
    }

    pub(crate) fn watch(&mut self, longest: Duration) -> Result<(), DriverError> {
        // A read right after input might show half of what that does.
        let has_input = self.pump(longest.min(TICK))?;
        let is_due =
            self.app.has_started() && (self.is_stale || self.read_at.elapsed() > BETWEEN_SWEEPS);
        if has_input || is_due && self.refresh_unless_overtaken()?.is_none() {
            Ok(())
        } else {
            self.check_life()
        }
    }
}
