use leet_model::{
    Action, Answer, Destination, Expectation, Manner, Offset, Property, Quoted, Remember, Step,
    Target, Value,
};

use crate::{App, Item};

/// One line of a script, with no line ending.
pub fn print_item(item: &Item) -> String {
    match item {
        Item::App(App { kind, start, given_name }) => {
            let name = given_name.as_ref().map(|name| format!(" as {}", Quoted(name)));
            format!("app {kind} {}{}", Quoted(start), name.unwrap_or_default())
        }
        Item::Format(version) => format!("format {version}"),
        Item::Tags(tags) => format!("tags{}", listed(tags.iter().cloned())),
        Item::Screen(screen) => format!("screen {}x{}", screen.width, screen.height),
        Item::Env(name, value) => format!("env {} {}", Quoted(name), print_value(value)),
        Item::Home(folder) => format!("home {}", Quoted(folder)),
        Item::Viewport(viewport) => format!("viewport {}x{}", viewport.width, viewport.height),
        Item::Locale(locale) => format!("locale {}", Quoted(locale)),
        Item::TimeZone(zone) => format!("timezone {}", Quoted(zone)),
        Item::Device(device) => format!("device {}", Quoted(device.name)),
        Item::Header(name, value) => format!("header {} {}", Quoted(name), print_value(value)),
        Item::Authenticate(name, password) => {
            format!("authenticate {} {}", print_value(name), print_value(password))
        }
        Item::Login(name) => format!("login {}", Quoted(name)),
        Item::Use(file) => format!("use {}", Quoted(file)),
        Item::Procedure(name, parameters) => {
            format!("procedure {name}{}", listed(parameters.iter().map(|name| format!("${name}"))))
        }
        Item::Body(step) => format!("  {}", print_step(step)),
        Item::End => "end".to_owned(),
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
        Step::Remember(Remember { target, reading, part, name }) => {
            format!(
                "remember {target} {reading}{} as ${name}",
                listed(part.iter().map(ToString::to_string))
            )
        }
        Step::SaveLogin(name) => format!("save-login {}", Quoted(name)),
        Step::Call(name, values) => {
            format!("call {name}{}", listed(values.iter().map(print_value)))
        }
        Step::Todo(what) => format!("todo {}", Quoted(what)),
        Step::Note(note) => format!("note {}", Quoted(note)),
    }
}

fn print_action(action: &Action) -> String {
    let mut words = vec![action.verb().to_owned()];
    if let Action::Press(chord) = action {
        words.push(Quoted(&chord.to_string()).to_string());
    }
    words.extend(action.target().map(Target::to_string));
    let mut line = words.join(" ") + &listed(action.values().iter().map(print_value));
    let point = |at: Option<Offset>| at.map(|at| format!(" at {at}")).unwrap_or_default();
    let Manner { at, held } = action.manner();
    line += &point(at);
    match action {
        Action::Drag(_, Destination::On(target, at), _) => {
            line += &format!(" to {target}{}", point(*at))
        }
        Action::Drag(_, Destination::Beside(side, target), _) => {
            line += &format!(" {side} {target}")
        }
        Action::Drag(_, Destination::By(distance), _) => line += &format!(" by {distance}"),
        _ => {}
    }
    if held.is_empty() { line } else { format!("{line} holding \"{held}\"") }
}

/// After a space, unless there are none.
fn listed(parts: impl Iterator<Item = String>) -> String {
    parts.map(|part| format!(" {part}")).collect::<Vec<_>>().join(",")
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
        Expectation::Appeared(target) => format!("{target} appeared"),
        Expectation::Has(target, Property::Reads(what, text)) => format!("{target} {what} {text}"),
        Expectation::Has(target, Property::Is(state)) => format!("{target} {state}"),
        Expectation::Has(target, Property::IsNot(state)) => format!("{target} not {state}"),
        Expectation::Address(address) => format!("address {address}"),
        Expectation::Clipboard(text) => format!("clipboard {text}"),
        Expectation::Download(name, None) => format!("download {name}"),
        Expectation::Download(name, Some(text)) => format!("download {name} text {text}"),
        Expectation::Title(title) => format!("title {title}"),
    }
}
