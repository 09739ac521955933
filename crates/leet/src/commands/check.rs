use std::process::ExitCode;

use leet_report::Detail;
use leet_rules::Check as Kind;
use leet_run::{Blame, Entry, Problem};

use crate::commands::run::conclude;
use crate::options::Check;
use crate::output::{Output, say};

pub fn check(options: &Check) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let unreadable = |cause: String| {
        let problem = Problem::new(
            Blame::Input,
            format!("cannot read the run in {}: {cause}", options.run.display()),
        );
        problem.help("give the folder that `leet run` or `leet record` named at its end")
    };
    let mut entries = leet_run::read(&options.run)
        .map_err(|error| unreadable(error.to_string()))?
        .map(|entry| entry.map_err(|error| unreadable(error.to_string())));
    let Some(Entry::Run { needs, .. }) = entries.next().transpose()? else {
        return Err(unreadable("it has no header".to_owned()));
    };
    if options
        .outputs
        .out
        .as_ref()
        .is_some_and(|out| out.canonicalize().ok() == options.run.canonicalize().ok())
    {
        return Err(Problem::new(
            Blame::Input,
            "--out would replace the run that is being checked",
        )
        .help("choose another folder"));
    }
    let mut output = Output::create(&options.outputs, &rules, needs, Detail::Sessions)?;
    while let Some(entry) = entries.next().transpose()? {
        if matches!(entry, Entry::Session { .. }) {
            output.log(&entry)?;
            leet_session::recheck(&mut entries, &rules, needs, &mut output)?;
        }
    }
    let probes = rules.rules().iter().filter(|rule| matches!(rule.check, Kind::Probe(..)));
    let probes: Vec<_> = probes.map(|rule| rule.info.id.as_str()).collect();
    if !probes.is_empty() {
        say(&format!("Probes need the app, so these were not run: {}", probes.join(", ")));
    }
    conclude(&mut output, &options.rules)
}
