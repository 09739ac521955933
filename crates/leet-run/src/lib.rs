//! The saved run: a folder with a versioned log of all that one command saw, and the results it adds up to.

mod entry;
mod folder;
mod problem;
mod results;

pub use entry::{Entry, FORMAT, Heal, Log, ProbeResult, StepOutcome, StepResult, Undecided};
pub use folder::{LOG_FILE, ReadError, RunWriter, read};
pub use problem::{Blame, Problem};
pub use results::{Outcome, Results, RuleResult, SeenFinding, SessionResult, UndecidedProbe};
