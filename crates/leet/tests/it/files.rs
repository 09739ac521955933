//! Uploads and downloads.

use std::fs;

use xtask::Desktop;

use crate::support::{Bench, SCRIPT, round_trip};

#[test]
fn an_uploaded_file_is_kept_beside_the_script() {
    let (bench, elsewhere) = (Bench::new(), tempfile::tempdir().unwrap());
    let file = elsewhere.path().join("cat.txt");
    round_trip(
        &bench,
        "files.html",
        |hand| {
            for (button, content) in [("Photo", "miaow"), ("Attach", "purr")] {
                fs::write(&file, content)?;
                hand.point_at(&format!("button {button:?}"))?;
                hand.opening_a_window(&["click", "1"])?;
                hand.until_window_is(|name| name.starts_with("Open"))?;
                hand.xdotool(&["type", &file.to_string_lossy()])?;
                // The dialog takes a moment to see that the file is there.
                xtask::wait_for("the dialog to take the file", || {
                    hand.xdotool(&["key", "alt+o", "sleep", "1"]).ok()?;
                    hand.script().ends_with("cat.txt\"\n").then_some(())
                })?;
                hand.until_settled()?;
            }
            Ok(fs::remove_file(&file)?)
        },
        &[
            r#"upload button "Photo" "test.files/cat.txt""#,
            r#"upload button "Attach" "test.files/2/cat.txt""#,
        ],
        &["cat.txt: miaow", "cat.txt: purr"],
    );
    bench
        .run("open \"/files.html\"\ndrop region \"Attachments\" \"test.files/cat.txt\"", &[])
        .exits(0);
    assert_eq!(bench.site.effects(), ["cat.txt: miaow"]);
    bench
        .run("open \"/files.html\"\nupload button \"Photo\" \"dog.txt\"", &[])
        .exits(2)
        .says(&["there is no file dog.txt"]);
    assert!(!bench.site.has_effects());
}

#[test]
fn a_download_is_checked_by_name_and_content_headed_as_headless() {
    let bench = Bench::new();
    round_trip(&bench, "files.html", |hand| hand.click("link"), &[r#"click link "Export""#], &[]);
    bench.append(r#"expect download "orders.csv" text /Sencha,4\.50$/"#);
    bench.replay(&[]).exits(0);
    let desktop = Desktop::start().unwrap();
    let headed = bench
        .prepare(desktop.command(crate::support::LEET))
        .args(["run", SCRIPT, "--headed"])
        .output()
        .unwrap();
    assert!(headed.status.success(), "{headed:?}");

    for (expectation, failure) in [
        (r#""orders.csv" text /Assam/"#, r#"but it is "tea,price Sencha,4.50""#),
        (r#""teas.csv""#, r#"but the last action saved "orders.csv""#),
    ] {
        let steps = format!("open \"/files.html\"\nclick link\nexpect download {expectation}");
        bench.run(&steps, &["--timeout", "1s"]).exits(1).says(&[failure]);
    }
    bench.assert_nothing_is_left();
}
