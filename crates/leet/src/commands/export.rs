use std::path::Path;
use std::process::ExitCode;

use leet_model::Target;
use leet_report::plain;
use leet_run::{Blame, Problem};
use leet_script::{Item, Line, Source};
use leet_session::{Plan, map_path, read_script};

use crate::console::{complain, exit_code, say};
use crate::files::save_new;
use crate::options::{Export, Language};

pub fn export(options: &Export) -> Result<ExitCode, Problem> {
    let file = options.script.to_string_lossy();
    // The test reads the secrets when it runs.
    let plan = match Plan::new(&file, &read_script(&options.script)?, None, |name| {
        Some(name.to_owned())
    }) {
        Ok(plan) => plan,
        Err(problems) => {
            problems.iter().for_each(complain);
            return Ok(exit_code(Some(Blame::Input)));
        }
    };
    let path = |line: &Line, name: &str| {
        let whole = plan.path_for(line, name);
        std::env::current_dir()
            .ok()
            .and_then(|here| pathdiff::diff_paths(&whole, here))
            .unwrap_or(whole)
    };
    let name = options.script.file_stem().unwrap_or_default().to_string_lossy();
    let source =
        Source { name: &name, script: plan.script(), program: plan.program(), path: &path };
    let exported = match options.to {
        Language::Rust => leet_script::to_rust(&source),
        Language::Playwright => leet_script::to_playwright(&source),
    };
    let mut remarks = Vec::from_iter(
        exported
            .omissions
            .iter()
            .map(|each| format!("not exported: {file}:{}  {}", each.line, each.words)),
    );
    remarks.extend(
        (!remarks.is_empty())
            .then(|| "The test throws at each of those, until you write it by hand.".to_owned()),
    );
    remarks.extend(matches!(options.to, Language::Playwright).then(|| "Playwright checks no rules, and does not follow a new tab or look into an unnamed frame.".to_owned()));
    let has_selector = |line: &Line| matches!(&line.item, Some(Item::Step(step)) if step.target().is_some_and(Target::is_element));
    let needs_repair =
        matches!(options.to, Language::Playwright) && plan.program().iter().any(has_selector);
    remarks.extend(needs_repair.then(|| "The script has selectors, and `set` on one is taken for typing; `leet repair --write` first makes a surer test.".to_owned()));
    remarks.extend(
        map_path(Path::new(&*file))
            .exists()
            .then(|| "The test has no object map, so its steps are not healed.".to_owned()),
    );
    match &options.output {
        Some(path) => save_new(&[(path.clone(), &exported.text)], options.force)?,
        None => say(exported.text.trim_end()),
    }
    remarks.iter().for_each(|remark| anstream::eprintln!("{}", plain(remark)));
    Ok(ExitCode::SUCCESS)
}
