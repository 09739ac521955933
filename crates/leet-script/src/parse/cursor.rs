//! Reads one line's tokens in turn, and words what is wrong with them.

use leet_model::{Value, nearest_word};

use crate::Span;
use crate::tokens::{Mistake, Token};

pub struct Parser<'a> {
    pub line: &'a str,
    pub tokens: Vec<(Token, Span)>,
    pub at: usize,
    pub targets: Vec<Span>,
    pub values: Vec<Span>,
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str, tokens: Vec<(Token, Span)>) -> Self {
        Self { line, tokens, at: 0, targets: Vec::new(), values: Vec::new() }
    }

    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    /// The next token's span, or the place where one is missing.
    pub fn span(&self) -> Span {
        let end = self.previous().end;
        self.tokens.get(self.at).map_or(end..end, |(_, span)| span.clone())
    }

    pub fn previous(&self) -> Span {
        self.at.checked_sub(1).map_or(0..0, |index| self.tokens[index].1.clone())
    }

    pub fn take<T>(&mut self, read: impl FnOnce(&Token) -> Option<T>) -> Option<T> {
        read(self.peek()?).inspect(|_| self.at += 1)
    }

    pub fn take_word<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.take(|token| if let Token::Word(word) = token { read(word) } else { None })
    }

    pub fn eat(&mut self, keyword: &str) -> bool {
        self.take_word(|word| (word == keyword).then_some(())).is_some()
    }

    pub fn eat_comma(&mut self) -> bool {
        self.take(|token| (*token == Token::Comma).then_some(())).is_some()
    }

    pub fn take_text(&mut self) -> Option<String> {
        self.take(|token| if let Token::Text(text) = token { Some(text.clone()) } else { None })
    }

    pub fn expected(&self, what: &str, example: &str) -> Mistake {
        let help =
            if example.is_empty() { String::new() } else { format!("for example: {example}") };
        Mistake::new(self.span(), format!("expected {what}"), help)
    }

    /// For a word that is none of `known`, or no word at all.
    pub fn unknown(
        &self,
        what: &str,
        known: impl Iterator<Item = String>,
        otherwise: &str,
    ) -> Mistake {
        let Some(Token::Word(word)) = self.peek() else {
            return Mistake::new(self.span(), format!("expected a {what}"), otherwise);
        };
        let help = match nearest_word(word, known) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => otherwise.to_owned(),
        };
        Mistake::new(self.span(), format!("unknown {what} `{}`", &self.line[self.span()]), help)
    }

    pub fn end(&self) -> Result<(), Mistake> {
        let help = match self.peek() {
            None => return Ok(()),
            Some(Token::Id(_)) => "put a space after # to start a comment",
            Some(Token::Word(_)) => "write one step a line, with names and text in double quotes",
            Some(_) => "remove it, or start a comment with #",
        };
        Err(Mistake::new(self.span(), "the line should have ended before this", help))
    }

    pub fn text(&mut self, what: &str, example: &str) -> Result<String, Mistake> {
        self.take_text().ok_or_else(|| self.expected(&format!("{what} in double quotes"), example))
    }

    pub fn value(&mut self, what: &str, example: &str) -> Result<Value, Mistake> {
        self.values.push(self.span());
        self.take(|token| match token {
            Token::Text(text) => Some(Value::Text(text.clone())),
            Token::Variable(name) if Value::is_secret(name) => Some(Value::Variable(name.clone())),
            Token::Variable(name) => Some(Value::Text(Value::marker(name))),
            _ => None,
        })
        .ok_or_else(|| {
            self.expected(&format!("{what}, in double quotes or as a $VARIABLE"), example)
        })
    }

    /// One value or more, with commas between them.
    pub fn value_list(&mut self, what: &str, example: &str) -> Result<Vec<Value>, Mistake> {
        let mut values = vec![self.value(what, example)?];
        while self.eat_comma() {
            values.push(self.value(what, example)?);
        }
        Ok(values)
    }

    /// Lets `read` see the tokens only up to this one.
    pub fn before<T>(&mut self, end: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let later = self.tokens.split_off(end);
        let result = read(self);
        self.tokens.extend(later);
        result
    }

    /// A name in small letters that a script gives to some text, written `$name`.
    pub fn take_local(&mut self) -> Option<String> {
        self.take(|token| match token {
            Token::Variable(name) if !Value::is_secret(name) => Some(name.clone()),
            _ => None,
        })
    }
}
