//! Each test records from real X input, replays, and compares what the page received.

use anyhow::Result;
use serde_json::json;
use xtask::{Desktop, Hand};

use crate::support::{Bench, SCRIPT, round_trip};

#[test]
fn an_answer_to_a_dialog_is_a_step() {
    let mut bench = Bench::new();
    bench.variables.push(("TEST_PASSWORD", "hunter22".to_owned()));
    round_trip(
        &bench,
        "dialogs.html",
        |hand| {
            let delete = "Delete it? This is final.";
            let dialogs: [(_, &[_]); 4] = [
                ("Delete", &[(delete, "\u{1b}")]),
                ("Delete", &[(delete, "\n"), ("Gone", "\n")]),
                ("Rename", &[("Your name?", "Bo\n")]),
                ("Unlock", &[("Password:", "hunter22\n")]),
            ];
            dialogs.into_iter().try_for_each(|(button, answers)| {
                hand.point_at(&format!("button {button:?}"))?;
                hand.xdotool(&["click", "1"])?;
                for (question, keys) in answers {
                    hand.until_script_ends_with(&format!("the answer to {question:?}"))?;
                    hand.gesture(&["type", keys])?;
                }
                hand.until_settled()
            })
        },
        &[
            r#"click button "Delete""#,
            r#"dismiss "Delete it? This is final.""#,
            r#"click button "Delete""#,
            r#"accept "Delete it? This is final.""#,
            r#"accept "Gone""#,
            r#"click button "Rename""#,
            r#"accept "Your name?" with "Bo""#,
            r#"click button "Unlock""#,
            r#"accept "Password:" with $TEST_PASSWORD"#,
        ],
        &["kept", "deleted", "name Bo", "opens true"],
    );
    assert!(!bench.all_files().contains("hunter22"));
}

#[test]
fn a_label_click_is_one_step_that_states_the_wanted_value() {
    let labels = ["Subscribe", "Terms", "Gift wrap", "Large", "Locked"];
    round_trip(
        &Bench::new(),
        "labels.html",
        |hand| labels.iter().try_for_each(|label| hand.click(&format!("label \"{label}\""))),
        &[
            r#"check checkbox "Subscribe""#,
            r#"uncheck checkbox "Terms""#,
            r#"check text "Gift wrap""#,
            r#"check radio "Large""#,
            r#"click checkbox "Locked""#,
        ],
        &["news=true", "terms=false", "gift=true", "size=large", "refused"],
    );
}

#[test]
fn generated_ids_stay_out_of_the_script() {
    round_trip(
        &Bench::new(),
        "generated-ids.html",
        |hand| {
            hand.fill("textbox", "3")?;
            hand.click("1st button")?;
            hand.click("3rd button")
        },
        &[
            r#"type textbox near "Quantity" "3""#,
            r#"click button with class "close""#,
            r#"click 2nd button "Go""#,
        ],
        &["count=3", "close", "second"],
    );
}

