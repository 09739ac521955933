//! The private home and the environment that apps start in, so that no session depends on its machine.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use leet_model::Environment;
use tempfile::TempDir;
use walkdir::WalkDir;

/// These say where programs are, and not how they behave.
const INHERITED: [&str; 7] =
    ["PATH", "USER", "LOGNAME", "SHELL", "JAVA_HOME", "LD_LIBRARY_PATH", "XDG_DATA_DIRS"];
/// A socket's path ends at 108 bytes.
const LONGEST_TEMPORARY_PATH: usize = 60;

pub struct Home {
    folder: TempDir,
}

impl Home {
    pub fn create(is_for_hands: bool) -> io::Result<Self> {
        let usual = std::env::temp_dir();
        let fits = usual.as_os_str().len() <= LONGEST_TEMPORARY_PATH;
        let folder = tempfile::Builder::new()
            .prefix("leet-desktop-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(if fits { &usual } else { Path::new("/tmp") })?;
        let home = Self { folder };
        for name in ["run", "tmp", "home/.config/gtk-3.0", "home/.config/gtk-4.0"] {
            fs::DirBuilder::new().recursive(true).mode(0o700).create(home.path(name))?;
        }
        for version in ["3.0", "4.0"] {
            let name = format!("home/.config/gtk-{version}/settings.ini");
            let replay = if is_for_hands { "" } else { include_str!("../assets/gtk-replay.ini") };
            home.write(&name, [include_str!("../assets/gtk.ini"), replay].concat())?;
        }
        Ok(home)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        fs::write(self.path(name), content).map(|()| self.path(name))
    }

    /// Copies a folder's content into the home.
    pub fn seed(&self, from: &Path) -> io::Result<()> {
        for entry in WalkDir::new(from).min_depth(1) {
            let entry = entry?;
            let to =
                self.path("home").join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
            match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir_all(to)?,
                kind if kind.is_symlink() => symlink(fs::read_link(entry.path())?, to)?,
                _ => drop(fs::copy(entry.path(), to)?),
            }
        }
        Ok(())
    }

    pub fn variables(&self, environment: &Environment) -> Vec<(String, OsString)> {
        let inherited =
            INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let folders = [("HOME", "home"), ("XDG_RUNTIME_DIR", "run"), ("TMPDIR", "tmp")];
        let language = environment.locale.replace('-', "_");
        // Translations follow LANGUAGE even where the locale itself is not installed.
        let locale = if is_installed(&language) { &language } else { "C" };
        let settings = [
            ("LANG", format!("{locale}.UTF-8").into()),
            ("LANGUAGE", language.into()),
            ("TZ", environment.time_zone.clone().into()),
        ];
        inherited
            .chain(folders.map(|(name, folder)| (name, self.path(folder).into())))
            .chain(settings)
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}

fn is_installed(language: &str) -> bool {
    static INSTALLED: LazyLock<String> = LazyLock::new(|| {
        let listed = Command::new("locale").arg("-a").output();
        listed
            .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
            .unwrap_or_default()
    });
    INSTALLED.lines().any(|line| line.strip_prefix(language) == Some(".utf8"))
}

/// The tester's own locale and time zone.
pub fn surroundings() -> Environment {
    let usual = Environment::default();
    let mut set = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().flat_map(std::env::var);
    let locale = set.find(|value| !value.is_empty()).unwrap_or_default();
    let locale = locale.split(['.', '@']).next().filter(|name| name.contains('_'));
    let zone = jiff::tz::TimeZone::system().iana_name().map(str::to_owned);
    Environment {
        locale: locale.map_or(usual.locale.clone(), |name| name.replace('_', "-")),
        time_zone: zone.unwrap_or(usual.time_zone.clone()),
        ..usual
    }
}
