use std::mem::discriminant;

use leet_model::{
    Action, Answer, Expectation, NamedKey, Property, Role, StateWord, Step, Target, TextPattern,
    Value, Viewport, collapse, nearest_word,
};
use strum::{IntoEnumIterator, VariantNames};

use crate::tokens::{self, Mistake, Token};
use crate::{App, AppKind, Item, Line, Script, Span, SyntaxError};

/// How many times a target may say `in`.
pub const MAX_SCOPE_DEPTH: usize = 16;
const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=10_000;

const ACTIONS: &[&str] = Action::VARIANTS;
const OTHER_KEYWORDS: [&str; 12] = [
    "app", "viewport", "screen", "locale", "timezone", "env", "home", "maybe", "accept", "dismiss",
    "expect", "note",
];

/// Reads a script, or gives the first mistake of every line that has one.
pub fn parse(source: &str) -> Result<Script, Vec<SyntaxError>> {
    let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
    let mut script = Script { byte_order_mark: rest.len() < source.len(), lines: Vec::new() };
    let mut errors = Vec::new();
    let mut seen = Vec::new();
    let mut number = 0;
    while !rest.is_empty() {
        number += 1;
        let (text, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let ending = ["\r\n", "\n", "\r"].into_iter().find(|end| after.starts_with(end));
        let ending = ending.unwrap_or_default();
        rest = &after[ending.len()..];
        match parse_line(number, text, ending).and_then(|line| check_order(line, &mut seen)) {
            Ok(line) => script.lines.push(line),
            Err(mistake) => errors.push(located(mistake, number, text)),
        }
    }
    if errors.is_empty() { Ok(script) } else { Err(errors) }
}

/// Reads a target that stands by itself.
pub fn parse_target(text: &str) -> Result<Target, SyntaxError> {
    let read = || {
        let mut parser = Parser::new(text, tokens::split(text)?.tokens);
        let target = parser.target()?;
        parser.end().map(|()| target)
    };
    read().map_err(|mistake| located(mistake, 1, text))
}

fn located(Mistake { span, message, help }: Mistake, line: usize, text: &str) -> SyntaxError {
    SyntaxError { line, text: text.to_owned(), span, message, help }
}

fn parse_line(number: usize, text: &str, ending: &'static str) -> Result<Line, Mistake> {
    let tokens::Tokens { tokens, comment } = tokens::split(text)?;
    let span = match (tokens.first(), tokens.last()) {
        (Some((_, first)), Some((_, last))) => first.start..last.end,
        _ => 0..0,
    };
    let variables = tokens.iter().flat_map(|(token, span)| {
        let names = match token {
            Token::Variable(name) => vec![name.as_str()],
            Token::Text(text) => Value::markers_in(text).collect(),
            _ => Vec::new(),
        };
        names.into_iter().map(|name| (name.to_owned(), span.clone()))
    });
    let variables = variables.collect();
    let mut parser = Parser::new(text, tokens);
    let item = if span.is_empty() { None } else { Some(parser.item()?) };
    parser.end()?;
    let Parser { targets, values, .. } = parser;
    Ok(Line {
        number,
        text: text.to_owned(),
        ending,
        item,
        span,
        targets,
        values,
        variables,
        comment,
    })
}

/// Settings hold for the whole session, so each stands once, before the steps.
fn check_order(line: Line, seen: &mut Vec<(Item, usize)>) -> Result<Line, Mistake> {
    let Some(item) = &line.item else { return Ok(line) };
    let like = |other: &Item| match (other, item) {
        (Item::App(one), Item::App(other)) => {
            one.name() == other.name() || [one.kind, other.kind] == [AppKind::Web; 2]
        }
        (Item::Env(one, _), Item::Env(other, _)) => one == other,
        _ => discriminant(other) == discriminant(item),
    };
    match seen.iter().find(|(other, _)| like(other) || matches!(other, Item::Step(_))) {
        None => seen.push((item.clone(), line.number)),
        Some(_) if matches!(item, Item::Step(_)) => {}
        Some((Item::Step(_), first)) => {
            let help = format!("move it above line {first}");
            return Err(Mistake::new(line.span, "this setting comes after a step", help));
        }
        Some((Item::App(_), first)) => {
            let help = r#"a script has one web app at most, and each app needs a name of its own: add as "NAME""#;
            return Err(Mistake::new(
                line.span,
                format!("this app was already set on line {first}"),
                help,
            ));
        }
        Some((_, first)) => {
            let message = format!("this was already set on line {first}");
            return Err(Mistake::new(line.span, message, "remove one of the two"));
        }
    }
    Ok(line)
}

struct Parser<'a> {
    line: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    targets: Vec<Span>,
    values: Vec<Span>,
}

