//! Shadow roots, frames, tabs and pop-ups, which all form one tree.

use crate::support::{Bench, round_trip};

#[test]
fn input_in_a_shadow_root_is_on_the_true_widget_even_if_the_root_is_closed() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "shadows.html",
        |hand| {
            hand.fill(r#"textbox "Name open""#, "Ada")?;
            hand.click(r#"button "Save open""#)?;
            hand.fill(r#"textbox "Name closed""#, "Bo")?;
            hand.click(r#"button "Save closed Slotted""#)?;
            hand.click(r#"button "Declared""#)
        },
        &[
            r#"type textbox "Name open" "Ada""#,
            r#"click button "Save open""#,
            r#"type textbox "Name closed" "Bo""#,
            r#"click button "Save closed Slotted""#,
            r#"click button "Declared""#,
        ],
        &["open Ada", "closed Bo", "declared"],
    );
    assert_eq!(bench.replay(&[]).found("/widget/role"), [("nameless-control", "button"); 2]);
}

#[test]
fn nested_late_and_cross_origin_frames_are_recorded_like_the_rest() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "frames.html",
        |hand| {
            hand.fill(r#"textbox in frame "Card""#, "Ada")?;
            hand.click(r#"button in frame "Card""#)?;
            hand.click(r#"button in frame "Nested""#)?;
            hand.click(r#"button "Add""#)?;
            hand.click(r#"button in frame "Late""#)?;
            hand.click(r#"link in frame "Late""#)?;
            hand.click(r#"button "Pay""#)
        },
        &[
            r#"type textbox "Holder" in frame "Card" "Ada""#,
            r#"click button "Pay" in frame "Card""#,
            r#"click button "Pay" in frame "Nested" in frame "Card""#,
            r#"click button "Add""#,
            r#"click button "Pay" in frame "Late""#,
            r#"click link "Leave" in frame "Late""#,
            r#"click button "Pay""#,
        ],
        &["Card Ada", "Nested ", "Late ", "second", "outer"],
    );
    bench.append(r#"expect text "Paid by Nested""#);
    bench.replay(&[]).exits(0);
}

#[test]
fn rules_see_into_the_frames_that_show_and_into_no_others() {
    let steps = r#"
        open "/frame-faults.html"
        check checkbox "Agree"
        click button "Fill"
        expect textbox "Filled" value "from outside"
        click button "Remove"
        expect no button #in-shown
    "#;
    let options = [
        "--verify",
        "--select",
        "nameless-control,zero-size-enabled,offscreen-enabled,duplicate-id",
    ];
    let bench = Bench::new();
    assert_eq!(
        bench.run(steps, &options).exits(0).found("/widget/id"),
        [("nameless-control", "in-shown")]
    );
    let shown = bench.run("open \"/frame-faults.html\"\nclick button \"Show\"", &options);
    assert_eq!(
        shown.exits(0).found("/widget/id"),
        [("nameless-control", "in-hidden"), ("nameless-control", "in-shown")]
    );
}

#[test]
fn tabs_and_pop_ups_are_named_by_title_and_closing_one_returns_to_its_opener() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "tabs.html",
        |hand| {
            hand.click(r#"link "Help""#)?;
            hand.click(r#"button "Done""#)?;
            hand.turn_to("ctrl+1", "Shop")?;
            hand.click(r#"button "Done" in document "Shop""#)?;
            hand.click(r#"button "Pick""#)?;
            hand.until_window_is(|name| name.starts_with("Colours"))?;
            hand.click(r#"button "Red""#)?;
            hand.until_window_is(|name| name.starts_with("Shop"))?;
            hand.turn_to("ctrl+2", "Help")?;
            hand.press("ctrl+w")?;
            hand.click(r#"button "Done""#)?;
            hand.turn_to("ctrl+t", "New Tab")?;
            hand.xdotool(&["key", "ctrl+l"])?;
            hand.xdotool(&["type", &format!("{}/tab.html", bench.site.address)])?;
            hand.press("Return")?;
            hand.click(r#"button "Done""#)
        },
        &[
            r#"click link "Help""#,
            r#"click button "Done""#,
            r#"raise document "Shop""#,
            r#"click button "Done""#,
            r#"click button "Pick""#,
            r#"click button "Red""#,
            r#"close document "Help""#,
            r#"click button "Done""#,
            r#"open-tab "/tab.html""#,
            r#"click button "Done""#,
        ],
        &["help", "shop", "500 wide", "shop", "help"],
    );
    let steps = r#"
        open "/tabs.html"
        middle-click link "Help"
        expect title "Help"
        expect no button "Pick"
        click button "Pick" in document "Shop"
        click button "Red"
        expect title "Shop"
        expect status text "Red"
    "#;
    bench.run(steps, &["--verify"]).exits(0);
}

#[test]
fn the_prompt_on_leaving_is_a_dialog_like_the_others_and_never_holds_up_the_end() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "unsaved.html",
        |hand| {
            hand.fill("textbox", "x")?;
            for (keys, then) in [("\u{1b}", true), ("\n", false)] {
                hand.point_at("link")?;
                hand.xdotool(&["click", "1"])?;
                hand.until_script_ends_with(r#"the answer to "Leave this page?""#)?;
                hand.gesture(&["type", keys])?;
                hand.until_settled()?;
                then.then(|| hand.click("button")).transpose()?;
            }
            Ok(())
        },
        &[
            r#"type textbox "Draft" "x""#,
            r#"click link "Leave""#,
            r#"dismiss "Leave this page?""#,
            r#"click button "Stay""#,
            r#"click link "Leave""#,
            r#"accept "Leave this page?""#,
        ],
        &["stayed", "second"],
    );
    bench.run("open \"/unsaved.html\"\ntype textbox \"Draft\" \"x\"", &[]).exits(0);
    bench.assert_nothing_is_left();
}

#[test]
fn a_page_from_the_back_forward_cache_is_seen_again_with_its_frames() {
    round_trip(
        &Bench::new(),
        "cached.html",
        |hand| {
            hand.click(r#"button "Click""#)?;
            hand.click("link")?;
            hand.press("alt+Left")?;
            hand.click(r#"button "Clicked""#)?;
            hand.click(r#"button "Inside""#)
        },
        &[
            r#"click button "Click""#,
            r#"click link "Help""#,
            "back",
            r#"click button "Clicked""#,
            r#"click button "Inside" in frame "Inner""#,
        ],
        &["restored", "inner"],
    );
}
