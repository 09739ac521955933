//! Shows a run in the terminal while it happens.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use leet_model::Finding;
use leet_run::{
    Entry, Exploration, Heal, ProbeResult, Results, SessionResult, StepOutcome, StepResult,
};

use crate::style::{BAD, BOLD, DIM, GOOD, WARN, count, of_severity, plain};

use crate::terminal::verdict;

/// More findings of one rule than this are counted and not listed. The JSON results hold all.
const LISTED_FOR_STEP: usize = 3;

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
