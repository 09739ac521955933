//! An `element` target is looked up by the driver. `leet repair` puts a role and a name in its place.

use leet_locate::{Finder, option_label};
use leet_model::{
    Action, Destination, Expectation, Manner, Patterns, Role, Selected, States, Step, Target,
    Value, Widget,
};
use leet_run::Entry;

use super::command::{is_text_field, list_around, option_with_value};
use super::{Hope, Replay, Setback};
use crate::Halt;

impl Replay<'_, '_> {
    /// Notes in the snapshot what each selector of the step finds now.
    pub(super) fn look_up(&mut self, step: &Step) -> Result<Result<(), Setback>, Halt> {
        self.session.oracle.snapshot.selected.clear();
        let destination = match step.action() {
            Some(Action::Drag(
                _,
                Destination::On(target, _) | Destination::Beside(_, target),
                _,
            )) => Some(target),
            _ => None,
        };
        let parts = step.target().into_iter().chain(destination).flat_map(Target::parts);
        let parts =
            Vec::from_iter(parts.filter(|part| part.is_element()).map(|part| self.redacted(part)));
        for part in parts.into_iter().rev() {
            let finder = Finder::new(&self.session.oracle.snapshot);
            // The step's own lookup explains a scope that is missing.
            let Ok(scope) = part.scope.as_ref().map(|scope| finder.one(scope)).transpose() else {
                continue;
            };
            let (scope, mut found) = (scope.map(|scope| scope.handle), Vec::new());
            for selector in &part.selectors {
                match self
                    .session
                    .driver
                    .select(&self.session.oracle.redactor.reveal(selector), scope)?
                {
                    Selected::Found(widgets) => found = widgets,
                    Selected::NotYet => {
                        return Ok(Err(Setback::broken(
                            Hope::Timeout,
                            format!("there is no page to look for {part} in"),
                        )));
                    }
                    Selected::Refused(cause) => return Ok(Err(Setback::broken(Hope::None, cause))),
                }
                self.session.catch_up()?;
                found.retain(|widget| self.session.oracle.snapshot.get(*widget).is_some());
                if !found.is_empty() {
                    break;
                }
            }
            self.session.oracle.snapshot.selected.push((Target { position: None, ..part }, found));
        }
        Ok(Ok(()))
    }

