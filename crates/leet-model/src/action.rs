//! What a person can do, and the parts that each verb takes.

use crate::{Chord, Destination, Manner, Target, Value};

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Goes on in the app of this name.
    Switch(Value),
    Open(Value),
    OpenTab(Value),
    Back,
    Forward,
    Reload,
    Click(Target, Manner),
    DoubleClick(Target, Manner),
    RightClick(Target, Manner),
    MiddleClick(Target, Manner),
    Hover(Target, Manner),
    /// Keeps the button down for so many seconds.
    Hold(Target, Value, Manner),
    Drag(Target, Destination, Manner),
    /// Moves through points of the widget with the button down.
    Draw(Target, Value, Manner),
    Wheel(Target, Value, Manner),
    Tap(Target, Manner),
    LongPress(Target, Manner),
    Swipe(Target, Value, Manner),
    Pinch(Target, Value, Manner),
    Scroll(Target, Value),
    ScrollTo(Target),
    /// Operates a widget as an assistive tool does, with no pointer, so it need not be in view.
    Invoke(Target),
    Type(Target, Value),
    /// Types where the caret is, and replaces nothing but the selection.
    Write(Value),
    Paste(Value),
    SelectText(Target, Value),
    Select(Target, Vec<Value>),
    Check(Target),
    Uncheck(Target),
    Expand(Target),
    Collapse(Target),
    /// Gives a slider or spin button a number, or a colour field a colour.
    Set(Target, Value),
    Upload(Target, Vec<Value>),
    /// Drops files, as from another program.
    Drop(Target, Vec<Value>),
    /// Brings a tab or window to the front.
    Raise(Target),
    /// To a place on the screen, written `X,Y`.
    Move(Target, Value),
    /// To a size, written `WIDTHxHEIGHT`.
    Resize(Target, Value),
    Close(Target),
    Press(Chord),
    /// Lets so many seconds pass from the last input, for what goes by the clock.
    Pause(Value),
}

/// What a value is, and an example of one.
pub type Wanted = (&'static str, &'static str);

/// How an action is made from its parts.
pub enum Shape {
    Bare(fn() -> Action),
    With(fn(Value) -> Action, Wanted),
    On(fn(Target) -> Action),
    OnWith(fn(Target, Value) -> Action, Wanted),
    OnWithSeveral(fn(Target, Vec<Value>) -> Action, Wanted),
    Pointed(fn(Target, Manner) -> Action),
    PointedWith(fn(Target, Value, Manner) -> Action, Wanted),
    Drag,
    Press,
}

