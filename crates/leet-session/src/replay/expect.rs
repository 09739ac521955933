//! Checks an `expect` against the snapshot, for as long as the app may still make it true.

use std::path::PathBuf;

use leet_locate::{Effect, Finder, Miss};
use leet_model::{
    Expectation, Patterns, Property, Quoted, Reading, StateWord, States, Step, Target, TextPattern,
    Widget, collapse, shorten,
};
use leet_run::Blame;

use super::{Hope, Replay, Setback};
use crate::Halt;

const LONGEST_SHOWN: usize = 200;
const LARGEST_READ: u64 = 100 << 20;

/// What an `expect` may read beside the snapshot.
#[derive(Default)]
struct Outside {
    clipboard: Option<String>,
    downloads: Vec<(String, PathBuf)>,
}

impl Replay<'_, '_> {
    /// Gives the step as it held.
    pub(super) fn expect(&mut self, step: &Step) -> Result<Step, Halt> {
        let ((), done) = self.retry(|replay| {
            let outside = replay.look_outside(step)?;
            replay.healing(step, |replay, step| match step {
                Step::Expect(expectation) => replay.evaluate(expectation, step.target(), &outside),
                _ => Ok(()),
            })
        })?;
        self.map(&done);
        Ok(done)
    }

    /// Takes down the widget of a step that has no effect.
    pub(super) fn map(&mut self, done: &Step) {
        let sighting = self.sight(done);
        if let Some(survey) = &mut self.session.oracle.survey {
            survey.note(self.line.number, done, sighting.as_ref(), Effect::default());
        }
    }

    /// Before an action: notes what the steps up to the next one expect to appear, however briefly.
    pub(super) fn look_out(&mut self) {
        let below = self.plan.below(self.line).map(|(_, step)| step);
        let awaited =
            below.take_while(|step| step.action().is_none()).filter_map(|step| match step {
                Step::Expect(Expectation::Appeared(target)) => Some((self.redacted(target), false)),
                _ => None,
            });
        self.session.oracle.glimpses = awaited.collect();
    }

    fn look_outside(&mut self, step: &Step) -> Result<Outside, Halt> {
        let (driver, mut outside) = (&mut self.session.driver, Outside::default());
        match step {
            Step::Expect(Expectation::Clipboard(_)) => outside.clipboard = driver.clipboard()?,
            Step::Expect(Expectation::Download(..)) => {
                outside.downloads = driver.downloads().unwrap_or_default()
            }
            _ => {}
        }
        Ok(outside)
    }

