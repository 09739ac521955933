//! Why a widget is not the one that was recorded, however alike the two are.

use std::fmt::{self, Display};

use leet_model::{Quoted, Role};

use crate::vocabulary::{Meaning, is_filler, is_interface_word, is_verb, takes_data};
use crate::words::{has_digit, plain, singular, words};
use crate::{Fingerprint, without_generated};

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// It stood beside the widget when that was recorded.
    KnownAsAnother,
    /// It is not about this, which the recorded widget was.
    OtherData(String),
    Opposite,
    /// The step states its name, id or scope.
    Stated,
    /// Only its place and looks speak for it, and the step has no effect that could confirm it.
    Unconfirmable,
    TooUnlike,
    /// Another fits nearly as well.
    Tie,
}

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::KnownAsAnother => out.write_str("was already there when this was recorded"),
            Self::OtherData(data) => write!(out, "is not about {}", Quoted(data)),
            Self::Opposite => out.write_str("says that it does something else"),
            Self::Stated => out.write_str("is not what the `expect` states"),
            Self::Unconfirmable => {
                out.write_str("has only its place in common with the recorded widget")
            }
            Self::TooUnlike => out.write_str("is too unlike the recorded widget"),
            Self::Tie => out.write_str("fits no better than another"),
        }
    }
}

/// What is known of a recorded widget.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub widget: &'a Fingerprint,
    pub look_alikes: &'a [Fingerprint],
    /// The texts that the script gives to the app.
    pub typed: &'a [String],
}

/// What tells widgets apart, the most telling first, and how much each counts.
fn marks(print: &Fingerprint) -> [String; MARKS] {
    [
        plain(&without_generated(&print.name)),
        print.id.clone(),
        print.field.clone(),
        destination(print).to_owned(),
        without_generated(&print.item),
        print.within.clone(),
        print.class.clone(),
        print.role.to_string(),
        print.beside.clone(),
    ]
}
const WORTH: [i32; MARKS] = [4, 4, 4, 4, 2, 1, 1, 1, 1];
const MARKS: usize = 9;
const NAME: usize = 0;
const LINK: usize = 3;
const BESIDE: usize = 8;

/// Whether a text is more than words of the interface.
pub(crate) fn is_data(text: &str) -> bool {
    !words(text).iter().all(|word| is_interface_word(word))
}

/// A link that leads nowhere, or to whichever row it is in, tells nothing.
fn destination(print: &Fingerprint) -> &str {
    let link = print.link.as_str();
    if link == "#" || link.starts_with("javascript:") || link.contains('*') { "" } else { link }
}

impl<'a> Known<'a> {
    /// A widget of which nothing else is known.
    pub fn alone(widget: &'a Fingerprint) -> Self {
        Self { widget, look_alikes: &[], typed: &[] }
    }

    pub fn refusal(&self, candidate: &Fingerprint) -> Option<Refusal> {
        if self.is_another(candidate) || self.is_container(candidate) {
            return Some(Refusal::KnownAsAnother);
        }
        if let Some(data) = self.lost_data(candidate) {
            return Some(Refusal::OtherData(data));
        }
        let [was, is] = [self.widget, candidate].map(|print| Meaning::of(&print.name));
        was.opposes(&is).then_some(Refusal::Opposite).or_else(|| self.other_container(candidate))
    }

    /// What held the widget is left in its place once it is gone, and may listen for clicks too.
    fn is_container(&self, candidate: &Fingerprint) -> bool {
        let starts = [candidate.path.clone(), format!("#{}", candidate.id)];
        let held_it = starts.iter().any(|start| self.widget.path.starts_with(&format!("{start}/")));
        held_it
            && candidate.role == Role::Generic
            && plain(&candidate.name) != plain(&self.widget.name)
    }

    /// Whether nothing but its place tells the candidate from a look-alike.
    pub(crate) fn may_be_twin(&self, candidate: &Fingerprint) -> bool {
        self.look_alikes.iter().any(|other| marks(other)[..BESIDE] == marks(candidate)[..BESIDE])
    }

