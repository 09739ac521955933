//! Gestures of the pointer: at a given point, with keys held, along a path, and with the wheel.

use std::time::{Duration, Instant};

use leet_model::{
    Aim, Button, Chord, DriverError, Goal, Handle, Key, Modifiers, NOTCH, NamedKey, Obstacle,
    Offset, Rect,
};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyButMask,
    MOTION_NOTIFY_EVENT,
};

use crate::ask::give_number;
use crate::driver::LinuxDriver;
use crate::input::{MAIN_BUTTON, MIDDLE_BUTTON, Outcome, Pixel, SECOND_BUTTON, unobstructed};
use crate::keys::Keymap;
use crate::node::scroll_bars;
use crate::settle::Until;

/// By the axis, across first, and then by whether it goes ahead.
pub const WHEEL: [[u8; 2]; 2] = [[6, 7], [4, 5]];
const MOVES_IN_A_DRAG: i32 = 10;
/// GTK keeps a move until its next frame, and is idle meanwhile.
const FRAME: Duration = Duration::from_millis(18);
/// Past every toolkit's threshold for a drag.
const FIRST_PULL: Offset = Offset { x: 12, y: 12 };

fn number_of(button: Button) -> Result<u8, Obstacle> {
    match button {
        Button::Left => Ok(MAIN_BUTTON),
        Button::Middle => Ok(MIDDLE_BUTTON),
        Button::Right => Ok(SECOND_BUTTON),
        Button::Finger => Err(Obstacle::Impossible),
    }
}

impl LinuxDriver {
    fn pixel_of(&mut self, aim: Aim) -> Outcome<Offset> {
        let seen = unobstructed!(self.reach(aim.widget)?);
        let whole = unobstructed!(self.spot(aim.widget)).area.unwrap_or(seen);
        let at = aim.manner.at.map_or(seen.middle(), |at| (whole.x + at.x, whole.y + at.y));
        Ok(if seen.contains(at) { Ok(at.into()) } else { Err(Obstacle::OutOfView) })
    }

    fn hold_keys(&mut self, modifiers: Modifiers, kind: u8) -> Result<(), DriverError> {
        if modifiers.is_empty() {
            return Ok(());
        }
        let chord = Chord { modifiers, key: Key::Named(NamedKey::Escape) };
        let keys =
            Keymap::of(&self.screen)?.keys_for(chord, KeyButMask::default()).unwrap_or_default();
        keys.iter().rev().skip(1).try_for_each(|key| self.fake(kind, *key, (0, 0)))
    }

    fn holding(&mut self, aim: Aim, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.hold_keys(aim.manner.held, KEY_PRESS_EVENT)?;
        let outcome = work(self);
        self.hold_keys(aim.manner.held, KEY_RELEASE_EVENT).and(outcome)
    }

    pub(crate) fn click_at(&mut self, aim: Aim, button: Button, count: u8) -> Outcome {
        let button = unobstructed!(number_of(button));
        // Scrolling must be over before a key is held, which would change what the wheel does.
        let is_plain = aim == aim.widget.into();
        let at = if is_plain { None } else { Some(unobstructed!(self.pixel_of(aim)?)) };
        let exact = at.filter(|_| aim.manner.at.is_some()).map(|at| Rect::from([at.x, at.y, 1, 1]));
        self.holding(aim, |driver| {
            driver.click(aim.widget, |area| exact.unwrap_or(area), button, count)
        })
    }

    /// Gives the app time for each move, since toolkits join those that pile up.
    fn glide(&mut self, to: Offset) -> Result<(), DriverError> {
        self.fake(MOTION_NOTIFY_EVENT, 0, (to.x, to.y))?;
        self.screen.focus()?;
        self.wait(Until::Idle, Instant::now() + self.options.timeout)?;
        self.rest(FRAME)?;
        self.wait(Until::Idle, Instant::now() + self.options.timeout)
    }

