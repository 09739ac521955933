//! A script as an importer builds it up.

use std::collections::BTreeMap;

use leet_model::{
    Action, Expectation, Quoted, Step, Target, Value, Viewport, is_secret_name, shorten,
};
use url::Url;

use crate::{App, Item, print_item, print_step};

/// Stands in until the user names the app.
const UNKNOWN_APP: &str = "http://127.0.0.1:8000";
/// A shorter password is more likely to be part of another text by chance.
const SHORTEST_SOUGHT: usize = 6;

pub struct Imported {
    /// The test's.
    pub name: String,
    pub text: String,
    pub commands: usize,
    pub omissions: Vec<Omission>,
    /// Those that stand for passwords.
    pub variables: Vec<String>,
}

/// What the other format cannot say.
pub struct Omission {
    /// In the script.
    pub line: usize,
    /// What it is, and why.
    pub words: String,
}

/// Why a command is not carried over.
pub type Carried = Result<(), String>;

#[derive(Default)]
pub struct Draft {
    base: Option<Url>,
    viewport: Option<Viewport>,
    /// A step, or else a comment.
    lines: Vec<Result<Step, String>>,
    /// Variables by their values.
    secrets: BTreeMap<String, String>,
    commands: usize,
}

pub fn element(selectors: impl IntoIterator<Item = String>) -> Target {
    Target { selectors: selectors.into_iter().collect(), ..Target::default() }
}

/// A frame by its number from 0, among those of the last.
pub fn frame(index: usize, outer: Option<Target>) -> Target {
    Target { position: Some(index + 1), ..element(["pierce/iframe, frame".to_owned()]) }
        .within(outer)
}

/// As CSS writes a string.
pub fn css_text(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'").replace('\n', r"\a "))
}

/// Another format may allow more, such as a place that is far beyond any screen.
fn writable(step: Step) -> Result<Step, String> {
    let refusal = crate::parse(&crate::print_step(&step)).err().and_then(|mut errors| errors.pop());
    refusal
        .map_or(Ok(step), |error| Err(format!("is more than a step can hold ({})", error.message)))
}

impl Draft {
    pub fn for_app(address: &str) -> Self {
        Self { base: Url::parse(address).ok(), ..Self::default() }
    }

    pub fn add(&mut self, step: Step) -> Carried {
        self.lines.push(Ok(writable(step)?));
        Ok(())
    }

    pub fn act(&mut self, action: Action) -> Carried {
        self.add(Step::Do(action))
    }

    pub fn expect(&mut self, expectation: Expectation) -> Carried {
        self.add(Step::Expect(expectation))
    }

    pub fn comment(&mut self, text: &str) -> Carried {
        self.lines.push(Err(text.to_owned()));
        Ok(())
    }

    /// Ends a command. `place` says which it is, and `shown` holds its arguments.
    pub fn conclude(&mut self, place: &str, shown: &str, carried: Carried) {
        self.commands += 1;
        let shown = if is_secret_name(shown) || shown.is_empty() {
            String::new()
        } else {
            format!(": {}", shorten(shown, 300))
        };
        self.lines.extend(carried.err().map(|why| Ok(Step::Todo(format!("{place} {why}{shown}")))));
    }

    pub fn last_action(&self) -> Option<&Action> {
        self.lines.iter().rev().flatten().find_map(Step::action)
    }

    /// An answer stands right below its action and the answers before it.
    pub fn answer(&mut self, answer: Step) -> Carried {
        let is_above =
            |line: &Result<Step, String>| matches!(line, Ok(Step::Do(_) | Step::Answer(_)));
        let at = self.lines.iter().rposition(is_above).ok_or("follows no action")?;
        self.lines.insert(at + 1, Ok(writable(answer)?));
        Ok(())
    }

    /// Before the first gesture it is a setting.
    pub fn resize(&mut self, width: u32, height: u32) -> Carried {
        let size = format!("{width}x{height}");
        let Some(Item::Viewport(viewport)) = crate::parse(&format!("viewport {size}"))
            .ok()
            .and_then(|script| script.lines.into_iter().next()?.item)
        else {
            return Err("asks for a size that no window has".to_owned());
        };
        if self.lines.iter().flatten().all(|step| matches!(step, Step::Do(Action::Open(_)))) {
            self.viewport = Some(viewport);
            return Ok(());
        }
        self.act(Action::Resize(Target::role(leet_model::Role::Document), Value::Text(size)))
    }

