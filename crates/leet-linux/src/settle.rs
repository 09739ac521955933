//! Waits until the app has finished with an input: it is idle, has no short timer, and has said nothing new.

use std::time::{Duration, Instant};

use leet_model::{DriverError, Patience, Settled};

use crate::activity::{self, Activity};
use crate::bus::ACCESSIBLE;
use crate::driver::LinuxDriver;
use crate::read::Depth;

const BETWEEN_LOOKS: Duration = Duration::from_micros(300);
/// A button's flash, a search field's delay and a submenu's are shorter. A tooltip's is longer.
const LONGEST_TIMER: Duration = Duration::from_millis(260);
/// Changes that go on for longer than this after an input are an animation, or a clock.
const LONGEST_ANSWER: Duration = Duration::from_secs(1);
/// The tester's own X server and window manager cannot be watched.
const LAG_OF_SHARED_DISPLAY: Duration = Duration::from_millis(25);
const BETWEEN_SWEEPS: Duration = Duration::from_millis(500);

/// What a wait is for, beside the app's main thread.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    Idle,
    /// Also short timers and other threads, unless a hand gives more input.
    Finished,
}

impl LinuxDriver {
    pub(crate) fn wait_until_settled(
        &mut self,
        patience: Patience,
    ) -> Result<Settled, DriverError> {
        if self.follow_hand()? {
            return Ok(Settled::Overtaken);
        }
        let deadline = Instant::now() + patience.deadline;
        let until = self.await_first_answer(patience)?;
        loop {
            if until == Until::Finished {
                self.wait(until, deadline)?;
                // A main thread that waits for a lock or a reply looks idle, and shows no timer. By now
                // it has answered, and so is back in its loop.
                self.wait(until, deadline)?;
            }
            if self.follow_hand()? {
                return Ok(Settled::Overtaken);
            }
            self.catch_up_unless_overtaken()?;
            // Reading wakes the app, which may then say more.
            self.ping()?;
            if Instant::now() > deadline {
                return Ok(Settled::Busy(vec!["the app, which keeps working".to_owned()]));
            }
            let is_ticking = self.last_signal > self.last_input + LONGEST_ANSWER;
            if (!self.mirror.is_stale() || is_ticking) && !self.hand.has_input() {
                return Ok(Settled::Quiet);
            }
        }
    }

    /// Tells how much more is to be waited for.
    fn await_first_answer(&mut self, patience: Patience) -> Result<Until, DriverError> {
        if self.is_recording() {
            // The hand does not wait for timers, and its next input must meet a fresh tree.
            self.wait(Until::Idle, Instant::now() + LONGEST_TIMER)?;
            if !self.hand.has_input() {
                self.catch_up_unless_overtaken()?;
            }
            return Ok(Until::Finished);
        }
        if patience.earlier_timers
            || self.mirror.peers.iter().any(|peer| !peer.toolkit.reports_all_changes())
        {
            return Ok(Until::Finished);
        }
        self.wait(Until::Idle, Instant::now() + patience.deadline)?;
        Ok(if self.echoes.may_go_on() { Until::Finished } else { Until::Idle })
    }

    /// Reads what an input has changed.
    pub(crate) fn catch_up(&mut self) -> Result<(), DriverError> {
        self.mirror.want_unreported();
        self.hand.is_ahead = false;
        self.refresh()
    }

    /// A read that input has overtaken may show what that input did, so the input is judged first.
    fn catch_up_unless_overtaken(&mut self) -> Result<(), DriverError> {
        let was_ahead = std::mem::take(&mut self.hand.is_ahead);
        self.mirror.want_unreported();
        self.read()?;
        self.pump(Duration::ZERO)?;
        if was_ahead || !self.hand.has_input() {
            self.publish();
        }
        Ok(())
    }

    pub(crate) fn wait(&mut self, until: Until, deadline: Instant) -> Result<(), DriverError> {
        let quiet =
            self.mirror.peers.iter().map(|peer| peer.toolkit.quiet()).max().unwrap_or_default();
        let lag = if self.desktop.is_visible { LAG_OF_SHARED_DISPLAY } else { Duration::ZERO };
        let has_no_main_loop =
            self.mirror.peers.iter().any(|peer| peer.toolkit.works_off_main_thread());
        let mut busy_at = Instant::now();
        // One look may pass between two processes that hand work to each other.
        let mut idle_looks = 0;
        while idle_looks < 2
            || busy_at.max(self.last_signal).elapsed() < quiet
            || self.last_input.elapsed() < lag
        {
            self.pump(BETWEEN_LOOKS)?;
            if Instant::now() > deadline || until == Until::Finished && self.hand.has_input() {
                return Ok(());
            }
            // Timers and other threads are given time from the input, and from each change that follows it.
            let last_change =
                self.last_signal.clamp(self.last_input, self.last_input + LONGEST_ANSWER);
            let time_left = LONGEST_TIMER
                .checked_sub(last_change.elapsed())
                .filter(|_| until == Until::Finished || has_no_main_loop);
            let is_busy = match self.activity(time_left.unwrap_or_default()) {
                Activity::Idle => false,
                Activity::Timer | Activity::Background => time_left.is_some(),
                Activity::Working => true,
            };
            (idle_looks, busy_at) =
                if is_busy { (0, Instant::now()) } else { (idle_looks + 1, busy_at) };
        }
        self.ping()?;
        self.check_life()
    }

    fn activity(&self, longest: Duration) -> Activity {
        if self.desktop.servers().any(activity::is_working) {
            return Activity::Working;
        }
        self.mirror
            .peers
            .iter()
            .map(|peer| activity::of(peer.pid, longest))
            .max()
            .unwrap_or(Activity::Idle)
    }

    /// An app that is blocked looks idle, but does not answer.
    fn ping(&mut self) -> Result<(), DriverError> {
        let roots: Vec<_> = self.mirror.peers.iter().map(|peer| peer.root.clone()).collect();
        for root in roots {
            let reply = self.bus.ask_behind_signals(root.call(ACCESSIBLE, "GetState", &()));
            self.unless_hung(reply)?;
        }
        self.pump(Duration::ZERO)
    }

    /// Between steps: follows the hand, and what the app does by itself.
    pub(crate) fn watch(&mut self, longest: Duration) -> Result<(), DriverError> {
        self.pump(longest)?;
        if self.follow_hand()? {
            return Ok(());
        }
        self.check_life()?;
        if self.last_sweep.elapsed() > BETWEEN_SWEEPS {
            self.last_sweep = Instant::now();
            match self.is_recording() {
                true => self.mirror.want_unreported(),
                // A replay listens only for what it has missed, so the mirror is not taken on trust.
                false => self.mirror.want_all(Depth::All),
            }
        }
        if self.hand.is_ahead || self.mirror.is_stale() {
            self.wait(Until::Idle, Instant::now() + LONGEST_TIMER)?;
            if !self.follow_hand()? {
                self.catch_up_unless_overtaken()?;
            }
        }
        Ok(())
    }
}
