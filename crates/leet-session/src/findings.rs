//! Makes findings of what rules report, and numbers them.

use leet_locate::Finder;
use leet_model::{Finding, Rect, Severity, Widget, WidgetSummary};
use leet_run::{Entry, SeenFinding};

use crate::Halt;

use crate::Oracle;

/// A widget as a finding tells of it, which outlasts its snapshot.
#[derive(Clone)]
pub(crate) struct Culprit {
    pub key: String,
    pub summary: WidgetSummary,
    /// The waivers whose targets name it.
    waivers: Vec<usize>,
}

impl Oracle<'_> {
    /// A finding's number, and whether it has only now got one.
    pub(crate) fn number(&mut self, rule: usize, key: &str) -> (usize, bool) {
        let next = self.findings.len();
        let number = *self.findings.entry((rule, key.to_owned())).or_insert(next);
        (number, number == next)
    }

    pub(crate) fn number_of(&self, finding: &Finding) -> Option<usize> {
        let rule = self.rules.rules().iter().position(|rule| rule.info.id == finding.rule)?;
        self.findings.get(&(rule, finding.key.clone())).copied()
    }

    pub(crate) fn knows(&self, rule: usize, key: &str) -> bool {
        self.findings.contains_key(&(rule, key.to_owned()))
    }

    /// Those so far, by their numbers, if they are kept.
    pub(crate) fn kept_findings(&self) -> &[SeenFinding] {
        self.results
            .iter()
            .flat_map(|results| results.sessions.last())
            .next()
            .map_or(&[], |session| &session.findings)
    }

    pub(crate) fn culprit<'s>(&mut self, widget: Widget<'s>, finder: &Finder<'s>) -> Culprit {
        let names_it = |target| finder.all(target).is_ok_and(|matches| matches.contains(&widget));
        let waivers = self
            .rules
            .waivers
            .iter()
            .enumerate()
            .filter(|(_, waiver)| waiver.target.as_ref().is_some_and(names_it));
        let place = |Rect { x, y, width, height }| format!("{width}×{height} at {x},{y}");
        let summary = WidgetSummary {
            role: widget.role.to_string(),
            name: widget.name.clone().unwrap_or_else(|| leet_locate::label(widget).into_owned()),
            id: widget.id.clone(),
            target: finder.describe(widget).to_string(),
            facts: widget.remarks().into_iter().chain(widget.bounds.map(place)).collect(),
        };
        Culprit {
            waivers: waivers.map(|(index, _)| index).collect(),
            key: self.identities.key(finder, widget),
            summary,
        }
    }

    pub(crate) fn finding(
        &self,
        rule: usize,
        key: String,
        message: String,
        culprit: Option<Culprit>,
        address: Option<&str>,
    ) -> Finding {
        let info = &self.rules.rules()[rule].info;
        let message = match &culprit {
            // A user's message is a sentence of its own, and a built-in one goes on from the target.
            Some(culprit) if message.starts_with(':') => {
                format!("{}{message}", culprit.summary.target)
            }
            Some(culprit) => format!("{} {message}", culprit.summary.target),
            None => message,
        };
        let waiver = self.rules.waivers.iter().enumerate().find(|(index, waiver)| {
            waiver.rule.eq_ignore_ascii_case(&info.id)
                && (waiver.target.is_none()
                    || culprit.as_ref().is_some_and(|culprit| culprit.waivers.contains(index)))
                && waiver.message.as_ref().is_none_or(|part| message.contains(part))
        });
        Finding {
            rule: info.id.clone(),
            severity: info.severity,
            message,
            widget: culprit.map(|culprit| culprit.summary),
            key,
            address: address.map(str::to_owned),
            repro: None,
            repro_steps: Vec::new(),
            waived: waiver.map(|(_, waiver)| waiver.reason.clone()),
            in_baseline: false,
        }
    }

    pub(crate) fn report(
        &mut self,
        line: usize,
        new: Vec<Finding>,
        shown: Vec<usize>,
    ) -> Result<(), Halt> {
        let is_fatal = new
            .iter()
            .any(|finding| finding.severity == Severity::Fatal && finding.waived.is_none());
        for finding in new {
            self.write(&Entry::Finding(finding))?;
        }
        self.write(&Entry::Check { line, findings: shown })?;
        if is_fatal { Err(Halt::Fatal) } else { Ok(()) }
    }
}
