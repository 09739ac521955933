//! Reads scripts, and writes them and object maps so that each is whole at every moment, however LEET ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use leet_run::{Blame, Problem};
use tempfile::NamedTempFile;

/// Some 200,000 steps.
const LARGEST_SCRIPT: u64 = 10 << 20;

/// `shop.map.json` for `shop.leet`.
pub fn map_path(script: &Path) -> PathBuf {
    script.with_extension("map.json")
}

pub fn read_script(path: &Path) -> Result<String, Problem> {
    let name = path.display();
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_SCRIPT) {
        let message = format!("{name} is larger than {} MB", LARGEST_SCRIPT >> 20);
        return Err(Problem::new(Blame::Input, message).help("split it into several scripts"));
    }
    std::fs::read_to_string(path).map_err(|error| {
        let problem = Problem::new(Blame::Input, format!("cannot read {name}: {error}"));
        if error.kind() == io::ErrorKind::InvalidData {
            problem.help("save it as UTF-8")
        } else {
            problem
        }
    })
}

/// A file's next content, written beside it.
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, text: &str) -> io::Result<Self> {
        // A link stays a link, and a file keeps its permissions. A new one gets the usual ones.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, path })
    }

    pub fn replace(self) -> io::Result<()> {
        Ok(self.file.persist(self.path).map(drop)?)
    }

    /// Fails if the file exists.
    pub fn create(self) -> io::Result<()> {
        Ok(self.file.persist_noclobber(self.path).map(drop)?)
    }
}
