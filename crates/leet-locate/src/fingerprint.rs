//! What a widget is known by once it is gone: what it is, where it sits and what stands near it.

use std::cell::RefCell;

use leet_model::{Handle, Patterns, Rect, Role, Snapshot, States, Widget, attribute};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::describe::{is_state_class, item_texts};
use crate::find::{label, runs};
use crate::generated::{CLOCK, is_token, stable_address};
use crate::map::on_one_line;
use crate::matcher::{Candidates, Glance};
use crate::{looks_generated, without_generated};

/// Longer texts are prose, which says little of a widget, and are left out whole.
const LONGEST_TEXT: usize = 120;
const LONGEST_LINK: usize = 300;
const MOST_CLASSES: usize = 8;
const NEIGHBOURS_A_SIDE: usize = 2;
/// How many widgets on each side are searched for those texts.
const NEIGHBOURHOOD: usize = 40;

/// The patterns of widgets that take a value.
pub(crate) const ENTERED: Patterns =
    Patterns::VALUE.union(Patterns::TOGGLE).union(Patterns::RANGE_VALUE).union(Patterns::SELECTION);

/// It holds no field's value. What a widget lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fingerprint {
    pub role: Role,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub link: String,
    /// Its classes and, if it is nameless, those of its icon.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its placeholder, tooltip or picture.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// The title of the row, list item or article that it belongs to.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub item: String,
    /// The nearest dialog, landmark or named group around it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// The text that would be its caption: the one before it or, for a toggle, after it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub beside: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    #[serde(skip_serializing_if = "Patterns::is_empty")]
    pub patterns: Patterns,
    /// From the nearest lasting id, such as `#order/div[2]/button`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "on_one_line")]
    pub bounds: Option<Rect>,
    /// The texts just before it and just after.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "on_one_line")]
    pub near: Vec<String>,
}

impl Fingerprint {
    /// Every text that came from the app.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { name, id, field, link, class, hint, item, within, beside, path, near, .. } =
            self;
        [name, id, field, link, class, hint, item, within, beside, path].into_iter().chain(near)
    }

    /// Less what may differ at the next start, and any token. Secrets must be taken out first.
    pub fn stable(mut self) -> Self {
        self.link = stable_address(&self.link);
        self.name = CLOCK.replace_all(&self.name, "*").into_owned();
        for text in self.near.iter_mut().chain([&mut self.hint, &mut self.beside]) {
            *text = without_generated(text);
        }
        self
    }

    pub(crate) fn is_field(&self) -> bool {
        self.patterns.intersects(ENTERED)
    }

    /// The name of the dialog or group around it, if that has one.
    pub(crate) fn title_of_container(&self) -> &str {
        let titled = ["alertdialog ", "dialog ", "form ", "group ", "radiogroup "];
        titled.iter().find_map(|role| self.within.strip_prefix(role)).unwrap_or_default()
    }

    /// Only what tells this look-alike from the widget.
    pub(crate) fn marks(self, widget: &Self) -> Self {
        let Self { role, name, id, field, link, class, item, within, beside, .. } = self;
        let beside = if name == widget.name { beside } else { String::new() };
        let [name, item] = [name, item].map(|text| without_generated(&text));
        Self { role, name, id, field, link, class, item, within, beside, ..Self::default() }
    }
}

/// Takes fingerprints in one snapshot. It remembers its work, so many cost little more than one.
#[derive(Default)]
pub(crate) struct Printer {
    /// Each widget's place among its parent's children, and among those with its tag.
    places: RefCell<FxHashMap<Handle, (usize, usize)>>,
}

fn tag<'a>(widget: Widget<'a>) -> &'a str {
    widget.data().attribute(attribute::TAG).unwrap_or(widget.role.into())
}

/// An id may hold a small number, as in `address2`, unless a library made it.
fn lasting_id<'a>(widget: Widget<'a>) -> Option<&'a str> {
    let is_lasting = |id: &&str| {
        let is_for_tests = widget.attribute(attribute::TEST_ID).is_some();
        !looks_generated(id) || is_for_tests && !id.split(['-', '_']).any(is_token)
    };
    widget.data().id.as_deref().filter(is_lasting)
}

fn short(text: &str) -> String {
    if text.chars().nth(LONGEST_TEXT).is_some() { String::new() } else { text.to_owned() }
}

