//! What the tester does to a recording from the panel.

use std::ops::RangeInclusive;

use leet_locate::MapEntry;
use leet_model::{Input, Settled, States, Step};
use leet_run::{Edit, Entry, Note};
use leet_script::{Item, print_step};

use super::Recorder;
use crate::attend::{Refusal, serve};
use crate::survey::Sighting;
use crate::{Halt, News, Plan, Wish};

#[derive(Default)]
pub struct Editing {
    undoings: Vec<Undoing>,
    /// The draft's revision that the panel has.
    shown: usize,
    /// Whether the hand has acted during a pause.
    has_missed: bool,
    is_unsettled: bool,
}

/// An edit, and what the object map had for the line that it brings back.
type Change = (Edit, Option<MapEntry>);

pub struct Undoing {
    changes: Vec<Change>,
    /// The script's last line when it was done.
    last_line: usize,
}

impl Recorder<'_, '_> {
    pub(super) fn attend(&mut self) -> Result<(), Halt> {
        let Some(panel) = self.session.panel else { return Ok(()) };
        if !panel.is_paused() {
            self.end_pause()?;
        } else if std::mem::take(&mut self.editing.is_unsettled) {
            // No step waits for the app's answer, and the rules are to see it all the same.
            self.session.driver.settle(self.session.patience())?;
        }
        serve(panel, |wish| {
            let granted = self.grant(wish);
            // The panel has the new script by the time that it has its answer.
            self.show_script();
            granted
        })?;
        self.show_script();
        self.session.follow_picking()
    }

    fn show_script(&mut self) {
        let revision = self.draft.revision();
        let is_new = std::mem::replace(&mut self.editing.shown, revision) != revision;
        let Some(panel) = self.session.panel.filter(|_| is_new) else { return };
        let first = self.draft.first_step_line();
        let kept = self.plan.shown_lines().into_iter().filter(|(line, _)| *line < first);
        let lines = kept.chain((first..).zip(self.draft.steps().iter().cloned())).collect();
        panel.tell(News::Script { lines, editable_from: Some(first) });
    }

    /// Tells whether the recording is paused, and so makes no step of an input.
    pub(super) fn skips(&mut self, input: &Input) -> Result<bool, Halt> {
        if !self.session.panel.is_some_and(|panel| panel.is_paused()) {
            return self.end_pause().map(|()| false);
        }
        self.editing.is_unsettled = true;
        if !std::mem::replace(&mut self.editing.has_missed, true) {
            self.close_last()?;
        }
        // The run goes on being saved, so a secret must be known all the same.
        let (Input::Edit { widget, text } | Input::Paste { focus: Some(widget), text }) = input
        else {
            return Ok(true);
        };
        if self.session.oracle.snapshot.get(*widget).is_some_and(|field| field.is(States::SECRET)) {
            let variable = format!("UNRECORDED_{}_{}", widget.scope(), widget.serial());
            self.session.oracle.redactor.set(&variable, text);
            self.session.oracle.typing = Some(variable);
        }
        Ok(true)
    }

    fn end_pause(&mut self) -> Result<(), Halt> {
        if !std::mem::take(&mut self.editing.has_missed) {
            return Ok(());
        }
        (self.settled, self.session.oracle.typing) = (None, None);
        self.unsupported("what was done while the recording was paused".to_owned())
    }

    /// Ends the last step for good, so that no input amends it.
    fn close_last(&mut self) -> Result<(), Halt> {
        self.release_held()?;
        self.end_step(Settled::Overtaken)?;
        (self.last, self.before_last) = (None, None);
        Ok(())
    }

    fn grant(&mut self, wish: Wish) -> Result<(), Refusal> {
        if matches!(wish, Wish::Highlight { .. } | Wish::Pick(_) | Wish::Rules(_) | Wish::Vet(_)) {
            return self.session.grant(wish);
        }
        if self.question.is_some() {
            return Err(Refusal::Because("first answer the dialog in the app".to_owned()));
        }
        self.close_last()?;
        let line = self.draft.last_line() + 1;
        let edit = match wish {
            Wish::Edit(edit) => edit,
            Wish::Append(text) => Edit::Insert { line, text },
            Wish::Note(text) => Edit::Insert { line, text: print_step(&Step::Note(text)) },
            _ => return self.undo(),
        };
        let undoing = self.edit(self.with_answers(edit))?;
        self.editing.undoings.push(undoing);
        Ok(())
    }

    /// The lines of the step that a line belongs to, which include the answers to its dialogs.
    fn block_at(&self, line: usize) -> RangeInclusive<usize> {
        let is_answer = |line: &usize| {
            let text = line
                .checked_sub(self.draft.first_step_line())
                .and_then(|index| self.draft.steps().get(index));
            let script = text.and_then(|text| leet_script::parse(text).ok());
            script.is_some_and(|script| matches!(script.steps().next(), Some((_, Step::Answer(_)))))
        };
        let first = (0..=line).rev().find(|above| !is_answer(above)).unwrap_or(line);
        first..=(line + 1..).take_while(is_answer).last().unwrap_or(line)
    }

