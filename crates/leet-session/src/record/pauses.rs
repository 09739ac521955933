//! An editor joins quick edits for undoing. So once something is undone, the hand's pauses between keys become steps.

use std::time::Duration;

use leet_model::{Action, Handle, Key, Modifiers, Step, Value};
use leet_run::Edit;
use leet_script::print_step;

use super::Recorder;
use crate::Halt;
use crate::attend::Refusal;

/// The range in which common editors draw the line.
const SHORTEST: Duration = Duration::from_millis(500);
const LONGEST: Duration = Duration::from_millis(1500);
const UNDO: [&str; 4] = ["undo", "rückgängig", "annuler", "deshacer"];

/// By line, how long the hand waited before it.
#[derive(Default)]
pub struct Pauses(Vec<(usize, Duration)>);

impl Pauses {
    pub fn follow(&mut self, edit: &Edit) {
        self.0.retain_mut(|(line, _)| edit.follow(*line).map(|new| *line = new).is_some());
    }
}

fn is_keyed(action: &Action) -> bool {
    matches!(action, Action::Press(_) | Action::Write(_) | Action::Paste(_))
}

impl Recorder<'_, '_> {
    /// Of a step that is about to be added.
    pub(super) fn note_pause(
        &mut self,
        action: &Action,
        widget: Option<Handle>,
    ) -> Result<(), Halt> {
        if self.undoes(action, widget) {
            return self.write_pauses();
        }
        let last = self.last.as_ref().filter(|last| is_keyed(&last.action) && is_keyed(action));
        let pause = last.map(|last| last.changed.elapsed()).filter(|pause| *pause > SHORTEST);
        if let Some(pause) = pause.filter(|_| self.session.oracle.is_in_editor()) {
            self.pauses.0.push((self.draft.last_line() + 1, pause.min(LONGEST)));
        }
        Ok(())
    }

    fn undoes(&self, action: &Action, widget: Option<Handle>) -> bool {
        if let Action::Press(chord) = action {
            return chord.key == Key::Character('z')
                && chord.modifiers.intersects(Modifiers::CONTROL | Modifiers::META);
        }
        let widget = widget.and_then(|widget| self.session.oracle.snapshot.get(widget));
        let name = widget.and_then(|widget| Some(widget.given_name()?.to_lowercase()));
        name.is_some_and(|name| UNDO.iter().any(|word| name.starts_with(word)))
    }

    fn write_pauses(&mut self) -> Result<(), Halt> {
        while let Some((line, pause)) = self.pauses.0.pop() {
            let seconds = Value::text((pause.as_secs_f64() * 10.0).ceil() / 10.0);
            let text = print_step(&Step::Do(Action::Pause(seconds)));
            if let Err(Refusal::Halt(halt)) = self.edit(vec![(Edit::Insert { line, text }, None)]) {
                return Err(halt);
            }
        }
        Ok(())
    }
}
