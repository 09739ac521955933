//! A librarian's session on Django admin: log in, search, filter, add, edit, delete.

use anyhow::Result;

use crate::healing::subject::Age;
use crate::{Hand, trial};

pub fn work<'a>(hand: Hand<'a>, age: Age, password: &str) -> Result<Hand<'a>> {
    trial::browse(&hand, password)?;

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
