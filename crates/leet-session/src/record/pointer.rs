//! Joins a press and what ends it into one step: a click, a drag, a stroke, or the value of a slider.

use std::time::Duration;

use leet_locate::Finder;
use leet_model::{
    Action, Button, Destination, Handle, Manner, Modifiers, Offset, Patterns, Release, Role,
    Settled, Snapshot, Spot, States, Target, Value, Widget,
};

use super::gestures::Held;
use super::meaning::{self, Meant};
use super::{Recorder, stroke};
use crate::Halt;
use crate::survey::Sighting;
use crate::widgets::toggle_of;

/// A hand moves up to this many pixels between press and release without meaning to drag.
const TREMOR: f64 = 10.0;
/// Where small moves count, as on a canvas.
const FINE_TREMOR: f64 = 3.0;
/// A press that slips this far, and stays on its control, is still a click.
const SLIP: f64 = 24.0;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const LONG_CLICK: Duration = Duration::from_millis(800);
const LONG_TOUCH: Duration = Duration::from_millis(500);
/// A finger that rests this long before it moves picks something up.
const PICK_UP: Duration = Duration::from_millis(300);
/// How far out from what is pressed a slider may be, whose thumb or track that is.
const SLIDER_DEPTH: usize = 4;

/// A press that is not yet known to be a click.
pub struct Press {
    pub widget: Handle,
    spot: Spot,
    button: Button,
    hovers: Vec<Action>,
    /// What it is, unless more comes of it.
    action: Action,
    /// The app as the hand saw it.
    seen: Snapshot,
    /// As the last step left it.
    unhovered: Option<Snapshot>,
    is_repeat: bool,
}

impl Recorder<'_, '_> {
    pub(super) fn pressed(
        &mut self,
        spot: Spot,
        button: Button,
        held: Modifiers,
        entered: Option<Handle>,
    ) -> Result<(), Halt> {
        self.release_held()?;
        let seen = self.session.oracle.snapshot.clone();
        let Some(pressed) = spot.widget().and_then(|widget| seen.get(widget)) else {
            return self.unsupported("a click on something that LEET cannot see".to_owned());
        };
        let meant = meaning::press(pressed, &spot, button, held);
        // A click in a combo box opens or closes its list too.
        let is_caret = |field| {
            self.field_in_hand(field).is_some()
                && matches!(button, Button::Left | Button::Finger)
                && seen.get(field).is_some_and(|field| field.role != Role::Combobox)
        };
        if matches!(&meant, Meant::Step(field, _) if is_caret(*field)) {
            // It only places the caret, or selects text.
            return Ok(());
        }
        let just_pressed = self.last.as_ref().filter(|last| last.changed.elapsed() < DOUBLE_CLICK);
        let just_pressed = just_pressed.and_then(|last| last.widget);
        self.end_step(Settled::Overtaken)?;
        let (widget, action) = match meant {
            Meant::Step(widget, action) => (widget, *action),
            Meant::Nothing => return Ok(()),
            Meant::Unsupported(what) => return self.unsupported(what),
        };
        let settled = self.settled.as_ref().filter(|_| button != Button::Finger);
        let hovers =
            settled.map(|settled| meaning::hovers(pressed, entered, settled)).unwrap_or_default();
        let is_repeat = just_pressed == Some(widget);
        let unhovered = settled.cloned();
        let press = Press { widget, spot, button, hovers, action, seen, unhovered, is_repeat };
        self.held = Some(Held::Press(Box::new(press)));
        // A menu may open at once, and take the release.
        if matches!(button, Button::Middle | Button::Right) { self.release_held() } else { Ok(()) }
    }

    pub(super) fn begin_press(&mut self, press: Press) -> Result<(), Halt> {
        let Press { widget, spot, hovers, mut action, seen, is_repeat, unhovered, .. } = press;
        // A style may add a sign to a name while the pointer is on it, which in a replay it is not yet.
        let words =
            |target: &Target| target.to_string().replace(|each: char| !each.is_alphanumeric(), "");
        let plain =
            unhovered.as_ref().and_then(|app| Some(Finder::new(app).describe(app.get(widget)?)));
        if let (Some(target), Some(plain)) = (action.parts_mut().0, plain)
            && words(target) == words(&plain)
        {
            *target = plain;
        }
        hovers.into_iter().try_for_each(|hover| self.begin_in(&seen, hover, None))?;
        let may_slide = matches!(
            action,
            Action::Click(..)
                | Action::Drag(..)
                | Action::Hold(..)
                | Action::Tap(..)
                | Action::Swipe(..)
        );
        let pressed = spot.widget().and_then(|pressed| seen.get(pressed)).filter(|_| may_slide);
        let sliders = pressed.map(sliders_at).unwrap_or_default();
        self.begin_in(&seen, action, Some(widget))?;
        if let Some(last) = &mut self.last {
            (last.sliders, last.is_repeat) = (Some((sliders, seen)), is_repeat);
        }
        Ok(())
    }

