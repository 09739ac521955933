//! Pages from real component libraries: a session with the hardest widgets of each, and a random hand.

use anyhow::Result;
use xtask::Components;
use xtask::trial::{components, random};

use crate::support::LEET;

#[test]
fn a_session_on_each_component_library_replays_unedited() -> Result<()> {
    let pages = Components::start()?;
    for page in Components::PAGES {
        let folder = tempfile::tempdir()?;
        let script = components::record(LEET.as_ref(), &pages, page, folder.path())?;
        components::replay(LEET.as_ref(), &script)?;
    }
    Ok(())
}

#[test]
fn what_a_random_hand_does_replays_to_the_same_state() -> Result<()> {
    let pages = Components::start()?;
    for (seed, app) in [(1, "mui"), (2, "editors"), (3, "django")] {
        random::try_seed(LEET.as_ref(), &pages, app, seed, 20, tempfile::tempdir()?.path())?;
    }
    Ok(())
}
