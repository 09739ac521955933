//! Turns an action into a command for the driver.

use std::time::Duration;

use leet_locate::{Finder, Miss, option_label};
use leet_model::{
    Action, Aim, AppId, Button, Command, Destination, Goal, Handle, Manner, Obstacle, Offset,
    Patterns, Quoted, Role, States, Target, Value, Widget, attribute, collapse,
};
use leet_run::{Blame, Problem};

use super::{Hope, Replay, Setback, values};
use crate::widgets::toggle_of;

const OPTIONS_SHOWN: usize = 12;
/// Longer than any platform takes for one.
const LONG_PRESS: Duration = Duration::from_millis(1100);

impl Replay<'_, '_> {
    /// The mirror is redacted, so a target must be as well to match it.
    pub(super) fn redacted(&self, target: &Target) -> Target {
        let mut target = target.clone();
        target.map_texts(&|text| self.session.oracle.redactor.as_mirrored(text));
        target
    }

    pub(super) fn text(&self, value: &Value) -> String {
        self.session.oracle.redactor.text_of(value)
    }

    pub(super) fn parsed<T>(
        &self,
        value: &Value,
        read: impl FnOnce(&str) -> Result<T, &'static str>,
    ) -> Result<T, Setback> {
        read(&self.text(value)).map_err(|example| unfit(format!("write {example}")))
    }

