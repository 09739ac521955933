//! Checks an `expect` against the snapshot, for as long as the app may still make it true.

use leet_locate::{Effect, Finder, Miss};
use leet_model::{
    Expectation, Patterns, Property, Quoted, StateWord, States, Step, Target, TextPattern, Widget,
    collapse, shorten,
};
use leet_run::Blame;

use super::{Hope, Replay, Setback};
use crate::Halt;

const LONGEST_SHOWN: usize = 200;

impl Replay<'_, '_> {
    /// Gives the step as it held.
    pub(super) fn expect(&mut self, step: &Step) -> Result<Step, Halt> {
        let evaluate = |replay: &Self, step: &Step| match step {
            Step::Expect(expectation) => replay.evaluate(expectation),
            _ => Ok(()),
        };
        let ((), done) = self.retry(|replay| replay.healing(step, evaluate))?;
        let sighting = self.sight(&done);
        if let Some(survey) = &mut self.session.oracle.survey {
            survey.note(self.line.number, &done, sighting.as_ref(), Effect::default());
        }
        Ok(done)
    }

    fn evaluate(&self, expectation: &Expectation) -> Result<(), Setback> {
        let snapshot = &self.session.oracle.snapshot;
        let target = expectation.target().map(|target| self.redacted(target)).unwrap_or_default();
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
                        .and_then(|base| base.resolve(text).ok())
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
            Property::Text(wanted) => {
                return self.compare(
                    &format!("the text of {target}"),
                    Some(&widget.text()),
                    wanted,
                );
            }
            Property::Value(_) if widget.is(States::SECRET) => {
                return Err(Setback::broken(
                    Hope::None,
                    format!("{target} holds a secret, and LEET never reads one"),
                ));
            }
            Property::Value(wanted) => {
                return self.compare(
                    &format!("the value of {target}"),
                    widget.value.as_deref(),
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
        if let TextPattern::Whole(text) = &mut wanted {
            self.session.oracle.redactor.redact(text);
        }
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
