//! Puts the built-in rules, the user's files, the choice among them and the waivers together.

use leet_rules::{Rule, RuleBase, Store, UnknownRule};
use leet_run::{Blame, Problem};
use leet_session::fault_problem;

use crate::options::Rules;
use crate::scripts;

/// Every rule, chosen or not.
pub fn all(options: &Rules) -> Result<RuleBase, Problem> {
    all_with(options, Vec::new())
}

fn all_with(options: &Rules, own: Vec<Rule>) -> Result<RuleBase, Problem> {
    let mut files = Vec::new();
    for path in &options.files {
        let found = if path.is_dir() {
            scripts::search(path, leet_typescript::is_rule_file)?
        } else {
            vec![path.clone()]
        };
        if found.is_empty()
            || !path.exists()
            || !found.iter().all(|file| leet_typescript::is_rule_file(file))
        {
            let problem =
                Problem::new(Blame::Input, format!("no rule file found at {}", path.display()));
            return Err(problem.help("rule files end in .ts or .js; `leet init` writes a sample"));
        }
        files.extend(found);
    }
    let mut base = if files.is_empty() {
        RuleBase::built_in(&Store::default())
    } else {
        let loaded = leet_typescript::load(&files).map_err(fault_problem)?;
        if loaded.is_empty {
            let problem = Problem::new(
                Blame::Input,
                format!("{} defines no rule", options.files[0].display()),
            );
            return Err(problem.help(r#"import { rule } from "leet", and call it"#));
        }
        let mut base = RuleBase::built_in(&loaded.store);
        base.add(loaded.rules).map_err(fault_problem)?;
        base
    };
    base.add(own).map_err(fault_problem)?;
    options.waivers.iter().try_for_each(|waiver| base.know(&waiver.rule)).map_err(unknown)?;
    base.waivers.clone_from(&options.waivers);
    Ok(base)
}

pub fn chosen(options: &Rules) -> Result<RuleBase, Problem> {
    chosen_with(options, Vec::new())
}

/// `own` are written in Rust.
pub fn chosen_with(options: &Rules, own: Vec<Rule>) -> Result<RuleBase, Problem> {
    all_with(options, own)?.choose(&options.select, &options.ignore).map_err(unknown)
}

pub fn unknown(unknown: UnknownRule) -> Problem {
    let help = unknown.nearest.as_ref().map_or("`leet rules` lists them".to_owned(), |nearest| {
        format!("did you mean `{nearest}`?")
    });
    Problem::new(Blame::Input, unknown.to_string()).help(help)
}