impl Shape {
    pub fn of(verb: &str) -> Option<Self> {
        use Action::*;
        use Shape::{Bare, On, OnWith, OnWithSeveral, Pointed, PointedWith, With};
        Some(match verb {
            "back" => Bare(|| Back),
            "forward" => Bare(|| Forward),
            "reload" => Bare(|| Reload),
            "switch" => With(Switch, ("an app's name", r#""calculator""#)),
            "open" => With(Open, ("an address", r#""/login""#)),
            "open-tab" => With(OpenTab, ("an address", r#""/help""#)),
            "write" => With(Write, ("what to type", r#""Dear all""#)),
            "paste" => With(Paste, ("what to paste", r#""123456""#)),
            "pause" => With(Pause, ("a number of seconds", r#""0.8""#)),
            "invoke" => On(Invoke),
            "check" => On(Check),
            "uncheck" => On(Uncheck),
            "expand" => On(Expand),
            "collapse" => On(Collapse),
            "scroll-to" => On(ScrollTo),
            "raise" => On(Raise),
            "close" => On(Close),
            "type" => OnWith(Type, ("what to type", r#"textbox "City" "Oslo""#)),
            "select-text" => {
                OnWith(SelectText, ("the text to select", r#"textbox "Note" "urgent""#))
            }
            "set" => OnWith(Set, ("a number", r#"slider "Volume" "40""#)),
            "scroll" => OnWith(Scroll, ("a place", r#"list "Files" "bottom""#)),
            "move" => OnWith(Move, ("a place", r#"window "Notes" "100,50""#)),
            "resize" => OnWith(Resize, ("a size", r#"window "Notes" "640x480""#)),
            "select" => OnWithSeveral(Select, ("an option", r#"combobox "Country" "Canada""#)),
            "upload" => OnWithSeveral(Upload, ("a file", r#"button "Photo" "cat.png""#)),
            "drop" => OnWithSeveral(Drop, ("a file", r#"region "Attachments" "cat.png""#)),
            "click" => Pointed(Click),
            "double-click" => Pointed(DoubleClick),
            "right-click" => Pointed(RightClick),
            "middle-click" => Pointed(MiddleClick),
            "hover" => Pointed(Hover),
            "tap" => Pointed(Tap),
            "long-press" => Pointed(LongPress),
            "hold" => PointedWith(Hold, ("a number of seconds", r#"button "Record" "1.5""#)),
            "draw" => {
                PointedWith(Draw, ("some points", r#"canvas "Signature" "10,20 60,25 90,70""#))
            }
            "wheel" => PointedWith(Wheel, ("how far", r#"canvas "Map" "0,-120""#)),
            "swipe" => PointedWith(Swipe, ("a direction", r#"listitem "Milk" "left""#)),
            "pinch" => PointedWith(Pinch, ("a scale", r#"image "Map" "2""#)),
            "drag" => Self::Drag,
            "press" => Self::Press,
            _ => return None,
        })
    }
}

/// An action's target, values and manner, borrowed as the action is.
macro_rules! parts {
    ($action:expr, $one:path) => {{
        use Action::*;
        match $action {
            Back | Forward | Reload | Press(_) => (None, Default::default(), None),
            Switch(value) | Open(value) | OpenTab(value) | Write(value) | Paste(value)
            | Pause(value) => (None, $one(value), None),
            Invoke(target) | Check(target) | Uncheck(target) | Expand(target)
            | Collapse(target) | ScrollTo(target) | Raise(target) | Close(target) => {
                (Some(target), Default::default(), None)
            }
            Type(target, value)
            | SelectText(target, value)
            | Set(target, value)
            | Scroll(target, value)
            | Move(target, value)
            | Resize(target, value) => (Some(target), $one(value), None),
            Select(target, values) | Upload(target, values) | Drop(target, values) => {
                (Some(target), values, None)
            }
            Click(target, manner)
            | DoubleClick(target, manner)
            | RightClick(target, manner)
            | MiddleClick(target, manner)
            | Hover(target, manner)
            | Tap(target, manner)
            | LongPress(target, manner)
            | Drag(target, _, manner) => (Some(target), Default::default(), Some(*manner)),
            Hold(target, value, manner)
            | Draw(target, value, manner)
            | Wheel(target, value, manner)
            | Swipe(target, value, manner)
            | Pinch(target, value, manner) => (Some(target), $one(value), Some(*manner)),
        }
    }};
}

impl Action {
    pub fn click(target: Target) -> Self {
        Self::Click(target, Manner::default())
    }

    pub fn verb(&self) -> &'static str {
        self.into()
    }

    fn parts(&self) -> (Option<&Target>, &[Value], Option<Manner>) {
        parts!(self, std::slice::from_ref)
    }

    pub fn parts_mut(&mut self) -> (Option<&mut Target>, &mut [Value], Option<Manner>) {
        parts!(self, std::slice::from_mut)
    }

    pub fn target(&self) -> Option<&Target> {
        self.parts().0
    }

    pub fn values(&self) -> &[Value] {
        self.parts().1
    }

    pub fn manner(&self) -> Manner {
        self.parts().2.unwrap_or_default()
    }

    /// The files that it gives to the app.
    pub fn files_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Upload(_, files) | Self::Drop(_, files) => files,
            _ => &mut [],
        }
    }
}
