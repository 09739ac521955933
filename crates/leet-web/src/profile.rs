//! The browser's private profile, which holds the session's cookies and so must not outlive it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

const PREFIX: &str = "leet-profile-";
const LOCK: &str = "owner.lock";
/// The browser's helpers may write for a moment after it has ended.
const REMOVAL_DEADLINE: Duration = Duration::from_secs(3);

/// Each of these would put a bubble over the page, or fill in what the tester did not type.
pub fn preferences() -> serde_json::Value {
    json!({
        "credentials_enable_service": false,
        "profile": { "password_manager_leak_detection": false },
        "autofill": { "profile_enabled": false, "credit_card_enabled": false },
        "translate": { "enabled": false },
        "search": { "suggest_enabled": false },
        "net": { "network_prediction_options": 2 },
    })
}

pub struct Profile {
    folder: PathBuf,
    /// Held while the profile is in use. The system lets go of it however the owner ends.
    _lock: File,
}

impl Profile {
    pub fn create() -> io::Result<Self> {
        remove_abandoned();
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX);
        // On Windows the temporary folder is the user's own.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir()?;
        // The lock gets its name only once it is held, so that nobody finds it free.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let lock = lock.persist(folder.path().join(LOCK))?;

        fs::create_dir(folder.path().join("Default"))?;
        fs::write(folder.path().join("Default/Preferences"), preferences().to_string())?;
        Ok(Self { folder: folder.keep(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        let start = Instant::now();
        while fs::remove_dir_all(&self.folder).is_err()
            && self.folder.exists()
            && start.elapsed() < REMOVAL_DEADLINE
        {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Removes the profiles of LEET processes that were killed before they could.
fn remove_abandoned() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_profile = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if is_profile
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
