use leet_model::{Role, WidgetData};
use rustc_hash::FxHashMap;

use crate::{Query, Test};

/// All rules' preconditions as one tree, in the manner of Rete: a test that several begin with is
/// made once, and tests for equality are one lookup however many values are asked for.
#[derive(Default)]
pub struct Network {
    /// The rules whose tests have all passed on the way here.
    rules: Vec<usize>,
    by_role: FxHashMap<Role, Network>,
    by_name: FxHashMap<String, Network>,
    by_id: FxHashMap<String, Network>,
    others: Vec<(Test, Network)>,
}

impl Network {
    pub fn add(&mut self, query: &Query, rule: usize) {
        query.tests().fold(self, Self::branch).rules.push(rule);
    }

    fn branch(&mut self, test: &Test) -> &mut Self {
        match test {
            Test::Role(role) => self.by_role.entry(*role).or_default(),
            Test::Name(name) => self.by_name.entry(name.clone()).or_default(),
            Test::Id(id) => self.by_id.entry(id.clone()).or_default(),
            _ => {
                let index = self.others.iter().position(|(other, _)| other == test);
                let index = index.unwrap_or_else(|| {
                    self.others.push((test.clone(), Self::default()));
                    self.others.len() - 1
                });
                &mut self.others[index].1
            }
        }
    }

    /// Adds the rules that apply to the widget.
    pub fn matches(&self, widget: &WidgetData, rules: &mut Vec<usize>) {
        rules.extend(&self.rules);
        let equal = [
            self.by_role.get(&widget.role),
            widget.name.as_ref().and_then(|name| self.by_name.get(name)),
            widget.id.as_ref().and_then(|id| self.by_id.get(id)),
        ];
        let passed = self.others.iter().filter(|(test, _)| test.passes(widget));
        for next in equal.into_iter().flatten().chain(passed.map(|(_, next)| next)) {
            next.matches(widget, rules);
        }
    }
}
