//! What lies at a point of the screen. No toolkit reports a click, so this is found in the mirror.

use leet_model::{Handle, Patterns, Role, States, Widget};

use crate::input::Pixel;
use crate::listen::Touch;
use crate::mirror::Mirror;
use crate::node::Node;
use crate::tree::Spot;

/// Whether it is neither small, nor text, nor part of anything that a person would say they clicked.
pub fn is_blank(hit: Widget<'_>) -> bool {
    const LARGEST_ICON: i32 = 64;
    let is_thing = |outer: Widget<'_>| {
        outer.is_control() || matches!(outer.role, Role::Row | Role::ListItem | Role::Canvas)
    };
    let is_small = hit.bounds.is_some_and(|bounds| bounds.width.max(bounds.height) <= LARGEST_ICON);
    hit.runs.is_empty() && !hit.lineage().any(is_thing) && !(is_small && hit.children.is_empty())
}

impl Mirror {
    pub fn floats(&self, widget: Handle) -> bool {
        self.tree.spots.get(&widget).is_some_and(|spot| spot.floats)
    }

    pub fn shows_popup(&self) -> bool {
        self.snapshot.unordered().any(|widget| {
            widget.is(States::RENDERED) && widget.is_control() && self.floats(widget.handle)
        })
    }

    /// The innermost widget at the point, in the window that was there.
    pub fn hit(&self, touch: &Touch) -> Option<Handle> {
        self.hit_among(touch, |_| true)
    }

    pub fn hit_among(&self, touch: &Touch, may_be: impl Fn(Handle) -> bool) -> Option<Handle> {
        let window = touch.window.as_ref()?;
        let shown = self
            .snapshot
            .widgets()
            .filter(|widget| widget.is(States::RENDERED) && may_be(widget.handle));
        let spots = shown.filter_map(|widget| Some((widget, self.tree.spots.get(&widget.handle)?)));
        let here = spots.filter(|(_, spot)| {
            if window.is_popup { spot.floats } else { spot.window == Some(window.id) }
        });
        let under = here.filter_map(|(widget, spot)| {
            let seen = spot
                .seen()
                .filter(|seen| !window.is_popup || !seen.intersection(window.area).is_empty())?;
            let is_inside = seen.contains(touch.at);
            let is_hit =
                is_inside || widget.is_control() && seen.grown(spot.padding).contains(touch.at);
            let is_content = widget.is_control() || widget.children.is_empty();
            is_hit.then_some((
                (
                    !spot.floats,
                    !is_content,
                    !is_inside,
                    i64::from(seen.width) * i64::from(seen.height),
                ),
                widget.handle,
            ))
        });
        under
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, handle)| handle)
    }

    /// The branch of a tree whose arrow is at the point.
    pub fn branch_at(&self, at: Pixel, near: Widget<'_>) -> Option<Handle> {
        let tree =
            near.lineage().find(|outer| matches!(outer.role, Role::Tree | Role::TreeGrid))?;
        let mut branches = tree
            .subtree()
            .filter(|item| item.can(Patterns::EXPAND_COLLAPSE) && item.is(States::RENDERED));
        let has_arrow_there =
            |spot: &Spot| spot.seen().is_some_and(|item| spot.arrow(item).contains(at));
        branches
            .find(|item| self.tree.spots.get(&item.handle).is_some_and(has_arrow_there))
            .map(|item| item.handle)
    }

    pub fn window_of(&self, id: u32) -> Option<Handle> {
        self.tree.windows.iter().copied().find(|window| self.tree.spots[window].window == Some(id))
    }

    pub fn node_of(&self, widget: Handle) -> Option<&Node> {
        let object = self.tree.spots.get(&widget)?.object.as_ref()?;
        self.peers.iter().find_map(|peer| peer.nodes.get(object))
    }

    pub fn number_of(&self, widget: Handle) -> Option<f64> {
        self.node_of(widget)?.number
    }

    /// A point of the screen, on a widget and those around it.
    pub fn locate(&self, widget: Widget<'_>, at: Pixel) -> leet_model::Spot {
        let area =
            |outer: Widget<'_>| self.tree.spots.get(&outer.handle).and_then(|spot| spot.area);
        let boxes = widget.lineage().map(|outer| (outer.handle, area(outer).unwrap_or_default()));
        leet_model::Spot { at: at.into(), boxes: boxes.collect() }
    }
}
