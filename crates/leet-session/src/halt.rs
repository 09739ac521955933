use leet_model::DriverError;
use leet_rules::Fault;
use leet_run::{Blame, Problem};

/// Why a session ends before its last step.
#[derive(Debug)]
pub enum Halt {
    Problem(Problem),
    /// A fatal finding, which is already in the log.
    Fatal,
    Driver(DriverError),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Problem(fault_problem(fault))
    }
}

/// A mistake in a rule is the user's input.
pub fn fault_problem(Fault { message, place, help }: Fault) -> Problem {
    Problem { place, help, ..Problem::new(Blame::Input, message) }
}

impl From<DriverError> for Halt {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl Halt {
    /// What to tell the user, if a finding or the user's own interrupt does not already say it.
    pub fn into_problem(self) -> Option<Problem> {
        let error = match self {
            Self::Problem(problem) => return Some(problem),
            Self::Fatal | Self::Driver(DriverError::Interrupted) => return None,
            Self::Driver(error) => error,
        };
        let (blame, help) = match &error {
            DriverError::Stopped => (Blame::App, None),
            DriverError::UnexpectedDialog(_) => (
                Blame::Script,
                Some(
                    "it was dismissed; to answer it, put `accept` or `dismiss` and its text on the line below this step",
                ),
            ),
            DriverError::UnknownSetting { .. } => (
                Blame::Input,
                Some(r#"write them like locale "en-GB" and timezone "Europe/London""#),
            ),
            DriverError::Unreachable { .. } => {
                (Blame::Surroundings, Some("start the app, or check its address"))
            }
            DriverError::Failed { help, .. } => (Blame::Surroundings, help.as_deref()),
            DriverError::Closed
            | DriverError::Interrupted
            | DriverError::WriteStopped(_)
            | DriverError::Unguarded => (Blame::Surroundings, None),
        };
        Some(Problem { help: help.map(str::to_owned), ..Problem::new(blame, error.to_string()) })
    }
}
