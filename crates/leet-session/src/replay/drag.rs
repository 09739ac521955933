//! Ends a drag whose end depends on what it brings about.

use leet_model::{
    Action, Aim, Command, Destination, Manner, Offset, Role, Side, Snapshot, Target, Widget,
};
use leet_run::Blame;

use super::Replay;
use crate::Halt;
use crate::widgets::neighbours;

/// A list makes way when the pointer enters an item, or one half of it. The first try often puts what is
/// dragged on the item's other side.
const TRIES: usize = 9;
const NEAR_CORNER: Offset = Offset { x: 4, y: 4 };
/// A point beyond a widget is taken for the nearest one on it.
const FAR_CORNER: Offset = Offset { x: 1 << 20, y: 1 << 20 };

impl Replay<'_, '_> {
    /// `before` is the app as it was when `dragged` was picked up.
    pub(super) fn end_drag(
        &mut self,
        action: &Action,
        dragged: Aim,
        destination: &Destination,
        before: &Snapshot,
    ) -> Result<(), Halt> {
        let has_arrived = match destination {
            Destination::On(target, at) => self.carry(action, target, *at).map(|()| true)?,
            Destination::Beside(side, target) => {
                self.carry_beside(action, dragged, *side, target, before)?
            }
            Destination::By(_) => true,
        };
        self.session.driver.act(&Command::LetGo)?;
        self.settle_after(&Command::LetGo)?;
        match (destination, action.target()) {
            (Destination::Beside(side, neighbour), Some(item)) if !has_arrived => {
                let problem = self.problem(
                    Blame::Script,
                    format!("{item} does not move {side} {neighbour}"),
                    0,
                );
                Err(problem
                    .help("for a list that makes no way until the drop, write `to` in its place")
                    .into())
            }
            _ => Ok(()),
        }
    }

    fn carry(&mut self, action: &Action, target: &Target, at: Option<Offset>) -> Result<(), Halt> {
        let manner = Manner { at, ..action.manner() };
        self.retry(|replay| {
            let carry = match replay.destination(target) {
                Ok(widget) => Command::Carry(Aim { widget, manner }),
                Err(setback) => return Ok(Err(setback)),
            };
            let obstacle = replay.session.driver.act(&carry)?;
            Ok(obstacle.map_or(Ok(()), |obstacle| Err(Self::obstructed(action, obstacle))))
        })
    }

    /// Tells whether it has come there.
    fn carry_beside(
        &mut self,
        action: &Action,
        dragged: Aim,
        side: Side,
        target: &Target,
        before: &Snapshot,
    ) -> Result<bool, Halt> {
        let is_there = |replay: &Self| {
            let item = replay.session.oracle.snapshot.get(dragged.widget);
            let (Some(item), Ok(other)) = (item, replay.find(target)) else { return false };
            // The two may be parts of their items, which hold nothing else of the kind.
            let is_item = |outer: &Widget<'_>| {
                outer.subtree().all(|inner| {
                    inner == item || inner.role != item.role || inner.role == Role::Generic
                })
            };
            let whole = [item].into_iter().chain(item.ancestors().take_while(is_item));
            let mut beside = whole
                .filter_map(|whole| neighbours(whole, before)[usize::from(side == Side::Before)]);
            beside.any(|neighbour| other.is_within(neighbour))
        };
        let corners = if side == Side::Before {
            [NEAR_CORNER, FAR_CORNER]
        } else {
            [FAR_CORNER, NEAR_CORNER]
        };
        for at in [None, Some(corners[0]), Some(corners[1])].into_iter().cycle().take(TRIES) {
            if is_there(self) {
                break;
            }
            self.carry(action, target, at)?;
            self.settle(self.session.patience())?;
        }
        Ok(is_there(self))
    }
}
