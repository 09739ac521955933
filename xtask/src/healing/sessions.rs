//! What the tester does in each app. The gestures are the same in both versions.

mod catalog;
mod library;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::replay::Leet;
use super::session::Session;
use super::subject::Subject;
use crate::app::Name;
use crate::{Desktop, Hand};

/// A recording names its password's variable after its script.
pub fn script(name: Name) -> &'static str {
    match name {
        Name::Django => "library.leet",
        Name::Swagger => "catalog.leet",
    }
}

pub fn record(leet: &Leet, app: &Subject) -> Result<Session> {
    let (desktop, folder, script) = (Desktop::start()?, TempDir::new()?, script(app.name));
    let start = |path: &str| {
        let command = desktop.command(leet.path());
        Hand::record(&desktop, command, folder.path(), &(app.url() + path), script)
    };
    let hand = match app.name {
        Name::Django => library::work(start("/admin/")?, app.age, leet.password())?,
        Name::Swagger => catalog::work(start("/")?, app.age, leet.password())?,
    };
    let status = hand.finish()?;
    // With 1, the rules found faults in the app, which is no matter here.
    ensure!(matches!(status.code(), Some(0 | 1)), "the recorder ended with {status}");
    Session::read(&folder.path().join(script))
}
