use std::cell::OnceCell;

use leet_model::{Role, TextPattern, Widget};
use regex::RegexSet;
use rustc_hash::FxHashMap;

use crate::{Facet, Test};

/// All preconditions' tests as one tree, in the manner of Rete. A test that several begin with is
/// made once, and one lookup answers all tests for a role, or for one facet's text.
#[derive(Default)]
pub struct Network {
    /// The outlet of the queries whose tests have all passed on the way here.
    outlet: Option<usize>,
    by_role: FxHashMap<Role, Network>,
    by_facet: Vec<(Facet, Texts)>,
    others: Vec<(Test, Network)>,
}

#[derive(Default)]
struct Texts {
    whole: FxHashMap<String, Network>,
    patterns: Vec<(TextPattern, Network)>,
    /// `None` within if the patterns are too many to compile as one.
    all_patterns: OnceCell<Option<RegexSet>>,
}

impl Network {
    /// The outlet for these tests: `unused`, unless the same tests already have one.
    pub fn add(&mut self, tests: &[Test], unused: usize) -> usize {
        *tests.iter().fold(self, Self::branch).outlet.get_or_insert(unused)
    }

    fn branch(&mut self, test: &Test) -> &mut Self {
        match test {
            Test::Role(role) => self.by_role.entry(*role).or_default(),
            Test::Matches(facet, TextPattern::Whole(text)) => {
                entry(&mut self.by_facet, facet).whole.entry(text.clone()).or_default()
            }
            Test::Matches(facet, pattern) => {
                entry(&mut entry(&mut self.by_facet, facet).patterns, pattern)
            }
            _ => entry(&mut self.others, test),
        }
    }

    /// Adds the outlets that the widget reaches.
    pub fn matches(&self, widget: Widget<'_>, outlets: &mut Vec<usize>) {
        outlets.extend(self.outlet);
        let passed =
            self.others.iter().filter(|(test, _)| test.passes(widget)).map(|(_, next)| next);
        for next in self.by_role.get(&widget.role).into_iter().chain(passed) {
            next.matches(widget, outlets);
        }
        for (facet, texts) in &self.by_facet {
            for text in facet.texts(widget) {
                texts.matching(&text).for_each(|next| next.matches(widget, outlets));
            }
        }
    }
}

impl Texts {
    fn matching(&self, text: &str) -> impl Iterator<Item = &Network> {
        let all = self.all_patterns.get_or_init(|| {
            RegexSet::new(self.patterns.iter().map(|(pattern, _)| pattern.to_regex())).ok()
        });
        let any = !self.patterns.is_empty() && all.as_ref().is_none_or(|all| all.is_match(text));
        let patterns = if any { self.patterns.as_slice() } else { &[] };
        let matched = patterns.iter().filter(move |(pattern, _)| pattern.matches(text));
        self.whole.get(text).into_iter().chain(matched.map(|(_, next)| next))
    }
}

fn entry<'a, Key: PartialEq + Clone, Value: Default>(
    pairs: &'a mut Vec<(Key, Value)>,
    key: &Key,
) -> &'a mut Value {
    let index = pairs.iter().position(|(other, _)| other == key).unwrap_or_else(|| {
        pairs.push((key.clone(), Value::default()));
        pairs.len() - 1
    });
    &mut pairs[index].1
}
