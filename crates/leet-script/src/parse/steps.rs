use leet_model::{
    Action, Answer, Destination, Expectation, Manner, NamedKey, Offset, Property, Reading,
    Remember, Shape, Side, StateWord, Step, TextPattern,
};
use strum::{IntoEnumIterator, VariantNames};

use super::cursor::Parser;
use crate::tokens::{Mistake, Token};

const OTHER_STEPS: [&str; 9] =
    ["maybe", "accept", "dismiss", "expect", "remember", "save-login", "call", "note", "todo"];
const SETTINGS: [&str; 16] = [
    "format",
    "tags",
    "app",
    "viewport",
    "screen",
    "locale",
    "timezone",
    "env",
    "home",
    "device",
    "header",
    "authenticate",
    "login",
    "use",
    "procedure",
    "end",
];

impl Parser<'_> {
    pub fn step(&mut self) -> Result<Step, Mistake> {
        let accepts = self.eat("accept");
        Ok(if accepts || self.eat("dismiss") {
            let example = r#"accept "Your name?" with "Ada""#;
            let message = self.pattern(example)?;
            let text = (accepts && self.eat("with")).then(|| self.value("what to type", example));
            Step::Answer(Answer { message, accepts, text: text.transpose()? })
        } else if self.eat("note") {
            Step::Note(self.text("the note", r#"note "The total flickered""#)?)
        } else if self.eat("todo") {
            Step::Todo(self.text("what is left to do", r#"todo "Check the total""#)?)
        } else if self.eat("expect") {
            Step::Expect(self.expectation()?)
        } else if self.eat("remember") {
            Step::Remember(self.remember()?)
        } else if self.eat("save-login") {
            Step::SaveLogin(self.login_name(r#"save-login "admin""#)?)
        } else if self.eat("call") {
            let example = r#"call log-in "ada", $SHOP_PASSWORD"#;
            let name = self.procedure_name(example)?;
            let arguments = self.peek().is_some().then(|| self.value_list("a value", example));
            Step::Call(name, arguments.transpose()?.unwrap_or_default())
        } else if self.eat("maybe") {
            Step::Maybe(self.optional_action()?)
        } else {
            Step::Do(self.action()?)
        })
    }

    fn optional_action(&mut self) -> Result<Action, Mistake> {
        let misplaced = self.expected("a step with a target", r#"maybe click button "Accept""#);
        if OTHER_STEPS.into_iter().chain(SETTINGS).any(|keyword| self.eat(keyword)) {
            return Err(misplaced);
        }
        Some(self.action()?).filter(|action| action.target().is_some()).ok_or(misplaced)
    }

    fn action(&mut self) -> Result<Action, Mistake> {
        let Some((verb, shape)) = self.take_word(|word| Some((word.to_owned(), Shape::of(word)?)))
        else {
            let steps = || Action::VARIANTS.iter().copied().chain(OTHER_STEPS);
            let help = format!("a step starts with {}", steps().collect::<Vec<_>>().join(", "));
            return Err(self.unknown("step", steps().chain(SETTINGS).map(str::to_owned), &help));
        };
        let example = |rest| format!("{verb} {rest}");
        Ok(match shape {
            Shape::Bare(make) => make(),
            Shape::With(make, (what, rest)) => make(self.value(what, &example(rest))?),
            Shape::On(make) => make(self.target()?),
            Shape::OnWith(make, (what, rest)) => {
                make(self.target_before_value()?, self.value(what, &example(rest))?)
            }
            Shape::OnWithSeveral(make, (what, rest)) => {
                make(self.target_before_value()?, self.value_list(what, &example(rest))?)
            }
            Shape::Pointed(make) => make(self.target()?, self.manner()?),
            Shape::PointedWith(make, (what, rest)) => {
                let is_manner = |pair: &[(Token, _)]| match pair {
                    [(Token::Word(before), _), _] if before == "with" => false,
                    [_, (Token::Word(word), _)] => word == "at" || word == "holding",
                    _ => false,
                };
                let end = self
                    .tokens
                    .windows(2)
                    .position(is_manner)
                    .map_or(self.tokens.len(), |at| at + 1);
                let target = self.before(end.max(self.at), Self::target_before_value)?;
                make(target, self.value(what, &example(rest))?, self.manner()?)
            }
            Shape::Drag => self.drag()?,
            Shape::Press => {
                let chord = self.text("a key", r#"press "Control+Enter""#)?;
                Action::Press(chord.parse().map_err(|error| {
                    let names: Vec<_> = NamedKey::iter().map(|key| key.to_string()).collect();
                    let help = format!("a key is one character, F1 to F24, {}", names.join(", "));
                    Mistake::new(self.previous(), format!("{error}"), help)
                })?)
            }
        })
    }

    fn drag(&mut self) -> Result<Action, Mistake> {
        let (target, at) = (self.target()?, self.offset_after("at")?);
        let destination = match self.offset_after("by")? {
            Some(distance) => Destination::By(distance),
            None if self.eat("to") => {
                Destination::On(self.second_target()?, self.offset_after("at")?)
            }
            None if self.eat("before") => Destination::Beside(Side::Before, self.second_target()?),
            None if self.eat("after") => Destination::Beside(Side::After, self.second_target()?),
            None => {
                let example = r#"drag listitem "Milk" to list "Done", or drag separator by 80,0"#;
                return Err(self.expected("`to`, `before`, `after` or `by`", example));
            }
        };
        let held = self.manner_at(None)?.held;
        Ok(Action::Drag(target, destination, Manner { at, held }))
    }

    /// Its place is not among those of the step's own target.
    fn second_target(&mut self) -> Result<leet_model::Target, Mistake> {
        let own = std::mem::take(&mut self.targets);
        let second = self.target();
        let spans = std::mem::replace(&mut self.targets, own);
        self.values
            .extend(spans.first().zip(spans.last()).map(|(first, last)| first.start..last.end));
        second
    }

    fn offset_after(&mut self, keyword: &str) -> Result<Option<Offset>, Mistake> {
        if !self.eat(keyword) {
            return Ok(None);
        }
        let offset = self.take_word(|word| word.parse().ok());
        let example = format!("{keyword} 120,40");
        offset
            .map(Some)
            .ok_or_else(|| self.expected("two whole numbers with a comma and no space", &example))
    }

    fn manner(&mut self) -> Result<Manner, Mistake> {
        let at = self.offset_after("at")?;
        self.manner_at(at)
    }

    fn manner_at(&mut self, at: Option<Offset>) -> Result<Manner, Mistake> {
        if !self.eat("holding") {
            return Ok(Manner { at, ..Manner::default() });
        }
        let example = r#"holding "Control+Shift""#;
        let held = self.text("the keys", example)?.parse().map_err(|error| {
            Mistake::new(self.previous(), format!("{error}"), format!("for example: {example}"))
        })?;
        Ok(Manner { at, held })
    }

    fn remember(&mut self) -> Result<Remember, Mistake> {
        let example = r#"remember status "Order" text /\d+/ as $order"#;
        let target = self.target()?;
        let reading = self.take_word(|word| word.parse().ok());
        let part = if reading.is_some() { self.take_pattern()? } else { None };
        if matches!(part, Some(TextPattern::Whole(_))) {
            return Err(Mistake::new(
                self.previous(),
                "expected a /pattern/",
                format!("for example: {example}"),
            ));
        }
        let name = self.eat("as").then(|| self.take_local()).flatten();
        let name =
            name.ok_or_else(|| self.expected("`as` and a $name in small letters", example))?;
        Ok(Remember { target, reading: reading.unwrap_or(Reading::Text), part, name })
    }

    fn expectation(&mut self) -> Result<Expectation, Mistake> {
        Ok(if self.eat("no") {
            Expectation::Absent(self.target()?)
        } else if self.eat("address") {
            Expectation::Address(self.pattern(r#"expect address "/cart""#)?)
        } else if self.eat("title") {
            Expectation::Title(self.pattern(r#"expect title "Your cart""#)?)
        } else if self.eat("clipboard") {
            Expectation::Clipboard(self.pattern(r#"expect clipboard "TEATIME""#)?)
        } else if self.eat("download") {
            let example = r#"expect download "orders.csv" text /Sencha/"#;
            let name = self.pattern(example)?;
            Expectation::Download(
                name,
                self.eat("text").then(|| self.pattern(example)).transpose()?,
            )
        } else {
            self.of_target()?
        })
    }

    fn of_target(&mut self) -> Result<Expectation, Mistake> {
        let target = self.target()?;
        Ok(if !matches!(self.peek(), Some(Token::Word(_))) {
            Expectation::Present(target)
        } else if self.eat("appeared") {
            Expectation::Appeared(target)
        } else if self.eat("count") {
            let count = self.take_word(|word| word.parse().ok());
            Expectation::Count(
                target,
                count.ok_or_else(|| self.expected("a number", "expect row count 3"))?,
            )
        } else if let Some(reading) = self.take_word(|word| word.parse().ok()) {
            let number = self
                .take_word(|word| word.parse::<f64>().is_ok().then(|| TextPattern::whole(word)));
            let wanted = number
                .map_or_else(|| self.pattern(r#"expect status "Total" text "$12.00""#), Ok)?;
            Expectation::Has(target, Property::Reads(reading, wanted))
        } else if self.eat("not") {
            Expectation::Has(target, Property::IsNot(self.state()?))
        } else {
            Expectation::Has(target, Property::Is(self.state()?))
        })
    }

    fn state(&mut self) -> Result<StateWord, Mistake> {
        self.take_word(|word| word.parse().ok()).ok_or_else(|| {
            let readings = Reading::iter().map(|reading| reading.to_string());
            let states = StateWord::iter().map(|state| state.to_string());
            let known: Vec<_> =
                readings.chain(["count", "appeared"].map(String::from)).chain(states).collect();
            let help = format!("a widget can be checked for {}", known.join(", "));
            self.unknown("property", known.into_iter(), &help)
        })
    }
}
