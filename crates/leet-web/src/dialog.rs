//! `alert`, `confirm`, `prompt` and the prompt on leaving: answers them in a replay, and hears a hand's answer.

use std::collections::VecDeque;

use leet_model::{Answer, DriverError, Input, Quoted, Value, collapse, shorten};
use serde::Deserialize;
use serde_json::json;

use crate::WebDriver;

#[derive(Default)]
pub struct Dialogs {
    /// What a replay is to answer, in order.
    pub answers: VecDeque<Answer>,
    /// The one that waits for a hand.
    open: Option<Kind>,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    r#type: Kind,
    message: String,
    #[serde(default)]
    default_prompt: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Closed {
    result: bool,
    user_input: String,
}

impl WebDriver {
    pub(crate) fn dialog_opened(&mut self, dialog: Dialog) {
        let message = collapse(&dialog.message);
        if self.is_recording {
            self.dialogs.open = Some(dialog.r#type);
            if dialog.r#type != Kind::BeforeUnload {
                self.hand_did(Input::Asked(message));
            }
            return;
        }
        let (accept, text) = match dialog.r#type {
            // The step asked to leave.
            Kind::BeforeUnload => (true, None),
            _ => match self.dialogs.answers.pop_front_if(|next| next.message.matches(&message)) {
                Some(answer) => (answer.accepts, answer.text),
                // No answer is known to be safe but no.
                None => {
                    let message = Quoted(&shorten(&message, 500)).to_string();
                    self.fault = Some(DriverError::UnexpectedDialog(message));
                    (false, None)
                }
            },
        };
        let text = if let Some(Value::Text(text)) = text { text } else { dialog.default_prompt };
        self.post("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }));
    }

    pub(crate) fn dialog_closed(&mut self, Closed { result, user_input }: Closed) {
        let Some(kind) = self.dialogs.open.take() else { return };
        self.hand_did(match kind {
            Kind::BeforeUnload if result => return,
            Kind::BeforeUnload => {
                Input::Unsupported("staying on a page that asked whether to leave".to_owned())
            }
            _ => Input::Answer {
                accepts: result || kind == Kind::Alert,
                text: (result && kind == Kind::Prompt).then_some(user_input),
            },
        });
    }
}
