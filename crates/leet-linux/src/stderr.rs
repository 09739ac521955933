//! Turns what an app writes to its standard error into events.

use std::io::{BufRead, BufReader, Read};
use std::sync::LazyLock;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use leet_model::{ConsoleLevel, Event};
use regex::Regex;

use crate::driver::News;

/// Makes Qt mark its messages as GLib does.
pub const QT_PATTERN: &str = "%{if-warning}Qt-WARNING **: %{endif}%{if-critical}Qt-CRITICAL **: %{endif}\
    %{if-fatal}Qt-ERROR **: %{endif}%{message}";
/// Past this many lines, only messages that may be findings are kept, and those up to ten times as many.
const MOST_A_SECOND: usize = 200;
const LONGEST_LINE: u64 = 4_096;

pub fn forward(output: impl Read, news: &Sender<News>) {
    let (mut output, mut reader) = (BufReader::new(output), Reader::default());
    let (mut line, mut second, mut count) = (Vec::new(), Instant::now(), 0);
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
    {
        if second.elapsed() > Duration::from_secs(1) {
            (second, count) = (Instant::now(), 0);
        }
        count += 1;
        let is_kept = |event: &Event| match event {
            Event::Console { level: ConsoleLevel::Info, .. } => count <= MOST_A_SECOND,
            _ => count <= 10 * MOST_A_SECOND,
        };
        if let Some(event) = reader.read(String::from_utf8_lossy(&line).trim_end()).filter(is_kept)
        {
            let _ = news.send(News::Said(event));
        }
        line.clear();
    }
}

#[derive(Default)]
struct Reader {
    /// In a Python traceback: the last place that it has named.
    traceback: Option<Option<String>>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Option<Event> {
        static MARKED: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(\S*(CRITICAL|ERROR|WARNING)) \*\*: (?:[0-9:.]{12}: )?(.*)";
            Regex::new(pattern).expect("a valid pattern")
        });
        // What a toolkit says of being read is LEET's doing, and not the app's.
        static OF_READING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\batk_|ATK_IS|atk-bridge|at-?spi|accessib|^impl_|gtk_at_|jaw_|^gtk_notebook_get_tab_label").expect("a valid pattern")
        });
        if line == "Traceback (most recent call last):" {
            self.traceback = Some(None);
            return None;
        }
        if let (Some(place), true) = (&mut self.traceback, line.starts_with(' ')) {
            let named =
                line.trim().strip_prefix("File \"").and_then(|rest| rest.split_once("\", line "));
            let named = named
                .map(|(file, rest)| format!("{file}:{}", rest.split(',').next().unwrap_or(rest)));
            *place = named.or(place.take());
            return None;
        }
        if let Some(place) = self.traceback.take() {
            return Some(Event::Exception { summary: line.to_owned(), place });
        }
        if let Some((_, summary)) =
            line.strip_prefix("Exception in thread \"").and_then(|rest| rest.split_once("\" "))
        {
            return Some(Event::Exception { summary: summary.to_owned(), place: None });
        }
        let (level, text) = match MARKED.captures(line).map(|found| found.extract()) {
            None if line.is_empty() || line.starts_with("Picked up JAVA_TOOL_OPTIONS") => {
                return None;
            }
            None => (ConsoleLevel::Info, line.to_owned()),
            Some((_, [_, _, text])) if OF_READING.is_match(text) => return None,
            Some((_, [source, "WARNING", text])) => {
                (ConsoleLevel::Warning, format!("{source}: {text}"))
            }
            Some((_, [source, _, text])) => (ConsoleLevel::Error, format!("{source}: {text}")),
        };
        Some(Event::Console { level, text, place: None })
    }
}
