//! A `#[test]` on the `leet` library.

use leet_model::{Action, Expectation, Manner, Quoted, Step, Value};

use super::{Exported, Piece, Source};
use crate::{Item, print_item, print_step};

pub fn to_rust(source: &Source<'_>) -> Exported {
    let settings = source.settings().map(|(line, item)| match item {
        Item::Home(folder) => print_item(&Item::Home(source.home(line, folder))),
        _ => print_item(item),
    });
    let settings = String::from_iter(settings.map(|setting| format!("\n        {setting}")));
    let mut pieces = source.body();
    join_lookouts(&mut pieces);
    let steps = pieces
        .iter()
        .flat_map(|piece| if let Piece::Steps(_, steps) = piece { &steps[..] } else { &[] });
    let needs: leet_model::Needs = steps.map(Step::needs).collect();
    let needs = String::from_iter(
        needs.iter_names().map(|(name, _)| format!(".needing(leet::Needs::{name})")),
    );
    let body = pieces.iter().map(|piece| match piece {
        Piece::Blank => "\n".to_owned(),
        Piece::Comment(words) => format!("        // {words}\n"),
        Piece::Steps(_, steps) => format!("        app.{}?;\n", call(steps)),
    });
    let body = String::from_iter(body);
    let name = source.name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let text = format!(
        "use leet::Leet;\n\n#[test]\nfn replays_{}() -> leet::Result {{\n    let settings = {};\n    Leet::new(){needs}.session(settings, |app| {{\n{body}        Ok(())\n    }})?;\n    Ok(())\n}}\n",
        Vec::from_iter(name.split('_').filter(|word| !word.is_empty())).join("_"),
        raw(&(settings + "\n    ")),
    );
    Exported { text, omissions: Vec::new() }
}

/// LEET must know of an `appeared` before the action above it begins.
fn join_lookouts(pieces: &mut Vec<Piece>) {
    let mut action = 0;
    for piece in std::mem::take(pieces) {
        match &piece {
            Piece::Steps(_, steps) if steps[0].action().is_some() => action = pieces.len(),
            Piece::Steps(line, steps)
                if matches!(steps[0], Step::Expect(Expectation::Appeared(_))) =>
            {
                let (mut joined, mut comments) = (Vec::new(), Vec::new());
                for earlier in pieces.split_off(action) {
                    match earlier {
                        Piece::Steps(_, steps) => joined.extend(steps),
                        other => comments.push(other),
                    }
                }
                pieces.append(&mut comments);
                action = pieces.len();
                pieces.push(Piece::Steps(*line, [joined, steps.clone()].concat()));
                continue;
            }
            _ => {}
        }
        pieces.push(piece);
    }
}

fn call(steps: &[Step]) -> String {
    let printed = Vec::from_iter(steps.iter().map(print_step));
    let plain = |value: &Value| match value {
        Value::Text(text) if Value::markers_in(text).next().is_none() => Some(literal(text)),
        Value::Text(_) => None,
        Value::Variable(name) => Some(format!("leet::secret({name:?})")),
    };
    let (method, target, value) = match steps {
        [Step::Expect(_)] => {
            return format!("expect({})", literal(printed[0].trim_start_matches("expect ")));
        }
        [Step::Do(Action::Press(chord))] => {
            return format!("press({})", literal(&chord.to_string()));
        }
        [Step::Do(action)] if action.manner() == Manner::default() => {
            match (action, action.values()) {
                (
                    Action::Click(target, _)
                    | Action::Hover(target, _)
                    | Action::Check(target)
                    | Action::Uncheck(target),
                    _,
                ) => (action.verb(), Some(target), None),
                (Action::Open(_), [value]) => ("open", None, Some(plain(value))),
                (Action::Type(target, _), [value]) => {
                    ("type_into", Some(target), Some(plain(value)))
                }
                (Action::Select(target, _), [value]) => {
                    ("select", Some(target), Some(plain(value)))
                }
                _ => ("", None, Some(None)),
            }
        }
        _ => ("", None, Some(None)),
    };
    match value {
        Some(None) if steps.len() == 1 => format!("step({})", literal(&printed[0])),
        Some(None) => format!("step({})", raw(&printed.join("\n            "))),
        _ => {
            let arguments = target
                .map(|target| literal(&target.to_string()))
                .into_iter()
                .chain(value.flatten());
            format!("{method}({})", Vec::from_iter(arguments).join(", "))
        }
    }
}

fn literal(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(Quoted::must_escape) {
        raw(text)
    } else {
        format!("{text:?}")
    }
}

fn raw(text: &str) -> String {
    let is_unfit = |c: char| Quoted::must_escape(c) && c != '\n';
    let longest =
        text.split('"').skip(1).map(|rest| rest.len() - rest.trim_start_matches('#').len()).max();
    let hashes = "#".repeat(longest.map_or(0, |longest| longest + 1));
    if text.contains(is_unfit) || hashes.len() > 255 {
        format!("{text:?}")
    } else {
        format!("r{hashes}\"{text}\"{hashes}")
    }
}