    /// The first address tells where the app is.
    pub fn address(&mut self, address: &str) -> String {
        let Ok(whole) = Url::parse(address) else { return address.to_owned() };
        let own = self.base.get_or_insert_with(|| {
            whole.join("/").ok().filter(|_| whole.has_host()).unwrap_or(whole.clone())
        });
        let is_own =
            whole.has_host() && own.origin() == whole.origin() && !whole.path().starts_with("//");
        let mut whole = whole;
        let _ = whole.set_username("").and(whole.set_password(None));
        whole[if is_own { url::Position::BeforePath } else { url::Position::BeforeScheme }..]
            .to_owned()
    }

    /// What is typed into a field that these words tell of.
    pub fn typed<'a>(&mut self, text: &str, words: impl IntoIterator<Item = &'a str>) -> Value {
        let is_pass = |word: &str| {
            word.split(|c: char| !c.is_alphabetic())
                .any(|part| ["pass", "pw"].contains(&&*part.to_lowercase()))
        };
        let is_secret = words.into_iter().any(|word| is_secret_name(word) || is_pass(word));
        if !is_secret || text.is_empty() || Value::markers_in(text).next().is_some() {
            return Value::text(text);
        }
        self.secret(text)
    }

    fn secret(&mut self, text: &str) -> Value {
        let next = match self.secrets.len() {
            0 => "PASSWORD".to_owned(),
            count => format!("PASSWORD_{}", count + 1),
        };
        Value::Variable(self.secrets.entry(text.to_owned()).or_insert(next).clone())
    }

    /// Gives the script, and the variables that the next test of the same file shares.
    pub fn finish(mut self, name: &str) -> (Imported, BTreeMap<String, String>) {
        let mut settings = Vec::new();
        let account = self
            .base
            .as_ref()
            .and_then(|base| Some((base.username().to_owned(), base.password()?.to_owned())));
        settings.extend(account.map(|(user, password)| {
            let decode = |text: &str| {
                percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
            };
            Item::Authenticate(Value::Text(decode(&user)), self.secret(&decode(&password)))
        }));
        let app = self.base.take().map_or(UNKNOWN_APP.to_owned(), |mut base| {
            let _ = base.set_username("").and(base.set_password(None));
            if base.path() == "/" {
                base.as_str().trim_end_matches('/').to_owned()
            } else {
                base.into()
            }
        });
        let settings = [Item::App(App::web(app))]
            .into_iter()
            .chain(self.viewport.map(Item::Viewport))
            .chain(settings);
        let mut lines = vec![format!("# {}", one_line(name))];
        lines.extend(settings.map(|item| print_item(&item)).chain([String::new()]));
        let hide = |text: &mut String| {
            let sought =
                self.secrets.iter().rev().filter(|(secret, _)| secret.len() >= SHORTEST_SOUGHT);
            sought.for_each(|(secret, variable)| {
                *text = text.replace(secret, &Value::marker(variable))
            });
        };
        let mut omissions = Vec::new();
        for line in self.lines {
            lines.push(match line {
                Ok(Step::Todo(mut words)) => {
                    hide(&mut words);
                    words = words.replace(['‹', '›'], "");
                    omissions.push(Omission { line: lines.len() + 1, words: words.clone() });
                    print_step(&Step::Todo(words))
                }
                Ok(Step::Note(mut words)) => {
                    hide(&mut words);
                    print_step(&Step::Note(words))
                }
                Ok(mut step) => {
                    // A selector may well hold a weak password, such as "password".
                    let target = step.target().cloned();
                    step.map_texts(&hide);
                    print_step(&target.into_iter().fold(step, Step::with_target))
                }
                Err(mut comment) => {
                    hide(&mut comment);
                    format!("# {}", one_line(&comment))
                }
            });
        }
        let text = lines.join("\n") + "\n";
        let is_used = |variable: &&String| {
            text.split('$').any(|rest| {
                rest.split(|c: char| c != '_' && !c.is_alphanumeric()).next() == Some(variable)
            })
        };
        let mut variables = Vec::from_iter(self.secrets.values().filter(is_used).cloned());
        variables.sort();
        (
            Imported { name: name.to_owned(), text, commands: self.commands, omissions, variables },
            self.secrets,
        )
    }

    pub fn knowing(self, secrets: BTreeMap<String, String>) -> Self {
        Self { secrets, ..self }
    }
}

fn one_line(text: &str) -> String {
    text.replace(Quoted::must_escape, " ")
}
