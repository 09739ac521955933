//! Starts an app with its toolkit's accessibility on, and knows which processes are its.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::Sender;

use rustix::process::{Pid, Signal, kill_process};

use leet_process::Group;

use crate::activity::{group_of, ids_in};
use crate::driver::News;
use crate::{AppOptions, Desktop, stderr};

const TOOLKIT_SETTINGS: [(&str, &str); 14] = [
    ("GNOME_ACCESSIBILITY", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    // On a Wayland desktop, these lead through XWayland.
    ("GDK_BACKEND", "x11"),
    ("QT_QPA_PLATFORM", "xcb"),
    // Widgets are measured in the screen's own pixels.
    ("GDK_SCALE", "1"),
    ("QT_AUTO_SCREEN_SCALE_FACTOR", "0"),
    ("QT_ENABLE_HIGHDPI_SCALING", "0"),
    // The private bus has none of the services that the defaults would call.
    ("GIO_USE_VFS", "local"),
    ("GSETTINGS_BACKEND", "keyfile"),
    ("GTK_USE_PORTAL", "0"),
    ("GSK_RENDERER", "cairo"),
    ("GTK_OVERLAY_SCROLLING", "0"),
    ("QT_FORCE_STDERR_LOGGING", "1"),
    ("QT_MESSAGE_PATTERN", stderr::QT_PATTERN),
];
const JAVA_BRIDGES: [&str; 3] = [
    "/usr/share/java/java-atk-wrapper.jar",
    "/usr/lib64/java-atk-wrapper/java-atk-wrapper.jar",
    "/usr/share/java/java-atk-wrapper/java-atk-wrapper.jar",
];
const MARK: &str = "LEET_APP";
const WITHOUT_NETWORK: [&str; 2] = ["--map-current-user", "--net"];

/// The library without which Swing shows no tree.
pub fn java_bridge() -> Option<&'static str> {
    JAVA_BRIDGES.into_iter().find(|path| Path::new(path).exists())
}

/// Whether this system lets a user start an app with no network.
pub fn can_cut_network() -> bool {
    static CAN: LazyLock<bool> = LazyLock::new(|| {
        let trial = Command::new("unshare").args(WITHOUT_NETWORK).arg("true").output();
        trial.is_ok_and(|output| output.status.success())
    });
    *CAN
}

/// The processes that an app's command has led to.
#[derive(Clone)]
pub struct Family {
    group: u32,
    /// In the environment of each, which finds those that have left the group.
    mark: String,
}

impl Family {
    pub fn includes(&self, pid: u32) -> bool {
        let is_marked = || {
            let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            let entry = format!("{MARK}={}", self.mark);
            variables.split(|byte| *byte == 0).any(|each| each == entry.as_bytes())
        };
        group_of(pid).is_some_and(|group| group == self.group || is_marked())
    }

    /// Those that still run, less the group's watchdog.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        ids_in("/proc").filter(|pid| *pid != self.group && self.includes(*pid))
    }
}

pub struct App {
    pub family: Family,
    group: Group,
}

impl App {
    /// The app has a group, but is yet to start.
    pub fn new() -> io::Result<Self> {
        let group = Group::new(None)?;
        Ok(Self {
            family: Family { group: group.id(), mark: format!("{:x}", fastrand::u128(..)) },
            group,
        })
    }

    pub fn has_started(&self) -> bool {
        !self.group.members.is_empty()
    }

    pub fn start(
        &mut self,
        desktop: &Desktop,
        options: &AppOptions,
        news: Sender<News>,
    ) -> io::Result<()> {
        let mut command = desktop.command(if options.is_offline { "unshare" } else { "/bin/sh" });
        if options.is_offline {
            command.args(WITHOUT_NETWORK).arg("/bin/sh");
        }
        command.args(["-c", &options.command]).envs(TOOLKIT_SETTINGS);
        command.envs(desktop.variables.iter().cloned()).env(MARK, &self.family.mark);
        command.env("JAVA_TOOL_OPTIONS", java_options(desktop));
        let process = self.group.spawn(command.stdout(Stdio::null()).stderr(Stdio::piped()))?;
        if let Some(said) = process.stderr.take() {
            std::thread::spawn(move || stderr::forward(said, &news));
        }
        Ok(())
    }

    /// How the command ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.group.members.first_mut()?.try_wait().ok()?
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let strays = self.family.living().filter(|pid| group_of(*pid) != Some(self.family.group));
        for stray in strays.filter_map(|pid| Pid::from_raw(pid as i32)) {
            let _ = kill_process(stray, Signal::KILL);
        }
    }
}

/// Java takes its home from the list of users, and not from HOME.
fn java_options(desktop: &Desktop) -> String {
    let home =
        format!("-Duser.home=\"{}\" -Dsun.java2d.uiScale=1", desktop.home.path("home").display());
    let bridge = java_bridge().map(|jar| {
        format!("-Xbootclasspath/a:{jar} -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper")
    });
    let own = desktop.variables.iter().filter(|(name, _)| name == "JAVA_TOOL_OPTIONS");
    let options = [home].into_iter().chain(bridge).chain(own.map(|(_, value)| value.clone()));
    options.collect::<Vec<_>>().join(" ")
}
