//! The files that a tester gives to the app are kept beside the script, so that it replays anywhere.

use std::path::{Path, PathBuf};
use std::{fs, io};

use leet_model::{Action, Handle, States, Value};

use super::{Recorder, meaning};
use crate::Halt;

const LARGEST_KEPT: u64 = 100 << 20;

impl Recorder<'_, '_> {
    pub(super) fn gave_files(
        &mut self,
        paths: &[PathBuf],
        widget: Option<Handle>,
        are_dropped: bool,
    ) -> Result<(), Halt> {
        self.release_held()?;
        let (names, kept): (Vec<_>, Vec<_>) = paths.iter().map(|path| self.keep(path)).unzip();
        let files: Vec<_> = names.iter().map(Value::text).collect();
        let opener =
            self.last.as_ref().filter(|last| self.draft.last_line() == last.line && !are_dropped);
        let shown = widget
            .and_then(|widget| self.session.oracle.snapshot.get(widget))
            .filter(|widget| widget.is(States::RENDERED));
        match (opener.map(|last| &last.action), shown) {
            (Some(Action::Click(target, _) | Action::Tap(target, _)), _) => {
                self.amend(Action::Upload(target.clone(), files))?
            }
            (_, Some(widget)) if are_dropped => self
                .step_on(meaning::operated(widget).handle, |_, target| {
                    Action::Drop(target, files)
                })?,
            (_, Some(field)) => {
                self.step_on(field.handle, |_, target| Action::Upload(target, files))?
            }
            _ => return self.unsupported("choosing a file".to_owned()),
        }
        let lost = names.into_iter().zip(kept).filter_map(|(name, kept)| Some((name, kept.err()?)));
        lost.collect::<Vec<_>>().into_iter().try_for_each(|(name, error)| {
            self.unsupported(format!(
                "the content of {name}, since {error}; put the file there yourself"
            ))
        })
    }

    /// Gives the copy's path from the script's folder, and whether it could be made.
    fn keep(&self, path: &Path) -> (String, io::Result<()>) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let content = read(path);
        let folder = format!("{}.files", self.draft.stem());
        let others = (2..).map(|number| format!("{folder}/{number}/{name}"));
        let is_free = |copy: &String| {
            fs::read(self.draft.beside(copy))
                .map_or(true, |old| content.as_ref().is_ok_and(|new| *new == old))
        };
        let copy = [format!("{folder}/{name}")]
            .into_iter()
            .chain(others)
            .find(is_free)
            .unwrap_or_default();
        let whole = self.draft.beside(&copy);
        let kept = content.and_then(|content| {
            fs::create_dir_all(whole.parent().unwrap_or(&whole))?;
            fs::write(&whole, content)
        });
        (copy, kept)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !path.is_absolute() {
        return Err(io::Error::other("the browser withholds it"));
    }
    if path.metadata()?.len() > LARGEST_KEPT {
        return Err(io::Error::other(format!("it is larger than {} MB", LARGEST_KEPT >> 20)));
    }
    fs::read(path)
}
