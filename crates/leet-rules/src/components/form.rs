//! Fills in and submits the form around a field, and tells whether the app took it.

use std::collections::BTreeSet;

use leet_model::{
    Action, Event, NamedKey, Patterns, Role, Snapshot, States, Target, Value, Widget, attribute,
};

use super::choice::labels;
use crate::probe::describe;
use crate::{App, Stop, Store};

/// How alike, from 0 to 1, the new words of two answers must be for them to be the same answer.
const SAME_ANSWER: f64 = 0.7;

fn is_live(widget: &Widget<'_>) -> bool {
    widget.is(States::RENDERED) && !widget.is(States::INERT)
}

/// The form that a field is in or, with none, its smallest container with something to submit it.
pub fn form_around<'a>(field: Widget<'a>, store: &Store) -> Widget<'a> {
    let is_form = |outer: &Widget<'_>| {
        outer.attribute(attribute::TAG) == Some("form") || outer.role == Role::Form
    };
    let submits = |outer: &Widget<'_>| {
        outer.subtree().any(|inner| is_live(&inner) && store.score("submit", inner) > 0)
    };
    let has_button = |outer: &Widget<'a>| submit_button(*outer, field, store).is_some();
    let near = || field.ancestors().take(5);
    field
        .ancestors()
        .find(is_form)
        .or_else(|| near().find(submits))
        .or_else(|| near().find(has_button))
        .unwrap_or(field)
}

/// The control most like a submit button or, where none is, the only other that follows the field.
fn submit_button<'a>(form: Widget<'a>, field: Widget<'a>, store: &Store) -> Option<Widget<'a>> {
    let buttons = form.subtree().skip_while(|inner| *inner != field).filter(|inner| {
        is_live(inner)
            && !inner.is_unseen()
            && inner.can(Patterns::INVOKE)
            && !inner.can(Patterns::EXPAND_COLLAPSE)
            && !inner.lineage().any(|outer| outer.role.is_field())
    });
    let buttons: Vec<_> = buttons
        .filter(|button| store.score("cancel", *button) + store.score("consent", *button) == 0)
        .collect();
    let best = buttons.iter().rev().max_by_key(|button| store.score("submit", **button))?;
    (buttons.len() == 1 || store.score("submit", *best) > 0).then_some(*best)
}

/// Something that a field of this kind accepts.
pub fn sample_text(field: Widget<'_>, store: &Store) -> &'static str {
    match field.attribute(attribute::TYPE) {
        Some("date") => "1990-02-28",
        Some("time") => "12:00",
        Some("url") => "https://example.test",
        Some("tel") => "0123456789",
        _ if field.role == Role::SpinButton => "1",
        _ if store.score("email", field) > 0 => "probe@example.test",
        _ if store.score("whole-date", field) > 0 => "1990-02-28",
        _ => "Probe",
    }
}

/// Clears a consent banner away, then fills in what the field's form requires, but for `spared`.
pub fn fill_required(app: &mut dyn App, spared: &[Target], store: &Store) -> Result<(), Stop> {
    let is_banner = |button: &Widget<'_>| {
        let about_cookies = || {
            button.ancestors().take(2).any(|outer| {
                outer.text_within(400).is_some_and(|text| store.is_in("consent", &text))
                    && !outer.subtree().any(|inner| inner.role.is_field())
            })
        };
        is_live(button)
            && button.role == Role::Button
            && (store.score("consent", *button) > 0 || about_cookies())
    };
    let banner = app.ui().widgets().find(is_banner).map(describe);
    if let Some(banner) = banner {
        app.act(Action::click(banner))?;
    }
    let spared: Vec<_> = spared.iter().map(|target| app.get(target)).collect::<Result<_, _>>()?;
    let fields = form_around(spared[0], store)
        .subtree()
        .filter(|field| is_live(field) && field.is(States::ENABLED) && !spared.contains(field));
    let fill = |field: Widget<'_>| {
        let required = field.is(States::REQUIRED);
        if field.can(Patterns::TOGGLE) {
            let wanted = required && field.is(States::INVALID) || store.score("agree", field) > 0;
            (wanted && !field.is(States::CHECKED)).then(|| Action::Check(describe(field)))
        } else if field.can(Patterns::SELECTION) {
            let options = labels(field);
            let is_unset = field.is(States::INVALID)
                || field.value.as_ref() == options.first()
                    && options.len() > 1
                    && field.value.as_deref().is_some_and(is_prompt);
            options
                .into_iter()
                .find(|option| Some(option) != field.value.as_ref() && !is_prompt(option))
                .filter(|_| is_unset)
                .map(|option| Action::Select(describe(field), vec![Value::Text(option)]))
        } else {
            let is_empty =
                required && field.is(States::EDITABLE) && field.value.as_deref() == Some("");
            is_empty.then(|| {
                Action::Type(describe(field), Value::Text(sample_text(field, store).to_owned()))
            })
        }
    };
    let actions: Vec<_> = fields.filter_map(fill).collect();
    actions.into_iter().try_for_each(|action| app.act(action))
}

