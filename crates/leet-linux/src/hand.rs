//! Finds the widget that each raw input is aimed at. No toolkit reports a click, so this is a hit test
//! on the mirror.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use leet_model::{
    DriverError, Handle, Input, Modifiers, NamedKey, Observation, Patterns, Point, Role, Snapshot,
    States, Widget,
};

use crate::driver::LinuxDriver;
use crate::input::{DOUBLE_CLICK_TIME, MAIN_BUTTON, Pixel, SECOND_BUTTON, is_near};
use crate::listen::{Raw, Touch};
use crate::mirror::Mirror;
use crate::screen::own_windows;
use crate::settle::Until;
use crate::tree::Spot;
use crate::typing::Keyboard;

/// How long the app may take over one input before the next is judged all the same.
pub const LONGEST_REACTION: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Hand {
    pub queue: VecDeque<Raw>,
    /// Whether the mirror may lack what the last input did.
    pub is_ahead: bool,
    pub keyboard: Keyboard,
    /// A list, slider or spin button that the hand is at, with its last known value.
    pub watched: Option<(Handle, Option<String>)>,
    down: Option<Down>,
    /// The last click, which the next may make a double click of.
    last_click: Option<(Handle, Touch)>,
}

struct Down {
    touch: Touch,
    /// The widget, if a press on it has joined the stream.
    pressed: Option<Handle>,
}

impl Hand {
    pub fn has_input(&self) -> bool {
        self.queue.iter().any(|raw| !matches!(raw, Raw::Focus(_)))
    }

    /// Tells of the watched widget's new value, once the hand has let go of it.
    pub fn note_changes(&mut self, mirror: &Mirror, stream: &mut Vec<Observation>) {
        let Some((handle, known)) = self.watched.as_mut().filter(|_| self.down.is_none()) else {
            return;
        };
        let widget = mirror
            .snapshot
            .get(*handle)
            .filter(|widget| widget.value != *known && !widget.is(States::EXPANDED));
        let Some((widget, value)) =
            widget.and_then(|widget| Some((widget, widget.data().value.clone()?)))
        else {
            return;
        };
        let option = widget
            .subtree()
            .find(|part| part.role == Role::Option && part.name.as_ref() == Some(&value));
        *known = Some(value.clone());
        let input = match option {
            Some(option) => Input::Choose { widget: *handle, options: vec![option.handle] },
            None if widget.can(Patterns::RANGE_VALUE) => Input::Set {
                widget: *handle,
                number: mirror.number_of(*handle).unwrap_or_default(),
            },
            None => return,
        };
        stream.push(Observation::Input(input));
    }
}

/// The widget around this one whose value, and not each input to it, is what a step states.
pub fn valued(widget: Widget<'_>) -> Option<Widget<'_>> {
    widget
        .lineage()
        .find(|outer| outer.patterns.intersects(Patterns::SELECTION | Patterns::RANGE_VALUE))
}

impl Mirror {
    /// The innermost widget at the point, in the window that was there.
    fn hit(&self, touch: &Touch) -> Option<Handle> {
        let window = touch.window.as_ref()?;
        let shown = self.snapshot.widgets().filter(|widget| widget.is(States::RENDERED));
        let spots = shown.filter_map(|widget| Some((widget, self.tree.spots.get(&widget.handle)?)));
        let here = spots.filter(|(_, spot)| {
            if window.is_popup { spot.floats } else { spot.window == Some(window.id) }
        });
        let under = here.filter_map(|(widget, spot)| {
            let seen = spot
                .seen()
                .filter(|seen| !window.is_popup || !seen.intersection(window.area).is_empty())?;
            let is_inside = seen.contains(touch.at);
            let is_hit =
                is_inside || widget.is_control() && seen.grown(spot.padding).contains(touch.at);
            let is_content = widget.is_control() || widget.children.is_empty();
            is_hit.then_some((
                (
                    !spot.floats,
                    !is_content,
                    !is_inside,
                    i64::from(seen.width) * i64::from(seen.height),
                ),
                widget.handle,
            ))
        });
        under
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, handle)| handle)
    }

    /// The branch of a tree whose arrow is at the point.
    fn branch_at(&self, at: Pixel, near: Widget<'_>) -> Option<Handle> {
        let tree =
            near.lineage().find(|outer| matches!(outer.role, Role::Tree | Role::TreeGrid))?;
        let mut branches = tree
            .subtree()
            .filter(|item| item.can(Patterns::EXPAND_COLLAPSE) && item.is(States::RENDERED));
        let has_arrow_there =
            |spot: &Spot| spot.seen().is_some_and(|item| spot.arrow(item).contains(at));
        branches
            .find(|item| self.tree.spots.get(&item.handle).is_some_and(has_arrow_there))
            .map(|item| item.handle)
    }

    fn window_of(&self, id: u32) -> Option<Handle> {
        self.tree.windows.iter().copied().find(|window| self.tree.spots[window].window == Some(id))
    }

    pub fn number_of(&self, widget: Handle) -> Option<f64> {
        let object = self.tree.spots.get(&widget)?.object.as_ref()?;
        self.peers.iter().find_map(|peer| peer.nodes.get(object)?.number)
    }

    /// As a widget's bounds have it.
    fn point(&self, widget: Handle, at: Pixel) -> Point {
        let window = self.tree.spots.get(&widget).and_then(|spot| {
            own_windows(&self.toplevels).find(|each| Some(each.id) == spot.window)
        });
        let corner = window.map(|window| window.area).unwrap_or_default();
        Point { x: (at.0 - corner.x).into(), y: (at.1 - corner.y).into() }
    }
}

