//! V8's counts of the blocks of the app's code that have run.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use leet_model::{Code, Counts, DriverError, Needs, Observation, without_query};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::WebDriver;
use crate::connection::{CallId, Message};

const TAKE: &str = "Profiler.takePreciseCoverage";
const LARGEST_MAP: usize = 200 << 20;

#[derive(Default)]
pub struct Coverage {
    /// The ids of the app's scripts, by their session and V8's id.
    ids: FxHashMap<(String, String), String>,
    seen: FxHashSet<String>,
    /// Those whose text has been asked for, by that call.
    asked: FxHashMap<CallId, Parsed>,
    /// Those whose text has come, and whose source map is yet to be fetched.
    arrived: Vec<(Parsed, String)>,
    /// The calls for counts, with their sessions, and whether that waits for the answer to go on.
    takes: FxHashMap<CallId, (String, bool)>,
    counts: Vec<Counts>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Parsed {
    script_id: String,
    url: String,
    hash: String,
    start_line: u32,
    #[serde(rename = "sourceMapURL")]
    source_map_url: String,
}

impl Parsed {
    fn id(&self) -> String {
        format!("{} {} {}", without_query(&self.url), self.start_line, self.hash)
    }
}

#[derive(Deserialize)]
struct Taken {
    result: Vec<ScriptCounts>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScriptCounts {
    script_id: String,
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    ranges: Vec<Stretch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stretch {
    start_offset: u32,
    end_offset: u32,
    count: u64,
}

impl WebDriver {
    fn is_covering(&self) -> bool {
        self.options.needs.contains(Needs::COVERAGE)
    }

    pub(crate) fn start_counting(&mut self, session: &str) {
        let commands = [
            ("Profiler.enable", json!({})),
            ("Profiler.startPreciseCoverage", json!({ "callCount": true, "detailed": true })),
            ("Debugger.enable", json!({})),
        ];
        for (method, params) in
            commands.into_iter().filter(|_| self.options.needs.contains(Needs::COVERAGE))
        {
            self.connection.send(Some(session), method, params);
        }
    }

    pub(crate) fn debugger_event(
        &mut self,
        session: &str,
        name: &str,
        message: &Message,
    ) -> Option<()> {
        match name {
            // A document stops as it is about to leave, since its counts go with it.
            "paused" => self.ask_for_counts(session, true),
            "scriptParsed" => {
                let script: Parsed = message.read()?;
                let key = (session.to_owned(), script.script_id.clone());
                let address = Url::parse(&script.url).ok();
                let is_own = |address: Url| {
                    address.scheme() == "file"
                        || address.origin().ascii_serialization() == self.options.access.origin
                };
                // Another process numbers its scripts anew.
                self.coverage.ids.remove(&key);
                address.is_some_and(is_own).then(|| self.coverage.ids.insert(key, script.id()))?;
                self.coverage.seen.insert(script.id()).then_some(())?;
                let wanted = json!({ "scriptId": script.script_id });
                let call = self.connection.send(Some(session), "Debugger.getScriptSource", wanted);
                self.coverage.asked.insert(call, script);
            }
            _ => {}
        }
        Some(())
    }

    fn ask_for_counts(&mut self, session: &str, is_paused: bool) {
        let call = self.connection.send(Some(session), TAKE, json!({}));
        self.coverage.takes.insert(call, (session.to_owned(), is_paused));
    }

    /// Gives the reply back if it is to no call about coverage.
    pub(crate) fn coverage_reply(&mut self, call: CallId, reply: Message) -> Option<Message> {
        let Coverage { ids, seen, asked, arrived, takes, counts } = &mut self.coverage;
        if let Some(script) = asked.remove(&call) {
            match reply
                .read::<Value>()
                .and_then(|reply| Some(reply["scriptSource"].as_str()?.to_owned()))
            {
                Some(source) => arrived.push((script, source)),
                None => drop(seen.remove(&script.id())),
            }
            return None;
        }
        let Some((session, is_paused)) = takes.remove(&call) else { return Some(reply) };
        for ScriptCounts { script_id, functions } in
            reply.read::<Taken>().into_iter().flat_map(|taken| taken.result)
        {
            let ranges = functions.into_iter().flat_map(|function| function.ranges);
            let stretches = ranges.map(|each| (each.start_offset..each.end_offset, each.count));
            let code = ids.get(&(session.clone(), script_id)).cloned();
            counts.extend(code.map(|code| Counts { code, stretches: stretches.collect() }));
        }
        if is_paused {
            self.connection.send(Some(&session), "Debugger.resume", json!({}));
        }
        None
    }

    /// Puts what has run since the last time into the stream.
    pub(crate) fn take_counts(&mut self) -> Result<(), DriverError> {
        if !self.is_covering() || self.dialogs.is_open() || self.is_loading() {
            return Ok(());
        }
        for session in self.sessions.keys().cloned().collect::<Vec<_>>() {
            self.ask_for_counts(&session, false);
        }
        self.wait(|driver| {
            let is_due = |(session, _): &(String, bool)| driver.sessions.contains_key(session);
            driver.dialogs.is_open() || !driver.coverage.takes.values().any(is_due)
        })?;
        for (script, source) in std::mem::take(&mut self.coverage.arrived) {
            let address =
                Url::parse(&script.url).ok().filter(|_| !script.source_map_url.is_empty());
            let map = address.and_then(|address| address.join(&script.source_map_url).ok());
            let text = map.as_ref().map(|map| self.fetch(map, &script.url)).transpose()?.flatten();
            // The sources of a map that stands in its script lie beside that script.
            let place =
                map.map(|map| if map.scheme() == "data" { script.url.clone() } else { map.into() });
            let (id, lines_above, map) = (script.id(), script.start_line, place.zip(text));
            let address = without_query(&script.url).to_owned();
            self.stream.push(Observation::Code(Code { id, address, source, lines_above, map }));
        }
        self.stream.extend(self.coverage.counts.drain(..).map(Observation::Counts));
        Ok(())
    }

    /// A script's source map, if that is the app's own too.
    fn fetch(&mut self, map: &Url, script: &str) -> Result<Option<Vec<u8>>, DriverError> {
        match map.scheme() {
            "data" => {
                return Ok(map
                    .path()
                    .split_once(";base64,")
                    .and_then(|(_, data)| STANDARD.decode(data).ok()));
            }
            "file" if script.starts_with("file:") && map.path().ends_with(".map") => {
                return Ok(map.to_file_path().ok().and_then(|path| std::fs::read(path).ok()));
            }
            _ if map.origin().ascii_serialization() != self.options.access.origin => {
                return Ok(None);
            }
            _ => {}
        }
        let (session, frame) = (self.tabs.front().session.clone(), self.tabs.front().id.clone());
        let options = json!({ "disableCache": false, "includeCredentials": true });
        let wanted = json!({ "frameId": frame, "url": map.as_str(), "options": options });
        let loaded = self.try_call::<Value>(&session, "Network.loadNetworkResource", wanted)?;
        let handle = json!({ "handle": loaded.unwrap_or_default()["resource"]["stream"] });
        let mut bytes = Vec::new();
        while let Some(piece) = self.try_call::<Value>(&session, "IO.read", handle.clone())? {
            let data = piece["data"].as_str().unwrap_or_default();
            let is_encoded = piece["base64Encoded"] == true;
            bytes.extend(if is_encoded {
                STANDARD.decode(data).unwrap_or_default()
            } else {
                data.into()
            });
            if piece["eof"] == true || bytes.len() > LARGEST_MAP {
                break;
            }
        }
        self.connection.send(Some(&session), "IO.close", handle);
        Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
    }
}
