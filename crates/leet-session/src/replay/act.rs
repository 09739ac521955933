//! Turns an action into a command for the driver. Finding the widget is retried; acting never is.

use leet_locate::{Effect, Finder, Miss, option_label};
use leet_model::{
    Action, AppId, Command, Handle, Obstacle, Patterns, Quoted, Role, States, Step, Target, Value,
    Widget, collapse,
};
use leet_run::{Blame, Problem, StepOutcome};

use super::{Hope, Replay, Setback};
use crate::widgets::toggle_of;
use crate::{Halt, Oracle};

const OPTIONS_SHOWN: usize = 12;
/// A spin button shows its number rounded.
const SET_TOLERANCE: f64 = 0.006;

impl Replay<'_, '_> {
    pub(super) fn maybe(&mut self, step: &Step) -> Result<StepOutcome, Halt> {
        let is_absent = |replay: &Self| {
            let found = |target| {
                Finder::new(&replay.session.oracle.snapshot).one(&replay.redacted(target)).err()
            };
            matches!(step.target().and_then(found), Some(Miss::Nothing { .. }))
        };
        if is_absent(self) {
            self.session.wait_for_latecomers()?;
        }
        if is_absent(self) {
            Ok(StepOutcome::Skipped)
        } else {
            self.act(step).map(|_| StepOutcome::Done)
        }
    }

    /// Gives the step as it was done.
    pub(super) fn act(&mut self, step: &Step) -> Result<Step, Halt> {
        if let Some(Action::Type(_, Value::Variable(variable))) = step.action() {
            self.session.oracle.typing = Some(variable.clone());
        }
        let command = |replay: &Self, step: &Step| {
            step.action().map_or(Ok(None), |action| replay.command(action))
        };
        let (command, done, sighting) = self.retry(|replay| {
            let (command, done) = match replay.healing(step, command)? {
                Ok(found) => found,
                Err(setback) => return Ok(Err(setback)),
            };
            let sighting = replay.sight(&done);
            replay.session.oracle.writes.clear();
            if let (Some(command), Some(action)) = (&command, done.action()) {
                replay.limit_writes()?;
                replay.session.oracle.begin(action, command.widget())?;
                if let Some(obstacle) = replay.session.driver.act(command)? {
                    return Ok(Err(Self::obstructed(action, obstacle)));
                }
            }
            Ok(Ok((command, done, sighting)))
        })?;
        let mut effect = Effect::default();
        if let (Some(command), Some(action)) = (&command, done.action()) {
            self.settle_after(command)?;
            effect = self.retry(|replay| {
                let Oracle { snapshot, writes, .. } = &replay.session.oracle;
                let effect =
                    sighting.as_ref().map(|then| then.effect(snapshot, writes)).unwrap_or_default();
                Ok(replay
                    .confirm(action)
                    .and_then(|()| replay.confirm_effect(&effect))
                    .map(|()| effect))
            })?;
        }
        if let Some(survey) = &mut self.session.oracle.survey {
            survey.note(self.line.number, &done, sighting.as_ref(), effect);
        }
        Ok(done)
    }

    /// The mirror is redacted, so a target must be as well to match it.
    pub(super) fn redacted(&self, target: &Target) -> Target {
        let mut target = target.clone();
        target.map_texts(&|text| self.session.oracle.redactor.redact(text));
        target
    }

    fn text(&self, value: &Value) -> String {
        self.session.oracle.redactor.text_of(value)
    }

    fn find(&self, target: &Target) -> Result<Widget<'_>, Setback> {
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

