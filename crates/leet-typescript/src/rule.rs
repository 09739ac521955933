//! A rule whose check, and perhaps whose action, is JavaScript.

use std::rc::Rc;

use leet_locate::Finder;
use leet_model::{
    Action, Destination, Handle, Manner, Offset, Place, Shape, Snapshot, Step, Target,
    Value as StepValue, Widget,
};
use leet_rules::{App, Fault, Moment, Probe, StepRule, Stop, Verdict, best_match, set_value};
use rquickjs::Promise;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::Engine;
use crate::query::{Mistake, Vocabulary};
use crate::read::reader;

/// A probe that takes more steps than this is in a loop.
const MOST_STEPS: usize = 1_000;

pub struct ScriptedRule {
    pub engine: Rc<Engine>,
    pub vocabulary: Rc<Vocabulary>,
    /// Its place among the rules that the engine holds.
    pub index: usize,
    pub place: Option<Place>,
    pub has_undo: bool,
    pub has_control: bool,
}

#[derive(Deserialize)]
struct Ending {
    kind: String,
    text: String,
}

fn verdicts(json: &str, has_widget: bool) -> Vec<Verdict> {
    let verdict = |Ending { kind, text }| match kind.as_str() {
        "pass" => Verdict::Pass,
        "skip" => Verdict::Skip,
        "fail" => Verdict::fail(if has_widget { format!(": {text}") } else { text }),
        _ => Verdict::Inconclusive(text),
    };
    serde_json::from_str::<Vec<Ending>>(json).unwrap_or_default().into_iter().map(verdict).collect()
}

