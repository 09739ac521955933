//! What a command says, and how it exits.

use std::io::Write;
use std::process::ExitCode;

use anstream::{stderr, stdout};
use leet_run::{Blame, Problem};

pub const INTERRUPTED: u8 = 130;

pub fn exit_code(blame: Option<Blame>) -> ExitCode {
    ExitCode::from(blame.map_or(0, |blame| blame as u8))
}

/// A terminal that has gone away, as at the end of a pipe, is no reason to stop a session.
pub fn say(text: &str) {
    let _ = writeln!(stdout(), "{text}");
}

pub fn complain(problem: &Problem) {
    let _ = writeln!(stderr(), "{}", leet_report::problem(problem));
}
