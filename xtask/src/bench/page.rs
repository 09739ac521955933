//! Generated pages with an exact number of elements.

use std::fmt;

use clap::ValueEnum;

const FRAME: &str = include_str!("../../bench/page.html");
const CONTENT: &str = "<!-- content -->";

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    /// A data table with a checkbox, a link and a button in each row
    Table,
    /// A grid of cards, each with a heading, a link and a button
    Cards,
}

impl Kind {
    fn container(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/table.html"),
            Self::Cards => include_str!("../../bench/cards.html"),
        }
    }

    fn item(self) -> &'static str {
        match self {
            Self::Table => include_str!("../../bench/row.html"),
            Self::Cards => include_str!("../../bench/card.html"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Table => "table",
            Self::Cards => "cards",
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

    pub fn html(self) -> String {
        let (container, item) = (self.kind.container(), self.kind.item());
        let room = self.elements - count_elements(FRAME) - count_elements(container);
        let items: String = (1..=room / count_elements(item))
            .map(|number| item.replace("{number}", &number.to_string()))
            .collect();
        let filler = "<p>A footnote.</p>".repeat(room % count_elements(item));
        FRAME.replace(CONTENT, &(container.replace(CONTENT, &items) + &filler))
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
        for &kind in Kind::value_variants() {
            for elements in [50, 200, 2_001] {
                assert_eq!(count_elements(&Page { kind, elements }.html()), elements);
            }
        }
    }
}
