//! The size, device, locale and time zone that pages run under.

use leet_model::{Device, DriverError, Environment, Viewport};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::WebDriver;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Surroundings {
    inner: [u32; 2],
    outer: [u32; 2],
    screen: [u32; 2],
    locale: String,
    time_zone: String,
}

/// Each setting's name, with the command and the parameter that carry it.
fn overrides(environment: &Environment) -> [(&'static str, &'static str, &'static str, String); 2] {
    [
        ("locale", "Emulation.setLocaleOverride", "locale", environment.locale.clone()),
        ("time zone", "Emulation.setTimezoneOverride", "timezoneId", environment.time_zone.clone()),
    ]
}

fn user_agent(Device { system, .. }: Device) -> Value {
    let is_android = system.contains("Android");
    let browser = match is_android {
        true => "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
        false => "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1",
    };
    json!({ "userAgent": format!("Mozilla/5.0 ({system}) {browser}") })
}

impl WebDriver {
    /// For a tab, or a frame in a process of its own.
    pub(crate) fn emulate(&mut self, session: &str) {
        let mut commands = Vec::new();
        if let Some(environment) = self.options.mode.environment() {
            commands.extend(
                overrides(environment)
                    .map(|(_, method, key, value)| (method, json!({ key: value }))),
            );
            commands.push(("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
        }
        if let Some(device) = self.options.device {
            commands.push(("Emulation.setUserAgentOverride", user_agent(device)));
            commands.push((
                "Emulation.setTouchEmulationEnabled",
                json!({ "enabled": true, "maxTouchPoints": 5 }),
            ));
        }
        for (method, params) in commands {
            self.connection.send(Some(session), method, params);
        }
    }

    /// Gives a tab its size, unless a tester's own window does.
    pub(crate) fn size_tab(&mut self, tab: usize) {
        let (tab, device) = (&self.tabs.all[tab], self.options.device);
        let is_pinned = self.options.mode.environment().is_some() || device.is_some();
        let size = tab.own_size.filter(|_| device.is_none()).or(self.tabs.viewport);
        if let Some(Viewport { width, height }) = size.filter(|_| is_pinned) {
            // Chromium at times divides the place of a mouse that is a finger by an emulated scale.
            let is_replay = matches!(self.options.mode, crate::Mode::Replay { .. });
            let scale = device.filter(|_| is_replay).map_or(0.0, |device| device.scale);
            let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": device.is_some() });
            self.connection.send(Some(&tab.session), "Emulation.setDeviceMetricsOverride", metrics);
        }
    }

    pub(crate) fn check_settings(&mut self) -> Result<(), DriverError> {
        for (setting, method, key, value) in
            self.options.mode.environment().map(overrides).into_iter().flatten()
        {
            let call = self.request(method, json!({ key: value }));
            if self.reply(call)?.is_some_and(|reply| reply.error.is_some()) {
                return Err(DriverError::UnknownSetting { setting, value });
            }
        }
        Ok(())
    }

    /// Tabs share their window's size, and a pop-up has its own.
    pub(crate) fn resize(&mut self, size: Viewport) -> Result<(), DriverError> {
        match &mut self.tabs.front_mut().own_size {
            Some(own) => *own = size,
            None => self.tabs.viewport = Some(size),
        }
        (0..self.tabs.all.len()).for_each(|tab| self.size_tab(tab));
        self.fit_window(size)
    }

    /// Gives a visible window this much room for the page, as far as the screen allows.
    pub(crate) fn fit_window(&mut self, wanted: Viewport) -> Result<(), DriverError> {
        if !self.options.mode.is_visible() {
            return Ok(());
        }
        // While a size is emulated, the page cannot tell the window's own.
        self.call::<Value>("Emulation.clearDeviceMetricsOverride", json!({}))?;
        let now = self.steady_surroundings()?;
        let side = |axis: usize, wanted: u32| {
            (wanted + now.outer[axis].saturating_sub(now.inner[axis])).min(now.screen[axis])
        };
        let bounds = json!({ "left": 0, "top": 0, "width": side(0, wanted.width), "height": side(1, wanted.height) });
        let window: Value = self.call("Browser.getWindowForTarget", json!({}))?;
        let call = self.request(
            "Browser.setWindowBounds",
            json!({ "windowId": window["windowId"], "bounds": bounds }),
        );
        self.size_tab(self.tabs.front_index());
        // A window manager may refuse, and then the size is what it is.
        self.reply(call).map(drop)
    }

    /// A window takes a new size over several frames.
    fn steady_surroundings(&mut self) -> Result<Surroundings, DriverError> {
        let mut readings = Vec::<Surroundings>::new();
        while readings.len() < 60
            && readings.iter().rev().take_while(|each| Some(*each) == readings.last()).count() < 8
        {
            self.ask::<()>("nextFrame", &[])?;
            readings.push(self.ask_surely("surroundings", &[])?);
        }
        self.ask_surely("surroundings", &[])
    }

    /// The tester's own, for a recording to write down.
    pub(crate) fn pin_surroundings(&mut self) -> Result<Environment, DriverError> {
        if self.tabs.viewport.is_none() {
            self.fit_window(Environment::default().viewport)?;
        }
        let Surroundings { inner: [width, height], locale, time_zone, .. } =
            self.steady_surroundings()?;
        let viewport = *self.tabs.viewport.get_or_insert(Viewport { width, height });
        Ok(Environment { viewport, locale, time_zone, ..Environment::default() })
    }
}
