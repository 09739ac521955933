use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use leet_model::{Handle, Role, Snapshot, States, Target, TextPattern, Widget, attribute};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effect::without_origin;
use crate::fingerprint::Printer;
use crate::near;

/// A pattern is tried only on texts up to this many bytes, which bounds its cost on each container.
const LONGEST_PATTERN_TEXT: usize = 2_000;

/// Why a target names no single widget. `depth` is 0 for the target itself, 1 for its scope, and so on.
#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    Nothing { depth: usize },
    Several { depth: usize, matches: Vec<Handle> },
}

impl Miss {
    pub fn depth(&self) -> usize {
        let (Self::Nothing { depth } | Self::Several { depth, .. }) = self;
        *depth
    }

    fn deeper(mut self) -> Self {
        let (Self::Nothing { depth } | Self::Several { depth, .. }) = &mut self;
        *depth += 1;
        self
    }
}

type Index<'a, Key> = FxHashMap<Key, Vec<Widget<'a>>>;
type Matches<'a> = Result<Rc<[Widget<'a>]>, Miss>;

/// Looks targets up in one snapshot. It remembers its work, so many lookups cost little more than one.
pub struct Finder<'a> {
    snapshot: &'a Snapshot,
    found: RefCell<FxHashMap<String, Matches<'a>>>,
    holders: OnceCell<Index<'a, &'a str>>,
    labels: RefCell<FxHashMap<Role, Index<'a, Cow<'a, str>>>>,
    ids: OnceCell<Index<'a, &'a str>>,
    order: OnceCell<FxHashMap<Handle, usize>>,
    pub(crate) printer: Printer,
    pub(crate) described: RefCell<FxHashMap<Handle, Target>>,
}

