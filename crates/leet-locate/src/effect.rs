//! What a step did, and whether another did the same.

use std::collections::BTreeSet;

use leet_model::{Handle, Quoted, Role, Snapshot, States, Widget, Write};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::find::runs;
use crate::generated::CLOCK;
use crate::vocabulary::{Meaning, is_filler};
use crate::words::{has_digit, singular, words};
use crate::{Fingerprint, stable_address, without_generated};

const MOST_SIGNS: usize = 6;
const LONGEST_SIGN: usize = 120;
/// A redesign rewords some of what a step shows, so one sign in this many is enough.
const ONE_IN: usize = 3;
/// How the step's own widget is spoken of, whatever it is called.
const ITSELF: &str = "itself";
const TOLD_STATES: [(States, &str); 4] = [
    (States::CHECKED, "checked"),
    (States::EXPANDED, "expanded"),
    (States::PRESSED, "pressed"),
    (States::SELECTED, "selected"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub writes: BTreeSet<Write>,
    /// Where it led, if elsewhere, less the origin.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub address: String,
    /// Texts and states that came.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shows: Vec<String>,
    /// Those that went, if none came.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hides: Vec<String>,
}

/// Something that a person can see: whose it is, what it is, and a value that is never stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sign<'a>(&'a str, &'static str, &'a str);

fn signs<'a>(snapshot: &'a Snapshot, own: Handle) -> impl Iterator<Item = Sign<'a>> {
    let itself = snapshot.get(own).filter(|own| own.is_control());
    let inside: FxHashSet<_> =
        itself.into_iter().flat_map(Widget::subtree).map(|part| part.handle).collect();
    snapshot.widgets().filter(|widget| widget.is(States::RENDERED)).flat_map(move |widget| {
        let is_own = inside.contains(&widget.handle);
        let data = widget.data();
        let name = if is_own { ITSELF } else { data.given_name().unwrap_or(data.role.into()) };
        let texts = runs(widget).filter(move |_| !data.is(States::EDITABLE));
        let texts =
            texts.map(move |run| if is_own { Sign(run, ITSELF, "") } else { Sign(run, "", "") });
        let is_opened = matches!(data.role, Role::Dialog | Role::AlertDialog | Role::Menu);
        let is_textless =
            data.role.is_control() && data.children.is_empty() && data.runs.is_empty();
        let presence = (is_opened || is_textless).then_some(Sign(name, "", ""));
        let value =
            data.value.as_deref().filter(|_| !is_own).map(|value| Sign(name, "value", value));
        let states = TOLD_STATES
            .iter()
            .filter(move |(state, _)| data.is(*state) && data.role != Role::Option);
        texts.chain(presence).chain(value).chain(states.map(move |(_, word)| Sign(name, word, "")))
    })
}

/// The signs of one snapshot that the other lacks, in reading order.
fn gained<'a>(before: &'a Snapshot, after: &'a Snapshot, own: Handle) -> Vec<String> {
    let mut known = FxHashMap::<_, isize>::default();
    signs(before, own).for_each(|sign| *known.entry(sign).or_default() += 1);
    let mut told = FxHashSet::default();
    let is_new = |sign: &Sign<'a>| {
        let left = known.get_mut(sign).map(|count| std::mem::replace(count, *count - 1));
        left.is_none_or(|count| count <= 0)
    };
    let new = signs(after, own).filter(is_new);
    new.filter(|Sign(text, ..)| text.contains(char::is_alphanumeric) && !CLOCK.is_match(text))
        .map(
            |Sign(text, what, _)| {
                if what.is_empty() { text.to_owned() } else { format!("{text} ({what})") }
            },
        )
        .filter(|sign| told.insert(sign.clone()))
        .collect()
}

pub(crate) fn without_origin(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.find('/').map_or(rest, |start| &rest[start..])
}

