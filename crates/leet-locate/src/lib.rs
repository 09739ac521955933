//! From a target to its widget and back, and finding a widget again after the interface has changed.

mod atlas;
mod closest;
mod describe;
mod effect;
mod find;
mod fingerprint;
mod generated;
mod heal;
mod identity;
mod look_alikes;
mod map;
pub mod matcher;
mod near;
mod refusal;
mod vocabulary;
mod words;

pub use atlas::{Mapper, destination, page_of};
pub use closest::{Candidate, closest};
pub use effect::Effect;
pub use find::{Finder, Miss, label, option_label};
pub use fingerprint::Fingerprint;
pub use generated::{looks_generated, stable_address, without_generated};
pub use heal::{Healed, Lost};
pub use identity::Identities;
pub use map::{MapEntry, MapError, ObjectMap};
pub use refusal::{Known, Refusal};
