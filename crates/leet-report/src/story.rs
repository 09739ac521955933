//! A run as the report and the panel show it. `page/story.d.ts` describes the JSON.

use std::collections::{BTreeMap, HashMap, HashSet};

use leet_locate::Mapper;
use leet_model::{
    Changes, ConsoleLevel, Control, Event, Finding, Rect, Reply, RequestKind, Screen, Snapshot,
};
use leet_run::{Entry, Results, Screenshot, StepOutcome, StepResult};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::changes::TreeChanges;
use crate::defects::{Defect, Seen, all_defects, ranges};
use crate::style::plain_lines;

const MOST_EVENTS: usize = 50;
const MOST_SOURCE_BYTES: usize = 10 << 20;
const MOST_LINES: u32 = 1 << 20;

#[derive(Default)]
pub struct Story {
    pub results: Results,
    /// By session and line.
    scenes: Vec<BTreeMap<usize, Scene>>,
    /// By rule and key: a finding's screenshot, and where its widget is in that.
    marks: HashMap<(String, String), (usize, Option<Rect>)>,
    stage: Stage,
    mapper: Mapper,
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
    /// Of the steps that the tester has taken out, and may put back.
    removed: Vec<Scene>,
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

#[derive(Serialize)]
struct Whole<'story> {
    sessions: Vec<ShownSession<'story>>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize)]
struct ShownSession<'story> {
    steps: ShownSteps<'story>,
    #[serde(flatten)]
    rest: Value,
}

/// Written one at a time: as JSON values, all steps of a long session take much memory.
struct ShownSteps<'story>(&'story [StepResult], &'story BTreeMap<usize, Scene>);

