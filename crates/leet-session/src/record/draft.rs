use std::path::{Path, PathBuf};

use leet_locate::{MapEntry, ObjectMap};
use leet_model::Step;
use leet_run::{Blame, Problem};
use leet_script::{Item, Line};

use crate::{Plan, Staged, map_path};

/// The script and the object map that a recording writes.
pub struct Draft {
    path: PathBuf,
    may_replace: bool,
    /// The new ones, of which the first `settings` are no steps.
    lines: Vec<String>,
    settings: usize,
    /// Grows with each change.
    revision: usize,
    kept: Kept,
}

/// What stays of a script that is recorded on from one of its lines.
#[derive(Default)]
struct Kept {
    head: String,
    head_lines: usize,
    /// The action that the new steps replace.
    replaced: Option<Line>,
    tail: Vec<Line>,
    is_crlf: bool,
    /// The map's entries for the head, and for the tail.
    entries: [Vec<MapEntry>; 2],
}

impl Kept {
    fn lacks_ending(&self) -> bool {
        !self.head.is_empty() && !self.head.ends_with(['\n', '\r'])
    }
}

fn is_action(line: &Line) -> bool {
    matches!(&line.item, Some(Item::Step(step)) if step.action().is_some())
}

impl Draft {
    /// Checks that the script can be written. Nothing is, until there is something to keep.
    pub fn new(path: &Path, overwrite: bool) -> Result<Self, Problem> {
        if path.is_dir() {
            let problem = Problem::new(Blame::Input, format!("{} is a folder", path.display()));
            return Err(problem.help("give -o the name of a file, such as shop.leet"));
        }
        if !overwrite && path.symlink_metadata().is_ok() {
            let problem = Problem::new(Blame::Input, format!("{} already exists", path.display()));
            return Err(problem.help("choose another name, or add --force to replace it"));
        }
        let trial = std::fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| Staged::new(path, ""));
        trial.map_err(|error| Problem::cannot_write(Blame::Input, path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            may_replace: overwrite,
            lines: Vec::new(),
            settings: 0,
            revision: 1,
            kept: Kept::default(),
        })
    }

    /// Keeps the script, but for the action on line `from`, and puts new steps there.
    pub fn within(self, plan: &Plan, from: usize) -> Result<Self, Problem> {
        let script = plan.script();
        let last_setting = script.items().filter(|(_, item)| !matches!(item, Item::Step(_))).last();
        let first = last_setting.map_or(1, |(line, _)| line.number + 1);
        if !(first..=script.lines.len() + 1).contains(&from) {
            let message = format!("{} has no line {from} at which steps could go", plan.file);
            let help = format!("give --from a line from {first} to {}", script.lines.len() + 1);
            return Err(Problem::new(Blame::Input, message).help(help));
        }
        let mut head = script.clone();
        let mut tail = head.lines.split_off(from - 1);
        let replaced = tail.first().is_some_and(is_action).then(|| tail.remove(0));
        let entries = plan.guide.entries();
        let tail_from = from + usize::from(replaced.is_some());
        let kept = Kept {
            head: head.to_string(),
            head_lines: from - 1,
            replaced,
            tail,
            is_crlf: script.to_string().contains("\r\n"),
            entries: [entries.range(..from), entries.range(tail_from..)]
                .map(|entries| entries.map(|(_, entry)| entry.clone()).collect()),
        };
        Ok(Self { kept, ..self })
    }

    /// The script's name without folder and ending.
    pub(super) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    /// The number of the last new line.
    pub(super) fn last_line(&self) -> usize {
        self.kept.head_lines + self.lines.len()
    }

    pub(super) fn first_step_line(&self) -> usize {
        self.kept.head_lines + self.settings + 1
    }

    pub(super) fn revision(&self) -> usize {
        self.revision
    }

    /// The new lines below the settings.
    pub(super) fn steps(&self) -> &[String] {
        &self.lines[self.settings..]
    }

    pub(super) fn set_steps(&mut self, steps: Vec<String>) -> Result<(), Problem> {
        self.lines.truncate(self.settings);
        self.append(steps)
    }

    /// The script down to its new lines, were those these.
    pub(super) fn text_with(&self, steps: &[String]) -> String {
        let lines = [&self.lines[..self.settings], steps].concat().join("\n");
        format!("{}{}{lines}", self.kept.head, if self.kept.lacks_ending() { "\n" } else { "" })
    }

    pub(super) fn begin(&mut self, settings: Vec<String>) -> Result<(), Problem> {
        self.settings = settings.len();
        self.append(settings)
    }

    pub(super) fn append(
        &mut self,
        lines: impl IntoIterator<Item = String>,
    ) -> Result<(), Problem> {
        self.lines.extend(lines);
        self.save()
    }

    pub(super) fn replace(&mut self, line: usize, text: String) -> Result<(), Problem> {
        let old = &mut self.lines[line - 1 - self.kept.head_lines];
        if *old == text {
            return Ok(());
        }
        *old = text;
        self.save()
    }

    /// Takes effect with the next change.
    pub(super) fn remove_last(&mut self) {
        self.lines.pop();
    }

    /// How many of the new lines stay. A tester who has mended a step may go on with the steps that
    /// follow it, and the script has those already.
    fn unrepeated(&self) -> usize {
        let old = || {
            self.kept
                .tail
                .iter()
                .filter(|line| {
                    is_action(line) || matches!(line.item, Some(Item::Step(Step::Answer(_))))
                })
                .map(|line| &line.text[line.span.clone()])
        };
        let rejoins = |at: &usize| {
            self.lines[*at..].iter().map(String::as_str).eq(old().take(self.lines.len() - at))
        };
        (1..self.lines.len()).find(rejoins).unwrap_or(self.lines.len())
    }

    fn save(&mut self) -> Result<(), Problem> {
        self.revision += 1;
        let Kept { head, replaced, tail, is_crlf, .. } = &self.kept;
        let new = &self.lines[..self.unrepeated()];
        let replaced = replaced.iter().filter(|line| !new.contains(&line.text));
        let replaced: Vec<_> =
            replaced.map(|line| format!("# replaced: {}", line.text.trim())).collect();
        let ending = if *is_crlf { "\r\n" } else { "\n" };
        let mut text = head.clone();
        if self.kept.lacks_ending() {
            text += ending;
        }
        let lines = new.iter().chain(&replaced).chain(tail.iter().map(|line| &line.text));
        text.extend(lines.flat_map(|line| [line, ending]));
        // Someone may have made the file since the recording began.
        let put = if self.may_replace { Staged::replace } else { Staged::create };
        Staged::new(&self.path, &text)
            .and_then(put)
            .map_err(|error| Problem::cannot_write(Blame::Surroundings, &self.path, &error))?;
        self.may_replace = true;
        Ok(())
    }

    /// `new` are the entries of the new lines, by line.
    pub(super) fn save_map(
        &self,
        new: impl Iterator<Item = (usize, MapEntry)>,
    ) -> Result<(), Problem> {
        let last = self.kept.head_lines + self.unrepeated();
        let new = new.take_while(|(line, _)| *line <= last).map(|(_, entry)| entry);
        let [head, tail] = self.kept.entries.clone();
        let map = ObjectMap { entries: head.into_iter().chain(new).chain(tail).collect() };
        let path = map_path(&self.path);
        Staged::new(&path, &map.print())
            .and_then(Staged::replace)
            .map_err(|error| Problem::cannot_write(Blame::Surroundings, &path, &error))
    }
}