    /// "OK" in the dialog "Delete project?" is not "OK" in "Delete account?".
    fn other_container(&self, candidate: &Fingerprint) -> Option<Refusal> {
        let [was, is] = [self.widget, candidate].map(|print| Fingerprint {
            name: print.title_of_container().to_owned(),
            ..Fingerprint::default()
        });
        let is_excused = self.widget.is_field() && self.shares_own_mark(candidate);
        if was.name.is_empty() || is.name.is_empty() || is_excused {
            return None;
        }
        let refusal = Known { typed: self.typed, ..Known::alone(&was) }.refusal(&is);
        refusal.map(|_| Refusal::OtherData(was.name))
    }

    /// Whether words or the app's code tie the candidate to the widget, as opposed to place and looks.
    pub(crate) fn vouches_for(&self, candidate: &Fingerprint) -> bool {
        let was = self.widget;
        let is_kin = |one: &str, other: &str| {
            one.is_empty() || other.is_empty() || Meaning::of(one).touches(&Meaning::of(other))
        };
        let same = |mark: fn(&Fingerprint) -> &String| {
            !mark(was).is_empty() && mark(was) == mark(candidate)
        };
        // What shows a value is named by it, and the step goes on to check that.
        let is_called_alike = was.patterns.is_empty()
            || is_kin(&was.name, &candidate.name)
            || same(|print| &print.item)
            || same(|print| &print.hint);
        self.shares_own_mark(candidate)
            || is_called_alike && is_kin(was.title_of_container(), candidate.title_of_container())
    }

    /// Whether the candidate has a name that, when this was recorded, only the widget had.
    pub(crate) fn shares_own_name(&self, candidate: &Fingerprint) -> bool {
        let name = &marks(self.widget)[NAME];
        name.contains(char::is_alphabetic)
            && *name == marks(candidate)[NAME]
            && self.look_alikes.iter().all(|other| marks(other)[NAME] != *name)
    }

    /// Whether the candidate's name extends the widget's, as "Save draft" does "Save".
    pub(crate) fn is_heir(&self, candidate: &Fingerprint) -> bool {
        let [was, is] = [self.widget, candidate].map(|print| words(&print.name));
        holds(&is, &was) && candidate.role == self.widget.role
    }

    /// Whether, in what tells the widget from one of its look-alikes, the candidate takes after that one.
    pub fn is_another(&self, candidate: &Fingerprint) -> bool {
        let (ours, its) = (marks(self.widget), marks(candidate));
        self.look_alikes.iter().any(|other| {
            let theirs = marks(other);
            let shares =
                |marks: &[String; MARKS], at: usize| !its[at].is_empty() && its[at] == marks[at];
            let is_namesake = theirs[NAME] == ours[NAME];
            let leaning = (0..MARKS).filter(|at| *at != BESIDE || is_namesake).map(|at| {
                WORTH[at] * (i32::from(shares(&theirs, at)) - i32::from(shares(&ours, at)))
            });
            let is_called_so =
                its[NAME] == theirs[NAME] || (0..=LINK).any(|at| shares(&theirs, at));
            is_called_so && leaning.sum::<i32>() > 0
        })
    }

    /// Of two that match the target: whether more than its place speaks for the one, or both lead
    /// to the same page.
    pub(crate) fn prefers(&self, one: &Fingerprint, other: &Fingerprint) -> bool {
        let [ours, one, other] = [self.widget, one, other].map(marks);
        let likeness =
            |its: &[String; MARKS]| (0..BESIDE).filter(|at| its[*at] == ours[*at]).count();
        likeness(&one) > likeness(&other) || !one[LINK].is_empty() && one[LINK] == other[LINK]
    }

    /// Whether a look-alike had the same name, id, field name and link.
    pub(crate) fn has_twin(&self) -> bool {
        self.look_alikes.iter().any(|other| marks(other)[..=LINK] == marks(self.widget)[..=LINK])
    }

