//! The same session and the same faults, checked in five ways.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use leet_model::Finding;
use leet_run::{Outcome, SessionResult, StepOutcome};
use strum::VariantArray;

use super::Options;
use super::faults::{self, Fault, Kind, Line};
use super::subject::{BARE, EXPECTING, RULES, Subject};

const WAYS: [&str; 5] =
    ["No checks", "`expect` steps", "Default rules", "And app rules", "And exploring"];
/// It finds much in the sound apps, by keys that any change of the page shifts.
const NOISY: [&str; 2] = ["--ignore", "nameless-control"];
const WITH_RULES: [&str; 2] = ["--rules", RULES];
/// A run needs some rule, and this one finds only what also ends the session.
const NO_RULES: [&str; 2] = ["--select", "app-crashed"];

struct Verdict {
    kind: Kind,
    app: String,
    is_in_session: bool,
    caught: [bool; WAYS.len()],
}

pub fn run(apps: &[Subject], options: &Options) -> Result<()> {
    let mut verdicts = Vec::new();
    for app in apps {
        verdicts.extend(study(app, options)?);
    }
    println!(
        "\n| Faults | Seeded | {} |\n|---|{}",
        WAYS.join(" | "),
        "---:|".repeat(WAYS.len() + 1)
    );
    let row = |name: &str, is_in: &dyn Fn(&Verdict) -> bool| {
        let own = || verdicts.iter().filter(|verdict| is_in(verdict));
        let counts = (0..WAYS.len())
            .map(|way| own().filter(|verdict| verdict.caught[way]).count().to_string());
        println!("| {name} | {} | {} |", own().count(), Vec::from_iter(counts).join(" | "));
    };
    Kind::VARIANTS.iter().for_each(|kind| row(&kind.to_string(), &|verdict| verdict.kind == *kind));
    for name in apps.iter().map(|app| app.name.to_string()) {
        row(&format!("In {name}"), &|verdict| verdict.app == name);
    }
    row("On lines that the session runs", &|verdict| verdict.is_in_session);
    row("All", &|_| true);
    Ok(())
}

fn study(app: &Subject, options: &Options) -> Result<Vec<Verdict>> {
    let (seed, time) = (options.seed.to_string(), format!("{}s", options.seconds));
    app.build()?;
    let expecting = app.run(&[&["run", EXPECTING][..], &NO_RULES].concat())?;
    ensure!(expecting.outcome == Outcome::Passed, "the sound app fails: {:?}", expecting.problems);
    let (sound, in_session) = app.cover(&[&["run", BARE][..], &WITH_RULES].concat())?;
    let known = ["--baseline", "known.json", "--update-baseline", "--probe-budget", "20s"];
    let exploring = ["explore", BARE, "--seed", &seed, "--time", &time];
    let (explored, in_all) = app.cover(&[&exploring[..], &known, &WITH_RULES, &NOISY].concat())?;
    describe(app, [&sound, &explored], [&in_session, &in_all])?;

    let mut random = fastrand::Rng::with_seed(options.seed);
    let lines =
        Vec::from_iter(in_all.into_iter().filter(|(_, has_run)| *has_run).map(|(line, _)| line));
    let mut verdicts = Vec::new();
    for kind in Kind::VARIANTS {
        let mut wanted = options.faults.div_ceil(Kind::VARIANTS.len());
        let mut candidates = faults::candidates(*kind, &lines, &mut random)?.into_iter();
        while wanted > 0
            && let Some(fault) = candidates.next()
        {
            let Some(caught) = try_fault(app, &fault, &sound, options)? else { continue };
            let marks =
                String::from_iter(caught.map(|is_caught| if is_caught { '✓' } else { '·' }));
            let file = fault.line.0.file_name().unwrap_or_default().display();
            eprintln!("{marks} {file}:{} {}", fault.line.1, fault.text.trim());
            let is_in_session = in_session.get(&fault.line) == Some(&true);
            verdicts.push(Verdict {
                kind: *kind,
                app: app.name.to_string(),
                is_in_session,
                caught,
            });
            wanted -= 1;
        }
    }
    Ok(verdicts)
}

