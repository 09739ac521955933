//! However LEET ends, finished work is on disk and nothing of the browser is left.

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};
use xtask::{Desktop, wait_for};

use crate::support::{Bench, SCRIPT};

#[test]
fn kill_9_loses_no_step_and_the_next_run_removes_the_profile() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = bench.record(&desktop, "form.html");
    hand.fill(r#"textbox "City""#, "Oslo")?;
    hand.click(r#"button "Send""#)?;
    hand.end_with(Some(Signal::KILL))?;
    assert_eq!(bench.recorded(), [r#"type textbox "City" "Oslo""#, r#"click button "Send""#]);

    wait_for("the browser to end by itself", || bench.browsers().is_empty().then_some(()))?;
    assert_eq!(bench.leftover_files().len(), 1);
    bench.replay(&[]).exits(0);
    bench.assert_nothing_is_left();
    Ok(())
}

#[test]
fn closing_the_browser_ends_the_recording_with_the_text_in_hand() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = bench.record(&desktop, "form.html");
    hand.fill(r#"textbox "City""#, "Oslo")?;
    hand.until_script_ends_with("\"Oslo\"")?;
    hand.xdotool(&["key", "ctrl+w"])?;
    assert!(hand.end_with(None)?.success());
    assert_eq!(bench.recorded(), [r#"type textbox "City" "Oslo""#]);
    bench.assert_nothing_is_left();
    Ok(())
}

#[test]
fn an_interrupted_replay_exits_130_with_its_results_so_far() -> Result<()> {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let bench = Bench::new();
        bench.write(SCRIPT, "open \"/first.html\"\nexpect title \"Never\"");
        let mut command =
            bench.command(&["run", SCRIPT, "--timeout", "1h", "--json", "results.json"]);
        let replay = command.stdout(std::process::Stdio::piped()).spawn()?;
        wait_for("the page", || bench.site.has_effects().then_some(()))?;
        kill_process(Pid::from_child(&replay), signal)?;
        assert_eq!(replay.wait_with_output()?.status.code(), Some(130));
        assert!(bench.read("results.json").contains("\"interrupted\": true"));
        bench.assert_nothing_is_left();
    }
    Ok(())
}

#[test]
fn a_closed_terminal_does_not_stop_a_run() -> Result<()> {
    let bench = Bench::new();
    bench.write(SCRIPT, "open \"/first.html\"\nclick link \"Second\"");
    let (reader, writer) = std::io::pipe()?;
    drop(reader);
    assert!(bench.command(&["run", SCRIPT]).stdout(writer).status()?.success());
    assert_eq!(bench.site.effects(), ["first", "second"]);
    bench.assert_nothing_is_left();
    Ok(())
}
