//! The half of the step loop that every session shares: take in the stream, check the rules, log both.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use leet_locate::{Finder, Identities, Mapper};
use leet_model::{
    Act, Action, Changes, Delta, DriverError, Event, Handle, Input, Needs, Observation,
    RequestKind, Role, Snapshot, States, Step, Target, Value, Widget, Write,
};
use leet_rules::{Checker, Conditions, Failure, RuleBase};
use leet_run::{Album, Blame, Entry, Log, Problem, Results, StepResult};
use rustc_hash::FxHashMap;

use crate::coverage::Coverage;
use crate::probe::Agenda;
use crate::redact::Redactor;
use crate::screenshot::Bearers;
use crate::survey::Survey;
use crate::widgets::is_noticeable;
use crate::{Base, Halt, Plan, fault_problem};

const MOST_FINDINGS: usize = 50_000;

pub struct Oracle<'a> {
    pub(crate) snapshot: Snapshot,
    pub(crate) redactor: Redactor,
    /// The variable that the current step types.
    pub(crate) typing: Option<String>,
    pub(crate) rules: &'a RuleBase,
    pub(crate) checker: Checker<'a>,
    /// The probes that are due, where any are to be run.
    pub(crate) agenda: Option<Agenda>,
    /// In a saved run, up to when the app was watched. Otherwise that is now.
    pub(crate) watched_until: Option<u64>,
    /// The writes since the last action began.
    pub(crate) writes: BTreeSet<Write>,
    /// By line, the targets that steps were healed to.
    pub(crate) healed: BTreeMap<usize, Target>,
    /// By line, the steps that had selectors, as they are without.
    pub(crate) reworded: BTreeMap<usize, Step>,
    /// What goes into the object map, where one is to be written.
    pub(crate) survey: Option<Survey>,
    /// Grows with each request, and each change that a person would notice.
    pub(crate) stirs: u64,
    /// The targets that must show during this action, and whether each has.
    pub(crate) glimpses: Vec<(Target, bool)>,
    /// Whether the app has ever shown a rich-text or code editor.
    has_seen_editor: bool,
    pub(crate) coverage: Coverage,
    /// Where the screens are noted, with the one that each line has led to.
    pub(crate) mapper: Option<(Mapper, BTreeMap<usize, String>)>,
    /// Noted with the screens.
    addresses: BTreeSet<String>,
    pub(crate) bearers: Bearers,
    /// The new findings that have no screenshot yet, with their widgets.
    pub(crate) unpictured: Vec<(usize, Option<Handle>)>,
    /// Those whose screenshot does not show their widget.
    pub(crate) out_of_view: Vec<usize>,
    /// By finding, the widget that last showed it.
    pub(crate) culprits: FxHashMap<usize, Handle>,
    /// The latest word from a pointer that is picking a widget.
    pub(crate) picking: Option<Input>,
    /// That of the last check.
    pub(crate) line: usize,
    pub(crate) known: Needs,
    changed: bool,
    pub(crate) identities: Identities,
    /// Each finding's number, by its rule and key.
    pub(crate) findings: FxHashMap<(usize, String), usize>,
    /// The last action and the app before it, for explaining a rule.
    pub(crate) last_act: Option<(Act, Snapshot)>,
    /// Whether events outlast their check, as a probe needs.
    pub(crate) keeps_events: bool,
    log: Option<&'a mut dyn Log>,
    /// What its entries add up to, where the session itself needs to know.
    pub(crate) results: Option<Results>,
}

/// A step that has ended, and when it began.
pub(crate) type Ended = (StepResult, Instant);

