use std::borrow::Cow;
use std::fmt::{self, Display};
use std::rc::Rc;

use leet_model::{Handle, Role, Snapshot, States, TextPattern, Widget};

use crate::components::DateEntry;
use crate::{Kind, Store};

/// Longer texts are matched run by run, which bounds the cost of a large container.
const LONGEST_TEXT: usize = 10_000;
const LONGEST_ITEM_TEXT: usize = 300;

/// A side of a widget that is text.
#[derive(Clone, Debug, PartialEq)]
pub enum Facet {
    /// As a script's target reads it: the name, else the text, and for an item any text within.
    Name,
    Id,
    Text,
    Value,
    Attribute(String),
}

impl Facet {
    /// A test passes if it holds of any of these.
    pub fn texts<'a>(&self, widget: Widget<'a>) -> Vec<Cow<'a, str>> {
        let data = widget.data();
        let runs = |holder: Widget<'a>| {
            holder
                .data()
                .runs
                .iter()
                .map(|run| Cow::from(run.1.trim()))
                .filter(|run| !run.is_empty())
        };
        match self {
            Self::Name if widget.role.is_item() => {
                let holders = widget
                    .subtree()
                    .filter(|inner| inner.is(States::RENDERED) && shows_text(*inner));
                let texts = holders.flat_map(|holder| {
                    runs(holder).chain(holder.text_within(LONGEST_ITEM_TEXT).map(Cow::from))
                });
                data.given_name().map(Cow::from).into_iter().chain(texts).collect()
            }
            // A wrapper is not called what its content is.
            Self::Name
                if matches!(widget.role, Role::Document | Role::Generic)
                    && !widget.is_control()
                    && !shows_text(widget) =>
            {
                vec![data.given_name().unwrap_or_default().into()]
            }
            Self::Name => vec![leet_locate::label(widget)],
            Self::Text => match widget.text_within(LONGEST_TEXT) {
                Some(text) => vec![text.into()],
                None => widget
                    .subtree()
                    .filter(|inner| inner.is(States::RENDERED))
                    .flat_map(runs)
                    .collect(),
            },
            Self::Id => data.id.iter().map(Cow::from).collect(),
            Self::Value => data.value.iter().map(Cow::from).collect(),
            Self::Attribute(key) => {
                let value = data.attribute(key);
                let classes = value
                    .filter(|_| key == leet_model::attribute::CLASS)
                    .into_iter()
                    .flat_map(|all| all.split(' '));
                value.into_iter().chain(classes).map(Cow::from).collect()
            }
        }
    }
}

fn shows_text(widget: Widget<'_>) -> bool {
    widget.runs.iter().any(|run| !run.1.trim().is_empty())
}

/// One thing that is true or false of a widget and what it holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// This very widget.
    Same(Handle),
    Role(Role),
    AnyRole(Vec<Role>),
    Control,
    /// It has text of its own, and not only through its children.
    ShowsText,
    Is(States),
    IsNot(States),
    HasName,
    HasId,
    Matches(Facet, TextPattern),
    Like(Rc<Kind>),
}

impl Test {
    pub fn passes(&self, widget: Widget<'_>) -> bool {
        match self {
            Self::Same(handle) => widget.handle == *handle,
            Self::Role(role) => widget.role == *role,
            Self::AnyRole(roles) => roles.contains(&widget.role),
            Self::Control => widget.is_control(),
            Self::ShowsText => shows_text(widget),
            Self::Is(states) => widget.is(*states),
            Self::IsNot(states) => !widget.states.intersects(*states),
            Self::HasName => widget.given_name().is_some(),
            Self::HasId => widget.id.is_some(),
            Self::Matches(facet, pattern) => {
                facet.texts(widget).iter().any(|text| pattern.matches(text))
            }
            Self::Like(kind) => kind.score(widget) > 0,
        }
    }

