use leet_model::{AppId, Driver, DriverError};
use leet_script::App;
use leet_session::Plan;

use crate::launch::Launch;

pub enum Desktop {}

impl Desktop {
    pub fn start(_: &Launch<'_>, _: &Plan) -> Result<Self, DriverError> {
        let help = Some(
            "on this system it drives web apps; desktop apps need Linux or Windows".to_owned(),
        );
        Err(DriverError::Failed {
            cause: format!("LEET has no driver for desktop apps on {}", std::env::consts::OS),
            help,
        })
    }

    pub fn driver(
        &self,
        _: &Launch<'_>,
        _: &App,
        _: AppId,
    ) -> Result<Box<dyn Driver>, DriverError> {
        match *self {}
    }
}

/// For `leet doctor`.
pub fn remarks(_can_record: bool) -> Vec<&'static str> {
    Vec::new()
}