    /// Whether the app's code calls the candidate what it called the widget, and no look-alike.
    pub(crate) fn shares_own_mark(&self, candidate: &Fingerprint) -> bool {
        let (ours, its) = (marks(self.widget), marks(candidate));
        (NAME + 1..=LINK).any(|at| {
            !ours[at].is_empty()
                && ours[at] == its[at]
                && self.look_alikes.iter().all(|other| marks(other)[at] != ours[at])
        })
    }

    /// Whether the widget's item is a row of a form or an entry of a menu, and no record: other
    /// items held other controls, and the candidate is this item's.
    pub(crate) fn outlasts_its_item(&self, candidate: &Fingerprint) -> bool {
        let is_elsewhere = |other: &Fingerprint| other.item != without_generated(&self.widget.item);
        self.shares_own_mark(candidate) && self.look_alikes.iter().any(is_elsewhere)
    }

    /// The data in the recorded name that the candidate's lacks.
    fn lost_data(&self, candidate: &Fingerprint) -> Option<String> {
        let (name, item) = (&self.widget.name, &self.widget.item);
        let [was, is, title] = [name, &candidate.name, item].map(|text| words(text));
        if was == is {
            return None;
        }
        let is_lost = |word: &&String| !is.iter().any(|other| singular(other) == singular(word));
        let as_written = |word: &String| {
            let mut pieces = name.split(|each: char| !each.is_alphanumeric());
            pieces.find(|piece| piece.to_lowercase() == *word).unwrap_or(word).to_owned()
        };
        if let Some(number) = was.iter().filter(is_lost).find(|word| has_digit(word)) {
            return Some(as_written(number));
        }
        let is_gone = |text: &&String| {
            is_data(text) && holds(&was, &words(text)) && !holds(&is, &words(text))
        };
        if let Some(typed) = self.typed.iter().find(is_gone) {
            return Some(typed.clone());
        }
        // A command that has a list item to itself, as in a row of links, is no record.
        let is_command = was == title && was.first().is_some_and(|word| is_verb(word));
        let is_title = holds(&was, &title) && is_data(item) && !is_command;
        if is_title && !self.outlasts_its_item(candidate) && !self.keeps_title(candidate) {
            return Some(item.clone());
        }
        // "Delete Bob" has become "Delete", in Bob's row.
        let holds_title = is_title && holds(&was, &is);
        let is_reworded = (self.widget.is_field() || !destination(self.widget).is_empty())
            && self.shares_own_mark(candidate);
        let is_datum = |word: &&String| !is_interface_word(word) && word.chars().nth(1).is_some();
        let mut lost =
            was.iter().filter(is_lost).filter(is_datum).filter(|_| !is_reworded && !holds_title);
        // "Delete milk" has become "Delete eggs".
        let is_operated = !self.widget.patterns.is_empty();
        let is_shared =
            |word: &String| self.look_alikes.iter().any(|other| words(&other.name).contains(word));
        let is_frame = |word: &String| {
            is.contains(word)
                && (takes_data(word) || is_shared(word) || is_operated && !is_filler(word))
        };
        let is_refilled =
            was.iter().any(is_frame) && is.iter().filter(is_datum).any(|word| !was.contains(word));
        let has_verb = was.iter().any(|word| takes_data(word)) && name.contains(char::is_lowercase);
        let is_proper = |word: &String| {
            has_verb && *word != was[0] && as_written(word).starts_with(char::is_uppercase)
        };
        lost.find(|word| is_refilled || is_proper(word)).map(as_written)
    }

    fn keeps_title(&self, candidate: &Fingerprint) -> bool {
        let data = |text: &str| {
            words(text).into_iter().filter(|word| !is_interface_word(word)).collect::<Vec<_>>()
        };
        let title = if candidate.item.is_empty() { &candidate.name } else { &candidate.item };
        data(title) == data(&self.widget.item)
    }
}

fn holds(words: &[String], part: &[String]) -> bool {
    !part.is_empty() && words.windows(part.len()).any(|window| window == part)
}