    /// The network asks in this order: cheap tests that turn most widgets away come first.
    fn rank(&self) -> u8 {
        match self {
            Self::Same(_) | Self::Role(_) => 0,
            Self::AnyRole(_) | Self::Control | Self::ShowsText => 1,
            Self::Is(_) | Self::IsNot(_) | Self::HasName | Self::HasId => 2,
            Self::Matches(_, TextPattern::Whole(_)) => 3,
            Self::Matches(..) => 4,
            Self::Like(_) => 5,
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |states: &States| {
            states.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>()
        };
        match self {
            Self::Role(role) => write!(out, "role {role}"),
            Self::AnyRole(roles) => write!(
                out,
                "role {}",
                roles.iter().map(Role::to_string).collect::<Vec<_>>().join(" or ")
            ),
            Self::Same(_) => write!(out, "a given widget"),
            Self::Control => write!(out, "a control"),
            Self::ShowsText => write!(out, "with text of its own"),
            Self::Is(states) => write!(out, "{}", names(states).join(" and ")),
            Self::IsNot(states) => write!(out, "not {}", names(states).join(" or ")),
            Self::HasName => write!(out, "named"),
            Self::HasId => write!(out, "with an id"),
            Self::Matches(Facet::Attribute(key), pattern) => {
                write!(out, "attribute {key} {pattern}")
            }
            Self::Matches(facet, pattern) => {
                write!(out, "{} {pattern}", format!("{facet:?}").to_lowercase())
            }
            Self::Like(kind) => write!(out, "like {}", kind.name),
        }
    }
}

/// A precondition on one widget. It is data, so that rules can share their tests.
#[derive(Clone, Default)]
pub struct Query {
    tests: Vec<Test>,
    /// An ancestor must match this.
    pub(crate) inside: Option<Box<Query>>,
    /// A descendant must match this.
    pub(crate) has: Option<Box<Query>>,
    /// It must be where a date is entered, as this store tells.
    pub(crate) date: Option<Store>,
}

impl Query {
    pub fn control() -> Self {
        Self::default().and(Test::Control)
    }

    pub fn role(role: Role) -> Self {
        Self::default().and(Test::Role(role))
    }

    pub fn text() -> Self {
        Self::default().and(Test::ShowsText)
    }

    /// As a script's target names a widget.
    pub fn named(self, name: &str) -> Self {
        self.and(Test::Matches(Facet::Name, TextPattern::whole(name)))
    }

    pub fn rendered(self) -> Self {
        self.and(Test::Is(States::RENDERED))
    }

    pub fn enabled(self) -> Self {
        self.and(Test::Is(States::ENABLED))
    }

    pub fn without(self, states: States) -> Self {
        self.and(Test::IsNot(states))
    }

    pub fn and(mut self, test: Test) -> Self {
        self.tests.push(test);
        self.tests.sort_by_cached_key(|test| (test.rank(), test.to_string()));
        self.tests.dedup();
        self
    }

    pub fn inside(self, outer: Self) -> Self {
        Self { inside: Some(Box::new(outer)), ..self }
    }

    pub fn holding(self, inner: Self) -> Self {
        Self { has: Some(Box::new(inner)), ..self }
    }

    /// `None` if the store knows no such kind.
    pub fn like(self, kind: &str, store: &Store) -> Option<Self> {
        if kind == "date" {
            return Some(Self { date: Some(store.clone()), ..self.and(Test::Control) });
        }
        Some(self.and(Test::Like(store.get(kind)?)))
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// Evaluates it with no network.
    pub fn matches(&self, widget: Widget<'_>) -> bool {
        self.tests.iter().all(|test| test.passes(widget))
            && self
                .inside
                .as_ref()
                .is_none_or(|outer| widget.ancestors().any(|each| outer.matches(each)))
            && self
                .has
                .as_ref()
                .is_none_or(|inner| widget.subtree().skip(1).any(|each| inner.matches(each)))
            && self.is_date_if_asked(widget)
    }

    pub(crate) fn is_date_if_asked(&self, widget: Widget<'_>) -> bool {
        self.date.as_ref().is_none_or(|store| DateEntry::at(widget, store).is_some())
    }

    /// Every match, in reading order.
    pub fn select<'a>(&self, snapshot: &'a Snapshot) -> Vec<Widget<'a>> {
        let mut matches: Vec<_> = match self.tests.first() {
            Some(Test::Role(role)) => {
                snapshot.with_role(*role).filter(|each| self.matches(*each)).collect()
            }
            _ => snapshot.unordered().filter(|each| self.matches(*each)).collect(),
        };
        snapshot.sort(&mut matches);
        matches
    }
}

impl Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Nearly every query asks for this, so only its absence is worth a word.
        let tests = self
            .tests
            .iter()
            .filter(|test| **test != Test::Is(States::RENDERED))
            .map(Test::to_string);
        let parts: Vec<_> = tests
            .chain(self.date.iter().map(|_| "like date".to_owned()))
            .chain(self.has.iter().map(|inner| format!("has {inner}")))
            .chain(self.inside.iter().map(|outer| format!("in {outer}")))
            .collect();
        write!(out, "{{ {} }}", parts.join(", "))
    }
}
