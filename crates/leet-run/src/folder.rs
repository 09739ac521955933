use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Entry, FORMAT, Log};

/// The log within a run's folder: one JSON entry a line.
pub const LOG_FILE: &str = "run.jsonl";

pub struct RunWriter {
    folder: PathBuf,
    log: BufWriter<File>,
    /// Where the log ended once the last session had its first line, or its last.
    whole_up_to: u64,
}

impl RunWriter {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let log = BufWriter::with_capacity(1 << 16, File::create(folder.join(LOG_FILE))?);
        Ok(Self { folder: folder.to_owned(), log, whole_up_to: 0 })
    }

    /// Puts another log in this one's place, which `write` makes while this one can still be read.
    pub fn rewrite(
        &mut self,
        write: impl FnOnce(&Path, &mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let (path, folder) = (self.folder.join(LOG_FILE), self.folder.clone());
        let next = path.with_extension("part");
        self.log.flush()?;
        let mut other = Self { folder, log: BufWriter::new(File::create(&next)?), whole_up_to: 0 };
        write(&self.folder, &mut other)?;
        other.log.flush()?;
        // Not every system replaces a file that is open.
        *self = other;
        fs::rename(next, path)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn append(&mut self, entry: &Entry) -> io::Result<()> {
        serde_json::to_writer(&mut self.log, entry)?;
        self.log.write_all(b"\n")?;
        match entry {
            // Each finished step is on disk, however the process ends.
            Entry::Check { .. } => self.log.flush()?,
            Entry::Run { .. } | Entry::Suite(_) | Entry::Session { .. } | Entry::End { .. } => {
                self.whole_up_to = self.log.stream_position()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn cut_back(&mut self) -> io::Result<()> {
        let empty = BufWriter::with_capacity(self.log.capacity(), self.log.get_ref().try_clone()?);
        let (mut file, _unwritten) = std::mem::replace(&mut self.log, empty).into_parts();
        file.set_len(self.whole_up_to)?;
        file.seek(SeekFrom::Start(self.whole_up_to)).map(drop)
    }
}

impl Log for RunWriter {
    /// If that fails, as on a full disk, the session under way is taken out, so that the log stays valid and there is room again.
    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        self.append(entry).inspect_err(|_| drop(self.cut_back()))
    }

    fn saved(&mut self) -> io::Result<Option<&Path>> {
        self.log.flush().map(|()| Some(self.folder.as_path()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line} of {LOG_FILE} is malformed: {cause}")]
    Malformed { line: usize, cause: serde_json::Error },
    #[error("this run has format {0}, and this LEET reads up to format {FORMAT}")]
    Newer(u64),
}

/// Reads a run's entries. A last line that was cut off, as by `kill -9`, is left out.
pub fn read(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<Entry, ReadError>> + use<>, ReadError> {
    let mut lines =
        BufReader::new(File::open(folder.join(LOG_FILE))?).split(b'\n').zip(1..).peekable();
    if let Some((Ok(first), _)) = lines.peek() {
        let header: serde_json::Value = serde_json::from_slice(first).unwrap_or_default();
        if let Some(format) =
            header["run"]["format"].as_u64().filter(|format| *format > FORMAT.into())
        {
            return Err(ReadError::Newer(format));
        }
    }
    Ok(std::iter::from_fn(move || {
        let (bytes, line) = lines.next()?;
        match bytes.map(|bytes| serde_json::from_slice(&bytes)) {
            Ok(Err(cause)) if cause.is_eof() && lines.peek().is_none() => None,
            Ok(entry) => Some(entry.map_err(|cause| ReadError::Malformed { line, cause })),
            Err(error) => Some(Err(error.into())),
        }
    }))
}
