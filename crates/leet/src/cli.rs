//! The `leet` command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use leet_model::Interrupt;
use signal_hook::consts::{self, TERM_SIGNALS};

use crate::options::{Cli, Command};
use crate::{commands, config, console};

/// Does what the arguments of this process say.
pub fn command_line() -> ExitCode {
    let cli = Cli::parse();
    let interrupt = Interrupt::default();
    #[cfg(unix)]
    let closing = consts::SIGHUP;
    #[cfg(windows)]
    let closing = consts::SIGBREAK;
    for &signal in TERM_SIGNALS.iter().chain([&closing]) {
        // Without a handler the signal would end LEET all the same, only less tidily.
        let _ = signal_hook::flag::register(signal, interrupt.0.clone());
    }
    let result = config::apply(cli.command).and_then(|command| execute(&command, &interrupt));
    result.unwrap_or_else(|problem| {
        console::complain(&problem);
        console::exit_code(Some(problem.blame))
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
        Command::Fmt(options) => commands::fmt::fmt(options),
        Command::Import(options) => commands::import::import(options),
        Command::Export(options) => commands::export::export(options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "leet", &mut script);
            console::say(&String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
        Command::Init => commands::init::init(),
        Command::Doctor => commands::doctor::doctor(interrupt),
    }
}
