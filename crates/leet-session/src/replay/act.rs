//! Turns an action into a command for the driver. Finding the widget is retried; acting never is.

use leet_locate::{Effect, Finder, Miss, option_label};
use leet_model::{
    Action, Command, Handle, Patterns, Quoted, Role, States, Step, Target, Value, Widget, collapse,
};
use leet_run::{Blame, Problem, StepOutcome};

use super::{Hope, Replay, Setback};
use crate::widgets::toggle_of;
use crate::{Halt, Oracle};

const OPTIONS_SHOWN: usize = 12;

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
        match value {
            Value::Text(text) => self.session.oracle.redactor.reveal(text),
            Value::Variable(name) => {
                self.session.oracle.redactor.value(name).unwrap_or_default().to_owned()
            }
        }
    }

    fn find(&self, target: &Target) -> Result<Widget<'_>, Setback> {
        let target = self.redacted(target);
        Finder::new(&self.session.oracle.snapshot)
            .one(&target)
            .map_err(|miss| Self::missed(Blame::Script, target, miss))
    }

    /// `None` if the app is already as the action would leave it.
    fn command(&self, action: &Action) -> Result<Option<Command>, Setback> {
        let operable = |widget: Widget<'_>, target: &Target| match widget.is(States::ENABLED) {
            true => Ok(widget.handle),
            false => Err(Setback::broken(Hope::Timeout, format!("{target} is disabled"))),
        };
        Ok(Some(match action {
            Action::Open(address) => {
                Command::Open(self.plan.base.resolve(&self.text(address)).map_err(|error| {
                    Setback::new(Hope::None, move |replay| {
                        replay.value_problem(
                            Blame::Input,
                            format!("this is not an address: {error}"),
                            0,
                        )
                    })
                })?)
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
        let (Action::Check(target) | Action::Uncheck(target)) = action else { return Ok(()) };
        let toggle =
            self.find(target).ok().filter(|_| target.position.is_none()).and_then(toggle_of);
        let wanted = matches!(action, Action::Check(_));
        if toggle.is_none_or(|toggle| toggle.is(States::CHECKED) == wanted) {
            return Ok(());
        }
        let state = if wanted { "unchecked" } else { "checked" };
        Err(Setback::broken(Hope::Timeout, format!("{target} was clicked, and is still {state}")))
    }

    fn value_problem(&self, blame: Blame, message: String, index: usize) -> Problem {
        let span = self.line.values.get(index).unwrap_or(&self.line.span);
        Problem::new(blame, message).at(self.plan.place(self.line, span))
    }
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
