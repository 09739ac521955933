//! The windows on the screen, asked for again only after the server has told of a change.

use leet_model::DriverError;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::EventMask;

use crate::launch::Family;
use crate::screen::{Screen, Toplevel, lost, own_windows};

#[derive(Default)]
pub struct Stack {
    toplevels: Vec<Toplevel>,
    is_current: bool,
}

impl Stack {
    pub fn read(&mut self, screen: &Screen, family: &Family) -> Result<Vec<Toplevel>, DriverError> {
        // Once the server has answered, all its earlier events have come.
        screen.focus()?;
        while let Some(event) = screen.connection.poll_for_event().map_err(lost)? {
            self.is_current &= !may_change_windows(screen, &event);
        }
        if !self.is_current {
            screen.select(screen.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE);
            let now = screen.toplevels(family)?;
            self.is_current = true;
            for window in own_windows(&now) {
                if own_windows(&self.toplevels).all(|known| known.id != window.id) {
                    screen.select(
                        window.id,
                        EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE,
                    );
                    // It may have changed before its events were asked for.
                    self.is_current = false;
                }
            }
            self.toplevels = now;
        }
        Ok(self.toplevels.clone())
    }
}

fn may_change_windows(screen: &Screen, event: &Event) -> bool {
    let Event::PropertyNotify(changed) = event else { return true };
    let atoms = &screen.atoms;
    [atoms._NET_CLIENT_LIST, atoms._NET_WM_NAME, atoms._NET_WM_STATE, atoms._GTK_FRAME_EXTENTS]
        .contains(&changed.atom)
}
