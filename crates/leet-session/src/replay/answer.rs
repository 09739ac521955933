//! A dialog stops the page until it is answered, so the driver gets the answers before the action that opens it.

use leet_model::{Answer, TextPattern, Value};

use super::{Hope, Replay, Setback};
use crate::Halt;

impl Replay<'_, '_> {
    pub(super) fn give_answers(&mut self) {
        let redactor = &self.session.oracle.redactor;
        let revealed = self.plan.answers_to(self.line).map(|answer| Answer {
            message: match &answer.message {
                TextPattern::Whole(message) => TextPattern::whole(&redactor.reveal(message)),
                pattern => pattern.clone(),
            },
            text: answer.text.as_ref().map(|text| Value::Text(redactor.text_of(text))),
            accepts: answer.accepts,
        });
        if let Some(answers) = self.session.driver.answers() {
            *answers = revealed.collect();
        }
    }

    /// Waits until the driver has given this line's answer.
    pub(super) fn await_answer(&mut self, answer: &Answer) -> Result<(), Halt> {
        let later = self.plan.answers_to(self.line).count();
        self.retry(|replay| {
            let is_given = replay.session.driver.answers().is_some_and(|left| left.len() <= later);
            let message = || format!("no dialog said {}", answer.message);
            Ok(is_given.then_some(()).ok_or_else(|| Setback::broken(Hope::Timeout, message())))
        })
    }
}
