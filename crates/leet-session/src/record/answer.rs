//! An answer to a dialog is a line below the step that opened it, and what follows is that step's effect.

use leet_model::{Answer, Quoted, Step, TextPattern, Value, is_secret_name};
use leet_script::print_step;

use super::Recorder;
use super::secrets::fresh_variable;
use crate::Halt;

impl Recorder<'_, '_> {
    /// Should the recording end here, the script says what it lacks.
    pub(super) fn asked(&mut self, mut message: String) -> Result<(), Halt> {
        self.release_held()?;
        self.session.oracle.redactor.redact(&mut message);
        self.draft.append([format!("# not recorded: the answer to {}", Quoted(&message))])?;
        self.question = Some((self.draft.last_line(), message));
        Ok(())
    }

    pub(super) fn answered(&mut self, accepts: bool, text: Option<String>) -> Result<(), Halt> {
        let Some((line, message)) = self.question.take() else { return Ok(()) };
        let Some(action) = self.last.as_ref().map(|last| last.action.clone()) else {
            return self.unsupported("a dialog that no step opened".to_owned());
        };
        let text = text.map(|text| self.typed_in_prompt(&message, text));
        let answer = Answer { message: TextPattern::whole(&message), accepts, text };
        let step = print_step(&Step::Answer(answer));
        self.draft.replace(line, step.clone())?;
        self.amend(action)?;
        if let Some(last) = &mut self.last {
            last.answers.push((line, step));
            last.in_field = false;
        }
        Ok(())
    }

    fn typed_in_prompt(&mut self, message: &str, text: String) -> Value {
        let value = self.plain_value(text.clone());
        if matches!(value, Value::Variable(_)) || text.is_empty() || !is_secret_name(message) {
            return value;
        }
        let redactor = &mut self.session.oracle.redactor;
        let variable = fresh_variable(&self.draft.stem(), [message], redactor);
        redactor.set(&variable, &text);
        Value::Variable(variable)
    }
}
