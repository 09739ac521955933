//! `--verify` compares the mirror with a full read, and with the browser's accessibility tree.

use crate::support::Bench;

/// A modal dialog that no slot shows, a table that turns into a layout table, and an empty label.
const RARE_PAGES: [u32; 4] = [30, 37, 40, 233];

/// `LEET_SEEDS=200 cargo test mirror` tries more.
fn seeds() -> impl Iterator<Item = u32> {
    (1..=std::env::var("LEET_SEEDS").map_or(4, |count| count.parse().unwrap())).chain(RARE_PAGES)
}

#[test]
fn the_mirror_equals_a_full_read_through_random_changes() {
    let bench = Bench::new();
    let round = "click button #change\npress \"F2\"\npress \"F2\"\npress \"F4\"\npress \"F2\"\n";
    for seed in seeds() {
        let ran = bench
            .run(&format!("open \"/shifting.html?{seed}\"\n{}", round.repeat(12)), &["--verify"]);
        assert_eq!(ran.code, 0, "seed {seed}: {}", ran.said);
        assert_eq!(ran.steps().len(), 61);
    }
}
