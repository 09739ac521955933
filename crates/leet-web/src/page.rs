//! The code that runs in each document, and the messages that it sends.

use std::collections::BTreeMap;

use leet_model::{Needs, Patterns, Point, Role, States};
use regex::Regex;
use serde::Deserialize;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::tree::PageDelta;

/// The isolated world's name, and the function by which it sends messages.
pub const WORLD: &str = "leet";
pub const BINDING: &str = "leetSend";

/// Each after those that it imports.
const MODULES: [(&str, &str); 14] = [
    ("channel", include_str!("../page/channel.js")),
    ("nodes", include_str!("../page/nodes.js")),
    ("fields", include_str!("../page/fields.js")),
    ("facts", include_str!("../page/facts.js")),
    ("sheets", include_str!("../page/sheets.js")),
    ("reveal", include_str!("../page/reveal.js")),
    ("obscured", include_str!("../page/obscured.js")),
    ("geometry", include_str!("../page/geometry.js")),
    ("mirror", include_str!("../page/mirror.js")),
    ("changes", include_str!("../page/changes.js")),
    ("settle", include_str!("../page/settle.js")),
    ("aim", include_str!("../page/aim.js")),
    ("listen", include_str!("../page/listen.js")),
    ("main", include_str!("../page/main.js")),
];
const TIMERS: [(&str, &str); 1] = [("timers", include_str!("../page/timers.js"))];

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
        Self { isolated_world: link(&MODULES, &settings), main_world: link(&TIMERS, &settings) }
    }
}

/// Joins ES modules into the one classic script that the protocol takes, each in its own scope.
/// Doing this here keeps Node out of the build.
pub fn link(modules: &[(&str, &str)], settings: &serde_json::Value) -> String {
    let import =
        Regex::new(r#"(?m)^import (\{[^}]*\}) from "\./(\w+)\.js";"#).expect("a valid pattern");
    let export = Regex::new(r"(?m)^export ((?:async )?(?:function\*?|const|class) (\w+))")
        .expect("a valid pattern");
    let mut script = format!("(() => {{ 'use strict'; const SETTINGS = {settings};\n");
    for (name, source) in modules {
        let exports: Vec<_> =
            export.captures_iter(source).map(|found| found[2].to_owned()).collect();
        let body = import.replace_all(source, "const $1 = module_$2;");
        let body = export.replace_all(&body, "$1");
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
    /// Whether a press of ours reached its widget. If not, the page got none of it.
    Landed {
        hit: bool,
    },
    Press {
        widget: u32,
        at: Point,
        entered: Option<u32>,
    },
    Release {
        at: Point,
    },
    RightClick {
        widget: u32,
    },
    Set {
        widget: u32,
        number: f64,
    },
    DoubleClick {
        answered: bool,
    },
    KeyDown {
        chord: String,
        focus: Option<u32>,
    },
    KeyUp {},
    Edit {
        widget: u32,
        text: String,
    },
    Choose {
        widget: u32,
        options: Vec<u32>,
    },
    Drag {},
    Scroll {},
    Size {
        elements: u32,
    },
    Resized {
        width: u32,
        height: u32,
    },
    /// The page's own code moves through the history.
    ScriptTraversal {},
    Unsupported {
        what: String,
    },
}
