//! Screenshots, and marking and picking widgets on the X display.

use leet_model::{DriverError, Handle, Input, Observation, Picture, Pixels, Rect, States, View};
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt as _, CreateWindowAux, EventMask, GrabMode, GrabStatus, ImageFormat, Window,
    WindowClass,
};
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, CURRENT_TIME, NONE};

use crate::driver::LinuxDriver;
use crate::listen::{Raw, Touch};
use crate::screen::{OwnWindow, Screen, Toplevel, lost};

const BACKGROUND: u8 = 0xd8;
const FRAME_COLOUR: u32 = 0xe6_1e_6e;
const FRAME_WIDTH: i32 = 3;
/// In X's font of cursors.
const CROSSHAIR: u16 = 34;

/// What LEET itself has put on the display. All of it goes with the connection.
pub struct Overlay {
    screen: Screen,
    frame: Vec<Window>,
    is_picking: bool,
}

impl Overlay {
    fn draw(&mut self, around: Option<Rect>) -> Result<(), ReplyOrIdError> {
        let Screen { connection, root, .. } = &self.screen;
        self.frame.drain(..).try_for_each(|side| connection.destroy_window(side).map(drop))?;
        let sides = around.map(|inner| inner.grown(FRAME_WIDTH)).into_iter().flat_map(|outer| {
            let (across, down) =
                (Rect { height: FRAME_WIDTH, ..outer }, Rect { width: FRAME_WIDTH, ..outer });
            let (right, bottom) = (outer.width - FRAME_WIDTH, outer.height - FRAME_WIDTH);
            [across, down, across.moved((0, bottom)), down.moved((right, 0))]
        });
        let look = CreateWindowAux::new().override_redirect(1).background_pixel(FRAME_COLOUR);
        for Rect { x, y, width, height } in sides {
            let (side, class) = (connection.generate_id()?, WindowClass::INPUT_OUTPUT);
            let (x, y, width, height) = (x as i16, y as i16, width as u16, height as u16);
            let (depth, visual) = (COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT);
            connection
                .create_window(depth, side, *root, x, y, width, height, 0, class, visual, &look)?;
            connection.map_window(side)?;
            self.frame.push(side);
        }
        connection.get_input_focus()?.reply()?;
        Ok(())
    }

    /// Tells whether the pointer was free to take. An open menu holds it.
    fn grab(&self) -> Result<bool, ReplyOrIdError> {
        let Screen { connection, root, .. } = &self.screen;
        let (font, cursor) = (connection.generate_id()?, connection.generate_id()?);
        connection.open_font(font, b"cursor")?;
        let (shape, white) = (CROSSHAIR, u16::MAX);
        connection.create_glyph_cursor(
            cursor,
            font,
            font,
            shape,
            shape + 1,
            0,
            0,
            0,
            white,
            white,
            white,
        )?;
        let (events, mode) =
            (EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION, GrabMode::ASYNC);
        let grab = connection.grab_pointer(
            false,
            *root,
            events,
            mode,
            mode,
            NONE,
            cursor,
            CURRENT_TIME,
        )?;
        connection.free_cursor(cursor)?;
        connection.close_font(font)?;
        Ok(grab.reply()?.status == GrabStatus::SUCCESS)
    }
}

impl LinuxDriver {
    fn overlay(&mut self) -> Result<&mut Overlay, DriverError> {
        let overlay = match self.overlay.take() {
            Some(overlay) => overlay,
            None => {
                let screen = Screen::connect(&self.desktop.display)?;
                Overlay { screen, frame: Vec::new(), is_picking: false }
            }
        };
        Ok(self.overlay.insert(overlay))
    }

    /// A widget whose own box was not read is somewhere in that of the one around it.
    fn area_of(&self, widget: Handle) -> Option<Rect> {
        let widget = self.mirror.snapshot.get(widget).filter(|each| each.is(States::RENDERED))?;
        widget.lineage().find_map(|outer| self.mirror.tree.spots.get(&outer.handle)?.area)
    }

