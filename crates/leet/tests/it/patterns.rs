//! What the patterns tell, to `expect` and to rules, and what comes and goes within a step.

use serde_json::json;

use crate::support::{Bench, SCRIPT, rule_file};

#[test]
fn cells_ranges_scrolling_and_selection_are_read_and_operated() {
    let steps = r#"
        open "/patterns.html"
        expect table rows 2
        expect table columns 4
        expect cell under "Price" in row "Matcha" text "9.00"
        expect cell "9.00" header "Price"
        expect cell "9.00" row 2
        expect cell "9.00" column 3
        type textbox under "Count" in row "Matcha" "3"
        set slider "Strength" "5"
        expect slider min 1
        expect slider max 5
        set spinbutton "Cups" "6"
        expect spinbutton value "6"
        scroll log "50%"
        expect log scroll "0,250"
        scroll-to text "Last line"
        expect log scroll "0,500"
        select-text textbox "Note" "step"
        expect textbox "Note" selection "step"
        write "gap"
        expect textbox "Note" value "Mind the gap"
        select-text status "Order" "1042 is"
        expect document selection "1042 is"
        resize document "800x600"
        expect document size "800x600"
        expect log size /x100$/
    "#;
    let bench = Bench::new();
    bench.run(steps, &["--verify"]).exits(0);
    assert_eq!(bench.site.effects(), ["matcha=3"]);
    for reading in ["dock", "view", "scroll", "header"] {
        let unknown = format!("the platform cannot tell the {reading} of table");
        bench
            .run(&format!("open \"/patterns.html\"\nexpect table {reading} /./"), &[])
            .exits(3)
            .says(&[&unknown]);
    }
}

#[test]
fn rules_read_the_patterns_and_make_gestures() {
    let bench = Bench::new();
    let options = ["--rules", &rule_file("patterns.ts"), "--allow-writes"];
    let ran = bench.run("open \"/patterns.html\"\nopen \"/dragging.html\"", &options);
    assert_eq!([ran.exits(0).tally("reads"), ran.tally("gestures")], [[1, 0, 0]; 2]);
    assert_eq!(bench.site.effects(), ["done Milk at 100,50", "split 230", "price 40"]);
}

#[test]
fn a_toast_that_is_gone_before_the_check_has_still_appeared() {
    let steps = r#"
        open "/toast.html"
        click button "Save"
        expect no text "Saved"
        expect text "Saved" appeared
        click button "Nothing"
        expect text "Saved" appeared
    "#;
    let ran = Bench::new().run(steps, &["--timeout", "2s"]);
    assert_eq!(ran.exits(1).outcomes(), ["done", "done", "done", "done", "done", "failed"]);
}

#[test]
fn a_click_waits_for_the_pages_scripts_and_one_that_loses_its_effect_says_so() {
    let bench = Bench::new();
    bench.site.set_state(json!({ "ready": true }));
    bench.write(SCRIPT, "open \"/unready.html\"\nclick button \"Save\"");
    bench.leet(&["repair", SCRIPT, "--write"]).exits(0);
    assert!(bench.read("test.map.json").contains("Saved"));
    assert!(!bench.replay(&[]).exits(0).said.contains("no effect"));
    bench.site.set_state(json!({ "ready": false }));
    bench.replay(&[]).says(&[r#"test.leet:3 had no effect: it did not show "Saved""#]);
}
