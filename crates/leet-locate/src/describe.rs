//! Chooses the target that a person would write for a widget.

use leet_model::{Role, States, Target, TextPattern, Widget, attribute};

use crate::effect::without_origin;
use crate::find::{Finder, label, runs};
use crate::generated::CLOCK;
use crate::{looks_generated, near};

/// Longer names are matched by their beginning.
const LONGEST_NAME: usize = 80;
const PREFIX_LENGTH: usize = 40;
/// How many of the texts in an item, or around a widget, are tried as its name.
const TEXTS_TRIED: usize = 8;
/// How many of the containers around a widget are tried as its scope.
const SCOPES_TRIED: usize = 4;

impl<'a> Finder<'a> {
    /// A target that names this rendered widget and no other.
    pub fn describe(&self, widget: Widget<'a>) -> Target {
        if let Some(known) = self.described.borrow().get(&widget.handle) {
            return known.clone();
        }
        let target = self.choose(widget);
        self.described.borrow_mut().insert(widget.handle, target.clone());
        target
    }

    fn choose(&self, widget: Widget<'a>) -> Target {
        if widget.is(States::WITHDRAWN) {
            return self.hidden(widget);
        }
        let forms = forms(widget);
        let names_it = |target: &Target| self.all(target).is_ok_and(|all| *all == [widget]);
        // A button that is unique only because its list has one row today must keep its row.
        // What lies in a frame keeps it too, since the page around may get its like.
        let frame = widget
            .ancestors()
            .find(|outer| outer.role == Role::Frame && outer.given_name().is_some());
        let tab = frame
            .or(widget.tab_behind().filter(|tab| *tab != widget))
            .map(|tab| self.describe(tab));
        let row = self.item_of(widget);
        let item = row.clone().or(tab);
        let in_item = |form: &Target| form.clone().within(item.clone());
        let (readable, technical) =
            forms.split_at(forms.iter().take_while(|f| is_readable(f)).count());

        let in_card = card_texts(widget).into_iter().filter(|_| item.is_none());
        let in_card = in_card.flat_map(|text| readable.first().map(|form| beside(form, text)));
        let in_container = |forms: &[Target]| {
            self.containers(widget).find_map(|scope| {
                forms.iter().map(|form| form.clone().within(Some(scope.clone()))).find(names_it)
            })
        };
        let in_component = || {
            let has_id =
                |outer: &Widget<'_>| outer.id.as_deref().is_some_and(|id| !looks_generated(id));
            let outer = widget.ancestors().find(has_id)?;
            let scope = Target { id: outer.id.clone(), ..Target::role(outer.role) };
            forms.iter().map(|form| form.clone().within(Some(scope.clone()))).find(names_it)
        };
        let by_neighbour = || {
            let form = readable.first().cloned().unwrap_or_else(|| Target::role(widget.role));
            let texts = neighbour_texts(widget).into_iter();
            texts.map(|text| in_item(&beside(&form, text))).find(names_it)
        };
        let alone_in_item = row.as_ref().map(|_| in_item(&Target::role(widget.role)));
        // What a cell shows is data, and its column is what lasts.
        let by_column = || {
            let header = row.as_ref().and(widget.column_header())?.heading();
            let under = Some(header).filter(|header| (1..=LONGEST_NAME).contains(&header.len()));
            Some(in_item(&Target { under: Some(under?), ..Target::role(widget.role) }))
                .filter(names_it)
        };
        if let Some(cell) = widget.role.is_cell().then(by_column).flatten() {
            return cell;
        }

        in_card
            .chain(readable.iter().map(in_item))
            .find(names_it)
            .or_else(|| readable.first().filter(|_| widget.is_control()).and_then(|_| by_column()))
            .or_else(|| in_container(readable))
            .or_else(|| {
                alone_in_item
                    .filter(|_| readable.is_empty() && widget.role.is_field())
                    .filter(names_it)
            })
            .or_else(|| widget.role.is_field().then(|| by_column().or_else(by_neighbour)).flatten())
            .or_else(|| technical.iter().map(in_item).find(names_it))
            .or_else(by_neighbour)
            .or_else(|| in_container(technical))
            .or_else(in_component)
            .unwrap_or_else(|| self.by_position(widget, readable.first(), item.clone()))
    }

