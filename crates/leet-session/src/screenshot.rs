//! Decides when a screenshot is taken, and what in it is masked.

use leet_model::{
    Command, Delta, DriverError, Event, Handle, Input, Observation, Pixels, Rect, Role, States,
    Value, WidgetData,
};
use leet_run::{Entry, Screenshot, StepOutcome};
use rustc_hash::FxHashSet;

use crate::oracle::Ended;
use crate::{Halt, Oracle, Session};

const MOST_RETAKES: usize = 5;

/// The widgets that may show a secret.
#[derive(Default)]
pub(crate) struct Bearers {
    showing: FxHashSet<Handle>,
    /// Those that were given one, which an app may then show in a form of its own.
    given: FxHashSet<Handle>,
}

impl Bearers {
    /// The delta is redacted.
    pub fn note(&mut self, delta: &Delta, has_secrets: bool) {
        for widget in &delta.changed {
            if widget.is(States::SECRET) || has_secrets && shown_texts(widget).any(has_marker) {
                self.showing.insert(widget.handle);
            } else if has_secrets {
                self.showing.remove(&widget.handle);
            }
        }
    }

    pub fn give(&mut self, widget: Option<Handle>, value: Option<&str>) {
        self.given.extend(widget.filter(|_| value.is_some_and(has_marker)));
    }
}

fn has_marker(text: &str) -> bool {
    Value::markers_in(text).any(Value::is_secret)
}

/// A page's title is not in its picture.
pub(crate) fn shown_texts(widget: &WidgetData) -> impl Iterator<Item = &str> {
    let name = widget.name.as_deref().filter(|_| widget.role != Role::Document);
    let others = [widget.value.as_deref(), widget.attribute(leet_model::attribute::PLACEHOLDER)];
    let runs = widget.runs.iter().map(|run| run.1.as_str());
    name.into_iter().chain(others.into_iter().flatten()).chain(runs)
}

/// A screenshot that is not yet in a run.
pub(crate) struct Shot {
    pixels: Pixels,
    whole: Rect,
    masks: Vec<Rect>,
    /// Of the widgets that it was taken for.
    boxes: Vec<Option<Rect>>,
}

impl Shot {
    fn shows(&self, at: Option<Rect>) -> bool {
        at.is_some_and(|at| !at.grown(1).intersection(self.whole).is_empty())
    }
}

