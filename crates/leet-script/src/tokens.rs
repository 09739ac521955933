//! Splits one line into tokens.

use leet_model::{Target, Value};

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case, since keywords are read in any.
    Word(String),
    Text(String),
    Regex {
        source: String,
        ignore_case: bool,
    },
    Id(String),
    Variable(String),
    Comma,
}

/// A mistake within one line.
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        Self { span, message: message.into(), help }
    }
}

pub struct Tokens {
    pub tokens: Vec<(Token, Span)>,
    pub comment: Option<Span>,
}

pub fn split(line: &str) -> Result<Tokens, Mistake> {
    let mut cursor = Cursor { line, at: 0 };
    let mut tokens = Vec::new();
    loop {
        cursor.take_while(char::is_whitespace);
        let start = cursor.at;
        let Some(first) = cursor.next() else {
            return Ok(Tokens { tokens, comment: None });
        };
        let token = match first {
            '"' => Token::Text(cursor.text(start)?),
            ',' => Token::Comma,
            '/' => cursor.regex(start)?,
            '$' => cursor.variable(start)?,
            '#' if !tokens.is_empty() && cursor.eat('"') => Token::Id(cursor.text(start)?),
            '#' if !tokens.is_empty() && cursor.peek().is_some_and(Target::is_id_character) => {
                Token::Id(cursor.take_while(Target::is_id_character).to_owned())
            }
            '#' => return Ok(Tokens { tokens, comment: Some(start..line.len()) }),
            '\'' | '“' | '”' | '‘' | '’' | '„' | '«' | '`' => {
                let message = format!("text cannot start with {first}");
                return Err(Mistake::new(start..cursor.at, message, "use plain double quotes: \""));
            }
            _ => {
                cursor.take_while(|next| !next.is_whitespace() && !matches!(next, '"' | '#'));
                Token::Word(line[start..cursor.at].to_lowercase())
            }
        };
        tokens.push((token, start..cursor.at));
    }
}

struct Cursor<'a> {
    line: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn peek(&self) -> Option<char> {
        self.line[self.at..].chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&wanted) {
            self.next();
        }
        &self.line[start..self.at]
    }

    fn text(&mut self, start: usize) -> Result<String, Mistake> {
        let mut text = String::new();
        loop {
            match self.next() {
                Some('"') => return Ok(text),
                Some('\\') if self.eat('(') => text += &self.insertion()?,
                Some('\\') => text.push(self.escape()?),
                Some(character) => text.push(character),
                None => {
                    let help = "end it with \", and write a line break as \\n";
                    return Err(Mistake::new(start..self.at, "this text never ends", help));
                }
            }
        }
    }

    /// `\(name)`, which stands for a variable's value.
    fn insertion(&mut self) -> Result<String, Mistake> {
        let start = self.at - 2;
        let name = self.take_while(|next| next != ')' && next != '"');
        if !is_variable(name) || !self.eat(')') {
            let help = r#"write a variable within text like "Order \(order)""#;
            return Err(Mistake::new(start..self.at, "this is not a variable's name", help));
        }
        Ok(Value::marker(name))
    }

    fn escape(&mut self) -> Result<char, Mistake> {
        let start = self.at - 1;
        let character = match self.next() {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('u') if self.eat('{') => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                code.ok().and_then(char::from_u32).filter(|_| self.eat('}'))
            }
            other => other.filter(|character| matches!(character, '"' | '\\')),
        };
        character.ok_or_else(|| {
            let help = r#"write \\ for a backslash; the others are \" \n \r \t and \u{1F600}"#;
            Mistake::new(start..self.at, "this is not an escape", help)
        })
    }

    fn regex(&mut self, start: usize) -> Result<Token, Mistake> {
        let unquoted = |end| {
            let help =
                "put text and addresses in double quotes; a pattern looks like /sav(e|ing)/i";
            Mistake::new(start..end, "this is neither quoted text nor a pattern", help)
        };
        loop {
            match self.next() {
                Some('/') => break,
                Some('\\') => drop(self.next()),
                Some(_) => {}
                None => return Err(unquoted(self.at)),
            }
        }
        let source = self.line[start + 1..self.at - 1].to_owned();
        match self.take_while(|next| !next.is_whitespace()) {
            flags @ ("" | "i") if !source.is_empty() => {
                Ok(Token::Regex { source, ignore_case: flags == "i" })
            }
            _ => Err(unquoted(self.at)),
        }
    }

    fn variable(&mut self, start: usize) -> Result<Token, Mistake> {
        let name = self.take_while(|next| !next.is_whitespace() && next != ',');
        if !is_variable(name) {
            let help = "write a variable like $SHOP_PASSWORD, and anything else in double quotes";
            return Err(Mistake::new(start..self.at, "this is not a variable's name", help));
        }
        Ok(Token::Variable(name.to_owned()))
    }
}

/// All in capitals, or all in small letters.
fn is_variable(name: &str) -> bool {
    let is_in =
        |case: fn(&char) -> bool| name.chars().all(|c| case(&c) || c.is_ascii_digit() || c == '_');
    name.starts_with(|first: char| !first.is_ascii_digit())
        && (is_in(char::is_ascii_uppercase) || is_in(char::is_ascii_lowercase))
}
