//! The parts of DevTools messages that the driver reads. Fields and events it does not know are ignored.

use std::collections::BTreeMap;

use leet_model::shorten;
use serde::Deserialize;
use serde_json::Value;

const LONGEST_TEXT: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TargetEvent {
    pub target_info: TargetInfo,
    pub session_id: String,
    pub waiting_for_debugger: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TargetInfo {
    pub target_id: String,
    pub r#type: String,
    pub opener_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FrameTree {
    pub frame: Frame,
    pub child_frames: Vec<FrameTree>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FrameEvent {
    /// Why a frame was detached.
    pub reason: String,
    /// The field that has opened a dialog for files.
    pub backend_node_id: Option<u64>,
    pub window_features: Vec<String>,
    /// Of a stage in a document's life.
    pub name: String,
    pub frame_id: String,
    pub frame: Frame,
    pub url: String,
    pub navigation_type: String,
    pub disposition: String,
    pub r#type: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Frame {
    pub id: String,
    pub parent_id: Option<String>,
    pub url: String,
    pub loader_id: String,
    pub unreachable_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Navigated {
    pub error_text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct NavigationHistory {
    pub current_index: usize,
    pub entries: Vec<HistoryEntry>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct HistoryEntry {
    pub id: i64,
    pub url: String,
    pub transition_type: String,
}

#[derive(Deserialize)]
pub struct ContextCreated {
    pub context: Context,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Context {
    pub id: i64,
    pub unique_id: String,
    pub name: String,
    pub aux_data: FrameEvent,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextDestroyed {
    pub execution_context_unique_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BindingCalled {
    pub execution_context_id: i64,
    pub name: String,
    pub payload: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evaluated {
    pub result: RemoteObject,
    pub exception_details: Option<ExceptionDetails>,
    pub exception_id: i64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ExceptionDetails {
    pub exception_id: i64,
    pub text: String,
    pub exception: Option<RemoteObject>,
    pub url: String,
    pub line_number: i64,
    pub stack_trace: StackTrace,
}

impl ExceptionDetails {
    /// The exception's type and message.
    pub fn summary(&self) -> String {
        let text = self.exception.as_ref().map_or_else(|| self.text.clone(), RemoteObject::text);
        shorten(&text, LONGEST_TEXT)
    }

    pub fn place(&self) -> Option<String> {
        self.stack_trace.place().or_else(|| place(&self.url, self.line_number))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct StackTrace {
    pub call_frames: Vec<CallFrame>,
}

impl StackTrace {
    pub fn place(&self) -> Option<String> {
        self.call_frames.iter().find_map(|frame| place(&frame.url, frame.line_number))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CallFrame {
    pub url: String,
    pub line_number: i64,
}

/// `line` is from 0, as the protocol counts.
fn place(address: &str, line: i64) -> Option<String> {
    let address = url::Url::parse(address).ok().filter(|address| !address.cannot_be_a_base())?;
    Some(format!("{}:{}", address.path(), line + 1))
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RemoteObject {
    pub r#type: String,
    pub subtype: String,
    pub value: Value,
    pub description: Option<String>,
    pub object_id: Option<String>,
    pub preview: Preview,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Preview {
    pub properties: Vec<PropertyPreview>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PropertyPreview {
    pub name: String,
    pub value: String,
}

impl RemoteObject {
    /// Roughly as the browser's console shows it.
    pub fn text(&self) -> String {
        match (&self.value, &self.description) {
            (Value::String(text), _) => text.clone(),
            (_, Some(error)) if self.subtype == "error" => {
                error.split("\n    at ").next().unwrap_or_default().to_owned()
            }
            (_, Some(_)) if self.subtype.is_empty() && !self.preview.properties.is_empty() => {
                // The browser cuts long values short, and half a secret could not be redacted.
                let shown = self.preview.properties.iter().filter(|p| !p.value.contains('…'));
                let properties: Vec<_> =
                    shown.map(|p| format!("{}: {}", p.name, p.value)).collect();
                format!("{{{}}}", properties.join(", "))
            }
            (_, Some(description)) => description.clone(),
            (Value::Null, None) if self.r#type == "undefined" => self.r#type.clone(),
            (value, None) => value.to_string(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ConsoleCall {
    pub r#type: String,
    pub args: Vec<RemoteObject>,
    pub stack_trace: StackTrace,
}

impl ConsoleCall {
    /// The arguments as one text, with the Console standard's format specifiers filled in.
    pub fn text(&self) -> String {
        let mut arguments = self.args.iter().map(RemoteObject::text);
        let format = arguments.next().unwrap_or_default();
        let mut pieces = format.split('%');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| arguments.next()) {
                Some(Some(_)) if piece.starts_with('c') => text.push_str(&piece[1..]),
                Some(Some(argument)) => text.extend([&argument, &piece[1..]]),
                _ => text.extend(["%", piece]),
            }
        }
        arguments.for_each(|argument| text.extend([" ", &argument]));
        shorten(&text, LONGEST_TEXT)
    }
}

#[derive(Deserialize)]
pub struct LogEntryAdded {
    pub entry: LogEntry,
}

#[derive(Deserialize)]
pub struct LogEntry {
    pub source: String,
    pub level: String,
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct NetworkEvent {
    pub request_id: String,
    pub frame_id: String,
    pub loader_id: String,
    pub r#type: String,
    /// The same, of a request that is paused.
    pub resource_type: String,
    pub request: SentRequest,
    pub response: Response,
    pub redirect_response: Option<Response>,
    pub initiator: TargetInfo,
    pub error_text: String,
    pub canceled: bool,
    /// Of a WebSocket.
    pub url: String,
    pub error_message: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SentRequest {
    pub url: String,
    pub method: String,
    pub post_data: String,
    pub headers: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Response {
    pub status: u16,
}