    /// `None` if the app is already as the action would leave it.
    fn command(&self, action: &Action) -> Result<Option<Command>, Setback> {
        let operable = |widget: Widget<'_>, target: &Target| match widget.is(States::ENABLED) {
            true => Ok(widget.handle),
            false => Err(Setback::broken(Hope::Timeout, format!("{target} is disabled"))),
        };
        Ok(Some(match action {
            Action::Switch(name) => {
                let app = self.plan.apps().position(|app| app.name() == self.text(name));
                Command::Switch(AppId(
                    app.ok_or_else(|| unfit("the script has no app of this name".to_owned()))?
                        as u8,
                ))
            }
            Action::Open(address) => {
                let base = self
                    .plan
                    .base
                    .as_ref()
                    .ok_or_else(|| Self::obstructed(action, Obstacle::Impossible))?;
                let resolved = base.resolve(&self.text(address));
                Command::Open(
                    resolved.map_err(|error| unfit(format!("this is not an address: {error}")))?,
                )
            }
            Action::RightClick(target) => Command::RightClick(self.find(target)?.handle),
            Action::Close(target) => {
                Command::Close(self.able(target, Patterns::WINDOW, "is not a window")?.handle)
            }
            Action::Move(target, place) => {
                let [x, y] = pair(&self.text(place), &[','])
                    .ok_or_else(|| unfit(r#"write a place like "100,50""#.to_owned()))?;
                Command::Move {
                    window: self.able(target, Patterns::WINDOW, "is not a window")?.handle,
                    x,
                    y,
                }
            }
            Action::Resize(target, size) => {
                let size = pair(&self.text(size), &['x', 'X', '×'])
                    .filter(|sides| sides.iter().all(|side| *side > 0));
                let [width, height] =
                    size.ok_or_else(|| unfit(r#"write a size like "640x480""#.to_owned()))?;
                Command::Resize {
                    window: self.able(target, Patterns::WINDOW, "is not a window")?.handle,
                    width,
                    height,
                }
            }
            Action::Set(target, number) => {
                let number =
                    self.text(number).trim().parse().ok().filter(|number: &f64| number.is_finite());
                let number = number
                    .ok_or_else(|| unfit(r#"write a number like "40" or "0.5""#.to_owned()))?;
                let widget = self.able(target, Patterns::RANGE_VALUE, "has no range of values")?;
                Command::Set { widget: operable(widget, target)?, number }
            }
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
            Action::Back => Command::Back,
            Action::Forward => Command::Forward,
            Action::Reload => Command::Reload,
            Action::Press(chord) => Command::Press(*chord),
            Action::Hover(target) => Command::Hover(self.find(target)?.handle),
            Action::Invoke(target) => Command::Invoke(operable(self.find(target)?, target)?),
            Action::Click(target) => {
                Command::Click { widget: operable(self.find(target)?, target)?, count: 1 }
            }
            Action::DoubleClick(target) => {
                Command::Click { widget: operable(self.find(target)?, target)?, count: 2 }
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
                Command::Click { widget: face.handle, count: 1 }
            }
        }))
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

    /// A step that states a wanted value must not pass with another. One whose widget is gone
    /// afterwards, as a finished task may be, has nothing left to compare.
    fn confirm(&self, action: &Action) -> Result<(), Setback> {
        let Some(target) = action.target().filter(|target| target.position.is_none()) else {
            return Ok(());
        };
        let widget = || self.find(target).ok();
        let is = |state| widget().map(|widget| widget.is(state));
        let is_checked = || widget().and_then(toggle_of).map(|toggle| toggle.is(States::CHECKED));
        let fault = match action {
            Action::Check(_) if is_checked() == Some(false) => {
                "was clicked, and is still unchecked".to_owned()
            }
            Action::Uncheck(_) if is_checked() == Some(true) => {
                "was clicked, and is still checked".to_owned()
            }
            Action::Expand(_) if is(States::EXPANDED) == Some(false) => {
                "was clicked, and is still collapsed".to_owned()
            }
            Action::Collapse(_) if is(States::EXPANDED) == Some(true) => {
                "was clicked, and is still expanded".to_owned()
            }
            Action::Select(..) if is(States::EXPANDED) == Some(true) => {
                "did not take the option, and is still open".to_owned()
            }
            Action::Set(_, wanted) => {
                let number = |text: &str| text.trim().parse::<f64>().ok();
                match widget()
                    .and_then(|widget| number(widget.value.as_ref()?))
                    .zip(number(&self.text(wanted)))
                {
                    Some((now, wanted)) if (now - wanted).abs() > SET_TOLERANCE => {
                        format!("was set, and holds {now}")
                    }
                    _ => return Ok(()),
                }
            }
            _ => return Ok(()),
        };
        Err(Setback::broken(Hope::Timeout, format!("{target} {fault}")))
    }

    fn value_problem(&self, blame: Blame, message: String, index: usize) -> Problem {
        let span = self.line.values.get(index).unwrap_or(&self.line.span);
        Problem::new(blame, message).at(self.plan.place(self.line, span))
    }
}

/// The step's value is at fault.
fn unfit(message: String) -> Setback {
    Setback::new(Hope::None, |replay| replay.value_problem(Blame::Input, message, 0))
}

fn pair(text: &str, separators: &[char]) -> Option<[i32; 2]> {
    let (first, second) = text.split_once(separators)?;
    let [first, second] = [first, second].map(|number| number.trim().parse::<i16>().ok());
    Some([first?.into(), second?.into()])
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
