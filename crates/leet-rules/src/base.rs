use leet_model::{Needs, Target, nearest_word};

use crate::{Fault, Rule, Store, builtin};

/// The pack of the rules that users write. It is on by default.
pub const USER_PACK: &str = "user";

/// The rules that a run checks.
pub struct RuleBase {
    rules: Vec<Rule>,
    pub waivers: Vec<Waiver>,
}

/// A finding that the user has accepted.
#[derive(Clone)]
pub struct Waiver {
    pub rule: String,
    /// The widgets that it covers; without it, any.
    pub target: Option<Target>,
    /// Text that the finding's message must hold.
    pub message: Option<String>,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
#[error("no rule or pack is called `{name}`")]
pub struct UnknownRule {
    pub name: String,
    pub nearest: Option<String>,
}

impl RuleBase {
    pub fn new(rules: Vec<Rule>) -> Self {
        Self { rules, waivers: Vec::new() }
    }

    /// Every built-in rule, those that are off by default too.
    pub fn built_in(store: &Store) -> Self {
        Self::new(builtin::all(store))
    }

    /// Keeps the rules that `select` names by id or pack, or else the default ones, less `ignore`.
    pub fn choose(mut self, select: &[String], ignore: &[String]) -> Result<Self, UnknownRule> {
        select.iter().chain(ignore).try_for_each(|name| self.know(name))?;
        self.rules.retain(|rule| {
            let selected = match select {
                [] => [builtin::DEFAULT, USER_PACK].contains(&rule.info.pack.as_str()),
                _ => select.iter().any(|name| is_called(rule, name)),
            };
            selected && !ignore.iter().any(|name| is_called(rule, name))
        });
        Ok(self)
    }

    /// Whether a rule or pack has this name.
    pub fn know(&self, name: &str) -> Result<(), UnknownRule> {
        if name == USER_PACK || self.rules.iter().any(|rule| is_called(rule, name)) {
            return Ok(());
        }
        let known =
            self.rules.iter().flat_map(|rule| [rule.info.id.clone(), rule.info.pack.clone()]);
        Err(UnknownRule { name: name.to_owned(), nearest: nearest_word(name, known) })
    }

    pub fn add(&mut self, rules: Vec<Rule>) -> Result<(), Fault> {
        let mut taken: std::collections::HashSet<_> = self
            .rules
            .iter()
            .flat_map(|rule| [rule.info.id.to_lowercase(), rule.info.pack.clone()])
            .collect();
        if let Some(twin) = rules.iter().find(|rule| !taken.insert(rule.info.id.to_lowercase())) {
            let message = format!("another rule or a pack is already called `{}`", twin.info.id);
            return Err(Fault {
                message,
                place: twin.place.clone().map(Box::new),
                help: Some("give this one another id".into()),
            });
        }
        self.rules.extend(rules);
        Ok(())
    }

    pub fn needs(&self) -> Needs {
        self.rules.iter().map(|rule| rule.needs).collect()
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }
}

fn is_called(rule: &Rule, name: &str) -> bool {
    [&rule.info.id, &rule.info.pack].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
}
