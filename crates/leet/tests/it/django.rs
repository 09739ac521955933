use std::fs;
use std::path::Path;

use anyhow::Result;
use xtask::{Django, trial};

use crate::support::{Bench, LEET, SCRIPT};

const PASSWORD: &str = "k3ep-it-qu1et";
const EXAMPLE: &str = include_str!("../../../../examples/django/library.leet");

#[test]
fn the_example_is_what_a_hand_records_and_its_replay_leaves_the_same_data() -> Result<()> {
    let mut bench = Bench::new();
    let data = tempfile::tempdir()?;
    let app = Django::start(data.path(), None, PASSWORD)?;
    let seeded = app.dump()?;
    trial::record(Path::new(LEET), &app, PASSWORD, &bench.path(""))?;
    let recorded = app.dump()?;
    assert_ne!(recorded, seeded);
    let steps = |script: &str| script.split_once("\n\n").map(|(_, steps)| steps.to_owned());
    assert_eq!(steps(&bench.read(trial::SCRIPT)), steps(EXAMPLE));

    fs::write(bench.path(SCRIPT), EXAMPLE)?;
    bench.variables.push((Django::PASSWORD_VARIABLE, PASSWORD.to_owned()));
    let ran =
        bench.replay(&["--base-url", &app.url(), "--reset", &app.reset_command(), "--verify"]);
    assert_eq!(ran.exits(0).found("/message"), []);
    assert_eq!(app.dump()?, recorded);
    assert!(!bench.all_files().contains(PASSWORD));
    Ok(())
}
