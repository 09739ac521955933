use leet_model::{Role, Target, TextPattern, Value, collapse};
use strum::IntoEnumIterator;

use super::MAX_SCOPE_DEPTH;
use super::cursor::Parser;
use crate::tokens::{Mistake, Token};

impl Parser<'_> {
    pub fn pattern(&mut self, example: &str) -> Result<TextPattern, Mistake> {
        self.take_pattern()?.ok_or_else(|| self.expected("quoted text or a /pattern/", example))
    }

    pub fn take_pattern(&mut self) -> Result<Option<TextPattern>, Mistake> {
        let pattern = match self.peek() {
            Some(Token::Text(text)) => TextPattern::whole(text),
            Some(Token::Variable(name)) => TextPattern::whole(&Value::marker(name)),
            Some(Token::Regex { source, ignore_case }) => TextPattern::regex(source, *ignore_case)
                .map_err(|error| {
                    // The last line holds the cause, and those before it repeat the pattern.
                    let error = error.to_string();
                    let cause =
                        error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                    let message = format!("this pattern is not valid: {cause}");
                    Mistake::new(
                        self.span(),
                        message,
                        "put \\ before a character to match it as it is",
                    )
                })?,
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(pattern))
    }

    /// In `type textbox #city "Oslo"` and `type 2nd textbox "Oslo"` the last text is no name.
    pub fn target_before_value(&mut self) -> Result<Target, Mistake> {
        let is_control = |word: &str| {
            word.parse().is_ok_and(|role: Role| role.is_control() || role == Role::Window)
        };
        let lone_name = matches!(&self.tokens[self.at..], [(Token::Word(role), _), (Token::Text(_), _)] if is_control(role));
        if lone_name {
            // `type textbox "City"` has more likely lost its value than its name.
            return self.target();
        }
        let comma = self.tokens.iter().position(|(token, _)| *token == Token::Comma);
        let first_value = (comma.unwrap_or(self.tokens.len()) - 1).max(self.at);
        let is_text =
            matches!(self.tokens.get(first_value), Some((Token::Text(_) | Token::Variable(_), _)));
        self.before(if is_text { first_value } else { self.tokens.len() }, Self::target)
    }

    pub fn target(&mut self) -> Result<Target, Mistake> {
        let start = self.span().start;
        let position = self.take_word(|word| {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end))?;
            digits.parse().ok().filter(|position| *position > 0)
        });
        let target = match (self.eat("visible"), self.eat("element")) {
            (is_visible, true) => {
                Target { position, is_visible, selectors: self.selectors()?, ..Target::default() }
            }
            (true, false) => {
                return Err(self.expected("`element`", r##"visible element "#total""##));
            }
            (false, false) => Target { position, ..self.widget()? },
        };
        self.targets.push(start..self.previous().end);
        self.scoped(target)
    }

    fn selectors(&mut self) -> Result<Vec<String>, Mistake> {
        let mut selectors = Vec::new();
        while selectors.is_empty() || self.eat("or") {
            selectors.push(self.text("a selector", r##"element "#save" or "xpath///button""##)?);
        }
        Ok(selectors)
    }

    fn widget(&mut self) -> Result<Target, Mistake> {
        let is_hidden = self.eat("hidden");
        let role = self.take_word(|word| word.parse().ok()).ok_or_else(|| {
            let help = "a target looks like button \"Save\"; `leet inspect` shows each widget's";
            self.unknown("role", Role::iter().map(|role| role.to_string()), help)
        })?;
        let name = self.take_pattern()?;
        if role == Role::Text && name.is_none() {
            return Err(self.expected("the text to look for", r#"text "Saved""#));
        }
        let id = self.take(|token| if let Token::Id(id) = token { Some(id.clone()) } else { None });
        let mut target = Target { is_hidden, role, name, id, ..Target::default() };
        if self.eat("with") {
            let example = r#"button with class "close""#;
            let key = self.take_word(|word| Some(word.to_owned()));
            let key = key.ok_or_else(|| self.expected("an attribute's name", example))?;
            target.attribute = Some((key, self.text("the attribute's value", example)?));
        }
        if self.eat("under") {
            target.under =
                Some(collapse(&self.text("a column's header", r#"cell under "Price""#)?));
        }
        if self.eat("near") {
            target.near = Some(collapse(&self.text("a text", r#"textbox near "Quantity""#)?));
        }
        Ok(target)
    }

    fn scoped(&mut self, target: Target) -> Result<Target, Mistake> {
        if !self.eat("in") {
            return Ok(target);
        }
        if self.targets.len() > MAX_SCOPE_DEPTH {
            let message = format!("a target can have at most {MAX_SCOPE_DEPTH} scopes");
            return Err(Mistake::new(
                self.previous(),
                message,
                "keep those that tell widgets apart",
            ));
        }
        Ok(target.within(Some(self.target()?)))
    }
}
