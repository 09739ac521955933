//! Input past a limit is refused, and a page that lies or floods gains nothing.

use std::fs;

use anyhow::Result;
use xtask::Desktop;

use crate::support::{Bench, LEET};

#[test]
fn input_past_each_limit_or_in_a_newer_format_is_refused_within_a_gigabyte() -> Result<()> {
    let clock = xtask::limits::Clock::start()?;
    for case in xtask::limits::cases() {
        let bench = Bench::new();
        let command =
            bench.prepare(case.command(LEET.as_ref(), &bench.path(""), &clock.address)?);
        bench.meanwhile(command, |_| {}).says(&[case.words]).exits(case.code);
    }
    Ok(())
}

#[test]
fn a_page_cannot_forge_a_step_or_have_a_file_of_the_testers_copied() -> Result<()> {
    let (bench, desktop, elsewhere) =
        (Bench::new(), Desktop::start()?, tempfile::NamedTempFile::new()?);
    fs::write(&elsewhere, "the tester's own")?;
    let hand = bench.record(&desktop, &format!("liar.html?file={}", elsewhere.path().display()));
    hand.click(r#"button "Lie""#)?;
    hand.click(r#"link "Save""#)?;
    hand.finish()?;
    assert_eq!(bench.recorded(), [r#"click button "Lie""#, r#"click link "Save""#]);
    bench.append("expect status \"Told\" text \"0 doors\"");
    bench.replay(&[]).exits(0);
    assert!(!bench.all_files().contains("the tester's own"));
    bench.assert_nothing_is_left();
    Ok(())
}

#[test]
fn an_error_is_found_in_a_flood_of_chatter_and_deep_nesting_is_read() {
    let bench = Bench::new();
    let steps = "open \"/liar.html\"\nclick button \"Nest\"\nexpect status \"Told\" text \"nested\"\nclick button \"Flood\"";
    let ran = bench.run(steps, &["--timeout", "60s", "--out", "run"]);
    assert_eq!(ran.says(&["The one error"]).outcomes(), ["done"; 4]);
    assert!(bench.read("run/run.jsonl").len() < 10 << 20);
}