    /// While picking, the pointer's input goes here and not to the recording.
    pub(crate) fn follow_picking(&mut self) -> Result<(), DriverError> {
        let Some(overlay) = self.overlay.as_ref().filter(|overlay| overlay.is_picking) else {
            return Ok(());
        };
        self.hand.queue.retain(|raw| !matches!(raw, Raw::Down(_) | Raw::Up(_)));
        let mut last = None;
        while let Some(event) = overlay.screen.connection.poll_for_event().map_err(lost)? {
            match event {
                _ if matches!(last, Some((_, true))) => {}
                Event::MotionNotify(moved) => last = Some(((moved.root_x, moved.root_y), false)),
                Event::ButtonRelease(up) => last = Some(((up.root_x, up.root_y), true)),
                _ => {}
            }
        }
        let Some(((x, y), is_picked)) = last else { return Ok(()) };
        let (at, frame) = ((x.into(), y.into()), overlay.frame.clone());
        let is_there = |top: &Toplevel| top.outline.contains(at) && !frame.contains(&top.id);
        let window = self.toplevels()?.into_iter().find(is_there).and_then(|top| top.own);
        let hit = self.mirror.hit(&Touch { at, window, ..Touch::default() });
        let input = if is_picked { Some(Input::Picked(hit)) } else { hit.map(Input::Pointed) };
        self.stream.extend(input.map(Observation::Input));
        Ok(())
    }
}

/// Of one of the app's windows: all of it with its frame, and not the shadow, through which others show.
fn own_part(top: &Toplevel) -> Option<Rect> {
    top.own.as_ref().map(|own| if own.id == top.id { own.area } else { top.outline })
}

impl View for LinuxDriver {
    fn picture(&mut self, widgets: &[Handle]) -> Result<Option<Picture>, DriverError> {
        self.highlight(None, false)?;
        let toplevels = self.toplevels()?;
        let whole = toplevels.iter().filter_map(own_part).reduce(Rect::union);
        let whole = whole.unwrap_or_default().intersection(self.screen.bounds());
        let Rect { x, y, width, height } = whole;
        let (format, root) = (ImageFormat::Z_PIXMAP, self.screen.root);
        let (connection, size) = (&self.screen.connection, (width as u16, height as u16));
        let asked = connection.get_image(format, root, x as i16, y as i16, size.0, size.1, !0);
        // Nearly every display has four bytes to a pixel, with blue first.
        let image =
            asked.map_err(lost)?.reply().ok().filter(|image| {
                !whole.is_empty() && image.data.len() == (width * height * 4) as usize
            });
        let Some(image) = image else { return Ok(None) };
        // The tester's other windows stay out, also where they lie over the app's.
        let mut bytes = vec![BACKGROUND; (width * height * 3) as usize];
        for top in toplevels.iter().rev() {
            let area = own_part(top).unwrap_or(top.outline).intersection(whole).moved((-x, -y));
            let rows = (area.y..area.bottom()).map(|row| row * width + area.x);
            for at in rows.flat_map(|start| start as usize..(start + area.width) as usize) {
                let seen = &image.data[at * 4..];
                let colour =
                    top.own.as_ref().map_or([BACKGROUND; 3], |_| [seen[2], seen[1], seen[0]]);
                bytes[at * 3..][..3].copy_from_slice(&colour);
            }
        }
        // A window's name shows in its frame.
        let area_of = |widget: &Handle| {
            let is_it = |own: &OwnWindow| self.mirror.window_of(own.id) == Some(*widget);
            let window = toplevels.iter().find(|top| top.own.as_ref().is_some_and(is_it));
            window.and_then(own_part).or_else(|| self.area_of(*widget))
        };
        let is_clipped = |widget: &Handle| {
            self.mirror.tree.spots.get(widget).is_some_and(|spot| {
                spot.area.is_some_and(|area| !area.is_empty()) && spot.seen().is_none()
            })
        };
        let boxes = widgets.iter().map(|widget| Some(area_of(widget)?.moved((-x, -y))));
        Ok(Some(Picture {
            pixels: Pixels::Rgb { width: width as u32, height: height as u32, bytes },
            whole: whole.moved((-x, -y)),
            clipped: widgets.iter().copied().filter(is_clipped).collect(),
            boxes: boxes.collect(),
            untaken: self.stream.clone(),
            is_ahead: self.hand.has_input() || self.mirror.is_stale(),
        }))
    }

    fn highlight(&mut self, widget: Option<Handle>, _: bool) -> Result<(), DriverError> {
        let around = widget.and_then(|widget| self.area_of(widget));
        let around = around.map(|area| area.intersection(self.screen.bounds()));
        if around.is_none() && self.overlay.is_none() {
            return Ok(());
        }
        self.overlay()?.draw(around).map_err(lost)
    }

    fn pick(&mut self, is_on: bool) -> Result<(), DriverError> {
        if !is_on {
            self.pump(std::time::Duration::ZERO)?;
            self.follow_picking()?;
            self.overlay = None;
            return Ok(());
        }
        let overlay = self.overlay()?;
        overlay.is_picking = overlay.grab().map_err(lost)?;
        if !overlay.is_picking {
            self.stream.push(Observation::Input(Input::Picked(None)));
        }
        Ok(())
    }
}
