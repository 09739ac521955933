//! Which words of an interface mean the same, and which the opposite.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::words::{STEM, singular, words};

/// A line of the vocabulary, and the heading under which it excludes the other lines, if any.
#[derive(Clone, Copy, PartialEq)]
struct Sense {
    heading: &'static str,
    line: usize,
}

static SENSES: LazyLock<FxHashMap<&str, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses = FxHashMap::<_, Vec<_>>::default();
    let mut heading = "";
    for (line, text) in include_str!("vocabulary.txt").lines().enumerate() {
        match text.strip_prefix('[') {
            Some(rest) => heading = rest.trim_end_matches(']'),
            None if text.starts_with('#') => {}
            None => text
                .split_whitespace()
                .for_each(|word| senses.entry(word).or_default().push(Sense { heading, line })),
        }
    }
    senses
});

/// The last line holds words that mean nothing by themselves.
static FILLERS: LazyLock<usize> = LazyLock::new(|| SENSES["the"][0].line);

pub(crate) fn is_interface_word(word: &str) -> bool {
    SENSES.contains_key(word) || SENSES.contains_key(singular(word))
}

pub(crate) fn is_filler(word: &str) -> bool {
    SENSES.contains_key(word) && !takes_data(word)
}

pub(crate) fn is_verb(word: &str) -> bool {
    SENSES.get(word).is_some_and(|senses| senses.iter().any(|sense| sense.heading == "command"))
}

/// Whether data may follow it, as after "Delete" or "Invoice".
pub(crate) fn takes_data(word: &str) -> bool {
    SENSES.get(word).is_some_and(|senses| senses.iter().any(|sense| sense.line != *FILLERS))
}

/// What a name says, with "Log in" taken as one word.
#[derive(Default)]
pub(crate) struct Meaning {
    senses: Vec<Sense>,
    words: Vec<String>,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let words = words(name);
        let pairs: Vec<_> = words.windows(2).map(<[String]>::concat).collect();
        let terms = words.iter().chain(&pairs).map(String::as_str).chain([name.trim()]);
        // "Deleted" says what "Delete" does.
        let forms = |term: &str| {
            let stems = ["", "d", "ed"].into_iter().filter_map(|ending| term.strip_suffix(ending));
            stems
                .into_iter()
                .find_map(|stem| SENSES.get(stem).filter(|_| stem == term || stem.len() > 2))
        };
        let senses = terms.filter_map(forms).flatten();
        Self { senses: senses.filter(|sense| sense.line != *FILLERS).copied().collect(), words }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.senses.iter().any(|sense| other.senses.contains(sense))
    }

    pub fn opposes(&self, other: &Self) -> bool {
        let under = |meaning: &Self, heading| {
            let senses = meaning.senses.iter().filter(|sense| sense.heading == heading);
            senses.map(|sense| sense.line).collect::<Vec<_>>()
        };
        let differs = self.senses.iter().filter(|sense| !sense.heading.is_empty()).any(|sense| {
            let (ours, theirs) = (under(self, sense.heading), under(other, sense.heading));
            !theirs.is_empty() && !ours.iter().any(|line| theirs.contains(line))
        });
        differs
            || self.negates(other)
            || other.negates(self)
            || self.is_sweeping() != other.is_sweeping()
    }

    /// Whether it destroys everything, as "Delete all" does and "Delete" does not.
    fn is_sweeping(&self) -> bool {
        let is_all =
            |word: &String| matches!(word.as_str(), "all" | "everything" | "alle" | "tout");
        self.words.iter().any(is_all) && self.senses.contains(&SENSES["delete"][0])
    }

    /// Whether the two have a sense or a telling word in common.
    pub fn touches(&self, other: &Self) -> bool {
        let stem = |word: &str| singular(word).chars().take(STEM).collect::<String>();
        let mut telling = self.words.iter().filter(|word| !is_filler(word));
        self.agrees_with(other)
            || self.words.concat() == other.words.concat()
            || telling.any(|word| other.words.iter().any(|theirs| stem(theirs) == stem(word)))
    }

    /// As "Unfollow" and "Don't follow" do "Follow".
    fn negates(&self, other: &Self) -> bool {
        let is_not = |word: &String| matches!(word.as_str(), "not" | "don" | "never" | "without");
        let mut stems = self.words.iter().flat_map(|word| {
            ["un", "de", "dis"].into_iter().filter_map(|prefix| word.strip_prefix(prefix))
        });
        stems.any(|stem| stem.len() > 2 && other.words.iter().any(|word| word == stem))
            || self.words.iter().any(is_not) && !other.words.iter().any(is_not)
    }
}
