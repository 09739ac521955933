//! Either app, in either version, running with fresh data.

use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use crate::app::Name;
use crate::{Django, Swagger};

#[derive(Clone, Copy)]
pub enum Age {
    Old,
    New,
}

impl Age {
    pub fn pick<T>(self, old: T, new: T) -> T {
        match self {
            Self::Old => old,
            Self::New => new,
        }
    }
}

pub struct Subject {
    pub name: Name,
    pub age: Age,
    server: Server,
}

enum Server {
    Django { app: Django, _data: TempDir },
    Swagger(Swagger),
}

pub fn title(name: Name, age: Age) -> String {
    match name {
        Name::Django => format!("Django admin {}", age.pick(Django::OLD, Django::CURRENT)),
        Name::Swagger => format!("Swagger UI {}", age.pick(Swagger::OLD, Swagger::CURRENT)),
    }
}

impl Subject {
    pub fn start(
        name: Name,
        age: Age,
        port: u16,
        password: &str,
        injected: Option<&Path>,
    ) -> Result<Self> {
        let server = match name {
            Name::Django => {
                let (version, data) = (age.pick(Django::OLD, Django::CURRENT), TempDir::new()?);
                let app =
                    Django::start_version(version, data.path(), Some(port), password, injected)?;
                Server::Django { app, _data: data }
            }
            Name::Swagger => {
                let version = age.pick(Swagger::OLD, Swagger::CURRENT);
                Server::Swagger(Swagger::start(version, port, injected)?)
            }
        };
        Ok(Self { name, age, server })
    }

    pub fn url(&self) -> String {
        match &self.server {
            Server::Django { app, .. } => app.url(),
            Server::Swagger(app) => app.url(),
        }
    }

    pub fn reset(&self) -> Result<()> {
        match &self.server {
            Server::Django { app, .. } => app.reset()?,
            Server::Swagger(app) => app.reset(),
        }
        Ok(())
    }

    /// What has been done to the app: Django's database, or the calls to Swagger UI's API.
    pub fn dump(&self) -> Result<String> {
        match &self.server {
            Server::Django { app, .. } => app.dump(),
            Server::Swagger(app) => Ok(app.dump()),
        }
    }
}
