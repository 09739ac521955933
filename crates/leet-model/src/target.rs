use std::fmt::{self, Display};

use regex::{Regex, RegexBuilder};

use crate::{Quoted, Role, collapse};

/// How a step or rule names a widget, such as `button "Save" in dialog "Edit"`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// Which of several matches, from 1, in reading order.
    pub position: Option<usize>,
    /// Whether it names a withdrawn widget, and not a rendered one.
    pub is_hidden: bool,
    pub role: Role,
    pub name: Option<TextPattern>,
    pub id: Option<String>,
    /// One of the platform's own attributes, and its value.
    pub attribute: Option<(String, String)>,
    /// The header of the column that it lies in.
    pub under: Option<String>,
    /// A text that stands beside the widget.
    pub near: Option<String>,
    pub scope: Option<Box<Target>>,
    /// Another tool's, in place of all the above but the position and scope. The first that finds something counts.
    pub selectors: Vec<String>,
    /// Whether only their first match counts, and only if it is rendered.
    pub is_visible: bool,
}

impl Target {
    pub fn role(role: Role) -> Self {
        Self { role, ..Self::default() }
    }

    pub fn named(role: Role, name: &str) -> Self {
        Self { role, name: Some(TextPattern::whole(name)), ..Self::default() }
    }

    pub fn within(self, scope: Option<Target>) -> Self {
        Self { scope: scope.map(Box::new), ..self }
    }

    pub fn is_element(&self) -> bool {
        !self.selectors.is_empty()
    }

    /// This target, then its scopes.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |part| part.scope.as_deref())
    }

    /// Applies `change` to every literal text, in the scopes too.
    pub fn map_texts(&mut self, change: &impl Fn(&mut String)) {
        self.name.iter_mut().for_each(|name| name.map_text(change));
        self.id
            .iter_mut()
            .chain(&mut self.under)
            .chain(&mut self.near)
            .chain(&mut self.selectors)
            .for_each(change);
        if let Some((_, value)) = &mut self.attribute {
            change(value);
        }
        if let Some(scope) = &mut self.scope {
            scope.map_texts(change);
        }
    }

    /// Whether an id may follow `#` with no quotes.
    pub fn is_id_character(character: char) -> bool {
        character.is_alphanumeric() || matches!(character, '-' | '_' | '.' | ':')
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position {
            let suffix = match (position % 10, position % 100) {
                (_, 11..=13) => "th",
                (1, _) => "st",
                (2, _) => "nd",
                (3, _) => "rd",
                _ => "th",
            };
            write!(out, "{position}{suffix} ")?;
        }
        if self.is_element() {
            let selectors =
                Vec::from_iter(self.selectors.iter().map(|each| Quoted(each).to_string()));
            write!(
                out,
                "{}element {}",
                if self.is_visible { "visible " } else { "" },
                selectors.join(" or ")
            )?;
        } else {
            write!(out, "{}{}", if self.is_hidden { "hidden " } else { "" }, self.role)?;
        }
        if let Some(name) = &self.name {
            write!(out, " {name}")?;
        }
        match &self.id {
            Some(id) if !id.is_empty() && id.chars().all(Self::is_id_character) => {
                write!(out, " #{id}")?;
            }
            Some(id) => write!(out, " #{}", Quoted(id))?,
            None => {}
        }
        if let Some((key, value)) = &self.attribute {
            write!(out, " with {key} {}", Quoted(value))?;
        }
        if let Some(header) = &self.under {
            write!(out, " under {}", Quoted(header))?;
        }
        if let Some(near) = &self.near {
            write!(out, " near {}", Quoted(near))?;
        }
        match &self.scope {
            Some(scope) => write!(out, " in {scope}"),
            None => Ok(()),
        }
    }
}

/// A whole text, or a regular expression that is found anywhere in one.
#[derive(Clone, Debug)]
pub enum TextPattern {
    Whole(String),
    Regex { regex: Regex, ignore_case: bool },
}

impl TextPattern {
    /// Matches text whose white space is already collapsed.
    pub fn whole(text: &str) -> Self {
        Self::Whole(collapse(text))
    }

    pub fn regex(source: &str, ignore_case: bool) -> Result<Self, regex::Error> {
        let regex = RegexBuilder::new(source).case_insensitive(ignore_case).build()?;
        Ok(Self::Regex { regex, ignore_case })
    }

    /// The source of a regular expression that matches the same.
    pub fn to_regex(&self) -> String {
        match self {
            Self::Whole(whole) => format!("^{}$", regex::escape(whole)),
            Self::Regex { regex, ignore_case } => {
                format!("{}{regex}", if *ignore_case { "(?i)" } else { "" })
            }
        }
    }

    pub fn map_text(&mut self, change: &impl Fn(&mut String)) {
        if let Self::Whole(text) = self {
            change(text);
            *text = collapse(text);
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Whole(whole) => whole == text,
            Self::Regex { regex, .. } => regex.is_match(text),
        }
    }
}

impl PartialEq for TextPattern {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => one == other,
            (
                Self::Regex { regex, ignore_case },
                Self::Regex { regex: other, ignore_case: too },
            ) => regex.as_str() == other.as_str() && ignore_case == too,
            _ => false,
        }
    }
}

impl Display for TextPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(text) => Quoted(text).fmt(out),
            Self::Regex { regex, ignore_case } => {
                write!(out, "/{}/{}", regex.as_str(), if *ignore_case { "i" } else { "" })
            }
        }
    }
}
