//! The options that stand for the settings of a script.

use std::path::{Path, PathBuf};

use clap::Args;
use leet_model::{Device, Value};
use leet_script::{App, AppKind, Item};

#[derive(Args)]
pub struct DesktopApps {
    /// The shell command that starts a desktop app; repeat it for several
    #[arg(long = "app", value_name = "COMMAND")]
    pub apps: Vec<String>,
    /// A folder whose content the apps' private home starts with
    #[arg(long, value_name = "DIR", requires = "apps")]
    pub home: Option<PathBuf>,
    /// Set a variable for the apps; with no value, pass on your own as a secret
    #[arg(long, value_name = "NAME[=VALUE]", requires = "apps")]
    pub env: Vec<String>,
}

impl DesktopApps {
    /// As the lines of a script in this folder.
    pub fn settings(&self, folder: &Path) -> Vec<Item> {
        let mut apps = Vec::<App>::new();
        for command in &self.apps {
            let mut app = App { kind: AppKind::Desktop, start: command.clone(), given_name: None };
            let is_taken = apps.iter().any(|other| other.name() == app.name());
            app.given_name = is_taken.then(|| format!("{} {}", app.name(), apps.len() + 1));
            apps.push(app);
        }
        let home = self.home.iter().map(|home| {
            let [from, to] =
                [&folder.join("."), home].map(|path| std::path::absolute(path).unwrap_or_default());
            let way = pathdiff::diff_paths(&to, from).filter(|_| home.is_relative());
            Item::Home(
                way.map_or(to, |way| Path::new(".").join(way).components().collect())
                    .to_string_lossy()
                    .into_owned(),
            )
        });
        let variables = self.env.iter().map(|setting| match setting.split_once('=') {
            Some((name, value)) => Item::Env(name.to_owned(), Value::Text(value.to_owned())),
            None => Item::Env(setting.clone(), Value::Variable(setting.clone())),
        });
        apps.into_iter().map(Item::App).chain(home).chain(variables).collect()
    }
}

#[derive(Args)]
pub struct WebApp {
    /// Pose as a phone or tablet, with the mouse as a finger
    #[arg(long, value_name = "NAME", value_parser = device, requires = "start", conflicts_with = "from")]
    pub device: Option<Device>,
    /// Send a header to the app, with its value from this environment variable
    #[arg(long, value_name = "NAME=VARIABLE", value_parser = header, requires = "start", conflicts_with = "from")]
    pub header: Vec<Item>,
    /// Start with a login that a script has saved
    #[arg(long, value_name = "NAME", requires = "start", conflicts_with = "from")]
    pub login: Option<String>,
}

impl WebApp {
    pub fn settings(&self) -> impl Iterator<Item = Item> {
        let device = self.device.map(Item::Device);
        device.into_iter().chain(self.header.clone()).chain(self.login.clone().map(Item::Login))
    }
}

fn device(name: &str) -> Result<Device, String> {
    Device::named(name)
        .ok_or_else(|| format!("there are {}", Device::ALL.map(|each| each.name).join(", ")))
}

fn header(text: &str) -> Result<Item, &'static str> {
    let parts = text.split_once('=').filter(|(_, variable)| Value::is_secret(variable));
    let (name, variable) = parts.ok_or("write it like Authorization=SHOP_TOKEN")?;
    Ok(Item::Header(name.to_owned(), Value::Variable(variable.to_owned())))
}
