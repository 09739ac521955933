use std::collections::BTreeMap;

use leet_locate::ObjectMap;
use leet_model::{Action, Environment, Place, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::{App, Item, Line, Script, Span, SyntaxError, print_item};

use crate::Base;
use crate::guide::Guide;
use crate::redact::Redactor;

/// A script with all that it needs from outside, checked before any app is started.
pub struct Plan {
    pub(crate) file: String,
    script: Script,
    pub(crate) base: Base,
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
        let example = r#"start it with a line like: app web "http://127.0.0.1:8000""#;
        let Some((app_line, App::Web(address))) = script.app() else {
            return Err(vec![
                Problem::new(Blame::Input, format!("{file} does not say which app it is for"))
                    .help(example),
            ]);
        };
        let base = base.cloned().map_or_else(|| Base::parse(address), Ok).map_err(|cause| {
            let problem = Problem::new(Blame::Input, format!("this is not an address: {cause}"));
            vec![problem.at(place(file, app_line, &app_line.span)).help(example)]
        })?;
        let mut secrets = BTreeMap::new();
        let mut problems = Vec::new();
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
            base.password().map(|password| ("ADDRESS_PASSWORD".to_owned(), password.to_owned())),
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

    pub fn has_steps(&self) -> bool {
        self.script.steps().next().is_some()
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

    /// The script's steps, after one that opens the app if the script does not.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&Line, Step)> {
        let first =
            self.script.steps().map(|(_, step)| step).find(|step| !matches!(step, Step::Note(_)));
        let app = self.script.app().filter(|_| !matches!(first, Some(Step::Do(Action::Open(_)))));
        let open = app.map(|(line, _)| {
            (line, Step::Do(Action::Open(Value::Text(self.base.relative(self.base.as_str())))))
        });
        open.into_iter().chain(self.script.steps().map(|(line, step)| (line, step.clone())))
    }

    pub(super) fn is_app_line(&self, line: &Line) -> bool {
        matches!(line.item, Some(Item::App(_)))
    }

    /// The lines that set up a script for the same app in the same surroundings.
    pub(crate) fn header(&self) -> Vec<String> {
        let app = Item::App(App::Web(self.base.without_login()));
        let settings = self
            .script
            .items()
            .map(|(_, item)| item)
            .filter(|item| !matches!(item, Item::App(_) | Item::Step(_)));
        [&app].into_iter().chain(settings).map(print_item).collect()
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
