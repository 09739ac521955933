//! A session with the hardest widgets of each component library, recorded from real X input.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use anyhow::{Result, bail, ensure};

use super::replay;
use crate::{Components, Desktop, Hand};

const SCRIPT: &str = "session.leet";

/// Starts a recording whose run has the box of every widget, as any rule file makes it have.
pub(super) fn start<'d>(
    desktop: &'d Desktop,
    leet: &Path,
    folder: &Path,
    address: String,
) -> Result<(Hand<'d>, PathBuf)> {
    let rules = crate::paths::root().join("xtask/tests/boxes.ts");
    let options = [address, format!("--rules={}", rules.display()), "--select=boxes".to_owned()];
    Ok((
        Hand::record_with(desktop, desktop.command(leet), folder, &options, SCRIPT)?,
        folder.join(SCRIPT),
    ))
}

/// Gives the script.
pub fn record(leet: &Path, pages: &Components, page: &str, folder: &Path) -> Result<PathBuf> {
    let desktop = Desktop::start()?;
    let (hand, script) = start(&desktop, leet, folder, pages.address_of(page))?;
    match page {
        "mui" => mui(&hand)?,
        "shoelace" => shoelace(&hand)?,
        "ag-grid" => grid(&hand)?,
        "sortable" => sortable(&hand)?,
        "editors" => editors(&hand)?,
        _ => bail!("the pages are {}", Components::PAGES.join(", ")),
    }
    hand.click("heading")?;
    ensure!(
        !hand.script().contains("# not recorded"),
        "a gesture is missing from\n{}",
        hand.script()
    );
    hand.finish()?;
    Ok(script)
}

pub fn replay(leet: &Path, script: &Path) -> Result<()> {
    replay::alike(leet, script, &[], "")
}

pub fn run(leet: &Path, names: &[String], replays: u32, is_loaded: bool) -> Result<()> {
    let (pages, mut rows, mut is_reliable) = (Components::start()?, Vec::new(), true);
    for page in names {
        let folder = tempfile::tempdir()?;
        let script = record(leet, &pages, page, folder.path())?;
        let text = fs::read_to_string(&script)?;
        println!("{text}");
        let failures = (0..replays).filter_map(|_| replay(leet, &script).err());
        let failed =
            under_load(is_loaded, || failures.inspect(|error| eprintln!("{error:#}")).count());
        let steps = text.lines().skip_while(|line| !line.is_empty()).count() - 1;
        rows.push(format!("| {page} | {steps} | {} of {replays} |", replays as usize - failed));
        is_reliable &= failed == 0;
    }
    println!("| Page | Steps | Replays alike |\n|---|---:|---:|\n{}", rows.join("\n"));
    ensure!(is_reliable, "a recording does not replay reliably");
    Ok(())
}

fn under_load<T>(is_loaded: bool, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(!is_loaded);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}

fn drag_by(hand: &Hand<'_>, (x, y): (i32, i32), (right, down): (i32, i32)) -> Result<()> {
    hand.drag(&[(x, y), (x + right, y + down)])
}

fn middle(hand: &Hand<'_>, target: &str) -> Result<(i32, i32)> {
    Ok(hand.bounds_of(target)?.middle())
}

fn write(hand: &Hand<'_>, text: &str) -> Result<()> {
    hand.gesture(&["type", "--delay", "120", "--", text])?;
    hand.until_settled()
}

