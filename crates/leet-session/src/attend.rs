//! What a session does for the panel, between its steps.

use std::time::Duration;

use leet_model::{Handle, Input};
use leet_rules::RuleBase;
use leet_run::{Edit, Entry, Note};
use serde::Deserialize;

use crate::{Halt, Session};

const WHILE_PAUSED: Duration = Duration::from_millis(30);

/// The tester's window on a session.
pub trait Panel {
    /// Passes on what the tester has asked for since the last call. An error is the reason for refusing it.
    fn serve(&self, grant: &mut dyn FnMut(Wish) -> Result<(), String>);

    fn is_paused(&self) -> bool;

    fn tell(&self, news: News);
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wish {
    Edit(Edit),
    /// Puts a line at the script's end.
    Append(String),
    Undo,
    Note(String),
    Highlight {
        subject: Option<Subject>,
        scroll: bool,
    },
    Pick(bool),
    /// Is refused if a text that is to be saved holds a secret.
    #[serde(skip)]
    Vet(String),
    /// Applies these in place of the session's, to the steps so far as well.
    #[serde(skip)]
    Rules(&'static RuleBase),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Finding(usize),
    Widget(Handle),
}

pub enum News {
    /// The script's steps and comments by line, and the first line that may be edited, if any.
    Script {
        lines: Vec<(usize, String)>,
        editable_from: Option<usize>,
    },
    /// A replay has come to this line, or to its end.
    Next(Option<usize>),
    /// It ends for this reason.
    Trouble(String),
    Picked(Option<Handle>),
}

/// Why a wish is not granted.
pub(crate) enum Refusal {
    Because(String),
    Halt(Halt),
}

impl<T: Into<Halt>> From<T> for Refusal {
    fn from(halt: T) -> Self {
        Self::Halt(halt.into())
    }
}

/// Lets `grant` have each wish, until one ends the session.
pub(crate) fn serve(
    panel: &dyn Panel,
    mut grant: impl FnMut(Wish) -> Result<(), Refusal>,
) -> Result<(), Halt> {
    let mut result = Ok(());
    panel.serve(&mut |wish| match result.is_ok().then(|| grant(wish)) {
        Some(Ok(())) => Ok(()),
        Some(Err(Refusal::Because(reason))) => Err(reason),
        ended => {
            if let Some(Err(Refusal::Halt(halt))) = ended {
                result = Err(halt);
            }
            Err("the session has ended".to_owned())
        }
    });
    result
}

impl Session<'_> {
    /// Serves the panel before a replay's line or at its end, for as long as that is paused.
    pub(crate) fn hold(&mut self, next: Option<usize>) -> Result<(), Halt> {
        let Some(panel) = self.panel else { return Ok(()) };
        panel.tell(News::Next(next));
        loop {
            serve(panel, |wish| self.grant(wish))?;
            self.follow_picking()?;
            if !panel.is_paused() {
                break;
            }
            self.driver.listen(WHILE_PAUSED)?;
            self.catch_up()?;
        }
        self.end_picking(None)
    }

    /// Grants the wishes that leave the script alone.
    pub(crate) fn grant(&mut self, wish: Wish) -> Result<(), Refusal> {
        let refuse = |reason: &str| Err(Refusal::Because(reason.to_owned()));
        match wish {
            Wish::Edit(_) | Wish::Append(_) | Wish::Undo => {
                refuse("a replay never edits its script")
            }
            Wish::Note(mut text) => {
                self.oracle.redactor.redact(&mut text);
                Ok(self.oracle.write(&Entry::Note(Note { line: self.oracle.line, text }))?)
            }
            Wish::Highlight { subject, scroll } => {
                let widget = subject.as_ref().and_then(|subject| match subject {
                    Subject::Finding(number) => self.oracle.culprits.get(number).copied(),
                    Subject::Widget(widget) => Some(*widget),
                });
                let widget = widget.filter(|widget| self.oracle.snapshot.get(*widget).is_some());
                self.driver.view().map_or(Ok(()), |view| view.highlight(widget, scroll))?;
                match (subject, widget) {
                    (Some(_), None) => refuse("that widget is not in the app now"),
                    _ => Ok(()),
                }
            }
            Wish::Vet(text) if self.oracle.redactor.finds(&text) => {
                refuse("that holds a secret, which is saved nowhere")
            }
            Wish::Vet(_) => Ok(()),
            Wish::Pick(true) => {
                self.is_picking = true;
                Ok(self.driver.view().map_or(Ok(()), |view| view.pick(true))?)
            }
            Wish::Pick(false) => Ok(self.end_picking(None)?),
            Wish::Rules(rules) => {
                self.oracle.adopt(rules)?.map_err(|fault| Refusal::Because(fault.to_string()))?;
                Ok(self.take_screenshot(false)?)
            }
        }
    }

    pub(crate) fn follow_picking(&mut self) -> Result<(), Halt> {
        match self.oracle.picking.take().filter(|_| self.is_picking) {
            Some(Input::Pointed(widget)) => {
                Ok(self.driver.view().map_or(Ok(()), |view| view.highlight(Some(widget), false))?)
            }
            Some(Input::Picked(widget)) => self.end_picking(widget),
            _ => Ok(()),
        }
    }

    fn end_picking(&mut self, picked: Option<Handle>) -> Result<(), Halt> {
        let Some(view) = self.driver.view() else { return Ok(()) };
        if std::mem::take(&mut self.is_picking) {
            view.pick(false)?;
            self.panel.iter().for_each(|panel| panel.tell(News::Picked(picked)));
        }
        Ok(view.highlight(None, false)?)
    }
}
