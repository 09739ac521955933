//! Carries a command out. No input is sent unless one of the app's windows will get it.

use std::time::Duration;

use leet_model::{
    Aim, Button, Chord, Command, DriverError, Goal, Handle, Key, Modifiers, NamedKey, Obstacle,
    Offset, Rect, Role, States, Widget, attribute,
};

use crate::WindowsDriver;
use crate::settle::TICK;
use crate::system::uia::Operation;
use crate::system::{send, window};
use crate::tree::{Pixel, Place};

/// Within a command: an obstacle, or else a failure of the driver.
enum Stop {
    Obstacle(Obstacle),
    Driver(DriverError),
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

impl From<DriverError> for Stop {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

type Done<T = ()> = Result<T, Stop>;

const WITHIN_GESTURE: Duration = Duration::from_secs(1);
const TRIES_AT_POINTING: usize = 5;
const MOVES_OF_A_DRAG: i32 = 8;
/// Of a list box: scrolls it to an item.
const SET_TOP: u32 = 0x197;
/// Of a text field.
const SET_SELECTION: u32 = 0xb1;

fn chord(modifiers: Modifiers, key: NamedKey) -> Chord {
    Chord { modifiers, key: Key::Named(key) }
}

impl WindowsDriver {
    pub(crate) fn perform(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        match self.carry_out(command) {
            Ok(()) => Ok(None),
            Err(Stop::Obstacle(obstacle)) => Ok(Some(obstacle)),
            Err(Stop::Driver(error)) => Err(error),
        }
    }

    fn carry_out(&mut self, command: &Command) -> Done {
        match command {
            Command::Raise | Command::Switch(_) => {
                if !self.app.has_started() {
                    self.start()?;
                }
                self.toplevels().first().into_iter().for_each(|id| window::raise(*id));
            }
            Command::RaiseWindow(widget) => window::raise(self.place(*widget)?.toplevel),
            Command::Close(widget) => window::close(self.place(*widget)?.toplevel),
            Command::Move { window, x, y } => self.reshape(*window, |area, place| Rect {
                x: place.to_screen(*x),
                y: place.to_screen(*y),
                ..area
            })?,
            Command::Resize { window, width, height } => {
                self.reshape(*window, |area, place| Rect {
                    width: place.to_screen(*width),
                    height: place.to_screen(*height),
                    ..area
                })?;
            }
            Command::Click { button: Button::Finger, .. }
            | Command::Stroke { button: Button::Finger, .. } => {
                return Err(Obstacle::Impossible.into());
            }
            Command::Click { aim, button, count } => self.click(*aim, *button, *count)?,
            Command::Stroke { aim, button, rest, path } => {
                let (start, place) = (self.reach(*aim)?, self.place(aim.widget)?);
                let path = path
                    .iter()
                    .map(|by| (start.0 + place.to_screen(by.x), start.1 + place.to_screen(by.y)));
                self.stroke(start, *button, aim.manner.held, *rest, path)?;
            }
            Command::Drag { aim, button, to: Some(goal) } => self.drag(*aim, *button, *goal)?,
            Command::Wheel { aim, by } => send::wheel(self.reach(*aim)?, *by, aim.manner.held)?,
            Command::Scroll { widget, to } => self.operate(*widget, Operation::Scroll(*to))?,
            Command::ScrollTo(widget) => drop(self.reach((*widget).into())?),
            // Windows Forms does not return from the pattern's call until a dialog that it opens has closed.
            Command::Invoke(widget) if self.reach((*widget).into()).is_ok() => {
                self.click((*widget).into(), Button::Left, 1)?;
            }
            Command::Invoke(widget) => {
                self.operate(*widget, Operation::Invoke).or_else(|stop| {
                    let own = self.place(*widget).ok().filter(|_| {
                        self.widget(*widget)
                            .is_ok_and(|own| own.attribute(attribute::CLASS) == Some("Button"))
                    });
                    own.map(|place| window::click(place.window)).ok_or(stop)
                })?
            }
            Command::Unfold(widget) => {
                let opens = !self.widget(*widget)?.is(States::EXPANDED);
                self.operate(*widget, Operation::Unfold(opens))
                    .or_else(|_| self.click((*widget).into(), Button::Left, 1))?;
            }
            Command::Set { widget, number } => self.set(*widget, *number)?,
            Command::Type { widget, text } => {
                if !self.widget(*widget)?.is(States::FOCUSED) || self.take_keys().is_err() {
                    self.click((*widget).into(), Button::Left, 1)?;
                    self.wait_until_settled(WITHIN_GESTURE)?;
                }
                if !self.widget(*widget)?.subtree().any(|part| part.is(States::FOCUSED)) {
                    return Err(Obstacle::Impossible.into());
                }
                // Older fields know no Control+A.
                let all = [
                    chord(Modifiers::CONTROL, NamedKey::Home),
                    chord(Modifiers::CONTROL | Modifiers::SHIFT, NamedKey::End),
                ];
                self.press(
                    all.into_iter().chain(text.is_empty().then(|| NamedKey::Backspace.into())),
                )?;
                self.write(text)?;
            }
            Command::Write(text) => self.write(text)?,
            Command::SelectText { widget, text } => self.select_text(*widget, text)?,
            Command::Choose { widget, options } => {
                let list = self.widget(*widget)?;
                let index = list
                    .children()
                    .position(|option| options.contains(&option.handle))
                    .ok_or(Obstacle::Gone)?;
                if !list.is(States::EXPANDED) {
                    self.click((*widget).into(), Button::Left, 1)?;
                    self.wait_until_settled(WITHIN_GESTURE)?;
                }
                let keys = [NamedKey::Home]
                    .into_iter()
                    .chain(std::iter::repeat_n(NamedKey::ArrowDown, index));
                self.press(keys.chain([NamedKey::Enter]).map(Chord::from))?;
            }
            Command::Press(chord) => self.press([*chord])?,
            _ => return Err(Obstacle::Impossible.into()),
        }
        Ok(())
    }