fn mui(hand: &Hand<'_>) -> Result<()> {
    hand.fill(r#"combobox "Teas""#, "cha")?;
    hand.click(r#"option "Matcha""#)?;
    hand.fill(r#"combobox "Teas""#, "oo")?;
    hand.press("Down")?;
    hand.press("Return")?;
    hand.click("combobox /^Size/")?;
    hand.click(r#"option "Large""#)?;
    drag_by(hand, middle(hand, r#"slider "Highest""#)?, (120, 0))?;
    drag_by(hand, middle(hand, r#"slider "Lowest""#)?, (-55, 4))?;
    hand.click(r#"label "4 Stars""#)?;
    hand.click("switch")?;
    hand.click("tab /delivery/i")?;
    hand.click("button /more/i")?;
    hand.click("menuitem")?;
    hand.fill(r#"textbox "Text""#, "Ring twice")?;
    hand.click("button /save/i")
}

fn shoelace(hand: &Hand<'_>) -> Result<()> {
    hand.fill(r#"textbox "Name""#, "Ada")?;
    hand.click("combobox")?;
    hand.click(r#"option "Matcha""#)?;
    hand.click(r#"option "Sencha""#)?;
    hand.press("Escape")?;
    drag_by(hand, middle(hand, r#"slider "Strength""#)?, (90, 0))?;
    hand.click(r#"slider "Stars""#)?;
    hand.click(r#"label "Gift""#)?;
    hand.click(r#"radio "Large""#)?;
    let branch = hand.bounds_of("treeitem /^Green/")?;
    hand.move_to(branch.x + 20, branch.y + 14)?;
    hand.click_here()?;
    hand.click(r#"treeitem "Bancha""#)?;
    drag_by(hand, middle(hand, r#"separator "Resize""#)?, (-70, 0))?;
    hand.click(r#"tab "Colour""#)?;
    drag_by(hand, middle(hand, r#"slider "hue""#)?, (-60, 0))?;
    hand.click(r#"button "More""#)?;
    hand.click(r#"menuitem "Add a note""#)?;
    hand.fill(r#"textbox "Text""#, "Ring twice")?;
    hand.press("Escape")
}

fn grid(hand: &Hand<'_>) -> Result<()> {
    let edit = |column: &str, tea: &str| {
        hand.point_at(&format!("gridcell under {column:?} in row {tea:?}"))?;
        hand.gesture(&["click", "--repeat", "2", "--delay", "80", "1"])?;
        hand.until_settled()
    };
    hand.click(r#"checkbox in row "Tea 2""#)?;
    edit("Price", "Tea 3")?;
    hand.xdotool(&["key", "ctrl+a"])?;
    write(hand, "999")?;
    hand.press("Return")?;
    edit("Land", "Tea 4")?;
    hand.click("combobox")?;
    hand.click(r#"option "India""#)?;
    let header = hand.bounds_of("1st columnheader /^Land/")?;
    drag_by(hand, (header.right() - 1, header.middle().1), (60, 0))?;
    hand.drag(&[middle(hand, "1st columnheader /^Price/")?, (header.x + 40, header.middle().1)])?;
    hand.click(r#"text "Price""#)?;
    hand.point_at(r#"gridcell "Tea 1""#)?;
    hand.gesture(&["click", "--repeat", "20", "--delay", "20", "5"])?;
    hand.until_script_ends_with("2400\"")?;
    hand.until_settled()?;
    hand.move_to(30, 300)?;
    hand.click_here()?;
    hand.fill("textbox /Tea/", "Tea 77")?;
    hand.until_settled()?;
    hand.click(r#"checkbox in row "Tea 770""#)
}

fn sortable(hand: &Hand<'_>) -> Result<()> {
    let moves = [
        ("Boil water", r#"listitem "Weigh leaves""#),
        ("Set timer", r#"listitem "Buy milk""#),
        ("Find cups", r#"list "Done""#),
        ("Pick tea", r#"listitem "Warm pot""#),
        ("Boil water", r#"listitem "Pick tea""#),
    ];
    moves.into_iter().try_for_each(|(task, place)| {
        let (x, y) = middle(hand, place)?;
        hand.drag(&[middle(hand, &format!("listitem {task:?}"))?, (x + 15, y - 10)])
    })
}

fn editors(hand: &Hand<'_>) -> Result<()> {
    let line = hand.bounds_of(r#"paragraph in textbox "Letter""#)?;
    // Its letters are 12 pixels wide.
    drag_by(hand, (line.x + 73, line.middle().1), (35, 0))?;
    hand.click(r#"button "Toggle strong style""#)?;
    hand.move_to(line.x + 400, line.middle().1)?;
    hand.click_here()?;
    hand.press("Return")?;
    write(hand, "- hot")?;
    hand.press("Return")?;
    write(hand, "cold")?;
    hand.move_to(line.x + 20, line.middle().1)?;
    hand.gesture(&["click", "--repeat", "2", "--delay", "80", "1"])?;
    hand.press("ctrl+c")?;
    hand.click(r#"textbox "Code""#)?;
    write(hand, "function brew(cups) {")?;
    hand.press("Return")?;
    write(hand, "return te")?;
    hand.press("Return")?;
    write(hand, " + '")?;
    hand.press("ctrl+v")?;
    hand.press("ctrl+slash")
}
