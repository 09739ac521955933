//! The object map: what was known of each step's widget when the step last worked.

use leet_model::Widget;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::to_raw_value;

use crate::{Effect, Finder, Fingerprint};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectMap {
    /// In the order of the script.
    pub entries: Vec<MapEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct MapEntry {
    /// The step's verb and target.
    pub step: String,
    pub widget: Fingerprint,
    /// The widgets that could be taken for it, and are known to be others.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "a_line_each")]
    pub look_alikes: Vec<Fingerprint>,
    #[serde(default, skip_serializing_if = "Effect::is_empty")]
    pub effect: Effect,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Entries> {
    format: u32,
    steps: Entries,
}

/// Why a text is no object map.
#[derive(Debug, PartialEq)]
pub struct MapError {
    /// In bytes from the start of the text.
    pub at: usize,
    pub message: String,
}

pub(crate) fn on_one_line<S: Serializer>(
    value: &impl Serialize,
    out: S,
) -> Result<S::Ok, S::Error> {
    to_raw_value(value).map_err(serde::ser::Error::custom)?.serialize(out)
}

fn a_line_each<S: Serializer>(values: &[Fingerprint], out: S) -> Result<S::Ok, S::Error> {
    let lines: Result<Vec<_>, _> = values.iter().map(to_raw_value).collect();
    lines.map_err(serde::ser::Error::custom)?.serialize(out)
}

impl ObjectMap {
    pub const FORMAT: u32 = 1;

    /// `text` has no byte order mark.
    pub fn parse(text: &str) -> Result<Self, MapError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let lines = || {
            text.split_inclusive('\n')
                .scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
        };
        if let Some((at, _)) =
            lines().find(|(_, line)| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
        {
            return Err(MapError { at, message: "has a merge conflict".to_owned() });
        }
        let located = |error: serde_json::Error| {
            let (start, line) =
                lines().nth(error.line().saturating_sub(1)).unwrap_or((text.len(), ""));
            let message = error.to_string();
            let cause =
                message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let at = start + line.floor_char_boundary(error.column().saturating_sub(1));
            MapError { at, message: format!("is damaged: {cause}") }
        };
        let Version { format } = serde_json::from_str(text).map_err(located)?;
        if format != Self::FORMAT {
            let message = format!(
                "has format {format}, and this version of LEET reads format {}",
                Self::FORMAT
            );
            return Err(MapError { at: text.find("\"format\"").unwrap_or_default(), message });
        }
        serde_json::from_str(text)
            .map(|File { steps, .. }| Self { entries: steps })
            .map_err(located)
    }

    pub fn print(&self) -> String {
        let file = File { format: Self::FORMAT, steps: &self.entries };
        serde_json::to_string_pretty(&file).expect("a map holds only texts and numbers") + "\n"
    }
}

impl MapEntry {
    /// Of a widget that a step is about to use.
    pub fn of<'a>(finder: &Finder<'a>, widget: Widget<'a>) -> Self {
        let print = finder.fingerprint(widget);
        Self {
            look_alikes: finder.look_alikes(&print, Some(widget)),
            widget: print,
            ..Self::default()
        }
    }

    /// As it is stored: with secrets taken out by `redact`, and nothing that differs from run to run.
    pub fn stored(mut self, redact: impl Fn(&mut String)) -> Self {
        let prints = self.look_alikes.iter_mut().chain([&mut self.widget]);
        prints.flat_map(Fingerprint::texts_mut).for_each(&redact);
        self.effect.map_texts(redact);
        let mut look_alikes: Vec<_> =
            self.look_alikes.into_iter().map(|other| other.stable().marks(&self.widget)).collect();
        look_alikes.dedup();
        let widget = self.widget.stable();
        Self { effect: self.effect.stable(&widget), widget, look_alikes, step: self.step }
    }
}