/// What a target's name is compared with: the widget's name or, where it has none, its text.
pub fn label(widget: Widget<'_>) -> Cow<'_, str> {
    match widget.data().given_name() {
        Some(name) => name.into(),
        // A field's text is what was typed or can be chosen, not what the field is called.
        None if widget.role.is_field() => "".into(),
        None => widget.text_within(LONGEST_PATTERN_TEXT).unwrap_or_default().into(),
    }
}

fn is_rendered(widget: &Widget<'_>) -> bool {
    widget.is(States::RENDERED)
}

impl<'a> Finder<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            found: RefCell::default(),
            holders: OnceCell::new(),
            labels: RefCell::default(),
            ids: OnceCell::new(),
            order: OnceCell::new(),
            printer: Printer::default(),
            described: RefCell::default(),
        }
    }

    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    pub fn one(&self, target: &Target) -> Result<Widget<'a>, Miss> {
        match &*self.all(target)? {
            [] => Err(Miss::Nothing { depth: 0 }),
            [widget] => Ok(*widget),
            // The tools that selectors come from take the first.
            [first, ..] if target.is_element() => Ok(*first),
            several => {
                Err(Miss::Several { depth: 0, matches: several.iter().map(|w| w.handle).collect() })
            }
        }
    }

    /// Every match, in reading order. It is a miss only if a scope names no single widget.
    ///
    /// What lies behind a modal dialog, or is a decorative copy, yields to matches that are live, and
    /// what lies in a frame to those outside it.
    pub fn all(&self, target: &Target) -> Matches<'a> {
        let matches = self.ranked(&Target { position: None, ..target.clone() })?;
        let first = matches.first().map(|first| self.remoteness(*first));
        let nearest = matches.partition_point(|widget| {
            target.is_element() || Some(self.remoteness(*widget)) == first
        });
        Ok(match target.position {
            Some(position) => matches.get(position - 1).copied().into_iter().collect(),
            None if nearest == matches.len() => matches,
            None => matches[..nearest].into(),
        })
    }

    /// The matches of a target with no position, as positions count them: those that yield last.
    pub(crate) fn ranked(&self, target: &Target) -> Matches<'a> {
        let key = target.to_string();
        if let Some(known) = self.found.borrow().get(&key) {
            return known.clone();
        }
        let matches = self.search(target).map(Rc::from);
        self.found.borrow_mut().insert(key, matches.clone());
        matches
    }

    fn search(&self, target: &Target) -> Result<Vec<Widget<'a>>, Miss> {
        let scope = target.scope.as_ref().map(|scope| self.one(scope)).transpose();
        let scope = scope.map_err(Miss::deeper)?;
        if target.is_element() {
            let found = self.snapshot.selected.iter().filter(|(own, _)| own == target).take(1);
            let found = found
                .flat_map(|(_, widgets)| widgets)
                .filter_map(|widget| self.snapshot.get(*widget));
            return Ok(if target.is_visible {
                found.take(1).filter(is_rendered).collect()
            } else {
                found.collect()
            });
        }
        let fits = |widget: &Widget<'a>| {
            widget.is(if target.is_hidden { States::WITHDRAWN } else { States::RENDERED })
                && Some(*widget) != scope
                && target.id.as_ref().is_none_or(|id| widget.id.as_ref() == Some(id))
                && target.attribute.as_ref().is_none_or(|(key, value)| has(*widget, key, value))
                && target.under.as_ref().is_none_or(|header| is_under(*widget, header))
                // A tab that is behind is looked into only by a target that names it.
                && widget.tab_behind().is_none_or(|tab| scope.is_some() || tab == *widget && (target.name.is_some() || target.attribute.is_some()))
        };
        let mut matches = match &target.near {
            Some(text) => {
                let others = self.ranked(&Target { near: None, ..target.clone() })?;
                let is_match = |widget: Widget<'a>| self.position_in(&others, widget).is_some();
                let holders = self.run_holders(text, scope);
                holders.into_iter().flat_map(|at| near::beside(at, text, &is_match)).collect()
            }
            None => self.candidates(target, scope),
        };
        matches.retain(fits);
        if matches.len() > 1 {
            matches.sort_by_cached_key(|widget| self.rank(*widget));
            matches.dedup();
        }
        Ok(matches)
    }

    /// The widgets with the target's role and name.
    fn candidates(&self, target: &Target, scope: Option<Widget<'a>>) -> Vec<Widget<'a>> {
        let role = target.role;
        let Some(name) = &target.name else {
            return match (&target.id, scope) {
                (Some(id), None) => self.with_id(id).filter(|w| w.role == role).collect(),
                _ => self.with_role(role, scope),
            };
        };
        if role == Role::Text {
            return self.showing(name, scope, false);
        }
        let mut matches = match (name, scope) {
            (TextPattern::Whole(text), None) if !role.is_item() && !target.is_hidden => {
                self.labelled(role, text)
            }
            _ => {
                let mut matches = self.with_role(role, scope);
                matches.retain(|widget| match role.is_item() {
                    true => widget.given_name().is_some_and(|given| name.matches(given)),
                    false => name.matches(&label(*widget)),
                });
                matches
            }
        };
        if role.is_item() {
            let item = |holder: Widget<'a>| holder.lineage().find(|outer| outer.role == role);
            let items = self.showing(name, scope, true).into_iter().filter_map(item);
            matches.extend(items.filter(|item| scope.is_none_or(|scope| item.is_within(scope))));
        }
        matches
    }

    fn with_role(&self, role: Role, scope: Option<Widget<'a>>) -> Vec<Widget<'a>> {
        match scope {
            Some(scope) => scope.subtree().filter(|widget| widget.role == role).collect(),
            None => self.snapshot.with_role(role).collect(),
        }
    }

    fn with_id(&self, id: &str) -> impl Iterator<Item = Widget<'a>> {
        let ids = self.ids.get_or_init(|| {
            group(self.snapshot.unordered().filter_map(|w| Some((w.data().id.as_deref()?, w))))
        });
        ids.get(id).into_iter().flatten().copied()
    }

    fn labelled(&self, role: Role, text: &str) -> Vec<Widget<'a>> {
        let mut labels = self.labels.borrow_mut();
        let of_role = labels.entry(role).or_insert_with(|| {
            group(self.snapshot.with_role(role).filter(is_rendered).map(|w| (label(w), w)))
        });
        of_role.get(text).cloned().unwrap_or_default()
    }

    /// The widgets that hold exactly this text as a run of their own.
    fn run_holders(&self, text: &str, scope: Option<Widget<'a>>) -> Vec<Widget<'a>> {
        if let Some(scope) = scope {
            let holds = |widget: &Widget<'a>| runs(*widget).any(|run| run == text);
            return scope.subtree().filter(holds).collect();
        }
        let holders = self.holders.get_or_init(|| {
            group(self.snapshot.unordered().flat_map(|w| runs(w).map(move |run| (run, w))))
        });
        holders.get(text).cloned().unwrap_or_default()
    }

    /// The innermost widgets whose whole text matches; with `or_run`, also those with such a run.
    fn showing(
        &self,
        text: &TextPattern,
        scope: Option<Widget<'a>>,
        or_run: bool,
    ) -> Vec<Widget<'a>> {
        let (starts, limit) = match (text, scope) {
            // A whole text begins with a run, so the runs that are its prefixes lead to it.
            (TextPattern::Whole(whole), None) => {
                let prefixes = whole.char_indices().map(|(at, c)| &whole[..at + c.len_utf8()]);
                (prefixes.flat_map(|prefix| self.run_holders(prefix, None)).collect(), whole.len())
            }
            (TextPattern::Whole(whole), Some(scope)) => (scope.subtree().collect(), whole.len()),
            (_, Some(scope)) => (scope.subtree().collect(), LONGEST_PATTERN_TEXT),
            (_, None) => (self.snapshot.unordered().collect::<Vec<_>>(), LONGEST_PATTERN_TEXT),
        };
        let mut tried = FxHashSet::default();
        let mut found = Vec::new();
        let mut by_run = Vec::new();
        for start in starts.into_iter().filter(|start| runs(*start).next().is_some()) {
            if runs(start).any(|run| text.matches(run)) {
                by_run.push(start);
            }
            let texts = start.lineage().take_while(|outer| tried.insert(outer.handle));
            let mut texts = texts.map_while(|outer| Some((outer, outer.text_within(limit)?)));
            found.extend(texts.find(|(_, whole)| text.matches(whole)).map(|(outer, _)| outer));
        }
        let outer: FxHashSet<_> =
            found.iter().flat_map(|widget| widget.ancestors()).map(|w| w.handle).collect();
        found.retain(|widget| !outer.contains(&widget.handle));
        if or_run || found.is_empty() {
            found.extend(by_run);
        }
        found
    }

    /// Whether it is withheld, and how many frames it lies in.
    fn remoteness(&self, widget: Widget<'a>) -> (bool, usize) {
        let has_frames = self.snapshot.with_role(Role::Frame).next().is_some();
        let frames =
            widget.ancestors().take_while(|_| has_frames).filter(|outer| outer.role == Role::Frame);
        (widget.states.intersects(States::INERT | States::UNEXPOSED), frames.count())
    }

    fn rank(&self, widget: Widget<'a>) -> ((bool, usize), Option<usize>) {
        let order =
            self.order.get_or_init(|| self.snapshot.widgets().map(|w| w.handle).zip(0..).collect());
        (self.remoteness(widget), order.get(&widget.handle).copied())
    }

    /// Where a widget stands among matches that [`Self::ranked`] gave, from 0.
    pub(crate) fn position_in(&self, matches: &[Widget<'a>], widget: Widget<'a>) -> Option<usize> {
        if let [only] = matches {
            return (*only == widget).then_some(0);
        }
        matches.binary_search_by_key(&self.rank(widget), |other| self.rank(*other)).ok()
    }
}

