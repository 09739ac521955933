//! A run as the report and the panel show it. `page/story.d.ts` describes the JSON.

use std::collections::{BTreeMap, HashMap};

use leet_model::{Changes, ConsoleLevel, Event, Finding, Rect, Reply, RequestKind, Snapshot};
use leet_run::{Entry, Results, Screenshot, SessionResult, StepOutcome, StepResult};
use serde::Serialize;
use serde_json::{Value, json};

use crate::changes::TreeChanges;
use crate::defects::{Defect, Seen, all_defects, ranges};
use crate::style::plain_lines;

const MOST_EVENTS: usize = 50;

#[derive(Default)]
pub struct Story {
    pub results: Results,
    /// By session and line.
    scenes: Vec<BTreeMap<usize, Scene>>,
    /// By rule and key: a finding's screenshot, and where its widget is in that.
    marks: HashMap<(String, String), (usize, Option<Rect>)>,
    stage: Stage,
}

/// What the session under way has come to.
#[derive(Default)]
struct Stage {
    now: Snapshot,
    /// The app after the last step, and what has been touched since.
    since_last: (Snapshot, Changes),
    /// The same for the last step itself, which a recording may yet amend.
    of_last: (Snapshot, Changes),
    events: Vec<Event>,
    /// Of the last step, until probes begin.
    line: Option<usize>,
}

/// What a step did.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Scene {
    address: Option<String>,
    screenshot: Option<usize>,
    changes: TreeChanges,
    console: Vec<Said>,
    requests: Vec<Said>,
    /// Messages past the limit, and requests that are, or that only loaded a part of the page.
    unlisted: [usize; 2],
}

#[derive(Serialize)]
struct Said {
    label: String,
    text: String,
    level: ConsoleLevel,
}

impl Scene {
    fn add(&mut self, event: Event) {
        use ConsoleLevel::{Error, Info};
        let placed = |text: String, place: Option<String>| {
            [text].into_iter().chain(place).collect::<Vec<_>>().join("\n")
        };
        let is_request = matches!(event, Event::Request(_) | Event::Download { .. });
        let (label, text, level) = match event {
            Event::Crashed { cause } => ("crash".to_owned(), cause, Error),
            Event::Hung { cause } => ("hang".to_owned(), cause, Error),
            Event::Exception { summary, place } => {
                ("exception".to_owned(), placed(summary, place), Error)
            }
            Event::Console { level, text, place } => {
                (format!("{level:?}").to_lowercase(), placed(text, place), level)
            }
            Event::Download { name, bytes } => {
                ("saved".to_owned(), format!("{name}, {bytes} bytes"), Info)
            }
            Event::Request(request) => {
                let is_minor = request.purpose == RequestKind::Platform
                    || request.purpose == RequestKind::Resource && request.succeeded();
                if is_minor {
                    return self.unlisted[1] += 1;
                }
                let text = format!("{} {}", request.method, request.address);
                match request.reply {
                    Reply::Status(status) => {
                        (status.to_string(), text, if status < 400 { Info } else { Error })
                    }
                    Reply::Failed(cause) => ("failed".to_owned(), placed(text, Some(cause)), Error),
                    Reply::Cancelled => ("cancelled".to_owned(), text, Info),
                }
            }
        };
        let list = if is_request { &mut self.requests } else { &mut self.console };
        if list.len() < MOST_EVENTS {
            list.push(Said { label, text, level });
        } else {
            self.unlisted[usize::from(is_request)] += 1;
        }
    }
}

impl Story {
    pub fn absorb(&mut self, entry: &Entry) {
        self.results.absorb(entry);
        let Self { stage, scenes, .. } = self;
        match (entry, scenes.last_mut()) {
            (Entry::Session { .. }, _) => {
                scenes.push(BTreeMap::new());
                *stage = Stage::default();
            }
            (Entry::Delta(delta), _) => stage.now.apply(delta.clone(), &mut stage.since_last.1),
            (Entry::Event(event), _) => stage.events.push(event.clone()),
            (Entry::Step(step), Some(scenes)) => stage.end_step(step.line, scenes),
            // What comes after a step's end is still its doing.
            (Entry::Check { .. }, Some(scenes)) if stage.has_news() => {
                stage.line.into_iter().for_each(|line| stage.end_step(line, scenes));
            }
            (Entry::Probe(_), _) => stage.line = None,
            (Entry::Edited(edit), Some(scenes)) => {
                let moved = |(line, scene)| Some((edit.follow(line)?, scene));
                *scenes = std::mem::take(scenes).into_iter().filter_map(moved).collect();
                stage.line = None;
            }
            (Entry::Screenshot(screenshot), _) => self.place(screenshot),
            _ => {}
        }
    }

    fn place(&mut self, Screenshot { number, marks, is_retake }: &Screenshot) {
        let scenes = self.scenes.last_mut().zip(self.stage.line).filter(|_| !is_retake);
        if let Some(scene) = scenes.and_then(|(scenes, line)| scenes.get_mut(&line)) {
            scene.screenshot = Some(*number);
        }
        let findings = self.results.sessions.last().map_or(&[][..], |session| &session.findings);
        for (seen, at) in
            marks.iter().filter_map(|(finding, at)| Some((findings.get(*finding)?, *at)))
        {
            let key = (seen.finding.rule.clone(), seen.finding.key.clone());
            let known = self.marks.entry(key).or_insert((*number, at));
            if *is_retake || known.1.is_none() && at.is_some() {
                *known = (*number, at);
            }
        }
    }

