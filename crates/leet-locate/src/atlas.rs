//! Tells an app's screens and controls apart, as a tester would count them.

use leet_model::{Atlas, Handle, Quoted, Role, Snapshot, States, Widget, attribute, shorten};
use rustc_hash::FxHashMap;
use url::Url;

use crate::{label, stable_address, without_generated};

const LONGEST_NAME: usize = 60;
/// In a row, a longer name is the row's data.
const LONGEST_SHARED_NAME: usize = 20;

/// Draws an atlas as a session goes on.
#[derive(Default)]
pub struct Mapper {
    pub atlas: Atlas,
    /// That of the last look.
    pub screen: String,
    /// The controls of the last look, with their names in the atlas.
    controls: FxHashMap<Handle, String>,
    touched: Vec<Handle>,
    /// The control that was last acted on, until the next look.
    used: Option<String>,
}

/// An address less its query, and less a fragment that is no route.
pub fn page_of(address: &Url) -> String {
    let route = address.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
    let route = route.and_then(|route| route.split('?').next()).filter(|route| route.len() > 1);
    let path = address.path();
    let path =
        if address.scheme() == "file" { path.rsplit('/').next().unwrap_or(path) } else { path };
    stable_address(&[path].into_iter().chain(route).collect::<Vec<_>>().join("#"))
}

/// The dialog that has the tester's attention, if any.
fn open_dialog(snapshot: &Snapshot) -> Option<Widget<'_>> {
    let dialogs =
        [Role::Dialog, Role::AlertDialog].into_iter().flat_map(|role| snapshot.with_role(role));
    let is_open = |dialog: &Widget<'_>| {
        dialog.is(States::RENDERED)
            && !dialog.states.intersects(States::INERT | States::BEHIND)
            && !dialog.is_unseen()
    };
    let mut open: Vec<_> = dialogs.filter(is_open).collect();
    snapshot.sort(&mut open);
    open.pop()
}

fn screen_of(snapshot: &Snapshot) -> String {
    let named = |widget: Widget<'_>| {
        let name = widget.given_name().map(|name| shorten(&without_generated(name), LONGEST_NAME));
        name.map_or(widget.role.to_string(), |name| format!("{} {}", widget.role, Quoted(&name)))
    };
    let address = snapshot.address().and_then(|address| Url::parse(address).ok());
    let base = address.as_ref().map(page_of).or_else(|| snapshot.windows().next().map(named));
    let dialog = open_dialog(snapshot).map(named).filter(|dialog| Some(dialog) != base.as_ref());
    base.into_iter().chain(dialog).collect::<Vec<_>>().join(" › ")
}

/// Where a link says that it leads.
pub fn destination(link: Widget<'_>) -> Option<Url> {
    let page = link.ancestors().find_map(|outer| outer.data().attribute(attribute::ADDRESS))?;
    Url::parse(page).ok()?.join(link.attribute(attribute::LINK)?).ok()
}

fn name_of(control: Widget<'_>) -> String {
    // What was typed into an editor is not its name.
    let is_named = control.given_name().is_some() || !control.is(States::EDITABLE);
    let label = if is_named { without_generated(&label(control)) } else { String::new() };
    let item = control
        .ancestors()
        .find(|outer| matches!(outer.role, Role::Row | Role::ListItem | Role::Article));
    let page = item.and(destination(control)).map(|address| page_of(&address));
    let here = || {
        control.snapshot().address().and_then(|address| Some(page_of(&Url::parse(address).ok()?)))
    };
    if let Some(page) = page.filter(|page| page.contains('*') && Some(page) != here().as_ref()) {
        return format!("link to {page}");
    }
    let is_data = item.is_some_and(|item| {
        let is_echo = || control.role.is_field() && item.text().contains(&label);
        control.role != Role::Link && (label.len() > LONGEST_SHARED_NAME || is_echo())
    });
    if !label.is_empty() && !is_data {
        return format!("{} {}", control.role, Quoted(&shorten(&label, LONGEST_NAME)));
    }
    let marks = [attribute::FIELD, attribute::PLACEHOLDER, attribute::TOOLTIP]
        .map(|key| control.attribute(key));
    let class = control.attribute(attribute::CLASS).and_then(|classes| classes.split(' ').next());
    let mark = marks.into_iter().flatten().chain(control.id.as_deref()).chain(class).next();
    let mark = mark.map(|mark| format!(" ({})", shorten(&without_generated(mark), LONGEST_NAME)));
    let place = item.map(|item| format!(" in each {}", item.role));
    format!("{}{}{}", control.role, mark.unwrap_or_default(), place.unwrap_or_default())
}

