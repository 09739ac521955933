//! Generated pages with an exact number of elements.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;

const FRAME: &str = include_str!("../../bench/page.html");
const CONTROLS: &str = include_str!("../../bench/controls.html");
const VEC: &str = "/std/vec/struct.Vec.html";
const FRAMES: usize = 20;
const CONTENT: &str = "<!-- content -->";

#[derive(Clone, Copy, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A data table with a checkbox, a link and a button in each row
    Table,
    /// A grid of cards, each with a heading, a link and a button
    Cards,
    /// The cards, spread over 20 frames, of which half are from another site
    Frames,
    /// A shadow root for every four elements
    Shadows,
    /// Branches that are 36 elements deep
    Tree,
    /// The cards, all of which React renders again at each click
    React,
    /// The cards, with a spinner and a text that changes at each frame
    Animated,
    /// The page on `Vec` in the toolchain's Rust docs, whatever the size
    Docs,
}

impl Kind {
    fn container(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/table.html"),
            Self::React => include_str!("../../bench/react.html"),
            Self::Animated => include_str!("../../bench/animated.html"),
            _ => include_str!("../../bench/cards.html"),
        }
    }

    fn item(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/row.html"),
            Self::Shadows => include_str!("../../bench/shadow.html"),
            Self::Tree => include_str!("../../bench/branch.html"),
            _ => include_str!("../../bench/card.html"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Page {
    pub kind: Kind,
    pub elements: usize,
}

impl Page {
    pub fn path(self) -> String {
        if self.kind == Kind::Docs {
            VEC.to_owned()
        } else {
            format!("/{}/{}", self.kind, self.elements)
        }
    }

    /// Each of its documents by path, on a server at this port.
    pub fn documents(self, port: u16) -> Result<BTreeMap<String, String>> {
        let frame = FRAME.replace("<!-- controls -->", CONTROLS);
        let room = self.elements - count_elements(&frame);
        let (content, inner) = match self.kind {
            Kind::Docs => {
                let page = fs::read_to_string(rust_docs()?.join(&VEC[1..]))
                    .context("run: rustup component add rust-docs")?;
                let (above, below) = page.split_once("<main>").context("it has no <main>")?;
                let counter = r#"<script type="module" src="/counter.js"></script>"#;
                return Ok(
                    [(self.path(), format!("{above}<main>{CONTROLS}{counter}{below}"))].into()
                );
            }
            Kind::Frames => {
                let hosts = ["127.0.0.1", "localhost"].iter().cycle().take(FRAMES);
                let frame = |host| {
                    format!(r#"<iframe title="Cards" src="http://{host}:{port}/inner"></iframe>"#)
                };
                (
                    hosts.map(frame).collect(),
                    self.content((room / FRAMES).max(count_elements(self.kind.container()))),
                )
            }
            _ => (self.content(room), String::new()),
        };
        Ok([(self.path(), frame.replace(CONTENT, &content)), ("/inner".to_owned(), inner)].into())
    }

    fn content(self, elements: usize) -> String {
        let (container, item) = (self.kind.container(), self.kind.item());
        let room = elements - count_elements(container);
        let items: String = (1..=room / count_elements(item))
            .map(|number| item.replace("{number}", &number.to_string()))
            .collect();
        let filler = "<p>A footnote.</p>".repeat(room % count_elements(item));
        container.replace(CONTENT, &items) + &filler
    }
}

pub fn rust_docs() -> Result<PathBuf> {
    let sysroot = crate::command::output(Command::new("rustc").args(["--print", "sysroot"]))?;
    Ok(PathBuf::from(sysroot.trim()).join("share/doc/rust/html"))
}

fn count_elements(html: &str) -> usize {
    html.as_bytes()
        .windows(2)
        .filter(|pair| pair[0] == b'<' && pair[1].is_ascii_lowercase())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_has_exactly_the_elements_asked_for() {
        for kind in [Kind::Table, Kind::Cards, Kind::Shadows, Kind::Tree, Kind::Animated] {
            for elements in [50, 200, 2_001] {
                let page = Page { kind, elements };
                assert_eq!(count_elements(&page.documents(0).unwrap()[&page.path()]), elements);
            }
        }
    }
}
