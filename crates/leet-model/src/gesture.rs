//! Where and how a pointer does what a step says.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Handle, Modifiers, Target};

/// The pixels that a script counts for one notch of the wheel.
pub const NOTCH: i32 = 120;

/// Pixels to the right and down: from a widget's top left corner, or from where a gesture began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Offset {
    pub x: i32,
    pub y: i32,
}

impl Offset {
    /// Beyond any page that a browser lays out.
    const FARTHEST: i32 = 1 << 25;

    pub fn length(self) -> f64 {
        f64::from(self.x).hypot(self.y.into())
    }
}

impl std::ops::Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x.saturating_add(other.x), y: self.y.saturating_add(other.y) }
    }
}

impl std::ops::Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x.saturating_sub(other.x), y: self.y.saturating_sub(other.y) }
    }
}

impl From<(i32, i32)> for Offset {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl FromStr for Offset {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|pixels| (-Self::FARTHEST..=Self::FARTHEST).contains(pixels))
        };
        text.split_once(',')
            .and_then(|(x, y)| Some(Self { x: number(x)?, y: number(y)? }))
            .ok_or(())
    }
}

impl Display for Offset {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.x, self.y)
    }
}

/// What a step may add to its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner {
    /// With none, any point will do that reaches the widget.
    pub at: Option<Offset>,
    pub held: Modifiers,
}

/// Where a drag ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    On(Target, Option<Offset>),
    By(Offset),
    /// In a list whose items make way: next to this one.
    Beside(Side, Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Before,
    After,
}

/// A widget that has been found, and how the pointer goes at it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub widget: Handle,
    pub manner: Manner,
}

impl From<Handle> for Aim {
    fn from(widget: Handle) -> Self {
        Self { widget, manner: Manner::default() }
    }
}

/// What presses: one of the mouse's buttons, or a finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    Left,
    Middle,
    Right,
    Finger,
}