    fn downloaded(
        &self,
        name: &TextPattern,
        content: Option<&TextPattern>,
        files: &[(String, PathBuf)],
    ) -> Result<(), Setback> {
        let is_named = |(own, _): &&(String, PathBuf)| {
            self.compare("", Some(&self.mirrored(own)), name).is_ok()
        };
        let Some((own, path)) = files.iter().rfind(is_named) else {
            let names: Vec<_> = files.iter().map(|(own, _)| Quoted(own).to_string()).collect();
            let instead = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
            return Err(failed(format!(
                "expected the download {name}, but the last action saved {instead}"
            )));
        };
        let Some(content) = content else { return Ok(()) };
        let is_small = path.metadata().is_ok_and(|file| file.len() <= LARGEST_READ);
        let Some(bytes) = is_small.then(|| std::fs::read(path).ok()).flatten() else {
            let message = format!("LEET reads a download of up to {} MB", LARGEST_READ >> 20);
            return Err(Setback::broken(Hope::None, message));
        };
        let text = self.mirrored(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
        self.compare(&format!("the text of {}", Quoted(own)), Some(&text), content)
    }

    /// Text from the app that has not come through the mirror.
    fn mirrored(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.session.oracle.redactor.redact(&mut text);
        text
    }

    fn evaluate(
        &self,
        expectation: &Expectation,
        target: Option<&Target>,
        outside: &Outside,
    ) -> Result<(), Setback> {
        let snapshot = &self.session.oracle.snapshot;
        let target = target.map(|target| self.redacted(target)).unwrap_or_default();
        let finder = Finder::new(snapshot);
        // That the widget is missing is what the step checks. That its scope is, is not.
        let missed = |miss: Miss| {
            let blame =
                if miss == (Miss::Nothing { depth: 0 }) { Blame::App } else { Blame::Script };
            Self::missed(blame, target.clone(), miss)
        };
        match expectation {
            Expectation::Present(_) => finder.one(&target).map(drop).map_err(missed),
            Expectation::Absent(_) => match finder.all(&target).map_err(missed)?.len() {
                0 => self.refute_absence(&target),
                1 => Err(failed(format!("expected no {target}, but there is one"))),
                count => Err(failed(format!("expected no {target}, but there are {count}"))),
            },
            Expectation::Count(_, wanted) => match finder.all(&target).map_err(missed)?.len() {
                0 if *wanted == 0 => self.refute_absence(&target),
                count if count == *wanted => Ok(()),
                count => Err(failed(format!("expected {wanted} of {target}, but found {count}"))),
            },
            Expectation::Has(_, property) => {
                self.has(finder.one(&target).map_err(missed)?, &target, property)
            }
            Expectation::Appeared(_) => {
                let is_seen = self.session.oracle.glimpses.contains(&(target.clone(), true))
                    || finder.all(&target).is_ok_and(|all| !all.is_empty());
                is_seen
                    .then_some(())
                    .ok_or_else(|| failed(format!("expected {target} to appear, but it never did")))
            }
            Expectation::Clipboard(wanted) => {
                let text = outside.clipboard.as_deref().map(|text| self.mirrored(text));
                self.compare("the clipboard's text", text.as_deref(), wanted)
            }
            Expectation::Download(name, content) => {
                self.downloaded(name, content.as_ref(), &outside.downloads)
            }
            Expectation::Title(wanted) => self.compare("the title", snapshot.title(), wanted),
            Expectation::Address(wanted) => {
                let whole = snapshot.address();
                let relative = whole.map(|whole| self.plan.relative(whole));
                // A browser escapes an address, so the script's must be put in that form too.
                let escaped = match wanted {
                    TextPattern::Whole(text) => self
                        .plan
                        .base
                        .as_ref()
                        .and_then(|base| {
                            base.resolve(&self.session.oracle.redactor.reveal(text)).ok()
                        })
                        .map(TextPattern::Whole),
                    TextPattern::Regex { .. } => None,
                };
                self.compare("the address", whole, escaped.as_ref().unwrap_or(wanted))
                    .or_else(|_| self.compare("the address", relative.as_deref(), wanted))
            }
        }
    }

    fn has(&self, widget: Widget<'_>, target: &Target, property: &Property) -> Result<(), Setback> {
        let (word, wanted) = match property {
            Property::Reads(Reading::Value | Reading::Selection, _)
                if widget.is(States::SECRET) =>
            {
                let message = format!("{target} holds a secret, and LEET never reads one");
                return Err(Setback::broken(Hope::None, message));
            }
            // To the tools that selectors come from, a list's value is what its form sends.
            Property::Reads(Reading::Value, wanted)
                if target.is_element() && widget.can(Patterns::SELECTION) =>
            {
                let chosen = widget.subtree().find(|option| option.is(States::SELECTED));
                let value = chosen.map(super::command::value_of).unwrap_or_default();
                return self.compare(&format!("the value of {target}"), Some(&value), wanted);
            }
            Property::Reads(what, wanted) => {
                return self.compare(
                    &format!("the {what} of {target}"),
                    widget.reading(*what).as_deref(),
                    wanted,
                );
            }
            Property::Is(word) => (*word, true),
            Property::IsNot(word) => (*word, false),
        };
        match state(widget, word) {
            Some(actual) if actual == wanted => Ok(()),
            Some(false) => Err(failed(format!("expected {target} to be {word}, but it is not"))),
            Some(true) => Err(failed(format!("expected {target} not to be {word}, but it is"))),
            None => Err(Setback::broken(
                Hope::Timers,
                format!("the platform cannot tell whether {target} is {word}"),
            )),
        }
    }

    fn compare(
        &self,
        what: &str,
        actual: Option<&str>,
        wanted: &TextPattern,
    ) -> Result<(), Setback> {
        let Some(actual) = actual.map(collapse) else {
            return Err(Setback::broken(Hope::Timers, format!("the platform cannot tell {what}")));
        };
        let mut wanted = wanted.clone();
        wanted.map_text(&|text| self.session.oracle.redactor.as_mirrored(text));
        if wanted.matches(&actual) {
            return Ok(());
        }
        let verb = if matches!(wanted, TextPattern::Whole(_)) { "be" } else { "match" };
        Err(failed(format!(
            "expected {what} to {verb} {wanted}, but it is {}",
            Quoted(&shorten(&actual, LONGEST_SHOWN))
        )))
    }
}

fn failed(message: String) -> Setback {
    Setback::new(Hope::Timeout, |replay| {
        leet_run::Problem::new(Blame::App, message)
            .at(replay.plan.place(replay.line, &replay.line.span))
    })
}

/// `None` where the widget has no such state, so that "not checked" never holds of a heading.
fn state(widget: Widget<'_>, word: StateWord) -> Option<bool> {
    let given = |pattern, holds: bool| widget.can(pattern).then_some(holds);
    match word {
        StateWord::Checked => given(Patterns::TOGGLE, widget.is(States::CHECKED)),
        StateWord::Unchecked => {
            given(Patterns::TOGGLE, !widget.states.intersects(States::CHECKED | States::MIXED))
        }
        StateWord::Expanded => given(Patterns::EXPAND_COLLAPSE, widget.is(States::EXPANDED)),
        StateWord::Collapsed => given(Patterns::EXPAND_COLLAPSE, !widget.is(States::EXPANDED)),
        StateWord::Enabled => Some(widget.is(States::ENABLED)),
        StateWord::Disabled => Some(!widget.is(States::ENABLED)),
        StateWord::Focused => Some(widget.is(States::FOCUSED)),
        StateWord::Invalid => Some(widget.is(States::INVALID)),
        StateWord::Pressed => Some(widget.is(States::PRESSED)),
        StateWord::Readonly => Some(widget.is(States::READONLY)),
        StateWord::Required => Some(widget.is(States::REQUIRED)),
        StateWord::Selected => Some(widget.is(States::SELECTED)),
    }
}
