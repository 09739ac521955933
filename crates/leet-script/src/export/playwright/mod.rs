//! A test for Playwright Test, which is both JavaScript and TypeScript.

mod locator;
mod steps;

use std::collections::BTreeSet;

use leet_model::{Action, Step, Value};

use self::locator::{text, value};
use super::{Exported, Piece, Source};
use crate::{AppKind, Item, Omission, print_item, print_step};

/// Playwright would dismiss the dialog, and go on.
const UNANSWERED: &str = r#"  if (dialog.type() === "beforeunload") return dialog.accept();
  throw new Error(`Unexpected dialog: ${dialog.message()}`);
"#;

/// Code, or else what Playwright lacks for it.
type Code = Result<String, &'static str>;

pub fn to_playwright(source: &Source<'_>) -> Exported {
    let (mut options, mut body, mut omissions) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |body: &mut Vec<String>, line: usize, original: String, code: Code| {
        body.push(code.unwrap_or_else(|lack| {
            let words = format!("{original}: Playwright has no {lack}");
            let code = format!("throw new Error({});", text(&format!("To do: {words}")));
            omissions.push(Omission { line, words });
            code
        }));
    };
    let environment = source.script.environment();
    options
        .extend(source.script.device().map(|device| format!("...devices[{}]", text(device.name))));
    options.extend([
        format!(
            "viewport: {{ width: {}, height: {} }}",
            environment.viewport.width, environment.viewport.height
        ),
        format!("locale: {}", text(&environment.locale)),
        format!("timezoneId: {}", text(&environment.time_zone)),
    ]);
    let mut address = String::new();
    for (line, item) in source.settings() {
        match item {
            Item::App(app) if app.kind == AppKind::Web => {
                address.clone_from(&app.start);
                options.insert(0, format!("baseURL: {}", text(&app.start)));
            }
            Item::Authenticate(name, password) => options.push(format!("httpCredentials: {{ username: {}, password: {} }}", value(name), value(password))),
            // Its own option would send the header to every origin.
            Item::Header(name, given) => body.push(format!(
                "await page.route(new URL(\"/**\", {}).href, (route) =>\n  route.continue({{ headers: {{ ...route.request().headers(), {}: {} }} }}),\n);",
                text(&address), text(name), value(given),
            )),
            Item::Device(_) | Item::Viewport(_) | Item::Locale(_) | Item::TimeZone(_) => {}
            Item::Login(_) => add(&mut body, line.number, print_item(item), Err("way to read LEET's saved logins")),
            _ => add(&mut body, line.number, print_item(item), Err("desktop apps")),
        }
    }
    let pieces = source.body();
    let has_answers =
        pieces.iter().any(|piece| matches!(piece, Piece::Steps(_, steps) if steps.len() > 1));
    let (list, turn) = if has_answers {
        (
            "const answers = new Array();\n",
            "  if (answers.length > 0) return answers.shift()(dialog);\n",
        )
    } else {
        ("", "")
    };
    body.push(format!("{list}page.on(\"dialog\", (dialog) => {{\n{turn}{UNANSWERED}}});\n\n"));
    let first = pieces
        .iter()
        .find_map(|piece| if let Piece::Steps(_, steps) = piece { steps.first() } else { None });
    if !matches!(first, Some(Step::Do(Action::Open(_)))) {
        body.push(format!("await page.goto({});", text(&address)));
    }
    let mut writer = steps::Writer::default();
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Blank => body.push(String::new()),
            Piece::Comment(words) => body.push(format!("// {words}")),
            Piece::Steps(line, steps) => add(
                &mut body,
                *line,
                print_step(&steps[0]),
                writer.write(steps, &pieces[index + 1..]),
            ),
        }
    }
    let lines = source.settings().map(|(line, _)| line).chain(source.program);
    let secrets = BTreeSet::from_iter(
        lines
            .flat_map(|line| &line.variables)
            .map(|(name, _)| name)
            .filter(|name| Value::is_secret(name)),
    );
    let secrets = secrets.iter().map(|name| format!("const ${name} = process.env.{name} ?? \"\";\nif (!${name}) throw new Error(\"{name} is not set\");\n\n"));
    let indented =
        |lines: &[String], end: &str| {
            let lines = lines
                .iter()
                .flat_map(|code| if code.is_empty() { vec![""] } else { code.lines().collect() });
            String::from_iter(lines.map(|line| {
                if line.is_empty() { "\n".to_owned() } else { format!("  {line}{end}\n") }
            }))
        };
    let text = format!(
        "import {{ {}expect, test }} from \"@playwright/test\";\n\n{}test.use({{\n{}}});\n\ntest({}, async ({{ page }}) => {{\n{}}});\n",
        if source.script.device().is_some() { "devices, " } else { "" },
        String::from_iter(secrets),
        indented(&options, ","),
        text(source.name),
        indented(&body, ""),
    );
    Exported { text, omissions }
}
