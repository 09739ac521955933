//! Follows frames and their documents, and joins each to the widget that holds it.

use std::collections::BTreeSet;

use leet_model::{DriverError, Handle, Input, Release};
use serde_json::{Value, json};

use crate::connection::Message;
use crate::protocol::{ContextCreated, ContextDestroyed, FrameEvent, FrameTree};
use crate::{WebDriver, page};

/// What a message calls for that takes calls of its own, and so must wait until none is under way.
pub enum Chore {
    /// So many elements of a frame may have closed shadow roots.
    Suspects(String, usize),
    /// A field of a frame has opened a dialog for files.
    Chooser(String, u64),
    Files {
        frame: String,
        names: Vec<String>,
        widget: Option<Handle>,
        are_dropped: bool,
    },
}

impl WebDriver {
    pub(crate) fn page_event(
        &mut self,
        session: &str,
        tab: usize,
        name: &str,
        message: &Message,
    ) -> Option<()> {
        match name {
            "javascriptDialogOpening" => self.dialog_opened(tab, message.read()?),
            "javascriptDialogClosed" => self.dialog_closed(tab, message.read()?),
            _ => self.frame_event(session, tab, name, message.read()?),
        }
        Some(())
    }

    fn frame_event(&mut self, session: &str, tab: usize, name: &str, event: FrameEvent) {
        let id =
            if event.frame_id.is_empty() { event.frame.id.clone() } else { event.frame_id.clone() };
        let is_main = id == self.tabs.all[tab].id;
        match (name, event.backend_node_id) {
            ("windowOpen", _) => return self.expect_tab(&event.window_features),
            ("frameRequestedNavigation", _)
                if matches!(event.disposition.as_str(), "newTab" | "newWindow") =>
            {
                return self.expect_tab(&[]);
            }
            ("fileChooserOpened", Some(field)) if self.is_recording => {
                return self.chores.push_back(Chore::Chooser(id, field));
            }
            ("fileChooserOpened", Some(field)) => {
                return self.files.chooser = Some((session.to_owned(), field));
            }
            // It is swapped when it moves to another process, or into the back/forward cache.
            ("frameDetached", _) if event.reason != "swap" => {
                self.network.keep_only(&id, "");
                let delta = self.tree.remove(&id);
                return self.publish(delta);
            }
            ("lifecycleEvent", _) if event.name != "load" => return,
            _ if id.is_empty() => return,
            _ => {}
        }
        let frame = self.tree.frames.entry(id.clone()).or_default();
        frame.tab.clone_from(&self.tabs.all[tab].id);
        match name {
            "frameStartedNavigating" if !event.navigation_type.ends_with("ameDocument") => {
                (frame.is_leaving, frame.is_loading) = (true, !is_main);
            }
            "frameNavigated" => {
                (frame.is_leaving, frame.is_stirred, frame.parent) =
                    (false, true, event.frame.parent_id.clone());
                self.network.keep_only(&id, &event.frame.loader_id);
                if is_main {
                    // A page that leaves on a press never sees the button come up.
                    self.hand_did(Input::Release(Release::default()));
                    let inner = self.tree.frames.iter_mut().filter(|(_, frame)| frame.tab == id);
                    for (inner, frame) in inner.filter(|(inner, _)| **inner != id) {
                        frame.is_loading = false;
                        self.network.keep_only(inner, "");
                    }
                }
            }
            "frameStoppedLoading" | "lifecycleEvent" => {
                (frame.is_leaving, frame.is_loading, frame.is_stirred) = (false, false, true)
            }
            _ => {}
        }
        if is_main {
            self.main_frame_event(tab, name, event);
        }
    }

    pub(crate) fn context_event(
        &mut self,
        session: &str,
        name: &str,
        message: &Message,
    ) -> Option<()> {
        if name == "executionContextCreated" {
            let context = Some(message.read::<ContextCreated>()?.context)
                .filter(|context| context.name == page::WORLD)?;
            let id = &context.aux_data.frame_id;
            // Without a live accessibility tree, each role and name costs 200 times as much.
            self.connection.send(
                Some(session),
                "Accessibility.getRootAXNode",
                json!({ "frameId": id }),
            );
            let frame = self.tree.frames.entry(id.clone()).or_default();
            (frame.tab, frame.session) =
                (self.sessions.get(session)?.tab.clone(), session.to_owned());
            (frame.context, frame.told, frame.is_placed, frame.is_stirred) =
                (Some(context), None, false, true);
            return Some(());
        }
        // With no id, all have gone.
        let gone =
            message.read::<ContextDestroyed>().map(|event| event.execution_context_unique_id);
        for frame in self.tree.frames.values_mut().filter(|frame| frame.session == session) {
            frame
                .context
                .take_if(|context| gone.as_ref().is_none_or(|gone| *gone == context.unique_id));
        }
        Some(())
    }

