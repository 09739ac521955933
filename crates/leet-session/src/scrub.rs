//! Takes a secret out of what was logged before a recording learnt of it, as when the app first shows a
//! code that the tester then types.

use std::io;
use std::path::Path;

use leet_model::{Changes, Delta, Finding, Observation, Snapshot, WidgetData};
use leet_run::{Edit, Entry, Log, Note, Problem, RunWriter, screenshot_path};

use crate::Oracle;
use crate::redact::Redactor;

impl Oracle<'_> {
    /// Redacts the tree anew, if there are secrets that it has not been searched for.
    pub(crate) fn catch_up_on_secrets(&mut self) -> Result<(), Problem> {
        if !std::mem::take(&mut self.redactor.has_news) {
            return Ok(());
        }
        let holding = self.snapshot.unordered().map(|widget| widget.data().clone());
        let changed: Vec<_> =
            holding.filter(|widget| holds_secret(widget, &self.redactor)).collect();
        if changed.is_empty() {
            return Ok(());
        }
        self.absorb(Observation::Delta(Delta { at: Delta::now(), changed, ..Delta::default() }))
            .map(drop)
    }
}

fn holds_secret(widget: &WidgetData, redactor: &Redactor) -> bool {
    widget.clone().texts_mut().any(|text| redactor.finds(text))
}

fn texts_of(finding: &mut Finding) -> Vec<&mut String> {
    let widget = finding.widget.iter_mut().flat_map(|widget| {
        [&mut widget.name, &mut widget.target]
            .into_iter()
            .chain(&mut widget.id)
            .chain(&mut widget.facts)
    });
    [&mut finding.message, &mut finding.key]
        .into_iter()
        .chain(&mut finding.address)
        .chain(widget)
        .collect()
}

/// Writes a run's log anew to `into`, and empties the screenshots that were taken while a secret showed unmasked.
pub fn scrub(
    run: &Path,
    secrets: impl IntoIterator<Item = (String, String)>,
    into: &mut RunWriter,
) -> io::Result<()> {
    let (mut redactor, mut snapshot, mut unmasked) =
        (Redactor::default(), Snapshot::default(), Vec::new());
    redactor.set_all(secrets);
    for entry in leet_run::read(run).map_err(io::Error::other)? {
        let mut entry = entry.map_err(io::Error::other)?;
        let texts = match &mut entry {
            Entry::Delta(delta) => {
                unmasked
                    .retain(|handle| delta.changed.iter().all(|widget| widget.handle != *handle));
                let shows = |widget: &&WidgetData| {
                    crate::screenshot::shown_texts(widget).any(|text| redactor.finds(text))
                };
                unmasked.extend(delta.changed.iter().filter(shows).map(|widget| widget.handle));
                snapshot.apply(delta.clone(), &mut Changes::default());
                unmasked.retain(|handle| snapshot.get(*handle).is_some());
                delta.changed.iter_mut().flat_map(WidgetData::texts_mut).collect()
            }
            Entry::Screenshot(screenshot) if !unmasked.is_empty() => {
                // The next run in this folder finds those to remove by counting, so the file stays.
                std::fs::write(screenshot_path(run, screenshot.number), "")?;
                continue;
            }
            Entry::Event(event) => event.texts_mut(),
            Entry::Act(act) => act.value.iter_mut().collect(),
            Entry::Step(step) => step.texts_mut().collect(),
            Entry::Finding(finding) => texts_of(finding),
            Entry::Rechecked { findings, .. } => {
                findings.iter_mut().flat_map(|seen| texts_of(&mut seen.finding)).collect()
            }
            Entry::Note(Note { text, .. })
            | Entry::Edited(Edit::Insert { text, .. } | Edit::Replace { text, .. })
            | Entry::Unrecorded { what: text, .. }
            | Entry::Notice(text) => vec![text],
            Entry::Problem(problem) => {
                problem.map_texts(|text| redactor.redact(text));
                Vec::new()
            }
            // These hold nothing from the app, or are written once all secrets are known.
            Entry::Run { .. }
            | Entry::Suite(_)
            | Entry::Session { .. }
            | Entry::Attempt(_)
            | Entry::Probe(_)
            | Entry::Check { .. }
            | Entry::Screenshot(_)
            | Entry::Edited(Edit::Move { .. } | Edit::Remove { .. })
            | Entry::Explored(_)
            | Entry::Shrinking { .. }
            | Entry::Atlas(_)
            | Entry::Repro { .. }
            | Entry::Coverage(_)
            | Entry::End { .. }
            | Entry::Fixed(_) => Vec::new(),
        };
        texts.into_iter().for_each(|text| redactor.redact(text));
        into.write(&entry)?;
    }
    Ok(())
}
