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
    /// The one that waits for a hand, and whether its answer is a step.
    open: Option<(Kind, bool)>,
    /// Whether the last one asked about leaving the page.
    is_leaving: bool,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// A tab takes its dialog along when it closes.
    pub fn forget(&mut self) {
        self.open = None;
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
    pub(crate) fn dialog_opened(&mut self, tab: usize, dialog: Dialog) {
        let is_leaving = dialog.r#type == Kind::BeforeUnload;
        let message =
            if is_leaving { Answer::LEAVING.to_owned() } else { collapse(&dialog.message) };
        self.dialogs.is_leaving = is_leaving;
        if self.is_recording {
            // What the browser's own buttons do is a step only once it has happened.
            let is_step = !is_leaving || self.tabs.all[tab].history.is_explained();
            self.dialogs.open = Some((dialog.r#type, is_step));
            if is_step {
                self.hand_did(Input::Asked(message));
            }
            return;
        }
        let (accept, text) =
            match self.dialogs.answers.pop_front_if(|next| next.message.matches(&message)) {
                Some(answer) => (answer.accepts, answer.text),
                // The step asked to leave.
                None if is_leaving => (true, None),
                // No answer is known to be safe but no.
                None => {
                    let message = Quoted(&shorten(&message, 500)).to_string();
                    self.fault = Some(DriverError::UnexpectedDialog(message));
                    (false, None)
                }
            };
        let text = if let Some(Value::Text(text)) = text { text } else { dialog.default_prompt };
        let reply = json!({ "accept": accept, "promptText": text });
        self.connection.send(
            Some(&self.tabs.all[tab].session),
            "Page.handleJavaScriptDialog",
            reply,
        );
    }

    pub(crate) fn dialog_closed(&mut self, tab: usize, Closed { result, user_input }: Closed) {
        let open = self.dialogs.open.take();
        if !result && self.dialogs.is_leaving {
            self.stay(tab);
        }
        if let Some((kind, true)) = open {
            let text = (result && kind == Kind::Prompt).then_some(user_input);
            self.hand_did(Input::Answer { accepts: result || kind == Kind::Alert, text });
        }
    }
}
