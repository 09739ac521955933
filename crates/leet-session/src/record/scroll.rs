//! A replay scrolls to each target by itself, so scrolling is a step only where the app made something of it.

use leet_locate::Finder;
use leet_model::{Action, Handle, Offset, Settled, Value};

use super::Recorder;
use crate::Halt;

/// Scrolling that has had no effect so far.
#[derive(Default)]
pub struct Scrolls {
    places: Vec<(Handle, Offset)>,
    /// The oracle's count as the last step ended.
    pub stirs: u64,
}

impl Recorder<'_, '_> {
    pub(super) fn scrolled(&mut self, widget: Handle, to: Offset) -> Result<(), Halt> {
        self.release_held()?;
        if self.last.as_ref().is_some_and(|last| last.open) {
            // What has changed may be the doing of either.
            let stirs = self.scrolls.stirs;
            self.end_step(Settled::Overtaken)?;
            self.scrolls.stirs = stirs;
        }
        self.scrolls.places.retain(|(other, _)| *other != widget);
        self.scrolls.places.push((widget, to));
        self.keep_telling_scrolls()
    }

    pub(super) fn keep_telling_scrolls(&mut self) -> Result<(), Halt> {
        if self.session.oracle.stirs == self.scrolls.stirs || self.held.is_some() {
            return Ok(());
        }
        let snapshot = self.session.oracle.snapshot.clone();
        for (widget, to) in std::mem::take(&mut self.scrolls.places) {
            match (self.amendable(widget).cloned(), snapshot.get(widget)) {
                (Some(Action::Scroll(target, _)), _) => {
                    self.amend(Action::Scroll(target, Value::text(to)))?
                }
                (_, Some(scroller)) => {
                    let target =
                        Finder::new(&snapshot).describe(super::meaning::scrolled(scroller));
                    self.begin(Action::Scroll(target, Value::text(to)), Some(widget))?;
                }
                _ => {}
            }
            // What has come into view was not brought out by the pointer.
            self.settled = None;
        }
        Ok(())
    }

    pub(super) fn forget_scrolls(&mut self) {
        self.scrolls.places.clear();
    }
}
