use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::{
    Answer, Code, Command, Counts, Delta, Environment, Event, Handle, Input, Login, Obstacle,
    Snapshot, View, Write,
};

/// The only code that knows a platform. Dropping a driver ends its app and removes what it made.
///
/// Whatever a driver learns during any call joins one ordered stream, read with [`Driver::take`].
pub trait Driver {
    /// Sends real input. An obstacle means that the app got none of it, so trying again is safe.
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError>;

    /// Waits until what the last command or input started has ended, then reports what changed.
    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError>;

    /// Waits at most this long for something to join the stream.
    fn listen(&mut self, longest: Duration) -> Result<(), DriverError>;

    fn take(&mut self) -> Vec<Observation>;

    /// The conditions that the app runs under, for a recording to pin.
    fn environment(&mut self) -> Result<Environment, DriverError> {
        Ok(Environment::default())
    }

    /// A capability: until it is called with `None`, stops each write that none of these stands
    /// for, which ends the wait under way with [`DriverError::WriteStopped`].
    fn limit_writes(&mut self, _allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        Ok(())
    }

    /// A capability: looks for a text in the rows that a huge table has not brought into the tree, and
    /// brings in the first that shows it. Returns false if the time ran out first.
    fn seek(&mut self, _text: &str, _longest: Duration) -> Result<bool, DriverError> {
        Ok(true)
    }

    /// A capability: the widgets that a selector of another tool finds in a widget, or in the tab in front.
    fn select(
        &mut self,
        _selector: &str,
        _within: Option<Handle>,
    ) -> Result<Selected, DriverError> {
        Ok(Selected::Refused("selectors are for web pages".to_owned()))
    }

    /// A capability: the answers that are yet to be given to dialogs, in order, with no variables in them.
    /// Any other dialog ends the wait under way with [`DriverError::UnexpectedDialog`].
    fn answers(&mut self) -> Option<&mut VecDeque<Answer>> {
        None
    }

    /// A capability: the text on the clipboard.
    fn clipboard(&mut self) -> Result<Option<String>, DriverError> {
        Ok(None)
    }

    /// A capability: the names of the files that the app has saved since the last command, and where they lie.
    fn downloads(&mut self) -> Option<Vec<(String, PathBuf)>> {
        None
    }

    /// A capability: what keeps the tester logged in.
    fn login(&mut self) -> Result<Option<Login>, DriverError> {
        Ok(None)
    }

    /// From now on a hand's input joins the stream.
    fn hand_over(&mut self) -> Result<(), DriverError> {
        Err(DriverError::failed("this driver cannot record"))
    }

    /// A capability: screenshots, and marking and picking widgets on the screen.
    fn view(&mut self) -> Option<&mut dyn View> {
        None
    }

    /// A capability: checking the mirror against the platform.
    fn audit(&mut self) -> Option<&mut dyn Audit> {
        None
    }
}

pub enum Selected {
    /// In the platform's order.
    Found(Vec<Handle>),
    /// The document is still on its way.
    NotYet,
    /// Why the selector cannot be used.
    Refused(String),
}

/// A second opinion on the mirror, for testing LEET itself.
pub trait Audit {
    /// Brings the stream up to date, and reads the whole tree afresh at that same moment.
    fn read_all(&mut self) -> Result<Snapshot, DriverError>;

    /// Where roles and names differ from those of a second source in the platform.
    fn disagreements(&mut self) -> Result<Vec<String>, DriverError>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Observation {
    Delta(Delta),
    Event(Event),
    Write(Write),
    /// These two only with [`Needs::COVERAGE`]. A script comes before its counts.
    Code(Code),
    Counts(Counts),
    /// Only while recording or picking.
    Input(Input),
}

#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub deadline: Duration,
    /// Longer timers are taken to be about something else, such as hiding a message again.
    pub longest_timer: Duration,
    /// Whether to wait also for timers that earlier steps left behind.
    pub earlier_timers: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Settled {
    Quiet,
    /// The deadline passed, with these things still going on.
    Busy(Vec<String>),
    /// A hand gave more input.
    Overtaken,
}

#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    #[error("interrupted")]
    Interrupted,
    #[error("the app was closed")]
    Closed,
    /// The stream holds an event that says how.
    #[error("the app crashed or hung")]
    Stopped,
    #[error("the app opened a dialog that says {0}")]
    UnexpectedDialog(String),
    #[error("{0} was stopped before it left")]
    WriteStopped(String),
    #[error(
        "this system cannot start a desktop app without a network, so its writes cannot be stopped"
    )]
    Unguarded,
    #[error("cannot reach {address}: {cause}")]
    Unreachable { address: String, cause: String },
    /// A setting of the script that the platform refuses.
    #[error("the {setting} {value:?} is not known")]
    UnknownSetting { setting: &'static str, value: String },
    #[error("{cause}")]
    Failed { cause: String, help: Option<String> },
}

impl DriverError {
    pub fn failed(cause: impl Into<String>) -> Self {
        Self::Failed { cause: cause.into(), help: None }
    }
}

bitflags::bitflags! {
    /// Facts that cost a driver time at every step, and so are read only when a rule needs them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[serde(transparent)]
    pub struct Needs: u8 {
        /// A delta for every frame in which something changed, and not only once settled.
        const TRANSIENTS = 1;
        /// The bounds of every rendered widget, and not only of controls.
        const ALL_BOUNDS = 1 << 1;
        const COVERING = 1 << 2;
        const CLIPPING = 1 << 3;
        /// What a step changes only once the app next polls its own data.
        const POLLED = 1 << 4;
        /// Which of the app's code runs. A desktop app is asked to close at the end, so that it writes that down.
        const COVERAGE = 1 << 5;
        /// The state that a step leads to, sooner than a person would see it: short timers and animations are hurried.
        const HASTE = 1 << 6;
    }
}

/// What becomes of requests other than GET, HEAD and OPTIONS, and of outgoing socket messages.
#[derive(Clone, Debug, PartialEq)]
pub enum Writes {
    Allowed,
    /// Stopped before they leave, unless they go to this origin.
    Stopped {
        except: Option<String>,
    },
}

/// Raised from anywhere, such as a signal handler, to end every wait.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(pub Arc<AtomicBool>);

impl Interrupt {
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Lets the work that follows an interrupt wait again, until the next one.
    pub fn lower(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}
