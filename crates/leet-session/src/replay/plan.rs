use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use leet_locate::ObjectMap;
use leet_model::{Access, Action, Answer, Device, Environment, Login, Needs, Place, Step, Value};
use leet_run::{Blame, Problem};
use leet_script::{App, AppKind, Item, Line, Script, Span, SyntaxError, print_item, print_step};

use super::misfit::misfit;
use super::program::{expand, step_of};
use crate::guide::Guide;
use crate::redact::Redactor;
use crate::{Base, login};

/// A script with all that it needs from outside, checked before any app is started.
pub struct Plan {
    pub(crate) file: String,
    script: Script,
    program: Vec<Line>,
    /// The variables that its steps give a value.
    names: BTreeSet<String>,
    login: Option<Login>,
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
        let script = parse(file, source)?;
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
        let mut names = BTreeSet::new();
        let program = expand(file, &script, &mut names)?;
        let login = saved_login(file, &script).map_err(|problem| vec![problem])?;
        let settings = script.items().filter(|(_, item)| item.is_setting());
        let settings = Vec::from_iter(settings.map(|(line, _)| line.clone()));
        let secrets = login.iter().flat_map(login::secrets).collect();
        let (file, guide) = (file.to_owned(), Guide::default());
        let mut plan = Self { file, script, program, login, base, secrets, names, guide };
        let lines = settings.iter().map(|line| (line, None)).chain(with_above(&plan.program));
        plan.secrets = plan.check(lines, variable)?;
        let account = plan.base.as_ref().and_then(Base::account);
        plan.secrets.extend(account.map(|(_, password)| (Base::PASSWORD.to_owned(), password)));
        Ok(plan)
    }

    /// Adds steps at its end. Gives the place in its program where they begin, and what they read.
    pub fn extend(
        &mut self,
        source: &str,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<(usize, Needs), Vec<Problem>> {
        let mut added = parse(&self.file, source)?.lines;
        if let Some(line) =
            added.iter().find(|line| !matches!(line.item, None | Some(Item::Step(_))))
        {
            let problem =
                Problem::new(Blame::Input, "this is no step").help("put it with the settings");
            return Err(vec![problem.at(self.place(line, &line.span))]);
        }
        added.iter_mut().for_each(|line| line.number += self.script.lines.len());
        let mut part = Script::default();
        let head = self.script.lines.iter().take_while(|line| step_of(line).is_none());
        // Only a call needs the procedures, which may have to be read from files.
        let has_call = added.iter().any(|line| matches!(step_of(line), Some(Step::Call(..))));
        part.lines = head.take_while(|_| has_call).chain(&added).cloned().collect();
        let program = expand(&self.file, &part, &mut self.names)?;
        self.secrets = self.check(with_above(&program), variable)?;
        let (first, needs) =
            (self.program.len(), program.iter().filter_map(step_of).map(Step::needs).collect());
        self.script.lines.extend(added);
        self.program.extend(program);
        Ok((first, needs))
    }

    /// Each line comes with the step above it. Gives the secrets, with those that the lines need.
    fn check<'l>(
        &self,
        lines: impl Iterator<Item = (&'l Line, Option<&'l Line>)>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<BTreeMap<String, String>, Vec<Problem>> {
        let (mut secrets, mut problems) = (self.secrets.clone(), Vec::new());
        for (line, above) in lines {
            problems.extend(misfit(&self.file, &self.script, line, above));
            for (name, span) in line.variables.iter().filter(|(name, _)| Value::is_secret(name)) {
                // A build server turns a secret that it does not have into an empty variable.
                let value =
                    variable(name).or_else(|| secrets.get(name).cloned()).unwrap_or_default();
                if secrets.insert(name.clone(), value.clone()).is_none() && value.is_empty() {
                    let problem =
                        Problem::new(Blame::Input, format!("the variable {name} is not set"));
                    let help = format!("set it in the environment: export {name}=…");
                    problems.push(problem.at(self.place(line, span)).help(help));
                }
            }
        }
        if problems.is_empty() { Ok(secrets) } else { Err(problems) }
    }

    pub(super) fn new_secrets(&self, known: &Redactor) -> Vec<(String, String)> {
        let new = self.secrets.iter().filter(|(name, _)| known.value(name).is_none());
        new.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Its steps, with each call replaced by those of its procedure.
    pub fn program(&self) -> &[Line] {
        &self.program
    }

    /// One for the same app and surroundings, with these steps. Going through the text makes sure that a
    /// script will say what was done.
    pub(crate) fn with_steps(&self, steps: &[Step]) -> Option<Self> {
        let lines: Vec<_> = self.header().into_iter().chain(steps.iter().map(print_step)).collect();
        Self::new(&self.file, &lines.join("\n"), self.base.as_ref(), |name| {
            self.secrets.get(name).cloned()
        })
        .ok()
    }

    /// Without any that only starts the app.
    pub(crate) fn own_steps(&self) -> impl Iterator<Item = (&Line, &Step)> {
        self.program.iter().filter_map(|line| Some((line, step_of(line)?)))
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

    /// The steps and comments, by line.
    pub(crate) fn shown_lines(&self) -> Vec<(usize, String)> {
        let redactor = self.redactor();
        let is_shown = |line: &&Line| {
            matches!(line.item, None | Some(Item::Step(_))) && !line.text.trim().is_empty()
        };
        let shown = |line: &Line| {
            let mut text = line.text.trim().to_owned();
            redactor.redact(&mut text);
            (line.number, text)
        };
        self.script.lines.iter().filter(is_shown).map(shown).collect()
    }

    pub fn script(&self) -> &Script {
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
        redactor.set_all(self.secrets.clone());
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

    pub fn device(&self) -> Option<Device> {
        self.script.device()
    }

    /// With the values of secrets.
    pub fn access(&self) -> Access {
        let origin = self.base.as_ref().map(Base::root).unwrap_or_default();
        let (mut access, redactor) =
            (Access { origin, login: self.login.clone(), ..Access::default() }, self.redactor());
        for (_, item) in self.script.items() {
            match item {
                Item::Header(name, value) => {
                    access.headers.push((name.clone(), redactor.text_of(value)))
                }
                Item::Authenticate(name, password) => {
                    access.account = Some((redactor.text_of(name), redactor.text_of(password)));
                }
                _ => {}
            }
        }
        access.account = self.base.as_ref().and_then(Base::account).or(access.account);
        access
    }

    /// The costly facts that its steps read.
    pub fn needs(&self) -> Needs {
        self.program.iter().filter_map(step_of).map(Step::needs).collect()
    }

    /// A file that a line names, from anywhere.
    pub fn path_for(&self, line: &Line, name: &str) -> PathBuf {
        let path = beside(line.origin.as_ref().map_or(&self.file, |(own, _)| own), name);
        std::path::absolute(&path).unwrap_or(path)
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
        let own = || self.own_steps();
        let first = own().map(|(_, step)| step).find(|step| !matches!(step, Step::Note(_)));
        let opening = self.opening().filter(|(_, opening)| {
            !matches!(
                (first, opening),
                (Some(Step::Do(Action::Switch(_))), _)
                    | (Some(Step::Do(Action::Open(_))), Action::Open(_))
            )
        });
        let opening = opening.map(|(line, action)| (line, Step::Do(action)));
        opening.into_iter().chain(own().map(|(line, step)| (line, step.clone())))
    }

    /// The steps after a line. A probe's own line, which is not the script's, has none.
    pub(crate) fn below(&self, line: &Line) -> impl Iterator<Item = (&Line, &Step)> {
        let start = match self.program.element_offset(line) {
            Some(index) => index + 1,
            None if self.is_app_line(line) => 0,
            None => self.program.len(),
        };
        self.program[start..].iter().filter_map(|line| Some((line, step_of(line)?)))
    }

    /// The answers that stand right below a line.
    pub(crate) fn answers_to(&self, line: &Line) -> impl Iterator<Item = &Answer> {
        self.below(line).map(|(_, step)| step).map_while(|step| match step {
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
            _ if !item.is_setting() => None,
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

fn with_above(program: &[Line]) -> impl Iterator<Item = (&Line, Option<&Line>)> {
    program.iter().zip([None].into_iter().chain(program.iter().map(Some)))
}

fn saved_login(file: &str, script: &Script) -> Result<Option<Login>, Problem> {
    let load = |(line, item): (&Line, &Item)| {
        let Item::Login(name) = item else { return None };
        Some(login::load(name).map_err(|error| {
            let message =
                format!("cannot read the saved login {}: {error}", login::path(name).display());
            let help =
                format!("first run a script that logs in and then says: save-login \"{name}\"");
            Problem::new(Blame::Input, message).at(place(file, line, &line.span)).help(help)
        }))
    };
    script.items().find_map(load).transpose()
}

pub fn parse(file: &str, source: &str) -> Result<Script, Vec<Problem>> {
    leet_script::parse(source)
        .map_err(|errors| errors.into_iter().map(|error| syntax_problem(file, error)).collect())
}

pub(super) fn beside(file: &str, folder: &str) -> PathBuf {
    Path::new(file).with_file_name(folder)
}

pub(super) fn place(file: &str, line: &Line, span: &Span) -> Place {
    let (file, number) = line.origin.clone().unwrap_or((file.to_owned(), line.number));
    Place { file, line: number, text: line.text.clone(), span: span.clone() }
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
