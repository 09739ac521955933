//! What an object tells of its range, selection, rows and scrolling, as a widget's attributes.

use atspi_common::State;
use leet_model::{Offset, attribute};

use crate::node::{Node, Nodes, scroll_bars};

pub fn attributes(node: &Node, nodes: &Nodes) -> impl Iterator<Item = (String, String)> + use<> {
    let number = |number: Option<f64>| number.map(|number| number.to_string());
    let rows = node.grid.rows.saturating_add((!node.grid.headers.is_empty()).into());
    let all = [
        (attribute::TAG, Some(node.role.name().to_owned())),
        (attribute::MIN, number(node.least)),
        (attribute::MAX, number(node.most)),
        (attribute::ROWS, node.grid.is_huge().then(|| rows.to_string())),
        (attribute::SELECTION, selected(node)),
        (attribute::SCROLL, scroll(node, nodes)),
    ];
    all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)))
}

fn selected(node: &Node) -> Option<String> {
    let (start, end) = node.selection.filter(|_| node.is(State::Focused))?;
    let characters = node.text.as_ref()?.chars().take(usize::try_from(start.max(end)).ok()?);
    Some(characters.skip(usize::try_from(start.min(end)).ok()?).collect::<String>())
        .filter(|text| !text.is_empty())
}

fn scroll(pane: &Node, nodes: &Nodes) -> Option<String> {
    let bars = scroll_bars(pane, nodes);
    let read = |number: fn(&Node) -> Option<f64>| {
        let [x, y] =
            bars.map(|bar| bar.and_then(|(_, bar)| number(bar)).unwrap_or_default().round() as i32);
        Offset { x, y }
    };
    let farthest = read(|bar| bar.most);
    (farthest != Offset::default()).then(|| format!("{} {farthest}", read(|bar| bar.number)))
}
