//! Gestures of the pointer and of fingers, and text that is more than a field's value.

use crate::support::{Bench, Recording, round_trip};

#[test]
fn a_rich_text_editor_gets_the_same_content() {
    round_trip(
        &Bench::new(),
        "editor.html",
        |hand| {
            hand.move_to(300, 10)?;
            hand.click_here()?;
            hand.xdotool(&["type", ", read "])?;
            hand.xdotool(&["key", "ctrl+b", "t", "h", "i", "x", "BackSpace", "s", "Return", "2"])?;
            hand.until_script_ends_with("write \"2\"")?;
            hand.click("button")
        },
        &[
            r#"click textbox "Letter" at 300,10"#,
            r#"write ", read ""#,
            r#"press "Control+b""#,
            r#"write "thix""#,
            r#"press "Backspace""#,
            r#"write "s""#,
            r#"press "Enter""#,
            r#"write "2""#,
            r#"click button "Send""#,
        ],
        &["<i>Dear</i> reader, read <b>this</b><div><b>2</b></div>"],
    );
}

#[test]
fn a_key_after_an_editors_tool_is_an_edit_of_its_own() {
    let bench = Bench::new();
    let steps = "open \"/undo-groups.html\"\nclick textbox\nclick button\npress \"Enter\"";
    bench.run(steps, &[]).exits(0);
    assert_eq!(bench.site.effects(), ["apart"]);
}

