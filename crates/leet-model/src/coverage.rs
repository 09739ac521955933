//! What sessions have reached: of the app's code, and of its interface.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A script that an app has loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// The same for the same text at the same place.
    pub id: String,
    pub address: String,
    pub source: String,
    /// How many lines of its file stand above it, as in a page.
    pub lines_above: u32,
    /// The address and the text of its source map.
    pub map: Option<(String, Vec<u8>)>,
}

/// How often stretches of a script have run since the last report, in UTF-16 units. A stretch that lies
/// within another, or is the same and comes later, overrules it.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    pub code: String,
    pub stretches: Vec<(Range<u32>, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileCoverage {
    pub path: String,
    /// Whether each line has run, by its number from 1.
    pub lines: BTreeMap<u32, bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl FileCoverage {
    pub fn merge(&mut self, other: &Self) {
        other
            .lines
            .iter()
            .for_each(|(line, has_run)| *self.lines.entry(*line).or_default() |= has_run);
        self.source = self.source.take().or_else(|| other.source.clone());
    }

    pub fn lines_run(&self) -> usize {
        self.lines.values().filter(|has_run| **has_run).count()
    }
}

/// The screens of an app that were visited, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Atlas(pub BTreeMap<String, Screen>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// How many were visited before it.
    pub number: usize,
    /// By a name that those in the rows of a list share.
    pub controls: BTreeMap<String, Control>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub uses: u32,
    /// The other screen that it has led to or, of an unused link, that it names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads_to: Option<String>,
}

impl Atlas {
    pub fn screen(&mut self, name: &str) -> &mut Screen {
        let number = self.0.len();
        self.0.entry(name.to_owned()).or_insert_with(|| Screen { number, ..Screen::default() })
    }

    /// Of two counts of uses the higher stays, since either atlas may have begun as a copy of the other.
    pub fn merge(&mut self, other: &Self) {
        let mut screens: Vec<_> = other.0.iter().collect();
        screens.sort_by_key(|(_, screen)| screen.number);
        for (name, screen) in screens {
            let controls = &mut self.screen(name).controls;
            for (name, control) in &screen.controls {
                let known = controls.entry(name.clone()).or_insert_with(|| control.clone());
                if control.uses > known.uses {
                    *known = control.clone();
                }
            }
        }
    }

    /// How many controls were used, and how many seen.
    pub fn controls(&self) -> (usize, usize) {
        let all = self.0.values().flat_map(|screen| screen.controls.values());
        all.fold((0, 0), |(used, seen), control| (used + usize::from(control.uses > 0), seen + 1))
    }
}
