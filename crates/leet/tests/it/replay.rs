use crate::support::Bench;

const QUICK: &[&str] = &["--timeout", "1s"];

#[test]
fn every_kind_of_expect_holds_where_it_should() {
    let script = r#"
        open "/shop.html?a=b c"
        expect address "/shop.html?a=b c"
        expect address /shop\.html/
        expect title "Shop"
        expect heading "Cart"
        expect status "Total" text "$12.00"
        expect text "Free delivery today"
        expect text /^free deliv/i
        expect textbox "City" value "Oslo"
        expect textbox "City" required
        expect textbox "City" not invalid
        expect checkbox "Gift" checked
        expect button "Save draft" disabled
        expect button "More" collapsed
        expect no button "Secret door"
        expect no text "Folded away"
        expect no button "Save"
        expect button "Delete" count 2
        click button "Delete" in row "Bob"
        expect no row "Bob"
        expect row "Alice"
        click button "More"
        expect button "More" focused
        expect text "Folded away"
        note "The title changes a second later"
        click button "Pay"
        expect title "Paid""#;
    Bench::new().run(script, &["--verify"]).exits(0);
}

#[test]
fn an_expect_that_does_not_hold_fails_with_the_values() {
    let bench = Bench::new();
    for (expectation, message) in [
        (r#"status "Total" text "$13.00""#, r#"to be "$13.00", but it is "$12.00""#),
        (r#"textbox "City" value /^R/"#, r#"to match /^R/, but it is "Oslo""#),
        (r#"heading "cart""#, r#"closest: heading "Cart""#),
        (r#"no row "Bob""#, "but there is one"),
        (r#"button "Delete" count 3"#, "but found 2"),
        (r#"checkbox "Gift" unchecked"#, "to be unchecked, but it is not"),
        (r#"address "/shop""#, r#"but it is "/shop.html""#),
        (r#"title "Paid""#, r#"but it is "Shop""#),
    ] {
        let ran = bench.run(&format!("open \"/shop.html\"\nexpect {expectation}\nreload"), QUICK);
        ran.exits(1).says(&["test.leet:3", message]);
        assert_eq!(ran.outcomes(), ["done", "failed"]);
        assert_eq!(ran.json["sessions"][0]["outcome"], "failed");
    }
}

#[test]
fn a_step_that_cannot_be_followed_or_decided_is_broken() {
    let bench = Bench::new();
    for (step, message) in [
        (r#"click button "Save""#, r#"closest: button "Save draft""#),
        (r#"click button "Secret door""#, "which is hidden"),
        (r#"click button "Save draft""#, "is disabled"),
        (r#"expect no button "Delete" in row "Carol""#, r#"nothing matches row "Carol""#),
        (r#"expect button "Delete""#, "2 widgets match"),
        (r#"expect heading "Cart" not checked"#, "cannot tell whether"),
        (r#"expect textbox "Password" value """#, "holds a secret"),
        (r#"type heading "Cart" "x""#, "takes no text"),
        (r#"type textbox "City" "a\nb""#, "holds one line"),
        (r#"check button "Pay""#, "cannot be checked"),
        ("back", "no page to go back to"),
    ] {
        let ran = bench.run(&format!("open \"/shop.html\"\n{step}"), QUICK);
        ran.exits(3).says(&["test.leet:3", message]);
        assert_eq!(ran.json["sessions"][0]["outcome"], "broken");
    }
}

#[test]
fn type_replaces_the_content_with_any_text() {
    let bench = Bench::new();
    let script = r#"
        open "/form.html"
        type textbox "City" "Zürich"
        type textbox "City" ""
        expect textbox "City" value ""
        type textbox "City" "東京 🗼"
        type textbox "Message" "a\t\"B\"\n\\ ~!"
        type textbox "Day" "2027-01-31"
        click button "Send"
    "#;
    bench.run(script, &[]).exits(0);
    let sent = "city=%E6%9D%B1%E4%BA%AC+%F0%9F%97%BC&message=a%09%22B%22%0D%0A%5C+%7E%21&day=2027-01-31&code=fixed";
    assert_eq!(bench.site.effects(), [sent]);
}

#[test]
fn check_clicks_only_where_the_state_differs_and_confirms_it() {
    let bench = Bench::new();
    let script = r#"
        open "/labels.html"
        check checkbox "Terms"
        uncheck checkbox "Subscribe"
        check checkbox "Locked"
    "#;
    bench.run(script, QUICK).exits(3).says(&["was clicked, and is still unchecked"]);
    assert_eq!(bench.site.effects(), ["refused"]);
}

#[test]
fn a_missing_option_lists_those_on_offer() {
    let ran =
        Bench::new().run("open \"/lists.html\"\nselect combobox \"Country\" \"Kanada\"", QUICK);
    ran.exits(3).says(&[r#"has no option "Kanada""#, r#""Canada", "Chile""#]);
}

#[test]
fn finding_is_retried_and_acting_is_not() {
    let bench = Bench::new();
    let script = r#"
        open "/late.html"
        click button "Pay"
        click button "Shifty"
        click button "Save"
    "#;
    bench.run(script, &[]).exits(0);
    assert_eq!(bench.site.effects(), ["paid", "shifty", "saved"]);
}

#[test]
fn maybe_takes_a_late_banner_and_skips_an_absent_one_without_waiting_it_out() {
    let bench = Bench::new();
    let script = r#"
        open "/banner.html?shown"
        maybe click button "Accept"
        open "/banner.html"
        maybe click button "Accept"
        click button "Buy"
    "#;
    // Waiting this timeout out would outlast the whole suite's allowance.
    let ran = bench.run(script, &["--timeout", "1h"]);
    assert_eq!(ran.exits(0).outcomes(), ["done", "done", "done", "skipped", "done"]);
    assert_eq!(bench.site.effects(), ["accepted", "bought"]);
}

#[test]
fn a_sticky_header_is_scrolled_clear_of_and_an_overlay_is_named() {
    let bench = Bench::new();
    let script = r#"
        open "/covered.html"
        click button "Far"
        click button "Subscribe"
        click button "Far"
    "#;
    bench.run(script, QUICK).exits(3).says(&[r#"button "Far" is covered by dialog "Newsletter""#]);
    assert_eq!(bench.site.effects(), ["far"]);
}

#[test]
fn steps_settle_on_a_page_that_never_rests() {
    let bench = Bench::new();
    let ran = bench
        .run(&format!("open \"/restless.html\"\n{}", "click button \"Add\"\n".repeat(10)), &[]);
    assert!(ran.exits(0).steps()[1..].iter().all(|step| step["busy"].is_null()), "{}", ran.said);
    assert_eq!(bench.site.effects().len(), 10);
}

#[test]
fn a_step_names_what_outlasted_it_and_no_later_step_waits_for_that() {
    let ran = Bench::new().run(
        "open \"/long-poll.html\"\nclick button \"Listen\"\nclick button \"Listen\"",
        &["--timeout", "2s"],
    );
    ran.exits(0).says(&["still waiting for GET http://127.0.0.1"]);
    assert!(ran.steps()[1]["busy"][0].as_str().unwrap().ends_with("/never"));
    assert!(ran.steps()[2]["busy"].is_null());
}

#[test]
fn the_pinned_surroundings_reach_the_page() {
    let bench = Bench::new();
    let script = "viewport 900x600\nlocale \"de-DE\"\ntimezone \"Europe/Berlin\"\nopen \"/surroundings.html\"\nclick button \"Report\"";
    bench.run(script, &[]).exits(0);
    assert_eq!(bench.site.effects(), ["900x600 de-DE Europe/Berlin 1.234,5"]);
}

#[test]
fn an_unexpected_dialog_breaks_the_step_and_never_hangs() {
    let ran =
        Bench::new().run("open \"/dialogs.html\"\nclick button \"Delete\"\naccept \"Gone\"", &[]);
    ran.exits(3)
        .says(&[r#"the app opened a dialog that says "Delete it? This is final.""#, "test.leet:3"]);
}

#[test]
fn dialogs_get_the_answers_below_their_step() {
    let bench = Bench::new();
    let script = r#"
        open "/dialogs.html"
        click button "Rename"
        accept "Your name?"
        click button "Order"
        accept /^Order \d+ is ready$/
        click button "Delete"
        dismiss /Delete/
        accept "Gone"
    "#;
    bench.run(script, &["--timeout", "3s"]).exits(3).says(&[r#"no dialog said "Gone""#]);
    assert_eq!(bench.site.effects(), ["name Ada", "told", "kept"]);

    let misplaced = "click button \"Delete\"\nexpect button \"Order\"\naccept \"Gone\"";
    bench.run(misplaced, &[]).exits(2).says(&["right below the step"]);
}

#[test]
fn type_replaces_the_content_of_a_field_that_will_not_keep_a_selection() {
    let script = "open \"/caret.html\"\ntype textbox \"Item\" \"rice\"\nexpect textbox \"Item\" value \"rice\"";
    Bench::new().run(script, QUICK).exits(0);
}

#[test]
fn each_key_waits_for_its_own_timer() {
    let bench = Bench::new();
    bench.run(&format!("open \"/keys.html\"\n{}", "press \"a\"\n".repeat(20)), &[]).exits(0);
    assert_eq!(bench.site.effects(), ["key", "timer"].repeat(20));
}