impl Printer {
    pub fn print(&self, widget: Widget<'_>) -> Fingerprint {
        let own = |key| widget.data().attribute(key).filter(|value| !value.is_empty());
        let name = match widget.role.is_item() {
            true => short(item_texts(widget).first().unwrap_or(&"")),
            false => short(&label(widget)),
        };
        // An icon's class or picture is all that tells one nameless button from another.
        let parts: Vec<_> = widget.subtree().take(if name.is_empty() { 2 } else { 1 }).collect();
        let classes = parts.iter().filter_map(|part| part.attribute(attribute::CLASS));
        let classes = classes
            .flat_map(str::split_whitespace)
            .filter(|class| !looks_generated(class) && !is_state_class(class));
        let picture = parts.iter().find_map(|part| part.attribute(attribute::SOURCE));
        let picture = picture.and_then(|source| source.split('?').next()?.rsplit('/').next());
        let hint = own(attribute::PLACEHOLDER).or(own(attribute::TOOLTIP)).or(picture);
        let field = own(attribute::FIELD).filter(|field| !field.split(['-', '_']).any(is_token));
        let link = own(attribute::LINK).filter(|link| link.len() <= LONGEST_LINK);
        let [before, after] = [true, false].map(|backwards| {
            let texts = self.around(widget, backwards).filter_map(said_by);
            texts.take(NEIGHBOURS_A_SIDE).map(str::to_owned).collect::<Vec<_>>()
        });
        let caption = if widget.role.is_toggle() { &after } else { &before }.first();
        Fingerprint {
            beside: caption.cloned().unwrap_or_default(),
            role: widget.role,
            name,
            id: lasting_id(widget).unwrap_or_default().to_owned(),
            field: field.unwrap_or_default().to_owned(),
            link: link.unwrap_or_default().to_owned(),
            class: classes.take(MOST_CLASSES).collect::<Vec<_>>().join(" "),
            hint: short(hint.unwrap_or_default()),
            item: item_of(widget)
                .and_then(|item| item_texts(item).first().map(|title| short(title)))
                .unwrap_or_default(),
            within: container_of(widget).unwrap_or_default(),
            tag: tag(widget).to_owned(),
            patterns: widget.patterns,
            path: self.path(widget),
            bounds: widget.bounds,
            near: before.into_iter().rev().chain(after).collect(),
        }
    }

    fn place(&self, widget: Widget<'_>) -> (usize, usize) {
        let mut places = self.places.borrow_mut();
        if let (false, Some(parent)) = (places.contains_key(&widget.handle), widget.parent()) {
            let mut counts = FxHashMap::<_, usize>::default();
            for (index, child) in parent.children().enumerate() {
                let count = counts.entry(tag(child)).or_default();
                *count += 1;
                places.insert(child.handle, (index, *count));
            }
        }
        places.get(&widget.handle).copied().unwrap_or((0, 1))
    }

    fn path(&self, widget: Widget<'_>) -> String {
        let mut steps = Vec::new();
        for each in widget.lineage() {
            if let Some(id) = lasting_id(each).filter(|_| each != widget) {
                steps.push(format!("#{id}"));
                break;
            }
            steps.push(match self.place(each).1 {
                1 => tag(each).to_owned(),
                number => format!("{}[{number}]", tag(each)),
            });
        }
        steps.reverse();
        steps.join("/")
    }

    /// The widgets that come just before this one, or just after, the nearest first.
    pub fn around<'a>(
        &self,
        widget: Widget<'a>,
        backwards: bool,
    ) -> impl Iterator<Item = Widget<'a>> {
        let siblings = widget.lineage().filter_map(move |each| {
            let (children, (index, _)) = (&each.parent()?.data().children, self.place(each));
            if backwards { children.get(..index) } else { children.get(index + 1..) }
        });
        siblings
            .flat_map(move |siblings| walk(widget.snapshot(), siblings, backwards))
            .take(NEIGHBOURHOOD)
    }
}

