//! A developer's session on Swagger UI: try operations out, authorize, filter, read the models.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use leet_model::NOTCH;

use crate::Hand;
use crate::healing::subject::Age;

/// Where in the window the tester leaves a control, and where they bring one that is elsewhere.
const IN_VIEW: std::ops::Range<i32> = 40..720;
const EYE_LEVEL: i32 = 300;
/// A scroll leaves no trace in the recording that could be waited for.
const SCROLL_TIME: Duration = Duration::from_millis(700);

pub fn work<'a>(hand: Hand<'a>, age: Age, password: &str) -> Result<Hand<'a>> {
    let mut page = LongPage(hand);
    // The names hold zero-width spaces.
    let (list, add) = (r"button /^get .\/books$/", r"button /^post .\/books$/");
    let (try_out, execute) = (r#"button "Try it out""#, r#"button "Execute""#);

    page.click(list)?;
    page.click(try_out)?;
    page.fill(r#"textbox "author""#, "Austen")?;
    page.select(r#"combobox in row "genre""#, "gothic")?;
    page.fill(r#"textbox "limit""#, "5")?;
    page.click(execute)?;
    page.click(r#"button "Clear""#)?;
    page.click(r#"tab "Schema""#)?;
    page.click(r#"button "Cancel""#)?;
    page.click(list)?;

    page.click(r#"button "Authorize""#)?;
    page.fill("1st textbox in form", "tester")?;
    page.fill("2nd textbox in form", password)?;
    page.click(age.pick(r#"button "Authorize" in form"#, r#"button "Apply credentials""#))?;
    page.click(r#"button "Close""#)?;

    page.click(add)?;
    page.click(try_out)?;
    page.fill(r#"textbox with tag "textarea""#, r#"{"title": "Persuasion", "author": "Austen"}"#)?;
    page.click(execute)?;
    page.click(add)?;

    page.click(r"button /^get .\/books.\/\{id\}$/")?;
    page.click(try_out)?;
    page.fill(r#"textbox "id""#, "4")?;
    page.click(execute)?;
    page.click(r"button /^delete /")?;
    page.click(try_out)?;
    page.fill(r#"2nd textbox "id""#, "4")?;
    page.click(r#"2nd button "Execute""#)?;
    page.click(r#"1st button "Collapse operation""#)?;

    page.fill(r#"textbox "Filter by tag""#, "authors")?;
    page.click(r"button /^get .\/authors$/")?;
    page.click(try_out)?;
    page.click(execute)?;
    page.click(r#"button "Book""#)?;
    page.click(r#"button "Author""#)?;

    page.click(r#"button "Authorize""#)?;
    page.click(age.pick(r#"button "Logout""#, r#"button "Remove authorization""#))?;
    page.click(r#"button "Close""#)?;
    Ok(page.0)
}

/// Scrolls to each control before it works on it.
struct LongPage<'a>(Hand<'a>);

impl LongPage<'_> {
    fn click(&mut self, target: &str) -> Result<()> {
        self.reach(target)?.click(target)
    }

    fn fill(&mut self, target: &str, text: &str) -> Result<()> {
        self.reach(target)?.fill(target, text)?;
        // Typing may move the next control, as in the filter.
        self.0.until_settled()
    }

    fn select(&mut self, target: &str, letters: &str) -> Result<()> {
        self.reach(target)?.select(target, letters)
    }

    fn reach(&mut self, target: &str) -> Result<&Hand<'_>> {
        let hand = &mut self.0;
        let bounds = hand.bounds_of(target)?;
        let middle = bounds.y + bounds.height / 2;
        let scrolled = hand.view().y;
        if !IN_VIEW.contains(&(middle - scrolled)) {
            let notches = (middle - EYE_LEVEL).max(0) / NOTCH - scrolled / NOTCH;
            // In the margin, no inner box takes the wheel.
            hand.move_to(5, scrolled + EYE_LEVEL)?;
            let wheel = if notches < 0 { "4" } else { "5" };
            hand.xdotool(&["click", "--repeat", &notches.abs().to_string(), wheel])?;
            thread::sleep(SCROLL_TIME);
        }
        Ok(hand)
    }
}
