//! The step loop, and what drives it: a script, a hand that is being recorded, probes, or a saved run.

mod address;
mod apps;
mod attend;
mod coverage;
mod explore;
mod files;
mod guide;
mod halt;
mod login;
mod oracle;
mod probe;
mod recheck;
mod record;
mod redact;
mod replay;
mod repro;
mod screenshot;
mod scrub;
mod session;
mod survey;
mod widgets;

pub use address::Base;
pub use apps::Apps;
pub use attend::{News, Panel, Subject, Wish};
pub use explore::{Exploring, explore};
pub use files::{Staged, map_path, read_script};
pub use halt::{Halt, fault_problem};
pub use oracle::Oracle;
pub use probe::{Probing, probe};
pub use recheck::recheck;
pub use record::{Draft, Start, record};
pub use replay::{Plan, go_on, parse_script, program, replay};
pub use scrub::scrub;
pub use session::{Session, Settings};