#[test]
fn the_only_row_stays_in_the_target() {
    let bench = Bench::new();
    bench.site.set_state(json!({ "names": ["Bob"] }));
    round_trip(
        &bench,
        "rows.html",
        |hand| hand.click(r#"button "Delete""#).and_then(|()| hand.click(r#"button "Invoice""#)),
        &[r#"click button "Delete" in row "Bob""#, r#"click button "Invoice" near "Bob Ltd""#],
        &["Delete Bob", "Invoice Bob"],
    );
    bench.site.set_state(json!({ "names": ["Alice", "Bob", "Carol"] }));
    bench.replay(&[]).exits(0);
    assert_eq!(bench.site.effects(), ["Delete Bob", "Invoice Bob"]);

    bench.site.set_state(json!({ "names": ["Alice"] }));
    bench.replay(&["--timeout", "1s"]).exits(3).says(&[r#"nothing matches row "Bob""#]);
    bench.site.set_state(json!({ "names": ["Bob", "Bob"] }));
    bench.replay(&[]).exits(3).says(&[r#"2 widgets match row "Bob""#]);
    assert!(!bench.site.has_effects());
}

#[test]
fn text_comes_before_the_enter_that_submits_it() {
    round_trip(
        &Bench::new(),
        "form.html",
        |hand| {
            hand.fill(r#"textbox "Message""#, "one")?;
            hand.xdotool(&["key", "Return", "t", "w", "o", "shift+Tab"])?;
            hand.xdotool(&["key", "O", "s", "x", "o", "Left", "BackSpace", "l", "Return"])?;
            hand.until_script_ends_with(r#"press "Enter""#)?;
            hand.until_settled()
        },
        &[
            r#"type textbox "Message" "one\ntwo""#,
            r#"press "Shift+Tab""#,
            r#"type textbox "City" "Oslo""#,
            r#"press "Enter""#,
        ],
        &["city=Oslo&message=one%0D%0Atwo&day=&code=fixed"],
    );
}

#[test]
fn typing_ends_when_the_debounced_results_are_there() {
    round_trip(
        &Bench::new(),
        "live-search.html",
        |hand| {
            hand.fill("searchbox", "tea")?;
            hand.until_script_ends_with("\"tea\"")?;
            hand.until_settled()?;
            hand.click("button")
        },
        &[r#"type searchbox "Search" "tea""#, r#"click button "Open""#],
        &["tea"],
    );
}

#[test]
fn navigation_is_recorded_by_its_cause() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "first.html",
        |hand| {
            hand.click(r#"link "Second""#)?;
            hand.press("alt+Left")?;
            hand.press("alt+Right")?;
            hand.press("F5")?;
            hand.click(r#"button "Return""#)?;
            hand.click(r#"link "Part""#)?;
            hand.press("alt+Left")?;
            hand.click(r#"button "Leave at once""#)?;
            hand.xdotool(&["key", "ctrl+l"])?;
            hand.xdotool(&["type", &format!("{}/first.html?typed", bench.site.address)])?;
            hand.press("Return")
        },
        &[
            r#"click link "Second""#,
            "back",
            "forward",
            "reload",
            r#"click button "Return""#,
            r#"click link "Part""#,
            "back",
            r#"click button "Leave at once""#,
            r#"open "/first.html?typed""#,
        ],
        &["first", "second", "first", "second", "second", "first", "second", "first"],
    );
}

#[test]
fn the_recorder_adds_nothing_to_the_page() {
    round_trip(
        &Bench::new(),
        "untouched.html",
        |hand| hand.fill("textbox", "Ada").and_then(|()| hand.click("button")),
        &[r#"type textbox "Name" "Ada""#, r#"click button "Report""#],
        &["0 mutations, globals: effect"],
    );
}

#[test]
fn a_password_is_a_variable_and_reaches_no_file_in_any_form() {
    const PASSWORD: &str = "Zq7 \"wv&x/k9";
    let mut bench = Bench::new();
    bench.variables.push(("TEST_PASSWORD", PASSWORD.to_owned()));
    round_trip(
        &bench,
        "login.html",
        |hand| {
            hand.fill(r#"textbox "Password""#, PASSWORD)?;
            hand.click(r#"button "Show""#)?;
            hand.fill(r#"textbox "Again""#, PASSWORD)?;
            hand.click(r#"button "Sign in""#)
        },
        &[
            r#"type textbox "Password" $TEST_PASSWORD"#,
            r#"click button "Show""#,
            r#"type textbox "Again" $TEST_PASSWORD"#,
            r#"click button "Sign in""#,
        ],
        &[PASSWORD, "second"],
    );
    let written = bench.all_files() + &bench.replay(&[]).said;
    assert!(written.contains("You typed ‹$TEST_PASSWORD›"));
    // The last is from the Base64 of "user:" and the password.
    for part in ["Zq7", "wv&", "wv%26", "x/k9", "cTcgInd2"] {
        assert!(!written.contains(part), "{part} was written");
    }
}

#[test]
fn a_strict_security_policy_changes_nothing() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "strict.html",
        |hand| hand.fill("textbox", "Ada").and_then(|()| hand.click("button")),
        &[r#"type textbox "Name" "Ada""#, r#"click button "Save""#],
        &["name=Ada", "saved"],
    );
    assert_eq!(bench.replay(&[]).found("/message"), []);
}

#[test]
fn a_page_that_never_rests_is_recorded() {
    round_trip(
        &Bench::new(),
        "restless.html",
        |hand| hand.click("button"),
        &[r#"click button "Add""#],
        &["added"],
    );
}

#[test]
fn a_native_list_is_recorded_by_the_chosen_option() {
    round_trip(
        &Bench::new(),
        "lists.html",
        |hand| {
            hand.select("combobox", "Can")?;
            hand.click(r#"option "Ham""#)?;
            hand.point_at(r#"option "Leek""#)?;
            hand.gesture(&["keydown", "ctrl", "click", "1", "keyup", "ctrl"])
        },
        &[r#"select combobox "Country" "Canada""#, r#"select listbox "Toppings" "Ham", "Leek""#],
        &["country=ca", "toppings=Ham", "toppings=Ham,Leek"],
    );
}

#[test]
fn the_script_pins_size_locale_and_time_zone() {
    let mut bench = Bench::new();
    bench.variables.push(("TZ", "Asia/Tokyo".to_owned()));
    let desktop = Desktop::start().unwrap();
    let hand = bench.record(&desktop, "surroundings.html");
    hand.click("button").unwrap();
    hand.finish().unwrap();
    let recorded = bench.site.effects();
    assert_eq!(recorded, ["1280x800 en-US Asia/Tokyo 1,234.5"]);
    assert!(
        bench
            .read(SCRIPT)
            .contains("viewport 1280x800\nlocale \"en-US\"\ntimezone \"Asia/Tokyo\"\n")
    );

    bench.variables = vec![("TZ", "America/Lima".to_owned()), ("LANGUAGE", "fr".to_owned())];
    bench.replay(&[]).exits(0);
    assert_eq!(bench.site.effects(), recorded);
}

#[test]
fn hovers_double_clicks_and_plain_elements_are_steps() {
    let bench = Bench::new();
    round_trip(
        &bench,
        "gestures.html",
        |hand| {
            hand.move_to(30, 10)?;
            xtask::wait_for("the menu", || bench.site.has_effects().then_some(()))?;
            hand.move_to(100, 30)?;
            hand.click_here()?;
            hand.click(r#"text "Show more""#)?;
            hand.move_to(30, 160)?;
            hand.xdotool(&["click", "--repeat", "2", "--delay", "80", "1"])?;
            hand.until_script_ends_with(r#"double-click paragraph "Double me""#)?;
            hand.point_at(r#"button "Plus""#)?;
            hand.xdotool(&["click", "--repeat", "2", "--delay", "80", "1"])?;
            hand.until_script_ends_with("click button \"Plus\"\nclick button \"Plus\"")
        },
        &[
            r#"hover button "Products""#,
            r#"click link "Tea""#,
            r#"click text "Show more""#,
            r#"double-click paragraph "Double me""#,
            r#"click button "Plus""#,
            r#"click button "Plus""#,
        ],
        &["opened", "tea", "more", "edit", "plus", "plus"],
    );
}

#[test]
fn a_right_click_and_a_dragged_slider_are_one_step_each() {
    round_trip(
        &Bench::new(),
        "gestures.html",
        |hand| {
            hand.move_to(30, 460)?;
            hand.gesture(&["click", "3"])?;
            hand.point_at("slider")?;
            hand.gesture(&["mousedown", "1"])?;
            hand.move_to(500, 270)?;
            hand.until_script_ends_with("\"100\"")?;
            hand.xdotool(&["mouseup", "1"])?;
            hand.click(r#"button "Minus""#)?;
            hand.click(r#"button "Plus""#)
        },
        &[
            r#"right-click paragraph "Menu here""#,
            r#"set slider "Volume" "100""#,
            "click document at 150,220",
            r#"click button "Plus""#,
        ],
        &["menu", "volume 100", "plus"],
    );
}

#[test]
fn a_gesture_that_has_no_step_is_reported() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = bench.record(&desktop, "gestures.html");
    hand.move_to(30, 320)?;
    hand.gesture(&["click", "1"])?;
    hand.gesture(&["key", "ctrl+plus"])?;
    hand.finish()?;

    let gestures = ["input inside a frame that runs no scripts", "zooming the page"];
    let expected: Vec<_> =
        gestures.iter().map(|gesture| format!("# not recorded: {gesture}")).collect();
    assert!(expected.iter().all(|line| bench.recorded().contains(line)), "{}", bench.read(SCRIPT));
    assert!(gestures.iter().all(|gesture| bench.read(Hand::TERMINAL).contains(gesture)));
    Ok(())
}

#[test]
fn steps_and_findings_show_while_the_tester_works() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = bench.record(&desktop, "faults.html");
    hand.click(r#"button "Throw""#)?;
    let shown = "click button \"Throw\"\n        error uncaught-exception  ReferenceError: missing is not defined";
    xtask::wait_for("the finding", || hand.terminal().contains(shown).then_some(()))?;
    assert_eq!(hand.finish()?.code(), Some(1));
    Ok(())
}

#[test]
fn a_plain_hover_menu_a_masked_field_a_token_and_a_backdrop_replay() {
    let mut bench = Bench::new();
    bench.variables.push(("TEST_TOKEN", "sk-1234567".to_owned()));
    round_trip(
        &bench,
        "awkward.html",
        |hand| {
            hand.fill(r#"textbox "Token""#, "sk-1234567")?;
            hand.fill(r#"textbox "Phone""#, "555")?;
            hand.until_script_ends_with("\"555\"")?;
            hand.until_settled()?;
            hand.move_to(15, 10)?;
            xtask::wait_for("the menu", || bench.site.has_effects().then_some(()))?;
            hand.move_to(100, 28)?;
            hand.click_here()?;
            hand.click(r#"button "Call""#)?;
            hand.move_to(900, 100)?;
            hand.click_here()
        },
        &[
            r#"type textbox "Token" $TEST_TOKEN"#,
            r#"type textbox "Phone" "555""#,
            r#"hover text "File""#,
            r#"click link "Quit""#,
            r#"click button "Call""#,
            "click document",
        ],
        &["opened", "quit", "+1 555", "closed"],
    );
}

#[test]
fn the_demos_steps_are_what_a_hand_records() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let mut shop = bench
        .command(&["demo", "--serve", "0"])
        .stdout(std::fs::File::create(bench.path("shop.txt"))?)
        .spawn()?;
    let address = || {
        bench.read("shop.txt").split(' ').find(|word| word.starts_with("http")).map(str::to_owned)
    };
    let recorded = xtask::wait_for("the shop", address).and_then(|address| {
        let hand = bench.record_at(&desktop, &address);
        hand.click(r#"button "Add to cart" in listitem "Earl Grey""#)?;
        hand.fill("searchbox", "green")?;
        hand.press("Return")?;
        hand.click(r#"button "Add to cart" in listitem "Sencha""#)?;
        hand.fill(r#"textbox "Coupon""#, "TEATIME")?;
        hand.click(r#"button "Apply""#)?;
        hand.click(r#"button "Check out""#)?;
        hand.fill(r#"textbox "Full name""#, "Test Customer")?;
        hand.select(r#"combobox "Country""#, "Can")?;
        hand.click(r#"label "Gift wrap""#)?;
        hand.click(r#"button "Place order""#)?;
        hand.finish()
    });
    shop.kill().and_then(|()| shop.wait())?;
    assert_eq!(recorded?.code(), Some(1));
    let session = include_str!("../../demo/shop.leet")
        .lines()
        .skip_while(|line| !line.starts_with("open"))
        .skip(1);
    let actions: Vec<_> =
        session.filter(|line| !line.is_empty() && !line.starts_with("expect")).collect();
    assert_eq!(bench.recorded(), actions);
    assert!(bench.read(Hand::TERMINAL).contains("2 errors, 5 warnings"));
    Ok(())
}