    /// Tells each frame's document what it inherits, where that is news. Gives those frames.
    pub(crate) fn join_frames(&mut self) -> Result<BTreeSet<String>, DriverError> {
        let inner =
            self.tree.frames.iter().filter(|(id, frame)| frame.tab != **id && frame.can_answer());
        let mut joined = BTreeSet::new();
        for id in inner.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            if self.tree.frames.get(&id).is_some_and(|frame| !frame.is_placed)
                && !self.dialogs.is_open()
            {
                self.place(&id)?;
            }
            let inherited = self.tree.frames.get(&id).and_then(|frame| self.tree.inherited(frame));
            if let Some(frame) = self
                .tree
                .frames
                .get_mut(&id)
                .filter(|frame| inherited.is_some() && frame.told != inherited)
            {
                (frame.told, frame.is_stirred) = (inherited, true);
                let is_new = frame.root().is_none();
                let call = self.start_asking(&id, "inherit", &[json!(inherited), is_new.into()]);
                call.into_iter().for_each(|call| drop(self.awaited.remove(&call)));
                joined.insert(id);
            }
        }
        Ok(joined)
    }

    /// Finds the widget that holds a frame, once the outer document is in the tree.
    fn place(&mut self, id: &str) -> Result<(), DriverError> {
        if self.tree.frames[id].parent.is_none() {
            let session = self.tree.frames[id].session.clone();
            let all: Option<Value> = self.try_call(&session, "Page.getFrameTree", json!({}))?;
            let mut pending = Vec::from_iter(all.and_then(|mut all| {
                serde_json::from_value::<FrameTree>(all["frameTree"].take()).ok()
            }));
            while let Some(FrameTree { frame, child_frames }) = pending.pop() {
                self.tree.frames.entry(frame.id).and_modify(|known| known.parent = frame.parent_id);
                pending.extend(child_frames);
            }
        }
        let parent =
            self.tree.frames.get(id).and_then(|frame| frame.parent.clone()).unwrap_or_default();
        let Some(outer) = self
            .tree
            .frames
            .get(&parent)
            .filter(|outer| outer.can_answer() && outer.root().is_some())
        else {
            return Ok(());
        };
        let owner: Option<Value> =
            self.try_call(&outer.session.clone(), "DOM.getFrameOwner", json!({ "frameId": id }))?;
        let serial = self.ask_with_nodes::<Option<u32>>(
            &parent,
            "serialOfHost",
            &[owner.and_then(|owner| owner["backendNodeId"].as_u64())],
        )?;
        let host = serial.flatten().map(|serial| self.tree.handle(&parent, serial));
        self.tree
            .frames
            .entry(id.to_owned())
            .and_modify(|frame| (frame.host, frame.is_placed) = (host.or(frame.host), true));
        Ok(())
    }

    pub(crate) fn do_chores(&mut self) -> Result<(), DriverError> {
        while let Some(chore) = self.chores.pop_front() {
            match chore {
                Chore::Suspects(frame, count) => self.find_closed_roots(&frame, count)?,
                Chore::Chooser(frame, field) => {
                    self.ask_with_nodes::<()>(&frame, "watchChooser", &[Some(field)])?;
                }
                Chore::Files { frame, names, widget, are_dropped } => {
                    let mut paths = Vec::new();
                    for (index, name) in names.iter().enumerate() {
                        let file = self.describe_object(
                            &frame,
                            "givenFile",
                            index,
                            "DOM.getFileInfo",
                            json!({}),
                        )?;
                        paths.push(
                            file["path"]
                                .as_str()
                                .filter(|path| !path.is_empty())
                                .unwrap_or(name.trim_start_matches('/'))
                                .into(),
                        );
                    }
                    self.hand_did(Input::Files { paths, widget, are_dropped });
                }
            }
        }
        Ok(())
    }

    /// What the browser says of an object that a function of the page gives.
    fn describe_object(
        &mut self,
        frame: &str,
        function: &str,
        index: usize,
        method: &str,
        mut params: Value,
    ) -> Result<Value, DriverError> {
        let object = self.ask_for_object(frame, function, index)?;
        let Some((object, frame)) = object.zip(self.tree.frames.get(frame)) else {
            return Ok(Value::Null);
        };
        params["objectId"] = object.into();
        Ok(self.try_call(&frame.session.clone(), method, params)?.unwrap_or_default())
    }

    fn find_closed_roots(&mut self, frame: &str, count: usize) -> Result<(), DriverError> {
        for index in 0..count {
            let described = self.describe_object(
                frame,
                "suspect",
                index,
                "DOM.describeNode",
                json!({ "depth": 0, "pierce": true }),
            )?;
            let root = &described["node"]["shadowRoots"][0];
            if root["shadowRootType"] == "closed" {
                self.ask_with_nodes::<()>(frame, "adoptRoot", &[root["backendNodeId"].as_u64()])?;
            }
        }
        Ok(())
    }
}
