//! Writes a script as a test in another language.

mod playwright;
mod rust;

use std::path::Path;

use leet_model::{Quoted, Step, Value};

pub use self::playwright::to_playwright;
pub use self::rust::to_rust;
use crate::{Item, Line, Omission, Script};

pub struct Source<'a> {
    pub name: &'a str,
    pub script: &'a Script,
    /// Its steps, with each call replaced by those of its procedure.
    pub program: &'a [Line],
    /// The way from where the test runs to a file that a line names.
    pub path: &'a dyn Fn(&Line, &str) -> std::path::PathBuf,
}

#[derive(Default)]
pub struct Exported {
    pub text: String,
    pub omissions: Vec<Omission>,
}

/// What a test's body is made of.
enum Piece {
    Blank,
    Comment(String),
    /// A step and the answers to its dialogs, by their line.
    Steps(usize, Vec<Step>),
}

impl Source<'_> {
    fn settings(&self) -> impl Iterator<Item = (&Line, &Item)> {
        self.script.items().filter(|(_, item)| item.is_setting())
    }

    fn body(&self) -> Vec<Piece> {
        let is_head =
            |line: &Line| line.item.as_ref().is_some_and(|item| !matches!(item, Item::Step(_)));
        let start = self.script.lines.iter().rposition(is_head).map_or(0, |last| last + 1);
        let tags = self.script.items().filter(|(_, item)| matches!(item, Item::Tags(_)));
        let mut pieces =
            Vec::from_iter(tags.map(|(_, tags)| Piece::Comment(crate::print_item(tags))));
        let mut program = self.program.iter().peekable();
        let mut last_steps = None;
        for line in &self.script.lines[start..] {
            let comment =
                line.comment.clone().map(|span| line.text[span].trim_start_matches('#').trim());
            let call = matches!(line.item, Some(Item::Step(Step::Call(..))))
                .then(|| &line.text[line.span.clone()]);
            let words = comment.into_iter().chain(call);
            pieces
                .extend(words.map(|words| Piece::Comment(words.replace(Quoted::must_escape, " "))));
            if line.text.trim().is_empty() && !matches!(pieces.last(), None | Some(Piece::Blank)) {
                pieces.push(Piece::Blank);
            }
            while let Some(own @ Line { item: Some(Item::Step(step)), .. }) =
                program.next_if(|own| own.number == line.number)
            {
                let mut step = step.clone();
                for file in step.action_mut().map(|action| action.files_mut()).unwrap_or_default() {
                    *file = Value::text((self.path)(own, &file.marked()).display());
                }
                match (&step, last_steps.and_then(|at| pieces.get_mut(at))) {
                    (Step::Answer(_), Some(Piece::Steps(_, steps))) => steps.push(step),
                    _ => {
                        last_steps = Some(pieces.len());
                        pieces.push(Piece::Steps(line.number, vec![step]));
                    }
                }
            }
        }
        pieces.pop_if(|last| matches!(last, Piece::Blank));
        pieces
    }

    fn home(&self, line: &Line, folder: &str) -> String {
        Path::new(".").join((self.path)(line, folder)).to_string_lossy().into_owned()
    }
}
