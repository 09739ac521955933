use leet_model::nearest_word;

use crate::{Rule, builtin};

/// The rules that a run checks.
pub struct RuleBase {
    rules: Vec<Rule>,
}

#[derive(Debug, thiserror::Error)]
#[error("no rule or pack is called `{name}`")]
pub struct UnknownRule {
    pub name: String,
    pub nearest: Option<String>,
    pub known: Vec<String>,
}

impl RuleBase {
    pub fn new(rules: Vec<Rule>) -> Self {
        Self { rules }
    }

    /// Every built-in rule, those that are off by default too.
    pub fn built_in() -> Self {
        Self::new(builtin::all())
    }

    /// Keeps the rules that `select` names by id or pack, or else the default ones, less `ignore`.
    pub fn choose(mut self, select: &[String], ignore: &[String]) -> Result<Self, UnknownRule> {
        let names = |rule: &Rule, name: &String| {
            [&rule.info.id, &rule.info.pack].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
        };
        let is_known = |name: &&String| self.rules.iter().any(|rule| names(rule, name));
        if let Some(name) = select.iter().chain(ignore).find(|name| !is_known(name)) {
            let mut known: Vec<_> = self.rules.iter().map(|rule| rule.info.pack.clone()).collect();
            known.dedup();
            known.extend(self.rules.iter().map(|rule| rule.info.id.clone()));
            let nearest = nearest_word(name, known.iter().cloned());
            return Err(UnknownRule { name: name.clone(), nearest, known });
        }
        self.rules.retain(|rule| {
            let selected = match select {
                [] => rule.info.pack == builtin::DEFAULT,
                _ => select.iter().any(|name| names(rule, name)),
            };
            selected && !ignore.iter().any(|name| names(rule, name))
        });
        Ok(self)
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }
}
