//! When a rule applies.

use std::fmt::{self, Display};

use leet_model::{Act, Snapshot, TextPattern, Widget};

use crate::Query;
use crate::memory::{Join, Memory};

#[derive(Clone, Default)]
pub struct Conditions {
    /// The rule applies once for each match; without this, once.
    pub each: Option<Query>,
    pub when: Vec<Condition>,
    pub after: Option<After>,
}

#[derive(Clone)]
pub enum Condition {
    Present(Query),
    Absent(Query),
    /// Holds of the whole address, or of the part after its origin.
    Address(TextPattern),
    Title(TextPattern),
}

/// The step must be an action, with one of these verbs if any are given, on such a widget.
#[derive(Clone, Default)]
pub struct After {
    pub verbs: Vec<String>,
    pub target: Option<Query>,
    pub value: Option<TextPattern>,
}

impl Conditions {
    pub fn each(query: Query) -> Self {
        Self { each: Some(query), ..Self::default() }
    }

    pub fn after(verbs: &[&str]) -> Self {
        let verbs = verbs.iter().map(|verb| (*verb).to_owned()).collect();
        Self { after: Some(After { verbs, ..After::default() }), ..Self::default() }
    }

    /// Each condition in words.
    pub fn describe(&self) -> Vec<String> {
        let after = self.after.iter().map(After::to_string);
        after
            .chain(self.when.iter().map(Condition::to_string))
            .chain(self.each.iter().map(|query| format!("each {query}")))
            .collect()
    }

    /// Each condition in words, whether it holds, and what there is to add.
    pub fn explain(
        &self,
        ui: &Snapshot,
        before: &Snapshot,
        act: Option<&Act>,
    ) -> Vec<(String, bool, String)> {
        let after = self.after.iter().map(|after| {
            (
                after.holds(before, act),
                format!("the step is {}", act.map_or("no action", |act| &act.verb)),
            )
        });
        let when = self.when.iter().map(|condition| match condition {
            Condition::Present(query) => explain_query(query, ui),
            Condition::Absent(query) => {
                let (found, remark) = explain_query(query, ui);
                (!found, remark)
            }
            Condition::Address(_) => (
                condition.holds_of_window(ui),
                format!("it is {}", ui.address().unwrap_or_default()),
            ),
            Condition::Title(_) => (
                condition.holds_of_window(ui),
                format!("it is {:?}", ui.title().unwrap_or_default()),
            ),
        });
        let outcomes =
            after.chain(when).chain(self.each.iter().map(|query| explain_query(query, ui)));
        self.describe()
            .into_iter()
            .zip(outcomes)
            .map(|(words, (holds, remark))| (words, holds, remark))
            .collect()
    }
}

/// With no match, names the test at which the last candidates fell away.
fn explain_query(query: &Query, ui: &Snapshot) -> (bool, String) {
    let count = query.select(ui).len();
    if count > 0 {
        return (true, format!("{count} found"));
    }
    let mut left: Vec<_> = ui.unordered().collect();
    for test in query.tests() {
        let candidates = left.len();
        left.retain(|widget| test.passes(*widget));
        if left.is_empty() {
            return (
                false,
                format!(
                    "none of the {candidates} widgets that pass the tests before it passes `{test}`"
                ),
            );
        }
    }
    (
        false,
        format!(
            "{} pass its own tests, and none has the surroundings that it asks for",
            left.len()
        ),
    )
}

impl Condition {
    fn holds_of_window(&self, ui: &Snapshot) -> bool {
        match self {
            Self::Address(pattern) => ui.address().is_some_and(|whole| {
                let path = whole.match_indices('/').nth(2).map_or(whole, |(at, _)| &whole[at..]);
                pattern.matches(whole) || pattern.matches(path)
            }),
            Self::Title(pattern) => ui.title().is_some_and(|title| pattern.matches(title)),
            Self::Present(_) | Self::Absent(_) => true,
        }
    }
}

impl Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Present(query) => write!(out, "when {query}"),
            Self::Absent(query) => write!(out, "when no {query}"),
            Self::Address(pattern) => write!(out, "when the address is {pattern}"),
            Self::Title(pattern) => write!(out, "when the title is {pattern}"),
        }
    }
}

impl After {
    fn holds(&self, before: &Snapshot, act: Option<&Act>) -> bool {
        let Some(act) = act.filter(|act| self.verbs.is_empty() || self.verbs.contains(&act.verb))
        else {
            return false;
        };
        let widget = act.widget.and_then(|handle| before.get(handle));
        // A click on a button's text, or on a field's label, is one on that control.
        let control = widget.and_then(|widget| {
            widget.lineage().find_map(|outer| {
                outer.labelled().or(Some(outer).filter(|outer| outer.is_control()))
            })
        });
        self.target
            .as_ref()
            .is_none_or(|query| widget.into_iter().chain(control).any(|each| query.matches(each)))
            && self.value.as_ref().is_none_or(|pattern| {
                act.value.as_ref().is_some_and(|value| pattern.matches(value))
            })
    }
}

impl Display for After {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "after {}",
            if self.verbs.is_empty() { "any action".to_owned() } else { self.verbs.join(" or ") }
        )?;
        self.value.iter().try_for_each(|value| write!(out, " {value}"))?;
        self.target.iter().try_for_each(|target| write!(out, " on {target}"))
    }
}

/// Conditions whose queries are in the memory.
pub(crate) struct Compiled<'r> {
    pub conditions: &'r Conditions,
    each: Option<Join>,
    /// Each with whether it must have a match.
    when: Vec<(Join, bool)>,
}

impl<'r> Compiled<'r> {
    pub fn new(conditions: &'r Conditions, memory: &mut Memory) -> Self {
        let when = conditions.when.iter().filter_map(|condition| match condition {
            Condition::Present(query) => Some((memory.add(query), true)),
            Condition::Absent(query) => Some((memory.add(query), false)),
            Condition::Address(_) | Condition::Title(_) => None,
        });
        Self {
            when: when.collect(),
            each: conditions.each.as_ref().map(|query| memory.add(query)),
            conditions,
        }
    }

    /// Whether all but `each` holds.
    pub fn is_open(
        &self,
        memory: &Memory,
        ui: &Snapshot,
        before: &Snapshot,
        act: Option<&Act>,
    ) -> bool {
        self.when.iter().all(|(join, wanted)| memory.matches(join, ui).next().is_some() == *wanted)
            && self.conditions.when.iter().all(|condition| condition.holds_of_window(ui))
            && self.conditions.after.as_ref().is_none_or(|after| after.holds(before, act))
    }

    /// The matches of `each` or, without it, one `None`.
    pub fn subjects<'a>(&'a self, memory: &'a Memory, ui: &'a Snapshot) -> Vec<Option<Widget<'a>>> {
        let Some(each) = &self.each else { return vec![None] };
        let mut subjects: Vec<_> = memory.matches(each, ui).map(Some).collect();
        subjects.sort_by_key(|subject| subject.map(|widget| widget.handle));
        subjects
    }

    /// Whether the memory gives what evaluating each query afresh does.
    pub fn agrees_with_naive(&self, memory: &Memory, ui: &Snapshot) -> bool {
        self.each.iter().chain(self.when.iter().map(|(join, _)| join)).all(|join| {
            let mut kept: Vec<_> = memory.matches(join, ui).map(|widget| widget.handle).collect();
            let mut naive: Vec<_> = ui
                .unordered()
                .filter(|widget| join.query.matches(*widget))
                .map(|widget| widget.handle)
                .collect();
            kept.sort_unstable();
            naive.sort_unstable();
            kept == naive
        })
    }
}