/// Prints what was written for the app, its coverage, and what is found in it with no fault seeded.
fn describe(
    app: &Subject,
    sessions: [&SessionResult; 2],
    lines: [&BTreeMap<Line, bool>; 2],
) -> Result<()> {
    let length = |name| {
        Ok::<_, std::io::Error>(
            fs::read_to_string(app.path(name))?.lines().filter(|line| !line.is_empty()).count(),
        )
    };
    let (expects, rules) = (length(EXPECTING)? - length(BARE)?, length(RULES)?);
    println!(
        "\n{}: {} steps, {expects} lines of `expect`, {rules} lines of rules",
        app.name,
        sessions[0].steps.len()
    );
    // Exploring loads scripts that the session does not.
    let all = lines[1].len();
    for ((name, session), lines) in ["session", "exploring"].into_iter().zip(sessions).zip(lines) {
        let run = lines.values().filter(|has_run| **has_run).count();
        println!("- {name}: {run} of {all} lines, {:.1}%", run as f64 * 100.0 / all as f64);
        for seen in session.findings.iter().chain(&session.waived) {
            println!(
                "  - {}: {}  {}",
                seen.finding.rule,
                seen.finding.message,
                seen.finding.repro_steps.join("; ")
            );
        }
    }
    Ok(())
}

/// `None` if the app does not even start with it.
fn try_fault(
    app: &Subject,
    fault: &Fault,
    sound: &SessionResult,
    options: &Options,
) -> Result<Option<[bool; WAYS.len()]>> {
    let seeded = faults::seed(std::slice::from_ref(fault))?;
    if app.build().is_err() {
        return Ok(None);
    }
    let ruled = app.run(&[&["run", BARE][..], &WITH_RULES, &NOISY].concat())?;
    let was_followed = ruled.steps.iter().filter(|step| step.outcome == StepOutcome::Done).count()
        == sound.steps.len();
    if !was_followed {
        return Ok(Some([true; WAYS.len()]));
    }
    let is_known = |found: &Finding| {
        sound
            .findings
            .iter()
            .any(|own| (&own.finding.rule, &own.finding.key) == (&found.rule, &found.key))
    };
    let rules = fs::read_to_string(app.path(RULES))?;
    let new = || ruled.findings.iter().map(|seen| &seen.finding).filter(|found| !is_known(found));
    let by_default = new().any(|found| !rules.contains(&format!("\"{}\"", found.rule)));
    let by_any = new().next().is_some();
    let by_expect =
        app.run(&[&["run", EXPECTING][..], &NO_RULES].concat())?.outcome != Outcome::Passed;
    let by_exploring = by_any || {
        let (seed, time) = (options.seed.to_string(), format!("{}s", options.seconds / 3));
        let exploring = [
            "explore",
            BARE,
            "--seed",
            &seed,
            "--time",
            &time,
            "--baseline",
            "known.json",
            "--probe-budget",
            "3s",
        ];
        let explored = app.run(&[&exploring[..], &WITH_RULES, &NOISY].concat())?;
        drop(seeded);
        is_any_from_the_fault(app, &explored)?
    };
    Ok(Some([false, by_expect, by_default, by_any, by_exploring]))
}

/// Exploring may come upon a bug of the sound app, which is no catch.
fn is_any_from_the_fault(app: &Subject, explored: &SessionResult) -> Result<bool> {
    let repros = explored
        .findings
        .iter()
        .filter_map(|seen| Some((&seen.finding.rule, seen.finding.repro.as_ref()?)));
    let repros: Vec<_> = repros
        .map(|(rule, path)| Ok((rule, fs::read_to_string(app.path(path))?)))
        .collect::<Result<_>>()?;
    for (rule, script) in repros {
        app.build()?;
        fs::write(app.path("repro.leet"), script)?;
        let sound = app.run(&[&["run", "repro.leet"][..], &WITH_RULES].concat())?;
        if sound.findings.iter().all(|seen| seen.finding.rule != *rule) {
            return Ok(true);
        }
    }
    Ok(false)
}