    fn take_press(&mut self) -> Option<Press> {
        match self.held.take_if(|held| matches!(held, Held::Press(_))) {
            Some(Held::Press(press)) => Some(*press),
            _ => None,
        }
    }

    pub(super) fn released(&mut self, release: &Release) -> Result<(), Halt> {
        let Some(mut press) = self.take_press() else { return Ok(()) };
        if let Some((widget, action)) =
            press.outcome(release, self.plan.device().is_some(), &self.session.oracle.snapshot)
        {
            (press.widget, press.action) = (widget, action);
        }
        self.begin_press(press)
    }

    pub(super) fn cancelled(&mut self) {
        self.take_press();
    }

    pub(super) fn pinched(&mut self, scale: f64) -> Result<(), Halt> {
        let Some(mut press) = self.take_press() else {
            return self.unsupported("a pinch".to_owned());
        };
        if let Some(target) = press.action.target().cloned() {
            press.action = Action::Pinch(
                target,
                Value::text((scale * 100.0).round() / 100.0),
                Manner::default(),
            );
        }
        self.begin_press(press)
    }

    /// Several turns of the wheel in one direction are one step.
    pub(super) fn wheeled(&mut self, spot: &Spot, by: Offset, held: Modifiers) -> Result<(), Halt> {
        let under = spot.widget().and_then(|widget| self.session.oracle.snapshot.get(widget));
        let Some(widget) = under.map(|under| meaning::operated(under).handle) else {
            return self.unsupported("the wheel over something that LEET cannot see".to_owned());
        };
        if let Some(Action::Wheel(target, so_far, manner)) = self.amendable(widget).cloned()
            && let Ok(so_far) = so_far.marked().parse::<Offset>()
            && (manner.held, so_far.x.signum(), so_far.y.signum())
                == (held, by.x.signum(), by.y.signum())
        {
            return self.amend(Action::Wheel(target, Value::text(so_far + by), manner));
        }
        let manner = Manner { at: spot.within(widget), held };
        self.step_on(widget, |_, target| Action::Wheel(target, Value::text(by), manner))
    }

    /// A press that has moved one slider is that slider's new value.
    pub(super) fn restate_slide(&mut self) -> Result<(), Halt> {
        let Some((sliders, seen)) = self.last.as_mut().and_then(|last| last.sliders.take()) else {
            return Ok(());
        };
        self.restate_label_click(&seen)?;
        let now = &self.session.oracle.snapshot;
        let moved = sliders.iter().filter_map(|slider| {
            let (was, number) = (seen.get(*slider)?, now.get(*slider)?.number()?);
            (was.number() != Some(number)).then_some((was, number))
        });
        let ([(slider, number)], Some(last)) = (&moved.collect::<Vec<_>>()[..], &mut self.last)
        else {
            return Ok(());
        };
        let target = Finder::new(&seen).describe(*slider);
        (last.widget, last.sighting) = (Some(slider.handle), Sighting::of(&seen, &target));
        self.amend(Action::Set(target, Value::text(number)))
    }