impl StepRule for ScriptedRule {
    fn check(
        &self,
        moment: Moment<'_>,
        subjects: &[Option<Widget<'_>>],
    ) -> Result<Vec<Verdict>, Fault> {
        let facts = json!({
            "line": moment.line,
            "action": moment.act.map(|act| &act.verb),
            "target": moment.act.and_then(|act| act.widget),
            "value": moment.act.and_then(|act| act.value.as_ref()),
            "subjects": subjects.iter().map(|subject| subject.map(|widget| widget.handle)).collect::<Vec<_>>(),
        });
        let json: String = self.engine.with(self.place.as_ref().zip(Some("check")), |calls| {
            let read = |snapshot| reader(&calls.ctx, snapshot, &self.vocabulary);
            calls
                .call::<Promise>(
                    "check",
                    (self.index, read(moment.ui)?, read(moment.before)?, facts.to_string()),
                )?
                .finish()
        })?;
        Ok(verdicts(&json, subjects.iter().any(Option::is_some)))
    }

    fn start_session(&self) {
        // Forgetting cannot fail but for want of memory, which the first check will then report.
        let _ = self.engine.with(None, |calls| calls.call::<()>("startSession", (self.index,)));
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Idle,
    Step(Box<Wanted>),
}

#[derive(Deserialize)]
struct Wanted {
    verb: String,
    target: Option<Named>,
    /// Where a drag ends.
    onto: Option<Named>,
    values: Vec<String>,
    how: How,
    maybe: bool,
    stack: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct How {
    at: Option<Offset>,
    by: Option<Offset>,
    holding: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Named {
    Widget { widget: Held, described: String },
    Query { query: Value },
}

#[derive(Deserialize)]
struct Held {
    handle: Handle,
}

impl Probe for ScriptedRule {
    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        let verdict = self.phase("main", app, subject)?;
        if verdict != Verdict::Pass || !self.has_control {
            return Ok(verdict);
        }
        app.restart()?;
        Ok(match self.phase("control", app, subject)? {
            Verdict::Fail { message, .. } => Verdict::inconclusive(format!(
                "the control run failed: {}",
                message.trim_start_matches(": ")
            )),
            other => other,
        })
    }

    fn undo(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<bool, Stop> {
        Ok(self.has_undo && self.phase("undo", app, subject)? == Verdict::Pass)
    }
}

impl ScriptedRule {
    fn phase(
        &self,
        phase: &str,
        app: &mut dyn App,
        subject: Option<&Target>,
    ) -> Result<Verdict, Stop> {
        let start = app.start().clone();
        let gone = |target: &Target| Stop::Undecided(format!("{target} is no longer there"));
        let handle = subject
            .map(|target| {
                Finder::new(&start)
                    .one(target)
                    .map(|widget| widget.handle)
                    .map_err(|_| gone(target))
            })
            .transpose()?;
        let facts = json!({ "phase": phase, "line": 0, "action": null, "target": null, "value": null, "subjects": [handle] });
        let ended = self.engine.with(
            self.place.as_ref().zip(Some(if phase == "main" { "act" } else { phase })),
            |calls| {
                let read = |snapshot: &Snapshot| reader(&calls.ctx, snapshot, &self.vocabulary);
                let promise: Promise = calls.call(
                    "probe",
                    (self.index, read(app.ui())?, read(&start)?, facts.to_string()),
                )?;
                let mut last = None;
                for _ in 0..MOST_STEPS {
                    if let Some(json) = calls.drive::<String>(&promise)? {
                        return Ok(Ok(json));
                    }
                    let request = calls
                        .call::<Option<String>>("nextRequest", ())?
                        .ok_or(rquickjs::Error::WouldBlock)?;
                    let answer = match serde_json::from_str(&request) {
                        Ok(Request::Idle) => Ok(Value::Null),
                        Ok(Request::Step(wanted)) => self.take(app, &wanted, &mut last),
                        Err(error) => Err(self.fault(
                            Mistake { message: error.to_string(), ..Mistake::default() },
                            "",
                        )),
                    };
                    calls.allow_time();
                    match answer {
                        Ok(answer) => {
                            calls.call::<()>("answer", (read(app.ui())?, answer.to_string()))?
                        }
                        Err(stop) => return Ok(Err(stop)),
                    }
                }
                Ok(Err(self.fault(
                    Mistake {
                        message: format!("the probe took more than {MOST_STEPS} steps"),
                        ..Mistake::default()
                    },
                    "",
                )))
            },
        );
        verdicts(&ended.map_err(Stop::Fault)??, subject.is_some()).pop().ok_or(Stop::Halted)
    }

    fn fault(&self, mistake: Mistake, stack: &str) -> Stop {
        Stop::Fault(
            self.engine
                .explain(mistake, self.engine.modules.place(stack).or_else(|| self.place.clone())),
        )
    }

    /// Takes one step. `last` is the widget that was last acted on.
    fn take(
        &self,
        app: &mut dyn App,
        wanted: &Wanted,
        last: &mut Option<Handle>,
    ) -> Result<Value, Stop> {
        let fault =
            |message: String| self.fault(Mistake { message, ..Mistake::default() }, &wanted.stack);
        let first = wanted.values.first().cloned().unwrap_or_default();
        let Some(shape) = Shape::of(&wanted.verb) else { return app.linger().map(|_| Value::Null) };
        let Some(named) = &wanted.target else {
            let action = match shape {
                Shape::Bare(make) => make(),
                Shape::With(make, _) => make(StepValue::Text(first)),
                Shape::Press => {
                    Action::Press(first.parse().map_err(|error| fault(format!("{error}")))?)
                }
                _ => return Err(fault(format!("{} needs a target", wanted.verb))),
            };
            return app.act(action).map(|()| Value::Null);
        };
        let Some(handle) = self.locate(app, named, wanted, *last)? else { return Ok(Value::Null) };
        *last = Some(handle);
        let onto =
            wanted.onto.as_ref().map(|onto| self.locate(app, onto, wanted, None)).transpose()?;
        let describe =
            |handle| app.ui().get(handle).map(|widget| Finder::new(app.ui()).describe(widget));
        let (Some(widget), Some(target)) = (app.ui().get(handle), describe(handle)) else {
            return Ok(Value::Null);
        };
        let held = wanted.how.holding.as_deref().map(str::parse).transpose();
        let held = held.map_err(|error| fault(format!("{error}")))?.unwrap_or_default();
        let manner = Manner { at: wanted.how.at, held };
        let action = match shape {
            _ if wanted.verb == "set" => {
                let is_it = |query: &Value| {
                    self.vocabulary.query(query).is_ok_and(|query| query.matches(widget))
                };
                return match self.vocabulary.components.iter().find(|(_, query)| is_it(query)) {
                    Some((component, _)) => Ok(json!({ "component": component, "handle": handle })),
                    None => {
                        set_value(app, &target, &first, &self.vocabulary.store).map(Value::from)
                    }
                };
            }
            Shape::On(make) => make(target),
            Shape::OnWith(make, _) => make(target, StepValue::Text(first)),
            Shape::OnWithSeveral(make, _) => {
                make(target, wanted.values.iter().map(StepValue::text).collect())
            }
            Shape::Pointed(make) => make(target, manner),
            Shape::PointedWith(make, _) => make(target, StepValue::Text(first), manner),
            _ => {
                let onto =
                    onto.flatten().and_then(describe).map(|onto| Destination::On(onto, None));
                let Some(end) = onto.or(wanted.how.by.map(Destination::By)) else {
                    return Ok(Value::Null);
                };
                Action::Drag(target, end, manner)
            }
        };
        app.perform(Step::Do(action)).map(|()| Value::Null)
    }

    /// `None` if the target is not there and the step may be skipped.
    fn locate(
        &self,
        app: &mut dyn App,
        named: &Named,
        wanted: &Wanted,
        last: Option<Handle>,
    ) -> Result<Option<Handle>, Stop> {
        let mut lingered = false;
        loop {
            let ui = app.ui();
            let (found, name, count) = match named {
                Named::Widget { widget, described } => {
                    let again =
                        || Finder::new(ui).one(&leet_script::parse_target(described).ok()?).ok();
                    (ui.get(widget.handle).or_else(again), described.clone(), 0)
                }
                Named::Query { query } => {
                    let query = self
                        .vocabulary
                        .query(query)
                        .map_err(|mistake| self.fault(mistake, &wanted.stack))?;
                    let matches = query.select(ui);
                    (
                        best_match(&query, &matches, last.and_then(|handle| ui.get(handle))),
                        query.to_string(),
                        matches.len(),
                    )
                }
            };
            match found.map(|widget| widget.handle) {
                Some(handle) => return Ok(Some(handle)),
                None if count > 0 => {
                    return Err(Stop::Undecided(format!("{count} widgets match {name}")));
                }
                None if wanted.maybe && std::mem::replace(&mut lingered, true) => return Ok(None),
                None if wanted.maybe => drop(app.linger()?),
                None if !app.linger()? => {
                    return Err(Stop::Undecided(format!("nothing matches {name}")));
                }
                None => {}
            }
        }
    }
}