    /// The app as the entries so far show it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.stage.now
    }

    /// The numbers of the screenshots, those of findings and failed steps first. Some come twice.
    pub(crate) fn screenshots(&self) -> Vec<usize> {
        let mut marked: Vec<_> = self.marks.values().map(|(number, _)| *number).collect();
        marked.sort_unstable();
        let mut of_steps = Vec::new();
        for (session, scenes) in self.results.sessions.iter().zip(&self.scenes) {
            of_steps.extend(session.steps.iter().filter_map(|step| {
                let has_failed = matches!(step.outcome, StepOutcome::Failed | StepOutcome::Broken);
                Some((!has_failed, scenes.get(&step.line)?.screenshot?))
            }));
        }
        of_steps.sort_unstable();
        let (failed, others) = of_steps.split_at(of_steps.partition_point(|(is_done, _)| !is_done));
        let numbers = |steps: &[(bool, usize)]| Vec::from_iter(steps.iter().map(|step| step.1));
        [numbers(failed), marked, numbers(others)].concat()
    }

    pub(crate) fn whole(&self) -> Value {
        let session = |(session, scenes): (&SessionResult, _)| {
            let undecided = session.undecided.iter().map(|probe| {
                format!(
                    "{} was inconclusive after line {}: {}",
                    probe.rule,
                    ranges(&probe.lines),
                    probe.why.reason
                )
            });
            let unrecorded = session.unrecorded.iter().map(|what| format!("Not recorded: {what}"));
            json!({
                "script": session.script,
                "outcome": session.outcome,
                "steps": Vec::from_iter(session.steps.iter().map(|step| shown_step(step, scenes))),
                "problems": Vec::from_iter(session.problems.iter().map(ToString::to_string)),
                "notes": session.notes,
                "remarks": Vec::from_iter(session.notices.iter().cloned().chain(unrecorded).chain(undecided)),
            })
        };
        harmless(json!({
            "sessions": Vec::from_iter(self.results.sessions.iter().zip(&self.scenes).map(session)),
            "findings": Vec::from_iter(all_defects(&self.results).map(|defect| self.finding(&defect))),
            "rules": self.results.rules,
            "fixed": self.results.fixed,
        }))
    }

    /// Those of the session under way, by their numbers.
    pub fn current_findings(&self) -> Value {
        let session = self.results.sessions.last();
        let findings = session.into_iter().flat_map(|result| {
            result.findings.iter().map(|seen| {
                let places = vec![Seen { session: 0, script: &result.script, lines: &seen.lines }];
                self.finding(&Defect { finding: &seen.finding, places })
            })
        });
        harmless(findings.collect())
    }

    /// A step of the session under way, if it has been taken.
    pub fn current_step(&self, line: usize) -> Value {
        let step =
            self.results.sessions.last().zip(self.scenes.last()).and_then(|(session, scenes)| {
                Some(shown_step(session.steps.iter().find(|step| step.line == line)?, scenes))
            });
        harmless(step.unwrap_or_default())
    }

    fn finding(&self, Defect { finding, places }: &Defect<'_>) -> Value {
        let Finding { rule, key, widget, .. } = finding;
        let mark = self.marks.get(&(rule.clone(), key.clone()));
        let places = places.iter().map(|seen| {
            json!({ "session": seen.session, "script": seen.script, "line": seen.first_line(), "lines": ranges(seen.lines) })
        });
        json!({
            "rule": rule,
            "severity": finding.severity,
            "message": finding.message,
            "target": widget.as_ref().map(|widget| &widget.target),
            "facts": widget.as_ref().map_or(&[][..], |widget| &widget.facts),
            "address": finding.address,
            "repro": finding.repro,
            "waived": finding.waived,
            "inBaseline": finding.in_baseline,
            "places": Vec::from_iter(places),
            "screenshot": mark.map(|mark| mark.0),
            "box": mark.and_then(|mark| mark.1),
        })
    }
}

impl Stage {
    fn has_news(&self) -> bool {
        !self.events.is_empty() || !self.since_last.1.0.is_empty()
    }

    fn end_step(&mut self, line: usize, scenes: &mut BTreeMap<usize, Scene>) {
        let (before, touched) =
            std::mem::replace(&mut self.since_last, (self.now.clone(), Changes::default()));
        let amended = scenes.split_off(&line).into_values().next();
        if amended.is_some() {
            self.of_last.1.0.extend(touched.0);
            // A page that never rests touches the same widgets again and again.
            self.of_last.1.0.sort_unstable();
            self.of_last.1.0.dedup();
        } else {
            self.of_last = (before, touched);
        }
        let mut scene = amended.unwrap_or_default();
        scene.address = self.now.address().map(str::to_owned);
        scene.changes = TreeChanges::between(&self.of_last.0, &self.now, &self.of_last.1.0);
        self.events.drain(..).for_each(|event| scene.add(event));
        scenes.insert(line, scene);
        self.line = Some(line);
    }
}

fn shown_step(step: &StepResult, scenes: &BTreeMap<usize, Scene>) -> Value {
    let mut shown = json!(step);
    shown["scene"] = json!(scenes.get(&step.line).unwrap_or(&Scene::default()));
    shown
}

/// Makes each text in it one that can be shown and copied.
pub fn harmless(mut value: Value) -> Value {
    let mut pending = vec![&mut value];
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => *text = plain_lines(text),
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values_mut()),
            _ => {}
        }
    }
    value
}
