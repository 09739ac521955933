use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use leet_model::{Device, Environment, Step, Target, Value, Viewport};

/// Byte offsets within one line.
pub type Span = std::ops::Range<usize>;

/// A script as it was written. Displaying it gives the same text back, comments and all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub(crate) byte_order_mark: bool,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Of a procedure's line that a call has brought to `number`: its own file and number.
    pub origin: Option<(String, usize)>,
    pub text: String,
    pub(crate) ending: &'static str,
    pub item: Option<Item>,
    /// Where the item stands.
    pub span: Span,
    /// Where the step's target stands, then each of its scopes.
    pub targets: Vec<Span>,
    /// Where each of the step's values stands.
    pub values: Vec<Span>,
    /// The variables that the line needs, and where.
    pub variables: Vec<(String, Span)>,
    pub comment: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// The version of the language. A script that gives none has the first.
    Format(u32),
    /// By which a run can choose it.
    Tags(Vec<String>),
    App(App),
    Viewport(Viewport),
    Screen(Viewport),
    Locale(String),
    TimeZone(String),
    /// A variable in the environment of desktop apps.
    Env(String, Value),
    /// The folder whose content the home of desktop apps starts with, from the script's own.
    Home(String),
    Device(Device),
    /// Sent with each request to the web app's origin.
    Header(String, Value),
    /// A name and password for HTTP authentication.
    Authenticate(Value, Value),
    /// The saved login that the browser starts with.
    Login(String),
    /// A file whose procedures may be called, from the script's own folder.
    Use(String),
    /// Its name and parameters. Its steps follow, up to `End`.
    Procedure(String, Vec<String>),
    Body(Step),
    End,
    Step(Step),
}

impl Item {
    /// Whether it says what the app is, or what it runs under.
    pub fn is_setting(&self) -> bool {
        !matches!(
            self,
            Self::Format(_)
                | Self::Tags(_)
                | Self::Step(_)
                | Self::Use(_)
                | Self::Procedure(..)
                | Self::Body(_)
                | Self::End
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct App {
    pub kind: AppKind,
    /// The address that the script's own are relative to, or the command.
    pub start: String,
    pub given_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AppKind {
    Web,
    Desktop,
}

impl App {
    pub fn web(address: String) -> Self {
        Self { kind: AppKind::Web, start: address, given_name: None }
    }

    /// What `switch` calls it: its given name, or else `web`, or the file that its command runs.
    pub fn name(&self) -> String {
        if let Some(name) = &self.given_name {
            return name.clone();
        }
        let mut words = self.start.split_whitespace().filter(|word| !word.contains('='));
        let is_program =
            |word: &&str| [".py", ".jar", ".java"].iter().any(|end| word.ends_with(end));
        let program = words.clone().find(is_program).or(words.next()).map(Path::new);
        let stem = program.and_then(Path::file_stem).filter(|_| self.kind == AppKind::Desktop);
        stem.map_or(self.kind.to_string(), |stem| stem.to_string_lossy().into_owned())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct SyntaxError {
    pub line: usize,
    pub text: String,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Line {
    /// Where the step's target stands with all its scopes, or else the whole item.
    pub fn target_span(&self) -> Span {
        let ends = self.targets.first().zip(self.targets.last());
        ends.map_or(self.span.clone(), |(first, last)| first.start..last.end)
    }
}

impl Script {
    /// The script's text with other targets or whole steps on some lines. All else stays as it was written.
    pub fn with_targets(
        &self,
        targets: &BTreeMap<usize, Target>,
        steps: &BTreeMap<usize, Step>,
    ) -> String {
        let mut script = self.clone();
        for line in &mut script.lines {
            if let Some(target) = targets.get(&line.number).filter(|_| !line.targets.is_empty()) {
                line.text.replace_range(line.target_span(), &target.to_string());
            } else if let Some(step) = steps.get(&line.number) {
                line.text.replace_range(line.span.clone(), &crate::print_step(step));
            }
        }
        script.to_string()
    }

    pub fn items(&self) -> impl Iterator<Item = (&Line, &Item)> {
        self.lines.iter().filter_map(|line| Some((line, line.item.as_ref()?)))
    }

    pub fn steps(&self) -> impl Iterator<Item = (&Line, &Step)> {
        self.items().filter_map(|(line, item)| match item {
            Item::Step(step) => Some((line, step)),
            _ => None,
        })
    }

    pub fn apps(&self) -> impl Iterator<Item = (&Line, &App)> {
        self.items().filter_map(|(line, item)| match item {
            Item::App(app) => Some((line, app)),
            _ => None,
        })
    }

    pub fn tags(&self) -> &[String] {
        let tags = self
            .items()
            .find_map(|(_, item)| if let Item::Tags(tags) = item { Some(&tags[..]) } else { None });
        tags.unwrap_or_default()
    }

    pub fn device(&self) -> Option<Device> {
        self.items().find_map(
            |(_, item)| if let Item::Device(device) = item { Some(*device) } else { None },
        )
    }

    /// Whether it is only there for other scripts to use.
    pub fn is_library(&self) -> bool {
        let is_shared = |item: &Item| !item.is_setting() && !matches!(item, Item::Step(_));
        self.items().next().is_some() && self.items().all(|(_, item)| is_shared(item))
    }

    /// What the script pins, with fixed defaults for the rest, so that no replay depends on its machine.
    pub fn environment(&self) -> Environment {
        let mut environment = Environment::default();
        environment.viewport = self.device().map_or(environment.viewport, |device| device.viewport);
        for (_, item) in self.items() {
            match item {
                Item::Viewport(viewport) => environment.viewport = *viewport,
                Item::Locale(locale) => environment.locale.clone_from(locale),
                Item::TimeZone(zone) => environment.time_zone.clone_from(zone),
                Item::Screen(screen) => environment.screen = *screen,
                _ => {}
            }
        }
        environment
    }
}

impl Display for Script {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.byte_order_mark {
            out.write_str("\u{feff}")?;
        }
        self.lines.iter().try_for_each(|line| write!(out, "{}{}", line.text, line.ending))
    }
}
