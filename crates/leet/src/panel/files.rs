//! The rule files and `leet.toml`, which the panel watches and adds to.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use leet_model::Finding;
use leet_rules::RuleBase;
use leet_run::{Blame, Problem};
use leet_session::Staged;
use serde::Deserialize;
use toml_edit::{Array, ArrayOfTables, Item, Table, value};

use crate::options::Rules;
use crate::{config, rule_base, scripts};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const USUAL_FOLDER: &str = "rules";

#[derive(Deserialize)]
pub struct NewRule {
    /// The file's, with no ending.
    name: String,
    pub source: String,
}

#[derive(Deserialize)]
pub struct NewWaiver {
    pub finding: usize,
    pub reason: String,
}

impl NewWaiver {
    pub fn save(&self, finding: &Finding) -> Result<(), Problem> {
        if self.reason.trim().is_empty() {
            return Err(Problem::new(Blame::Input, "a waiver needs a reason"));
        }
        let mut waiver = Table::new();
        waiver["rule"] = value(&finding.rule);
        match &finding.widget {
            Some(widget) => waiver["target"] = value(&widget.target),
            None => waiver["message"] = value(lasting_part(&finding.message)),
        }
        waiver["reason"] = value(self.reason.trim());
        config::amend(|document| {
            match document.entry("waive").or_insert(ArrayOfTables::new().into()) {
                Item::ArrayOfTables(waivers) => waivers.push(waiver),
                inline => inline.as_array_mut()?.push(waiver.into_inline_table()),
            }
            Some(())
        })
    }
}

/// The longest part of a message with no port in it, which may be another in the next run.
fn lasting_part(message: &str) -> &str {
    let port_at = |(colon, _): (usize, _)| {
        let digits = message[colon + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let is_in_address =
            message[..colon].rsplit(' ').next().is_some_and(|word| word.contains("://"));
        (digits > 1 && is_in_address).then_some(colon..colon + 1 + digits)
    };
    let ports: Vec<_> = message.match_indices(':').filter_map(port_at).collect();
    let starts = [0].into_iter().chain(ports.iter().map(|port| port.end));
    let ends = ports.iter().map(|port| port.start).chain([message.len()]);
    let mut parts = starts.zip(ends).map(|(start, end)| &message[start..end]);
    // What stands before the first address is much the same in all of a rule's messages.
    parts.clone().skip(1).max_by_key(|part| part.len()).or(parts.next()).unwrap_or(message)
}

pub struct Files {
    options: Rules,
    stamps: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    looked_at: Instant,
    /// The rule files that the panel has made, and so may replace.
    own: Vec<PathBuf>,
    pub loaded: Option<&'static RuleBase>,
}

impl Files {
    pub fn new(options: &Rules) -> Self {
        let (stamps, own) = Default::default();
        let mut files =
            Self { options: options.clone(), stamps, looked_at: Instant::now(), own, loaded: None };
        files.look();
        files
    }

    /// Tells whether any file differs from when it was last looked at.
    fn look(&mut self) -> bool {
        let within = |path: &PathBuf| {
            let found = scripts::search(path, leet_typescript::is_rule_file);
            found
                .unwrap_or_default()
                .into_iter()
                .chain([path.clone()].into_iter().filter(|own| !own.is_dir()))
        };
        let files = self.options.files.iter().flat_map(within).chain([config::FILE.into()]);
        let stamp = |path: &Path| {
            fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
        };
        let stamps = files.map(|path| (path.clone(), stamp(&path))).collect();
        self.looked_at = Instant::now();
        std::mem::replace(&mut self.stamps, stamps) != self.stamps
    }

    pub fn have_changed(&mut self) -> bool {
        self.looked_at.elapsed() > BETWEEN_LOOKS && self.look()
    }

    pub fn load(&mut self) -> Result<&'static RuleBase, Problem> {
        let options = config::reread(&self.options);
        options.iter().for_each(|options| self.options = options.clone());
        self.look();
        // A session borrows its rules, and nothing that lives as long could own each new version.
        options
            .and_then(|options| rule_base::chosen(&options))
            .map(|rules| &*Box::leak(Box::new(rules)))
    }

    /// Into the first folder of rules, or else into one that `leet.toml` is then told of.
    pub fn save(&mut self, NewRule { name, source }: &NewRule) -> Result<(), Problem> {
        if name.is_empty()
            || !name.chars().all(|each| each.is_alphanumeric() || "-_".contains(each))
        {
            return Err(Problem::new(
                Blame::Input,
                "name the file with letters, digits and hyphens",
            ));
        }
        let known = self.options.files.iter().find(|path| path.is_dir());
        let folder = known.map_or(Path::new(USUAL_FOLDER), PathBuf::as_path);
        let path = folder.join(format!("{name}.ts"));
        let put = if self.own.contains(&path) { Staged::replace } else { Staged::create };
        fs::create_dir_all(folder)
            .and_then(|()| Staged::new(&path, source))
            .and_then(put)
            .map_err(|error| Problem::cannot_write(Blame::Input, &path, &error))?;
        let is_known = known.is_some();
        self.own.push(path);
        if is_known {
            return Ok(());
        }
        config::amend(|document| {
            document
                .entry("rules")
                .or_insert(value(Array::new()))
                .as_array_mut()?
                .push(USUAL_FOLDER);
            Some(())
        })
    }
}
