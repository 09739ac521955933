//! Chooses what to do next: what has not been tried, or leads to where there is more of that.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use leet_locate::{Finder, Mapper, destination, option_label};
use leet_model::{
    Action, Answer, Atlas, Handle, Manner, NamedKey, Patterns, Role, Snapshot, States, Step,
    Target, Value, Widget, attribute,
};
use leet_rules::{Store, form_around, sample_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::trip::Taken;
use super::values::boundaries;
use crate::repro::Leg;

// How much each kind of move is worth, beside a control that has been tried once and is worth 0.5.
const TO_A_NEW_SCREEN: f64 = 60.0;
const NEVER_TRIED: f64 = 30.0;
const NOT_TRIED_HERE: f64 = 3.0;
/// For each untried control that it reveals.
const HIDDEN: f64 = 8.0;
const FRUITFUL: f64 = 4.0;
const WAY_BACK: f64 = 0.4;
const PLAIN_CONTENT: f64 = 1.5;
/// Of what a screen has untried, this share counts for a control that leads there.
const ONE_STEP_AWAY: f64 = 0.6;
const MOST_COUNTED: f64 = 15.0;
const MOST_FILLED: usize = 12;

/// A screen, and the name of a control on it.
type Place = (String, String);

pub struct Chooser<'a> {
    pub random: Rng,
    store: Store,
    avoided: &'a [Target],
    may_log_out: bool,
    origins: Vec<String>,
    records: FxHashMap<Place, Record>,
    /// The names of the controls that were tried on any screen.
    tried: FxHashSet<String>,
    /// What recorded sessions have typed, by the field's target.
    typed: FxHashMap<String, Vec<Value>>,
    queue: VecDeque<Move>,
    last: Option<Place>,
    /// The control that was last used, and the names of those that were there before.
    cause: Option<(Place, FxHashSet<String>)>,
    failures: usize,
}

#[derive(Default)]
struct Record {
    tries: u32,
    /// Near 1 if it has just brought something new, and less with each time that it has not.
    luck: f64,
    is_barred: bool,
    /// The dialog that it opens.
    asks: Option<Answer>,
    /// The controls that it brings onto its own screen, as a menu's button does.
    reveals: FxHashSet<String>,
}

enum Move {
    Use(Handle),
    /// With a value at an edge, or with a plain one.
    Fill(Handle, bool),
    Submit(Handle),
    /// On something that is no control, though an app may listen for that.
    Poke(Handle),
    Do(Box<Action>),
}

impl<'a> Chooser<'a> {
    pub fn new(
        seed: u64,
        avoided: &'a [Target],
        may_log_out: bool,
        origins: Vec<String>,
        route: &[Leg],
    ) -> Self {
        let mut typed = FxHashMap::<_, Vec<_>>::default();
        for step in route.iter().flatten() {
            if let Step::Do(Action::Type(target, value)) = step {
                let is_remembered =
                    Value::markers_in(&value.marked()).any(|name| !Value::is_secret(name));
                typed
                    .entry(target.to_string())
                    .or_default()
                    .extend((!is_remembered).then(|| value.clone()));
            }
        }
        let (store, records, tried, queue) = Default::default();
        let random = Rng::with_seed(seed);
        Self {
            random,
            store,
            avoided,
            may_log_out,
            origins,
            records,
            tried,
            typed,
            queue,
            last: None,
            cause: None,
            failures: 0,
        }
    }

    pub fn restart(&mut self) {
        (self.queue, self.last, self.cause, self.failures) = Default::default();
    }