    fn widget(&self, widget: Handle) -> Done<Widget<'_>> {
        Ok(self.tree.snapshot.get(widget).ok_or(Obstacle::Gone)?)
    }

    fn place(&self, widget: Handle) -> Done<Place> {
        Ok(*self.tree.places.get(&widget).ok_or(Obstacle::Gone)?)
    }

    fn operate(&mut self, widget: Handle, operation: Operation<'_>) -> Done {
        let key = self.place(widget)?.key;
        Ok(self
            .reader
            .automation
            .as_ref()
            .and_then(|automation| automation.operate(key, operation))
            .ok_or(Obstacle::Impossible)?)
    }

    fn reshape(&mut self, widget: Handle, change: impl Fn(Rect, Place) -> Rect) -> Done {
        let place = self.place(widget)?;
        window::reshape(place.toplevel, change(window::area(place.toplevel), place));
        Ok(())
    }

    /// Brings a widget into view, and gives a point at which a press reaches it.
    fn reach(&mut self, Aim { widget, manner }: Aim) -> Done<Pixel> {
        if self.place(widget)?.seen.is_empty() {
            let item = self.widget(widget)?;
            let index = item
                .parent()
                .filter(|list| list.role == Role::Listbox)
                .and_then(|list| list.children().position(|each| each == item));
            if self.operate(widget, Operation::ScrollTo).is_err() {
                window::tell(
                    self.place(widget)?.window,
                    SET_TOP,
                    [index.ok_or(Obstacle::OutOfView)?, 0],
                );
            }
            self.refresh()?;
        }
        let place = self.place(widget)?;
        let area = place.area.filter(|_| !place.seen.is_empty()).ok_or(Obstacle::OutOfView)?;
        let at = manner.at.map_or(place.seen.middle(), |at| {
            (area.x + place.to_screen(at.x), area.y + place.to_screen(at.y))
        });
        let is_its = |top| {
            self.tree.hit(top, at).is_some_and(|hit| {
                hit.lineage().any(|outer| outer.handle == widget)
                    || self.widget(widget).is_ok_and(|own| own.is_within(hit))
            })
        };
        if self.widget(widget)?.is(States::INERT) {
            return Err(Obstacle::Covered {
                by: self.tree.snapshot.windows().last().map(|front| front.handle),
            }
            .into());
        }
        if !is_its(window::at(at)) {
            window::raise(place.toplevel);
        }
        let top = window::at(at);
        if is_its(top) {
            Ok(at)
        } else {
            Err(Obstacle::Covered { by: self.tree.hit(top, at).map(|hit| hit.handle) }.into())
        }
    }

    fn click(&mut self, aim: Aim, button: Button, count: u8) -> Done {
        let at = self.reach(aim)?;
        // Two clicks that are steps of their own must not make a double click.
        while count > 0 && send::would_double(at) {
            self.pump(TICK)?;
        }
        self.point_at(at)?;
        Ok(send::click(at, button, count, aim.manner.held)?)
    }

