//! Sums a run up in the terminal.

use std::io::{self, Write};

use leet_model::Severity;
use leet_run::{Fixed, Outcome, Results, StepOutcome};

use crate::defects::{Defect, defects, ranges};
use crate::style::{BAD, DIM, GOOD, WARN, count, of_severity, plain};

const LISTED_FOR_RULE: usize = 10;

pub(crate) fn verdict(outcome: Outcome) -> (anstyle::Style, &'static str) {
    match outcome {
        Outcome::Passed => (GOOD.bold(), "passed"),
        Outcome::Failed => (BAD, "failed"),
        Outcome::Broken => (BAD, "broken"),
        Outcome::Error => (BAD, "error"),
    }
}

/// Every finding, by rule, the gravest first.
pub fn findings(results: &Results, mut out: impl Write) -> io::Result<()> {
    let defects = defects(results, |session| &session.findings);
    let mut rules: Vec<_> = results.rules.iter().map(|rule| &rule.info).collect();
    rules.sort_by_key(|rule| rule.severity);
    for rule in rules {
        let own: Vec<_> = defects.iter().filter(|defect| defect.finding.rule == rule.id).collect();
        if own.is_empty() {
            continue;
        }
        let style = of_severity(rule.severity);
        writeln!(out, "\n{style}{} {}{style:#}", rule.severity, rule.id)?;
        if !rule.why.is_empty() {
            writeln!(out, "  {DIM}{}{DIM:#}", plain(&rule.why))?;
        }
        for defect @ Defect { finding, places } in own.iter().take(LISTED_FOR_RULE) {
            let others = if places.len() > 1 {
                format!(" and {}", count(places.len() - 1, "other script"))
            } else {
                String::new()
            };
            writeln!(
                out,
                "  • {}  {DIM}{}{others}{DIM:#}",
                plain(&finding.message),
                plain(&defect.first_place())
            )?;
            finding.repro.iter().try_for_each(|repro| {
                writeln!(out, "    {DIM}to see it: leet run {} --headed{DIM:#}", plain(repro))
            })?;
        }
        if own.len() > LISTED_FOR_RULE {
            writeln!(out, "  and {} more; the report lists all", own.len() - LISTED_FOR_RULE)?;
        }
    }
    for session in &results.sessions {
        for probe in &session.undecided {
            let place = format!("{}:{}", plain(&session.script), ranges(&probe.lines));
            writeln!(
                out,
                "\n{WARN}inconclusive {}{WARN:#}  {DIM}{place}{DIM:#}\n  {}",
                probe.rule,
                plain(&probe.why.reason)
            )?;
            probe.why.help.iter().try_for_each(|help| writeln!(out, "  help: {help}"))?;
        }
    }
    if !results.fixed.is_empty() {
        let good = GOOD.bold();
        writeln!(
            out,
            "\n{good}fixed{good:#}  {DIM}--update-baseline takes these out of the baseline{DIM:#}"
        )?;
    }
    results.fixed.iter().try_for_each(|Fixed { rule, message }| {
        writeln!(out, "  • {}  {DIM}{}{DIM:#}", plain(message), plain(rule))
    })
}

/// Names the rules of a pack that never applied, since a green run says nothing about those.
pub fn idle_rules(results: &Results, pack: &str, mut out: impl Write) -> io::Result<()> {
    let idle =
        results.rules.iter().filter(|rule| rule.info.pack == pack && rule.tally.applied == 0);
    let ids: Vec<_> = idle.map(|rule| rule.info.id.as_str()).collect();
    // A session that ended early, or lost a rule, says nothing of where rules apply.
    if ids.is_empty() || results.sessions.iter().all(|session| !session.problems.is_empty()) {
        return Ok(());
    }
    let (listed, rest) = ids.split_at(ids.len().min(LISTED_FOR_RULE * 2));
    let rest = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    writeln!(
        out,
        "\n{WARN}never applied:{WARN:#} {}{rest}\n  {DIM}`leet rules ID --at SCRIPT:LINE` says why{DIM:#}",
        listed.join(", ")
    )
}

/// One line on the whole run.
pub fn summary(results: &Results, mut out: impl Write) -> io::Result<()> {
    let sessions = &results.sessions;
    let outcomes = [Outcome::Failed, Outcome::Broken, Outcome::Error, Outcome::Passed]
        .into_iter()
        .filter_map(|outcome| {
            let number = sessions.iter().filter(|session| session.outcome == outcome).count();
            let (style, word) = verdict(outcome);
            let word = if sessions.len() + results.not_run.len() == 1 {
                word.to_owned()
            } else {
                format!("{number} {word}")
            };
            (number > 0).then(|| format!("{style}{word}{style:#}"))
        });
    let outcomes = match sessions.iter().any(|session| session.interrupted) {
        true => format!("{BAD}interrupted{BAD:#}"),
        false => outcomes.collect::<Vec<_>>().join(", "),
    };
    let outcomes = match sessions.iter().filter(|session| session.flaky).count() {
        0 => outcomes,
        flaky => format!("{outcomes} {WARN}({flaky} flaky){WARN:#}"),
    };
    let outcomes = match results.not_run.len() {
        0 => outcomes,
        left => format!("{outcomes}, {left} not run"),
    };
    let defects = defects(results, |session| &session.findings);
    let kinds = [
        (Severity::Fatal, "fatal finding"),
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
    ];
    let found = kinds.into_iter().filter_map(|(severity, noun)| {
        let number = defects.iter().filter(|defect| defect.finding.severity == severity).count();
        (number > 0).then(|| count(number, noun))
    });
    let found = if defects.is_empty() {
        let has_known =
            sessions.iter().flat_map(|each| &each.waived).any(|seen| seen.finding.in_baseline);
        if has_known { "no new findings" } else { "no findings" }.to_owned()
    } else {
        found.collect::<Vec<_>>().join(", ")
    };
    let waived = crate::defects::defects(results, |session| &session.waived);
    let known = waived.iter().filter(|defect| defect.finding.in_baseline).count();
    let others = [
        (waived.len() - known, "waived"),
        (known, "in the baseline"),
        (results.fixed.len(), "fixed"),
    ];
    let others = others.into_iter().filter(|(number, _)| *number > 0);
    let found = others.fold(found, |all, (number, what)| format!("{all}, {number} {what}"));
    let all_steps = sessions.iter().flat_map(|session| &session.steps);
    let found = match all_steps.filter(|step| step.outcome == StepOutcome::Healed).count() {
        0 => found,
        healed => format!("{found}, {WARN}{}{WARN:#}", count(healed, "healed step")),
    };
    let steps = count(sessions.iter().map(|session| session.steps.len()).sum(), "step");
    let checks = count(results.rules.iter().map(|rule| rule.tally.applied as usize).sum(), "check");
    let undecided = match results.rules.iter().map(|rule| rule.tally.inconclusive).sum::<u64>() {
        0 => String::new(),
        number => format!(", {number} inconclusive"),
    };
    writeln!(
        out,
        "\n{outcomes}: {found} {DIM}({steps}, {checks} by {}{undecided}){DIM:#}",
        count(results.rules.len(), "rule")
    )?;
    let files = results.coverage.values();
    match files.fold((0, 0), |(run, all), file| (run + file.lines_run(), all + file.lines.len())) {
        (_, 0) => Ok(()),
        (run, all) => {
            let (share, files) =
                ((run * 1000 / all) as f64 / 10.0, count(results.coverage.len(), "file"));
            writeln!(out, "{share:.1}% of the code has run: {run} of {all} lines in {files}")
        }
    }
}
