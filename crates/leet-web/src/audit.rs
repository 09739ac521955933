//! Checks the mirror against a full read of the page, and against the browser's accessibility tree.

use leet_model::{Audit, Changes, DriverError, Role, Snapshot, States, collapse};
use serde::Deserialize;
use serde_json::json;

use crate::WebDriver;
use crate::protocol::RemoteObject;

#[derive(Deserialize)]
struct AccessibilityTree {
    nodes: Vec<AccessibilityNode>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AccessibilityNode {
    ignored: bool,
    role: RemoteObject,
    name: Name,
    #[serde(rename = "backendDOMNodeId")]
    dom_node: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name {
    value: String,
    sources: Vec<NameSource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NameSource {
    value: Name,
}

impl Name {
    /// This tree stops at an empty label, where the browser otherwise goes on to the next source.
    fn allows(&self, name: &str) -> bool {
        let mut sources = self.sources.iter().map(|source| collapse(&source.value.value));
        let own = collapse(&self.value);
        own == name
            || own.is_empty()
                && sources.find(|text| !text.is_empty()).is_some_and(|next| next == name)
    }
}

impl Audit for WebDriver {
    fn read_all(&mut self) -> Result<Snapshot, DriverError> {
        self.ask_surely::<()>("flush", &[])?;
        self.join_frames()?;
        let mut snapshot = Snapshot::default();
        let shown = self.tree.frames.iter().filter(|(_, frame)| frame.root().is_some());
        for frame in shown.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            let Some(json) = self.ask_in::<String>(&frame, "readAll", &[])? else { continue };
            let delta = serde_json::from_str(&json)
                .map_err(|error| DriverError::failed(error.to_string()))?;
            snapshot.apply(
                self.tree.convert(&frame, delta).unwrap_or_default(),
                &mut Changes::default(),
            );
        }
        Ok(snapshot)
    }

    fn disagreements(&mut self) -> Result<Vec<String>, DriverError> {
        let snapshot = self.read_all()?;
        let tree: AccessibilityTree = self.call("Accessibility.getFullAXTree", json!({}))?;
        let is_element = |node: &AccessibilityNode| {
            !matches!(
                node.role.value.as_str(),
                Some("StaticText" | "InlineTextBox" | "RootWebArea" | "ListMarker")
            )
        };
        let nodes: Vec<_> =
            tree.nodes.into_iter().filter(|node| !node.ignored && is_element(node)).collect();
        let (main, mut serials) = (self.tabs.front().id.clone(), Vec::<Option<u32>>::new());
        for nodes in nodes.chunks(1000) {
            let nodes: Vec<_> = nodes.iter().map(|node| node.dom_node).collect();
            serials.extend(
                self.ask_with_nodes(&main, "serialsOf", &nodes)?.unwrap_or(vec![None; nodes.len()]),
            );
        }
        let mut exposed = std::collections::HashSet::new();
        let mut disagreements = Vec::new();
        for (node, serial) in nodes.iter().zip(serials) {
            // The parts of the browser's own controls, such as a date field's, are not widgets.
            let Some(widget) =
                serial.and_then(|serial| snapshot.get(self.tree.handle(&main, serial)))
            else {
                continue;
            };
            exposed.insert(widget.handle);
            let (role, name) = (node.role.text(), &node.name.value);
            // A role that is the browser's own starts with a capital, and ARIA has no word for it.
            let same_role = role.starts_with(char::is_uppercase)
                || role.parse().unwrap_or(Role::Generic) == widget.role
                || role.starts_with("doc-");
            if !same_role || !node.name.allows(widget.name.as_deref().unwrap_or_default()) {
                disagreements.push(format!(
                    "{} {:?} is {role} {name:?} in the accessibility tree",
                    widget.role, widget.name
                ));
            }
        }
        let withheld = States::UNEXPOSED | States::INERT;
        let missing = snapshot.widgets().filter(|widget| {
            widget.role.is_control()
                && widget.handle.scope() == self.tree.handle(&main, 0).scope()
                && widget.is(States::RENDERED)
                && !widget.states.intersects(withheld)
                && !exposed.contains(&widget.handle)
        });
        disagreements.extend(missing.map(|widget| {
            format!("{} {:?} is not in the accessibility tree", widget.role, widget.name)
        }));
        // On a page that changes by itself, the two were read at different moments.
        let later = self.read_all()?;
        let held_still = later
            .widgets()
            .map(|widget| widget.data())
            .eq(snapshot.widgets().map(|widget| widget.data()));
        Ok(if held_still { disagreements } else { Vec::new() })
    }
}
