//! Lays a script out in the one usual way. Texts, patterns and comments stay as they were written.

use crate::tokens::{self, Token};
use crate::{Item, Line, Script};

/// Its line endings are those of its first line.
pub fn format(script: &Script) -> String {
    let ending = script
        .lines
        .first()
        .map(|line| line.ending)
        .filter(|ending| *ending == "\r\n")
        .unwrap_or("\n");
    let (mut text, mut is_in_procedure, mut is_gap_due) = (String::new(), false, false);
    for line in &script.lines {
        let comment = line.comment.clone().map(|span| line.text[span].trim_end().to_owned());
        let parts =
            Vec::from_iter(line.item.as_ref().map(|_| spaced(line)).into_iter().chain(comment));
        if parts.is_empty() {
            is_gap_due = !text.is_empty();
            continue;
        }
        is_in_procedure &= line.item != Some(Item::End);
        let gap = if std::mem::take(&mut is_gap_due) { ending } else { "" };
        text.extend([gap, if is_in_procedure { "  " } else { "" }, &parts.join("  "), ending]);
        is_in_procedure |= matches!(line.item, Some(Item::Procedure(..)));
    }
    text
}

fn spaced(line: &Line) -> String {
    let tokens = tokens::split(&line.text).map(|split| split.tokens).unwrap_or_default();
    let spelt = tokens.iter().map(|(token, span)| match token {
        Token::Comma => ",".to_owned(),
        Token::Word(word) => format!(" {word}"),
        _ => format!(" {}", &line.text[span.clone()]),
    });
    String::from_iter(spelt).trim_start().to_owned()
}