    fn hidden(&self, widget: Widget<'a>) -> Target {
        let name = widget.given_name().map(TextPattern::whole);
        let target = Target { is_hidden: true, name, ..Target::role(widget.role) };
        let matches = self.ranked(&target).unwrap_or_default();
        let position = self.position_in(&matches, widget).filter(|_| matches.len() > 1);
        Target { position: position.map(|index| index + 1), ..target }
    }

    /// The row or list item that a widget belongs to, unless its own name already tells.
    fn item_of(&self, widget: Widget<'a>) -> Option<Target> {
        let is_item = |outer: &Widget<'_>| outer.role.is_item() && outer.role != Role::Group;
        let item = widget.ancestors().find(is_item).filter(|_| !widget.role.is_item())?;
        if widget.role == Role::ColumnHeader
            || item.role == Role::Row && item.cells().all(|cell| cell.role == Role::ColumnHeader)
        {
            return None;
        }
        let own = label(widget);
        let title = *item_texts(item).first()?;
        let is_title = (own == title
            || title.len() > 2 && own.contains(title) && widget.role != Role::Cell)
            || title_holder(item, title).is_some_and(|at| at.is_within(widget));
        // A menu's entries are list items too, and their submenus are no data.
        let in_menu = item.ancestors().any(|outer| outer.role.is_menu());
        let is_entry = in_menu && item.role == Role::ListItem;
        (!is_title && !is_entry).then(|| self.describe(item))
    }

    /// Targets for the containers around a widget that mean something to a person, nearest first.
    fn containers(&self, widget: Widget<'a>) -> impl Iterator<Item = Target> {
        use Role::*;
        let is_scope = |outer: &Widget<'_>| match outer.role {
            Alert | AlertDialog | Banner | Complementary | ContentInfo | Dialog | Main | Menu
            | Frame | Navigation | Search | TabPanel | Toolbar | TreeItem => true,
            Cell | GridCell | Document | RowHeader => false,
            // A title changes with the document, so it is used only where it tells something.
            Window => outer.snapshot().windows().nth(1).is_some(),
            role => {
                role.is_item()
                    || outer.given_name().is_some() && !outer.is_control()
                    || test_id(*outer).is_some()
            }
        };
        let scopes = widget.ancestors().filter(is_scope).take(SCOPES_TRIED);
        scopes.map(|scope| self.describe(scope)).filter(|scope| {
            (scope.position.is_none() || scope.role == Frame)
                && scope.parts().count() < SCOPES_TRIED
        })
    }

    fn by_position(
        &self,
        widget: Widget<'a>,
        form: Option<&Target>,
        item: Option<Target>,
    ) -> Target {
        let bare = Target::role(widget.role);
        let scope = item.or_else(|| self.containers(widget).next());
        let forms = form.into_iter().chain([&bare]);
        let mut tries =
            forms.flat_map(|form| [scope.clone(), None].map(|scope| form.clone().within(scope)));
        let placed = tries.find_map(|target| {
            let matches = self.ranked(&target).ok()?;
            let position = self.position_in(&matches, widget)? + 1;
            // Before a value, a role with nothing after it would take that value for its name.
            let needless = matches.len() == 1 && (target.scope.is_some() || !widget.is_control());
            Some(Target { position: (!needless).then_some(position), ..target })
        });
        placed.unwrap_or_else(|| Target::role(widget.role))
    }
}

fn is_readable(form: &Target) -> bool {
    form.name.is_some() || form.id.is_none() && form.attribute.is_none()
}

fn beside(form: &Target, text: &str) -> Target {
    Target { near: Some(text.to_owned()), ..form.clone() }
}