    pub(super) fn find(&self, target: &Target) -> Result<Widget<'_>, Setback> {
        let target = self.redacted(target);
        Finder::new(&self.session.oracle.snapshot)
            .one(&target)
            .map_err(|miss| Self::missed(Blame::Script, target, miss))
    }

    fn able(
        &self,
        target: &Target,
        pattern: Patterns,
        otherwise: &str,
    ) -> Result<Widget<'_>, Setback> {
        let widget = Some(self.find(target)?).filter(|widget| widget.can(pattern));
        widget.ok_or_else(|| Setback::broken(Hope::Timers, format!("{target} {otherwise}")))
    }

    fn enabled(&self, target: &Target) -> Result<Handle, Setback> {
        operable(self.find(target)?, target)
    }

    fn window(&self, target: &Target) -> Result<Handle, Setback> {
        Ok(self.able(target, Patterns::WINDOW, "is not a window")?.handle)
    }

    /// `None` if the app is already as the action would leave it.
    pub(super) fn command(&self, action: &Action) -> Result<Option<Command>, Setback> {
        let files = |names: &[Value]| {
            names.iter().map(|name| self.plan.path_for(self.line, &self.text(name))).collect()
        };
        Ok(Some(match action {
            Action::Switch(name) => {
                let app = self.plan.apps().position(|app| app.name() == self.text(name));
                let app =
                    app.ok_or_else(|| unfit("the script has no app of this name".to_owned()))?;
                Command::Switch(AppId(app as u8))
            }
            Action::Open(address) => Command::Open(self.address(action, address)?),
            Action::OpenTab(address) => Command::OpenTab(self.address(action, address)?),
            Action::Back => Command::Back,
            Action::Forward => Command::Forward,
            Action::Reload => Command::Reload,
            Action::Pause(time) => return self.parsed(time, values::seconds).map(|_| None),
            Action::Raise(target) => Command::RaiseWindow(self.window(target)?),
            Action::Close(target) => Command::Close(self.window(target)?),
            Action::Move(target, place) => {
                let Offset { x, y } = self.parsed(place, values::place)?;
                Command::Move { window: self.window(target)?, x, y }
            }
            Action::Resize(target, size) => {
                let Offset { x: width, y: height } = self.parsed(size, values::size)?;
                Command::Resize { window: self.window(target)?, width, height }
            }
            Action::Set(target, value) if self.find(target)?.can(Patterns::SELECTION) => {
                let (list, wanted) = (self.find(target)?, self.text(value));
                let lack = || {
                    Setback::broken(
                        Hope::Timeout,
                        format!("{target} has no option of the value {}", Quoted(&value.marked())),
                    )
                };
                return choosing(
                    list,
                    option_with_value(list, &wanted).ok_or_else(lack)?,
                    action,
                    target,
                );
            }
            Action::Set(target, value) if is_text_field(self.find(target)?) => {
                return self.command(&Action::Type(target.clone(), value.clone()));
            }
            // Chrome's Recorder adds this to the click that has toggled it.
            Action::Set(target, _)
                if target.is_element() && self.find(target)?.can(Patterns::TOGGLE) =>
            {
                return Ok(None);
            }
            Action::Click(target, _) | Action::Check(target) | Action::Uncheck(target)
                if target.is_element()
                    && let Some(list) = list_around(self.find(target)?) =>
            {
                return choosing(list, self.find(target)?, action, target);
            }
            Action::Set(target, value) => match self.find(target)?.attribute(attribute::TYPE) {
                Some("color" | "number") => {
                    Command::Type { widget: self.enabled(target)?, text: self.text(value) }
                }
                _ => {
                    let number = self.parsed(value, values::number)?;
                    let widget =
                        self.able(target, Patterns::RANGE_VALUE, "has no range of values")?;
                    Command::Set { widget: operable(widget, target)?, number }
                }
            },
            Action::Expand(target) | Action::Collapse(target) => {
                let branch = self.able(
                    target,
                    Patterns::EXPAND_COLLAPSE,
                    "cannot be expanded or collapsed",
                )?;
                if branch.is(States::EXPANDED) == matches!(action, Action::Expand(_)) {
                    return Ok(None);
                }
                Command::Unfold(operable(branch, target)?)
            }
            Action::Scroll(target, place) => {
                let scroller = self
                    .find(target)?
                    .scroller()
                    .and_then(|each| Some((each.handle, each.scroll()?)));
                let (widget, extent) = scroller.ok_or_else(|| {
                    Setback::broken(Hope::Timeout, format!("{target} does not scroll"))
                })?;
                Command::Scroll {
                    widget,
                    to: self.parsed(place, |text| values::scroll(text, extent))?,
                }
            }
            Action::ScrollTo(target) => Command::ScrollTo(self.find(target)?.handle),
            Action::Press(chord) => Command::Press(*chord),
            Action::Write(text) => Command::Write(self.text(text)),
            Action::Paste(text) => Command::Paste(self.text(text)),
            Action::SelectText(target, text) => {
                Command::SelectText { widget: self.find(target)?.handle, text: self.text(text) }
            }
            Action::Invoke(target) => Command::Invoke(self.enabled(target)?),
            Action::Upload(target, names) => {
                Command::Upload { widget: self.enabled(target)?, files: files(names) }
            }
            Action::Drop(target, names) => {
                Command::DropFiles { widget: self.enabled(target)?, files: files(names) }
            }
            Action::Type(target, value) => {
                let text = self.text(value);
                let field = text_field(self.find(target)?, target, &text)?;
                Command::Type { widget: operable(field, target)?, text }
            }
            Action::Select(target, values) => {
                let list = self.find(target)?;
                Command::Choose {
                    options: self.options(list, target, values)?,
                    widget: operable(list, target)?,
                }
            }
            Action::Check(target) | Action::Uncheck(target) => {
                let (face, wanted) = (self.find(target)?, matches!(action, Action::Check(_)));
                let toggle = toggle_of(face).ok_or_else(|| {
                    Setback::broken(Hope::None, format!("{target} cannot be checked or unchecked"))
                })?;
                if toggle.is(States::CHECKED) == wanted && !toggle.is(States::MIXED) {
                    return Ok(None);
                }
                if !wanted && toggle.role == Role::Radio {
                    return Err(Setback::broken(
                        Hope::None,
                        format!("{target} is unchecked only by checking another"),
                    ));
                }
                operable(toggle, target)?;
                Command::click(face.handle)
            }
            _ => return action.target().map(|target| self.gesture(action, target)).transpose(),
        }))
    }

    /// For an action that a pointer or finger makes.
    fn gesture(&self, action: &Action, target: &Target) -> Result<Command, Setback> {
        let needs_no_answer = matches!(
            action,
            Action::Hover(..) | Action::RightClick(..) | Action::Wheel(..) | Action::Drag(..)
        );
        let widget =
            if needs_no_answer { self.find(target)?.handle } else { self.enabled(target)? };
        let aim = Aim { widget, manner: action.manner() };
        let click = |button, count| Command::Click { aim, button, count };
        let press = |button, rest| Command::Stroke { aim, button, rest, path: Vec::new() };
        let stroke = |button, (start, path): (Option<Offset>, _)| {
            let manner = Manner { at: start.or(aim.manner.at), ..aim.manner };
            Command::Stroke { aim: Aim { widget, manner }, button, rest: Duration::ZERO, path }
        };
        let pointer = if self.plan.device().is_some() { Button::Finger } else { Button::Left };
        Ok(match action {
            Action::Hover(..) => click(Button::Left, 0),
            Action::DoubleClick(..) => click(Button::Left, 2),
            Action::RightClick(..) => click(Button::Right, 1),
            Action::MiddleClick(..) => click(Button::Middle, 1),
            Action::Tap(..) => press(Button::Finger, Duration::ZERO),
            Action::LongPress(..) => press(Button::Finger, LONG_PRESS),
            Action::Hold(_, time, _) => press(Button::Left, self.parsed(time, values::seconds)?),
            Action::Swipe(_, way, _) => stroke(Button::Finger, self.parsed(way, values::swipe)?),
            Action::Draw(_, points, _) => {
                let (start, path) = self.parsed(points, values::path)?;
                stroke(pointer, (Some(start), path))
            }
            Action::Pinch(_, scale, _) => {
                Command::Pinch { aim, scale: self.parsed(scale, values::scale)? }
            }
            Action::Wheel(_, by, _) => {
                Command::Wheel { aim, by: self.parsed(by, values::distance)? }
            }
            Action::Drag(_, Destination::By(by), _) => {
                Command::Drag { aim, button: pointer, to: Some(Goal::By(*by)) }
            }
            Action::Drag(_, Destination::Beside(_, neighbour), _) => {
                self.destination(neighbour)?;
                Command::Drag { aim, button: pointer, to: None }
            }
            Action::Drag(_, Destination::On(target, at), _) => {
                let is_missing = matches!(
                    self.find(target),
                    Err(Setback { miss: Some(Miss::Nothing { .. }), .. })
                );
                let to = (!is_missing).then(|| self.destination(target)).transpose()?;
                Command::Drag { aim, button: pointer, to: to.map(|to| Goal::On(to, *at)) }
            }
            _ => click(Button::Left, 1),
        })
    }

    /// The object map knows only where a drag starts, so its end is never healed.
    pub(super) fn destination(&self, target: &Target) -> Result<Handle, Setback> {
        let place = self.line.values.first().map(|span| Box::new(self.plan.place(self.line, span)));
        let placed = |setback: Setback| Setback {
            miss: None,
            ..setback.amended(|problem| Problem { place, ..problem })
        };
        self.find(target).map(|widget| widget.handle).map_err(placed)
    }

    fn address(&self, action: &Action, address: &Value) -> Result<String, Setback> {
        let base = self
            .plan
            .base
            .as_ref()
            .ok_or_else(|| Self::obstructed(action, Obstacle::Impossible))?;
        base.resolve(&self.text(address))
            .map_err(|error| unfit(format!("this is not an address: {error}")))
    }

    fn options(
        &self,
        list: Widget<'_>,
        target: &Target,
        values: &[Value],
    ) -> Result<Vec<Handle>, Setback> {
        if !list.can(Patterns::SELECTION) {
            let message = format!("{target} is not one of the platform's own lists");
            return Err(Setback::new(Hope::None, |replay| {
                replay
                    .problem(Blame::Script, message, 0)
                    .help(r#"open it with `click`, then `click option "…"`"#)
            }));
        }
        if values.len() > 1 && list.role != Role::Listbox {
            return Err(Setback::broken(Hope::None, format!("{target} takes only one option")));
        }
        let options: Vec<_> = list.subtree().filter(|widget| widget.role == Role::Option).collect();
        let choose = |(index, value): (usize, &Value)| {
            let mut wanted = collapse(&self.text(value));
            self.session.oracle.redactor.redact(&mut wanted);
            let named: Vec<_> =
                options.iter().filter(|option| option_label(**option) == wanted).collect();
            let (hope, message) = match named[..] {
                [option] if option.is(States::ENABLED) => return Ok(option.handle),
                [_] => (Hope::Timeout, format!("the option {} is disabled", Quoted(&wanted))),
                [] => (Hope::Timeout, format!("{target} has no option {}", Quoted(&wanted))),
                _ => (
                    Hope::Timers,
                    format!("{target} has {} options called {}", named.len(), Quoted(&wanted)),
                ),
            };
            let labels = options
                .iter()
                .take(OPTIONS_SHOWN)
                .map(|option| Quoted(&option_label(*option)).to_string());
            let labels: Vec<_> =
                labels.chain((options.len() > OPTIONS_SHOWN).then(|| "…".to_owned())).collect();
            Err(Setback::new(hope, move |replay| {
                replay
                    .value_problem(Blame::Script, message, index)
                    .notes([format!("it offers {}", labels.join(", "))])
            }))
        };
        values.iter().enumerate().map(choose).collect()
    }

    fn value_problem(&self, blame: Blame, message: String, index: usize) -> Problem {
        let span = self.line.values.get(index).unwrap_or(&self.line.span);
        Problem::new(blame, message).at(self.plan.place(self.line, span))
    }
}

