//! Joins keys and the edits that they make into steps.

use std::time::Instant;

use leet_locate::Finder;
use leet_model::{Action, Chord, Handle, Settled, States, Target, Value, Widget, attribute};

use super::gestures::Held;
use super::meaning::{self, KeyUse};
use super::secrets::fresh_variable;
use super::{Recorded, Recorder};
use crate::Halt;

impl Recorder<'_, '_> {
    /// The target of the last step, if that step was a click or typing in this field.
    pub(super) fn field_in_hand(&self, widget: Handle) -> Option<&Target> {
        let last = self.last.as_ref().filter(|last| {
            last.in_field && last.widget == Some(widget) && self.unrecorded.is_none()
        })?;
        last.action.target()
    }

    pub(super) fn key_down(&mut self, chord: Chord, focus: Option<Handle>) -> Result<(), Halt> {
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

    pub(super) fn edited(&mut self, widget: Handle, text: String) -> Result<(), Halt> {
        // The key, or a press on the field's own arrows, is accounted for by the edit.
        self.held.take_if(|held| !matches!(held, Held::Press(press) if press.widget != widget));
        self.release_held()?;
        let snapshot = self.session.oracle.snapshot.clone();
        let Some(field) = snapshot.get(widget) else {
            return self.unsupported("typing in a field that LEET cannot see".to_owned());
        };
        // Text that has stood for a while may have brought something up, which stays when it is cleared.
        let has_stood = |last: &Recorded| !last.open && matches!(last.action, Action::Type(..));
        let takes_back = text.is_empty()
            && !field.is(States::SECRET)
            && self.last.as_ref().is_some_and(has_stood);
        let in_hand = self.field_in_hand(widget).filter(|_| !takes_back).cloned();
        let value = if field.is(States::SECRET) && !text.is_empty() {
            let variable = self.own_variable.clone().filter(|_| in_hand.is_some());
            let variable = variable.unwrap_or_else(|| self.variable_for(field));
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

    fn variable_for(&self, field: Widget<'_>) -> String {
        let names = [field.given_name(), field.attribute(attribute::FIELD)];
        fresh_variable(
            &self.draft.stem(),
            names.into_iter().flatten(),
            &self.session.oracle.redactor,
        )
    }

    pub(super) fn wrote(&mut self, text: &str) -> Result<(), Halt> {
        self.release_held()?;
        let last = self.last.as_ref().filter(|last| self.draft.last_line() == last.line);
        match last.map(|last| &last.action) {
            Some(Action::Write(so_far)) => {
                let whole = self.session.oracle.redactor.text_of(so_far) + text;
                self.amend(Action::Write(self.plain_value(whole)))
            }
            _ => self.step(Action::Write(self.plain_value(text.to_owned()))),
        }
    }

    pub(super) fn pasted(&mut self, focus: Option<Handle>, text: String) -> Result<(), Halt> {
        let field = focus.and_then(|focus| self.session.oracle.snapshot.get(focus));
        let value = match (
            self.plain_value(text.clone()),
            field.filter(|field| field.is(States::SECRET)),
        ) {
            (Value::Text(_), Some(field)) => {
                let variable = self.variable_for(field);
                self.session.oracle.redactor.set(&variable, &text);
                Value::Variable(variable)
            }
            (value, _) => value,
        };
        self.step(Action::Paste(value))
    }
}
