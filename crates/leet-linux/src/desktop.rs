//! Where a session's apps run: a display, a session bus and a home.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use leet_model::{DriverError, Environment, Viewport};
use leet_process::Group;
use zbus::connection::Builder;

use crate::home::{self, Home};
use crate::screen::{self, Display, Screen};

const START_DEADLINE: Duration = Duration::from_secs(20);
const LOG: &str = "desktop.log";

pub struct DesktopOptions {
    /// Whether apps open on the tester's own display, and not on a private one.
    pub is_visible: bool,
    /// What a script has pinned. Without it, the tester's own surroundings hold.
    pub environment: Option<Environment>,
    /// A folder whose content the home starts with.
    pub seed: Option<PathBuf>,
    pub variables: Vec<(String, String)>,
}

/// Dropping it ends its processes, and then removes its home.
pub struct Desktop {
    pub(crate) display: Display,
    pub(crate) environment: Environment,
    pub(crate) is_visible: bool,
    /// The address of the bus that carries accessibility.
    pub(crate) bus: String,
    /// The script's own, which come last.
    pub(crate) variables: Vec<(String, String)>,
    basics: Vec<(String, OsString)>,
    signpost: Option<Signpost>,
    group: Group,
    pub(crate) home: Home,
}

/// Names the desktop's bus on the display, which is where every toolkit looks, until it is dropped.
struct Signpost(Screen);

impl Drop for Signpost {
    fn drop(&mut self) {
        let _ = self.0.name_accessibility_bus(None);
    }
}

fn failure(error: impl std::fmt::Display) -> DriverError {
    DriverError::Failed {
        cause: format!("cannot start a desktop: {error}"),
        help: Some("`leet doctor` checks the set-up".to_owned()),
    }
}

impl Desktop {
    pub fn start(options: DesktopOptions) -> Result<Self, DriverError> {
        check_programs(options.is_visible)?;
        let environment = options.environment.clone().unwrap_or_else(home::surroundings);
        if environment.time_zone != "UTC"
            && jiff::tz::TimeZone::get(&environment.time_zone).is_err()
        {
            let value = environment.time_zone;
            return Err(DriverError::UnknownSetting { setting: "time zone", value });
        }
        let home = Home::create(options.is_visible).map_err(failure)?;
        if let Some(seed) = &options.seed {
            let unseeded =
                |error| DriverError::failed(format!("cannot copy {}: {error}", seed.display()));
            home.seed(seed).map_err(unseeded)?;
        }
        let mut desktop = Self {
            display: Display::default(),
            is_visible: options.is_visible,
            bus: String::new(),
            variables: options.variables,
            basics: home.variables(&environment),
            environment,
            signpost: None,
            group: Group::new(Some(home.root())).map_err(failure)?,
            home,
        };
        match options.is_visible {
            true => desktop.join_display()?,
            false => desktop.start_display().map_err(failure)?,
        }
        let screen = Screen::connect(&desktop.display)?;
        if options.environment.is_none() {
            desktop.environment.screen = screen.size();
        }
        let start = Instant::now();
        while !options.is_visible && !screen.has_window_manager()? {
            if start.elapsed() > START_DEADLINE {
                return Err(failure(desktop.last_words("openbox")));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        desktop.start_bus(screen).map(|()| desktop)
    }

    /// A command that runs on this desktop, and knows nothing of the tester's.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.basics.iter().map(|(name, value)| (name, value)));
        command
    }

    /// The X server, window manager and bus, through which an app's work also goes.
    pub(crate) fn servers(&self) -> impl Iterator<Item = u32> {
        self.group.members.iter().map(std::process::Child::id)
    }

    fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.basics.push((name.to_owned(), value.into()));
    }

