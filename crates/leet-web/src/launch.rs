//! Finds, starts and ends the browser's process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use leet_model::{DriverError, Interrupt};
use leet_process::Piped;
use serde_json::json;

use crate::connection::Connection;
use crate::grid::Seat;
use crate::profile::{Profile, preferences};
use crate::{Grid, Mode};

/// The environment variable that names the browser's executable.
pub const BROWSER_VARIABLE: &str = "LEET_BROWSER";

const USUAL_BROWSERS: [&str; 10] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/opt/google/chrome/chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

const FLAGS: [&str; 21] = [
    "--enable-blink-features=ComputedAccessibilityInfo",
    // The browser talks to nobody but the app.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-field-trial-config",
    // Nothing of the browser's own comes between the tester and the page.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--disable-hang-monitor",
    "--test-type",
    "--password-store=basic",
    "--use-mock-keychain",
    // A covered window keeps working, and a new page takes input at once.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--allow-pre-commit-input",
];

const UNWANTED_FEATURES: [&str; 12] = [
    "Translate",
    "MediaRouter",
    "OptimizationHints",
    "AutofillServerCommunication",
    "PaintHolding",
    "Prerender2",
    // Each of these starts a process for a new window, and together they double what a short session costs.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "SpareRendererForSitePerProcess",
];

/// Without this a headless browser tells pages that it has no mouse.
const MOUSE: &str = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";

/// The browser keeps a socket some 45 bytes below its temporary folder, and such a path ends at 104.
const LONGEST_TEMPORARY_PATH: usize = 55;
const LOG: &str = "browser.log";