impl Serialize for ShownSteps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|step| harmless(shown_step(step, self.1))))
    }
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
        let Self { stage, scenes, mapper, .. } = self;
        match (entry, scenes.last_mut()) {
            (Entry::Session { .. }, _) => {
                scenes.push(BTreeMap::new());
                *stage = Stage::default();
                mapper.restart();
            }
            (Entry::Delta(delta), _) => {
                let known = stage.since_last.1.0.len();
                stage.now.apply(delta.clone(), &mut stage.since_last.1);
                mapper.touch(&stage.since_last.1.0[known..]);
            }
            (Entry::Act(act), _) if !act.restates => mapper.act(&stage.now, act.widget),
            (Entry::Atlas(atlas), _) => mapper.atlas.merge(atlas),
            (Entry::Event(event), _) => stage.events.push(event.clone()),
            (Entry::Step(step), Some(scenes)) => stage.end_step(step.line, scenes),
            // What comes after a step's end is still its doing.
            (Entry::Check { .. }, Some(scenes)) if stage.has_news() => {
                stage.line.into_iter().for_each(|line| stage.end_step(line, scenes));
            }
            (Entry::Probe(_) | Entry::Shrinking { .. }, _) => stage.line = None,
            (Entry::Edited(edit), Some(scenes)) => {
                for (line, scene) in std::mem::take(scenes) {
                    match edit.follow(line) {
                        Some(line) => drop(scenes.insert(line, scene)),
                        None => stage.removed.push(scene),
                    }
                }
                let steps = self.results.sessions.last().map_or(&[][..], |session| &session.steps);
                let returned = steps.iter().find(|step| !scenes.contains_key(&step.line));
                scenes.extend(returned.and_then(|step| Some((step.line, stage.removed.pop()?))));
                stage.line = None;
            }
            (Entry::Screenshot(screenshot), _) => self.place(screenshot),
            _ => {}
        }
        if matches!(entry, Entry::Step(_) | Entry::Check { .. }) {
            self.mapper.look(&self.stage.now);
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

    pub(crate) fn whole(&self) -> impl Serialize {
        let sessions = self.results.sessions.iter().zip(&self.scenes).map(|(session, scenes)| {
            let undecided = session.undecided.iter().map(|probe| {
                format!(
                    "{} was inconclusive after line {}: {}",
                    probe.rule,
                    ranges(&probe.lines),
                    probe.why.reason
                )
            });
            let unrecorded = session.unrecorded.iter().map(|what| format!("Not recorded: {what}"));
            let rest = harmless(json!({
                "script": session.script,
                "outcome": session.outcome,
                "attempts": session.attempts,
                "problems": Vec::from_iter(session.problems.iter().map(ToString::to_string)),
                "notes": session.notes,
                "explored": session.explored,
                "remarks": Vec::from_iter(session.notices.iter().cloned().chain(unrecorded).chain(undecided)),
            }));
            ShownSession { steps: ShownSteps(&session.steps, scenes), rest }
        });
        let mut rest = harmless(json!({
            "screens": self.screens(),
            "findings": Vec::from_iter(all_defects(&self.results).map(|defect| self.finding(&defect))),
            "rules": self.results.rules,
            "fixed": self.results.fixed,
            "notRun": self.results.not_run,
        }));
        rest["files"] = self.files().collect();
        Whole { sessions: sessions.collect(), rest }
    }

    /// In the order of their first visits.
    fn screens(&self) -> Vec<Value> {
        let mut screens: Vec<_> = self.mapper.atlas.0.iter().collect();
        screens.sort_by_key(|(_, screen)| screen.number);
        let control = |(name, control): (&String, &Control)| json!({ "name": name, "uses": control.uses, "leadsTo": control.leads_to });
        let screen = |(name, screen): (_, &Screen)| json!({ "name": name, "controls": Vec::from_iter(screen.controls.iter().map(control)) });
        screens.into_iter().map(screen).collect()
    }

    /// For the panel: all screens, and the controls that are in the app now and have not been used.
    pub fn untouched(&self) -> Value {
        let Mapper { atlas, screen, .. } = &self.mapper;
        let mut seen = HashSet::new();
        let is_unused = |name: &str| {
            atlas
                .0
                .get(screen)
                .and_then(|own| own.controls.get(name))
                .is_some_and(|control| control.uses == 0)
        };
        let here = self
            .mapper
            .controls(&self.stage.now)
            .into_iter()
            .filter(|(_, name)| is_unused(name) && seen.insert(*name));
        let here = here.map(|(widget, name)| json!({ "handle": widget.handle, "name": name }));
        harmless(
            json!({ "screen": screen, "here": Vec::from_iter(here), "screens": self.screens() }),
        )
    }

    /// Each with a letter for each line: `y` if it has run, `n` if not, and a space if it holds no code.
    fn files(&self) -> impl Iterator<Item = Value> {
        let mut room = MOST_SOURCE_BYTES;
        self.results.coverage.values().map(move |file| {
            let last = file.lines.keys().last().copied().unwrap_or_default().min(MOST_LINES);
            let letter = |line| file.lines.get(&line).map_or(' ', |has_run| if *has_run { 'y' } else { 'n' });
            let source = file.source.as_deref().filter(|source| source.len() < room);
            room -= source.map_or(0, str::len);
            let source = source.map(|source| plain_lines(&source.replace('\t', "    ").replace('\r', "")));
            json!({ "path": plain_lines(&file.path), "lines": String::from_iter((1..=last).map(letter)), "source": source })
        })
    }

    /// Those of the session under way, by their numbers.
    pub fn current_findings(&self) -> Value {
        let session = self.results.sessions.last();
        let findings = session.into_iter().flat_map(|result| {
            result.findings.iter().map(|seen| {
                let places = vec![Seen {
                    session: self.scenes.len() - 1,
                    script: &result.script,
                    lines: &seen.lines,
                }];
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
        let first =
            places.first().and_then(|seen| self.scenes.get(seen.session)?.get(&seen.first_line()));
        let of_step = first.and_then(|scene| scene.screenshot).filter(|_| finding.repro.is_none());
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
            "reproSteps": finding.repro_steps,
            "waived": finding.waived,
            "inBaseline": finding.in_baseline,
            "places": Vec::from_iter(places),
            "screenshot": mark.map(|mark| mark.0).or(of_step),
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