/// An option such as `---` or `Choose…`, which stands for no choice.
fn is_prompt(option: &str) -> bool {
    !option.contains(char::is_alphanumeric)
        || option.starts_with(['-', '–', '—'])
        || option.ends_with('…')
        || option.ends_with("...")
}

/// How the app answered a submitted form.
pub struct Submission {
    /// Whether the form is no longer there.
    left: bool,
    path: String,
    new_words: BTreeSet<String>,
    wrote: bool,
    complained: bool,
}

/// Submits the form around a field. `start` is the app before anything was entered.
pub fn submit(
    app: &mut dyn App,
    field: &Target,
    start: &Snapshot,
    store: &Store,
) -> Result<Submission, Stop> {
    let handle = leet_locate::Finder::new(start).one(field).ok().map(|widget| widget.handle);
    let find = |ui: &Snapshot| {
        let same = handle
            .and_then(|handle| ui.get(handle))
            .or_else(|| leet_locate::Finder::new(ui).one(field).ok());
        same.filter(is_live).map(|widget| widget.handle)
    };
    let entered = app.ui().clone();
    // A form may submit itself once it is complete.
    if let Some(widget) = find(&entered).and_then(|handle| entered.get(handle)) {
        match submit_button(form_around(widget, store), widget, store) {
            Some(button) if !button.is(States::ENABLED) => {}
            Some(button) => app.act(Action::click(describe(button)))?,
            None => app.press(NamedKey::Enter)?,
        }
    }
    let ui = app.ui();
    let known: BTreeSet<_> = texts(start).map(|(_, text)| text).collect();
    // What the fields themselves show is what was entered, and no answer.
    let is_answer = |(holder, text): &(Widget<'_>, &str)| {
        !known.contains(text)
            && !holder
                .lineage()
                .any(|outer| outer.role.is_field() || outer.can(Patterns::EXPAND_COLLAPSE))
    };
    let new: Vec<_> = texts(ui).filter(is_answer).collect();
    let words =
        new.iter().flat_map(|(_, text)| text.split(|character: char| !character.is_alphabetic()));
    let field_now = find(ui).and_then(|handle| ui.get(handle));
    let is_write = |event: &Event| matches!(event, Event::Request(request) if request.is_write() && request.succeeded());
    let wrote = ui.events.iter().any(is_write);
    let is_marked = |field: Widget<'_>| {
        field.is(States::INVALID)
            && !(field.is(States::REQUIRED) && field.value.as_deref() == Some(""))
    };
    Ok(Submission {
        left: field_now.is_none(),
        path: leet_locate::without_generated(leet_model::without_query(
            ui.address().unwrap_or_default(),
        )),
        new_words: words
            .filter(|word| word.len() > 2 && store.month(word).is_none())
            .map(str::to_lowercase)
            .collect(),
        wrote,
        complained: field_now.is_some_and(|field| {
            is_marked(field) || new.iter().any(|(_, text)| store.is_in("denial", text))
        }) || new.iter().any(|(holder, _)| {
            holder.lineage().take(2).any(|outer| store.score("error", outer) > 0)
        }),
    })
}

fn texts(ui: &Snapshot) -> impl Iterator<Item = (Widget<'_>, &str)> {
    let rendered = ui.unordered().filter(|widget| widget.is(States::RENDERED));
    rendered
        .flat_map(|holder| holder.data().runs.iter().map(move |run| (holder, run.1.trim())))
        .filter(|(_, text)| !text.is_empty())
}

impl Submission {
    /// Leaves out a word that was entered, and that the answer may repeat.
    pub fn less(mut self, word: &str) -> Self {
        self.new_words.remove(&word.to_lowercase());
        self
    }

    /// Whether the app did something, and did not complain.
    pub fn looks_accepted(&self) -> bool {
        !self.complained && (self.left || self.wrote || !self.new_words.is_empty())
    }

    /// Whether the app answered as it did to another submission.
    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.new_words.intersection(&other.new_words).count();
        let most = self.new_words.len().max(other.new_words.len());
        let says_the_same = most == 0 || shared as f64 >= most as f64 * SAME_ANSWER;
        (self.left, &self.path, self.wrote, self.complained)
            == (other.left, &other.path, other.wrote, other.complained)
            && says_the_same
    }
}
