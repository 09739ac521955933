//! What a step has changed in the tree, as a person would tell it.

use std::collections::HashSet;

use leet_model::{Handle, Quoted, Role, Snapshot, Widget, collapse, shorten};
use serde::Serialize;

const MOST_LISTED: usize = 40;
const LONGEST_NAME: usize = 80;

#[derive(Default, Serialize)]
pub struct TreeChanges {
    listed: Vec<Change>,
    /// How many more there are.
    unlisted: usize,
}

#[derive(Serialize)]
struct Change {
    kind: &'static str,
    widget: String,
    /// Of one that has changed: what is no longer so, and what now is.
    #[serde(skip_serializing_if = "Option::is_none")]
    between: Option<[String; 2]>,
}

/// A widget in a few words, which need not tell it from all others.
pub fn caption(widget: Widget<'_>) -> String {
    let is_its_text = widget.is_control() && !widget.role.is_field()
        || matches!(
            widget.role,
            Role::Alert | Role::Heading | Role::ListItem | Role::Row | Role::Status
        )
        || widget.runs.iter().any(|run| !run.1.trim().is_empty());
    let text = || widget.text_within(LONGEST_NAME * 4).filter(|_| is_its_text);
    match widget.given_name().map(str::to_owned).or_else(text).filter(|name| !name.is_empty()) {
        Some(name) => format!("{} {}", widget.role, Quoted(&shorten(&name, LONGEST_NAME))),
        None => widget.role.to_string(),
    }
}

fn facts(widget: Widget<'_>) -> Vec<String> {
    let text = collapse(&widget.runs.iter().map(|run| run.1.as_str()).collect::<String>());
    let words = widget.given_name().unwrap_or(&text);
    let words = (!words.is_empty()).then(|| Quoted(&shorten(words, LONGEST_NAME)).to_string());
    words.into_iter().chain(widget.remarks()).filter(|fact| fact != "focused").collect()
}

fn telling(snapshot: &Snapshot, widget: Handle) -> Option<Widget<'_>> {
    snapshot.get(widget).filter(|widget| widget.is_telling())
}

/// The outermost of these that only `here` shows.
fn only_in<'s>(here: &'s Snapshot, there: &Snapshot, touched: &HashSet<Handle>) -> Vec<Widget<'s>> {
    let is_only_here = |widget: &Widget<'_>| {
        touched.contains(&widget.handle)
            && telling(there, widget.handle).is_none()
            && widget.is_telling()
    };
    // A whole new page is the commonest case, and by far the largest.
    let is_new_window = |window: &Widget<'_>| there.get(window.handle).is_none();
    if here.windows().all(|window| is_new_window(&window)) {
        return here.windows().filter(|window| window.is_telling()).collect();
    }
    let widgets = touched.iter().filter_map(|widget| here.get(*widget)).filter(is_only_here);
    widgets.filter(|widget| !widget.ancestors().any(|outer| is_only_here(&outer))).collect()
}

impl TreeChanges {
    /// `touched` are the widgets that deltas have named in between.
    pub fn between(before: &Snapshot, now: &Snapshot, touched: &[Handle]) -> Self {
        let touched: HashSet<_> = touched.iter().copied().collect();
        let difference = |widget: Widget<'_>| {
            let (was, is) = (facts(telling(before, widget.handle)?), facts(widget));
            let lacking = |these: &[String], those: &[String]| {
                Vec::from_iter(these.iter().filter(|fact| !those.contains(fact)).cloned())
                    .join(", ")
            };
            (was != is).then(|| [lacking(&was, &is), lacking(&is, &was)])
        };
        let is_changed = |widget: &Widget<'_>| {
            before.get(widget.handle).is_some_and(|was| {
                (&was.name, &was.runs, &was.value, was.states)
                    != (&widget.name, &widget.runs, &widget.value, widget.states)
            }) && widget.is_telling()
                && difference(*widget).is_some()
        };
        let changed = touched.iter().filter_map(|widget| now.get(*widget)).filter(is_changed);
        let mut changes = Self::default();
        for (kind, snapshot, mut widgets) in [
            ("changed", now, changed.collect()),
            ("added", now, only_in(now, before, &touched)),
            ("removed", before, only_in(before, now, &touched)),
        ] {
            snapshot.sort(&mut widgets);
            let room = widgets.len().min(MOST_LISTED / 2).min(MOST_LISTED - changes.listed.len());
            changes.unlisted += widgets.len() - room;
            changes.listed.extend(widgets.into_iter().take(room).map(|widget| Change {
                kind,
                widget: caption(widget),
                between: (kind == "changed").then(|| difference(widget)).flatten(),
            }));
        }
        changes
    }
}
