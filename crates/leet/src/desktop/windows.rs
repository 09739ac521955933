use leet_model::{AppId, Driver, DriverError, Writes};
use leet_script::App;
use leet_session::Plan;
use leet_windows::{AppOptions, WindowsDriver};

use crate::launch::Launch;

/// The user's own, since Windows gives real input to no other.
pub struct Desktop {
    variables: Vec<(String, String)>,
}

impl Desktop {
    pub fn start(launch: &Launch<'_>, plan: &Plan) -> Result<Self, DriverError> {
        if launch.writes != Writes::Allowed {
            return Err(DriverError::Unguarded);
        }
        if plan.home().is_some() {
            let help = Some("remove `home`, and put the app's data back with --reset".to_owned());
            return Err(DriverError::Failed {
                cause: "a Windows app cannot be given a private home".to_owned(),
                help,
            });
        }
        Ok(Self { variables: plan.variables() })
    }

    pub fn driver(
        &self,
        launch: &Launch<'_>,
        app: &App,
        id: AppId,
    ) -> Result<Box<dyn Driver>, DriverError> {
        Ok(Box::new(WindowsDriver::new(AppOptions {
            app: id,
            command: app.start.clone(),
            variables: self.variables.clone(),
            timeout: launch.timing.settings().timeout,
            hang_deadline: launch.timing.hang_deadline(),
            interrupt: launch.interrupt.clone(),
        })?))
    }
}

/// For `leet doctor`.
pub fn remarks(_can_record: bool) -> Vec<&'static str> {
    vec![
        "! the Windows driver is experimental; a replay takes your mouse and keyboard, and probes need --reset or --allow-writes",
    ]
}
