//! What `near "text"` means.

use std::ops::ControlFlow;

use leet_model::{Widget, attribute};

use crate::find::runs;

/// How many containers out from its text a widget may be.
pub(crate) const FARTHEST: usize = 5;
/// A container with more widgets than this is a region of the page, not a neighbourhood.
pub(crate) const LARGEST_NEIGHBOURHOOD: usize = 300;

/// The containers around a widget, itself first, that are small enough to make things neighbours.
pub(crate) fn neighbourhoods(widget: Widget<'_>) -> impl Iterator<Item = Widget<'_>> {
    let is_small = |outer: &Widget<'_>| outer.subtree().nth(LARGEST_NEIGHBOURHOOD).is_none();
    widget.lineage().take(FARTHEST + 1).take_while(is_small)
}

/// The matches in the smallest container that holds both the text and any match.
pub(crate) fn beside<'a>(
    holder: Widget<'a>,
    text: &str,
    is_match: &impl Fn(Widget<'a>) -> bool,
) -> Vec<Widget<'a>> {
    for container in neighbourhoods(holder) {
        let mut matches: Vec<_> = container.subtree().filter(|widget| is_match(*widget)).collect();
        if matches.is_empty() {
            continue;
        }
        matches.retain(|widget| !has_own_heading(*widget, container, holder));
        if matches.len() > 1 {
            let adjacent = adjacent(container, text, &matches);
            matches = adjacent.map_or(matches, |widget| vec![widget]);
        }
        return matches;
    }
    Vec::new()
}

/// Whether a widget belongs with another text of the same kind. Without this, once Bob's card had
/// lost its button, `near "Bob"` would find the one on Alice's.
fn has_own_heading<'a>(widget: Widget<'a>, container: Widget<'a>, holder: Widget<'a>) -> bool {
    let kind = |w: Widget<'a>| {
        (w.role, w.data().attribute(attribute::TAG), w.data().attribute(attribute::CLASS))
    };
    let branch = widget.lineage().take_while(|outer| *outer != container).last();
    branch.into_iter().flat_map(Widget::subtree).any(|other| {
        kind(other) == kind(holder) && runs(other).next().is_some() && !other.is_within(widget)
    })
}

/// The match that the text labels by its place: straight after it or, for a toggle, straight before.
fn adjacent<'a>(container: Widget<'a>, text: &str, matches: &[Widget<'a>]) -> Option<Widget<'a>> {
    enum Piece<'a> {
        Text(&'a str),
        Match(Widget<'a>),
    }
    let mut pieces = Vec::new();
    let mut inside = None;
    let _ = container.read(|widget, run| {
        match run.map(str::trim) {
            None if inside == Some(widget) => inside = None,
            None if inside.is_none() && matches.contains(&widget) => {
                inside = Some(widget);
                pieces.push(Piece::Match(widget));
            }
            Some(run) if inside.is_none() && run.chars().any(char::is_alphanumeric) => {
                pieces.push(Piece::Text(run));
            }
            _ => {}
        }
        ControlFlow::<()>::Continue(())
    });
    let mut labelled = pieces.windows(2).filter_map(|pair| match pair {
        [Piece::Text(run), Piece::Match(w)] if *run == text && !w.role.is_toggle() => Some(*w),
        [Piece::Match(w), Piece::Text(run)] if *run == text && w.role.is_toggle() => Some(*w),
        _ => None,
    });
    labelled.next().filter(|_| labelled.next().is_none())
}
