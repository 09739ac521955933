use std::process::ExitCode;

use leet_report::Detail;
use leet_rules::Check as Kind;
use leet_run::{Entry, Problem};

use crate::commands::run::conclude;
use crate::console::say;
use crate::options::Check;
use crate::output::Output;
use crate::saved::{self, Saved};

pub fn check(options: &Check) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let Saved { needs, mut entries, .. } =
        saved::open(&options.run, options.outputs.out.as_deref())?;
    let mut output = Output::create(&options.outputs, &rules, needs, Detail::Sessions)?;
    while let Some(entry) = entries.next().transpose()? {
        if matches!(entry, Entry::Session { .. }) {
            output.log(&entry)?;
            leet_session::recheck(&mut entries, &options.run, &rules, needs, &mut output)?;
        }
    }
    let probes = rules.rules().iter().filter(|rule| matches!(rule.check, Kind::Probe(..)));
    let probes: Vec<_> = probes.map(|rule| rule.info.id.as_str()).collect();
    if !probes.is_empty() {
        say(&format!("Probes need the app, so these were not run: {}", probes.join(", ")));
    }
    Ok(conclude(&mut output, &options.rules))
}
