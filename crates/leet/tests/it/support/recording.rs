//! Records from real X input, replays, and compares what the page received.

use anyhow::Result;
use xtask::{Desktop, Hand};

use super::{Bench, LEET, SCRIPT};

pub struct Recording<'b> {
    bench: &'b Bench,
    /// The lines after the first `open`.
    pub script: Vec<String>,
}

impl<'b> Recording<'b> {
    pub fn of(
        bench: &'b Bench,
        page: &str,
        options: &[&str],
        work: impl FnOnce(&Hand) -> Result<()>,
    ) -> Self {
        Self::at(bench, &format!("{}/{page}", bench.site.address), options, work)
    }

    pub fn at(
        bench: &'b Bench,
        address: &str,
        options: &[&str],
        work: impl FnOnce(&Hand) -> Result<()>,
    ) -> Self {
        let desktop = Desktop::start().unwrap();
        let options: Vec<_> =
            [address].iter().chain(options).map(|option| option.to_string()).collect();
        let leet = bench.prepare(desktop.command(LEET));
        let hand = Hand::record_with(&desktop, leet, &bench.path(""), &options, SCRIPT).unwrap();
        work(&hand).unwrap();
        assert!(hand.finish().unwrap().success(), "{}", bench.read(Hand::TERMINAL));
        Self { bench, script: bench.recorded() }
    }

    #[track_caller]
    pub fn replays_with(&self, effects: &[&str]) {
        assert_eq!(self.bench.site.effects(), effects, "while recording");
        self.bench.replay(&["--verify"]).exits(0);
        assert_eq!(self.bench.site.effects(), effects, "in the replay");
    }
}

#[track_caller]
pub fn round_trip(
    bench: &Bench,
    page: &str,
    work: impl FnOnce(&Hand) -> Result<()>,
    script: &[&str],
    effects: &[&str],
) {
    let recording = Recording::of(bench, page, &[], work);
    assert_eq!(recording.script, script);
    recording.replays_with(effects);
}