impl LinuxDriver {
    /// Turns the raw input that has come into the stream's. Tells whether there was any.
    pub(crate) fn follow_hand(&mut self) -> Result<bool, DriverError> {
        let had_input = self.hand.has_input();
        while let Some(raw) = self.hand.queue.pop_front() {
            match raw {
                Raw::Down(touch) => self.went_down(touch)?,
                Raw::Up(touch) => self.went_up(&touch)?,
                Raw::Key(stroke) => self.struck(stroke)?,
                Raw::Focus(object) => self.hand.keyboard.focused(object),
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
        if self.hand.watched.as_ref().map(|(watched, _)| *watched) != widget {
            self.hand.watched = widget.and_then(|widget| {
                Some((widget, self.mirror.tree.widgets.get(&widget)?.value.clone()))
            });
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
            self.hand.down = Some(Down { touch, pressed: None });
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
            Some(hit) if was_list_open || hit.role == Role::ScrollBar || valued(hit).is_some() => {
                None
            }
            Some(hit) => self.press_on(hit, &touch),
        };
        self.hand.down = Some(Down { touch, pressed });
        self.stream.extend(later);
        Ok(())
    }

    fn press_on(&mut self, hit: Widget<'_>, touch: &Touch) -> Option<Handle> {
        let widget = hit.handle;
        let input = match (touch.button, self.mirror.branch_at(touch.at, hit)) {
            _ if touch.modifiers != Modifiers::empty() => {
                Input::Unsupported("a click with a key held down".to_owned())
            }
            (MAIN_BUTTON, Some(branch)) => Input::Unfold(branch),
            (MAIN_BUTTON, None) => {
                Input::Press { widget, at: self.mirror.point(widget, touch.at), entered: None }
            }
            (SECOND_BUTTON, _) => Input::RightClick(widget),
            _ => Input::Unsupported("a click with the middle button".to_owned()),
        };
        let is_press = matches!(input, Input::Press { .. });
        self.tell(input);
        is_press.then_some(widget)
    }

    fn went_up(&mut self, up: &Touch) -> Result<(), DriverError> {
        let Some(Down { touch: down, pressed }) =
            self.hand.down.take_if(|down| down.touch.button == up.button)
        else {
            return Ok(());
        };
        let has_travelled = !is_near(down.at, up.at);
        if (down.is_on_frame() || has_travelled) && self.placed_window(&down)? {
            return Ok(());
        }
        self.hand.is_ahead = true;
        let snapshot = self.mirror.snapshot.clone();
        let under = self.mirror.hit(up).and_then(|hit| snapshot.get(hit));
        let is_in_popup = down.window.as_ref().is_some_and(|window| window.is_popup);
        let entry = under.filter(|under| {
            self.mirror.tree.spots[&under.handle].floats && (has_travelled || is_in_popup)
        });
        match (pressed, entry.and_then(|entry| Some((entry, valued(entry)?)))) {
            (_, Some((option, list))) if option.role == Role::Option => {
                self.hand.watched = None;
                self.tell(Input::Choose { widget: list.handle, options: vec![option.handle] });
            }
            (None, _) => {}
            (Some(widget), _) => match entry.filter(|entry| entry.handle != widget) {
                // The button was held from a menu's title to its entry.
                Some(entry) => {
                    let at = self.mirror.point(entry.handle, up.at);
                    self.tell(Input::Release { at: None });
                    self.tell(Input::Press { widget: entry.handle, at, entered: None });
                    self.tell(Input::Release { at: None });
                }
                None => self.clicked(widget, down, up),
            },
        }
        Ok(())
    }

    fn clicked(&mut self, widget: Handle, down: Touch, up: &Touch) {
        let at =
            self.mirror.tree.spots.contains_key(&widget).then(|| self.mirror.point(widget, up.at));
        self.tell(Input::Release { at });
        let continues = |(last, then): &(Handle, Touch)| {
            let pause = Duration::from_millis(down.time.wrapping_sub(then.time).into());
            *last == widget && is_near(then.at, down.at) && pause < DOUBLE_CLICK_TIME
        };
        match self.hand.last_click.take().filter(continues) {
            Some(_) => self.tell(Input::DoubleClick { answered: false }),
            None => self.hand.last_click = Some((widget, down)),
        }
    }

    /// Tells whether the window that a press was on has since been moved or resized.
    fn placed_window(&mut self, down: &Touch) -> Result<bool, DriverError> {
        let Some(was) = down.window.as_ref().filter(|window| !window.is_popup) else {
            return Ok(false);
        };
        self.wait(Until::Idle, Instant::now() + LONGEST_REACTION)?;
        let toplevels = self.screen.toplevels(&self.app.family)?;
        let now =
            own_windows(&toplevels).find(|window| window.id == was.id && window.area != was.area);
        let Some((now, window)) = now.zip(self.mirror.window_of(was.id)) else { return Ok(false) };
        self.tell(Input::Place { window, from: was.area, to: now.area });
        Ok(true)
    }
}
