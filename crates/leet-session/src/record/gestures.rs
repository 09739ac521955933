//! Passes each input to what makes a step of it.

use std::time::{Duration, Instant};

use leet_locate::{Finder, option_label};
use leet_model::{
    Action, AppId, Chord, Handle, Input, Manner, Rect, Role, Settled, States, Target, Value, Widget,
};

use super::pointer::Press;
use super::{Recorder, meaning};
use crate::Halt;

/// A key that neither edits nor comes up in this time has taken the page away with it.
const LONGEST_KEY: Duration = Duration::from_millis(700);

/// Input whose meaning depends on what comes next.
pub enum Held {
    Press(Box<Press>),
    Key(Chord, Instant),
}

impl Recorder<'_, '_> {
    pub(super) fn input(&mut self, input: Input) -> Result<(), Halt> {
        self.keep_telling_scrolls()?;
        match input {
            Input::Press { spot, button, held, entered } => {
                self.pressed(spot, button, held, entered)
            }
            Input::Release(release) => self.released(&release),
            Input::Cancel => {
                self.cancelled();
                Ok(())
            }
            Input::Pinch(scale) => self.pinched(scale),
            Input::Wheel { spot, by, held } => self.wheeled(&spot, by, held),
            Input::Write(text) => self.wrote(&text),
            Input::Paste { focus, text } => self.pasted(focus, text),
            Input::Files { paths, widget, are_dropped } => {
                self.gave_files(&paths, widget, are_dropped)
            }
            Input::DoubleClick { answered } => self.double_clicked(answered),
            Input::SecondClick => match self.last.as_ref().map(|last| &last.action) {
                Some(Action::Click(target, manner)) => {
                    self.amend(Action::DoubleClick(target.clone(), *manner))
                }
                _ => self.unsupported("the second half of a double click".to_owned()),
            },
            Input::Rest(widget) => self.rested_on(widget),
            Input::KeyDown { chord, focus } => self.key_down(chord, focus),
            Input::KeyUp if matches!(self.held, Some(Held::Key(..))) => self.release_held(),
            Input::KeyUp | Input::Pointed(_) | Input::Picked(_) => Ok(()),
            Input::Edit { widget, text } => self.edited(widget, text),
            Input::Choose { widget, options } => self.chose(widget, &options),
            Input::Asked(message) => self.asked(message),
            Input::Answer { accepts, text } => self.answered(accepts, text),
            Input::Scroll { widget, to } => self.scrolled(widget, to),
            Input::Open(address) => self.step(Action::Open(self.address(&address))),
            Input::OpenTab(address) => self.step(Action::OpenTab(self.address(&address))),
            Input::Raise(window) => self.step_on(window, |_, target| Action::Raise(target)),
            Input::Switch(AppId(app)) => {
                let name = self.plan.apps().nth(app.into()).map(|app| app.name());
                self.step(Action::Switch(Value::Text(name.unwrap_or_default())))
            }

            Input::Unfold(branch) => {
                self.step_on(branch, |branch, target| match branch.is(States::EXPANDED) {
                    true => Action::Collapse(target),
                    false => Action::Expand(target),
                })
            }
            Input::Set { widget, value } => self.set(widget, Value::Text(value)),
            Input::Place { window, from, to } => self.placed(window, from, to),
            Input::Close(window) => self.step_on(window, |_, target| Action::Close(target)),
            Input::Back => self.step(Action::Back),
            Input::Forward => self.step(Action::Forward),
            Input::Reload => self.step(Action::Reload),

            Input::Unsupported(what) => self.release_held().and_then(|()| self.unsupported(what)),
        }
    }

    fn address(&self, whole: &str) -> Value {
        let mut address = self.plan.relative(whole);
        self.session.oracle.redactor.redact(&mut address);
        Value::Text(address)
    }

    /// The last step's action, if it is on this widget and nothing has come between.
    pub(super) fn amendable(&self, widget: Handle) -> Option<&Action> {
        let last = self
            .last
            .as_ref()
            .filter(|last| last.widget == Some(widget) && self.unrecorded.is_none());
        last.map(|last| &last.action)
    }

    pub(super) fn step(&mut self, action: Action) -> Result<(), Halt> {
        self.release_held()?;
        self.end_step(Settled::Overtaken)?;
        self.begin(action, None)
    }

    pub(super) fn step_on(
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

    fn rested_on(&mut self, widget: Handle) -> Result<(), Halt> {
        let under = self.session.oracle.snapshot.get(widget);
        match under.and_then(meaning::pointed_choice).map(|choice| choice.handle) {
            Some(choice) => {
                self.step_on(choice, |_, target| Action::Hover(target, Manner::default()))
            }
            None => Ok(()),
        }
    }

    /// Several nudges of one slider are one step.
    fn set(&mut self, widget: Handle, value: Value) -> Result<(), Halt> {
        match self.amendable(widget) {
            // The click has only opened the platform's own picker.
            Some(Action::Set(target, _) | Action::Click(target, _)) => {
                self.amend(Action::Set(target.clone(), value))
            }
            _ => self.step_on(widget, |_, target| Action::Set(target, value)),
        }
    }

    /// A press that has dragged a window by its own title bar is no click.
    fn placed(&mut self, window: Handle, from: Rect, to: Rect) -> Result<(), Halt> {
        self.cancelled();
        let size = Value::Text(format!("{}x{}", to.width, to.height));
        match self.amendable(window) {
            _ if (from.width, from.height) == (to.width, to.height) => {}
            Some(Action::Resize(target, _)) => self.amend(Action::Resize(target.clone(), size))?,
            _ => self.step_on(window, |_, target| Action::Resize(target, size))?,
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
            Some(Held::Press(press)) => self.begin_press(*press),
        }
    }

    pub(super) fn release_stale_key(&mut self) -> Result<(), Halt> {
        match self.held {
            Some(Held::Key(_, since)) if since.elapsed() > LONGEST_KEY => self.release_held(),
            _ => Ok(()),
        }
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
        let is_open = list.role == Role::Listbox;
        if is_open && matches!(self.amendable(widget), Some(Action::Select(..))) {
            self.amend(action)?;
        } else {
            self.end_step(Settled::Overtaken)?;
            self.begin(action, Some(widget))?;
        }
        let option = snapshot.get(options[0]).filter(|_| is_open && options.len() == 1);
        let option = option.map(|option| Finder::new(&snapshot).describe(option));
        self.last.iter_mut().for_each(|last| last.option.clone_from(&option));
        Ok(())
    }
}
