//! The commands that check or wait for something, and those for dialogs.

use leet_model::{Expectation, Property, Reading, StateWord, Target, TextPattern, Value};

use super::{Command, Converter, locator};
use crate::import::draft::{Carried, css_text, element};

const CONTROL_FLOW: [&str; 9] =
    ["if", "elseIf", "else", "end", "while", "do", "repeatIf", "times", "forEach"];

impl Converter<'_> {
    pub(super) fn check(&mut self, command: &Command) -> Carried {
        let Command { command: name, target, value, .. } = command;
        let Some(what) =
            ["assert", "verify", "waitFor"].iter().find_map(|verb| name.strip_prefix(verb))
        else {
            return self.dialog(command);
        };
        if what == "Value" && matches!(self.typed(command, value), Value::Variable(_)) {
            return Err("reads a password, which LEET never does".to_owned());
        }
        let widget = || self.element(target);
        let visible = || widget().map(|widget| Target { is_visible: true, ..widget });
        let is = |state| widget().map(|widget| Expectation::Has(widget, Property::Is(state)));
        let reads = |reading| {
            widget().map(|widget| {
                Expectation::Has(widget, Property::Reads(reading, TextPattern::whole(value)))
            })
        };
        let chosen = || {
            widget().map(|list| {
                element([format!("option[value={}]:checked", css_text(value))]).within(Some(list))
            })
        };
        let expectation = match what {
            "Text" => reads(Reading::Text)?,

            "Value" | "SelectedLabel" => return self.value(command),
            "SelectedValue" => Expectation::Present(chosen()?),
            "NotSelectedValue" => Expectation::Absent(chosen()?),
            "Checked" => is(StateWord::Checked)?,
            "NotChecked" => is(StateWord::Unchecked)?,
            "Editable" | "ElementEditable" => {
                let (enabled, widget) = (is(StateWord::Enabled)?, widget()?);
                self.draft.expect(enabled)?;
                Expectation::Has(widget, Property::IsNot(StateWord::Readonly))
            }
            "NotEditable" | "ElementNotEditable" => {
                let mut field = widget()?;
                field.selectors[0] = match field.selectors[0].strip_prefix("xpath/") {
                    Some(path) => format!("xpath/({path})[1][@disabled or @readonly]"),
                    None => format!(":is({}):is(:disabled, [readonly])", field.selectors[0]),
                };
                Expectation::Present(field)
            }
            "ElementPresent" => Expectation::Present(widget()?),
            "ElementNotPresent" => Expectation::Absent(widget()?),
            "ElementVisible" => Expectation::Present(visible()?),
            "ElementNotVisible" => Expectation::Absent(visible()?),
            "Title" => Expectation::Title(TextPattern::whole(target)),
            "Alert" | "Confirmation" | "Prompt" => {
                self.dialog = Some(TextPattern::whole(target));
                return if what == "Alert" { self.answer(true, None) } else { Ok(()) };
            }
            "" if self.variables.get(target) == Some(value) => {
                return self.draft.comment(&format!("{target} is as it was stored."));
            }
            "" => return Err("checks a variable".to_owned()),
            _ => return Err("checks what `expect` cannot".to_owned()),
        };
        self.draft.expect(expectation)
    }

    fn value(&mut self, Command { command, target, value, .. }: &Command) -> Carried {
        let widget = self.element(target)?;
        self.draft.expect(match command.ends_with("Label") {
            true => Expectation::Has(
                locator::option(&format!("label={value}"), widget),
                Property::Is(StateWord::Selected),
            ),
            false => {
                Expectation::Has(widget, Property::Reads(Reading::Value, TextPattern::whole(value)))
            }
        })
    }

    fn dialog(&mut self, Command { command, target, .. }: &Command) -> Carried {
        match command.as_str() {
            "acceptAlert" if self.dialog.is_none() => Ok(()),
            "acceptAlert" | "acceptConfirmation" | "webdriverChooseOkOnVisibleConfirmation" => {
                self.answer(true, None)
            }
            "dismissConfirmation"
            | "dismissPrompt"
            | "webdriverChooseCancelOnVisibleConfirmation"
            | "webdriverChooseCancelOnVisiblePrompt" => self.answer(false, None),
            "answerPrompt" | "webdriverAnswerOnVisiblePrompt" => {
                let question = self.dialog.as_ref().map(TextPattern::to_string);
                let text = self.draft.typed(target, question.as_deref());
                self.answer(true, Some(text))
            }
            // Each is recorded together with one of the above, which says the same.
            "answerOnNextPrompt"
            | "chooseCancelOnNextConfirmation"
            | "chooseCancelOnNextPrompt"
            | "chooseOkOnNextConfirmation" => Ok(()),
            name if CONTROL_FLOW.contains(&name) => {
                Err("is control flow, which scripts lack; keep one branch, or use `maybe`"
                    .to_owned())
            }
            name if name.ends_with("Script") => Err("runs JavaScript".to_owned()),
            _ => Err("has no counterpart".to_owned()),
        }
    }
}
