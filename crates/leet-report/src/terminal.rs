use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use leet_model::{Finding, Severity};
use leet_run::{
    Entry, Exploration, Fixed, Heal, Outcome, ProbeResult, Results, SessionResult, StepOutcome,
    StepResult,
};

use crate::defects::{Defect, defects, ranges};
use crate::style::{BAD, BOLD, DIM, GOOD, WARN, count, of_severity, plain};

/// More findings of one rule than this are counted and not listed. The JSON results hold all.
const LISTED_FOR_STEP: usize = 3;
const LISTED_FOR_RULE: usize = 10;
const BETWEEN_STATUSES: Duration = Duration::from_millis(100);
const STATUS_WIDTH: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Each step and each new finding, as it happens.
    Steps,
    /// One line a session.
    Sessions,
    Problems,
    /// For a caller that reads the results itself.
    Nothing,
}

/// Shows a run while it happens.
pub struct Progress<W> {
    out: W,
    detail: Detail,
    /// Whether a line can be written over.
    is_terminal: bool,
    /// How many findings each rule has made since the last check.
    new_findings: BTreeMap<String, usize>,
    /// How many sessions there are to be, if that is known.
    sessions: usize,
    /// When the line that says how far the run is was written, while it shows.
    status_since: Option<Instant>,
}

impl<W: Write> Progress<W> {
    pub fn new(out: W, detail: Detail, is_terminal: bool) -> Self {
        Self {
            out,
            detail,
            is_terminal,
            new_findings: BTreeMap::new(),
            sessions: 0,
            status_since: None,
        }
    }

    /// `results` must already hold the entry.
    pub fn show(&mut self, entry: &Entry, results: &Results) -> io::Result<()> {
        match entry {
            _ if self.detail == Detail::Nothing => return Ok(()),
            Entry::Suite(suite) => self.sessions += suite.scripts.len(),
            _ if !self.is_terminal || self.detail != Detail::Sessions => {}
            Entry::Session { .. } => self.status(results, "")?,
            Entry::Step(step) => self.status(results, &format!(", line {}", step.line))?,
            Entry::Probe(ProbeResult { number, total, .. }) => {
                self.status(results, &format!(", probe {number} of {total}"))?;
            }
            Entry::Unrecorded { .. } | Entry::Notice(_) | Entry::Problem(_) | Entry::End { .. }
                if self.status_since.take().is_some() =>
            {
                write!(self.out, "{:STATUS_WIDTH$}\r", "")?;
                self.out.flush()?;
            }
            _ => {}
        }
        match (entry, self.detail) {
            (Entry::Session { script }, Detail::Steps) => {
                writeln!(self.out, "{BOLD}{}{BOLD:#}", plain(script))
            }
            (Entry::Step(step), Detail::Steps) => self.step(step),
            (Entry::Probe(ProbeResult { number, total, .. }), Detail::Steps) => {
                self.counter("probed", *number, *total)
            }
            (Entry::Shrinking { number, total }, Detail::Steps | Detail::Sessions) => {
                self.counter("shrinking", *number, *total)
            }
            (Entry::Explored(exploration), Detail::Steps | Detail::Sessions) => {
                self.explored(exploration)
            }
            (Entry::Finding(finding), Detail::Steps) if finding.waived.is_none() => {
                self.finding(finding)
            }
            (Entry::Check { .. }, Detail::Steps) => {
                let unlisted = std::mem::take(&mut self.new_findings)
                    .into_iter()
                    .filter(|(_, new)| *new > LISTED_FOR_STEP);
                unlisted.into_iter().try_for_each(|(rule, new)| {
                    writeln!(
                        self.out,
                        "        {DIM}and {} more of {rule}{DIM:#}",
                        new - LISTED_FOR_STEP
                    )
                })
            }
            (Entry::Unrecorded { line, what }, _) => {
                writeln!(
                    self.out,
                    "{DIM}{line:>4}{DIM:#} {WARN}! not recorded:{WARN:#} {}",
                    plain(what)
                )
            }
            (Entry::Rechecked { findings, .. }, Detail::Steps) => {
                let open = findings.iter().filter(|seen| seen.finding.waived.is_none()).count();
                writeln!(
                    self.out,
                    "     {DIM}the rules have changed, and the steps so far have {}{DIM:#}",
                    count(open, "finding")
                )
            }
            (Entry::Notice(text), _) => writeln!(self.out, "{WARN}note:{WARN:#} {}", plain(text)),
            (Entry::End { .. }, Detail::Sessions) => {
                results.sessions.last().map_or(Ok(()), |session| self.session(session))
            }
            _ => Ok(()),
        }
    }

