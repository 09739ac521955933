use std::path::PathBuf;
use std::time::Duration;

use crate::{AppId, Button, Chord, Handle, Modifiers, Offset, Rect};

/// A point, and the widgets under it with their boxes, the innermost first. All are measured alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spot {
    pub at: Offset,
    pub boxes: Vec<(Handle, Rect)>,
}

impl Spot {
    pub fn widget(&self) -> Option<Handle> {
        self.boxes.first().map(|(widget, _)| *widget)
    }

    pub fn box_of(&self, widget: Handle) -> Option<Rect> {
        self.boxes.iter().find(|(each, _)| *each == widget).map(|(_, bounds)| *bounds)
    }

    /// Where the point is within one of the widgets.
    pub fn within(&self, widget: Handle) -> Option<Offset> {
        self.box_of(widget).map(|bounds| self.at - (bounds.x, bounds.y).into())
    }
}

/// What happened between a press and its end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Release {
    /// Where the pointer went, from the point of the press.
    pub path: Vec<Offset>,
    /// How long it stayed where it went down.
    pub rested: Duration,
    /// What it ended over, as things lay before it began.
    pub over: Option<Spot>,
    /// Whether the platform or the app has made a drag of it.
    pub dragged: bool,
    /// Whether the platform made a drag of it, and something took the drop.
    pub dropped: bool,
    /// The text that it has selected, and the innermost widget that holds all of that.
    pub selected: Option<(Handle, String)>,
}

/// What a hand did. The deltas before it in the stream bring its widget to how it was just before.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The pointer has been moved onto this widget, and a key that moves or chooses comes next.
    Rest(Handle),
    /// While picking: the pointer has come onto this widget.
    Pointed(Handle),
    /// It has picked this widget, or has given up.
    Picked(Option<Handle>),
    Press {
        spot: Spot,
        button: Button,
        held: Modifiers,
        /// The widget that the pointer had just entered when the pressed one was added or changed.
        entered: Option<Handle>,
    },
    Release(Release),
    /// The platform has taken the last press for the start of scrolling.
    Cancel,
    /// A second finger joined the last press, and the two ended this many times as far apart.
    Pinch(f64),
    /// The last two clicks made a double click, and the app did or did not react to that itself.
    DoubleClick {
        answered: bool,
    },
    /// The last click has become a double click, and its second half is not told by itself.
    SecondClick,
    /// The wheel was turned over something that uses it for more than scrolling.
    Wheel {
        spot: Spot,
        by: Offset,
        held: Modifiers,
    },
    /// A person scrolled a widget to this place.
    Scroll {
        widget: Handle,
        to: Offset,
    },
    /// A press on the arrow that opens or closes this branch.
    Unfold(Handle),
    /// A person gave a slider, spin button or colour field this value.
    Set {
        widget: Handle,
        value: String,
    },
    /// A person chose files for a field, in the dialog that the last step opened, or dropped them on a widget.
    /// A path is only a name where the platform withholds the file.
    Files {
        paths: Vec<PathBuf>,
        widget: Option<Handle>,
        are_dropped: bool,
    },
    /// A person moved or resized a window.
    Place {
        window: Handle,
        from: Rect,
        to: Rect,
    },
    /// The input that follows goes to a tab that was behind.
    Raise(Handle),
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
    /// Text went in at the caret of an editor, whose content is more than text.
    Write(String),
    /// Text from outside the app was pasted where it did more than fill a field.
    Paste {
        focus: Option<Handle>,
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
    /// An address was given to the platform, and not reached from within the app.
    Open(String),
    OpenTab(String),
    Back,
    Forward,
    Reload,
    /// Something that no step can express, worded to follow "not recorded:".
    Unsupported(String),
}
