//! The new names in `xtask/healing/renames.txt`.

use std::fs;

use anyhow::{Context, Result};

use crate::paths;

pub struct Rename {
    pub name: String,
    /// Whether the name now speaks of other data, so that the step should break.
    pub is_data: bool,
}

pub fn of(name: &str) -> Result<Rename> {
    let table = fs::read_to_string(paths::root().join("xtask/healing/renames.txt"))?;
    let visible = name.replace('\u{200b}', "");
    let rename = table.lines().find_map(|line| {
        let [kind, old, new] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        (old == visible).then(|| Rename { name: new.to_owned(), is_data: kind == "data" })
    });
    rename.with_context(|| format!("renames.txt has no line for {visible:?}"))
}