    /// A pointer that has a device of its own, as in a remote session, may at first be put back to where that was.
    fn point_at(&mut self, at: Pixel) -> Done {
        for _ in 0..TRIES_AT_POINTING {
            send::move_to(at)?;
            self.await_input_taken()?;
            if send::pointer() == at {
                break;
            }
        }
        Ok(())
    }

    fn stroke(
        &mut self,
        start: Pixel,
        button: Button,
        held: Modifiers,
        rest: Duration,
        path: impl Iterator<Item = Pixel>,
    ) -> Done {
        self.point_at(start)?;
        let pressed = send::Pressed::here(button, held)?;
        std::thread::sleep(rest);
        for point in path {
            // The system keeps only the last of the moves that an app has yet to fetch.
            std::thread::sleep(TICK);
            send::move_to(point)?;
        }
        std::thread::sleep(TICK);
        drop(pressed);
        Ok(())
    }

    fn drag(&mut self, aim: Aim, button: Button, goal: Goal) -> Done {
        let (start, place) = (self.reach(aim)?, self.place(aim.widget)?);
        let end = match goal {
            Goal::By(Offset { x, y }) => {
                (start.0 + place.to_screen(x), start.1 + place.to_screen(y))
            }
            Goal::On(widget, at) => {
                self.reach(Aim { widget, manner: leet_model::Manner { at, ..Default::default() } })?
            }
        };
        let part = |from: i32, to: i32, step| from + (to - from) * step / MOVES_OF_A_DRAG;
        let path = (1..=MOVES_OF_A_DRAG)
            .map(|step| (part(start.0, end.0, step), part(start.1, end.1, step)));
        self.stroke(start, button, aim.manner.held, Duration::ZERO, path)
    }

    /// With no provider, a slider goes by its keys.
    fn set(&mut self, widget: Handle, number: f64) -> Done {
        let end = |key| self.widget(widget).ok()?.attribute(key)?.parse::<f64>().ok();
        let (least, most) =
            (end(attribute::MIN).unwrap_or(f64::MIN), end(attribute::MAX).unwrap_or(f64::MAX));
        if !(least..=most).contains(&number) {
            return Err(Obstacle::OutOfRange { least, most }.into());
        }
        if self.operate(widget, Operation::Set(number)).is_ok() {
            return Ok(());
        }
        let presses = u16::try_from((number - least) as u64).map_err(|_| Obstacle::Impossible)?;
        self.click(widget.into(), Button::Left, 1)?;
        self.wait_until_settled(WITHIN_GESTURE)?;
        self.press(
            [NamedKey::Home]
                .into_iter()
                .chain(std::iter::repeat_n(NamedKey::ArrowRight, presses.into()))
                .map(Chord::from),
        )
    }

    fn select_text(&mut self, widget: Handle, text: &str) -> Done {
        if self.operate(widget, Operation::Select(text)).is_ok() {
            return Ok(());
        }
        let is_field = window::class(self.place(widget)?.window).to_lowercase().contains("edit");
        let whole =
            self.widget(widget)?.value.clone().filter(|_| is_field).ok_or(Obstacle::Impossible)?;
        // A field counts in UTF-16, with two units for a line break.
        let length = |text: &str| text.encode_utf16().count() + text.matches('\n').count();
        let start = length(&whole[..whole.find(text).ok_or(Obstacle::NoSuchText)?]);
        window::tell(self.place(widget)?.window, SET_SELECTION, [start, start + length(text)]);
        Ok(())
    }

    fn take_keys(&mut self) -> Done {
        let toplevels = self.toplevels();
        if !toplevels.contains(&window::foreground()) {
            toplevels.first().into_iter().for_each(|id| window::raise(*id));
        }
        if toplevels.contains(&window::foreground()) {
            Ok(())
        } else {
            Err(Obstacle::NoWindow.into())
        }
    }

    /// Another app may come to the front at any moment, and must get no more of a password.
    fn write(&mut self, text: &str) -> Done {
        text.replace("\r\n", "\n").chars().try_for_each(|character| {
            self.take_keys()?;
            Ok(send::character(character)?)
        })
    }

    fn press(&mut self, chords: impl IntoIterator<Item = Chord>) -> Done {
        self.take_keys()?;
        Ok(chords.into_iter().try_for_each(send::chord)?)
    }
}