/// A widget's own rendered runs of text, trimmed.
pub(crate) fn runs(widget: Widget<'_>) -> impl Iterator<Item = &str> {
    let runs = if is_rendered(&widget) { widget.data().runs.as_slice() } else { &[] };
    runs.iter().map(|run| run.1.trim()).filter(|run| !run.is_empty())
}

fn is_under(widget: Widget<'_>, wanted: &str) -> bool {
    let is_it =
        |header: Widget<'_>| header.heading() == wanted || header.given_name() == Some(wanted);
    widget.column_header().is_some_and(is_it)
}

fn has(widget: Widget<'_>, key: &str, value: &str) -> bool {
    widget.attribute(key).is_some_and(|actual| {
        actual == value
            || key == attribute::CLASS && actual.split(' ').any(|class| class == value)
            || key == attribute::ADDRESS && without_origin(actual) == value
    })
}

fn group<K: std::hash::Hash + Eq, V>(pairs: impl Iterator<Item = (K, V)>) -> FxHashMap<K, Vec<V>> {
    let mut groups: FxHashMap<K, Vec<V>> = FxHashMap::default();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

/// The options of a closed list are not rendered, and so have no text but their own runs.
pub fn option_label(option: Widget<'_>) -> String {
    let runs = || option.runs.iter().map(|run| run.1.as_str()).collect::<String>();
    option.given_name().map_or_else(|| leet_model::collapse(&runs()), str::to_owned)
}
