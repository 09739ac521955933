//! The saved run: a folder with a versioned log of all that one command saw, and the results it adds up to.

mod album;
mod edit;
mod entry;
mod folder;
mod problem;
mod results;

pub use album::{Album, screenshot_path};
pub use edit::Edit;
pub use entry::{
    Attempt, Entry, Exploration, FORMAT, Fixed, Heal, Log, Note, ProbeResult, Screenshot, Shard,
    StepOutcome, StepResult, Suite, Undecided,
};
pub use folder::{LOG_FILE, ReadError, RunWriter, read};
pub use problem::{Blame, Problem};
pub use results::{Outcome, Results, RuleResult, SeenFinding, SessionResult, UndecidedProbe};