/// The ways to name a widget by itself, best first.
fn forms(widget: Widget<'_>) -> Vec<Target> {
    let role = widget.role;
    let named = |role, text: &str| Target { name: Some(name_pattern(text)), ..Target::role(role) };
    let mut forms = Vec::new();
    match widget.given_name() {
        // A row's own name is all its cells together, and changes with any of them.
        _ if role == Role::Row => {}
        Some(name) => {
            forms.push(named(role, name));
            // A pattern may fit its neighbours too.
            forms.extend(
                Some(Target::named(role, name))
                    .filter(|whole| *whole != forms[0] && name.len() <= LONGEST_NAME),
            );
        }
        None => {}
    }
    if role.is_item() {
        forms.extend(item_texts(widget).into_iter().map(|text| named(role, text)));
    } else if forms.is_empty() && !widget.is(States::EDITABLE) {
        let is_plain = matches!(role, Role::Generic | Role::Label | Role::Strong | Role::Emphasis);
        let is_phrase = widget.is_control() || runs(widget).next().is_some();
        let text = Some(label(widget)).filter(|text| is_phrase && !text.is_empty());
        forms.extend(text.map(|text| named(if is_plain { Role::Text } else { role }, &text)));
    }
    if matches!(
        role,
        Role::Banner
            | Role::Canvas
            | Role::ContentInfo
            | Role::Dialog
            | Role::Document
            | Role::Main
    ) {
        let is_only_window = role == Role::Document && widget.snapshot().windows().nth(1).is_none();
        let at = if is_only_window { 0 } else { forms.len() };
        forms.insert(at, Target::role(role));
    }

    let base = forms.first().filter(|form| form.role == role && !role.is_item()).cloned();
    let base = base.unwrap_or_else(|| Target::role(role));
    let id = test_id(widget).or(widget.data().id.as_deref().filter(|id| !looks_generated(id)));
    forms.extend(id.map(|id| Target { id: Some(id.to_owned()), ..base.clone() }));
    let stable = |key| widget.data().attribute(key).filter(|value| !looks_generated(value));
    let classes = widget.data().attribute(attribute::CLASS).unwrap_or_default().split(' ');
    let (doubtful, sure): (Vec<_>, Vec<_>) =
        classes.filter(|class| !looks_generated(class)).partition(|class| is_state_class(class));
    // In `select__button` the word names a widget, and in `button--selected` a state.
    let is_part = |class: &&str| {
        class
            .rfind(['-', '_'])
            .is_some_and(|last| !is_state_class(&class[last..]) || class.ends_with("checkbox"))
    };
    let classes = doubtful.into_iter().filter(is_part).chain(sure);
    let link =
        widget.data().attribute(attribute::LINK).filter(|link| !link.contains(char::is_numeric));
    let tooltip = widget.data().attribute(attribute::TOOLTIP);
    let attributes = [
        (attribute::ADDRESS, widget.data().attribute(attribute::ADDRESS).map(without_origin)),
        (attribute::TOOLTIP, tooltip),
        (attribute::FIELD, stable(attribute::FIELD)),
        (attribute::LINK, link),
    ]
    .into_iter()
    .chain(classes.rev().map(|class| (attribute::CLASS, Some(class))));
    forms.extend(attributes.filter_map(|(key, value)| {
        Some(Target { attribute: Some((key.to_owned(), value?.to_owned())), ..base.clone() })
    }));
    forms
}

/// A test id was put there to be used, so only a long number or hash in it rules it out.
fn test_id(widget: Widget<'_>) -> Option<&str> {
    let is_hash = |part: &str| part.len() > 3 && part.contains(char::is_numeric);
    let id = widget.data().attribute(attribute::TEST_ID);
    id.filter(|id| !id.split(|c: char| !c.is_alphanumeric()).any(is_hash))
}

pub(crate) fn is_state_class(class: &str) -> bool {
    [
        "activ", "-next", "-prev", "-enter", "-leave", "check", "current", "disabl", "expand",
        "focus", "hover", "open", "select", "show", "visib",
    ]
    .iter()
    .any(|state| class.contains(state))
}

fn name_pattern(text: &str) -> TextPattern {
    if text.len() <= LONGEST_NAME && CLOCK.is_match(text) {
        let words: Vec<_> =
            text.split(|each: char| each.is_ascii_digit()).map(regex::escape).collect();
        let mut source = format!("^{}$", words.join(r"\d+").replace('/', r"\/"));
        while source.contains(r"\d+\d+") {
            source = source.replace(r"\d+\d+", r"\d+");
        }
        return TextPattern::regex(&source, false).unwrap_or_else(|_| TextPattern::whole(text));
    }
    if text.chars().count() <= LONGEST_NAME {
        return TextPattern::whole(text);
    }
    let prefix: String = text.chars().take_while(|c| !c.is_control()).take(PREFIX_LENGTH).collect();
    let prefix = prefix.rsplit_once(' ').map_or(prefix.as_str(), |(words, _)| words);
    let source = format!("^{}", regex::escape(prefix).replace('/', r"\/"));
    TextPattern::regex(&source, false).unwrap_or_else(|_| TextPattern::whole(text))
}