/// These widgets and what they show, from the start or from the end.
fn walk<'a>(
    snapshot: &'a Snapshot,
    handles: &'a [Handle],
    backwards: bool,
) -> impl Iterator<Item = Widget<'a>> {
    let mut pending = vec![handles.iter()];
    std::iter::from_fn(move || {
        loop {
            let level = pending.last_mut()?;
            let Some(handle) = (if backwards { level.next_back() } else { level.next() }) else {
                pending.pop();
                continue;
            };
            let widget = snapshot.get(*handle)?;
            // What a field holds may have been typed.
            if widget.is(States::RENDERED) && !widget.is(States::EDITABLE) {
                pending.push(widget.data().children.iter());
            }
            return Some(widget);
        }
    })
}

/// A widget's own short text, or the name of a button that has none.
fn said_by(widget: Widget<'_>) -> Option<&str> {
    let is_leaf = widget.role == Role::Button && widget.children.is_empty();
    let name = widget.data().given_name().filter(|_| is_leaf && widget.is(States::RENDERED));
    let fits = |text: &&str| text.len() <= LONGEST_TEXT && text.contains(char::is_alphabetic);
    runs(widget).chain(name).find(fits).filter(|_| !widget.is(States::EDITABLE))
}

/// The row, list item or article whose data a widget is about. A menu's entries are no data.
pub(crate) fn item_of(widget: Widget<'_>) -> Option<Widget<'_>> {
    let item = widget.lineage().find(|outer| outer.role.is_item() && outer.role != Role::Group)?;
    let is_menu = |outer: Widget<'_>| outer.role.is_menu();
    let is_heading =
        item.role == Role::Row && item.children().all(|cell| cell.role == Role::ColumnHeader);
    let is_entry = item.role == Role::ListItem && item.ancestors().any(is_menu);
    (!is_heading && !is_entry).then_some(item)
}

fn container_of(widget: Widget<'_>) -> Option<String> {
    use Role::*;
    widget.ancestors().find_map(|outer| match (outer.role, outer.given_name().map(short)) {
        (
            AlertDialog | Dialog | Form | Group | Navigation | RadioGroup | Region | TabPanel,
            Some(name),
        ) => Some(format!("{} {name}", outer.role)),
        (AlertDialog | Banner | ContentInfo | Dialog | Main | Navigation, _) => {
            Some(outer.role.to_string())
        }
        _ => None,
    })
}

/// Widgets of one snapshot, for the matcher to choose from.
pub(crate) struct Widgets<'a, 'p> {
    pub widgets: Vec<Widget<'a>>,
    pub printer: &'p Printer,
    /// Those that are where the wanted widget would be.
    pub placed: FxHashSet<Handle>,
}

impl Candidates for Widgets<'_, '_> {
    fn count(&self) -> usize {
        self.widgets.len()
    }

    fn glance(&self, index: usize) -> Glance<'_> {
        let widget = self.widgets[index];
        let data = widget.data();
        let mut glance = Glance {
            name: data.given_name().or_else(|| runs(widget).next()).unwrap_or_default(),
            id: data.id.as_deref().unwrap_or_default(),
            bounds: data.bounds,
            is_placed: self.placed.contains(&data.handle),
            ..Glance::default()
        };
        for (key, value) in &data.attributes {
            match key.as_str() {
                attribute::TAG => glance.tag = value,
                attribute::FIELD => glance.field = value,
                attribute::LINK => glance.link = value,
                attribute::CLASS => glance.class = value,
                _ => {}
            }
        }
        glance
    }

    fn fingerprint(&self, index: usize) -> Fingerprint {
        self.printer.print(self.widgets[index]).stable()
    }

    fn are_nested(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.widgets[one], self.widgets[other]);
        one.is_within(other) || other.is_within(one)
    }
}

/// The widget that a fingerprint's path leads to today.
pub(crate) fn follow_path<'a>(snapshot: &'a Snapshot, path: &str) -> Option<Widget<'a>> {
    let mut steps = path.split('/');
    let start = match steps.next()?.strip_prefix('#') {
        Some(id) => snapshot.unordered().find(|widget| widget.id.as_deref() == Some(id)),
        None => snapshot.front(),
    };
    steps.try_fold(start?, |outer, step| {
        let (wanted, number) = step.trim_end_matches(']').split_once('[').unwrap_or((step, "1"));
        outer
            .children()
            .filter(|child| tag(*child) == wanted)
            .nth(number.parse::<usize>().ok()?.checked_sub(1)?)
    })
}
