//! Takes a login out of the browser, and puts one in.

use leet_model::{DriverError, Login};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::guard::origin_of;
use crate::page::{self, modules};

#[derive(Deserialize)]
struct Stored {
    local: Vec<(String, String)>,
    session: Vec<(String, String)>,
}

impl WebDriver {
    pub(crate) fn read_login(&mut self) -> Result<Login, DriverError> {
        let mut all: Value = self.call_browser("Storage.getCookies", self.in_context(json!({})))?;
        let cookies = serde_json::from_value(all["cookies"].take());
        let cookies =
            cookies.map_err(|_| DriverError::failed("the browser's cookies are not understood"))?;
        let Stored { local, session } = self.ask_surely("readStorage", &[])?;
        Ok(Login { cookies, local, session })
    }

    pub(crate) fn restore_login(&mut self) -> Result<(), DriverError> {
        let Some(Login { cookies, local, session }) = self.options.access.login.take() else {
            return Ok(());
        };
        self.call_browser::<Value>(
            "Storage.setCookies",
            self.in_context(json!({ "cookies": cookies })),
        )?;
        let login =
            json!({ "origin": self.options.access.origin, "local": local, "session": session });
        let source = page::link(modules!["login"], &json!({ "login": login }));
        let script = json!({ "source": source, "worldName": page::WORLD });
        self.login_script = Some(self.call("Page.addScriptToEvaluateOnNewDocument", script)?);
        Ok(())
    }

    /// Once the app has had the storage, what it does with that must last.
    pub(crate) fn end_restoring(&mut self, session: &str, shown: &str) {
        let is_apps = origin_of(shown).is_some_and(|origin| origin == self.options.access.origin);
        if let Some(script) = self.login_script.take_if(|_| is_apps) {
            self.connection.send(Some(session), "Page.removeScriptToEvaluateOnNewDocument", script);
        }
    }
}