    /// The step as a recording would have it. `None` if it has no selector, or says what no role and name can.
    pub(super) fn in_own_words(&self, step: &Step) -> Option<Step> {
        let target = step.target().filter(|target| target.parts().any(Target::is_element))?;
        if matches!(
            step,
            Step::Maybe(_)
                | Step::Expect(
                    Expectation::Absent(_) | Expectation::Count(..) | Expectation::Appeared(_)
                )
        ) {
            return None;
        }
        // Such a selector as `#star.on` is itself the check.
        let is_identity = |selector: &String| {
            let is_id = selector
                .strip_prefix('#')
                .is_some_and(|id| id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)));
            is_id || ["aria/", "link/"].iter().any(|kind| selector.starts_with(kind))
        };
        if matches!(step, Step::Expect(Expectation::Present(_)))
            && !target.selectors.iter().all(is_identity)
        {
            return None;
        }
        let finder = Finder::new(&self.session.oracle.snapshot);
        let widget = finder.one(&self.redacted(target)).ok()?;
        if step.action().is_none() && !matches!(step, Step::Expect(Expectation::Present(_))) {
            let is_alike = widget.is(States::RENDERED) && !widget.can(Patterns::SELECTION);
            return Some(
                step.clone().with_target(whatever_it_shows(&finder, widget).filter(|_| is_alike)?),
            );
        }
        let choice = |list, option| {
            Action::Select(finder.describe(list), vec![Value::Text(option_label(option))])
        };
        let list = list_around(widget);
        let mut step = match (step.action(), list) {
            (Some(Action::Click(..) | Action::Check(_)), Some(list))
                if list.role == Role::Combobox =>
            {
                return Some(Step::Do(choice(list, widget)));
            }
            (Some(Action::Check(_) | Action::Uncheck(_)), Some(list)) => {
                let is_chosen = |option: &Widget<'_>| {
                    if *option == widget {
                        matches!(step, Step::Do(Action::Check(_)))
                    } else {
                        option.is(States::SELECTED)
                    }
                };
                let labels = Vec::from_iter(
                    list.subtree()
                        .filter(is_chosen)
                        .map(|option| Value::Text(option_label(option))),
                );
                return (!labels.is_empty())
                    .then(|| Step::Do(Action::Select(finder.describe(list), labels)));
            }
            (Some(Action::Set(..)), _) if widget.can(Patterns::TOGGLE) => {
                let state =
                    if widget.is(States::CHECKED) { Action::Check } else { Action::Uncheck };
                Step::Do(state(target.clone()))
            }
            _ if !widget.is(States::RENDERED) => return None,
            (Some(Action::Set(_, value)), _) if widget.can(Patterns::SELECTION) => {
                return Some(Step::Do(choice(
                    widget,
                    option_with_value(widget, &self.text(value))?,
                )));
            }
            (Some(Action::Set(target, value)), _) if is_text_field(widget) => {
                Step::Do(Action::Type(target.clone(), value.clone()))
            }
            _ => step.clone(),
        };
        // Where in a button or link a press fell makes no difference.
        let is_whole = |outer: &Widget<'_>| {
            outer.is_control()
                && outer.role.is_control()
                && outer.role != Role::Slider
                && !outer.is(States::EDITABLE | States::MULTILINE)
        };
        let mut widget = widget;
        if let Some(
            Action::Click(_, manner)
            | Action::DoubleClick(_, manner)
            | Action::RightClick(_, manner)
            | Action::Tap(_, manner),
        ) = step.action_mut()
            && let Some(control) = widget.lineage().find(is_whole)
        {
            (widget, *manner) = (control, Manner { at: None, ..*manner });
        }
        if let Some(Action::Drag(_, Destination::On(end, _), _)) = step.action_mut() {
            *end =
                finder.one(&self.redacted(end)).map_or(end.clone(), |found| finder.describe(found));
        }
        Some(step.with_target(finder.describe(widget)))
    }

    /// An importer cannot tell a secret field whose selectors say nothing of that.
    pub(super) fn without_password(&mut self, step: &Step) -> Result<Option<Step>, Halt> {
        let is_focused = |widget: Widget<'_>| widget.is(States::SECRET | States::FOCUSED);
        let (text, is_secret) = match step {
            Step::Do(Action::Type(field, Value::Text(text))) => {
                (text, self.find(field).is_ok_and(|field| field.is(States::SECRET)))
            }
            Step::Do(Action::Write(Value::Text(text))) => {
                (text, self.session.oracle.snapshot.unordered().any(is_focused))
            }
            _ => return Ok(None),
        };
        if !is_secret || text.is_empty() || Value::markers_in(text).next().is_some() {
            return Ok(None);
        }
        let (oracle, variable) =
            (&mut self.session.oracle, format!("PASSWORD_AT_{}", self.line.number));
        if oracle.redactor.value(&variable).is_none() {
            oracle.redactor.set(&variable, text);
            oracle.write(&Entry::Notice(format!(
                "a secret field's text becomes ${variable}; set that in the environment"
            )))?;
        }
        let value = Value::Variable(variable);
        Ok(Some(Step::Do(
            step.target()
                .map_or(Action::Write(value.clone()), |field| Action::Type(field.clone(), value)),
        )))
    }
}

/// A target that does not go by the text which a step is to read.
fn whatever_it_shows<'a>(finder: &Finder<'a>, widget: Widget<'a>) -> Option<Target> {
    let described = finder.describe(widget);
    if widget.given_name().is_some() || described.name.is_none() {
        return Some(described);
    }
    let plain = Target { id: widget.id.clone(), ..Target::role(widget.role) };
    let scoped = plain.clone().within(described.scope.map(|scope| *scope));
    [plain, scoped].into_iter().find(|target| finder.one(target) == Ok(widget))
}
