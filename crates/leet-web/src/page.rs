//! The code that runs in each document, and the messages that it sends.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use leet_model::{Button, Needs, Offset, Patterns, Rect, Role, States};
use regex::Regex;
use serde::Deserialize;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::tree::PageDelta;

/// The isolated world's name, and the function by which it sends messages.
pub const WORLD: &str = "leet";
pub const BINDING: &str = "leetSend";

/// The names and sources of files in `page/`.
macro_rules! modules {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

pub(crate) use modules;

/// Each after those that it imports.
const ISOLATED: &[(&str, &str)] = modules![
    "shadows",
    "animations",
    "nodes",
    "channel",
    "frames",
    "fields",
    "selection",
    "facts",
    "sheets",
    "reveal",
    "obscured",
    "geometry",
    "mirror",
    "changes",
    "view",
    "aim",
    "settle",
    "controls",
    "texts",
    "lists",
    "selectors",
    "hand",
    "scrolling",
    "pressing",
    "typing",
    "listen",
    "main"
];

pub struct Scripts {
    pub isolated_world: String,
    pub main_world: String,
}

impl Scripts {
    pub fn new(recording: bool, needs: Needs) -> Self {
        let states: BTreeMap<_, _> =
            States::all().iter_names().map(|(name, s)| (name, s.bits())).collect();
        let patterns: BTreeMap<_, _> =
            Patterns::all().iter_names().map(|(name, p)| (name, p.bits())).collect();
        let controls = Role::iter().filter(|role| role.is_control());
        let controls: BTreeMap<_, _> =
            controls.map(|role| (role, Patterns::of_control(role).bits())).collect();
        let needs: BTreeMap<_, _> =
            Needs::all().iter_names().map(|(name, need)| (name, needs.contains(need))).collect();
        let settings = json!({
            "recording": recording,
            "needs": needs,
            "bridge": format!("leet-{:x}", fastrand::u64(..)),
            "states": states,
            "patterns": patterns,
            "controls": controls,
            "secretName": leet_model::SECRET_NAME,
        });
        Self {
            isolated_world: link(ISOLATED, &settings),
            main_world: link(modules!["timers", "reports"], &settings),
        }
    }
}

/// Joins ES modules into the one classic script that the protocol takes, each in its own scope.
/// Doing this here keeps Node out of the build.
pub fn link(modules: &[(&str, &str)], settings: &serde_json::Value) -> String {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^import (\{[^}]*\}) from "\./([a-z]+)\.js";"#).expect("a valid pattern")
    });
    static EXPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^export ((?:async )?(?:function\*?|const|class) ([[:word:]]+))")
            .expect("a valid pattern")
    });
    let mut script = format!("(() => {{ 'use strict'; const SETTINGS = {settings};\n");
    for (name, source) in modules {
        let exports: Vec<_> =
            EXPORT.captures_iter(source).map(|found| found[2].to_owned()).collect();
        let body = IMPORT.replace_all(source, "const $1 = module_$2;");
        let body = EXPORT.replace_all(&body, "$1");
        script += &format!(
            "const module_{name} = (() => {{\n{body}\nreturn {{ {} }}; }})();\n",
            exports.join(", ")
        );
    }
    script + "})();"
}

/// Widgets are given by their serial numbers within the document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PageMessage {
    Delta(PageDelta),
    /// Something has happened since the last delta.
    Stirred {},
    /// Whether a press of ours reached its widget. If not, the page got none of it.
    Landed {
        hit: bool,
    },
    Size {
        elements: u32,
    },
    /// So many elements may have closed shadow roots that the page cannot find.
    Suspects {
        count: usize,
    },
    /// Its listeners work.
    Hears {},
    /// The page's own code moves through the history.
    ScriptTraversal {},
    /// The page's own code closes its window.
    Closing {},
    Resized {
        width: u32,
        height: u32,
        zoomed: bool,
    },
    FrameFocused {
        widget: u32,
    },
    Pointed {
        widget: Option<u32>,
    },
    Picked {
        widget: Option<u32>,
    },
    Hand(HandMessage),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HandMessage {
    Press {
        spot: PageSpot,
        button: Button,
        held: Vec<String>,
        entered: Option<u32>,
    },
    Release {
        path: Vec<Offset>,
        rested: f64,
        over: Option<PageSpot>,
        dragged: bool,
        dropped: bool,
        selected: Option<(u32, String)>,
    },
    Cancel {},
    Pinch {
        scale: f64,
    },
    DoubleClick {
        answered: bool,
    },
    Wheel {
        spot: PageSpot,
        by: Offset,
        held: Vec<String>,
    },
    Scroll {
        widget: u32,
        to: Offset,
    },
    Set {
        widget: u32,
        value: String,
    },
    KeyDown {
        chord: String,
        focus: Option<u32>,
    },
    KeyUp {},
    Rest {
        widget: u32,
    },
    Edit {
        widget: u32,
        text: String,
    },
    Write {
        text: String,
    },
    Paste {
        focus: Option<u32>,
        text: String,
    },
    Choose {
        widget: u32,
        options: Vec<u32>,
    },
    Files {
        names: Vec<String>,
        widget: Option<u32>,
        are_dropped: bool,
    },
    Unsupported {
        what: String,
    },
}

#[derive(Deserialize)]
pub struct PageSpot {
    pub at: Offset,
    pub boxes: Vec<(u32, Rect)>,
}
