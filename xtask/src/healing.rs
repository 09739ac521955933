//! `cargo xtask healing`: what object maps and healing do for recordings on real apps.

mod mutation;
mod renames;
mod replay;
mod session;
mod sessions;
mod subject;
mod upgrade;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use self::mutation::Change;
use self::replay::Leet;
use self::session::Session;
use self::subject::{Age, Subject};
use crate::app::{self, Name};
use crate::{paths, release};

#[derive(Args)]
pub struct Options {
    /// Try only this app
    #[arg(long)]
    app: Option<Name>,
    /// Run only this part
    #[arg(long)]
    part: Option<Part>,
    /// Make only these changes to the elements
    #[arg(long, value_delimiter = ',')]
    change: Vec<Change>,
    /// Change only the elements of the steps on these lines
    #[arg(long, value_delimiter = ',')]
    line: Vec<usize>,
    /// Take the sessions in `examples/upgrade`, in place of recording them on the old versions
    #[arg(long, conflicts_with_all = ["port", "keep"])]
    examples: bool,
    /// The port for the recording, which the script will name; 0 takes any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Use this executable, and build none
    #[arg(long, value_name = "FILE")]
    leet: Option<PathBuf>,
    /// Copy the recorded scripts and their maps here
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Replay on the new version what was recorded on the old
    Upgrade,
    /// Remove, rename, move and retype the element of each step in turn
    Mutation,
}

pub fn run(options: &Options) -> Result<()> {
    let leet = Leet::copy(
        &options.leet.clone().map_or_else(release::build, Ok)?,
        app::random_password()?,
    )?;
    let is_wanted = |part| options.part.is_none_or(|only| only == part);
    let mut wrong = 0;
    for &name in options.app.as_ref().map_or(Name::value_variants(), std::slice::from_ref) {
        let (session, data) = old_session(&leet, name, options)?;
        if is_wanted(Part::Upgrade) {
            wrong += upgrade::run(&leet, name, &session, &data)?;
        }
        if is_wanted(Part::Mutation) {
            wrong += mutation::run(&leet, name, &session, &options.change, &options.line)?;
        }
    }
    ensure!(wrong == 0, "{wrong} results were wrong");
    Ok(())
}

/// The session on the old version, and the data that it leaves there.
fn old_session(leet: &Leet, name: Name, options: &Options) -> Result<(Session, String)> {
    let script = Path::new(sessions::script(name));
    let app = Subject::start(name, Age::Old, options.port, leet.password(), None)?;
    let session = if options.examples {
        let session = Session::read(&paths::root().join("examples/upgrade").join(script))?;
        leet.run(&session, &app, &[])?;
        session
    } else {
        sessions::record(leet, &app)?
    };
    if let Some(keep) = &options.keep {
        session.write(&keep.join(script))?;
    }
    Ok((session, app.dump()?))
}
