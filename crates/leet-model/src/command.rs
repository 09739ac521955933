//! What a driver is asked to do, and what may stand in its way.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Aim, AppId, Button, Chord, Handle, Offset};

/// An action whose widget has been found.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// For a driver of several apps: makes this the one that the tree shows and that input goes to.
    Switch(AppId),
    /// Brings the app to the front, and starts a desktop app that is yet to start.
    Raise,
    RaiseWindow(Handle),
    Open(String),
    OpenTab(String),
    Back,
    Forward,
    Reload,
    /// With a count of 0, the pointer only goes there.
    Click {
        aim: Aim,
        button: Button,
        count: u8,
    },
    /// Presses, rests, goes through points that are measured from the first, and lets go.
    Stroke {
        aim: Aim,
        button: Button,
        rest: Duration,
        path: Vec<Offset>,
    },
    /// With no destination the button stays down, for one that shows only then.
    Drag {
        aim: Aim,
        button: Button,
        to: Option<Goal>,
    },
    /// These two go on with a drag that was given no destination.
    Carry(Aim),
    LetGo,
    Pinch {
        aim: Aim,
        scale: f64,
    },
    Wheel {
        aim: Aim,
        by: Offset,
    },
    Scroll {
        widget: Handle,
        to: Offset,
    },
    ScrollTo(Handle),
    Invoke(Handle),
    /// Opens a branch that is closed, or closes one that is open.
    Unfold(Handle),
    Set {
        widget: Handle,
        number: f64,
    },
    Move {
        window: Handle,
        x: i32,
        y: i32,
    },
    Resize {
        window: Handle,
        width: i32,
        height: i32,
    },
    Close(Handle),
    /// Replaces the field's content.
    Type {
        widget: Handle,
        text: String,
    },
    Write(String),
    Paste(String),
    SelectText {
        widget: Handle,
        text: String,
    },
    /// Leaves exactly these options selected.
    Choose {
        widget: Handle,
        options: Vec<Handle>,
    },
    /// Clicks the widget, and gives the files to the dialog that this opens.
    Upload {
        widget: Handle,
        files: Vec<PathBuf>,
    },
    DropFiles {
        widget: Handle,
        files: Vec<PathBuf>,
    },
    Press(Chord),
}

impl Command {
    pub fn click(widget: Handle) -> Self {
        Self::Click { aim: widget.into(), button: Button::Left, count: 1 }
    }

    pub fn widget(&self) -> Option<Handle> {
        use Command::*;
        match self {
            Click { aim, .. }
            | Stroke { aim, .. }
            | Drag { aim, .. }
            | Carry(aim)
            | Pinch { aim, .. }
            | Wheel { aim, .. } => Some(aim.widget),
            RaiseWindow(widget)
            | Scroll { widget, .. }
            | ScrollTo(widget)
            | Unfold(widget)
            | Set { widget, .. }
            | Move { window: widget, .. }
            | Resize { window: widget, .. }
            | Close(widget)
            | Invoke(widget)
            | Type { widget, .. }
            | SelectText { widget, .. }
            | Choose { widget, .. }
            | Upload { widget, .. }
            | DropFiles { widget, .. } => Some(*widget),
            Switch(_) | Raise | Open(_) | OpenTab(_) | Back | Forward | Reload | Write(_)
            | Paste(_) | Press(_) | LetGo => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The widget went away or moved.
    Gone,
    Covered {
        by: Option<Handle>,
    },
    OutOfView,
    /// The field cannot hold the text, as a date field cannot hold a word.
    UnfitText,
    /// The widget does not show the text that is to be selected.
    NoSuchText,
    /// The click, which has been made, opened no dialog for files.
    NoChooser,
    /// The drag, which has been made, found no way to its destination.
    NoPlaceToDrop,
    OutOfRange {
        least: f64,
        most: f64,
    },
    NoHistory,
    /// The app has no window that takes keys.
    NoWindow,
    /// The platform has no way to do this to this widget, or to this kind of app.
    Impossible,
}

/// Where a driver ends a drag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    On(Handle, Option<Offset>),
    By(Offset),
}
