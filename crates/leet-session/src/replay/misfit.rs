//! Lines that parse, and that do not fit the rest of their script.

use leet_model::{Action, Expectation, Quoted, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::{AppKind, Item, Line, Script};

use super::plan::{beside, place};
use super::program::step_of;

const MOST_APPS: usize = 16;

/// `above` is the step before it.
pub fn misfit(file: &str, script: &Script, line: &Line, above: Option<&Line>) -> Option<Problem> {
    let has = |kind| script.apps().any(|(_, app)| app.kind == kind);
    let names = || script.apps().map(|(_, app)| app.name());
    let (message, help) = match line.item.as_ref()? {
        Item::App(app) if app.start.trim().is_empty() && app.kind == AppKind::Desktop => (
            "this command is empty".to_owned(),
            r#"for example: app desktop "galculator""#.to_owned(),
        ),
        Item::App(_) if script.apps().nth(MOST_APPS).is_some_and(|(extra, _)| extra == line) => (
            format!("a script can have at most {MOST_APPS} apps"),
            "split it into several scripts".to_owned(),
        ),
        Item::Env(..) | Item::Home(_) | Item::Screen(_) if !has(AppKind::Desktop) => (
            "this setting is for desktop apps, and the script has none".to_owned(),
            "remove it".to_owned(),
        ),
        Item::Device(_)
        | Item::Header(..)
        | Item::Authenticate(..)
        | Item::Login(_)
        | Item::Step(Step::SaveLogin(_) | Step::Expect(Expectation::Download(..)))
            if !has(AppKind::Web) =>
        {
            ("this is for a web app, and the script has none".to_owned(), "remove it".to_owned())
        }
        Item::Step(Step::Do(action @ (Action::Upload(..) | Action::Drop(..)))) => {
            let paths = action
                .values()
                .iter()
                .map(Value::marked)
                .filter(|path| Value::markers_in(path).next().is_none());
            let own = line.origin.as_ref().map_or(file, |(own, _)| own);
            let missing = paths.map(|path| beside(own, &path)).find(|path| !path.is_file())?;
            (
                format!("there is no file {}", missing.display()),
                "put the file there, or give its path from the script's own folder".to_owned(),
            )
        }
        Item::Home(folder) if !beside(file, folder).is_dir() => (
            format!("there is no folder {}", beside(file, folder).display()),
            "give its path from the script's own folder".to_owned(),
        ),
        Item::Step(Step::Do(Action::Switch(name)))
            if !names().any(|each| *name == Value::Text(each)) =>
        {
            let names: Vec<_> = names().map(|name| Quoted(&name).to_string()).collect();
            (
                "the script has no app of this name".to_owned(),
                format!("its apps are {}", names.join(", ")),
            )
        }
        Item::Step(Step::Do(
            action @ (Action::Open(_)
            | Action::OpenTab(_)
            | Action::Back
            | Action::Forward
            | Action::Reload),
        )) if !has(AppKind::Web) => (
            format!("`{}` is for a web app, and the script has none", action.verb()),
            "remove it".to_owned(),
        ),
        Item::Step(Step::Answer(_)) if !has(AppKind::Web) => (
            "this answers a browser's dialog, and the script has no web app".to_owned(),
            "in a desktop app's dialog, click its button".to_owned(),
        ),
        Item::Step(Step::Answer(_))
            if above
                .and_then(step_of)
                .is_some_and(|step| !matches!(step, Step::Do(_) | Step::Answer(_))) =>
        {
            (
                "an answer cannot follow `maybe`, or a step that does not act".to_owned(),
                "put it right below the step that opens the dialog".to_owned(),
            )
        }
        _ => return None,
    };
    Some(Problem::new(Blame::Input, message).at(place(file, line, &line.span)).help(help))
}
