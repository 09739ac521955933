//! SARIF 2.1.0. A finding's place is the line of the script after which it first showed.

use std::io::{self, Write};
use std::path::Path;

use leet_model::{RuleInfo, Severity};
use leet_run::{Blame, Problem, Results};
use serde_json::{Value, json};
use url::Url;

use crate::defects::{Defect, all_defects};
use crate::style::{plain, plain_lines};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const FAILED_STEP: &str = "failed-step";

pub fn sarif(results: &Results, mut out: impl Write) -> io::Result<()> {
    let problems = results.sessions.iter().flat_map(|session| {
        session.problems.iter().map(|problem| (problem.blame, complaint(&session.script, problem)))
    });
    let (failures, troubles): (Vec<_>, Vec<_>) =
        problems.partition(|(blame, _)| *blame == Blame::App);
    let failures = failures.into_iter().map(|(_, mut failure)| {
        failure["ruleId"] = FAILED_STEP.into();
        failure
    });
    let failed_step = RuleInfo {
        id: FAILED_STEP.to_owned(),
        pack: "script".to_owned(),
        severity: Severity::Error,
        why: "The app did not do what the script expects.".to_owned(),
    };
    let rules = results.rules.iter().map(|rule| &rule.info).chain([&failed_step]).map(rule);
    let is_whole = troubles.is_empty() && results.sessions.iter().all(|each| !each.interrupted);
    let run = json!({
        "tool": { "driver": {
            "name": "LEET", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules),
        } },
        "invocations": [{
            "executionSuccessful": is_whole,
            "toolExecutionNotifications": Vec::from_iter(troubles.into_iter().map(|(_, trouble)| trouble)),
        }],
        "results": Vec::from_iter(all_defects(results).map(result).chain(failures)),
    });
    let log = json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] });
    serde_json::to_writer_pretty(&mut out, &log)?;
    writeln!(out)?;
    out.flush()
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Warning { "warning" } else { "error" }
}

fn rule(info: &RuleInfo) -> Value {
    let why = if info.why.is_empty() { &info.id } else { &info.why };
    json!({
        "id": info.id,
        "shortDescription": message(&plain(why)),
        "defaultConfiguration": { "level": level(info.severity) },
        "properties": { "tags": [info.pack] },
    })
}

fn result(Defect { finding, places }: Defect<'_>) -> Value {
    let mut locations = places.iter().map(|seen| location(seen.script, Some(seen.first_line())));
    let mut first = locations.next().unwrap_or_default();
    if let Some(widget) = &finding.widget {
        first["logicalLocations"] = json!([{ "name": plain(&widget.target), "kind": "element" }]);
    }
    let related = locations.zip(1..).map(|(mut location, id)| {
        location["id"] = id.into();
        location
    });
    let suppressions = finding.waived.iter().map(|reason| {
        json!({ "kind": "external", "status": "accepted", "justification": plain(reason) })
    });
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": message(&plain(&finding.message)),
        "locations": [first],
        "relatedLocations": Vec::from_iter(related),
        "partialFingerprints": { "key/v1": plain(&finding.key) },
        "suppressions": Vec::from_iter(suppressions),
    })
}

fn complaint(script: &str, problem: &Problem) -> Value {
    let place = problem.place.as_ref();
    let place = location(place.map_or(script, |place| &place.file), place.map(|place| place.line));
    let said = message(&plain_lines(&problem.to_string()));
    json!({ "level": "error", "message": said, "locations": [place] })
}

/// Braces would be placeholders, and `[text](address)` a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let is_linked = text.contains("](");
    json!({ "text": if is_linked { text.replace('[', "\\[").replace(']', "\\]") } else { text } })
}

fn location(file: &str, line: Option<usize>) -> Value {
    let encoded = |part: &str| {
        url::form_urlencoded::byte_serialize(part.as_bytes())
            .collect::<String>()
            .replace('+', "%20")
    };
    let relative =
        || file.split(std::path::is_separator).map(encoded).collect::<Vec<_>>().join("/");
    let uri = Url::from_file_path(Path::new(file)).map_or_else(|()| relative(), String::from);
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri }, "region": { "startLine": line.unwrap_or(1).max(1) },
    } })
}
