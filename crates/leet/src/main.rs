//! The `leet` command.

mod baseline;
mod commands;
mod config;
mod coverage;
mod launch;
mod options;
mod output;
mod panel;
mod reports;
mod rule_base;
mod runner;
mod saved;
mod scripts;
mod server;
mod shell;
mod shop;
mod trial;

use std::process::ExitCode;

use clap::Parser;
use leet_model::Interrupt;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::options::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let interrupt = Interrupt::default();
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        // Without a handler the signal would end LEET all the same, only less tidily.
        let _ = signal_hook::flag::register(signal, interrupt.0.clone());
    }
    let result = config::apply(cli.command).and_then(|command| execute(&command, &interrupt));
    result.unwrap_or_else(|problem| {
        output::complain(&problem);
        output::exit_code(Some(problem.blame))
    })
}

fn execute(command: &Command, interrupt: &Interrupt) -> Result<ExitCode, leet_run::Problem> {
    match command {
        Command::Demo(options) => commands::demo::demo(options, interrupt),
        Command::Record(options) => commands::record::record(options, interrupt),
        Command::Run(options) => commands::run::run(options, interrupt),
        Command::Repair(options) => commands::repair::repair(options, interrupt),
        Command::Explore(options) => commands::explore::explore(options, interrupt),
        Command::Shrink(options) => commands::explore::shrink(options, interrupt),
        Command::Inspect(options) => commands::inspect::inspect(options, interrupt),
        Command::Check(options) => commands::check::check(options),
        Command::Report(options) => commands::report::report(options),
        Command::Rules(options) => commands::rules::rules(options, interrupt),
        Command::Init => commands::init::init(),
        Command::Doctor => commands::doctor::doctor(interrupt),
    }
}