    /// The edits that do the same and keep each step with its answers.
    fn with_answers(&self, edit: Edit) -> Vec<Change> {
        let edits = match edit {
            Edit::Insert { line, text } if *self.block_at(line).start() < line => {
                vec![Edit::Insert { line: self.block_at(line).end() + 1, text }]
            }
            Edit::Remove { line } if *self.block_at(line).start() == line => {
                self.block_at(line).rev().map(|line| Edit::Remove { line }).collect()
            }
            Edit::Move { line, to } if to < line => {
                let own = self.block_at(line);
                let to = *self.block_at(to.min(own.start().saturating_sub(1))).start();
                own.zip(to..).map(|(line, to)| Edit::Move { line, to }).collect()
            }
            Edit::Move { line, to } => {
                let own = self.block_at(line);
                let (line, to) = (*own.start(), *self.block_at(to.max(own.end() + 1)).end());
                own.map(|_| Edit::Move { line, to }).collect()
            }
            _ => vec![edit],
        };
        edits.into_iter().map(|edit| (edit, None)).collect()
    }

    /// Takes back whichever came last: an edit, or a recorded step.
    fn undo(&mut self) -> Result<(), Refusal> {
        let line = self.draft.last_line();
        let changes = match self.editing.undoings.pop_if(|undoing| undoing.last_line == line) {
            Some(undoing) => undoing.changes,
            None if line < self.draft.first_step_line() => {
                return Err(Refusal::Because("there is nothing to undo".to_owned()));
            }
            None => self.with_answers(Edit::Remove { line: *self.block_at(line).start() }),
        };
        self.edit(changes).map(drop)
    }

    /// Makes all of them, or none.
    pub(super) fn edit(&mut self, mut changes: Vec<Change>) -> Result<Undoing, Refusal> {
        let (mut steps, mut made) = (self.draft.steps().to_vec(), Vec::new());
        for (edit, _) in &mut changes {
            let written = match edit {
                Edit::Insert { line, text } | Edit::Replace { line, text } => {
                    self.tidy(text)?.map(|step| (*line, step))
                }
                _ => None,
            };
            let inverse = edit.apply(&mut steps, self.draft.first_step_line());
            made.push((
                written,
                inverse.ok_or(Refusal::Because("that line cannot be edited".to_owned()))?,
            ));
        }
        // A secret that it names is given at the replay.
        let any_value = |_: &str| Some("?".to_owned());
        Plan::new(&self.plan.file, &self.draft.text_with(&steps), None, any_value).map_err(
            |problems| {
                Refusal::Because(
                    problems.first().map(|problem| problem.message.clone()).unwrap_or_default(),
                )
            },
        )?;
        self.draft.set_steps(steps)?;

        let (oracle, mut inverses) = (&mut self.session.oracle, Vec::new());
        for ((edit, restored), (written, inverse)) in changes.into_iter().zip(made) {
            let entry = self.survey.follow(&edit);
            self.pauses.follow(&edit);
            oracle.line = edit.follow(oracle.line).unwrap_or(oracle.line - 1);
            oracle.write(&Entry::Edited(edit))?;
            if let Some((line, step)) = written {
                let is_last = line == self.draft.last_line() && step.action().is_none();
                let target = step.target().filter(|_| is_last);
                let sighted = target.and_then(|target| Sighting::of(&oracle.snapshot, target));
                let entries =
                    [restored, entry.clone(), sighted.and_then(|seen| seen.entry_for(&step))];
                self.survey.keep_fitting(line, &step, entries.into_iter().flatten());
                if let Step::Note(text) = step {
                    oracle.write(&Entry::Note(Note { line, text }))?;
                }
            }
            inverses.insert(0, (inverse, entry));
        }
        self.draft.save_map(self.survey.stored(&oracle.redactor))?;
        Ok(Undoing { changes: inverses, last_line: self.draft.last_line() })
    }

    /// Takes known secrets out of a line that the tester has typed. Gives its step, unless it is a comment.
    fn tidy(&self, text: &mut String) -> Result<Option<Step>, Refusal> {
        *text = text.trim().to_owned();
        let script = leet_script::parse(text).map_err(|errors| {
            let said = errors.into_iter().take(1).flat_map(|error| {
                [error.message].into_iter().chain(error.help.map(|help| format!("help: {help}")))
            });
            Refusal::Because(said.collect::<Vec<_>>().join("\n"))
        })?;
        let redact = |text: &mut String| self.session.oracle.redactor.redact(text);
        let step = match &script.lines.iter().map(|line| &line.item).collect::<Vec<_>>()[..] {
            [Some(Item::Step(step))] => {
                let mut redacted = step.clone();
                redacted.map_texts(&redact);
                if let Step::Note(text) = &mut redacted {
                    redact(text);
                }
                if redacted != *step {
                    *text = print_step(&redacted);
                }
                Some(redacted)
            }
            [None] => None,
            _ => return Err(Refusal::Because("write one step, or a comment".to_owned())),
        };
        redact(text);
        Ok(step)
    }
}