#[test]
fn a_pause_in_an_editor_is_kept_once_something_is_undone() {
    let bench = Bench::new();
    let recording = Recording::of(&bench, "undo-groups.html", &[], |hand| {
        hand.click("textbox")?;
        hand.xdotool(&["key", "a", "sleep", "3", "key", "Return"])?;
        hand.until_script_ends_with("write \"a\"\npress \"Enter\"")?;
        hand.press("ctrl+z")
    });
    let steps = [r#"write "a""#, r#"pause "1.5""#, r#"press "Enter""#, r#"press "Control+z""#];
    assert_eq!(recording.script[1..], steps);
    recording.replays_with(&["apart"]);
}

#[test]
fn the_page_has_time_between_the_clicks_of_a_double_click() {
    let bench = Bench::new();
    bench.run("open \"/double-click.html\"\ndouble-click button", &[]).exits(0);
    assert_eq!(bench.site.effects(), ["apart"]);
}

#[test]
fn a_box_that_slides_from_under_the_pointer_is_checked_once() {
    let bench = Bench::new();
    bench.run("open \"/sliding-row.html\"\ncheck checkbox", &[]).exits(0);
    assert_eq!(bench.site.effects(), ["tea=true"]);
}

#[test]
fn text_that_has_stood_before_it_is_cleared_stays_a_step() {
    let bench = Bench::new();
    let recording = Recording::of(&bench, "input-method.html", &[], |hand| {
        hand.fill(r#"textbox "Word""#, "7")?;
        hand.until_settled()?;
        hand.xdotool(&["key", "BackSpace"])?;
        hand.until_script_ends_with(r#""Word" """#)
    });
    assert_eq!(recording.script, [r#"type textbox "Word" "7""#, r#"type textbox "Word" """#]);
}

#[test]
fn undoing_from_outside_a_field_gives_it_the_text_that_the_hand_got() {
    let bench = Bench::new();
    Recording::of(&bench, "undo.html", &[], |hand| {
        hand.fill("textbox", "tea")?;
        hand.xdotool(&["key", "Home", "a"])?;
        hand.click("button")?;
        hand.xdotool(&["key", "ctrl+z"])?;
        hand.until_script_ends_with(r#""Word" "tea""#)?;
        hand.click("button")
    })
    .replays_with(&["atea", "tea"]);
    let steps = "open \"/undo.html\"\ntype textbox \"Word\" \"tea\"\nclick button\npress \"Control+z\"\nclick button";
    bench.run(steps, &[]).exits(0);
    assert_eq!(bench.site.effects(), ["tea", "tea"]);
}

#[test]
fn the_star_under_the_pointer_is_kept_for_a_key_in_a_rating() {
    round_trip(
        &Bench::new(),
        "rating.html",
        |hand| {
            hand.click(r#"radio "One""#)?;
            hand.point_at(r#"radio "Three""#)?;
            hand.press("Right")
        },
        &[r#"check radio "One""#, r#"hover radio "Three""#, r#"press "ArrowRight""#],
        &["One pointed at", "Three pointed at"],
    );
}

#[test]
fn what_an_input_method_commits_is_recorded_and_its_enter_submits_nothing() {
    // GTK's own input method takes a character's number, and Enter confirms it.
    let tea = ["key", "ctrl+shift+u", "1", "f", "3", "7", "5", "Return"];
    round_trip(
        &Bench::new(),
        "input-method.html",
        |hand| {
            hand.fill(r#"textbox "Word""#, "caf")?;
            hand.xdotool(&["key", "ctrl+shift+u", "e", "9", "Return"])?;
            hand.xdotool(&tea)?;
            hand.until_script_ends_with("\"café🍵\"")?;
            hand.press("Return")?;
            hand.click(r#"textbox "Note""#)?;
            hand.xdotool(&tea)?;
            hand.until_script_ends_with("write \"🍵\"")?;
            hand.click("button")
        },
        &[
            r#"type textbox "Word" "café🍵""#,
            r#"press "Enter""#,
            r#"click textbox "Note""#,
            r#"write "🍵""#,
            r#"click button "Copy code""#,
        ],
        &["sent café🍵", "🍵"],
    );
}

#[test]
fn a_paste_is_the_fields_text_unless_the_page_takes_it() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "input-method.html",
        |hand| {
            let enter = |field: &str| {
                hand.point_at(&format!("textbox {field:?}"))?;
                hand.gesture(&["click", "1"])
            };
            enter("Copy")?;
            hand.xdotool(&["key", "ctrl+a", "ctrl+c"])?;
            enter("Word")?;
            hand.gesture(&["key", "ctrl+v"])?;
            enter("Digits")?;
            hand.press("ctrl+v")
        },
        &[
            r#"click textbox "Copy""#,
            r#"type textbox "Word" "123456""#,
            r#"click textbox "Digits""#,
            r#"paste "123456""#,
        ],
        &["pasted 123456"],
    );
    let copy = "open \"/input-method.html\"\nclick button\nexpect clipboard \"TEATIME\"\nexpect clipboard /^x/";
    let failure = r#"expected the clipboard's text to match /^x/, but it is "TEATIME""#;
    bench.run(copy, &["--timeout", "1s"]).exits(1).says(&[failure]);
}

#[test]
fn a_drag_is_its_source_destination_and_offsets() {
    round_trip(
        &Bench::new(),
        "dragging.html",
        |hand| {
            hand.drag(&[(20, 20), (350, 60)])?;
            hand.drag(&[(20, 20), (700, 50)])?;
            hand.drag(&[(204, 150), (284, 150)])?;
            hand.drag(&[(10, 210), (156, 210)])?;
            hand.drag(&[(73, 260), (108, 260)])
        },
        &[
            r#"drag listitem "Milk" at 20,20 to region "Done" at 50,60"#,
            r#"drag listitem "Milk" at 20,20 to region "Bin" at 100,50"#,
            r#"drag separator "Split" at 4,30 by 80,0"#,
            r#"set slider "Price" "73""#,
            r#"select-text paragraph "Green tea is best" "tea""#,
        ],
        &["done Milk at 50,60", "binned", "split 280", "price 73", "selected tea"],
    );
}

#[test]
fn a_canvas_takes_points_and_a_nameless_icon_has_a_readable_target() {
    round_trip(
        &Bench::new(),
        "canvas.html",
        |hand| {
            hand.move_to(70, 60)?;
            hand.click_here()?;
            hand.drag(&[(30, 30), (120, 180), (220, 30)])?;
            hand.xdotool(&["click", "--repeat", "2", "4"])?;
            hand.until_script_ends_with("\"0,-240\" at 200,10")?;
            hand.move_to(10, 260)?;
            hand.click_here()
        },
        &[
            r#"click canvas "Board" at 50,40"#,
            r#"draw canvas "Board" "10,10 100,160 200,10""#,
            r#"wheel canvas "Board" "0,-240" at 200,10"#,
            r#"click generic with class "close-icon""#,
        ],
        &[
            "from 50,40 to 50,40, lowest 40",
            "from 10,10 to 200,10, lowest 160",
            "zoom -1",
            "zoom -1",
            "close",
        ],
    );
}

#[test]
fn other_buttons_held_keys_a_long_click_and_a_new_size_are_steps() {
    let bench = Bench::new();
    let mut recording = Recording::of(&bench, "canvas.html", &[], |hand| {
        hand.move_to(100, 320)?;
        hand.gesture(&["click", "2"])?;
        hand.gesture(&[
            "keydown", "ctrl", "keydown", "shift", "click", "1", "keyup", "shift", "keyup", "ctrl",
        ])?;
        hand.move_to(150, 320)?;
        hand.gesture(&["mousedown", "1", "sleep", "1.2", "mouseup", "1"])?;
        hand.gesture(&["getactivewindow", "windowsize", "900", "700"])?;
        hand.until_settled()
    });
    let [hold, resize] = recording.script.split_off(2).try_into().unwrap();
    assert_eq!(
        recording.script,
        [r#"middle-click paragraph "Tile""#, r#"click paragraph "Tile" holding "Control+Shift""#]
    );
    assert!(
        hold.starts_with(r#"hold paragraph "Tile" ""#)
            && resize.starts_with("resize document \"89"),
        "{hold}\n{resize}"
    );
    bench.append(r#"expect text "Narrow""#);
    recording.replays_with(&["button 1", "button 0 shift control", "button 0 held"]);
}

#[test]
fn custom_lists_dates_and_colours_replay_the_chosen_value() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "pickers.html",
        |hand| {
            hand.click("combobox")?;
            hand.click(r#"option "Sencha""#)?;
            let day = hand.bounds_of("textbox")?;
            hand.move_to(day.x + 10, day.middle().1)?;
            hand.gesture(&["click", "1"])?;
            hand.xdotool(&["key", "1", "Tab", "3", "1", "2", "0", "2", "7"])?;
            hand.until_script_ends_with("\"2027-01-31\"")?;
            hand.point_at(r#"button "Colour""#)?;
            hand.opening_a_window(&["click", "1"])?;
            hand.xdotool(&["key", "Up"])?;
            hand.until_script_ends_with("\"#030303\"")?;
            hand.xdotool(&["key", "Return"])?;
            hand.click(r#"button "Report""#)
        },
        &[
            r#"click combobox "Tea""#,
            r#"click option "Sencha""#,
            r#"type textbox "Day" "2027-01-31""#,
            r##"set button "Colour" "#030303""##,
            r#"click button "Report""#,
        ],
        &["sencha", "2027-01-31,#030303"],
    );
}

#[test]
fn on_a_device_the_mouse_is_a_finger() {
    let bench = Bench::new();
    let recording = Recording::of(&bench, "touch.html", &["--device", "pixel 7"], |hand| {
        hand.click("button")?;
        hand.drag(&[(300, 120), (100, 120)])?;
        hand.gesture(&["mousedown", "1", "sleep", "1.2", "mouseup", "1"])?;
        hand.until_settled()
    });
    let steps = [
        r#"tap button "Buy""#,
        r#"swipe paragraph "Milk" "left 200" at 300,40"#,
        r#"long-press paragraph "Milk""#,
    ];
    assert_eq!(recording.script, steps);
    recording.replays_with(&["click by touch on Android", "swipe left", "long press"]);

    let gestures = "open \"/touch.html\"\npinch text \"Milk\" \"2\"\npinch text \"Milk\" \"0.5\"\nswipe text \"Milk\" \"right\"\ntap button";
    bench.run(gestures, &[]).exits(0);
    assert_eq!(bench.site.effects(), ["pinch 2.0", "pinch 0.5", "swipe right", "click by touch"]);
}

#[test]
fn a_virtual_list_is_scrolled_until_the_row_exists() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "virtual.html",
        |hand| {
            hand.move_to(200, 100)?;
            hand.xdotool(&["click", "--repeat", "5", "5"])?;
            hand.until_script_ends_with("\"0,600\"")?;
            hand.until_settled()?;
            hand.click(r#"button in listitem "Order 24""#)
        },
        &[r#"scroll list "Orders" "0,600""#, r#"click button "Open" in listitem "Order 24""#],
        &["open 24"],
    );
    let steps = r#"
        open "/virtual.html"
        click button in listitem "Order 340"
        click button in listitem "Order 12"
        expect no listitem "Order 40"
    "#;
    bench.run(steps, &[]).exits(1).says(&[r#"expected no listitem "Order 40", but there is one"#]);
    assert_eq!(bench.site.effects(), ["open 340", "open 12"]);
}

#[test]
fn a_feed_is_scrolled_until_it_has_grown_to_the_place() {
    let steps = "open \"/feed.html\"\nscroll document \"0,2500\"\nexpect document scroll \"0,2500\"\nexpect article count 4";
    Bench::new().run(steps, &["--verify"]).exits(0);
}

#[test]
fn a_gestures_value_that_makes_no_sense_is_the_users_input() {
    for (step, advice) in [
        (r#"swipe canvas "sideways""#, r#"write "left", "right", "up" or "down""#),
        (r#"draw canvas "10,10""#, "write from 2 to 10000 points"),
        (r#"hold canvas "long""#, "write up to 60 seconds"),
        (r#"drag canvas"#, "expected `to`, `before`, `after` or `by`"),
        (r#"click canvas at 10"#, "expected two whole numbers"),
        (r#"click canvas holding "Fn""#, r#""Fn" is not Control, Alt, Meta or Shift"#),
    ] {
        Bench::new()
            .run(&format!("open \"/canvas.html\"\n{step}"), &[])
            .exits(2)
            .says(&["test.leet:3", advice]);
    }
}
