use crate::{AppId, Chord, Handle, Rect};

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
    /// The last click has become a double click, and its second half is not told by itself.
    SecondClick,
    RightClick(Handle),
    /// A press on the arrow that opens or closes this branch.
    Unfold(Handle),
    /// A person gave a slider or spin button this value.
    Set {
        widget: Handle,
        number: f64,
    },
    /// A person moved or resized a window on the screen.
    Place {
        window: Handle,
        from: Rect,
        to: Rect,
    },
    /// A person closed a window by its frame.
    Close(Handle),
    /// The input that follows goes to another of the session's apps.
    Switch(AppId),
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
    /// The app stands still until a person answers a dialog of the platform's own, which says this.
    Asked(String),
    /// `text` is what they left in a prompt.
    Answer {
        accepts: bool,
        text: Option<String>,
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