    fn rest(&mut self, time: Duration) -> Result<(), DriverError> {
        let until = Instant::now() + time;
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.pump(left.min(crate::driver::TICK))?;
        }
        Ok(())
    }

    fn go_down(&mut self, at: Offset, button: u8) -> Outcome {
        unobstructed!(self.point(Pixel::from((at.x, at.y)))?);
        self.fake(BUTTON_PRESS_EVENT, button, (0, 0))?;
        self.glide(at).map(Ok)
    }

    pub(crate) fn stroke(
        &mut self,
        aim: Aim,
        button: Button,
        rest: Duration,
        path: &[Offset],
    ) -> Outcome {
        let (button, start) =
            (unobstructed!(number_of(button)), unobstructed!(self.pixel_of(aim)?));
        self.holding(aim, |driver| {
            unobstructed!(driver.go_down(start, button)?);
            driver.rest(rest)?;
            path.iter().try_for_each(|point| driver.glide(start + *point))?;
            driver.fake(BUTTON_RELEASE_EVENT, button, (0, 0)).map(Ok)
        })
    }

    pub(crate) fn drag(&mut self, aim: Aim, to: Option<Goal>) -> Outcome {
        let start = unobstructed!(self.pixel_of(aim)?);
        self.holding(aim, |driver| {
            unobstructed!(driver.go_down(start, MAIN_BUTTON)?);
            driver.dragging = Some(start);
            match to {
                None => return driver.glide(start + FIRST_PULL).map(Ok),
                Some(Goal::By(distance)) => driver.carry_to(start + distance)?,
                Some(Goal::On(widget, at)) => {
                    let manner = leet_model::Manner { at, ..aim.manner };
                    unobstructed!(driver.carry(Aim { widget, manner })?);
                }
            }
            driver.let_go().map(Ok)
        })
    }

    pub(crate) fn carry(&mut self, aim: Aim) -> Outcome {
        let end = unobstructed!(self.pixel_of(aim)?);
        self.carry_to(end).map(Ok)
    }

    fn carry_to(&mut self, end: Offset) -> Result<(), DriverError> {
        let start = self.dragging.replace(end).unwrap_or(end);
        let part = |whole: i32, step| whole * step / MOVES_IN_A_DRAG;
        let Offset { x, y } = end - start;
        (1..=MOVES_IN_A_DRAG)
            .try_for_each(|step| self.glide(start + (part(x, step), part(y, step)).into()))?;
        self.digest()
    }

    pub(crate) fn let_go(&mut self) -> Result<(), DriverError> {
        self.dragging = None;
        self.fake(BUTTON_RELEASE_EVENT, MAIN_BUTTON, (0, 0))
    }

    pub(crate) fn wheel(&mut self, aim: Aim, by: Offset) -> Outcome {
        let at = unobstructed!(self.pixel_of(aim)?);
        unobstructed!(self.point((at.x, at.y))?);
        self.holding(aim, |driver| {
            let turn = |(buttons, far): ([u8; 2], i32)| {
                driver
                    .push(buttons[usize::from(far > 0)], far.unsigned_abs().div_ceil(NOTCH as u32))
            };
            WHEEL.into_iter().zip([by.x, by.y]).try_for_each(turn).map(Ok)
        })
    }

    pub(crate) fn scroll(&mut self, widget: Handle, to: Offset) -> Outcome {
        let pane = unobstructed!(self.object(widget));
        let bars = self
            .mirror
            .peers
            .iter()
            .filter_map(|peer| Some(scroll_bars(peer.nodes.get(&pane)?, &peer.nodes)));
        let calls = bars.flat_map(|bars| bars.into_iter().zip([to.x, to.y]));
        let calls: Vec<_> =
            calls.filter_map(|(bar, far)| Some(give_number(bar?.0, far.into()))).collect();
        calls.into_iter().try_for_each(|call| self.ask(call).map(drop))?;
        self.mirror.want_all(crate::read::Depth::Layout);
        Ok(Ok(()))
    }
}