impl<'a> Parser<'a> {
    fn new(line: &'a str, tokens: Vec<(Token, Span)>) -> Self {
        Self { line, tokens, at: 0, targets: Vec::new(), values: Vec::new() }
    }

    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    /// The next token's span, or the place where one is missing.
    fn span(&self) -> Span {
        let end = self.previous().end;
        self.tokens.get(self.at).map_or(end..end, |(_, span)| span.clone())
    }

    fn previous(&self) -> Span {
        self.at.checked_sub(1).map_or(0..0, |index| self.tokens[index].1.clone())
    }

    fn take<T>(&mut self, read: impl FnOnce(&Token) -> Option<T>) -> Option<T> {
        read(self.peek()?).inspect(|_| self.at += 1)
    }

    fn take_word<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.take(|token| if let Token::Word(word) = token { read(word) } else { None })
    }

    fn eat(&mut self, keyword: &str) -> bool {
        self.take_word(|word| (word == keyword).then_some(())).is_some()
    }

    fn take_text(&mut self) -> Option<String> {
        self.take(|token| if let Token::Text(text) = token { Some(text.clone()) } else { None })
    }

    fn expected(&self, what: &str, example: &str) -> Mistake {
        let help =
            if example.is_empty() { String::new() } else { format!("for example: {example}") };
        Mistake::new(self.span(), format!("expected {what}"), help)
    }

    /// For a word that is none of `known`, or no word at all.
    fn unknown(&self, what: &str, known: impl Iterator<Item = String>, otherwise: &str) -> Mistake {
        let Some(Token::Word(word)) = self.peek() else {
            return Mistake::new(self.span(), format!("expected a {what}"), otherwise);
        };
        let help = match nearest_word(word, known) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => otherwise.to_owned(),
        };
        Mistake::new(self.span(), format!("unknown {what} `{}`", &self.line[self.span()]), help)
    }

    fn end(&self) -> Result<(), Mistake> {
        let help = match self.peek() {
            None => return Ok(()),
            Some(Token::Id(_)) => "put a space after # to start a comment",
            Some(Token::Word(_)) => "write one step a line, with names and text in double quotes",
            Some(_) => "remove it, or start a comment with #",
        };
        Err(Mistake::new(self.span(), "the line should have ended before this", help))
    }

    fn text(&mut self, what: &str, example: &str) -> Result<String, Mistake> {
        self.take_text().ok_or_else(|| self.expected(&format!("{what} in double quotes"), example))
    }

    fn item(&mut self) -> Result<Item, Mistake> {
        Ok(if self.eat("app") {
            Item::App(self.app()?)
        } else if self.eat("viewport") {
            Item::Viewport(self.size("viewport 1280x800")?)
        } else if self.eat("screen") {
            Item::Screen(self.size("screen 1920x1080")?)
        } else if self.eat("home") {
            Item::Home(self.text("a folder", r#"home "fixtures/home""#)?)
        } else if self.eat("env") {
            let example = r#"env "SHOP_MODE" "test""#;
            let name = self.text("the variable's name", example)?;
            if name.is_empty() || name.contains(['=', '\0']) {
                return Err(Mistake::new(
                    self.previous(),
                    "this is not a variable's name",
                    format!("for example: {example}"),
                ));
            }
            Item::Env(name, self.value("its value", example)?)
        } else if self.eat("locale") {
            Item::Locale(self.text("a locale", r#"locale "en-GB""#)?)
        } else if self.eat("timezone") {
            Item::TimeZone(self.text("a time zone", r#"timezone "Europe/Paris""#)?)
        } else {
            Item::Step(self.step()?)
        })
    }

    fn app(&mut self) -> Result<App, Mistake> {
        let example = r#"app web "http://127.0.0.1:8000", or app desktop "galculator""#;
        let kind = self.take_word(|word| word.parse().ok());
        let kind = kind.ok_or_else(|| self.expected("`web` or `desktop`", example))?;
        let start = self.text(
            if kind == AppKind::Web { "the app's address" } else { "the app's command" },
            example,
        )?;
        let name = self
            .eat("as")
            .then(|| self.text("a name", r#"app desktop "galculator" as "calculator""#));
        Ok(App { kind, start, given_name: name.transpose()? })
    }

    fn size(&mut self, example: &str) -> Result<Viewport, Mistake> {
        let side = |text: &str| text.parse().ok().filter(|side| VIEWPORT_SIDES.contains(side));
        self.take_word(|word| {
            let (width, height) = word.split_once(['x', '×'])?;
            Some(Viewport { width: side(width)?, height: side(height)? })
        })
        .ok_or_else(|| self.expected("a width and height from 100 to 10000", example))
    }

    fn step(&mut self) -> Result<Step, Mistake> {
        if self.eat("note") {
            return Ok(Step::Note(self.text("the note", r#"note "The total flickered""#)?));
        }
        if self.eat("expect") {
            return Ok(Step::Expect(self.expectation()?));
        }
        let accepts = self.eat("accept");
        if accepts || self.eat("dismiss") {
            let example = r#"accept "Your name?" with "Ada""#;
            let message = self.pattern(example)?;
            let text = (accepts && self.eat("with")).then(|| self.value("what to type", example));
            return Ok(Step::Answer(Answer { message, accepts, text: text.transpose()? }));
        }
        if !self.eat("maybe") {
            return Ok(Step::Do(self.action()?));
        }
        let misplaced = self.expected("a step with a target", r#"maybe click button "Accept""#);
        if OTHER_KEYWORDS.into_iter().any(|keyword| self.eat(keyword)) {
            return Err(misplaced);
        }
        let action = self.action()?;
        if action.target().is_some() { Ok(Step::Maybe(action)) } else { Err(misplaced) }
    }

    fn action(&mut self) -> Result<Action, Mistake> {
        let verb = self.take_word(|word| ACTIONS.iter().copied().find(|verb| *verb == word));
        Ok(match verb {
            Some("open") => Action::Open(self.value("an address", r#"open "/login""#)?),
            Some("switch") => {
                Action::Switch(self.value("an app's name", r#"switch "calculator""#)?)
            }
            Some("right-click") => Action::RightClick(self.target()?),
            Some("expand") => Action::Expand(self.target()?),
            Some("collapse") => Action::Collapse(self.target()?),
            Some("close") => Action::Close(self.target()?),
            Some("set") => Action::Set(
                self.target_before_value()?,
                self.value("a number", r#"set slider "Volume" "40""#)?,
            ),
            Some("move") => Action::Move(
                self.target_before_value()?,
                self.value("a place", r#"move window "Notes" "100,50""#)?,
            ),
            Some("resize") => Action::Resize(
                self.target_before_value()?,
                self.value("a size", r#"resize window "Notes" "640x480""#)?,
            ),
            Some("back") => Action::Back,
            Some("forward") => Action::Forward,
            Some("reload") => Action::Reload,
            Some("click") => Action::Click(self.target()?),
            Some("double-click") => Action::DoubleClick(self.target()?),
            Some("hover") => Action::Hover(self.target()?),
            Some("invoke") => Action::Invoke(self.target()?),
            Some("check") => Action::Check(self.target()?),
            Some("uncheck") => Action::Uncheck(self.target()?),
            Some("type") => {
                let target = self.target_before_value()?;
                Action::Type(target, self.value("what to type", r#"type textbox "City" "Oslo""#)?)
            }
            Some("select") => {
                let target = self.target_before_value()?;
                let example = r#"select combobox "Country" "Canada""#;
                let mut options = vec![self.value("an option", example)?];
                while self.take(|token| (*token == Token::Comma).then_some(())).is_some() {
                    options.push(self.value("an option", example)?);
                }
                Action::Select(target, options)
            }
            Some("press") => {
                let chord = self.text("a key", r#"press "Control+Enter""#)?;
                Action::Press(chord.parse().map_err(|error| {
                    let names: Vec<_> = NamedKey::iter().map(|key| key.to_string()).collect();
                    let help = format!("a key is one character, F1 to F24, {}", names.join(", "));
                    Mistake::new(self.previous(), format!("{error}"), help)
                })?)
            }
            _ => {
                let known = ACTIONS.iter().copied().chain(OTHER_KEYWORDS).map(str::to_owned);
                let help = format!(
                    "a step starts with {}, maybe, accept, dismiss, expect or note",
                    ACTIONS.join(", ")
                );
                return Err(self.unknown("step", known, &help));
            }
        })
    }

    fn value(&mut self, what: &str, example: &str) -> Result<Value, Mistake> {
        self.values.push(self.span());
        self.take(|token| match token {
            Token::Text(text) => Some(Value::Text(text.clone())),
            Token::Variable(name) => Some(Value::Variable(name.clone())),
            _ => None,
        })
        .ok_or_else(|| {
            self.expected(&format!("{what}, in double quotes or as a $VARIABLE"), example)
        })
    }

    fn expectation(&mut self) -> Result<Expectation, Mistake> {
        if self.eat("no") {
            return Ok(Expectation::Absent(self.target()?));
        }
        if self.eat("address") {
            return Ok(Expectation::Address(self.pattern(r#"expect address "/cart""#)?));
        }
        if self.eat("title") {
            return Ok(Expectation::Title(self.pattern(r#"expect title "Your cart""#)?));
        }
        let target = self.target()?;
        if !matches!(self.peek(), Some(Token::Word(_))) {
            return Ok(Expectation::Present(target));
        }
        if self.eat("count") {
            let count = self.take_word(|word| word.parse().ok());
            let count = count.ok_or_else(|| self.expected("a number", "expect row count 3"))?;
            return Ok(Expectation::Count(target, count));
        }
        let property = if self.eat("text") {
            Property::Text(self.pattern(r#"expect status "Total" text "$12.00""#)?)
        } else if self.eat("value") {
            Property::Value(self.pattern(r#"expect textbox "City" value "Oslo""#)?)
        } else if self.eat("not") {
            Property::IsNot(self.state()?)
        } else {
            Property::Is(self.state()?)
        };
        Ok(Expectation::Has(target, property))
    }

    fn state(&mut self) -> Result<StateWord, Mistake> {
        self.take_word(|word| word.parse().ok()).ok_or_else(|| {
            let states = StateWord::iter().map(|state| state.to_string());
            let known: Vec<_> =
                ["text", "value", "count"].map(String::from).into_iter().chain(states).collect();
            let help = format!("a widget can be checked for {}", known.join(", "));
            self.unknown("property", known.into_iter(), &help)
        })
    }

    fn pattern(&mut self, example: &str) -> Result<TextPattern, Mistake> {
        self.take_pattern()?.ok_or_else(|| self.expected("quoted text or a /pattern/", example))
    }

    fn take_pattern(&mut self) -> Result<Option<TextPattern>, Mistake> {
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
    fn target_before_value(&mut self) -> Result<Target, Mistake> {
        let lone_name = self.tokens.len() == self.at + 2
            && matches!(self.tokens.last(), Some((Token::Text(_), _)));
        if lone_name {
            // `type textbox "City"` has more likely lost its value than its name.
            return self.target();
        }
        let comma = self.tokens.iter().position(|(token, _)| *token == Token::Comma);
        let first_value = (comma.unwrap_or(self.tokens.len()) - 1).max(self.at);
        let is_text =
            matches!(self.tokens.get(first_value), Some((Token::Text(_) | Token::Variable(_), _)));
        let values = self.tokens.split_off(if is_text { first_value } else { self.tokens.len() });
        let target = self.target();
        self.tokens.extend(values);
        target
    }

    fn target(&mut self) -> Result<Target, Mistake> {
        let start = self.span().start;
        let position = self.take_word(|word| {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end))?;
            digits.parse().ok().filter(|position| *position > 0)
        });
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
        let mut target = Target { position, is_hidden, role, name, id, ..Target::default() };
        if self.eat("with") {
            let example = r#"button with class "close""#;
            let key = self.take_word(|word| Some(word.to_owned()));
            let key = key.ok_or_else(|| self.expected("an attribute's name", example))?;
            target.attribute = Some((key, self.text("the attribute's value", example)?));
        }
        if self.eat("near") {
            target.near = Some(collapse(&self.text("a text", r#"textbox near "Quantity""#)?));
        }
        self.targets.push(start..self.previous().end);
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
