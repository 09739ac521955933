//! What the tester does to a recording from the panel.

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

struct Undoing {
    edit: Edit,
    /// What the object map had for the line that it brings back.
    entry: Option<MapEntry>,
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
        if matches!(wish, Wish::Highlight { .. } | Wish::Pick(_) | Wish::Rules(_)) {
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
        let undoing = self.edit(edit, None)?;
        self.editing.undoings.push(undoing);
        Ok(())
    }

    /// Takes back whichever came last: an edit, or a recorded step.
    fn undo(&mut self) -> Result<(), Refusal> {
        let line = self.draft.last_line();
        match self.editing.undoings.pop_if(|undoing| undoing.last_line == line) {
            Some(Undoing { edit, entry, .. }) => self.edit(edit, entry).map(drop),
            None if line < self.draft.first_step_line() => {
                Err(Refusal::Because("there is nothing to undo".to_owned()))
            }
            None => self.edit(Edit::Remove { line }, None).map(drop),
        }
    }

    /// `restored` is the map's entry for the line that it writes.
    fn edit(&mut self, mut edit: Edit, restored: Option<MapEntry>) -> Result<Undoing, Refusal> {
        let written = match &mut edit {
            Edit::Insert { line, text } | Edit::Replace { line, text } => {
                self.tidy(text)?.map(|step| (*line, step))
            }
            _ => None,
        };
        let mut steps = self.draft.steps().to_vec();
        let inverse = edit.apply(&mut steps, self.draft.first_step_line());
        let inverse = inverse.ok_or(Refusal::Because("that line cannot be edited".to_owned()))?;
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

        let oracle = &mut self.session.oracle;
        let entry = self.survey.follow(&edit);
        oracle.line = edit.follow(oracle.line).unwrap_or(oracle.line - 1);
        oracle.write(&Entry::Edited(edit))?;
        if let Some((line, step)) = written {
            let is_last = line == self.draft.last_line() && step.action().is_none();
            let target = step.target().filter(|_| is_last);
            let sighted = target.and_then(|target| Sighting::of(&oracle.snapshot, target));
            let entries = [restored, entry.clone(), sighted.and_then(|seen| seen.entry_for(&step))];
            self.survey.keep_fitting(line, &step, entries.into_iter().flatten());
            if let Step::Note(text) = step {
                oracle.write(&Entry::Note(Note { line, text }))?;
            }
        }
        self.draft.save_map(self.survey.stored(&oracle.redactor))?;
        Ok(Undoing { edit: inverse, entry, last_line: self.draft.last_line() })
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
