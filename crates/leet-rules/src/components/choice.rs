//! Gives one field one value, be it typed, picked from a list of any make, or stepped to.

use leet_model::{Action, NamedKey, Patterns, Role, States, Target, Value, Widget};

use crate::probe::describe;
use crate::{App, Stop};

/// Enough to step through a century and more.
const MOST_STEPS: usize = 150;

/// The labels of the options that a list holds, shown or not.
pub fn labels(list: Widget<'_>) -> Vec<String> {
    list.subtree()
        .filter(|inner| inner.role == Role::Option && inner.is(States::ENABLED))
        .map(leet_locate::option_label)
        .collect()
}

/// `typed` is the value as text, and `is_wanted` knows it by any label. Returns whether it is on offer.
pub fn choose(
    app: &mut dyn App,
    target: &Target,
    typed: &str,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<bool, Stop> {
    let field = app.get(target)?;
    if field.can(Patterns::SELECTION) {
        let Some(label) = labels(field).into_iter().find(|label| is_wanted(label)) else {
            return Ok(false);
        };
        app.act(Action::Select(target.clone(), vec![Value::Text(label)]))?;
        return Ok(true);
    }
    if field.is(States::EDITABLE) && !field.is(States::READONLY) {
        return app.type_text(target, typed).map(|()| true);
    }
    if matches!(field.role, Role::SpinButton | Role::Slider) {
        return step_to(app, target, typed, is_wanted);
    }
    let (before, handle) = (app.ui().clone(), field.handle);
    if field.role != Role::Listbox {
        app.act(Action::click(target.clone()))?;
    }
    let is_offered = |option: &Widget<'_>| {
        let is_new = before.get(option.handle).is_none_or(|was| !was.is(States::RENDERED));
        let is_own =
            option.role == Role::Option && option.ancestors().any(|outer| outer.handle == handle);
        option.is(States::RENDERED | States::ENABLED)
            && (is_new || is_own)
            && option.text_within(40).is_some_and(|text| is_wanted(&text))
    };
    match app
        .ui()
        .widgets()
        .filter(is_offered)
        .min_by_key(|option| (!option.role.is_control(), option.children.len()))
        .map(describe)
    {
        Some(option) => app.act(Action::click(option)).map(|()| true),
        None => app.press(NamedKey::Escape).map(|()| false),
    }
}

fn step_to(
    app: &mut dyn App,
    target: &Target,
    typed: &str,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<bool, Stop> {
    app.act(Action::click(target.clone()))?;
    let read = |app: &dyn App| {
        app.get(target).map(|field| field.value.clone().unwrap_or_else(|| field.text()))
    };
    let (mut seen, mut turned) = (Vec::new(), false);
    let mut key = NamedKey::ArrowUp;
    for _ in 0..MOST_STEPS {
        let value = read(app)?;
        if is_wanted(&value) {
            return Ok(true);
        }
        let numbers = value.trim().parse::<i64>().ok().zip(typed.parse::<i64>().ok());
        if seen.contains(&value) {
            // It has reached an end, or come round. A named value may lie the other way.
            if numbers.is_some() || std::mem::replace(&mut turned, true) {
                break;
            }
            (key, seen) = (NamedKey::ArrowDown, Vec::new());
        }
        if let Some((now, wanted)) = numbers {
            key = if now < wanted { NamedKey::ArrowUp } else { NamedKey::ArrowDown };
        }
        seen.push(value);
        app.press(key)?;
    }
    Ok(false)
}