    /// A line that the next one writes over.
    fn status(&mut self, results: &Results, place: &str) -> io::Result<()> {
        if self.status_since.is_some_and(|since| since.elapsed() < BETWEEN_STATUSES) {
            return Ok(());
        }
        self.status_since = Some(Instant::now());
        let total =
            if self.sessions > 0 { format!(" of {}", self.sessions) } else { String::new() };
        let status = format!("session {}{total}{place}", results.sessions.len());
        write!(self.out, "{DIM}{status:STATUS_WIDTH$}{DIM:#}\r")?;
        self.out.flush()
    }

    fn step(&mut self, step: &StepResult) -> io::Result<()> {
        let (style, mark, remark) = match step.outcome {
            StepOutcome::Done => (GOOD, "✓", String::new()),
            StepOutcome::Healed => (WARN, "~", String::new()),
            StepOutcome::Skipped => (DIM, "-", format!("  {DIM}not there{DIM:#}")),
            StepOutcome::Failed | StepOutcome::Broken => (BAD, "✗", String::new()),
        };
        writeln!(
            self.out,
            "{DIM}{:>4}{DIM:#} {style}{mark}{style:#} {}{remark}",
            step.line,
            plain(&step.text)
        )?;
        if let Some(heal) = &step.healed {
            writeln!(self.out, "        {}", healed(heal))?;
        }
        if step.busy.is_empty() {
            return Ok(());
        }
        writeln!(
            self.out,
            "        {DIM}went on while still waiting for {}{DIM:#}",
            plain(&step.busy.join(", "))
        )
    }

    /// A terminal gets a counter, and a log a line for each tenth.
    fn counter(&mut self, what: &str, number: usize, total: usize) -> io::Result<()> {
        let ends_line = number == total
            || !self.is_terminal && number.is_multiple_of(total.div_ceil(10).max(10));
        if ends_line || self.is_terminal {
            write!(
                self.out,
                "     {DIM}{what} {number} of {total}{DIM:#}{}",
                if ends_line { "\n" } else { "\r" }
            )?;
        }
        self.out.flush()
    }

    fn explored(&mut self, exploration: &Exploration) -> io::Result<()> {
        let Exploration {
            seed,
            seconds,
            steps,
            states,
            screens,
            controls_seen,
            controls_used,
            is_over,
            ..
        } = *exploration;
        if is_over || self.is_terminal {
            let counts =
                [count(steps, "step"), count(states, "state"), count(screens, "screen")].join(", ");
            let ending = if is_over { format!(" (--seed {seed})\n") } else { "\r".to_owned() };
            write!(
                self.out,
                "     explored for {seconds:.0} s: {counts}, {controls_used} of {controls_seen} controls{ending}"
            )?;
        }
        self.out.flush()
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let new = self.new_findings.entry(finding.rule.clone()).or_default();
        *new += 1;
        if *new > LISTED_FOR_STEP {
            return Ok(());
        }
        let style = of_severity(finding.severity);
        writeln!(
            self.out,
            "        {style}{} {}{style:#}  {}",
            finding.severity,
            finding.rule,
            plain(&finding.message)
        )
    }

    fn session(&mut self, session: &SessionResult) -> io::Result<()> {
        let (style, word) = if session.flaky { (WARN, "flaky") } else { verdict(session.outcome) };
        let counts = [count(session.steps.len(), "step"), count(session.findings.len(), "finding")]
            .join(", ");
        writeln!(
            self.out,
            "{style}{word:<6}{style:#} {}  {DIM}{counts}{DIM:#}",
            plain(&session.script)
        )?;
        for (attempt, number) in session.attempts.iter().zip(1..) {
            writeln!(self.out, "       {DIM}try {number}: {}{DIM:#}", plain(&attempt.reason))?;
        }
        let mut heals =
            session.steps.iter().filter_map(|step| Some((step.line, step.healed.as_ref()?)));
        heals.try_for_each(|(line, heal)| {
            writeln!(self.out, "{DIM}{line:>6}{DIM:#} {}", healed(heal))
        })
    }
}

fn healed(Heal { target, reason }: &Heal) -> String {
    format!("{WARN}healed to{WARN:#} {}  {DIM}{}{DIM:#}", plain(target), plain(reason))
}

fn verdict(outcome: Outcome) -> (anstyle::Style, &'static str) {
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
