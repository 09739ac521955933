use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use leet_report::plain;
use leet_run::{Blame, Problem};
use leet_script::{ImportError, Imported};
use leet_session::read_script;

use crate::console::say;
use crate::files::save_new;
use crate::options::Import;

pub fn import(options: &Import) -> Result<ExitCode, Problem> {
    let (file, source) = (options.file.to_string_lossy(), read_script(&options.file)?);
    // Its line is not shown, since that may hold a password.
    let scripts = leet_script::import(source.trim_start_matches('\u{feff}')).map_err(|ImportError { line_and_column, message }| {
        let place = line_and_column.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        Problem::new(Blame::Input, format!("cannot import {file}{place}: {message}"))
            .help("export it from Chrome's Recorder as JSON, or save it from Selenium IDE as a .side file")
    })?;
    let usual =
        || PathBuf::from(options.file.file_name().unwrap_or_default()).with_extension("leet");
    let paths = paths(&options.output.clone().unwrap_or_else(usual), &scripts);
    save_new(
        &Vec::from_iter(paths.iter().cloned().zip(scripts.iter().map(|script| &script.text))),
        options.force,
    )?;
    for (path, script) in paths.iter().zip(&scripts) {
        script.omissions.iter().for_each(|each| {
            say(&plain(&format!(
                "not carried over: {}:{}  {}",
                path.display(),
                each.line,
                each.words
            )))
        });
    }
    let commands: usize = scripts.iter().map(|script| script.commands).sum();
    let omitted: usize = scripts.iter().map(|script| script.omissions.len()).sum();
    say(&format!("Carried over {} of {commands} commands.", commands - omitted));
    if omitted > 0 {
        say(
            "Each of the others is a `todo` step, which breaks the run until you replace or remove it.",
        );
    }
    for variable in BTreeSet::from_iter(scripts.iter().flat_map(|script| &script.variables)) {
        say(&format!("A password has become ${variable}: set that in the environment."));
    }
    say("`leet repair --write` turns selectors into roles and names.");
    Ok(ExitCode::SUCCESS)
}

/// The first test gets the name that was asked for, and each other one its own after that.
fn paths(first: &std::path::Path, scripts: &[Imported]) -> Vec<PathBuf> {
    let stem = first.file_stem().unwrap_or_default().to_string_lossy();
    let mut taken = BTreeSet::new();
    let others = scripts.iter().zip(1..).skip(1).map(|(script, number)| {
        let name = script.name.to_lowercase();
        let words = Vec::from_iter(
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()),
        );
        let name = String::from_iter(words.join("-").chars().take(50));
        let name = if !name.is_empty() && taken.insert(name.clone()) {
            name
        } else {
            format!("{name}_{number}")
        };
        first.with_file_name(format!("{stem}-{name}.leet"))
    });
    [first.to_owned()].into_iter().chain(others).collect()
}