impl<'a> Oracle<'a> {
    /// `known` are the costly facts that the driver reads. With no log, events are kept and not cleared.
    pub fn new(rules: &'a RuleBase, known: Needs, log: Option<&'a mut dyn Log>) -> Self {
        Self {
            snapshot: Snapshot::default(),
            redactor: Redactor::default(),
            typing: None,
            rules,
            checker: Checker::new(rules, known),
            agenda: None,
            watched_until: None,
            writes: BTreeSet::new(),
            healed: BTreeMap::new(),
            reworded: BTreeMap::new(),
            survey: None,
            stirs: 0,
            glimpses: Vec::new(),
            has_seen_editor: false,
            coverage: Coverage::default(),
            mapper: None,
            addresses: BTreeSet::new(),
            bearers: Bearers::default(),
            unpictured: Vec::new(),
            out_of_view: Vec::new(),
            culprits: FxHashMap::default(),
            picking: None,
            line: 1,
            known,
            changed: false,
            identities: Identities::default(),
            findings: FxHashMap::default(),
            last_act: None,
            keeps_events: log.is_none(),
            log,
            results: None,
        }
    }

    /// Notes where probes are due, for [`crate::probe`].
    pub fn with_agenda(self) -> Self {
        Self { agenda: Some(Agenda::default()), ..self }
    }

    /// Keeps the session's screens and findings, for [`crate::explore`].
    pub fn with_memory(self) -> Self {
        let mut results = Results::default();
        results.absorb(&Entry::Session { script: String::new() });
        Self {
            mapper: Some(Default::default()),
            results: Some(results),
            keeps_events: false,
            ..self
        }
    }

