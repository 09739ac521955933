use crate::{Chord, Handle};

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// What a hand did. The deltas before it in the stream bring its widget to how it was just before.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The main button went down on the innermost widget under the pointer.
    Press {
        widget: Handle,
        at: Point,
        /// The widget that the pointer had just entered when the pressed one was added or changed.
        entered: Option<Handle>,
    },
    Release {
        at: Option<Point>,
    },
    /// The last two clicks made a double click, and the app did or did not react to that itself.
    DoubleClick {
        answered: bool,
    },
    KeyDown {
        chord: Chord,
        focus: Option<Handle>,
    },
    KeyUp,
    /// A person changed a field's text, by whatever means. `text` is all of it, even if secret.
    Edit {
        widget: Handle,
        text: String,
    },
    /// A person changed which options of a platform's own list are selected.
    Choose {
        widget: Handle,
        options: Vec<Handle>,
    },
    /// The platform turned the last press into a drag.
    Drag,
    /// A person scrolled.
    Scroll,
    /// An address was given to the platform, and not reached from within the app.
    Open(String),
    Back,
    Forward,
    Reload,
    /// Something that no step can express, worded to follow "not recorded:".
    Unsupported(String),
}
