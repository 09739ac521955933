use leet_model::{Action, Answer, Expectation, Property, Quoted, Step, Target, Value};

use crate::{App, Item};

/// One line of a script, with no line ending.
pub fn print_item(item: &Item) -> String {
    match item {
        Item::App(App { kind, start, given_name }) => {
            let name = given_name.as_ref().map(|name| format!(" as {}", Quoted(name)));
            format!("app {kind} {}{}", Quoted(start), name.unwrap_or_default())
        }
        Item::Screen(screen) => format!("screen {}x{}", screen.width, screen.height),
        Item::Env(name, value) => format!("env {} {}", Quoted(name), print_value(value)),
        Item::Home(folder) => format!("home {}", Quoted(folder)),
        Item::Viewport(viewport) => format!("viewport {}x{}", viewport.width, viewport.height),
        Item::Locale(locale) => format!("locale {}", Quoted(locale)),
        Item::TimeZone(zone) => format!("timezone {}", Quoted(zone)),
        Item::Step(step) => print_step(step),
    }
}

pub fn print_step(step: &Step) -> String {
    match step {
        Step::Do(action) => print_action(action),
        Step::Maybe(action) => format!("maybe {}", print_action(action)),
        Step::Answer(Answer { message, accepts, text }) => {
            let text = text.as_ref().map(|text| format!(" with {}", print_value(text)));
            let verb = if *accepts { "accept" } else { "dismiss" };
            format!("{verb} {message}{}", text.unwrap_or_default())
        }
        Step::Expect(expectation) => format!("expect {}", print_expectation(expectation)),
        Step::Note(note) => format!("note {}", Quoted(note)),
    }
}

fn print_action(action: &Action) -> String {
    let mut words = vec![action.verb().to_owned()];
    if let Action::Press(chord) = action {
        words.push(Quoted(&chord.to_string()).to_string());
    }
    words.extend(action.target().map(Target::to_string));
    let values: Vec<_> = action.values().iter().map(print_value).collect();
    words.extend((!values.is_empty()).then(|| values.join(", ")));
    words.join(" ")
}

fn print_value(value: &Value) -> String {
    match value {
        Value::Text(text) => Quoted(text).to_string(),
        Value::Variable(name) => format!("${name}"),
    }
}

fn print_expectation(expectation: &Expectation) -> String {
    match expectation {
        Expectation::Present(target) => target.to_string(),
        Expectation::Absent(target) => format!("no {target}"),
        Expectation::Count(target, count) => format!("{target} count {count}"),
        Expectation::Has(target, Property::Text(text)) => format!("{target} text {text}"),
        Expectation::Has(target, Property::Value(value)) => format!("{target} value {value}"),
        Expectation::Has(target, Property::Is(state)) => format!("{target} {state}"),
        Expectation::Has(target, Property::IsNot(state)) => format!("{target} not {state}"),
        Expectation::Address(address) => format!("address {address}"),
        Expectation::Title(title) => format!("title {title}"),
    }
}
