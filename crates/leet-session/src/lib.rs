//! The step loop, and the two things that drive it: a script, and a hand that is being recorded.

mod address;
mod record;
mod redact;
mod replay;
mod session;
mod widgets;

pub use address::Base;
pub use record::{Draft, record};
pub use replay::{Plan, replay};
pub use session::{Halt, Session, Settings};
