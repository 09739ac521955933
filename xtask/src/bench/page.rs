//! Generated pages with an exact number of elements.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;

const FRAME: &str = include_str!("../../bench/page.html");
const FRAMES: usize = 20;
const CONTENT: &str = "<!-- content -->";

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    /// A data table with a checkbox, a link and a button in each row
    Table,
    /// A grid of cards, each with a heading, a link and a button
    Cards,
    /// The cards, spread over 20 frames, of which half are from another site
    Frames,
    /// A shadow root for every four elements
    Shadows,
}

impl Kind {
    fn container(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/table.html"),
            Self::Cards | Self::Frames | Self::Shadows => include_str!("../../bench/cards.html"),
        }
    }

    fn item(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/row.html"),
            Self::Cards | Self::Frames => include_str!("../../bench/card.html"),
            Self::Shadows => include_str!("../../bench/shadow.html"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Table => "table",
            Self::Cards => "cards",
            Self::Frames => "frames",
            Self::Shadows => "shadows",
        })
    }
}

#[derive(Clone, Copy)]
pub struct Page {
    pub kind: Kind,
    pub elements: usize,
}

impl Page {
    pub fn path(self) -> String {
        format!("/{}/{}", self.kind, self.elements)
    }

    /// Each of its documents by path, on a server at this port.
    pub fn documents(self, port: u16) -> BTreeMap<String, String> {
        let room = self.elements - count_elements(FRAME);
        let (content, inner) = match self.kind {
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
        [(self.path(), FRAME.replace(CONTENT, &content)), ("/inner".to_owned(), inner)].into()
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
        for kind in [Kind::Table, Kind::Cards, Kind::Shadows] {
            for elements in [50, 200, 2_001] {
                let page = Page { kind, elements };
                assert_eq!(count_elements(&page.documents(0)[&page.path()]), elements);
            }
        }
    }
}
