use std::ops::Range;
use std::path::Path;
use std::{fmt, io};

use leet_model::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who is at fault. The order is that of the exit codes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    App = 1,
    /// The user's options, script syntax or variables.
    Input = 2,
    /// The script no longer fits the app.
    Script = 3,
    /// LEET, or what it runs on.
    Surroundings = 4,
}

/// What ended a session or a command early: where, why, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub blame: Blame,
    pub message: String,
    pub place: Option<Box<Place>>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(blame: Blame, message: impl Into<String>) -> Self {
        Self { blame, message: message.into(), place: None, notes: Vec::new(), help: None }
    }

    pub fn cannot_write(blame: Blame, path: &Path, error: &io::Error) -> Self {
        Self::new(blame, format!("cannot write {}: {error}", path.display()))
    }

    pub fn cannot_save(error: io::Error) -> Self {
        Self::new(Blame::Surroundings, format!("cannot save the run: {error}"))
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Applies `change` to every text, keeping the span on what it marked.
    pub fn map_texts(&mut self, change: impl Fn(&mut String)) {
        [&mut self.message]
            .into_iter()
            .chain(&mut self.notes)
            .chain(&mut self.help)
            .for_each(&change);
        let Some(place) = &mut self.place else { return };
        let Range { start, end } = place.span;
        let mut parts = [0..start, start..end, end..place.text.len()]
            .map(|part| place.text.get(part).unwrap_or_default().to_owned());
        parts.iter_mut().for_each(&change);
        place.span = parts[0].len()..parts[0].len() + parts[1].len();
        place.text = parts.concat();
    }
}

/// As plain lines.
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        if let Some(place) = &self.place {
            write!(out, "\n{}:{}  {}", place.file, place.line, place.text.trim())?;
        }
        self.notes.iter().try_for_each(|note| write!(out, "\n{note}"))?;
        self.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}
