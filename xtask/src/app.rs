//! `cargo xtask app`: real applications to record and replay against.

mod components;
pub(crate) mod django;
mod editor;
mod grid;
pub mod npm;
mod swagger;
pub mod venv;

use std::path::Path;
use std::{env, thread};

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};

use crate::paths;
pub use components::Components;
pub use django::Django;
pub(crate) use editor::Editor;
pub use grid::{Grid, free_port};
pub use swagger::Swagger;
pub(crate) use swagger::media_type;

#[derive(Args)]
pub struct Options {
    name: Name,
    /// Take the old version, on which the sessions in `examples/upgrade` were recorded
    #[arg(long)]
    old: bool,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8000, conflicts_with_all = ["reset", "dump"])]
    port: u16,
    /// Put the data back as it was seeded; the server may be running
    #[arg(long, conflicts_with = "dump")]
    reset: bool,
    /// Print the data in a form that is the same whenever the same things were done
    #[arg(long)]
    dump: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Name {
    /// Django admin 5.2 or 2.2, managing a small library
    Django,
    /// Swagger UI 5.17 or 3.52, on a small library's API
    Swagger,
}

pub fn run(options: &Options) -> Result<()> {
    match options.name {
        Name::Django if options.old => run_django(Django::OLD, options),
        Name::Django => run_django(Django::CURRENT, options),
        Name::Swagger if options.old => serve_swagger(Swagger::OLD, options),
        Name::Swagger => serve_swagger(Swagger::CURRENT, options),
    }
}

fn serve_swagger(version: &str, options: &Options) -> Result<()> {
    ensure!(!options.reset && !options.dump, "Swagger UI's API keeps no data");
    let app = Swagger::start(version, options.port, None)?;
    println!("Swagger UI {version} is at {}/ until Ctrl-C.", app.url());
    println!("Its API takes any name and password.");
    loop {
        thread::park();
    }
}

fn run_django(version: &str, options: &Options) -> Result<()> {
    let data_dir = paths::installed_apps().join(format!("django-{version}-data"));
    if options.reset {
        django::Site::install(version, &data_dir)?.reset()
    } else if options.dump {
        print!("{}", django::Site::install(version, &data_dir)?.dump()?);
        Ok(())
    } else {
        serve_django(version, &data_dir, options.port)
    }
}

fn serve_django(version: &str, data_dir: &Path, port: u16) -> Result<()> {
    let variable = Django::PASSWORD_VARIABLE;
    let given = env::var(variable).ok().filter(|password| !password.is_empty());
    let password = given.clone().map_or_else(random_password, Ok)?;
    let app = Django::start_version(version, data_dir, Some(port), &password, None)?;

    println!("Django {version} is at {}/admin/ until Ctrl-C.", app.url());
    println!("Log in as {}, with the password in {variable}.", Django::USER);
    if given.is_none() {
        println!("\n  export {variable}={password}\n");
    }
    println!("To reset its data: {}", app.reset_command());
    app.wait()
}

pub(crate) fn random_password() -> Result<String> {
    let bits = getrandom::u64().map_err(|error| anyhow!("cannot make a password: {error}"))?;
    Ok(format!("{bits:016x}"))
}