impl Session<'_> {
    /// Checks the rules, and takes a screenshot if one is due.
    pub(crate) fn check(&mut self, line: usize, step: Option<Ended>) -> Result<(), Halt> {
        self.oracle.catch_up_on_secrets()?;
        let outcome = step.as_ref().map(|(step, _)| step.outcome);
        let is_dead = |event: &Event| matches!(event, Event::Crashed { .. } | Event::Hung { .. });
        let is_dead = self.has_lost_driver || self.oracle.snapshot.events.iter().any(is_dead);
        let checked = self.oracle.check(line, step);
        let has_every_step = self.oracle.album().is_some_and(|album| album.has_every_step);
        let has_failed = matches!(outcome, Some(StepOutcome::Failed | StepOutcome::Broken));
        let is_due = has_failed || has_every_step && outcome.is_some();
        let taken = if is_dead { Ok(()) } else { self.take_screenshot(is_due) };
        checked.and(if has_failed { Ok(()) } else { taken })
    }

    /// Takes one if it is due anyway, or a finding has none.
    pub(crate) fn take_screenshot(&mut self, is_due: bool) -> Result<(), Halt> {
        let (findings, widgets): (Vec<_>, Vec<_>) = self.oracle.unpictured.drain(..).unzip();
        if self.oracle.album().is_none() || findings.is_empty() && !is_due {
            return Ok(());
        }
        match self.shoot(&widgets) {
            Ok(Some(shot)) => {
                let unseen = findings.iter().zip(&shot.boxes).filter(|(_, at)| !shot.shows(**at));
                self.oracle.out_of_view.extend(unseen.map(|(finding, _)| *finding));
                self.oracle.keep(shot, &findings, false)
            }
            // The next call to the driver meets these two again.
            Ok(None) | Err(DriverError::Closed | DriverError::Interrupted) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Scrolls to the widgets that their findings' screenshots do not show. Only a session that is over can
    /// bear that, and whatever comes of it is none of the session's.
    pub fn retake_screenshots(&mut self) -> Result<(), Halt> {
        let Oracle { out_of_view, culprits, snapshot, .. } = &mut self.oracle;
        let reachable = |finding: usize| {
            let widget = snapshot.get(*culprits.get(&finding)?)?;
            (widget.is(States::RENDERED) && !widget.is_unseen()).then_some((finding, widget.handle))
        };
        let mut left: Vec<_> = out_of_view.drain(..).filter_map(reachable).collect();
        for _ in 0..MOST_RETAKES {
            let Some(&(first, widget)) = left.first() else { break };
            let widgets: Vec<_> = left.iter().map(|(_, widget)| Some(*widget)).collect();
            let scrolled = self.driver.act(&Command::ScrollTo(widget));
            let Ok(Some(mut shot)) = scrolled.and_then(|_| self.shoot(&widgets)) else { break };
            let shown = left.iter().zip(&shot.boxes).filter(|(_, at)| shot.shows(**at));
            let (findings, boxes): (Vec<_>, _) =
                shown.map(|((finding, _), at)| (*finding, *at)).unzip();
            shot.boxes = boxes;
            left.retain(|(finding, _)| *finding != first && !findings.contains(finding));
            self.oracle.keep(shot, &findings, true)?;
        }
        Ok(())
    }

    /// `None` also if a secret may show in it at a place that is not known.
    pub(crate) fn shoot(
        &mut self,
        widgets: &[Option<Handle>],
    ) -> Result<Option<Shot>, DriverError> {
        let Oracle { bearers, snapshot, redactor, .. } = &mut self.oracle;
        let Some(view) = self.driver.view().filter(|_| !snapshot.is_empty()) else {
            return Ok(None);
        };
        for set in [&mut bearers.showing, &mut bearers.given] {
            set.retain(|widget| snapshot.get(*widget).is_some());
        }
        let secret: FxHashSet<_> = bearers.showing.union(&bearers.given).copied().collect();
        let asked: Vec<_> = widgets.iter().flatten().chain(&secret).copied().collect();
        let Some(picture) = view.picture(&asked)? else { return Ok(None) };
        let shows_secret = |widget: &WidgetData| {
            widget.is(States::SECRET) || shown_texts(widget).any(|text| redactor.finds(text))
        };
        let is_unmasked = |observation: &Observation| match observation {
            Observation::Delta(delta) => {
                delta.changed.iter().any(|new| !secret.contains(&new.handle) && shows_secret(new))
            }
            // The app may repeat a secret that is not known yet.
            Observation::Input(Input::Edit { widget, .. }) => secret.contains(widget),
            _ => false,
        };
        if picture.untaken.iter().any(is_unmasked) || picture.is_ahead && !secret.is_empty() {
            return Ok(None);
        }
        let mut found = picture.boxes.into_iter();
        let mut in_sight =
            |widget: Handle| found.next()?.filter(|_| !picture.clipped.contains(&widget));
        let boxes = widgets.iter().map(|widget| in_sight((*widget)?)).collect();
        Ok(Some(Shot {
            pixels: picture.pixels,
            whole: picture.whole,
            boxes,
            masks: found.flatten().collect(),
        }))
    }
}

impl Oracle<'_> {
    /// `findings` are those whose widgets it was taken for.
    pub(crate) fn keep(
        &mut self,
        shot: Shot,
        findings: &[usize],
        is_retake: bool,
    ) -> Result<(), Halt> {
        let Some(album) = self.album() else { return Ok(()) };
        let number = album.add(shot.pixels, shot.masks);
        let marks = findings.iter().copied().zip(shot.boxes).collect();
        Ok(self.write(&Entry::Screenshot(Screenshot { number, marks, is_retake }))?)
    }
}