/// The texts that an item may be known by, best first: headings, then words, then numbers and dates,
/// which are often ids. What its buttons and fields say comes last, being the same in every item.
pub(crate) fn item_texts(item: Widget<'_>) -> Vec<&str> {
    let holders = item.subtree().flat_map(|holder| runs(holder).map(move |run| (holder, run)));
    let mut texts: Vec<_> = holders
        .filter(|(_, run)| run.contains(char::is_alphanumeric))
        .take(TEXTS_TRIED * 2)
        .collect();
    texts.sort_by_cached_key(|(holder, run)| {
        let within = |wanted: &dyn Fn(Widget<'_>) -> bool| {
            holder.lineage().take_while(|outer| *outer != item).any(wanted)
        };
        (
            within(&|outer| {
                outer.is_control() && outer.role != Role::Link && outer.role != Role::Generic
            }),
            run.chars().filter(|c| c.is_alphabetic()).count()
                <= run.matches(char::is_numeric).count(),
            !within(&|outer| matches!(outer.role, Role::Heading | Role::RowHeader)),
        )
    });
    texts.into_iter().map(|(_, run)| run).take(TEXTS_TRIED).collect()
}

fn title_holder<'a>(item: Widget<'a>, title: &str) -> Option<Widget<'a>> {
    item.subtree().find(|holder| runs(*holder).any(|run| run == title))
}

/// The texts of the card that a button lies on, where the platform gives that card no role.
fn card_texts(widget: Widget<'_>) -> Vec<&str> {
    let is_card = |outer: &Widget<'_>| {
        let classes = outer.attribute(attribute::CLASS).unwrap_or_default().split(' ');
        let mut kinds = classes.filter_map(|class| class.rsplit(['-', '_']).next());
        outer.role == Role::Generic
            && kinds.any(|kind| matches!(kind, "card" | "entry" | "item" | "row" | "tile"))
            && !outer.subtree().any(|inner| inner.is(States::EDITABLE))
    };
    if widget.role != Role::Button {
        return Vec::new();
    }
    // A link beside the button may be one more thing to do, as in a row of buttons.
    let is_title = |holder: Widget<'_>| {
        let around = || holder.lineage().take(near::FARTHEST);
        around().any(|outer| outer.role == Role::Heading)
            || !around().any(|outer| outer.role.is_control())
    };
    let card = near::neighbourhoods(widget).skip(1).find(is_card);
    let mut texts = card.map(item_texts).unwrap_or_default();
    texts.retain(|text| card.and_then(|card| title_holder(card, text)).is_some_and(is_title));
    texts
}

fn is_prose(holder: Widget<'_>) -> bool {
    // What a status line says will not be there next time.
    let is_passing = |role| matches!(role, Role::Status | Role::Alert | Role::Timer);
    let mut around = holder.lineage().take(near::FARTHEST).map(|outer| outer.role);
    !around.any(|role| role.is_control() && role != Role::Link || is_passing(role))
}

/// Short texts around a widget: those of its smallest container first, and there the closest first.
fn neighbour_texts(widget: Widget<'_>) -> Vec<&str> {
    let mut texts = Vec::new();
    for container in near::neighbourhoods(widget).skip(1) {
        let (mut before, mut after, mut passed) = (Vec::new(), Vec::new(), 0);
        let _ = container.read(|holder, run| {
            let fits = |run: &&str| run.len() <= LONGEST_NAME && run.contains(char::is_alphabetic);
            match run.map(str::trim).filter(fits) {
                None if run.is_none() && holder == widget => passed += 1,
                // Text on the far side of another field belongs to that one.
                None if run.is_none() && widget.role.is_field() && holder.role.is_field() => {
                    match passed {
                        0 => before.clear(),
                        2 => passed += 1,
                        _ => {}
                    }
                }
                Some(_) if !is_prose(holder) => {}
                Some(run) if passed == 0 => before.push(run),
                Some(run) if passed == 2 => after.push(run),
                _ => {}
            }
            std::ops::ControlFlow::<()>::Continue(())
        });
        before.reverse();
        let sides = if widget.role.is_toggle() { [after, before] } else { [before, after] };
        texts.extend(sides.into_iter().flat_map(|side| side.into_iter().take(TEXTS_TRIED / 2)));
        if texts.len() >= TEXTS_TRIED {
            break;
        }
    }
    texts
}
