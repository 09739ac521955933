//! Brings a widget into view, by raising its window and turning the wheel.

use leet_model::{Handle, Observation, Obstacle, Rect, Role, States};

use crate::driver::LinuxDriver;
use crate::input::{Outcome, unobstructed};
use crate::pointer::WHEEL;
use crate::read::Depth;
use crate::screen::own_windows;
use crate::tree::Spot;

const MOST_SCROLLS: usize = 60;
const MOST_NOTCHES: i32 = 2_000;

impl LinuxDriver {
    /// Brings a widget's window to the front and the widget into view, and gives the part that is seen.
    pub(crate) fn reach(&mut self, widget: Handle) -> Outcome<Rect> {
        let spot = unobstructed!(self.spot(widget));
        if self.mirror.tree.widgets[&widget].is(States::INERT) {
            return Ok(Err(Obstacle::Covered { by: self.mirror.tree.windows.last().copied() }));
        }
        if let (Some(window), false) = (spot.window, spot.floats) {
            self.activate(window)?;
        }
        self.mirror.want(widget);
        self.refresh()?;
        let mut notches = 1;
        for _ in 0..MOST_SCROLLS {
            let spot = unobstructed!(self.spot(widget));
            let view = self.view_of(&spot);
            let seen = spot.area.map(|area| (area, area.intersection(view)));
            match seen {
                Some((area, seen))
                    if !seen.is_empty() && seen.height * 2 >= area.height.min(view.height) =>
                {
                    return Ok(Ok(seen));
                }
                _ => notches = unobstructed!(self.scroll_towards(widget, &spot, notches)?),
            }
        }
        Ok(Err(Obstacle::OutOfView))
    }

    /// A long menu scrolls within its own window.
    fn view_of(&self, spot: &Spot) -> Rect {
        let mut popups =
            own_windows(&self.mirror.toplevels).filter(|window| window.is_popup && spot.floats);
        let column = spot
            .area
            .map(|area| Rect { x: area.middle().0, width: 1, ..Rect::ENDLESS })
            .unwrap_or_default();
        let popup = popups.find(|window| !window.area.intersection(column).is_empty());
        spot.view.intersection(popup.map_or(self.screen.bounds(), |popup| popup.area))
    }

    /// Turns the wheel. `last` is how many notches the last turn had, down being positive; gives this one's.
    fn scroll_towards(&mut self, widget: Handle, spot: &Spot, last: i32) -> Outcome<i32> {
        let view = self.view_of(spot);
        if let (Some(outer), true) = (spot.scroller, view.is_empty()) {
            return Ok(self.reach(outer)?.map(|_| last));
        }
        let is_sideways =
            spot.area.is_some_and(|area| area.right() <= view.x || area.x >= view.right());
        let is_ahead = match spot.area {
            Some(area) if is_sideways => area.x > view.x,
            Some(area) => area.middle().1 > view.middle().1,
            None => self.comes_after_what_is_seen(widget, spot),
        };
        let way = if is_ahead { 1 } else { -1 };
        // Far widgets are found by turning further each time, and then less after going too far.
        let notches = way
            * if last.signum() == way {
                (last.abs() * 3 / 2 + 1).min(MOST_NOTCHES)
            } else {
                (last.abs() / 4).max(1)
            };
        let can_scroll = spot.scroller.is_some() || spot.floats;
        let at = unobstructed!(
            self.scroll_bar(spot).or(can_scroll.then_some(view)).ok_or(Obstacle::OutOfView)
        )
        .middle();
        let button = WHEEL[usize::from(!is_sideways)][usize::from(is_ahead)];
        unobstructed!(self.point(if is_sideways { view.middle() } else { at })?);
        self.push(button, notches.unsigned_abs())?;
        self.mirror.want_all(Depth::Layout);
        let before = self.stream.len();
        self.digest()?;
        let has_moved =
            self.stream[before..].iter().any(|each| matches!(each, Observation::Delta(_)));
        Ok(if has_moved { Ok(notches) } else { Err(Obstacle::OutOfView) })
    }

    /// Over a field the wheel would change its value, and over the bar it can only scroll.
    fn scroll_bar(&self, spot: &Spot) -> Option<Rect> {
        let parts = self.mirror.snapshot.get(spot.scroller?)?.children();
        let bars = parts.filter(|part| part.role == Role::ScrollBar && part.is(States::RENDERED));
        let is_table = self
            .mirror
            .snapshot
            .get(spot.scroller?)?
            .children()
            .any(|part| part.children().any(|row| row.role == Role::Row));
        bars.filter_map(|bar| self.mirror.tree.spots[&bar.handle].seen())
            .find(|bar| bar.height > bar.width && !is_table)
    }

    /// For a widget whose place the toolkit withholds while it is out of view.
    fn comes_after_what_is_seen(&self, widget: Handle, spot: &Spot) -> bool {
        let around = spot.scroller.and_then(|scroller| self.mirror.snapshot.get(scroller));
        let before = around
            .into_iter()
            .flat_map(|around| around.subtree())
            .take_while(|each| each.handle != widget);
        let mut leaves = before.filter(|each| {
            each.children.is_empty() && each.is(States::RENDERED) && each.role != Role::ColumnHeader
        });
        leaves.any(|leaf| self.mirror.tree.spots[&leaf.handle].seen().is_some())
    }
}
