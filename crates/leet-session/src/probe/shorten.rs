use super::stage::{Route, RouteStep};
use crate::Halt;

/// Each try is a fresh start, so only this many go into shortening a route.
const MOST_TRIES: usize = 12;

/// Leaves out of a route what the finding does not need: large stretches first, then single steps.
pub fn shorten<'p>(
    route: &Route<'p>,
    mut still_shows: impl FnMut(&Route<'p>) -> Result<bool, Halt>,
) -> Result<Vec<RouteStep<'p>>, Halt> {
    let mut kept = route.to_vec();
    // The first step opens the app.
    let (mut stretch, mut from, mut tries) = (kept.len() - 1, 1, 0);
    while stretch > 0 && tries < MOST_TRIES {
        if from >= kept.len() {
            (stretch, from) = (stretch / 2 + usize::from(stretch > 1 && stretch % 2 == 1), 1);
            continue;
        }
        let mut shorter = kept.clone();
        shorter.drain(from..kept.len().min(from + stretch));
        tries += 1;
        if still_shows(&shorter)? { kept = shorter } else { from += stretch }
    }
    Ok(kept)
}