    /// The app's own, and those of the other pages that its session has shown. For a file it is the folder.
    pub fn origins(&self, plan: &Plan) -> Vec<String> {
        let visited = self.addresses.iter().filter_map(|address| Base::parse(address).ok());
        let roots = plan.base.iter().cloned().chain(visited).map(|base| base.root());
        BTreeSet::from_iter(roots).into_iter().collect()
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// By variable, with those that a recording has learnt.
    pub fn secrets(&self) -> BTreeMap<String, String> {
        self.redactor.secrets().clone()
    }

    /// Each condition in words, whether it holds after the last step, and a remark.
    pub fn explain(&self, conditions: &Conditions) -> Vec<(String, bool, String)> {
        let (act, before) = self
            .last_act
            .as_ref()
            .map_or((None, &self.snapshot), |(act, before)| (Some(act), before));
        conditions.explain(&self.snapshot, before, act)
    }

    /// Closes the session's part of the log.
    pub fn end(&mut self, result: Result<(), Halt>) -> Result<(), Problem> {
        let interrupted = matches!(result, Err(Halt::Driver(DriverError::Interrupted)));
        if let Some(problem) = result.err().and_then(Halt::into_problem) {
            self.complain(problem)?;
        }
        for mut file in self.coverage.files() {
            file.source
                .iter_mut()
                .chain([&mut file.path])
                .for_each(|text| self.redactor.redact(text));
            self.write(&Entry::Coverage(file))?;
        }
        self.write(&Entry::End { tallies: self.checker.tallies().to_vec(), interrupted })
    }

    pub(crate) fn complain(&mut self, mut problem: Problem) -> Result<(), Problem> {
        problem.map_texts(|text| self.redactor.redact(text));
        self.write(&Entry::Problem(problem))
    }

    pub(crate) fn write(&mut self, entry: &Entry) -> Result<(), Problem> {
        self.results.iter_mut().for_each(|results| results.absorb(entry));
        let written = self.log.as_mut().map_or(Ok(()), |log| log.write(entry));
        written.map_err(Problem::cannot_save)
    }

    /// Goes on with the rules and verdicts of another that has seen the same session.
    pub(crate) fn succeed(&mut self, other: Self) {
        let Self { rules, checker, agenda, identities, findings, culprits, unpictured, .. } = other;
        (self.rules, self.checker, self.agenda) = (rules, checker, agenda);
        (self.identities, self.findings, self.culprits) = (identities, findings, culprits);
        self.out_of_view.clear();
        let is_there = |widget: Handle| self.snapshot.get(widget).is_some();
        self.unpictured =
            unpictured.into_iter().filter(|(_, widget)| widget.is_some_and(is_there)).collect();
    }

    pub(crate) fn album(&mut self) -> Option<&mut Album> {
        self.log.as_mut()?.album()
    }

    /// The folder that holds all that was logged.
    pub(crate) fn saved(&mut self) -> io::Result<PathBuf> {
        let folder = self.log.as_mut().map_or(Ok(None), |log| log.saved())?;
        folder.map(Path::to_owned).ok_or_else(|| io::Error::other("it is not saved"))
    }

    /// Redacts, stores and applies one observation. Input is handed back instead.
    pub(crate) fn absorb(&mut self, observation: Observation) -> Result<Option<Input>, Problem> {
        let redact = |text: &mut String| self.redactor.redact(text);
        let entry = match observation {
            Observation::Input(Input::Pointed(_))
                if matches!(self.picking, Some(Input::Picked(_))) =>
            {
                return Ok(None);
            }
            Observation::Input(input @ (Input::Pointed(_) | Input::Picked(_))) => {
                self.picking = Some(input);
                return Ok(None);
            }
            Observation::Input(input) => return Ok(Some(input)),
            Observation::Code(code) => {
                self.coverage.add(code);
                return Ok(None);
            }
            Observation::Counts(counts) => {
                self.coverage.count(counts);
                return Ok(None);
            }
            Observation::Write(mut write) => {
                redact(&mut write.path);
                self.writes.insert(write);
                return Ok(None);
            }
            Observation::Delta(mut delta) => {
                if !self.redactor.is_empty() {
                    delta.changed.iter_mut().flat_map(|widget| widget.texts_mut()).for_each(redact);
                }
                self.bearers.note(&delta, !self.redactor.is_empty());
                Entry::Delta(delta)
            }
            Observation::Event(mut event) => {
                for text in event.texts_mut() {
                    redact(text);
                    if let Some(variable) = &self.typing {
                        self.redactor.redact_beginnings(variable, text);
                    }
                }
                Entry::Event(event)
            }
        };
        self.write(&entry)?;
        match entry {
            Entry::Delta(delta) => {
                let (at, mut changes) = (delta.at, Changes::default());
                self.stirs += u64::from(is_noticeable(&delta, &self.snapshot));
                self.has_seen_editor |= delta.changed.iter().any(|widget| widget.is(States::RICH));
                self.snapshot.apply(delta, &mut changes);
                for (target, is_seen) in self.glimpses.iter_mut().filter(|(_, is_seen)| !is_seen) {
                    *is_seen =
                        Finder::new(&self.snapshot).all(target).is_ok_and(|all| !all.is_empty());
                }
                self.mapper.iter_mut().for_each(|(mapper, _)| mapper.touch(&changes.0));
                self.checker.observe(&self.snapshot, changes, at);
                self.changed = true;
            }
            Entry::Event(event) => {
                self.stirs += u64::from(
                    matches!(&event, Event::Request(request) if request.purpose == RequestKind::Data),
                );
                self.snapshot.events.push(event);
            }
            _ => {}
        }
        Ok(None)
    }

    /// An action is about to reach the app.
    pub(crate) fn begin(&mut self, action: &Action, widget: Option<Handle>) -> Result<(), Problem> {
        self.begin_act(self.act(action, widget))
    }

    /// The action under way has come to this.
    pub(crate) fn restate(
        &mut self,
        action: &Action,
        widget: Option<Handle>,
    ) -> Result<(), Problem> {
        self.begin_act(Act { restates: true, ..self.act(action, widget) })
    }

    fn act(&self, action: &Action, widget: Option<Handle>) -> Act {
        let mut value = match action {
            Action::Press(chord) => Some(chord.to_string()),
            _ => action
                .values()
                .iter()
                .map(Value::marked)
                .reduce(|all, next| format!("{all}, {next}")),
        };
        value.iter_mut().for_each(|value| self.redactor.as_mirrored(value));
        Act { verb: action.verb().to_owned(), widget, value, at: Delta::now(), restates: false }
    }

    pub(crate) fn begin_act(&mut self, act: Act) -> Result<(), Problem> {
        self.write(&Entry::Act(act.clone()))?;
        self.mapper.iter_mut().for_each(|(mapper, _)| mapper.act(&self.snapshot, act.widget));
        self.bearers.give(act.widget, act.value.as_deref());
        self.checker.begin(&self.snapshot, act);
        Ok(())
    }

    /// The rich-text and code editors that the app shows.
    pub(crate) fn editors(&self) -> impl Iterator<Item = Widget<'_>> {
        let roles = [Role::Textbox, Role::Generic].into_iter().filter(|_| self.has_seen_editor);
        roles.flat_map(|role| self.snapshot.with_role(role)).filter(|each| each.is(States::RICH))
    }

