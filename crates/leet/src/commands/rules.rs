use std::process::ExitCode;

use leet_model::Interrupt;
use leet_report::{Detail, plain};
use leet_rules::{Check, Rule, RuleBase};
use leet_run::{Blame, Entry, Problem};

use crate::console::{INTERRUPTED, exit_code, say};
use crate::options::Explain;
use crate::output::Output;
use crate::runner::Runner;
use crate::{rule_base, scripts};

pub fn rules(options: &Explain, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let all = rule_base::all(&options.rules)?;
    let Some(id) = &options.id else {
        list(&all, &rule_base::chosen(&options.rules)?);
        return Ok(ExitCode::SUCCESS);
    };
    let rules = all.choose(std::slice::from_ref(id), &[]).map_err(rule_base::unknown)?;
    let runner = Runner::new(&options.replay, &rules, interrupt);
    let mut output = Output::unsaved(Detail::Problems);
    output.begin(&rules, rules.needs())?;
    let mistaken = match &options.at {
        Some(at) => explain_at(at, &runner, &mut output).map(|()| false)?,
        None if options.fails.is_empty() && options.passes.is_empty() => {
            rules.rules().iter().for_each(describe);
            false
        }
        None => test(options, &runner, &mut output)?,
    };
    if output.is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    let problems = output.results.sessions.iter().flat_map(|session| &session.problems);
    Ok(exit_code(problems.map(|problem| problem.blame).chain(mistaken.then_some(Blame::App)).min()))
}

fn list(all: &RuleBase, chosen: &RuleBase) {
    let width = all.rules().iter().map(|rule| rule.info.id.len()).max().unwrap_or_default();
    for pack in all.rules().chunk_by(|one, other| one.info.pack == other.info.pack) {
        say(&format!("{}:", pack[0].info.pack));
        for info in pack.iter().map(|rule| &rule.info) {
            let state = if chosen.know(&info.id).is_ok() { "on " } else { "off" };
            say(format!(
                "  {state} {:width$}  {:7}  {}",
                info.id,
                info.severity.to_string(),
                plain(&info.why)
            )
            .trim_end());
        }
    }
}

fn describe(rule: &Rule) {
    let Rule { info, place, check, .. } = rule;
    let origin = place.as_ref().map_or(format!("in the pack `{}`", info.pack), |place| {
        format!("from {}:{}", plain(&place.file), place.line)
    });
    say(&format!("{} ({}), {origin}", info.id, info.severity));
    let kind = match check {
        Check::Event(_) => "It is checked against the events of each step.".to_owned(),
        Check::Widget(_) | Check::Step(..) => "It is checked after each step:".to_owned(),
        Check::Never(_) => "This must never appear:".to_owned(),
        Check::Appears(_, query, within) => {
            format!("{query} must appear within {} ms:", within.as_millis())
        }
        Check::Restart(..) => "It compares the session with a second replay:".to_owned(),
        Check::Probe(..) => "It is a probe, and drives another copy of the app:".to_owned(),
    };
    let conditions = rule.conditions().map(|conditions| conditions.describe()).unwrap_or_default();
    let lines = [info.why.clone(), kind].into_iter().filter(|line| !line.is_empty());
    lines
        .chain(conditions.iter().map(|words| format!("  {words}")))
        .for_each(|line| say(&format!("  {}", plain(&line))));
}

fn explain_at(at: &str, runner: &Runner<'_>, output: &mut Output) -> Result<(), Problem> {
    let (script, line) = scripts::split_line(at);
    output.log(&Entry::Session { script: script.to_owned() })?;
    let plan = match scripts::load_or_open(script, runner.options.base()) {
        Ok(plan) => plan,
        Err(problems) => return output.abandon(problems, false),
    };
    runner.session(&plan, line.map(|line| line + 1), output, |oracle| {
        for rule in runner.rules.rules() {
            let outcomes =
                rule.conditions().map(|conditions| oracle.explain(&conditions)).unwrap_or_default();
            let applies = outcomes.iter().all(|(_, holds, _)| *holds);
            say(&format!(
                "{} {} after {}",
                rule.info.id,
                if applies { "applies" } else { "does not apply" },
                plain(at)
            ));
            for (words, holds, remark) in outcomes {
                say(&plain(&format!("  {} {words}: {remark}", if holds { "✓" } else { "✗" })));
            }
        }
        Ok(())
    })?;
    for session in &output.results.sessions {
        let last = session.steps.last().map(|step| step.line);
        let shown = session.findings.iter().filter(|seen| seen.lines.last().copied() == last);
        shown.for_each(|seen| say(&format!("  it finds: {}", plain(&seen.finding.message))));
    }
    Ok(())
}

/// Returns whether the rule got any case wrong.
fn test(options: &Explain, runner: &Runner<'_>, output: &mut Output) -> Result<bool, Problem> {
    let mut mistaken = false;
    for (case, must_fail) in options
        .fails
        .iter()
        .map(|case| (case, true))
        .chain(options.passes.iter().map(|case| (case, false)))
    {
        let counts = |output: &Output| {
            output.results.rules.iter().fold((0, 0), |sum, rule| {
                (sum.0 + rule.tally.applied, sum.1 + rule.tally.inconclusive)
            })
        };
        let before = counts(output);
        output.log(&Entry::Session { script: case.clone() })?;
        match scripts::load_or_open(case, runner.options.base()) {
            Ok(plan) => runner.run(&plan, output)?,
            Err(problems) => output.abandon(problems, false)?,
        }
        let (applied, inconclusive) = (counts(output).0 - before.0, counts(output).1 - before.1);
        let Some(session) = output.results.sessions.last().filter(|session| !session.interrupted)
        else {
            break;
        };
        let (is_right, what) = match session.findings.first() {
            _ if !session.problems.is_empty() => continue,
            Some(seen) => (must_fail, format!("found: {}", seen.finding.message)),
            None if applied == 0 => (!must_fail, "did not apply".to_owned()),
            None if applied == inconclusive => (
                false,
                format!(
                    "inconclusive: {}",
                    session
                        .undecided
                        .first()
                        .map_or("it reads what the platform cannot tell", |probe| &probe
                            .why
                            .reason)
                ),
            ),
            None => (!must_fail, "passed".to_owned()),
        };
        say(&plain(&format!(
            "{} {case} must {}: {what}",
            if is_right { "✓" } else { "✗" },
            if must_fail { "fail" } else { "pass" }
        )));
        mistaken |= !is_right;
    }
    Ok(mistaken)
}
