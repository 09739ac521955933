//! Reads a file of sites, and puts its elements into the form that the matcher takes.

use std::path::Path;

use anyhow::{Context, Result};
use leet_locate::Fingerprint;
use leet_locate::matcher::{Candidates, Glance};
use leet_model::{Patterns, Rect};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Site {
    #[serde(rename = "site", default)]
    pub name: String,
    pub candidates: Vec<Element>,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
pub struct Case {
    pub target: Element,
    answer: Option<usize>,
}

#[derive(Clone, Deserialize)]
#[serde(from = "Properties")]
pub struct Element {
    pub xpath: String,
    pub fingerprint: Fingerprint,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    tag: String,
    xpath: String,
    idxpath: String,
    id: String,
    name: String,
    class: String,
    href: String,
    alt: String,
    x: Option<f64>,
    y: Option<f64>,
    width: f64,
    height: f64,
    visible_text: String,
    neighbor_text: String,
}

impl From<Properties> for Element {
    fn from(given: Properties) -> Self {
        // A fingerprint's path starts from an id around the widget, and never from its own.
        let is_anchored = given.idxpath.contains("']/");
        let path = if is_anchored { &given.idxpath } else { &given.xpath };
        let path = path.replace("//*[@id='", "#").replace("']", "").replace("[1]", "");
        let is_control = ["A", "BUTTON", "INPUT", "SELECT", "TEXTAREA"]
            .contains(&given.tag.to_uppercase().as_str());
        let fingerprint = Fingerprint {
            patterns: if is_control { Patterns::INVOKE } else { Patterns::empty() },
            tag: given.tag.to_lowercase(),
            name: given.visible_text.chars().take(120).collect(),
            id: given.id,
            field: given.name,
            link: given.href,
            class: given.class,
            hint: given.alt,
            path: path.trim_start_matches('/').to_owned(),
            bounds: given.x.zip(given.y).map(|(x, y)| {
                Rect::from([x, y, given.width, given.height].map(|number| number as i32))
            }),
            near: vec![given.neighbor_text],
            ..Fingerprint::default()
        };
        Self { xpath: given.xpath, fingerprint: fingerprint.stable() }
    }
}

impl Element {
    /// The rest of the other's path, if it is this element or lies within it.
    fn way_to<'e>(&self, other: &'e Self) -> Option<&'e str> {
        other
            .xpath
            .strip_prefix(&self.xpath)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn is_nested_with(&self, other: &Self) -> bool {
        self.way_to(other).or(other.way_to(self)).is_some()
    }

    /// Whether it is the answer, its parent or its child.
    pub fn stands_for(&self, answer: &Self) -> bool {
        self.way_to(answer).or(answer.way_to(self)).is_some_and(|way| way.matches('/').count() <= 1)
    }
}

pub fn read(file: &Path) -> Result<Vec<Site>> {
    let text =
        std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            serde_json::from_str(line)
                .with_context(|| format!("{}:{number} is no site", file.display()))
        })
        .collect()
}

impl Site {
    pub fn answer(&self, case: &Case) -> Result<&Element> {
        let answer = case.answer.and_then(|index| self.candidates.get(index));
        answer.with_context(|| format!("a case of {} has no answer; --picks needs none", self.name))
    }

    pub fn page<'s>(&'s self, wanted: &'s Element) -> Page<'s> {
        Page { wanted, elements: self.candidates.iter().enumerate().collect() }
    }
}

/// One lookup.
pub struct Page<'s> {
    pub wanted: &'s Element,
    /// Each with its index in the site.
    pub elements: Vec<(usize, &'s Element)>,
}

impl Page<'_> {
    pub fn origin(&self, index: usize) -> usize {
        self.elements[index].0
    }

    pub fn without(mut self, answer: &Element) -> Self {
        self.elements.retain(|(_, element)| !element.is_nested_with(answer));
        self
    }
}

impl Candidates for Page<'_> {
    fn count(&self) -> usize {
        self.elements.len()
    }

    fn glance(&self, index: usize) -> Glance<'_> {
        let print = &self.elements[index].1.fingerprint;
        Glance { is_placed: print.path == self.wanted.fingerprint.path, ..print.into() }
    }

    fn fingerprint(&self, index: usize) -> Fingerprint {
        self.elements[index].1.fingerprint.clone()
    }

    fn are_nested(&self, one: usize, other: usize) -> bool {
        self.elements[one].1.is_nested_with(self.elements[other].1)
    }
}