    pub(crate) fn is_in_editor(&self) -> bool {
        self.editors().any(|editor| editor.is(States::FOCUSED))
    }

    /// Whether some rule still waits for something to appear.
    pub(crate) fn is_awaiting(&self) -> bool {
        self.checker.awaited_until().is_some_and(|until| Delta::now() <= until)
    }

    pub(crate) fn has_unchecked(&self) -> bool {
        self.changed || !self.snapshot.events.is_empty()
    }

    /// Checks the rules, then logs the step that has ended, if any, and what the rules found.
    pub(crate) fn check(&mut self, line: usize, step: Option<Ended>) -> Result<(), Halt> {
        self.last_act = self.checker.current_act();
        let checked =
            self.checker.check(&self.snapshot, line, self.watched_until.unwrap_or_else(Delta::now));
        (self.changed, self.line) = (false, line);
        if !self.keeps_events {
            self.snapshot.events.clear();
        }
        if let Some((mapper, screens)) = &mut self.mapper {
            self.addresses.extend(
                self.snapshot
                    .address()
                    .filter(|address| address.contains("://"))
                    .map(str::to_owned),
            );
            mapper.look(&self.snapshot);
            screens.insert(line, mapper.screen.clone());
        }
        if checked.failures.len().max(self.findings.len()) > MOST_FINDINGS {
            let rule =
                checked.failures.get(checked.failures.len() / 2).map_or(0, |failure| failure.rule);
            let problem = Problem::new(
                Blame::Input,
                format!("this session has more than {MOST_FINDINGS} findings"),
            );
            return Err(problem
                .help(format!(
                    "leave out the rule that finds most, as with --ignore {}",
                    self.rules.rules()[rule].info.id
                ))
                .into());
        }
        self.identities.forget_removed(&self.snapshot);
        let snapshot = self.snapshot.clone();
        let finder = Finder::new(&snapshot);
        let (mut new, mut shown) = (Vec::new(), Vec::new());
        for Failure { rule, widget, key, message, seen_in } in &checked.failures {
            let then = seen_in.as_ref().map(Finder::new);
            let finder = then.as_ref().unwrap_or(&finder);
            let widget = widget.and_then(|handle| finder.snapshot().get(handle));
            let key =
                widget.map(|widget| self.identities.key(finder, widget)).unwrap_or_default() + key;
            let (number, is_new) = self.number(*rule, &key);
            shown.push(number);
            let handle = widget.map(|widget| widget.handle);
            self.culprits.extend(handle.map(|handle| (number, handle)));
            if is_new {
                let culprit = widget.map(|widget| self.culprit(widget, finder));
                let finding =
                    self.finding(*rule, key, message.clone(), culprit, snapshot.address());
                self.unpictured.extend(finding.waived.is_none().then_some((number, handle)));
                new.push(finding);
            }
        }
        if let Some(mut agenda) = self.agenda.take() {
            agenda.note(line, &snapshot, checked.due, |widget| self.culprit(widget, &finder));
            self.agenda = Some(agenda);
        }
        if let Some((mut step, start)) = step {
            step.ms = (start.elapsed().as_secs_f64() * 1e5).round() / 100.0;
            step.texts_mut().for_each(|text| self.redactor.redact(text));
            self.write(&Entry::Step(step))?;
        }
        checked.faults.into_iter().try_for_each(|fault| self.complain(fault_problem(fault)))?;
        self.report(line, new, shown)
    }
}