    /// With Shift a click on a label may select its text and toggle nothing, so one that did is put on the toggle.
    fn restate_label_click(&mut self, seen: &Snapshot) -> Result<(), Halt> {
        let Some(last) = &mut self.last else { return Ok(()) };
        let label =
            last.widget.and_then(|widget| seen.get(widget)).filter(|own| own.label_for.is_some());
        let has_toggled = |was: &Widget<'_>| {
            let now = self.session.oracle.snapshot.get(was.handle);
            was.is(States::RENDERED)
                && now.is_some_and(|now| now.is(States::CHECKED) != was.is(States::CHECKED))
        };
        let (Action::Click(_, manner), Some(toggle)) =
            (&last.action, label.and_then(toggle_of).filter(has_toggled))
        else {
            return Ok(());
        };
        let (target, manner) = (Finder::new(seen).describe(toggle), Manner { at: None, ..*manner });
        (last.widget, last.sighting) = (Some(toggle.handle), Sighting::of(seen, &target));
        self.amend(Action::Click(target, manner))
    }

    /// Two quick clicks on a button are two clicks, unless the app makes more of them.
    pub(super) fn double_clicked(&mut self, answered: bool) -> Result<(), Halt> {
        let Some(last) = &self.last else { return Ok(()) };
        if let Some(option) = last.option.clone() {
            let action = Action::DoubleClick(option, Manner::default());
            return if answered { self.amend(action) } else { Ok(()) };
        }
        let widget = last.widget.and_then(|widget| self.session.oracle.snapshot.get(widget));
        let counts_clicks = widget.is_some_and(|widget| {
            (matches!(widget.role, Role::Button | Role::Link) || widget.role.is_field())
                && !widget.is(States::RICH)
        });
        // An editor joins what its tools do in quick succession.
        let counts_clicks = counts_clicks && !self.session.oracle.is_in_editor();
        if counts_clicks && !answered || matches!(last.action, Action::Tap(..)) {
            return Ok(());
        }
        if self.join_clicks()? {
            Ok(())
        } else {
            self.unsupported("that the last two clicks made a double click".to_owned())
        }
    }

    /// A quick second click on a link comes before the page leaves, and in a replay it would come after.
    pub(super) fn restate_repeat(&mut self) -> Result<(), Halt> {
        let repeated =
            self.last.as_ref().filter(|last| last.is_repeat).and_then(|last| last.widget);
        let is_gone = |widget| {
            self.session
                .oracle
                .snapshot
                .get(widget)
                .is_none_or(|now| !now.is(States::RENDERED | States::ENABLED))
        };
        if repeated.is_some_and(is_gone) { self.join_clicks().map(drop) } else { Ok(()) }
    }

    /// Makes a double click of the last two steps, if they are clicks.
    fn join_clicks(&mut self) -> Result<bool, Halt> {
        let Some(last) = &self.last else { return Ok(false) };
        match (&self.before_last, &last.action) {
            (Some(Action::Click(first, manner)), Action::Click(..))
                if self.draft.last_line() == last.line && !last.in_field =>
            {
                let (action, line) = (Action::DoubleClick(first.clone(), *manner), last.line - 1);
                self.draft.remove_last();
                self.before_last = None;
                self.last.iter_mut().for_each(|last| last.line = line);
                self.amend(action).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}

fn is_behind(widget: Handle, now: &Snapshot) -> bool {
    now.get(widget).is_some_and(|widget| widget.lineage().any(|outer| outer.is(States::BEHIND)))
}

/// The sliders that a press may be on, though they are often not what shows.
fn sliders_at(pressed: Widget<'_>) -> Vec<Handle> {
    let is_slider =
        |widget: &Widget<'_>| widget.can(Patterns::RANGE_VALUE) && widget.is(States::RENDERED);
    let control = pressed.lineage().find(|outer| outer.role.is_control());
    let is_word = pressed.text_within(0).is_none() && pressed.text().contains(char::is_alphabetic);
    if control.map_or(is_word, |control| !is_slider(&control)) {
        return Vec::new();
    }
    let around = pressed.lineage().take(SLIDER_DEPTH).chain(control);
    let sliders = around.map(|outer| {
        Vec::from_iter(outer.subtree().take(200).filter(is_slider).map(|each| each.handle))
    });
    sliders.max_by_key(Vec::len).unwrap_or_default()
}

impl Press {
    /// What it has come to, if that is more than a click. `now` is the app as it is.
    fn outcome(
        &self,
        release: &Release,
        is_on_device: bool,
        now: &Snapshot,
    ) -> Option<(Handle, Action)> {
        let (widget, target) = (self.seen.get(self.widget)?, self.action.target()?.clone());
        let (manner, is_finger) = (self.action.manner(), self.button == Button::Finger);
        if widget.is(States::EDITABLE) && !widget.is(States::RICH) {
            return None;
        }
        // A field may have been pressed through its label.
        let start = self.spot.within(self.widget).or(self.spot.within(self.spot.widget()?));
        let farthest = release.path.iter().map(|point| point.length()).fold(0.0, f64::max);
        let is_fine = manner.at.is_some()
            || release.selected.is_some()
            || self.spot.box_of(self.widget).is_some_and(meaning::is_handle);
        // A press that ends on something else clicks neither.
        let is_around =
            |handle| release.over.as_ref().is_none_or(|over| over.box_of(handle).is_some());
        let stayed = is_around(self.widget) || self.spot.widget().is_some_and(is_around);
        let tremor = match widget.role.is_control() {
            _ if is_fine || release.dragged || !stayed => FINE_TREMOR,
            true => SLIP,
            false => TREMOR,
        };
        let action = match start.filter(|_| farthest > tremor) {
            None if is_finger && release.rested > LONG_TOUCH => Action::LongPress(target, manner),
            None if !is_finger && release.rested > LONG_CLICK => Action::Hold(
                target,
                Value::text(format!("{:.1}", release.rested.as_secs_f64().min(60.0))),
                manner,
            ),
            None => return None,
            Some(start) if widget.role == Role::Canvas && is_finger == is_on_device => {
                Action::Draw(
                    target,
                    Value::Text(stroke::points(start, &release.path)),
                    Manner { at: None, ..manner },
                )
            }
            Some(start) if is_finger && (release.rested < PICK_UP || !is_on_device) => {
                let straight =
                    stroke::direction(&release.path).filter(|_| widget.role != Role::Canvas);
                let at = straight.is_some().then_some(start);
                let way = straight.unwrap_or_else(|| stroke::points(start, &release.path));
                Action::Swipe(target, Value::Text(way), Manner { at, ..manner })
            }
            // The browser may open a link that is dropped on nothing in a tab of its own.
            Some(_)
                if widget.role == Role::Link && !release.dropped && is_behind(self.widget, now) =>
            {
                Action::MiddleClick(target, Manner::default())
            }
            Some(_) => return self.selection(release).or_else(|| self.drag(release, now)),
        };
        Some((self.widget, action))
    }

    fn selection(&self, release: &Release) -> Option<(Handle, Action)> {
        let (holder, text) =
            release.selected.as_ref().filter(|_| self.action.manner().held.is_empty())?;
        let holder = self.seen.get(*holder)?;
        let holder = holder.lineage().find(|outer| outer.is(States::RICH)).unwrap_or(holder);
        let is_clear = holder.text().matches(text.as_str()).count() == 1 && !text.contains('\n');
        let target = Finder::new(&self.seen).describe(holder);
        (is_clear && target.position.is_none())
            .then(|| (holder.handle, Action::SelectText(target, Value::text(text))))
    }

    fn drag(&self, release: &Release, now: &Snapshot) -> Option<(Handle, Action)> {
        let pressed = self.seen.get(self.spot.widget()?)?;
        let (source, target) = meaning::nameable(meaning::dragged(pressed, &self.spot), &self.spot);
        let is_handle = source.role == Role::Separator
            || self.spot.box_of(source.handle).is_some_and(meaning::is_thin);
        let onto =
            release.over.as_ref().filter(|_| release.dropped || !is_handle).and_then(|over| {
                // A place to drop may have come only with the drag.
                let shown = |snapshot: &'_ Snapshot| {
                    Some(snapshot.get(over.widget()?)?.is(States::RENDERED))
                };
                let snapshot = if shown(&self.seen) == Some(true) { &self.seen } else { now };
                let place =
                    meaning::dropped_on(snapshot.get(over.widget()?)?, over, release.dropped)?;
                let (place, named) = meaning::nameable(place, over);
                let is_own =
                    source.handle == place.handle || !release.dropped && source.is_within(place);
                // A control that shows only under the pointer is no place to drop, and a replay would not find it.
                let is_fleeting =
                    !release.dropped && place.role.is_control() && shown(&self.seen) != Some(true);
                (!is_own && !is_fleeting).then(|| Destination::On(named, over.within(place.handle)))
            });
        let by = Destination::By(release.path.last().copied()?);
        let destination = meaning::new_place(source, now).or(onto).unwrap_or(by);
        let manner = Manner { at: self.spot.within(source.handle), ..self.action.manner() };
        Some((source.handle, Action::Drag(target, destination, manner)))
    }
}
