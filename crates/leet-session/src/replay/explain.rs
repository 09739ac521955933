//! Words for a step that cannot be followed: the place, the cause and what to do.

use leet_locate::{Finder, Miss, closest};
use leet_model::{Action, Obstacle, Role, Target, Widget};
use leet_run::{Blame, Problem};

use super::{Hope, Replay, Setback};

const MATCHES_SHOWN: usize = 8;

impl Replay<'_, '_> {
    /// Points at the step's target or, for a greater `depth`, at one of its scopes.
    pub(super) fn problem(&self, blame: Blame, message: String, depth: usize) -> Problem {
        let span = self.line.targets.get(depth).unwrap_or(&self.line.span);
        let help = format!(
            "`leet inspect {}:{}` shows the app at this step",
            self.plan.file, self.line.number
        );
        Problem::new(blame, message).at(self.plan.place(self.line, span)).help(help)
    }

    pub(super) fn missed(blame: Blame, target: Target, miss: Miss) -> Setback {
        let hope = if matches!(miss, Miss::Nothing { .. }) { Hope::Timeout } else { Hope::Timers };
        let lookup = Some(miss.clone());
        let setback = Setback::new(hope, move |replay| {
            let snapshot = &replay.session.oracle.snapshot;
            let finder = Finder::new(snapshot);
            let part = target.parts().nth(miss.depth()).unwrap_or(&target);
            let Miss::Several { matches, depth } = &miss else {
                let closest = closest(&finder, part)
                    .into_iter()
                    .filter(|_| !part.is_element())
                    .map(|candidate| {
                        format!(
                            "closest: {}{}",
                            candidate.target,
                            if candidate.rendered { "" } else { ", which is hidden" }
                        )
                    });
                let address = snapshot
                    .address()
                    .map(|address| format!("the page is {}", replay.plan.relative(address)));
                return replay
                    .problem(blame, format!("nothing matches {part}"), miss.depth())
                    .notes(closest)
                    .notes(address);
            };
            let shown =
                matches.iter().take(MATCHES_SHOWN).filter_map(|handle| snapshot.get(*handle));
            let rest = matches
                .len()
                .checked_sub(MATCHES_SHOWN + 1)
                .map(|rest| format!("and {} more", rest + 1));
            replay
                .problem(blame, format!("{} widgets match {part}", matches.len()), *depth)
                .notes(shown.map(|widget| finder.describe(widget).to_string()).chain(rest))
                .help("write the one that you mean as it is listed here")
        });
        Setback { miss: lookup, ..setback }
    }

    pub(super) fn obstructed(action: &Action, obstacle: Obstacle) -> Setback {
        let target = action.target().map(Target::to_string).unwrap_or_default();
        let (hope, message) = match obstacle {
            Obstacle::Gone => {
                (Hope::Timeout, format!("{target} never held still long enough to be reached"))
            }
            Obstacle::OutOfView => {
                (Hope::Timeout, format!("no scrolling brings {target} within reach of the pointer"))
            }
            Obstacle::UnfitText if matches!(action, Action::Set(..)) => {
                (Hope::None, format!("{target} takes a colour, written like #ff8800"))
            }
            Obstacle::NoSuchText => (Hope::Timeout, format!("{target} does not show this text")),
            Obstacle::NoPlaceToDrop => {
                (Hope::None, format!("{target} could not be brought to where it is to be dropped"))
            }
            Obstacle::NoChooser => (Hope::None, format!("a click on {target} asked for no file")),
            Obstacle::UnfitText => (
                Hope::None,
                format!("{target} takes a date or time, written like 2027-01-31 or 23:59"),
            ),
            Obstacle::OutOfRange { least, most } => {
                (Hope::Timers, format!("{target} takes a number from {least} to {most}"))
            }
            Obstacle::NoWindow => {
                (Hope::Timeout, "the app has no window that takes keys".to_owned())
            }
            Obstacle::Impossible if target.is_empty() => {
                (Hope::None, format!("the app in front cannot take `{}`", action.verb()))
            }
            Obstacle::Impossible => {
                (Hope::None, format!("the platform has no way to {} {target}", action.verb()))
            }
            Obstacle::NoHistory => {
                let way = if *action == Action::Back { "back" } else { "forward" };
                (Hope::None, format!("there is no page to go {way} to"))
            }
            Obstacle::Covered { by } => {
                return Setback::new(Hope::Timeout, move |replay| {
                    let snapshot = &replay.session.oracle.snapshot;
                    let cover = by.and_then(|handle| snapshot.get(handle)).map(most_telling);
                    let cover = cover.map_or("something".to_owned(), |cover| {
                        Finder::new(snapshot).describe(cover).to_string()
                    });
                    replay.problem(Blame::Script, format!("{target} is covered by {cover}"), 0)
                });
            }
        };
        Setback::broken(hope, message)
    }
}

/// A person knows an overlay as the dialog or banner that it is part of.
fn most_telling(cover: Widget<'_>) -> Widget<'_> {
    let tells = |outer: &Widget<'_>| {
        matches!(outer.role, Role::AlertDialog | Role::Banner | Role::Dialog)
            || outer.role == Role::Region && outer.given_name().is_some()
    };
    cover.lineage().find(tells).unwrap_or(cover)
}
