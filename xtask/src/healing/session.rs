//! A script with its object map.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use leet_locate::{MapEntry, ObjectMap};

#[derive(Clone)]
pub struct Session {
    lines: Vec<String>,
    /// The steps that have a target, in order.
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    pub line: usize,
    pub entry: MapEntry,
}

fn map_path(script: &Path) -> PathBuf {
    script.with_extension("map.json")
}

impl Session {
    pub fn read(path: &Path) -> Result<Self> {
        let read = |path: &Path| {
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let text = read(path)?;
        let script = leet_script::parse(&text).ok().context("the script does not parse")?;
        let map = ObjectMap::parse(&read(&map_path(path))?)
            .map_err(|error| anyhow!("the map {}", error.message))?;
        let targeted = script.steps().filter(|(_, step)| step.target().is_some());
        let numbers: Vec<_> = targeted.map(|(line, _)| line.number).collect();
        ensure!(numbers.len() == map.entries.len(), "the map lacks some steps of\n{text}");
        let steps = numbers.into_iter().zip(map.entries).map(|(line, entry)| Step { line, entry });
        Ok(Self { lines: text.lines().map(str::to_owned).collect(), steps: steps.collect() })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let entries = self.steps.iter().map(|step| step.entry.clone()).collect();
        fs::write(map_path(path), ObjectMap { entries }.print())?;
        Ok(fs::write(path, self.lines.join("\n") + "\n")?)
    }

    pub fn text(&self, step: &Step) -> &str {
        &self.lines[step.line - 1]
    }

    /// Takes one step, with its entry, from another recording of the same gestures.
    pub fn borrow_step(&mut self, index: usize, other: &Self) {
        let (own, lent) = (&mut self.steps[index], &other.steps[index]);
        other.text(lent).clone_into(&mut self.lines[own.line - 1]);
        own.entry = lent.entry.clone();
    }

    /// The session as far as one step, with a line that has no target put in before that step.
    pub fn ending_with(&self, index: usize, line_before: &str) -> Self {
        let (mut lines, mut steps) = (self.lines.clone(), self.steps[..=index].to_vec());
        lines.truncate(steps[index].line);
        lines.insert(steps[index].line - 1, line_before.to_owned());
        steps[index].line += 1;
        Self { lines, steps }
    }
}