/// Whether a person could use it now.
fn is_usable(widget: Widget<'_>) -> bool {
    let is_part = || widget.ancestors().any(|outer| outer.can(leet_model::Patterns::SELECTION));
    widget.is_control()
        && widget.is(States::RENDERED | States::ENABLED)
        && !widget.states.intersects(States::INERT | States::BEHIND | States::OFFSCREEN)
        && (widget.role != Role::Option || !is_part())
}

impl Mapper {
    /// Goes on with the same atlas in another copy of the app.
    pub fn restart(&mut self) {
        *self = Self { atlas: std::mem::take(&mut self.atlas), ..Self::default() };
    }

    /// These have been added, changed or removed.
    pub fn touch(&mut self, widgets: &[Handle]) {
        self.touched.extend(widgets);
    }

    /// An action is about to reach a widget, which may be a part of a control.
    pub fn act(&mut self, snapshot: &Snapshot, widget: Option<Handle>) {
        self.look(snapshot);
        let around =
            widget.and_then(|widget| snapshot.get(widget)).into_iter().flat_map(Widget::lineage);
        let mut meant = around.map(|outer| outer.labelled().unwrap_or(outer));
        self.used = meant.find_map(|control| self.controls.get(&control.handle)).cloned();
        if let Some(name) = &self.used {
            self.atlas.screen(&self.screen).controls.entry(name.clone()).or_default().uses += 1;
        }
    }

    /// Costs what has changed, unless the screen is another.
    pub fn look(&mut self, snapshot: &Snapshot) {
        if self.touched.is_empty() {
            return;
        }
        let (screen, mut touched) = (screen_of(snapshot), std::mem::take(&mut self.touched));
        if screen != self.screen {
            let used = self
                .used
                .take()
                .and_then(|used| self.atlas.0.get_mut(&self.screen)?.controls.get_mut(&used));
            used.into_iter().for_each(|control| control.leads_to = Some(screen.clone()));
            touched = snapshot
                .unordered()
                .filter(|widget| widget.is_control())
                .map(|widget| widget.handle)
                .collect();
            self.controls.clear();
            self.screen = screen;
        }
        if snapshot.is_empty() {
            return;
        }
        touched.sort_unstable();
        touched.dedup();
        let (dialog, known) =
            (open_dialog(snapshot), &mut self.atlas.screen(&self.screen).controls);
        let origin =
            snapshot.address().and_then(|address| Some(Url::parse(address).ok()?.origin()));
        // A list that a dialog opens is often put outside of it.
        let is_here = |control: &Widget<'_>| {
            is_usable(*control)
                && dialog.is_none_or(|dialog| {
                    control.is_within(dialog)
                        || matches!(control.role, Role::Option | Role::MenuItem)
                })
        };
        for handle in touched {
            let Some(control) = snapshot.get(handle).filter(is_here) else {
                self.controls.remove(&handle);
                continue;
            };
            let name = name_of(control);
            let entry = known.entry(name.clone()).or_default();
            if entry.uses == 0 && entry.leads_to.is_none() {
                let own = destination(control)
                    .filter(|to| to.scheme() == "file" || Some(to.origin()) == origin);
                entry.leads_to = own.as_ref().map(page_of).filter(|page| *page != self.screen);
            }
            self.controls.insert(handle, name);
        }
    }

    /// The controls that can be used now, in reading order, with their names in the atlas.
    pub fn controls<'s>(&self, snapshot: &'s Snapshot) -> Vec<(Widget<'s>, &str)> {
        let mut widgets: Vec<_> =
            self.controls.keys().filter_map(|handle| snapshot.get(*handle)).collect();
        snapshot.sort(&mut widgets);
        widgets.into_iter().map(|widget| (widget, self.controls[&widget.handle].as_str())).collect()
    }
}
