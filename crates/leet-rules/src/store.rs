//! The one store of heuristics by which rules recognise a widget.

use std::collections::BTreeMap;
use std::rc::Rc;

use leet_model::{Role, Widget, attribute};
use serde::Deserialize;

/// Longer text is prose, in which a word tells nothing of the widget.
const LONGEST_LABEL: usize = 120;
const MARKS: [&str; 4] =
    [attribute::PLACEHOLDER, attribute::FIELD, attribute::TOOLTIP, attribute::TEST_ID];

/// Clues to one kind of widget. Those for a kind that is already known add to it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heuristic {
    pub like: String,
    /// The roles that such a widget can have; with none, any.
    #[serde(default)]
    pub roles: Vec<Role>,
    /// Words or phrases in its name, text, placeholder or id.
    #[serde(default)]
    pub words: Vec<String>,
    /// For each attribute, the values that give it away.
    #[serde(default)]
    pub attributes: BTreeMap<String, Vec<String>>,
    /// Kinds whose words rule this one out.
    #[serde(default)]
    pub unlike: Vec<String>,
}

/// All that is known of one kind.
#[derive(Debug, Default, PartialEq)]
pub struct Kind {
    pub name: String,
    roles: Vec<Role>,
    /// Each as it is searched for in [`words_of`].
    needles: Vec<String>,
    against: Vec<String>,
    attributes: BTreeMap<String, Vec<String>>,
}

impl Kind {
    /// How strongly a widget is of this kind; 0 if it is not.
    pub fn score(&self, widget: Widget<'_>) -> u32 {
        let fits_role = self.roles.contains(&widget.role)
            && (widget.role != Role::Generic || widget.is_control());
        if !self.roles.is_empty() && !fits_role {
            return 0;
        }
        let has_own_text =
            widget.is_control() || widget.runs.iter().any(|run| !run.1.trim().is_empty());
        let label = if has_own_text || widget.given_name().is_some() {
            leet_locate::label(widget)
        } else {
            "".into()
        };
        let label = words_of(if label.len() <= LONGEST_LABEL { &label } else { "" });
        if self.against.iter().any(|needle| label.contains(needle)) {
            return 0;
        }
        let by_attribute = self.attributes.iter().any(|(key, values)| {
            widget.attribute(key).is_some_and(|all| {
                all.split(' ').any(|one| values.iter().any(|value| value.eq_ignore_ascii_case(one)))
            })
        });
        let mut marks =
            MARKS.iter().filter_map(|key| widget.attribute(key)).chain(widget.id.as_deref());
        let by_mark = widget.is_control() && marks.any(|mark| self.is_in(mark));
        2 * u32::from(by_attribute) + 2 * u32::from(self.holds(&label)) + u32::from(by_mark)
    }

    /// Whether a text has one of this kind's words.
    pub fn is_in(&self, text: &str) -> bool {
        self.holds(&words_of(text))
    }

    fn holds(&self, words: &str) -> bool {
        words.len() > 1 && self.needles.iter().any(|needle| words.contains(needle))
    }
}

/// Lower-case words with a space on both sides of each. `birthDay` and `birth_day` are two.
fn words_of(text: &str) -> String {
    let mut words = String::from(" ");
    let mut after_small = false;
    for character in text.chars() {
        if (!character.is_alphabetic() || character.is_uppercase() && after_small)
            && !words.ends_with(' ')
        {
            words.push(' ');
        }
        after_small = character.is_lowercase();
        words.extend(character.to_lowercase().filter(|_| character.is_alphabetic()));
    }
    if words.ends_with(' ') { words } else { words + " " }
}

#[derive(Clone)]
pub struct Store(Rc<BTreeMap<String, Rc<Kind>>>);

impl Default for Store {
    fn default() -> Self {
        Self::extended(Vec::new())
    }
}

impl Store {
    /// The built-in heuristics and these.
    pub fn extended(more: Vec<Heuristic>) -> Self {
        let mut file: BTreeMap<String, Vec<Heuristic>> =
            toml::from_str(include_str!("heuristics.toml")).expect("valid heuristics");
        let all = [file.remove("heuristic").unwrap_or_default(), more].concat();
        let needles = |like: &str| -> Vec<String> {
            let words = all.iter().filter(|each| each.like == like).flat_map(|each| &each.words);
            let needle = |word: &String| {
                if word.ends_with('*') {
                    words_of(word).trim_end().to_owned()
                } else {
                    words_of(word)
                }
            };
            words.map(needle).filter(|needle| !needle.trim().is_empty()).collect()
        };
        let mut kinds: BTreeMap<String, Kind> = BTreeMap::new();
        for heuristic in &all {
            let kind = kinds.entry(heuristic.like.clone()).or_default();
            (kind.name, kind.needles) = (heuristic.like.clone(), needles(&heuristic.like));
            kind.roles.extend(&heuristic.roles);
            kind.against.extend(heuristic.unlike.iter().flat_map(|other| needles(other)));
            for (key, values) in &heuristic.attributes {
                kind.attributes.entry(key.clone()).or_default().extend(values.iter().cloned());
            }
        }
        Self(Rc::new(kinds.into_iter().map(|(name, kind)| (name, Rc::new(kind))).collect()))
    }

    pub fn get(&self, kind: &str) -> Option<Rc<Kind>> {
        self.0.get(kind).cloned()
    }

    /// The names that `like` takes.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        ["date"]
            .into_iter()
            .chain(self.0.keys().map(String::as_str).filter(|name| !name.starts_with("month-")))
    }

    pub fn score(&self, kind: &str, widget: Widget<'_>) -> u32 {
        self.0.get(kind).map_or(0, |kind| kind.score(widget))
    }

    pub(crate) fn is_in(&self, kind: &str, text: &str) -> bool {
        self.0.get(kind).is_some_and(|kind| kind.is_in(text))
    }

    /// The month, from 1, that a text names.
    pub(crate) fn month(&self, text: &str) -> Option<u32> {
        (1..=12).find(|month| self.is_in(&format!("month-{month}"), text))
    }
}
