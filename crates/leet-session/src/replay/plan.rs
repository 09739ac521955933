use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use leet_locate::ObjectMap;
use leet_model::{Action, Answer, Environment, Place, Quoted, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::{App, AppKind, Item, Line, Script, Span, SyntaxError, print_item};

use crate::Base;
use crate::guide::Guide;
use crate::redact::Redactor;

const MOST_APPS: usize = 16;

/// A script with all that it needs from outside, checked before any app is started.
pub struct Plan {
    pub(crate) file: String,
    script: Script,
    /// The web app's, if there is one.
    pub base: Option<Base>,
    pub(crate) guide: Guide,
    secrets: BTreeMap<String, String>,
}

impl Plan {
    /// `base` replaces the script's own. `variable` reads the environment.
    pub fn new(
        file: &str,
        source: &str,
        base: Option<&Base>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Vec<Problem>> {
        let script = leet_script::parse(source).map_err(|errors| {
            errors.into_iter().map(|error| syntax_problem(file, error)).collect::<Vec<_>>()
        })?;
        let example = r#"start it with a line like: app web "http://127.0.0.1:8000", or: app desktop "galculator""#;
        if script.apps().next().is_none() {
            return Err(vec![
                Problem::new(Blame::Input, format!("{file} does not say which app it is for"))
                    .help(example),
            ]);
        }
        let web = script.apps().find(|(_, app)| app.kind == AppKind::Web).map(|(line, app)| {
            base.cloned().map_or_else(|| Base::parse(&app.start), Ok).map_err(|cause| {
                let problem =
                    Problem::new(Blame::Input, format!("this is not an address: {cause}"));
                vec![problem.at(place(file, line, &line.span)).help(example)]
            })
        });
        let base = web.transpose()?;
        let mut secrets = BTreeMap::new();
        let mut problems: Vec<_> =
            script.items().filter_map(|(line, item)| misfit(file, &script, line, item)).collect();
        for (line, (name, span)) in
            script.lines.iter().flat_map(|line| line.variables.iter().map(move |each| (line, each)))
        {
            // A build server turns a secret that it does not have into an empty variable.
            let value = variable(name).unwrap_or_default();
            if secrets.insert(name.clone(), value.clone()).is_none() && value.is_empty() {
                let problem = Problem::new(Blame::Input, format!("the variable {name} is not set"));
                problems.push(
                    problem
                        .at(place(file, line, span))
                        .help(format!("set it in the environment: export {name}=…")),
                );
            }
        }
        secrets.extend(
            base.as_ref()
                .and_then(Base::password)
                .map(|password| ("ADDRESS_PASSWORD".to_owned(), password.to_owned())),
        );
        if problems.is_empty() {
            Ok(Self { file: file.to_owned(), script, base, secrets, guide: Guide::default() })
        } else {
            Err(problems)
        }
    }

    /// `map` is `None` if there is no such file.
    pub fn with_map(self, file: &str, map: Option<ObjectMap>) -> Self {
        Self { guide: Guide::new(&self.script, file, map), ..self }
    }

    pub fn has_map(&self) -> bool {
        self.guide.exists
    }

    /// The script, exactly as it was read.
    pub fn source(&self) -> String {
        self.script.to_string()
    }

    pub(crate) fn script(&self) -> &Script {
        &self.script
    }

    pub(super) fn line(&self, number: usize) -> Option<&Line> {
        self.script.lines.get(number.checked_sub(1)?)
    }

    pub fn environment(&self) -> Environment {
        self.script.environment()
    }

    /// Starting a desktop app is a step that no line spells out.
    pub fn has_steps(&self) -> bool {
        self.script.steps().next().is_some() || self.apps().any(|app| app.kind == AppKind::Desktop)
    }

    /// Takes the script's secrets out of text that came from elsewhere than the app.
    pub fn redact(&self, problem: &mut Problem) {
        let redactor = self.redactor();
        problem.map_texts(|text| redactor.redact(text));
    }

    pub(crate) fn redactor(&self) -> Redactor {
        let mut redactor = Redactor::default();
        self.secrets.iter().for_each(|(variable, value)| redactor.set(variable, value));
        redactor
    }

    pub fn apps(&self) -> impl Iterator<Item = &App> {
        self.script.apps().map(|(_, app)| app)
    }

    /// What the environment of desktop apps gets, with the values of secrets.
    pub fn variables(&self) -> Vec<(String, String)> {
        let redactor = self.redactor();
        let set = self.script.items().filter_map(|(_, item)| match item {
            Item::Env(name, value) => Some((name.clone(), redactor.text_of(value))),
            _ => None,
        });
        set.collect()
    }

    /// The folder whose content the home of desktop apps starts with.
    pub fn home(&self) -> Option<PathBuf> {
        self.script.items().find_map(|(_, item)| match item {
            Item::Home(folder) => Some(beside(&self.file, folder)),
            _ => None,
        })
    }

    /// An address as the script would write it.
    pub(crate) fn relative(&self, address: &str) -> String {
        self.base.as_ref().map_or(address.to_owned(), |base| base.relative(address))
    }

    /// What starts the first app.
    pub(crate) fn opening(&self) -> Option<(&Line, Action)> {
        let (line, app) = self.script.apps().next()?;
        let action = match self.base.as_ref().filter(|_| app.kind == AppKind::Web) {
            Some(base) => Action::Open(Value::Text(base.relative(base.as_str()))),
            None => Action::Switch(Value::Text(app.name())),
        };
        Some((line, action))
    }

    /// The script's steps, after one that starts the first app if the script does not.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&Line, Step)> {
        let first =
            self.script.steps().map(|(_, step)| step).find(|step| !matches!(step, Step::Note(_)));
        let opening = self.opening().filter(|(_, opening)| {
            !matches!(
                (first, opening),
                (Some(Step::Do(Action::Switch(_))), _)
                    | (Some(Step::Do(Action::Open(_))), Action::Open(_))
            )
        });
        let opening = opening.map(|(line, action)| (line, Step::Do(action)));
        opening.into_iter().chain(self.script.steps().map(|(line, step)| (line, step.clone())))
    }

    /// The answers that stand right below a line. A probe's own line, which is not the script's, has none.
    pub(crate) fn answers_to(&self, line: &Line) -> impl Iterator<Item = &Answer> {
        let is_own = self.line(line.number).is_some_and(|own| std::ptr::eq(own, line));
        let below = if is_own { &self.script.lines[line.number..] } else { &[] };
        below.iter().filter_map(step_of).map_while(|step| match step {
            Step::Answer(answer) => Some(answer),
            _ => None,
        })
    }

    pub(super) fn is_app_line(&self, line: &Line) -> bool {
        matches!(line.item, Some(Item::App(_)))
    }

    /// The lines that set up a script for the same app in the same surroundings.
    pub(crate) fn header(&self) -> Vec<String> {
        let settings = self.script.items().filter_map(|(_, item)| match (item, &self.base) {
            (Item::Step(_), _) => None,
            (Item::App(app), Some(base)) if app.kind == AppKind::Web => {
                Some(Item::App(App { start: base.without_login(), ..app.clone() }))
            }
            // The new script lies in another folder.
            (Item::Home(_), _) => Some(Item::Home(
                std::path::absolute(self.home()?).ok()?.to_string_lossy().into_owned(),
            )),
            _ => Some(item.clone()),
        });
        settings.map(|item| print_item(&item)).collect()
    }

    /// The line that sets something to this value.
    pub fn place_of_setting(&self, value: &str) -> Option<Place> {
        use leet_script::Item::{Locale, TimeZone};
        let (line, _) = self
            .script
            .items()
            .find(|(_, item)| matches!(item, Locale(set) | TimeZone(set) if set == value))?;
        Some(self.place(line, &line.span))
    }

    pub(super) fn place(&self, line: &Line, span: &Span) -> Place {
        place(&self.file, line, span)
    }
}

fn step_of(line: &Line) -> Option<&Step> {
    if let Some(Item::Step(step)) = &line.item { Some(step) } else { None }
}

fn beside(file: &str, folder: &str) -> PathBuf {
    Path::new(file).with_file_name(folder)
}

/// What is wrong with a line that parses, given the rest of the script.
fn misfit(file: &str, script: &Script, line: &Line, item: &Item) -> Option<Problem> {
    let has = |kind| script.apps().any(|(_, app)| app.kind == kind);
    let names = || script.apps().map(|(_, app)| app.name());
    let (message, help) = match item {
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
            action @ (Action::Open(_) | Action::Back | Action::Forward | Action::Reload),
        )) if !has(AppKind::Web) => (
            format!("`{}` is for a web app, and the script has none", action.verb()),
            "remove it".to_owned(),
        ),
        Item::Step(Step::Answer(_)) if !has(AppKind::Web) => (
            "this answers a browser's dialog, and the script has no web app".to_owned(),
            "in a desktop app's dialog, click its button".to_owned(),
        ),
        Item::Step(Step::Answer(_))
            if matches!(
                script.lines[..line.number - 1].iter().rev().find_map(step_of),
                Some(Step::Maybe(_) | Step::Expect(_) | Step::Note(_))
            ) =>
        {
            (
                "an answer cannot follow `maybe`, `expect` or `note`".to_owned(),
                "put it right below the step that opens the dialog".to_owned(),
            )
        }
        _ => return None,
    };
    Some(Problem::new(Blame::Input, message).at(place(file, line, &line.span)).help(help))
}

fn place(file: &str, line: &Line, span: &Span) -> Place {
    Place { file: file.to_owned(), line: line.number, text: line.text.clone(), span: span.clone() }
}

fn syntax_problem(
    file: &str,
    SyntaxError { line, text, span, message, help }: SyntaxError,
) -> Problem {
    Problem {
        help,
        ..Problem::new(Blame::Input, message).at(Place { file: file.to_owned(), line, text, span })
    }
}
