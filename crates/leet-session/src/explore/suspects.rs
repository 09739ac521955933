//! Findings that have yet to be shrunk, and shown from a fresh start.

use leet_model::Step;
use leet_run::Entry;

use super::shrink::{Repro, Shrinker, Sign};
use super::trip::Trail;
use crate::probe::Item;
use crate::repro::{self, Leg};
use crate::{Halt, Oracle, Plan, Probing};

use super::Start;

/// A finding that has yet to be shown from a fresh start.
pub struct Suspect {
    pub sign: Sign,
    /// What the script's own replay calls it, if it is from there.
    pub number: Option<usize>,
    pub words: String,
    pub trail: Trail,
    /// Where in the script its trip began.
    pub start: Start,
    pub probe: Option<Item>,
}

/// The findings of the script's own replay.
pub fn own_suspects(oracle: &Oracle<'_>, lines: &[usize], legs: &[Leg]) -> Vec<Suspect> {
    let findings =
        oracle.kept_findings().iter().enumerate().filter(|(_, seen)| seen.finding.waived.is_none());
    let suspect = |(number, seen): (usize, &leet_run::SeenFinding)| {
        let line = seen.lines.first().copied().unwrap_or_default();
        let trail = legs[..lines.partition_point(|each| *each <= line)]
            .iter()
            .map(|leg| (leg.clone(), None))
            .collect();
        let (sign, words, start) = (
            Sign::of(&seen.finding),
            seen.finding.message.clone(),
            Start { line, ..Start::default() },
        );
        Suspect { sign, number: Some(number), words, trail, start, probe: None }
    };
    findings.map(suspect).collect()
}

/// Shrinks each suspect, and reports those that a fresh start confirms.
pub fn confirm(
    oracle: &mut Oracle<'_>,
    plan: &Plan,
    probing: &Probing<'_>,
    mut suspects: Vec<Suspect>,
) -> Result<(), Halt> {
    let rules = oracle.rules;
    let rule_of =
        |sign: &Sign| rules.rules().iter().position(|rule| Some(&*rule.info.id) == sign.rule());
    suspects.sort_by_key(|suspect| {
        rule_of(&suspect.sign).map(|rule| rules.rules()[rule].info.severity)
    });
    let (mut shrinker, total) = (Shrinker::new(plan, rules, probing), suspects.len());
    for (index, Suspect { sign, number, words, trail, start, probe }) in
        suspects.into_iter().enumerate()
    {
        oracle.write(&Entry::Shrinking { number: index + 1, total })?;
        let Some(Repro { mut route, probed, finding, shot }) =
            shrinker.shrink(&sign, &trail, start.legs, probe.as_ref())?
        else {
            oracle
                .write(&Entry::Notice(format!("a fresh start did not show this again: {words}")))?;
            continue;
        };
        if probing.is_spent() {
            oracle.write(&Entry::Notice(format!(
                "--probe-budget is used up, so this may have a shorter script: {words}"
            )))?;
        }
        if route.is_empty() && plan.base.is_some() {
            route.extend(plan.opening().map(|(_, opening)| vec![Step::Do(opening)]));
        }
        let name = finding.as_ref().map_or("expect", |finding| &finding.rule);
        let (path, steps) = repro::write(
            &probing.folder,
            plan,
            [name, &format!("{name}: {words}")],
            &route,
            &probed,
        )?;
        let Some((mut finding, rule)) = finding.zip(rule_of(&sign)) else {
            oracle.write(&Entry::Notice(format!("the failed expect is shrunk to {path}")))?;
            continue;
        };
        let (own, is_new) =
            number.map_or_else(|| oracle.number(rule, &finding.key), |number| (number, false));
        if !is_new {
            oracle.write(&Entry::Repro { finding: own, path, steps })?;
            continue;
        }
        (finding.repro, finding.repro_steps) = (Some(path), steps);
        oracle.write(&Entry::Finding(finding))?;
        oracle.write(&Entry::Check { line: start.line, findings: vec![own] })?;
        shot.map_or(Ok(()), |shot| oracle.keep(shot, &[own], false))?;
    }
    Ok(())
}