pub(super) fn is_text_field(widget: Widget<'_>) -> bool {
    widget.is(States::EDITABLE) && !matches!(widget.role, Role::SpinButton | Role::Slider)
}

/// The platform's own list of which this is an option.
pub(super) fn list_around(option: Widget<'_>) -> Option<Widget<'_>> {
    option
        .ancestors()
        .find(|outer| outer.can(Patterns::SELECTION))
        .filter(|_| option.role == Role::Option)
}

pub(super) fn value_of(option: Widget<'_>) -> String {
    option.attribute(attribute::OPTION_VALUE).map_or_else(|| option_label(option), str::to_owned)
}

pub(super) fn option_with_value<'a>(list: Widget<'a>, wanted: &str) -> Option<Widget<'a>> {
    list.subtree().find(|option| option.role == Role::Option && value_of(*option) == wanted)
}

/// In a list box, checking or unchecking an option keeps the others as they are.
fn choosing(
    list: Widget<'_>,
    option: Widget<'_>,
    action: &Action,
    target: &Target,
) -> Result<Option<Command>, Setback> {
    let (wanted, widget) = (!matches!(action, Action::Uncheck(_)), operable(list, target)?);
    if option.is(States::SELECTED) == wanted && !list.is(States::EXPANDED) {
        return Ok(None);
    }
    Ok(Some(match action {
        Action::Check(_) | Action::Uncheck(_) if list.role == Role::Listbox => {
            let manner = Manner { at: None, held: leet_model::Modifiers::CONTROL };
            Command::Click {
                aim: Aim { widget: operable(option, target)?, manner },
                button: Button::Left,
                count: 1,
            }
        }
        _ => Command::Choose { widget, options: vec![operable(option, target)?] },
    }))
}

