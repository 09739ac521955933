//! Turns a hand's presses and releases into input to widgets.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use leet_model::{
    Button, DriverError, Handle, Input, Modifiers, NOTCH, NamedKey, Observation, Offset, Patterns,
    Release, Role, Snapshot, States, Widget,
};

use crate::driver::LinuxDriver;
use crate::hit::is_blank;
use crate::input::{MAIN_BUTTON, SECOND_BUTTON, is_near};
use crate::listen::{Raw, Touch};
use crate::mirror::Mirror;
use crate::pointer::WHEEL;
use crate::screen::own_windows;
use crate::settle::Until;
use crate::typing::Keyboard;

/// How long the app may take over one input before the next is judged all the same.
pub const LONGEST_REACTION: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Hand {
    pub queue: VecDeque<Raw>,
    /// Whether the mirror may lack what the last input did.
    pub is_ahead: bool,
    pub keyboard: Keyboard,
    watched: Option<Watched>,
    down: Option<Down>,
    /// The last click, if the next may make a double click of it. Two on a button are two clicks.
    last_click: Option<Touch>,
}

struct Down {
    touch: Touch,
    /// The widget, if a press on it has joined the stream.
    pressed: Option<Handle>,
    is_on_blank: bool,
}

impl Hand {
    pub fn has_input(&self) -> bool {
        self.queue.iter().any(|raw| !matches!(raw, Raw::Focus(_)))
    }

    /// Tells of the watched widget's new value, once the hand has let go of it.
    pub fn note_changes(&mut self, mirror: &Mirror, stream: &mut Vec<Observation>) {
        let Some(was) = self.watched.as_mut().filter(|_| self.down.is_none()) else { return };
        let widget = mirror.snapshot.get(was.widget).filter(|widget| !widget.is(States::EXPANDED));
        let Some((widget, now)) =
            widget.zip(Watched::of(was.widget, mirror)).filter(|(_, now)| now.value != was.value)
        else {
            return;
        };
        let is_chosen =
            |part: &Widget<'_>| part.role == Role::Option && part.name.as_ref() == Some(&now.value);
        let input = match (widget.subtree().find(is_chosen), now.number) {
            (Some(option), _) => {
                Some(Input::Choose { widget: now.widget, options: vec![option.handle] })
            }
            (_, Some(number)) if now.number != was.number => Some(Input::Set {
                widget: now.widget,
                value: ((number * 1e3).round() / 1e3).to_string(),
            }),
            // A spin button for a date, say, has no number.
            _ => widget
                .is(States::EDITABLE)
                .then(|| Input::Edit { widget: now.widget, text: now.value.clone() }),
        };
        *was = now;
        stream.extend(input.map(Observation::Input));
    }
}

/// A list, slider or spin button that the hand is at, as it was last seen.
pub struct Watched {
    widget: Handle,
    value: String,
    number: Option<f64>,
}

impl Watched {
    fn of(widget: Handle, mirror: &Mirror) -> Option<Self> {
        Some(Self {
            widget,
            value: mirror.tree.widgets.get(&widget)?.value.clone()?,
            number: mirror.number_of(widget),
        })
    }
}

