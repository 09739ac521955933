//! Gives a slider a number. A page's own kind is dragged until it shows that, and then nudged by keys.

use leet_model::{Button, DriverError, Handle, NamedKey, Obstacle};
use serde::Deserialize;
use serde_json::Value;

use crate::WebDriver;
use crate::input::Outcome;
use crate::pointer::Point;

/// In pixels.
const FIRST_PULL: f64 = 8.0;
const FINEST_PULL: f64 = 0.125;
const LONGEST_TRACK: f64 = 4096.0;
const MOST_NUDGES: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Setting {
    Done,
    Beyond(f64, f64),
    Custom { is_upright: bool },
}

impl WebDriver {
    pub(crate) fn set(&mut self, widget: Handle, number: f64) -> Outcome {
        let is_upright = match self.ask_about("setNumber", widget, number.into())? {
            None => return Ok(Some(Obstacle::Gone)),
            Some(Setting::Done) => return Ok(None),
            Some(Setting::Beyond(least, most)) => {
                return Ok(Some(Obstacle::OutOfRange { least, most }));
            }
            Some(Setting::Custom { is_upright }) => is_upright,
        };
        if self.lack(widget, number)? != 0.0
            && let Some(obstacle) = self.slide(widget, number, is_upright)?
        {
            return Ok(Some(obstacle));
        }
        for keys in
            [[NamedKey::ArrowDown, NamedKey::ArrowUp], [NamedKey::ArrowLeft, NamedKey::ArrowRight]]
        {
            self.nudge(widget, number, keys)?;
        }
        Ok(None)
    }

    /// How far it is below the number, once the page has drawn it.
    fn lack(&mut self, widget: Handle, number: f64) -> Result<f64, DriverError> {
        self.ask::<()>("nextFrame", &[])?;
        Ok(self.ask_about("numberOf", widget, Value::Null)?.map_or(0.0, |now: f64| number - now))
    }

    /// Goes twice as far each time until it has passed the number, and then halves the gap.
    fn slide(&mut self, widget: Handle, number: f64, is_upright: bool) -> Outcome {
        let start = match self.go_down(widget.into(), Button::Left)? {
            Ok(start) => start,
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        let first = self.lack(widget, number)?;
        let (mut way, mut short, mut past) = (first.signum(), 0.0, None);
        let mut far = FIRST_PULL;
        while first != 0.0
            && far <= LONGEST_TRACK
            && past.is_none_or(|past| past - short > FINEST_PULL)
        {
            let (x, y) = if is_upright { (0.0, -far * way) } else { (far * way, 0.0) };
            self.move_to(Point { x: start.x.round() + x, y: start.y.round() + y })?;
            match self.lack(widget, number)? / first {
                0.0 => break,
                // It runs from right to left.
                left if left > 1.0 && way == first.signum() => way = -way,
                left if left > 0.0 => short = far,
                _ => past = Some(far),
            }
            // Whole pixels come first, as a hand's do, since the app may keep more digits than it shows.
            far = match past {
                None => far * 2.0,
                Some(past) if past - short > 1.0 => short.midpoint(past).floor(),
                Some(past) => short.midpoint(past),
            };
        }
        self.go_up().map(|()| None)
    }

    /// With a key that lowers it and one that raises it.
    fn nudge(
        &mut self,
        widget: Handle,
        number: f64,
        keys: [NamedKey; 2],
    ) -> Result<(), DriverError> {
        let mut lack = self.lack(widget, number)?;
        if lack == 0.0 || self.ask_about("focus", widget, Value::Null)? != Some(true) {
            return Ok(());
        }
        for _ in 0..MOST_NUDGES {
            self.press([keys[usize::from(lack > 0.0)].into()])?;
            let before = std::mem::replace(&mut lack, self.lack(widget, number)?);
            if lack == 0.0 || lack.abs() >= before.abs() {
                break;
            }
        }
        Ok(())
    }
}
