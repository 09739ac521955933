//! The findings that a team has accepted for now, so that only new ones fail a run.

use std::collections::{BTreeSet, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use leet_locate::{page_of, without_generated};
use leet_model::{Finding, Place, Severity};
use leet_run::{Blame, Fixed, Problem, Results, SessionResult};
use leet_session::Staged;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const REASON: &str = "It is in the baseline.";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    findings: Vec<Accepted>,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Accepted {
    rule: String,
    key: String,
    /// What its widget is, wherever on its page that is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    widget: Option<String>,
    /// For people alone.
    message: String,
    /// Those that show it, from the baseline's folder.
    scripts: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Baseline {
    path: PathBuf,
    is_updated: bool,
    accepted: Vec<Accepted>,
    /// Places in `accepted`, by rule and key, and by rule and widget.
    by_key: HashMap<(String, String), usize>,
    by_widget: HashMap<(String, String), Vec<usize>>,
    /// By place in `accepted`: the finding of this run that it stands for, as it would be stored.
    seen: HashMap<usize, Accepted>,
}

/// Where the same widget stands on many pages.
const SHARED_PLACES: [&str; 4] =
    [" in banner", " in complementary", " in contentinfo", " in navigation"];

fn on_page(finding: &Finding) -> String {
    let address = finding.address.as_ref().and_then(|address| url::Url::parse(address).ok());
    address.map(|address| format!(" on {}", page_of(&address))).unwrap_or_default()
}

/// A widget on another page is another one, unless its id or its place says otherwise.
fn key_of(finding: &Finding) -> String {
    let (key, page) = (&finding.key, on_page(finding));
    let is_shared = key.contains(" #") || SHARED_PLACES.iter().any(|place| key.contains(place));
    if finding.widget.is_none() || is_shared || key.contains(&page) {
        key.clone()
    } else {
        format!("{key}{page}")
    }
}

/// A finding's widget and page, less the row or container and the number that its key has too.
fn widget_of(finding: &Finding) -> Option<String> {
    let (name, page) =
        (format!("{:?}", without_generated(&finding.widget.as_ref()?.name)), on_page(finding));
    let key = finding.key.replace(&page, "");
    let key = key.trim_end_matches(|each: char| each.is_ascii_digit() || " ()".contains(each));
    let after_name = key.find(&name).map_or(0, |start| start + name.len());
    let end = key[after_name..].find(" in ").map_or(key.len(), |at| after_name + at);
    Some(format!("{}{page}", &key[..end]))
}

impl Baseline {
    pub fn open(path: &Path, is_updated: bool) -> Result<Self, Problem> {
        let name = path.to_string_lossy();
        let problem = |message| Problem::new(Blame::Input, message);
        let accepted = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && is_updated => Vec::new(),
            Err(error) => {
                let problem = problem(format!("cannot read the baseline {name}: {error}"));
                return Err(problem.help("--update-baseline makes one"));
            }
            Ok(text) => {
                let text = text.trim_start_matches('\u{feff}');
                if let Ok(Header { format: format @ 2.. }) = serde_json::from_str(text) {
                    return Err(problem(format!(
                        "{name} has format {format}, and this LEET reads up to format {FORMAT}"
                    )));
                }
                let malformed = |error: serde_json::Error| {
                    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
                    let start = lines.map(str::len).sum();
                    problem(format!("the baseline is malformed: {error}"))
                        .at(Place::within(&name, text, start..start))
                        .help("mend it, or delete it and have --update-baseline make it anew")
                };
                serde_json::from_str::<File>(text).map_err(malformed)?.findings
            }
        };
        let (by_key, by_widget, seen) = Default::default();
        let mut baseline =
            Self { path: path.to_owned(), is_updated, accepted, by_key, by_widget, seen };
        for (at, Accepted { rule, key, widget, .. }) in baseline.accepted.iter().enumerate() {
            baseline.by_key.insert((rule.clone(), key.clone()), at);
            widget.iter().for_each(|widget| {
                baseline.by_widget.entry((rule.clone(), widget.clone())).or_default().push(at)
            });
        }
        Ok(baseline)
    }

    fn name_of(&self, script: &str) -> String {
        let [script, file] = [Path::new(script), &self.path]
            .map(|path| std::path::absolute(path).unwrap_or_default());
        let way = file.parent().and_then(|folder| pathdiff::diff_paths(&script, folder));
        way.unwrap_or(script).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Waives those of one check's findings that are accepted. A fatal one never is, since it ends its session.
    pub fn judge<'f>(&mut self, findings: impl Iterator<Item = &'f mut Finding>, script: &str) {
        let mut findings: Vec<_> = findings
            .filter(|finding| {
                finding.severity != Severity::Fatal
                    && (finding.waived.is_none() || finding.in_baseline)
            })
            .map(|finding| {
                (self.by_key.get(&(finding.rule.clone(), key_of(finding))).copied(), finding)
            })
            .collect();
        // Those that are where they were come first, so that none is taken for another that has moved.
        findings.sort_by_key(|(exact, _)| exact.is_none());
        let script = if findings.is_empty() { String::new() } else { self.name_of(script) };
        for (exact, finding) in findings {
            let (rule, key, message) =
                (finding.rule.clone(), key_of(finding), leet_report::plain(&finding.message));
            let now = Accepted {
                rule,
                key,
                widget: widget_of(finding),
                message,
                scripts: BTreeSet::new(),
            };
            let is_free = |at: &usize| self.seen.get(at).is_none_or(|seen| seen.key == now.key);
            let moved = || {
                let alike = self.by_widget.get(&(now.rule.clone(), now.widget.clone()?))?;
                alike
                    .iter()
                    .copied()
                    .filter(is_free)
                    .find(|at| self.accepted[*at].scripts.contains(&script))
            };
            let at = exact.filter(is_free).or_else(moved).or_else(|| {
                self.is_updated
                    .then(|| self.accepted.push(now.clone()))
                    .map(|()| self.accepted.len() - 1)
            });
            (finding.waived, finding.in_baseline) = (at.map(|_| REASON.to_owned()), at.is_some());
            if let Some(at) = at {
                self.by_key.insert((now.rule.clone(), now.key.clone()), at);
                self.seen.entry(at).or_insert(now).scripts.insert(script.clone());
            }
        }
    }

    /// Gives the findings that are fixed, and saves the baseline if it is to be updated. A script that has
    /// not run to its end, or a rule that was not checked, says nothing of the findings that it had.
    pub fn close(mut self, results: &Results) -> Result<Vec<Fixed>, Problem> {
        let is_whole = |session: &&SessionResult| {
            let is_fatal =
                session.findings.iter().any(|seen| seen.finding.severity == Severity::Fatal);
            !session.interrupted && session.problems.is_empty() && !is_fatal
        };
        let whole = || results.sessions.iter().filter(is_whole);
        let ran: BTreeSet<_> = whole().map(|session| self.name_of(&session.script)).collect();
        let undecided: BTreeSet<_> =
            whole().flat_map(|session| &session.undecided).map(|probe| &probe.rule).collect();
        let checked: BTreeSet<_> = (results.rules.iter())
            .filter(|rule| rule.tally.applied == 0 || rule.tally.inconclusive < rule.tally.applied)
            .map(|rule| &rule.info.id)
            .filter(|id| !undecided.contains(id))
            .collect();
        let (mut findings, mut fixed) = (Vec::new(), Vec::new());
        for (at, mut old) in std::mem::take(&mut self.accepted).into_iter().enumerate() {
            if checked.contains(&old.rule) {
                let has_run = old.scripts.iter().any(|script| ran.contains(script));
                let is_gone = |script| {
                    (has_run || self.is_updated) && !self.path.with_file_name(script).exists()
                };
                old.scripts.retain(|script| !ran.contains(script) && !is_gone(script.clone()));
            }
            match self.seen.remove(&at) {
                Some(now) => {
                    let scripts = &old.scripts | &now.scripts;
                    findings
                        .push(Accepted { scripts, ..if old.key == now.key { old } else { now } });
                }
                None if old.scripts.is_empty() => {
                    fixed.push(Fixed { rule: old.rule, message: old.message })
                }
                None => findings.push(old),
            }
        }
        if self.is_updated {
            findings.sort();
            self.save(&File { format: FORMAT, findings })?;
        }
        Ok(fixed)
    }

    fn save(&self, file: &File) -> Result<(), Problem> {
        let text = serde_json::to_string_pretty(file).map_err(std::io::Error::from);
        std::fs::create_dir_all(self.path.with_file_name(""))
            .and(text)
            .and_then(|text| Staged::new(&self.path, &(text + "\n"))?.replace())
            .map_err(|error| Problem::cannot_write(Blame::Surroundings, &self.path, &error))?;
        let name = leet_report::plain(&self.path.to_string_lossy());
        crate::console::say(&format!(
            "{name} now accepts {}",
            leet_report::count(file.findings.len(), "finding")
        ));
        Ok(())
    }
}
