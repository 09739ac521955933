//! Joins raw input into gestures: a press and its release, a key and the edit that it makes.

use std::time::{Duration, Instant};

use leet_locate::{Finder, option_label};
use leet_model::{
    Action, AppId, Chord, Handle, Input, Point, Rect, Role, Settled, Snapshot, States, Target,
    Value, Widget, attribute,
};

use super::Recorder;
use super::meaning::{self, KeyUse, Press};
use super::secrets::fresh_variable;
use crate::Halt;

/// A key that neither edits nor comes up in this time has taken the page away with it.
const LONGEST_KEY: Duration = Duration::from_millis(700);

/// Input whose meaning depends on what comes next.
pub enum Held {
    Press {
        widget: Handle,
        at: Point,
        hovers: Vec<Action>,
        action: Box<Action>,
        seen: Box<Snapshot>,
    },
    Key(Chord, Instant),
}

impl Recorder<'_, '_> {
    pub(super) fn input(&mut self, input: Input) -> Result<(), Halt> {
        match input {
            Input::Press { widget, at, entered } => self.pressed(widget, at, entered),
            Input::Release { at } => self.released(at),
            Input::DoubleClick { answered } => self.double_clicked(answered),
            Input::SecondClick => match self.last.as_ref().map(|last| &last.action) {
                Some(Action::Click(target)) => self.amend(Action::DoubleClick(target.clone())),
                _ => self.unsupported("the second half of a double click".to_owned()),
            },
            Input::KeyDown { chord, focus } => self.key_down(chord, focus),
            Input::KeyUp if matches!(self.held, Some(Held::Key(..))) => self.release_held(),
            Input::KeyUp => Ok(()),
            Input::Edit { widget, text } => self.edited(widget, text),
            Input::Choose { widget, options } => self.chose(widget, &options),
            Input::Asked(message) => self.asked(message),
            Input::Answer { accepts, text } => self.answered(accepts, text),
            Input::Scroll => {
                self.scrolled = true;
                Ok(())
            }
            Input::Open(address) => {
                let mut address = self.plan.relative(&address);
                self.session.oracle.redactor.redact(&mut address);
                self.step(Action::Open(Value::Text(address)))
            }
            Input::Switch(AppId(app)) => {
                let name = self.plan.apps().nth(app.into()).map(|app| app.name());
                self.step(Action::Switch(Value::Text(name.unwrap_or_default())))
            }
            Input::RightClick(widget) => self.step_on(widget, |pressed, _| {
                Action::RightClick(
                    Finder::new(pressed.snapshot()).describe(meaning::operated(pressed)),
                )
            }),
            Input::Unfold(branch) => {
                self.step_on(branch, |branch, target| match branch.is(States::EXPANDED) {
                    true => Action::Collapse(target),
                    false => Action::Expand(target),
                })
            }
            Input::Set { widget, number } => self.set(widget, number),
            Input::Place { window, from, to } => self.placed(window, from, to),
            Input::Close(window) => self.step_on(window, |_, target| Action::Close(target)),
            Input::Back => self.step(Action::Back),
            Input::Forward => self.step(Action::Forward),
            Input::Reload => self.step(Action::Reload),
            Input::Drag => match self.held.take() {
                Some(Held::Press { action, .. }) => self.dragged(&action),
                _ => self.unsupported("a drag".to_owned()),
            },
            Input::Unsupported(what) => self.release_held().and_then(|()| self.unsupported(what)),
        }
    }

    fn step(&mut self, action: Action) -> Result<(), Halt> {
        self.release_held()?;
        self.end_step(Settled::Overtaken)?;
        self.begin(action, None)
    }

