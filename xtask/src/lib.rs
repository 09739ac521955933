//! Development commands, and what integration tests share with them: real applications, a private
//! desktop, and a hand to work on it.

pub mod app;
pub mod bench;
mod command;
mod desktop;
mod hand;
pub mod healing;
pub mod limits;
mod paths;
mod release;
pub mod relocation;
pub mod study;
pub mod suite;
pub mod trial;

pub use app::{Components, Django, Grid, Swagger};
pub use desktop::Desktop;
pub use hand::{Hand, wait_for};
