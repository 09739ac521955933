//! Reads a saved run.

use std::path::Path;

use leet_model::{Needs, RuleInfo};
use leet_run::{Blame, Entry, Problem, Results};

pub struct Saved<Entries> {
    pub rules: Vec<RuleInfo>,
    pub needs: Needs,
    /// Those below the header.
    pub entries: Entries,
}

/// `out` is the folder that is about to be written, which must be another.
pub fn open(
    run: &Path,
    out: Option<&Path>,
) -> Result<Saved<impl Iterator<Item = Result<Entry, Problem>> + use<>>, Problem> {
    let name = run.display().to_string();
    let unreadable = move |cause: &dyn ToString| {
        let message = format!("cannot read the run in {name}: {}", cause.to_string());
        Problem::new(Blame::Input, message)
            .help("give the folder that `leet run` or `leet record` named at its end")
    };
    let mut entries = leet_run::read(run).map_err(|error| unreadable(&error))?;
    let header = entries.next().transpose().map_err(|error| unreadable(&error))?;
    let Some(Entry::Run { rules, needs, .. }) = header else {
        return Err(unreadable(&"it has no header"));
    };
    if out.is_some_and(|out| out.canonicalize().ok() == run.canonicalize().ok()) {
        let problem = Problem::new(Blame::Input, "--out would replace the run that is being read");
        return Err(problem.help("choose another folder"));
    }
    let entries = entries.map(move |entry| entry.map_err(|error| unreadable(&error)));
    Ok(Saved { rules, needs, entries })
}

pub fn results(run: &Path) -> Result<Results, Problem> {
    let mut results = Results::default();
    open(run, None)?.entries.try_for_each(|entry| entry.map(|entry| results.absorb(&entry)))?;
    Ok(results)
}