/// The widget around this one whose value, and not each input to it, is what a step states.
pub fn valued(widget: Widget<'_>) -> Option<Widget<'_>> {
    widget
        .lineage()
        .find(|outer| outer.patterns.intersects(Patterns::SELECTION | Patterns::RANGE_VALUE))
}

impl LinuxDriver {
    /// Turns the raw input that has come into the stream's. Tells whether there was any.
    pub(crate) fn follow_hand(&mut self) -> Result<bool, DriverError> {
        self.follow_picking()?;
        let had_input = self.hand.has_input();
        while let Some(raw) = self.hand.queue.pop_front() {
            match raw {
                Raw::Down(touch) => self.went_down(touch)?,
                Raw::Up(touch) => self.went_up(&touch)?,
                Raw::Key(stroke) => self.struck(stroke)?,
                Raw::Focus(object) => self.hand.keyboard.focused(object, &self.mirror),
                Raw::Dismiss if self.open_list().is_some() => {}
                Raw::Dismiss => self.tell_key(NamedKey::Escape.into(), None),
                Raw::Close(id) => self
                    .mirror
                    .window_of(id)
                    .into_iter()
                    .for_each(|window| self.tell(Input::Close(window))),
            }
        }
        Ok(had_input)
    }

    pub(crate) fn tell(&mut self, input: Input) {
        self.hand.is_ahead = true;
        self.stream.push(Observation::Input(input));
    }

    /// Lets the app answer the input so far, and reads the answer.
    pub(crate) fn see_reaction(&mut self) -> Result<(), DriverError> {
        self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
        self.catch_up()
    }

    pub(crate) fn open_list(&self) -> Option<Handle> {
        let mut lists = self.mirror.snapshot.with_role(Role::Combobox);
        lists
            .find(|list| list.can(Patterns::SELECTION) && list.is(States::EXPANDED))
            .map(|list| list.handle)
    }

    pub(crate) fn keep_watch(&mut self, widget: Option<Handle>) {
        if self.hand.watched.as_ref().map(|watched| watched.widget) != widget {
            self.hand.watched = widget.and_then(|widget| Watched::of(widget, &self.mirror));
        }
        self.hand.is_ahead = true;
    }

    /// The widget under a press, and the deltas that must follow the press in the stream. If the mirror is
    /// behind the hand, a fresh read may already show what the press did.
    fn aim(
        &mut self,
        touch: &Touch,
    ) -> Result<(Snapshot, Option<Handle>, Vec<Observation>), DriverError> {
        let (seen, known) = (self.mirror.snapshot.clone(), self.mirror.hit(touch));
        let is_in_popup = touch.window.as_ref().is_some_and(|window| window.is_popup);
        let is_typing = self.hand.keyboard.is_typing();
        if known.is_some() && (!self.hand.is_ahead || is_in_popup || is_typing) {
            return Ok((seen, known, Vec::new()));
        }
        let start = self.stream.len();
        self.catch_up()?;
        match self.mirror.hit(touch) {
            Some(fresh) if Some(fresh) != known => {
                Ok((self.mirror.snapshot.clone(), Some(fresh), Vec::new()))
            }
            _ => Ok((
                seen,
                known,
                self.stream
                    .extract_if(start.., |each| matches!(each, Observation::Delta(_)))
                    .collect(),
            )),
        }
    }

    fn went_down(&mut self, touch: Touch) -> Result<(), DriverError> {
        let is_wheel = touch.button > SECOND_BUTTON;
        if touch.is_on_frame() {
            self.hand.down = Some(Down { touch, pressed: None, is_on_blank: false });
            return Ok(());
        }
        // The first click may have put something else there, such as a cell's editor.
        if self
            .hand
            .last_click
            .take()
            .is_some_and(|first| touch.button == MAIN_BUTTON && touch.continues(&first))
        {
            self.tell(Input::SecondClick);
            return Ok(());
        }
        let (snapshot, hit, later) = match is_wheel {
            true => (self.mirror.snapshot.clone(), self.mirror.hit(&touch), Vec::new()),
            false => self.aim(&touch)?,
        };
        let hit = hit.and_then(|hit| snapshot.get(hit));
        let was_list_open = self.open_list().is_some();
        self.keep_watch(hit.and_then(valued).map(|widget| widget.handle));
        if is_wheel {
            if let Some(canvas) = hit.filter(|hit| hit.role == Role::Canvas) {
                let [x, y] = WHEEL.map(|[back, ahead]| {
                    (i32::from(touch.button == ahead) - i32::from(touch.button == back)) * NOTCH
                });
                let spot = self.mirror.locate(canvas, touch.at);
                self.tell(Input::Wheel { spot, by: Offset { x, y }, held: touch.modifiers });
            }
            return Ok(());
        }
        self.hand
            .keyboard
            .moved(hit.filter(|hit| hit.is(States::EDITABLE)).map(|field| field.handle));
        let pressed = match hit {
            None => {
                self.tell(Input::Unsupported(
                    "a click on something that LEET cannot see".to_owned(),
                ));
                None
            }
            Some(hit)
                if was_list_open
                    || hit.is(States::INERT)
                    || hit.role == Role::ScrollBar
                    || valued(hit).is_some() =>
            {
                None
            }
            Some(hit) => self.press_on(hit, &touch),
        };
        let is_on_blank = hit.is_some_and(|hit| is_blank(hit) && hit.role != Role::ScrollBar);
        self.hand.down = Some(Down { touch, pressed, is_on_blank });
        self.stream.extend(later);
        Ok(())
    }

    fn press_on(&mut self, hit: Widget<'_>, touch: &Touch) -> Option<Handle> {
        let widget = hit.handle;
        let (spot, held) = (self.mirror.locate(hit, touch.at), touch.modifiers);
        let button = match (touch.button, self.mirror.branch_at(touch.at, hit)) {
            (MAIN_BUTTON, Some(branch)) => {
                self.tell(Input::Unfold(branch));
                return None;
            }
            (MAIN_BUTTON, None)
                if is_blank(hit) && !self.mirror.floats(widget) && self.mirror.shows_popup() =>
            {
                self.tell_key(NamedKey::Escape.into(), None);
                return None;
            }
            // A replay would click its middle, where something else may be.
            (MAIN_BUTTON, None) if is_blank(hit) && !hit.children.is_empty() => return None,
            (MAIN_BUTTON, None) => Button::Left,
            (SECOND_BUTTON, _) => Button::Right,
            _ => Button::Middle,
        };
        self.tell(Input::Press { spot, button, held, entered: None });
        (button == Button::Left).then_some(widget)
    }

    fn went_up(&mut self, up: &Touch) -> Result<(), DriverError> {
        let Some(Down { touch: down, pressed, is_on_blank }) =
            self.hand.down.take_if(|down| down.touch.button == up.button)
        else {
            return Ok(());
        };
        let has_travelled = !is_near(down.at, up.at);
        if (pressed.is_none() || has_travelled) && self.placed_window(&down)? {
            return Ok(());
        }
        self.hand.is_ahead = true;
        let snapshot = self.mirror.snapshot.clone();
        // The picture of what is dragged is a pop-up window that follows the pointer.
        let is_picture = |hit: &Widget<'_>| {
            self.mirror.floats(hit.handle) && !hit.lineage().any(|outer| outer.role.is_control())
        };
        let under = match self.mirror.hit(up).and_then(|hit| snapshot.get(hit)) {
            Some(picture) if has_travelled && is_picture(&picture) => {
                let below = Touch { window: down.window.clone(), ..up.clone() };
                let hit = self.mirror.hit_among(&below, |widget| !self.mirror.floats(widget));
                hit.and_then(|hit| snapshot.get(hit))
            }
            under => under,
        };
        let is_in_popup = down.window.as_ref().is_some_and(|window| window.is_popup);
        let entry = under
            .filter(|under| self.mirror.floats(under.handle) && (has_travelled || is_in_popup));
        match (pressed, entry.and_then(|entry| Some((entry, valued(entry)?)))) {
            (_, Some((option, list))) if option.role == Role::Option => {
                self.hand.watched = None;
                self.tell(Input::Choose { widget: list.handle, options: vec![option.handle] });
            }
            (None, _) if is_on_blank && has_travelled => {
                self.tell(Input::Unsupported("a drag".to_owned()))
            }
            (None, _) => {}
            (Some(widget), _) => match entry.filter(|entry| entry.handle != widget) {
                // The button was held from a menu's title to its entry.
                Some(entry) => {
                    let (spot, held) = (self.mirror.locate(entry, up.at), Modifiers::empty());
                    self.tell(Input::Release(Release::default()));
                    self.tell(Input::Press { spot, button: Button::Left, held, entered: None });
                    self.tell(Input::Release(Release::default()));
                }
                None => self.let_go_of(widget, down, up, under),
            },
        }
        Ok(())
    }

    fn let_go_of(&mut self, widget: Handle, down: Touch, up: &Touch, under: Option<Widget<'_>>) {
        let path = up.path.iter().map(|at| Offset::from(*at) - down.at.into());
        self.tell(Input::Release(Release {
            path: path.collect(),
            rested: up.since(&down),
            over: under.map(|under| self.mirror.locate(under, up.at)),
            ..Release::default()
        }));
        let counts_clicks = |outer: Widget<'_>| outer.is_control() && outer.role != Role::TreeItem;
        let is_counted = self
            .mirror
            .snapshot
            .get(widget)
            .is_none_or(|widget| widget.lineage().any(counts_clicks));
        self.hand.last_click = (!is_counted && is_near(down.at, up.at)).then_some(down);
    }

    /// Tells whether the window that a press was on has since been moved or resized.
    fn placed_window(&mut self, down: &Touch) -> Result<bool, DriverError> {
        let Some(was) = down.window.as_ref().filter(|window| !window.is_popup) else {
            return Ok(false);
        };
        self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
        let toplevels = self.toplevels()?;
        let now =
            own_windows(&toplevels).find(|window| window.id == was.id && window.area != was.area);
        let Some((now, window)) = now.zip(self.mirror.window_of(was.id)) else { return Ok(false) };
        self.tell(Input::Place { window, from: was.area, to: now.area });
        Ok(true)
    }
}
