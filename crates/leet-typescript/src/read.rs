//! Answers JavaScript's questions about one snapshot.

use std::rc::Rc;

use leet_locate::Finder;
use leet_model::{Event, Handle, Reply, RequestKind, Snapshot, States, Widget};
use leet_rules::best_match;
use rquickjs::{Ctx, Function};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::query::{Mistake, Vocabulary};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Property(Handle, String),
    Search { query: Value, want: Want, within: Option<Handle> },
    Window(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Want {
    All,
    One,
    Count,
}

/// A function that keeps the snapshot for as long as JavaScript holds it.
pub fn reader<'js>(
    ctx: &Ctx<'js>,
    snapshot: &Snapshot,
    vocabulary: &Rc<Vocabulary>,
) -> rquickjs::Result<Function<'js>> {
    let (snapshot, vocabulary) = (snapshot.clone(), vocabulary.clone());
    Function::new(ctx.clone(), move |question: String| {
        let question = serde_json::from_str(&question)
            .map_err(|error| Mistake { message: error.to_string(), ..Mistake::default() });
        match question.and_then(|question| answer(&snapshot, &vocabulary, question)) {
            Ok(answer) => format!("{{\"answer\":{answer}}}"),
            Err(mistake) => json!({ "mistake": mistake }).to_string(),
        }
    })
}

fn answer(
    snapshot: &Snapshot,
    vocabulary: &Vocabulary,
    question: Question,
) -> Result<Value, Mistake> {
    let (query, want, within) = match question {
        Question::Property(handle, name) => {
            return Ok(snapshot.get(handle).map_or(Value::Null, |widget| property(widget, &name)));
        }
        Question::Window(name) if name == "events" => return Ok(events(snapshot)),
        Question::Window(name) => {
            return Ok(if name == "title" { snapshot.title() } else { snapshot.address() }
                .unwrap_or_default()
                .into());
        }
        Question::Search { query, want, within } => (vocabulary.query(&query)?, want, within),
    };
    let matches = match within.and_then(|handle| snapshot.get(handle)) {
        Some(scope) => scope.subtree().skip(1).filter(|inner| query.matches(*inner)).collect(),
        None => query.select(snapshot),
    };
    match want {
        Want::Count => Ok(matches.len().into()),
        Want::All => Ok(json!(matches.iter().map(|widget| widget.handle).collect::<Vec<_>>())),
        Want::One => best_match(&query, &matches, None).map(|widget| json!(widget.handle)).ok_or_else(|| {
            let message = format!("`get` needs one match of {query}, and there are {}; `find`, `all` and `count` take any number", matches.len());
            Mistake { message, ..Mistake::default() }
        }),
    }
}

fn property(widget: Widget<'_>, name: &str) -> Value {
    match name {
        "role" => json!(widget.role),
        "name" => json!(widget.name),
        "id" => json!(widget.id),
        "bounds" => json!(widget.bounds),
        "attributes" => json!(widget.attributes),
        "scroll" => json!(widget.scroller().and_then(Widget::scroll)),
        "number" => json!(widget.number()),
        "rowList" => widget.rows().map(|row| json!(row.handle)).collect(),
        "cellList" => widget.cells().map(|cell| json!(cell.handle)).collect(),
        "headers" => widget.headers().map(Widget::heading).collect(),
        "patterns" => widget
            .all_patterns()
            .iter_names()
            .map(|(name, _)| name.to_lowercase().replace('_', "-"))
            .collect(),
        "parent" => json!(widget.parent),
        "children" => json!(widget.children),
        "target" => json!(Finder::new(widget.snapshot()).describe(widget).to_string()),
        other => match States::from_name(other) {
            Some(state) => json!(widget.is(state)),
            None => json!(other.parse().ok().and_then(|what| widget.reading(what))),
        },
    }
}

fn events(snapshot: &Snapshot) -> Value {
    let (mut requests, mut console, mut downloads) = (Vec::new(), Vec::new(), Vec::new());
    for event in &snapshot.events {
        match event {
            Event::Request(request) if request.purpose != RequestKind::Platform => {
                let path = url::Url::parse(&request.address)
                    .map(|address| address.path().to_owned())
                    .unwrap_or_default();
                let status =
                    if let Reply::Status(status) = request.reply { Some(status) } else { None };
                requests.push(json!({ "method": request.method, "address": request.address, "path": path, "status": status }));
            }
            Event::Console { level, text, .. } => {
                console.push(json!({ "level": level, "text": text }))
            }
            Event::Download { name, bytes } => {
                downloads.push(json!({ "name": name, "bytes": bytes }))
            }
            _ => {}
        }
    }
    json!({ "requests": requests, "console": console, "downloads": downloads })
}
