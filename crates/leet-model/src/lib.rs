//! The words that all of LEET shares: widget, snapshot, delta, target, step, finding and driver.
//!
//! Nothing here does I/O or knows a platform.

mod action;
mod chord;
mod command;
mod coverage;
mod driver;
mod environment;
mod event;
mod finding;
mod gesture;
mod grid;
mod input;
mod outline;
mod place;
mod reading;
mod rect;
mod remarks;
mod role;
mod snapshot;
mod step;
mod target;
mod text;
mod view;
mod widget;
mod write;

pub use action::{Action, Shape, Wanted};
pub use chord::{Chord, ChordError, Key, Modifiers, NamedKey};
pub use command::{Command, Goal, Obstacle};
pub use coverage::{Atlas, Code, Control, Counts, FileCoverage, Screen};
pub use driver::{
    Audit, Driver, DriverError, Interrupt, Needs, Observation, Patience, Selected, Settled, Writes,
};
pub use environment::{Access, Cookie, Device, Environment, Login, Viewport};
pub use event::{ConsoleLevel, Event, Reply, Request, RequestKind};
pub use finding::{Finding, RuleInfo, Severity, Tally, WidgetSummary};
pub use gesture::{Aim, Button, Destination, Manner, NOTCH, Offset, Side};
pub use input::{Input, Release, Spot};
pub use place::Place;
pub use reading::Reading;
pub use rect::Rect;
pub use role::Role;
pub use snapshot::{Changes, Delta, Snapshot, Widget};
pub use step::{Act, Answer, Expectation, Property, Remember, StateWord, Step, Value};
pub use target::{Target, TextPattern};
pub use text::{Quoted, collapse, nearest_word, shorten, without_query};
pub use view::{Picture, Pixels, View};
pub use widget::{
    AppId, Handle, Patterns, SECRET_NAME, States, TextRun, WidgetData, attribute, is_secret_name,
};
pub use write::Write;
