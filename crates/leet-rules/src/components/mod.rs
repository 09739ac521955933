//! Things that a rule operates as one, however a page makes them: dates, choices and forms.

mod choice;
mod date;
mod form;

use leet_model::{Action, Patterns, States, Target, Widget};

pub use self::date::Date;
pub(crate) use self::date::DateEntry;
pub(crate) use self::form::{fill_required, submit};
pub use self::form::{form_around, sample_text};
use crate::{App, Query, Stop, Store, Test};

/// The one match that is meant, of matches in reading order. Of those that hold each other, that is
/// the innermost. Of several matches of a query with `like`, it is the one that is most like that, then the one nearest
/// to the widget last acted on. `None` if the query leaves a tie that no heuristic can break.
pub fn best_match<'a>(
    query: &Query,
    matches: &[Widget<'a>],
    last: Option<Widget<'a>>,
) -> Option<Widget<'a>> {
    // A row or paragraph that holds only a button has that button's name too.
    if let Some(last) =
        matches.last().filter(|last| matches.iter().all(|outer| last.is_within(*outer)))
    {
        return Some(*last);
    }
    let kind = query
        .tests()
        .iter()
        .find_map(|test| if let Test::Like(kind) = test { Some(kind) } else { None })?;
    let distance = |widget: Widget<'a>| {
        last.and_then(|last| last.lineage().position(|outer| widget.is_within(outer)))
    };
    matches.iter().copied().min_by_key(|widget| {
        (widget.is(States::INERT), std::cmp::Reverse(kind.score(*widget)), distance(*widget))
    })
}

/// Gives a widget a value in whatever way it takes one. Returns false if it will not take this one.
pub fn set_value(
    app: &mut dyn App,
    target: &Target,
    value: &str,
    store: &Store,
) -> Result<bool, Stop> {
    let widget = app.get(target)?;
    if let (Some(date), Some(entry)) = (Date::parse(value), DateEntry::at(widget, store)) {
        return entry.enter(app, date, 0, store);
    }
    if widget.can(Patterns::TOGGLE) {
        let action = if value == "false" { Action::Uncheck } else { Action::Check };
        return app.act(action(target.clone())).map(|()| true);
    }
    if widget.can(Patterns::RANGE_VALUE) {
        return app.act(Action::Set(target.clone(), leet_model::Value::text(value))).map(|()| true);
    }
    choice::choose(app, target, value, &|label| label == value)
}
