//! Files that go into the app, and those that it saves.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use leet_model::{DriverError, Event, Handle, Obstacle};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::calls::TICK;
use crate::connection::Message;
use crate::grid::LARGEST_FILE;
use crate::input::Outcome;
use crate::launch::Browser;

/// A page may ask for a file for as long as a click counts as the user's wish.
const LONGEST_WAIT_FOR_CHOOSER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Files {
    /// The session and the field of the dialog that was last asked for.
    pub chooser: Option<(String, u64)>,
    /// Those since the last command.
    downloads: Vec<Download>,
    /// Grows whenever a download starts.
    pub activity: u64,
}

struct Download {
    id: String,
    name: String,
    is_saved: bool,
    is_awaited: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct DownloadEvent {
    guid: String,
    suggested_filename: String,
    state: String,
    received_bytes: f64,
    file_path: Option<String>,
}

impl Files {
    pub fn begin_step(&mut self) {
        self.downloads.clear();
    }

    pub fn is_saving(&self) -> bool {
        self.downloads.iter().any(|download| download.is_awaited)
    }

    /// Names the downloads that the step is still waiting for.
    pub fn give_up(&mut self) -> impl Iterator<Item = String> {
        let late = self
            .downloads
            .iter_mut()
            .filter_map(|each| std::mem::take(&mut each.is_awaited).then_some(&each.name));
        late.map(|name| format!("the download of {name}"))
    }
}

impl WebDriver {
    /// Each is saved under its id, so that no name from the app becomes a path.
    pub(crate) fn keep_downloads(&mut self) {
        let folder = self.browser.downloads();
        let how = match self.browser.seat() {
            Some(_) => json!({ "behavior": "default", "eventsEnabled": true }),
            None => {
                json!({ "behavior": "allowAndName", "downloadPath": folder.to_string_lossy(), "eventsEnabled": true })
            }
        };
        self.connection.send(None, "Browser.setDownloadBehavior", self.in_context(how));
    }

    pub(crate) fn download_event(&mut self, name: &str, message: &Message) -> Option<()> {
        let DownloadEvent { guid: id, suggested_filename, state, received_bytes, file_path } =
            message.read()?;
        if name == "downloadWillBegin" {
            self.files.activity += 1;
            self.files.downloads.push(Download {
                id,
                name: suggested_filename,
                is_saved: false,
                is_awaited: true,
            });
            return Some(());
        }
        let download = self
            .files
            .downloads
            .iter_mut()
            .find(|each| each.id == id && state != "inProgress" && !each.is_saved)?;
        (download.is_saved, download.is_awaited) = (state == "completed", false);
        let saved = download.is_saved.then(|| Event::Download {
            name: download.name.clone(),
            bytes: received_bytes as u64,
        })?;
        if let Some(seat) = self.browser.seat().filter(|_| received_bytes as u64 <= LARGEST_FILE) {
            // A second file of one name is saved under another.
            let name = file_path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
            let fetched =
                seat.download(name.unwrap_or(&download.name), &copy_of(&self.browser, &id));
            self.fault = self.fault.take().or(fetched.err());
        }
        self.report(saved);
        Some(())
    }

    pub(crate) fn saved_downloads(&self) -> Vec<(String, PathBuf)> {
        let saved = self.files.downloads.iter().filter(|download| download.is_saved);
        saved
            .map(|download| (download.name.clone(), copy_of(&self.browser, &download.id)))
            .collect()
    }

    pub(crate) fn upload(&mut self, widget: Handle, files: &[PathBuf]) -> Outcome {
        self.files.chooser = None;
        if let Some(obstacle) = self.click_once(widget)? {
            return Ok(Some(obstacle));
        }
        let start = Instant::now();
        while self.files.chooser.is_none() && start.elapsed() < LONGEST_WAIT_FOR_CHOOSER {
            self.pump(TICK)?;
        }
        let Some((session, field)) = self.files.chooser.take() else {
            return Ok(Some(Obstacle::NoChooser));
        };
        let given = json!({ "backendNodeId": field, "files": self.paths(files)? });
        Ok(self
            .try_call::<Value>(&session, "DOM.setFileInputFiles", given)?
            .is_none()
            .then_some(Obstacle::Impossible))
    }

    pub(crate) fn drop_files(&mut self, widget: Handle, files: &[PathBuf]) -> Outcome {
        let at = match self.reach(widget.into(), false)? {
            Ok(at) => at,
            Err(obstacle) => return Ok(Some(obstacle)),
        };
        let data = json!({ "items": [], "files": self.paths(files)?, "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.dispatch(
                "Input.dispatchDragEvent",
                vec![json!({ "type": kind, "x": at.x, "y": at.y, "data": data })],
            )?;
            self.ask::<()>("nextFrame", &[])?;
        }
        Ok(None)
    }

    /// On the browser's machine.
    fn paths(&self, files: &[PathBuf]) -> Result<Vec<Value>, DriverError> {
        let path = |file: &PathBuf| match self.browser.seat() {
            Some(seat) => seat.upload(file),
            None => Ok(file.to_string_lossy().into()),
        };
        files.iter().map(path).collect()
    }
}

/// The id may come from another machine.
fn copy_of(browser: &Browser, id: &str) -> PathBuf {
    browser.downloads().join(id.replace(|each: char| each != '-' && !each.is_alphanumeric(), ""))
}
