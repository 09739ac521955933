//! Picks the driver for each of a script's apps.

use std::sync::Arc;

use leet_model::{AppId, Command, Driver, DriverError, Interrupt, Needs, Writes};
use leet_script::AppKind;
use leet_session::{Apps, Halt, Plan};
use leet_web::{Grid, Mode, Spare, WebDriver, WebOptions};

use crate::desktop::Desktop;
use crate::options::Timing;
use crate::shell;
use crate::suite::for_job;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Record,
    /// A replay that a hand then takes over.
    Resume,
    Replay {
        headed: bool,
    },
}

/// Starts a user's own driver, for the text of an `app desktop` line.
pub type OwnDriver = Arc<dyn Fn(&str) -> Result<Box<dyn Driver>, DriverError> + Send + Sync>;

pub struct Launch<'a> {
    pub purpose: Purpose,
    pub needs: Needs,
    pub writes: Writes,
    pub heals: bool,
    /// If given, no tab leaves for any other.
    pub origins: Option<Vec<String>>,
    pub driver: Option<&'a OwnDriver>,
    pub grid: Option<&'a Grid>,
    pub spare: Spare,
    pub reset: Option<&'a str>,
    pub timing: &'a Timing,
    pub interrupt: &'a Interrupt,
}

impl<'a> Launch<'a> {
    pub fn new(purpose: Purpose, timing: &'a Timing, interrupt: &'a Interrupt) -> Self {
        Self {
            purpose,
            needs: Needs::empty(),
            writes: Writes::Allowed,
            heals: true,
            origins: None,
            driver: None,
            grid: None,
            spare: Spare::default(),
            reset: None,
            timing,
            interrupt,
        }
    }

    /// Puts the apps' data back while their drivers start. An app itself starts with its first step.
    pub fn start(&self, plan: &Plan) -> Result<Apps, Halt> {
        let interrupt = self.interrupt;
        std::thread::scope(|scope| {
            let resetting = self.reset.map(|command| {
                scope
                    .spawn(move || shell::run("--reset", &for_job(command, 0), interrupt).map(drop))
            });
            let apps = self.drivers(plan);
            resetting.map_or(Ok(()), |thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })?;
            Ok(apps?)
        })
    }

    pub fn start_with(self, plan: &Plan, more: Needs) -> Result<Box<dyn Driver>, Halt> {
        Ok(Box::new(Self { needs: self.needs | more, ..self }.start(plan)?))
    }

    fn drivers(&self, plan: &Plan) -> Result<Apps, DriverError> {
        let has_desktop =
            self.driver.is_none() && plan.apps().any(|app| app.kind == AppKind::Desktop);
        let desktop = has_desktop.then(|| Desktop::start(self, plan)).transpose()?;
        let mut apps = Apps::default();
        for (app, id) in plan.apps().zip((0..).map(AppId)) {
            match (app.kind, &plan.base, &desktop) {
                (AppKind::Web, Some(base), _) => {
                    apps.add(Box::new(self.browser(plan, id)?), Command::Open(base.without_login()))
                }
                (AppKind::Desktop, ..) if let Some(start) = self.driver => {
                    if self.writes != Writes::Allowed {
                        return Err(DriverError::Unguarded);
                    }
                    apps.add(start(&app.start)?, Command::Raise);
                }
                (AppKind::Desktop, _, Some(desktop)) => {
                    apps.add(desktop.driver(self, app, id)?, Command::Raise);
                }
                _ => {}
            }
        }
        Ok(apps)
    }

    pub fn browser(&self, plan: &Plan, app: AppId) -> Result<WebDriver, DriverError> {
        WebDriver::launch(WebOptions {
            app,
            mode: match self.purpose {
                Purpose::Record => Mode::Record,
                Purpose::Resume => Mode::Resume(plan.environment()),
                Purpose::Replay { headed } => {
                    Mode::Replay { environment: plan.environment(), headed }
                }
            },
            device: plan.device(),
            access: plan.access(),
            needs: self.needs | plan.needs(),
            writes: self.writes.clone(),
            origins: self.origins.clone(),
            may_limit_writes: plan.has_map() && self.heals,
            hang_deadline: self.timing.hang_deadline(),
            interrupt: self.interrupt.clone(),
            grid: self.grid.cloned(),
            spare: self.spare.clone(),
        })
    }
}
