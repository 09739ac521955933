mod cursor;
mod settings;
mod steps;
mod targets;

use std::mem::discriminant;

use leet_model::{Target, Value};

use self::cursor::Parser;
use crate::tokens::{self, Mistake, Token};
use crate::{AppKind, Item, Line, Script, SyntaxError};

/// How many times a target may say `in`.
pub const MAX_SCOPE_DEPTH: usize = 16;
const FORMAT: u32 = 1;
/// A file with more is no script.
const MOST_ERRORS: usize = 100;
/// Each is compared with all the others.
const MOST_ABOVE_STEPS: usize = 2_000;
const MOST_LINES: usize = 200_000;
const LONGEST_LINE: usize = 1 << 20;

/// Reads a script, or gives the first mistake of every line that has one.
pub fn parse(source: &str) -> Result<Script, Vec<SyntaxError>> {
    let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
    let mut script = Script { byte_order_mark: rest.len() < source.len(), lines: Vec::new() };
    if let Some((at, _)) =
        rest.match_indices(if rest.contains('\n') { '\n' } else { '\r' }).nth(MOST_LINES)
    {
        let message = format!("this script has more than {MOST_LINES} lines");
        let text =
            rest[..at].trim_end_matches('\r').rsplit(['\r', '\n']).next().unwrap_or_default();
        return Err(vec![located(
            Mistake::new(0..0, message, "split it into several scripts"),
            MOST_LINES + 1,
            text,
        )]);
    }
    let mut errors = Vec::new();
    let mut seen = Vec::new();
    let (mut number, mut procedure) = (0, None);
    while !rest.is_empty() {
        number += 1;
        let (text, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let ending = ["\r\n", "\n", "\r"].into_iter().find(|end| after.starts_with(end));
        let ending = ending.unwrap_or_default();
        rest = &after[ending.len()..];
        let line = parse_line(number, text, ending).and_then(|line| nest(line, &mut procedure));
        match line.and_then(|line| check_order(line, &mut seen)) {
            Ok(Line { item: Some(Item::Format(version)), span, .. }) if version > FORMAT => {
                let message = format!(
                    "this script has format {version}, and this LEET reads up to format {FORMAT}"
                );
                return Err(vec![located(
                    Mistake::new(span, message, "use a newer LEET"),
                    number,
                    text,
                )]);
            }
            Ok(line) => script.lines.push(line),
            Err(mistake) => errors.push(located(mistake, number, text)),
        }
        if errors.len() == MOST_ERRORS {
            return Err(errors);
        }
    }
    errors.extend(procedure.map(|Line { span, number, text, .. }| {
        located(
            Mistake::new(span, "this procedure never ends", "put `end` below its last step"),
            number,
            &text,
        )
    }));
    if errors.is_empty() { Ok(script) } else { Err(errors) }
}

/// Reads a target that stands by itself.
pub fn parse_target(text: &str) -> Result<Target, SyntaxError> {
    let read = || {
        let mut parser = Parser::new(text, tokens::split(text)?.tokens);
        let target = parser.target()?;
        if target.parts().any(Target::is_element) {
            return Err(Mistake::new(
                0..text.len(),
                "only a step can have a selector",
                "give a role and a name",
            ));
        }
        parser.end().map(|()| target)
    };
    read().map_err(|mistake| located(mistake, 1, text))
}

fn located(Mistake { span, message, help }: Mistake, line: usize, text: &str) -> SyntaxError {
    SyntaxError { line, text: text.to_owned(), span, message, help }
}

fn parse_line(number: usize, text: &str, ending: &'static str) -> Result<Line, Mistake> {
    if text.len() > LONGEST_LINE {
        let message = format!("this line is longer than {} MB", LONGEST_LINE >> 20);
        return Err(Mistake::new(0..0, message, "split its text between several steps"));
    }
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
        origin: None,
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
    let is_inner = |item: &&Item| matches!(item, Item::Body(_) | Item::End);
    let Some(item) = line.item.as_ref().filter(|item| !is_inner(item)) else { return Ok(line) };
    let like = |other: &Item| match (other, item) {
        (Item::App(one), Item::App(other)) => {
            one.name() == other.name() || [one.kind, other.kind] == [AppKind::Web; 2]
        }
        (Item::Env(one, _), Item::Env(other, _))
        | (Item::Use(one), Item::Use(other))
        | (Item::Procedure(one, _), Item::Procedure(other, _)) => one == other,
        (Item::Header(one, _), Item::Header(other, _)) => one.eq_ignore_ascii_case(other),
        _ => discriminant(other) == discriminant(item),
    };
    if seen.len() > MOST_ABOVE_STEPS {
        let message = format!("a file has at most {MOST_ABOVE_STEPS} settings and procedures");
        return Err(Mistake::new(line.span, message, "move some to a file that `use` names"));
    }
    let first_step = seen.last().filter(|(last, _)| matches!(last, Item::Step(_)));
    match first_step.or_else(|| seen.iter().find(|(other, _)| like(other))) {
        None => seen.push((item.clone(), line.number)),
        Some(_) if matches!(item, Item::Step(_)) => {}
        Some((Item::Step(_), first)) => {
            let help = format!("move it above line {first}");
            let what = if matches!(item, Item::Procedure(..)) { "procedure" } else { "setting" };
            return Err(Mistake::new(line.span, format!("this {what} comes after a step"), help));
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

/// Makes a step part of the procedure that is open, if any.
fn nest(mut line: Line, open: &mut Option<Line>) -> Result<Line, Mistake> {
    match (line.item.take(), open.is_some()) {
        (Some(Item::Step(step)), true) => line.item = Some(Item::Body(step)),
        (Some(Item::End), true) => (line.item, *open) = (Some(Item::End), None),
        (Some(Item::End), false) => {
            return Err(Mistake::new(line.span, "no procedure is open here", "remove it"));
        }
        (Some(_), true) => {
            return Err(Mistake::new(
                line.span,
                "a procedure holds only steps",
                "put `end` above this line",
            ));
        }
        (item, _) => line.item = item,
    }
    if matches!(line.item, Some(Item::Procedure(..))) {
        *open = Some(line.clone());
    }
    Ok(line)
}
