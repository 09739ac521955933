//! Gestures of the mouse and of fingers.

use std::time::{Duration, Instant};

use leet_model::{
    Aim, Button, DriverError, Goal, Handle, Manner, Modifiers, NOTCH, Obstacle, Offset,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::calls::TICK;
use crate::input::Outcome;
use crate::{WebDriver, keys};

const MOUSE: &str = "Input.dispatchMouseEvent";
const TOUCH: &str = "Input.dispatchTouchEvent";
/// Where in the viewport a widget is brought, in turn, to be clear of what sticks to its edges.
const ALIGNMENTS: [&str; 3] = ["center", "end", "start"];
const BETWEEN_CLICKS: Duration = Duration::from_millis(30);
const MOVES_IN_A_LINE: u32 = 12;
/// Past the browser's threshold for a drag, and that of most pages.
const FIRST_PULL: f64 = 12.0;
/// A list may let one item make way at a time.
const MOVES_AT_THE_END: [f64; 3] = [1.0, -1.0, 0.0];
/// From the middle of a pinch to each finger, where they are nearest.
const FINGER_REACH: f64 = 25.0;

/// In a tab's viewport.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn moved(self, by: Offset) -> Self {
        Self { x: self.x + f64::from(by.x), y: self.y + f64::from(by.y) }
    }

    fn towards(self, end: Self, share: f64) -> Self {
        Self { x: self.x + (end.x - self.x) * share, y: self.y + (end.y - self.y) * share }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Aimed {
    At(Point),
    InCutRow(Point),
    Gone,
    OutOfView,
    Covered(Option<u32>),
}

#[derive(Default)]
pub struct Pointer {
    /// Whether the last press reached its widget, once the page has said.
    pub landed: Option<bool>,
    /// Whether the widget that was last aimed at lies in a row of which only a part shows.
    is_in_cut_row: bool,
    down: Option<Down>,
}

#[derive(Clone, Copy)]
struct Down {
    at: Point,
    button: Button,
    held: Modifiers,
}

fn mouse(kind: &str, Down { at, button, held }: Down, is_down: bool, count: u8) -> Value {
    let bit = match button {
        Button::Right => 2,
        Button::Middle => 4,
        Button::Left | Button::Finger => 1,
    };
    let name = if kind == "mouseMoved" && !is_down { "none" } else { button.into() };
    json!({
        "type": kind, "x": at.x, "y": at.y, "button": name, "clickCount": count,
        "buttons": u8::from(is_down) * bit, "modifiers": keys::bits(held),
    })
}

fn fingers(kind: &str, points: &[Point]) -> Value {
    json!({ "type": kind, "touchPoints": points })
}

impl WebDriver {
    /// Where the pointer reaches a widget as things lie now.
    fn aim(&mut self, aim: Aim, will_press: bool) -> Result<Result<Point, Obstacle>, DriverError> {
        let (mut widget, mut function, mut at) = (aim.widget, "aim", json!(aim.manner.at));
        loop {
            let aimed =
                self.ask_about(function, widget, json!({ "at": at, "willPress": will_press, "mayBeCovered": self.pointer.down.is_some() }))?;
            let Some(frame) = self.tree.frame_of(widget) else { return Ok(Err(Obstacle::Gone)) };
            if widget == aim.widget {
                self.pointer.is_in_cut_row = matches!(aimed, Some(Aimed::InCutRow(_)));
            }
            let point = match aimed {
                Some(Aimed::At(point) | Aimed::InCutRow(point)) => point,
                None | Some(Aimed::Gone) => return Ok(Err(Obstacle::Gone)),
                Some(Aimed::OutOfView) => return Ok(Err(Obstacle::OutOfView)),
                Some(Aimed::Covered(by)) => {
                    return Ok(Err(Obstacle::Covered {
                        by: by.map(|serial| self.tree.handle(&frame, serial)),
                    }));
                }
            };
            match self.tree.frames[&frame].host {
                Some(host) => (widget, function, at) = (host, "aimThrough", json!(point)),
                None => return Ok(Ok(point)),
            }
        }
    }

    /// Scrolls as far as it takes for the pointer to reach a widget.
    pub(crate) fn reach(
        &mut self,
        mut aim: Aim,
        will_press: bool,
    ) -> Result<Result<Point, Obstacle>, DriverError> {
        aim.widget =
            self.tree.held_by(aim.widget).and_then(|frame| frame.root()).unwrap_or(aim.widget);
        let mut aimed = self.aim(aim, will_press)?;
        for block in ALIGNMENTS {
            if matches!(aimed, Ok(_) | Err(Obstacle::Gone)) {
                break;
            }
            self.ask_about::<()>(
                "bringIntoView",
                aim.widget,
                json!({ "at": aim.manner.at, "block": block }),
            )?;
            self.ask::<()>("awaitScroll", &[])?;
            aimed = self.aim(aim, will_press)?;
        }
        if matches!(aimed, Err(Obstacle::Covered { .. })) && self.pointer.down.is_none() {
            // A menu or tooltip may be there only because the pointer still is.
            self.post(MOUSE, json!({ "type": "mouseMoved", "x": -1, "y": -1 }));
        }
        Ok(aimed)
    }

    /// Sends events that include a press, and tells whether the page held that back for missing its widget.
    fn dispatch_press(&mut self, widget: Handle, method: &str, events: Vec<Value>) -> Outcome {
        self.pointer.landed = None;
        self.dispatch(method, events)?;
        if self.pointer.landed.is_none() {
            // The page's word comes by another route than the acknowledgement, and before this answer.
            self.ask_about::<bool>("isSupported", widget, Value::Null)?;
        }
        Ok((self.pointer.landed == Some(false)).then_some(Obstacle::Gone))
    }

    fn hold_keys(&mut self, held: Modifiers, are_down: bool) -> Result<(), DriverError> {
        let [down, up] = keys::holding(held);
        self.dispatch("Input.dispatchKeyEvent", if are_down { down } else { up })
    }

    pub(crate) fn click_once(&mut self, widget: Handle) -> Outcome {
        self.click(widget.into(), Button::Left, 1)
    }

    /// Moves the pointer onto a widget, and clicks so many times.
    pub(crate) fn click(&mut self, aim: Aim, button: Button, count: u8) -> Outcome {
        let down = match self.reach(aim, count > 0)? {
            Ok(at) => Down { at, button, held: aim.manner.held },
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        let click = |count| {
            [mouse("mousePressed", down, true, count), mouse("mouseReleased", down, false, count)]
        };
        let world = self.tree.world_of(aim.widget);
        let arrival = mouse("mouseMoved", down, false, 0);
        self.hold_keys(down.held, true)?;
        let obstacle = match count {
            0 => self.dispatch(MOUSE, vec![arrival]).map(|()| None)?,
            1 if self.pointer.is_in_cut_row => self.click_what_moves(aim, down)?,
            _ => {
                let events = [arrival].into_iter().chain(click(1)).collect();
                self.dispatch_press(aim.widget, MOUSE, events)?
            }
        };
        for count in (2..=count).filter(|_| obstacle.is_none()) {
            // What a click has started, such as sending a form, is under way when a hand's next one comes.
            self.rest(BETWEEN_CLICKS)?;
            if self.tree.world_of(aim.widget) == world {
                self.dispatch(MOUSE, click(count).into())?;
            }
        }
        self.hold_keys(down.held, false).map(|()| obstacle)
    }

    /// A grid scrolls a row into view as it is pressed, and so takes the widget from under the pointer.
    fn click_what_moves(&mut self, aim: Aim, down: Down) -> Outcome {
        let press = vec![mouse("mouseMoved", down, false, 0), mouse("mousePressed", down, true, 1)];
        let obstacle = self.dispatch_press(aim.widget, MOUSE, press)?;
        let at = self.aim(aim, false)?.unwrap_or(down.at);
        let release = mouse("mouseReleased", Down { at, ..down }, false, 1);
        self.dispatch(MOUSE, vec![release]).map(|()| obstacle)
    }

    fn rest(&mut self, time: Duration) -> Result<(), DriverError> {
        let until = Instant::now() + time;
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.pump(left.min(TICK))?;
        }
        Ok(())
    }

    /// Presses, and gives the point.
    pub(crate) fn go_down(
        &mut self,
        aim: Aim,
        button: Button,
    ) -> Result<Result<Point, Obstacle>, DriverError> {
        let down = match self.reach(aim, true)? {
            Ok(at) => Down { at, button, held: aim.manner.held },
            obstructed => return Ok(obstructed),
        };
        self.hold_keys(down.held, true)?;
        self.pointer.down = Some(down);
        let (method, events) = match button {
            Button::Finger => (TOUCH, vec![fingers("touchStart", &[down.at])]),
            _ => (
                MOUSE,
                vec![mouse("mouseMoved", down, false, 0), mouse("mousePressed", down, true, 1)],
            ),
        };
        match self.dispatch_press(aim.widget, method, events)? {
            Some(obstacle) => self.go_up().map(|()| Err(obstacle)),
            None => Ok(Ok(down.at)),
        }
    }

    /// Each move is awaited, since the browser joins those that pile up.
    pub(crate) fn move_to(&mut self, at: Point) -> Result<(), DriverError> {
        let Some(down) = &mut self.pointer.down else { return Ok(()) };
        down.at = at;
        match *down {
            Down { button: Button::Finger, .. } => {
                self.dispatch(TOUCH, vec![fingers("touchMove", &[at])])
            }
            down => self.dispatch(MOUSE, vec![mouse("mouseMoved", down, true, 0)]),
        }
    }

    fn glide_to(&mut self, end: Point) -> Result<(), DriverError> {
        let start = self.pointer.down.map_or(end, |down| down.at);
        (1..=MOVES_IN_A_LINE).try_for_each(|step| {
            self.move_to(start.towards(end, f64::from(step) / f64::from(MOVES_IN_A_LINE)))
        })
    }

    pub(crate) fn go_up(&mut self) -> Result<(), DriverError> {
        let Some(down) = self.pointer.down.take() else { return Ok(()) };
        match down.button {
            Button::Finger => self.dispatch(TOUCH, vec![fingers("touchEnd", &[])])?,
            _ => self.dispatch(MOUSE, vec![mouse("mouseReleased", down, false, 1)])?,
        }
        self.hold_keys(down.held, false)
    }

    pub(crate) fn stroke(
        &mut self,
        aim: Aim,
        button: Button,
        rest: Duration,
        path: &[Offset],
    ) -> Outcome {
        let start = match self.go_down(aim, button)? {
            Ok(start) => start,
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        self.rest(rest)?;
        match path {
            [end] => self.glide_to(start.moved(*end))?,
            _ => path.iter().try_for_each(|point| self.move_to(start.moved(*point)))?,
        }
        self.go_up().map(|()| None)
    }

    pub(crate) fn drag(&mut self, aim: Aim, button: Button, to: Option<Goal>) -> Outcome {
        let onto = match to {
            Some(Goal::On(widget, at)) => Some(Aim { widget, manner: Manner { at, ..aim.manner } }),
            _ => None,
        };
        // Items make way for what is dragged, so its end is taken from where they lie before.
        if let Err(obstacle) = self.reach(aim, false)? {
            return Ok(Some(obstacle));
        }
        let seen = onto.map(|onto| self.aim(onto, false)).transpose()?.and_then(Result::ok);
        let start = match self.go_down(aim, button)? {
            Ok(start) => start,
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        let end =
            if let Some(Goal::By(distance)) = to { Some(start.moved(distance)) } else { seen };
        // Some things are picked up only after a while.
        self.let_page_answer()?;
        let way = end.unwrap_or(Point { y: start.y + FIRST_PULL, ..start });
        let share = (FIRST_PULL / (way.x - start.x).hypot(way.y - start.y)).min(1.0);
        [0.5, 1.0]
            .into_iter()
            .try_for_each(|part| self.move_to(start.towards(way, share * part)))?;
        self.let_page_answer()?;
        match (end, onto) {
            (Some(end), _) => self.carry_to(end).and_then(|()| self.go_up()).map(|()| None),
            (None, Some(onto)) => {
                let obstacle = self.carry(onto)?.map(|_| Obstacle::NoPlaceToDrop);
                self.go_up().map(|()| obstacle)
            }
            (None, None) => Ok(None),
        }
    }

    pub(crate) fn carry(&mut self, aim: Aim) -> Outcome {
        match self.reach(aim, false)? {
            Ok(end) => self.carry_to(end).map(|()| None),
            Err(obstacle) => Ok(Some(obstacle)),
        }
    }

    fn carry_to(&mut self, end: Point) -> Result<(), DriverError> {
        self.glide_to(end)?;
        for aside in MOVES_AT_THE_END {
            self.let_page_answer()?;
            self.move_to(Point { x: end.x + aside, ..end })?;
        }
        self.let_page_answer()
    }

    pub(crate) fn pinch(&mut self, aim: Aim, scale: f64) -> Outcome {
        let middle = match self.reach(aim, false)? {
            Ok(middle) => middle,
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        let first = FINGER_REACH / scale.min(1.0);
        let both = |step: u32| {
            let reach =
                first * (1.0 + (scale - 1.0) * f64::from(step) / f64::from(MOVES_IN_A_LINE));
            [-reach, reach].map(|aside| Point { x: middle.x + aside, ..middle })
        };
        self.dispatch(TOUCH, vec![fingers("touchStart", &both(0))])?;
        (1..=MOVES_IN_A_LINE)
            .try_for_each(|step| self.dispatch(TOUCH, vec![fingers("touchMove", &both(step))]))?;
        self.dispatch(TOUCH, vec![fingers("touchEnd", &[])]).map(|()| None)
    }

    pub(crate) fn wheel(&mut self, aim: Aim, by: Offset) -> Outcome {
        let down = match self.reach(aim, false)? {
            Ok(at) => Down { at, button: Button::Left, held: aim.manner.held },
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        self.hold_keys(down.held, true)?;
        self.dispatch(MOUSE, vec![mouse("mouseMoved", down, false, 0)])?;
        let notches = (by.length() / f64::from(NOTCH)).round().max(1.0);
        let turn = json!({
            "type": "mouseWheel", "x": down.at.x, "y": down.at.y, "modifiers": keys::bits(down.held),
            "deltaX": f64::from(by.x) / notches, "deltaY": f64::from(by.y) / notches,
        });
        (0..notches as u32).try_for_each(|_| self.dispatch(MOUSE, vec![turn.clone()]))?;
        self.hold_keys(down.held, false).map(|()| None)
    }
}
