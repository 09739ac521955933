use std::rc::Rc;

use leet_linux::{AppOptions, DesktopOptions, LinuxDriver};
use leet_model::{AppId, Driver, DriverError, Writes};
use leet_script::App;
use leet_session::Plan;

use crate::launch::{Launch, Purpose};

pub struct Desktop(Rc<leet_linux::Desktop>);

impl Desktop {
    pub fn start(launch: &Launch<'_>, plan: &Plan) -> Result<Self, DriverError> {
        if launch.writes != Writes::Allowed && !leet_linux::can_cut_network() {
            return Err(DriverError::Unguarded);
        }
        let desktop = leet_linux::Desktop::start(DesktopOptions {
            is_visible: launch.purpose != Purpose::Replay { headed: false },
            environment: (launch.purpose != Purpose::Record).then(|| plan.environment()),
            seed: plan.home(),
            variables: plan.variables(),
        });
        desktop.map(Rc::new).map(Self)
    }

    pub fn driver(
        &self,
        launch: &Launch<'_>,
        app: &App,
        id: AppId,
    ) -> Result<Box<dyn Driver>, DriverError> {
        let options = AppOptions {
            app: id,
            command: app.start.clone(),
            needs: launch.needs,
            is_offline: launch.writes != Writes::Allowed,
            timeout: launch.timing.settings().timeout,
            hang_deadline: launch.timing.hang_deadline(),
            interrupt: launch.interrupt.clone(),
        };
        Ok(Box::new(LinuxDriver::new(self.0.clone(), options)?))
    }
}

/// For `leet doctor`.
pub fn remarks(can_record: bool) -> Vec<&'static str> {
    let wayland = "! this is a Wayland desktop: apps are recorded through XWayland, and one that cannot use X11 shows no window";
    let wayland = (can_record && std::env::var_os("WAYLAND_DISPLAY").is_some()).then_some(wayland);
    let swing = match leet_linux::java_bridge() {
        Some(_) => "✓ Swing apps: Java's accessibility bridge is installed",
        None => {
            "! Swing apps will show no widgets; on Debian: `sudo apt install libatk-wrapper-java-jni`"
        }
    };
    let probes = match leet_linux::can_cut_network() {
        true => "✓ probes: desktop apps can be started with no network",
        false => {
            "! probes on desktop apps need --reset or --allow-writes, since `unshare --net` is not allowed here"
        }
    };
    wayland.into_iter().chain([swing, probes]).collect()
}