    fn step_on(
        &mut self,
        widget: Handle,
        action: impl FnOnce(Widget<'_>, Target) -> Action,
    ) -> Result<(), Halt> {
        self.release_held()?;
        self.end_step(Settled::Overtaken)?;
        let snapshot = self.session.oracle.snapshot.clone();
        match snapshot.get(widget) {
            Some(found) => {
                self.begin(action(found, Finder::new(&snapshot).describe(found)), Some(widget))
            }
            None => self.unsupported("input to something that LEET cannot see".to_owned()),
        }
    }

    /// Several nudges of one slider are one step.
    fn set(&mut self, widget: Handle, number: f64) -> Result<(), Halt> {
        let number = Value::Text(number.to_string());
        let last = self
            .last
            .as_ref()
            .filter(|last| last.widget == Some(widget) && self.unrecorded.is_none());
        match last.map(|last| &last.action) {
            Some(Action::Set(target, _)) => self.amend(Action::Set(target.clone(), number)),
            _ => self.step_on(widget, |_, target| Action::Set(target, number)),
        }
    }

    /// A press that has dragged a window by its own title bar is no click.
    fn placed(&mut self, window: Handle, from: Rect, to: Rect) -> Result<(), Halt> {
        self.held.take_if(|held| matches!(held, Held::Press { .. }));
        if (from.width, from.height) != (to.width, to.height) {
            self.step_on(window, |_, target| {
                Action::Resize(target, Value::Text(format!("{}x{}", to.width, to.height)))
            })?;
        }
        if (from.x, from.y) != (to.x, to.y) {
            self.step_on(window, |_, target| {
                Action::Move(target, Value::Text(format!("{},{}", to.x, to.y)))
            })?;
        }
        Ok(())
    }

    /// Nothing has come to change the held input's meaning, so it is the step that it seemed to be.
    pub(super) fn release_held(&mut self) -> Result<(), Halt> {
        match self.held.take() {
            None => Ok(()),
            Some(Held::Key(chord, _)) => self.begin(Action::Press(chord), None),
            Some(Held::Press { widget, hovers, action, seen, .. }) => {
                hovers.into_iter().try_for_each(|hover| self.begin_in(&seen, hover, None))?;
                self.begin_in(&seen, *action, Some(widget))
            }
        }
    }

    pub(super) fn release_stale_key(&mut self) -> Result<(), Halt> {
        match self.held {
            Some(Held::Key(_, since)) if since.elapsed() > LONGEST_KEY => self.release_held(),
            _ => Ok(()),
        }
    }

    /// The target of the last step, if that step was a click or typing in this field.
    fn field_in_hand(&self, widget: Handle) -> Option<&Target> {
        let last = self.last.as_ref().filter(|last| {
            last.in_field && last.widget == Some(widget) && self.unrecorded.is_none()
        })?;
        last.action.target()
    }

    fn pressed(&mut self, widget: Handle, at: Point, entered: Option<Handle>) -> Result<(), Halt> {
        self.release_held()?;
        let snapshot = self.session.oracle.snapshot.clone();
        let Some(pressed) = snapshot.get(widget) else {
            return self.unsupported("a click on something that LEET cannot see".to_owned());
        };
        let press = meaning::press(pressed);
        if matches!(&press, Press::Step(field, _) if self.field_in_hand(*field).is_some()) {
            // It only places the caret, or selects text.
            return Ok(());
        }
        self.end_step(Settled::Overtaken)?;
        let (widget, action) = match press {
            Press::Step(widget, action) => (widget, action),
            Press::Nothing => return Ok(()),
            Press::Unsupported(what) => return self.unsupported(what),
        };
        let hovers = self
            .settled
            .as_ref()
            .map(|settled| meaning::hovers(pressed, entered, settled))
            .unwrap_or_default();
        let is_new = self.settled.as_ref().is_some_and(|settled| {
            settled
                .get(widget)
                .is_none_or(|was| Some(was.role) != snapshot.get(widget).map(|now| now.role))
        });
        if self.scrolled && is_new {
            self.unsupported("the scrolling that made the next step's widget appear".to_owned())?;
        }
        let hovers = if self.scrolled && is_new { Vec::new() } else { hovers };
        self.held = Some(Held::Press {
            widget,
            at,
            hovers,
            action: Box::new(action),
            seen: Box::new(snapshot),
        });
        Ok(())
    }

    fn released(&mut self, to: Option<Point>) -> Result<(), Halt> {
        let Some(Held::Press { widget, at, action, .. }) = &self.held else { return Ok(()) };
        let pressed = self.session.oracle.snapshot.get(*widget);
        if pressed.zip(to).is_some_and(|(pressed, to)| meaning::is_drag(pressed, *at, to)) {
            let action = action.clone();
            self.held = None;
            return self.dragged(&action);
        }
        self.release_held()
    }

    fn dragged(&mut self, would_have_been: &Action) -> Result<(), Halt> {
        let from = would_have_been.target().map(Target::to_string).unwrap_or_default();
        self.unsupported(format!("a drag from {from}"))
    }

    /// Two quick clicks on a button are two clicks, unless the app makes more of them.
    fn double_clicked(&mut self, answered: bool) -> Result<(), Halt> {
        let Some(last) = &self.last else { return Ok(()) };
        let widget = last.widget.and_then(|widget| self.session.oracle.snapshot.get(widget));
        let counts_clicks = widget.is_some_and(|widget| {
            matches!(widget.role, Role::Button | Role::Link) || widget.role.is_field()
        });
        if counts_clicks && !answered {
            return Ok(());
        }
        match (&self.before_last, &last.action) {
            (Some(Action::Click(first)), Action::Click(_))
                if self.draft.last_line() == last.line && !last.in_field =>
            {
                let (target, line) = (first.clone(), last.line - 1);
                self.draft.remove_last();
                self.before_last = None;
                self.last.iter_mut().for_each(|last| last.line = line);
                self.amend(Action::DoubleClick(target))
            }
            _ => self.unsupported("that the last two clicks made a double click".to_owned()),
        }
    }

    fn key_down(&mut self, chord: Chord, focus: Option<Handle>) -> Result<(), Halt> {
        self.release_held()?;
        let field = focus.and_then(|focus| self.session.oracle.snapshot.get(focus));
        let typed = self
            .last
            .as_ref()
            .filter(|last| last.widget == focus)
            .and_then(|last| last.action.values().first());
        let holds_text = match typed {
            Some(value) => *value != Value::Text(String::new()),
            None => field.is_some_and(|field| field.value.as_deref() != Some("")),
        };
        match meaning::key(chord, field, holds_text) {
            KeyUse::Step => self.step(Action::Press(chord))?,
            KeyUse::MayEdit => self.held = Some(Held::Key(chord, Instant::now())),
            KeyUse::Typing => {}
        }
        Ok(())
    }

    fn edited(&mut self, widget: Handle, text: String) -> Result<(), Halt> {
        // The key, or a press on the field's own arrows, is accounted for by the edit.
        self.held.take_if(
            |held| !matches!(held, Held::Press { widget: pressed, .. } if *pressed != widget),
        );
        self.release_held()?;
        let snapshot = self.session.oracle.snapshot.clone();
        let Some(field) = snapshot.get(widget) else {
            return self.unsupported("typing in a field that LEET cannot see".to_owned());
        };
        let in_hand = self.field_in_hand(widget).cloned();
        let value = if field.is(States::SECRET) && !text.is_empty() {
            let variable = self.own_variable.clone().filter(|_| in_hand.is_some());
            let variable = variable.unwrap_or_else(|| {
                let names = [field.given_name(), field.attribute(attribute::FIELD)];
                fresh_variable(
                    &self.draft.stem(),
                    names.into_iter().flatten(),
                    &self.session.oracle.redactor,
                )
            });
            self.session.oracle.redactor.set(&variable, &text);
            Value::Variable(variable)
        } else {
            self.plain_value(text)
        };
        match in_hand {
            Some(target) => self.amend(Action::Type(target, value.clone()))?,
            None => {
                self.end_step(Settled::Overtaken)?;
                self.begin(
                    Action::Type(Finder::new(&snapshot).describe(field), value.clone()),
                    Some(widget),
                )?;
            }
        }
        if let (Value::Variable(variable), true) = (value, field.is(States::SECRET)) {
            self.session.oracle.typing = Some(variable.clone());
            self.own_variable = Some(variable);
        }
        Ok(())
    }

    /// Typed text, with the secrets that are known taken out.
    pub(super) fn plain_value(&self, mut text: String) -> Value {
        let redactor = &self.session.oracle.redactor;
        if let Some(variable) = redactor.variables_holding(&text).next().filter(|_| text.len() > 2)
        {
            return Value::Variable(variable.to_owned());
        }
        redactor.redact(&mut text);
        Value::Text(text)
    }

    fn chose(&mut self, widget: Handle, options: &[Handle]) -> Result<(), Halt> {
        self.release_held()?;
        let snapshot = self.session.oracle.snapshot.clone();
        let labels = options.iter().filter_map(|option| snapshot.get(*option)).map(option_label);
        let values: Vec<_> = labels.map(Value::Text).collect();
        let Some(list) = snapshot.get(widget).filter(|_| !values.is_empty()) else {
            return self.unsupported("clearing a list's selection".to_owned());
        };
        let all: Vec<_> = list
            .subtree()
            .filter(|inner| inner.role == Role::Option)
            .map(|option| Value::Text(option_label(option)))
            .collect();
        if values.iter().any(|value| all.iter().filter(|other| *other == value).count() > 1) {
            let list = Finder::new(&snapshot).describe(list);
            return self.unsupported(format!(
                "choosing in {list} one of several options with the same label"
            ));
        }
        let action = Action::Select(Finder::new(&snapshot).describe(list), values);
        if list.role == Role::Listbox
            && self.last.as_ref().is_some_and(|last| last.widget == Some(widget))
        {
            return self.amend(action);
        }
        self.end_step(Settled::Overtaken)?;
        self.begin(action, Some(widget))
    }
}
