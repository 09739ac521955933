//! Showing an app to a person.

use crate::{DriverError, Handle, Observation, Rect};

/// What a driver does for screenshots and for the panel. The app's own code notices none of it, but
/// for the scrolling that [`View::highlight`] may be asked for.
pub trait View {
    /// A screenshot of the app, with the boxes of these widgets. `None` if none can be taken now.
    fn picture(&mut self, widgets: &[Handle]) -> Result<Option<Picture>, DriverError>;

    /// Marks one widget on the screen, or none.
    fn highlight(&mut self, widget: Option<Handle>, may_scroll: bool) -> Result<(), DriverError>;

    /// While it is on, the pointer gives [`crate::Input::Pointed`] and [`crate::Input::Picked`], and
    /// the app gets no presses.
    fn pick(&mut self, is_on: bool) -> Result<(), DriverError>;
}

pub struct Picture {
    pub pixels: Pixels,
    /// From 0,0 to its size in pixels.
    pub whole: Rect,
    /// For each widget that was asked for, where it is, in pixels of the picture. It may be outside.
    pub boxes: Vec<Option<Rect>>,
    /// Those of them that are scrolled out of a part of the app.
    pub clipped: Vec<Handle>,
    /// What the picture may show, though it is still in the stream.
    pub untaken: Vec<Observation>,
    /// Whether it may also show what the driver has yet to read.
    pub is_ahead: bool,
}

#[derive(Hash)]
pub enum Pixels {
    Jpeg(Vec<u8>),
    Rgb { width: u32, height: u32, bytes: Vec<u8> },
}
