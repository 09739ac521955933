//! The words that all of LEET shares: widget, snapshot, delta, target, step, finding and driver.
//!
//! Nothing here does I/O or knows a platform.

mod chord;
mod driver;
mod event;
mod finding;
mod input;
mod outline;
mod place;
mod rect;
mod role;
mod snapshot;
mod step;
mod target;
mod text;
mod widget;
mod write;

pub use chord::{Chord, ChordError, Key, Modifiers, NamedKey};
pub use driver::{
    Audit, Command, Driver, DriverError, Environment, Interrupt, Needs, Observation, Obstacle,
    Patience, Settled, Viewport, Writes,
};
pub use event::{ConsoleLevel, Event, Reply, Request, RequestKind};
pub use finding::{Finding, RuleInfo, Severity, Tally, WidgetSummary};
pub use input::{Input, Point};
pub use place::Place;
pub use rect::Rect;
pub use role::Role;
pub use snapshot::{Changes, Delta, Snapshot, Widget};
pub use step::{Act, Action, Answer, Expectation, Property, StateWord, Step, Value};
pub use target::{Target, TextPattern};
pub use text::{Quoted, collapse, nearest_word, shorten};
pub use widget::{
    AppId, Handle, Patterns, SECRET_NAME, States, TextRun, WidgetData, attribute, is_secret_name,
};
pub use write::Write;