    /// For each screen, how much is untried on it or near it.
    pub fn promise<'m>(&self, atlas: &'m Atlas) -> BTreeMap<&'m str, f64> {
        let untried = |(screen, controls): (&'m String, &leet_model::Screen)| {
            let is_untried = |name: &String| {
                !self.tried.contains(name)
                    && !self.records.contains_key(&(screen.clone(), name.clone()))
            };
            let untried = controls
                .controls
                .iter()
                .filter(|(name, control)| control.uses == 0 && is_untried(name));
            (screen.as_str(), (untried.take(MOST_COUNTED as usize).count() as f64))
        };
        let mut promise: BTreeMap<_, _> = atlas.0.iter().map(untried).collect();
        for _ in 0..3 {
            for (name, screen) in &atlas.0 {
                let near = screen
                    .controls
                    .values()
                    .filter_map(|control| promise.get(control.leads_to.as_deref()?));
                let best = near.fold(0.0, |best: f64, each| best.max(each * ONE_STEP_AWAY));
                promise.entry(name).and_modify(|own| *own = own.max(best));
            }
        }
        promise
    }

    /// For each control of a screen, how much that is untried and not `shown` lies behind it.
    fn behind(&self, screen: &str, shown: impl Fn(&str) -> bool) -> FxHashMap<&str, f64> {
        let own = self
            .records
            .iter()
            .filter(|((own, _), record)| own == screen && !record.reveals.is_empty());
        let own = Vec::from_iter(own.map(|((_, name), record)| {
            (name.as_str(), Vec::from_iter(record.reveals.iter().filter(|name| !shown(name))))
        }));
        let mut behind = FxHashMap::default();
        for _ in 0..3 {
            let worth = |hidden: &[&String]| {
                let untried =
                    hidden.iter().filter(|name| !self.tried.contains(**name)).count() as f64;
                let deeper = hidden.iter().filter_map(|name| behind.get(name.as_str()));
                deeper.fold(untried.min(MOST_COUNTED), |best, each| best.max(each * ONE_STEP_AWAY))
            };
            behind = own.iter().map(|(name, hidden)| (*name, worth(hidden))).collect();
        }
        behind
    }

    /// `None` if there is nothing to do. `has_history` if going back stays in the app.
    pub fn next(&mut self, snapshot: &Snapshot, mapper: &Mapper, has_history: bool) -> Option<Leg> {
        let (finder, controls) = (Finder::new(snapshot), mapper.controls(snapshot));
        let shown = FxHashSet::from_iter(controls.iter().map(|(_, name)| (*name).to_owned()));
        if let Some((cause, before)) =
            self.cause.take().filter(|((screen, _), _)| *screen == mapper.screen)
        {
            self.records
                .entry(cause)
                .or_default()
                .reveals
                .extend(shown.difference(&before).cloned());
        }
        let avoided: Vec<_> = self
            .avoided
            .iter()
            .flat_map(|target| finder.all(target).unwrap_or_default().to_vec())
            .collect();
        for _ in 0..MOST_FILLED * 2 {
            let chosen = self
                .queue
                .pop_front()
                .or_else(|| self.choose(snapshot, mapper, &controls, &avoided, has_history))?;
            let (Move::Use(widget)
            | Move::Fill(widget, _)
            | Move::Submit(widget)
            | Move::Poke(widget)) = chosen
            else {
                self.last = None;
                let Move::Do(action) = chosen else { continue };
                return Some(vec![Step::Do(*action)]);
            };
            let Some(widget) = snapshot.get(widget).filter(|widget| widget.is(States::RENDERED))
            else {
                continue;
            };
            let name = controls
                .iter()
                .find(|(control, _)| *control == widget)
                .map_or("", |(_, name)| name);
            let name = if matches!(chosen, Move::Submit(_)) {
                format!("Enter in {name}")
            } else {
                name.to_owned()
            };
            let place = (mapper.screen.clone(), name);
            self.tried.insert(place.1.clone());
            let record = self.records.entry(place.clone()).or_default();
            record.tries += 1;
            let (is_barred, asks) = (record.is_barred, record.asks.clone());
            let is_fair = !is_barred && !self.is_shunned(widget, &avoided);
            let Some(action) =
                is_fair.then(|| self.action(&chosen, widget, &finder, &avoided)).flatten()
            else {
                continue;
            };
            (self.last, self.cause) = (Some(place.clone()), Some((place, shown)));
            let answer =
                asks.map(|asks| Step::Answer(Answer { accepts: self.random.u8(..4) > 0, ..asks }));
            return Some([Step::Do(action)].into_iter().chain(answer).collect());
        }
        None
    }

    /// `done` is the leg as it was taken, and `has_gained` whether it led to new code or controls.
    pub fn learn(&mut self, taken: &Taken, done: Option<&Leg>, has_gained: bool) {
        self.failures = if *taken == Taken::Not { self.failures + 1 } else { 0 };
        // Something that no tree tells of may lie over the page.
        if self.failures % 3 == 2 {
            self.queue = [Move::Do(Box::new(Action::Press(NamedKey::Escape.into())))].into();
        }
        let Some(record) = self.last.take().and_then(|last| self.records.get_mut(&last)) else {
            return;
        };
        record.luck = if has_gained { 1.0 } else { record.luck / 3.0 };
        record.is_barred |= matches!(taken, Taken::WriteStopped | Taken::Last);
        record.tries += if *taken == Taken::Not { 3 } else { 0 };
        if let Some([_, Step::Answer(answer), ..]) = done.map(Vec::as_slice) {
            record.asks = Some(answer.clone());
        }
    }

    fn is_shunned(&self, widget: Widget<'_>, avoided: &[Widget<'_>]) -> bool {
        let address = destination(widget);
        let leaves = address.as_ref().is_some_and(|address| match address.scheme() {
            "http" | "https" => !self.origins.contains(&address.origin().ascii_serialization()),
            "file" => self.origins.iter().all(|root| !address.as_str().starts_with(root)),
            scheme => scheme != "javascript",
        });
        let logs_out = self.store.get("log-out").is_some_and(|kind| {
            kind.score(widget) > 0 || address.is_some_and(|address| kind.is_in(address.path()))
        });
        let is_picker = matches!(widget.attribute(attribute::TYPE), Some("file" | "color"));
        let is_avoided = |own: Widget<'_>| avoided.iter().any(|avoided| own.is_within(*avoided));
        leaves
            || is_picker
            || logs_out && !self.may_log_out
            || is_avoided(widget)
            || widget.labelled().is_some_and(is_avoided)
    }

    fn choose(
        &mut self,
        snapshot: &Snapshot,
        mapper: &Mapper,
        controls: &[(Widget<'_>, &str)],
        avoided: &[Widget<'_>],
        has_history: bool,
    ) -> Option<Move> {
        let tabs = snapshot.windows().filter(|window| window.role == Role::Document).count();
        if let Some(tab) =
            snapshot.front().filter(|_| tabs > 2 || tabs == 2 && self.random.u8(..4) == 0)
        {
            return Some(Move::Do(Box::new(Action::Close(Finder::new(snapshot).describe(tab)))));
        }
        // Controls that share a name count as one. Those that a menu hides from assistive tools lie under it.
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        let are_any_exposed = controls.iter().any(|(control, _)| !control.is(States::UNEXPOSED));
        let seen = controls.iter().filter(|(control, _)| {
            !(control.is(States::UNEXPOSED) && are_any_exposed && control.role.is_control())
        });
        seen.for_each(|(control, name)| groups.entry(*name).or_default().push(*control));
        let (promise, screen) = (self.promise(&mapper.atlas), mapper.atlas.0.get(&mapper.screen)?);
        let behind = self.behind(&mapper.screen, |name| groups.contains_key(name));
        let worth = |name: &str| {
            let (control, record) = (
                screen.controls.get(name)?,
                self.records.get(&(mapper.screen.clone(), name.to_owned())),
            );
            let tries = record.map_or(0, |record| record.tries).max(control.uses);
            let beyond = control.leads_to.as_deref().map(|screen| promise.get(screen));
            let own = match beyond {
                _ if record.is_some_and(|record| record.is_barred) => return None,
                Some(None) if tries == 0 && !self.tried.contains(name) => TO_A_NEW_SCREEN,
                _ if tries == 0 && !self.tried.contains(name) => NEVER_TRIED,
                None if tries == 0 => NOT_TRIED_HERE,
                Some(_) => 0.5 / f64::from(1 + tries),
                None => 1.0 / f64::from(1 + tries).sqrt(),
            };
            let luck = record.map_or(0.0, |record| record.luck * FRUITFUL);
            let hidden = behind
                .get(name)
                .map_or(0.0, |untried| untried * HIDDEN / f64::from(1 + tries).sqrt());
            Some(
                own + luck
                    + hidden
                    + beyond.flatten().map_or(0.0, |promise| promise / f64::from(2 + tries)),
            )
        };
        let mut moves: Vec<_> =
            groups.iter().filter_map(|(name, alike)| Some((worth(name)?, Ok(alike)))).collect();
        let is_modal = mapper.screen.contains(" › ");
        let keys = is_modal.then(|| Action::Press(NamedKey::Escape.into()));
        let ways = keys.into_iter().chain(has_history.then_some(Action::Back));
        moves.extend(
            ways.map(|action| (WAY_BACK, Err(Some(action)))).chain([(PLAIN_CONTENT, Err(None))]),
        );
        let mut point = self.random.f64() * moves.iter().map(|(worth, _)| worth).sum::<f64>();
        let (_, chosen) = moves.into_iter().find(|(worth, _)| {
            point -= worth;
            point <= 0.0
        })?;
        let widget = match chosen {
            Ok(alike) => alike[self.random.usize(..alike.len())],
            Err(Some(action)) => return Some(Move::Do(Box::new(action))),
            Err(None) => return Some(self.poke(snapshot, avoided)),
        };
        self.plan_around(widget, controls, avoided);
        self.queue.pop_front()
    }

    /// An item's text may open it, or turn into a field at a double click.
    fn poke(&mut self, snapshot: &Snapshot, avoided: &[Widget<'_>]) -> Move {
        let mut items: Vec<_> = [Role::ListItem, Role::Row]
            .into_iter()
            .flat_map(|role| snapshot.with_role(role))
            .collect();
        snapshot.sort(&mut items);
        let item = self.random.choice(items);
        let is_plain = |part: &Widget<'_>| {
            part.is_telling()
                && !part.runs.is_empty()
                && !part.is(States::INERT)
                && !part.lineage().any(|outer| outer.is_control())
                && !self.is_shunned(*part, avoided)
        };
        let text = item.and_then(|item| item.subtree().find(is_plain)).map(|text| text.handle);
        Move::Poke(text.unwrap_or_default())
    }

    /// Queues the use of a control. A form gets somewhere only when all of it is filled in, with at most one
    /// value that it may refuse.
    fn plan_around(
        &mut self,
        widget: Widget<'_>,
        controls: &[(Widget<'_>, &str)],
        avoided: &[Widget<'_>],
    ) {
        let is_text = widget.is(States::EDITABLE) && !widget.is(States::READONLY);
        let submits = widget.role == Role::Button && self.store.score("submit", widget) > 0;
        if !is_text && !submits || self.random.u8(..5) == 0 {
            return self.queue.push_back(if is_text {
                Move::Fill(widget.handle, true)
            } else {
                Move::Use(widget.handle)
            });
        }
        let form = form_around(widget, &self.store);
        let own: Vec<_> = controls
            .iter()
            .map(|(control, _)| *control)
            .filter(|control| control.is_within(form))
            .collect();
        let is_open = |field: &&Widget<'_>| {
            let is_empty =
                field.is(States::EDITABLE) && field.value.as_deref().is_none_or(str::is_empty);
            let is_unset = field.role == Role::Combobox
                && field.can(Patterns::SELECTION)
                && field.is(States::INVALID);
            **field != widget && !field.is(States::READONLY) && (is_empty || is_unset)
        };
        let open: Vec<_> = own.iter().filter(is_open).take(MOST_FILLED).collect();
        let odd = self.random.usize(..=open.len() * 2);
        for (index, field) in open.into_iter().enumerate() {
            let is_odd = index == odd && !is_text;
            if is_odd || field.is(States::REQUIRED) || self.random.bool() {
                self.queue.push_back(Move::Fill(field.handle, is_odd));
            }
        }
        if !is_text {
            return self.queue.push_back(Move::Use(widget.handle));
        }
        self.queue.push_back(Move::Fill(widget.handle, self.random.u8(..3) > 0));
        // Enter presses the form's button, whichever that is.
        let is_safe = !own
            .iter()
            .any(|control| control.role == Role::Button && self.is_shunned(*control, avoided));
        let button = own.iter().find(|control| {
            control.role == Role::Button && self.store.score("submit", **control) > 0
        });
        match button {
            Some(button) if widget.is(States::MULTILINE) || !is_safe => {
                self.queue.push_back(Move::Use(button.handle))
            }
            _ if is_safe && !widget.is(States::MULTILINE) => {
                self.queue.push_back(Move::Submit(widget.handle))
            }
            _ => {}
        }
    }

    fn action<'s>(
        &mut self,
        chosen: &Move,
        widget: Widget<'s>,
        finder: &Finder<'s>,
        avoided: &[Widget<'_>],
    ) -> Option<Action> {
        let target = finder.describe(widget);
        Some(match chosen {
            Move::Submit(_) => {
                widget.is(States::FOCUSED).then(|| Action::Press(NamedKey::Enter.into()))?
            }
            Move::Poke(_) => {
                let pokes =
                    [Action::Click, Action::DoubleClick, Action::DoubleClick, Action::Hover];
                pokes[self.random.usize(..pokes.len())](target, Manner::default())
            }
            _ if widget.can(Patterns::SELECTION) => {
                let is_fair = |option: &Widget<'_>| {
                    option.role == Role::Option
                        && option.is(States::ENABLED)
                        && !option.is(States::SELECTED)
                        && !self.is_shunned(*option, avoided)
                };
                let options: Vec<_> = widget.subtree().filter(is_fair).collect();
                Action::Select(
                    target,
                    vec![Value::Text(option_label(self.random.choice(options)?))],
                )
            }
            Move::Fill(_, is_odd) => {
                let recorded = self
                    .typed
                    .get(&target.to_string())
                    .and_then(|values| self.random.choice(values))
                    .cloned();
                let value = match recorded {
                    Some(value) if !is_odd && (widget.is(States::SECRET) || self.random.bool()) => {
                        value
                    }
                    _ if *is_odd => {
                        Value::Text(self.random.choice(boundaries(widget, &self.store))?)
                    }
                    _ => Value::text(sample_text(widget, &self.store)),
                };
                Action::Type(target, value)
            }
            _ if widget.role == Role::Slider => {
                let ends = [attribute::MIN, attribute::MAX]
                    .into_iter()
                    .filter_map(|key| widget.attribute(key));
                Action::Set(target, Value::text(self.random.choice(Vec::from_iter(ends))?))
            }
            _ => Action::click(target),
        })
    }
}
