//! A librarian's session on Django admin: log in, search, filter, add, edit, delete.

use anyhow::Result;

use crate::healing::subject::Age;
use crate::{Django, Hand};

pub fn work<'a>(hand: Hand<'a>, age: Age, password: &str) -> Result<Hand<'a>> {
    hand.fill(r#"textbox "Username:""#, Django::USER)?;
    hand.fill(r#"textbox "Password:""#, password)?;
    hand.click(r#"button "Log in""#)?;

    hand.click(r#"link "Books""#)?;
    hand.fill(r#"textbox "Search""#, "wells")?;
    hand.press("Return")?;
    hand.click(r#"checkbox in row "The Time Machine""#)?;
    hand.click(r#"checkbox in row "The Invisible Man""#)?;
    hand.select(r#"combobox "Action:""#, "Mark out")?;
    hand.click(r#"button "Go""#)?;
    hand.click(r#"link "30 total""#)?;
    hand.click(r#"link "Gothic""#)?;
    hand.click(r#"link "Yes""#)?;
    hand.press("alt+Left")?;

    hand.click(r#"link "ADD BOOK""#)?;
    hand.fill(r#"textbox "Title:""#, "Northanger Abbey")?;
    hand.select(r#"combobox "Author:""#, "Jane")?;
    hand.select(r#"combobox "Genre:""#, "Gothic")?;
    hand.fill(r#"spinbutton "Price:""#, "7.50")?;
    hand.fill(r#"textbox "Published:""#, "1817-12-20")?;
    hand.fill(r#"textbox "Summary:""#, "Catherine reads too many novels.")?;
    hand.click(r#"button "Save""#)?;

    hand.click(r#"link "Dracula""#)?;
    hand.fill(r#"spinbutton "Price:""#, "9.99")?;
    hand.click(r#"label "In stock""#)?;
    hand.click(r#"button "Save and continue editing""#)?;
    hand.click(r#"link "HISTORY""#)?;
    hand.click(age.pick(r#"link "Books""#, r#"link "Books" in navigation "Breadcrumbs""#))?;

    hand.fill(r#"textbox "Search""#, "kidnapped")?;
    hand.click(r#"button "Search""#)?;
    hand.click(r#"link "Kidnapped""#)?;
    hand.click(r#"link "Delete""#)?;
    hand.click("button /^Yes, I.m sure$/")?;

    hand.click(r#"link "Home""#)?;
    hand.click(r#"link /^Add/ in row "Authors""#)?;
    hand.fill(r#"textbox "Name:""#, "Ann Radcliffe")?;
    hand.click(r#"button "Save""#)?;
    hand.click(age.pick(r#"link "LOG OUT""#, r#"button "LOG OUT""#))?;
    Ok(hand)
}