impl Effect {
    /// All that a step on this widget changed, less its writes.
    pub fn between(before: &Snapshot, after: &Snapshot, widget: Handle) -> Self {
        let [from, to] =
            [before, after].map(|each| each.address().unwrap_or_default().trim_end_matches('#'));
        let address = if from == to { "" } else { without_origin(to) };
        Self {
            address: address.to_owned(),
            shows: gained(before, after, widget),
            hides: gained(after, before, widget),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it is more than any widget of the kind would do to itself.
    pub fn is_telling(&self) -> bool {
        let mut signs = self.shows.iter().chain(&self.hides);
        !self.writes.is_empty()
            || !self.address.is_empty()
            || signs.any(|sign| !sign.contains(ITSELF))
    }

    /// The texts that came, the widget's own included.
    pub fn shown_names(&self) -> impl Iterator<Item = &str> {
        self.shows.iter().map(|sign| sign.rsplit_once(" (").map_or(sign.as_str(), |(name, _)| name))
    }

    /// Only what a map keeps.
    pub fn brief(mut self) -> Self {
        for signs in [&mut self.shows, &mut self.hides] {
            signs.retain(|sign| sign.len() <= LONGEST_SIGN && self.address.is_empty());
            // A number by itself says the least.
            signs.sort_by_key(|sign| !sign.contains(char::is_alphabetic));
            signs.truncate(MOST_SIGNS);
        }
        self.hides.retain(|_| self.shows.is_empty());
        self
    }

    /// Applies `change` to every text that came from the app.
    pub fn map_texts(&mut self, change: impl Fn(&mut String)) {
        let writes = std::mem::take(&mut self.writes).into_iter().map(|mut write| {
            change(&mut write.path);
            write
        });
        self.writes = writes.collect();
        self.shows.iter_mut().chain(&mut self.hides).chain([&mut self.address]).for_each(change);
    }

    /// Less what may differ at the next start. A number that the widget shows is data, and stays.
    pub(crate) fn stable(mut self, widget: &Fingerprint) -> Self {
        let shown = [words(&widget.name), words(&widget.item)].concat();
        let part = |part: &str| match shown.iter().any(|word| word == part) {
            true => part.to_owned(),
            false => stable_address(part),
        };
        let stable = |Write { method, path }| Write {
            method,
            path: path.split('/').map(part).collect::<Vec<_>>().join("/"),
        };
        self.writes = std::mem::take(&mut self.writes).into_iter().map(stable).collect();
        self.address = stable_address(&self.address);
        for signs in [&mut self.shows, &mut self.hides] {
            let mut told = FxHashSet::default();
            signs.iter_mut().for_each(|sign| *sign = without_generated(sign));
            signs.retain(|sign| told.insert(sign.clone()));
        }
        self
    }

    /// How what has now happened falls short of this, the recorded effect.
    pub fn shortfall(&self, now: &Self) -> Option<String> {
        let is_sent = |write: &&Write| now.writes.iter().any(|sent| write.stands_for(sent));
        if let Some(write) = self.writes.iter().find(|write| !is_sent(write)) {
            return Some(format!("it did not send {write}"));
        }
        let address = stable_address(&now.address);
        match (self.address.as_str(), address.as_str()) {
            ("", "") => {}
            (wanted, "") => return Some(format!("it did not lead to {wanted}")),
            // A link that does a button's work may set the fragment.
            ("", actual) if actual.contains('#') && !self.is_empty() => {}
            ("", actual) => {
                return Some(format!("it led to {actual}, and the recorded step stayed"));
            }
            (wanted, actual) if leads_to(actual, wanted) => {}
            (wanted, actual) => return Some(format!("it led to {actual}, and not to {wanted}")),
        }
        [("show", &self.shows, &now.shows), ("hide", &self.hides, &now.hides)].into_iter().find_map(
            |(verb, wanted, actual)| {
                let missing: Vec<_> = wanted
                    .iter()
                    .filter(|sign| !actual.iter().any(|other| says_the_same(sign, other)))
                    .collect();
                let is_enough = (wanted.len() - missing.len()) * ONE_IN >= wanted.len();
                (!is_enough).then(|| format!("it did not {verb} {}", Quoted(missing[0])))
            },
        )
    }
}

/// Whether an address has the wanted one's path, and all the parts of its query and fragment.
fn leads_to(address: &str, wanted: &str) -> bool {
    let [parts, wanted] =
        [address, wanted].map(|each| each.split(['?', '&', '#']).collect::<Vec<_>>());
    parts[0] == wanted[0] && wanted.iter().all(|part| parts.contains(part))
}

/// Whether most words of one sign are in the other, or have their like there.
fn says_the_same(recorded: &str, now: &str) -> bool {
    // What the widget now says of itself is reworded together with its name.
    let is_own = |sign: &str| sign.ends_with(&format!("({ITSELF})"));
    if is_own(recorded) && is_own(now) {
        return true;
    }
    let telling = |text: &str| {
        let mut words = words(text);
        words.retain(|word| !has_digit(word) && !is_filler(word));
        words
    };
    let (wanted, actual) = (telling(recorded), telling(now));
    if wanted.is_empty() || actual.is_empty() {
        return recorded == without_generated(now)
            || wanted.is_empty() && recorded.contains('*') && has_digit(now);
    }
    let is_like = |one: &String, other: &String| {
        singular(one) == singular(other) || Meaning::of(one).agrees_with(&Meaning::of(other))
    };
    let shared =
        wanted.iter().filter(|word| actual.iter().any(|other| is_like(word, other))).count();
    2 * shared > wanted.len().min(actual.len()).max(wanted.len() / 2)
        && !Meaning::of(recorded).opposes(&Meaning::of(now))
}