fn usual_browsers() -> impl Iterator<Item = PathBuf> {
    let folders = || {
        ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(std::env::var_os)
    };
    let on_windows = [
        r"Google\Chrome\Application\chrome.exe",
        r"Chromium\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ];
    let on_windows = on_windows
        .into_iter()
        .flat_map(move |browser| folders().map(move |folder| Path::new(&folder).join(browser)));
    USUAL_BROWSERS.into_iter().map(PathBuf::from).chain(on_windows)
}

pub fn find_browser() -> Result<PathBuf, DriverError> {
    let help = Some(format!(
        "install Chrome, Chromium or Edge (on Debian: `sudo apt install chromium`), \
         or set {BROWSER_VARIABLE} to its executable"
    ));
    match std::env::var_os(BROWSER_VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => which::which(&name).map_err(|_| {
            let cause = format!("no browser at {}, which {BROWSER_VARIABLE} names", name.display());
            DriverError::Failed { cause, help }
        }),
        None => usual_browsers().find_map(|name| which::which(name).ok()).ok_or_else(|| {
            let cause = "no browser was found on the PATH or where one is usually installed".into();
            DriverError::Failed { cause, help }
        }),
    }
}

fn flags(mode: &Mode) -> Vec<String> {
    let mut flags = Vec::from(FLAGS.map(str::to_owned));
    flags.push(format!("--disable-features={}", UNWANTED_FEATURES.join(",")));
    if let Some(environment) = mode.environment() {
        flags
            .extend(["accept-lang", "lang"].map(|flag| format!("--{flag}={}", environment.locale)));
    }
    if !mode.is_visible() {
        flags.extend(["--headless", "--mute-audio", MOUSE].map(str::to_owned));
    }
    flags
}

enum Home {
    /// It also ends by itself when its pipe closes, as when LEET is killed. The profile is thrown away, so it has nothing to save.
    Here {
        executable: PathBuf,
        _process: Piped,
    },
    Grid(Seat),
}

/// A running browser, which ends when this is dropped.
pub struct Browser {
    home: Home,
    /// For one on a grid, this holds only the copies of its downloads.
    profile: Profile,
}

impl Browser {
    pub fn on_grid(
        grid: &Grid,
        mode: &Mode,
        interrupt: &Interrupt,
    ) -> Result<(Self, Connection), DriverError> {
        let profile = Profile::create().map_err(|error| {
            DriverError::failed(format!("cannot make a temporary folder: {error}"))
        })?;
        // ChromeDriver would let any page open windows, and mark the browser in other ways than one that LEET starts.
        let unwanted = ["disable-popup-blocking", "enable-automation"];
        let options =
            json!({ "args": flags(mode), "prefs": preferences(), "excludeSwitches": unwanted });
        let (seat, socket) = grid.start(options, interrupt)?;
        Ok((Self { home: Home::Grid(seat), profile }, Connection::over_socket(socket)))
    }

    /// `page` gives the argument that says what it first shows, from the folder of its profile.
    pub fn start(
        mode: &Mode,
        page: impl FnOnce(&Path) -> io::Result<String>,
    ) -> Result<(Self, Connection), DriverError> {
        let executable = find_browser()?;
        let has_display = cfg!(any(target_os = "macos", windows))
            || ["DISPLAY", "WAYLAND_DISPLAY"]
                .iter()
                .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
        if mode.is_visible() && !has_display {
            return Err(DriverError::Failed {
                cause: "there is no display to show the browser on".into(),
                help: Some("run this on a desktop, or set DISPLAY".into()),
            });
        }
        Self::spawn(&executable, mode, page).map_err(|error| DriverError::Failed {
            cause: format!("cannot start the browser {}: {error}", executable.display()),
            help: Some("`leet doctor` checks the set-up".into()),
        })
    }

    pub(crate) fn spawn(
        executable: &Path,
        mode: &Mode,
        page: impl FnOnce(&Path) -> io::Result<String>,
    ) -> io::Result<(Self, Connection)> {
        let profile = Profile::create()?;
        let (browser_reads, we_write) = io::pipe()?;
        let (we_read, browser_writes) = io::pipe()?;
        let mut command = Command::new(executable);
        command.args(flags(mode)).arg("--remote-debugging-pipe");
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        if cfg!(windows) {
            // A browser that starts itself anew, as it does for an administrator, loses its pipes.
            command.args(["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]);
        }
        if leet_process::is_root() {
            command.arg("--no-sandbox");
        }
        if let Some(environment) = mode.environment() {
            // The browser's own words, such as "Submit", are part of the names of widgets.
            command.env("LANGUAGE", environment.locale.replace('-', "_"));
        }
        let fits = profile.path().as_os_str().len() <= LONGEST_TEMPORARY_PATH;
        command
            .arg(page(profile.path())?)
            .env("TMPDIR", if fits { profile.path() } else { Path::new("/tmp") })
            .env("BREAKPAD_DUMP_LOCATION", profile.path())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG))?);
        let _process = Piped::spawn(&mut command, browser_reads, browser_writes)?;
        let home = Home::Here { executable: executable.to_owned(), _process };
        Ok((Self { home, profile }, Connection::over_pipe(we_read, we_write)))
    }

    pub fn seat(&self) -> Option<&Seat> {
        if let Home::Grid(seat) = &self.home { Some(seat) } else { None }
    }

    pub fn downloads(&self) -> PathBuf {
        self.profile.path().join("downloads")
    }

    pub fn forget_downloads(&self) {
        let _ = fs::remove_dir_all(self.downloads());
    }

    /// Explains a browser that ended or fell silent while starting.
    pub fn start_failure(&self) -> DriverError {
        let Home::Here { executable, .. } = &self.home else {
            return DriverError::failed("the grid's browser did not answer as it started");
        };
        let log = fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let mut lines =
            log.lines().filter(|line| !line.contains("dbus") && !line.trim().is_empty());
        let said = lines.next_back().map(|line| format!("; it said: {line}")).unwrap_or_default();
        DriverError::Failed {
            cause: format!("the browser {} did not start{said}", executable.display()),
            help: Some(format!("set {BROWSER_VARIABLE} to a recent Chrome, Chromium or Edge")),
        }
    }
}

/// A window of its own with no address bar, in a browser that shares nothing with the app's.
pub struct Window {
    _browser: Browser,
    _pipe: Connection,
}

impl Window {
    /// Any user can read a command line, so the address goes by way of a private file. It must need no escaping in HTML.
    pub fn open(address: &str) -> Result<Self, DriverError> {
        let page = |profile: &Path| {
            let file = profile.join("start.html");
            fs::write(&file, format!(r#"<meta http-equiv="refresh" content="0;url={address}">"#))?;
            let url =
                url::Url::from_file_path(&file).map_err(|()| io::ErrorKind::InvalidFilename)?;
            Ok(format!("--app={url}"))
        };
        Browser::start(&Mode::Record, page).map(|(_browser, _pipe)| Self { _browser, _pipe })
    }
}
