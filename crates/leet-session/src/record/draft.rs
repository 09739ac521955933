use std::io::{self, Write};
use std::path::{Path, PathBuf};

use leet_run::{Blame, Problem};
use tempfile::NamedTempFile;

/// The script that a recording writes. The file is whole at every moment, however LEET ends.
pub struct Draft {
    path: PathBuf,
    may_replace: bool,
    lines: Vec<String>,
}

impl Draft {
    /// Checks that the script can be written. Nothing is, until there is something to keep.
    pub fn new(path: &Path, overwrite: bool) -> Result<Self, Problem> {
        if path.is_dir() {
            let problem = Problem::new(Blame::Input, format!("{} is a folder", path.display()));
            return Err(problem.help("give -o the name of a file, such as shop.leet"));
        }
        if !overwrite && path.symlink_metadata().is_ok() {
            let problem = Problem::new(Blame::Input, format!("{} already exists", path.display()));
            return Err(problem.help("choose another name, or add --force to replace it"));
        }
        let draft = Self { path: path.to_owned(), may_replace: overwrite, lines: Vec::new() };
        let trial = std::fs::create_dir_all(draft.folder()).and_then(|()| draft.temporary());
        trial.map_err(|error| draft.cannot_write(Blame::Input, &error))?;
        Ok(draft)
    }

    /// The script's name without folder and ending.
    pub(super) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The number of the last line.
    pub(super) fn last_line(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn append(
        &mut self,
        lines: impl IntoIterator<Item = String>,
    ) -> Result<(), Problem> {
        self.lines.extend(lines);
        self.save()
    }

    pub(super) fn replace(&mut self, line: usize, text: String) -> Result<(), Problem> {
        if self.lines[line - 1] == text {
            return Ok(());
        }
        self.lines[line - 1] = text;
        self.save()
    }

    /// Takes effect with the next change.
    pub(super) fn remove_last(&mut self) {
        self.lines.pop();
    }

    fn save(&mut self) -> Result<(), Problem> {
        let write = || -> io::Result<()> {
            let mut file = self.temporary()?;
            file.write_all((self.lines.join("\n") + "\n").as_bytes())?;
            // Someone may have made the file since the recording began.
            if self.may_replace {
                file.persist(&self.path)
            } else {
                file.persist_noclobber(&self.path)
            }?;
            Ok(())
        };
        write().map_err(|error| self.cannot_write(Blame::Surroundings, &error))?;
        self.may_replace = true;
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        // Made as any file is, so that the script gets the usual permissions.
        tempfile::Builder::new().make_in(self.folder(), |path| std::fs::File::create_new(path))
    }

    fn cannot_write(&self, blame: Blame, error: &io::Error) -> Problem {
        Problem::new(blame, format!("cannot write {}: {error}", self.path.display()))
    }
}