    fn join_display(&mut self) -> Result<(), DriverError> {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let Some(name) = set("DISPLAY") else {
            let (cause, help) = match set("WAYLAND_DISPLAY") {
                Some(_) => (
                    "this Wayland desktop has no XWayland, and LEET sees only input that goes through X",
                    "turn XWayland on, or log in to an X11 session; `leet run` needs neither",
                ),
                None => (
                    "there is no display to show the app on",
                    "run this on a desktop, or set DISPLAY",
                ),
            };
            return Err(DriverError::Failed {
                cause: cause.to_owned(),
                help: Some(help.to_owned()),
            });
        };
        let usual = || Some(format!("{}/.Xauthority", set("HOME")?));
        if let Some(authority) = set("XAUTHORITY").or_else(usual) {
            self.set("XAUTHORITY", authority);
        }
        self.set("DISPLAY", &name);
        self.display = Display { name, cookie: None };
        Ok(())
    }

    fn start_display(&mut self) -> io::Result<()> {
        let mut cookie = [0; 16];
        io::Read::read_exact(&mut File::open("/dev/urandom")?, &mut cookie)?;
        let authority = self.home.write("authority", screen::authority(&cookie))?;
        let Viewport { width, height } = self.environment.screen;
        let mut server = self.command("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-r"]);
        server.args(["-screen", "0", &format!("{width}x{height}x24"), "-auth"]).arg(&authority);
        let name = format!(":{}", self.first_line(server)?);
        self.set("DISPLAY", &name);
        self.set("XAUTHORITY", authority);
        self.display = Display { name, cookie: Some(cookie) };

        let settings = self.home.write("openbox.xml", include_str!("../assets/openbox.xml"))?;
        let mut manager = self.command("openbox");
        manager.args(["--sm-disable", "--config-file"]).arg(settings);
        self.group.spawn(manager.stdout(Stdio::null()).stderr(self.log()?)).map(drop)
    }

    /// The session bus also carries accessibility, unless the tester's display already names a bus for that.
    fn start_bus(&mut self, screen: Screen) -> Result<(), DriverError> {
        let settings =
            self.home.write("bus.conf", include_str!("../assets/bus.conf")).map_err(failure)?;
        let mut daemon = self.command("dbus-daemon");
        daemon.args(["--nofork", "--print-address", "--config-file"]).arg(settings);
        let session = self.first_line(daemon).map_err(failure)?;
        self.set("DBUS_SESSION_BUS_ADDRESS", &session);
        let answers =
            |address: &String| zbus::block_on(Builder::address(address.as_str()).build()).is_ok();
        self.bus = screen.accessibility_bus().filter(answers).unwrap_or(session.clone());
        if self.bus == session {
            screen.name_accessibility_bus(Some(&session))?;
            self.signpost = Some(Signpost(screen));
        }
        Ok(())
    }

    fn log(&self) -> io::Result<File> {
        File::options().append(true).create(true).open(self.home.path(LOG))
    }

    /// Starts a server that prints a line once it is ready.
    fn first_line(&mut self, mut server: Command) -> io::Result<String> {
        let process = self.group.spawn(server.stdout(Stdio::piped()).stderr(self.log()?))?;
        let mut line = String::new();
        process
            .stdout
            .as_mut()
            .map(|output| BufReader::new(output).read_line(&mut line))
            .transpose()?;
        match line.trim() {
            "" => Err(io::Error::other(self.last_words(&server.get_program().to_string_lossy()))),
            line => Ok(line.to_owned()),
        }
    }

    fn last_words(&self, program: &str) -> String {
        let log = fs::read_to_string(self.home.path(LOG)).unwrap_or_default();
        let said = log.lines().rfind(|line| line.contains(char::is_lowercase));
        format!(
            "{program} did not start{}",
            said.map(|line| format!("; it said: {line}")).unwrap_or_default()
        )
    }
}

fn check_programs(is_visible: bool) -> Result<(), DriverError> {
    let private = [("Xvfb", "xvfb"), ("openbox", "openbox")].into_iter().filter(|_| !is_visible);
    let programs = private.chain([("dbus-daemon", "dbus-daemon")]);
    let (missing, packages): (Vec<_>, Vec<_>) =
        programs.filter(|(program, _)| which::which(program).is_err()).unzip();
    if missing.is_empty() {
        return Ok(());
    }
    Err(DriverError::Failed {
        cause: format!("desktop apps need {}, not found on the PATH", missing.join(" and ")),
        help: Some(format!("on Debian: `sudo apt install {}`", packages.join(" "))),
    })
}