/// The step's value is at fault.
fn unfit(message: String) -> Setback {
    Setback::new(Hope::None, |replay| replay.value_problem(Blame::Input, message, 0))
}

fn operable(widget: Widget<'_>, target: &Target) -> Result<Handle, Setback> {
    let is_enabled = widget.is(States::ENABLED);
    is_enabled
        .then_some(widget.handle)
        .ok_or_else(|| Setback::broken(Hope::Timeout, format!("{target} is disabled")))
}

/// The widget itself or, as in many a combobox, the one field within it.
fn text_field<'a>(widget: Widget<'a>, target: &Target, text: &str) -> Result<Widget<'a>, Setback> {
    let mut fields = widget.subtree().filter(|inner| inner.is(States::EDITABLE | States::RENDERED));
    let (hope, fault) =
        match fields.next().filter(|field| *field == widget || fields.next().is_none()) {
            None => (Hope::Timers, "takes no text"),
            Some(field) if field.is(States::READONLY) => (Hope::Timeout, "is read-only"),
            Some(field) if text.contains(['\n', '\r']) && !field.is(States::MULTILINE) => {
                (Hope::None, "holds one line, and the text has several")
            }
            Some(field) => return Ok(field),
        };
    Err(Setback::broken(hope, format!("{target} {fault}")))
}
