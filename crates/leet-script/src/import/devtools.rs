//! The JSON of the Recorder in Chrome's DevTools.

use std::collections::BTreeMap;

use leet_model::{
    Action, Chord, Expectation, Key, Manner, Modifiers, Offset, Property, Reading, Role, StateWord,
    Target, TextPattern, Value, attribute,
};
use serde::Deserialize;
use serde_json::Value as Json;

use super::draft::{Carried, Draft, Imported, css_text, element, frame};

/// A shorter press is a click.
const SHORTEST_HOLD: f64 = 500.0;

#[derive(Deserialize)]
pub struct Flow {
    #[serde(default)]
    title: String,
    steps: Vec<Command>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Command {
    r#type: String,
    selectors: Vec<Selector>,
    /// `main`, or another page's address.
    target: Option<String>,
    frame: Vec<usize>,
    asserted_events: Vec<Asserted>,
    url: String,
    value: String,
    key: String,
    button: Option<String>,
    device_type: Option<String>,
    duration: f64,
    offset_x: Option<f64>,
    offset_y: Option<f64>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    is_mobile: bool,
    has_touch: bool,
    operator: Option<String>,
    count: Option<usize>,
    visible: Option<bool>,
    attributes: BTreeMap<String, String>,
    properties: BTreeMap<String, Json>,
    expression: String,
    name: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a selector is a text, or a list of texts")]
enum Selector {
    One(String),
    Chain(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asserted {
    r#type: String,
    url: String,
    title: String,
}

#[derive(Default)]
struct Converter {
    draft: Draft,
    held: Modifiers,
    /// The address of the page in front, unless that is the first.
    front: Option<String>,
    /// The last known address of the first.
    main: String,
}

pub fn convert(flow: &Flow) -> Imported {
    let mut converter = Converter::default();
    for (command, number) in flow.steps.iter().zip(1..) {
        let carried = converter.turn_to(command).and_then(|()| converter.carry(command));
        let carried = carried.and_then(|()| converter.assert_events(command));
        let shown = format!("{}{}", command.expression, command.name);
        converter.draft.conclude(&format!("step {number} ({})", command.r#type), &shown, carried);
    }
    converter.draft.finish(&flow.title).0
}

impl Command {
    fn scope(&self) -> Option<Target> {
        self.frame.iter().fold(None, |outer, index| Some(frame(*index, outer)))
    }

    fn element(&self) -> Result<Target, String> {
        let selectors = self.selectors.iter().map(|selector| match selector {
            Selector::One(selector) => selector.clone(),
            Selector::Chain(parts) => parts.join(" >>>> "),
        });
        let target =
            element(selectors.filter(|selector| !selector.is_empty())).within(self.scope());
        Some(target).filter(Target::is_element).ok_or("has no selector".to_owned())
    }
}

impl Converter {
    /// A new tab is in front by itself.
    fn turn_to(&mut self, command: &Command) -> Carried {
        let wanted = command.target.clone().filter(|target| target != "main");
        if wanted == self.front || command.target.is_none() && self.front.is_none() {
            return Ok(());
        }
        self.front.clone_from(&wanted);
        let address = self.draft.address(wanted.as_ref().unwrap_or(&self.main));
        let attribute = Some((attribute::ADDRESS.to_owned(), address));
        self.draft.act(Action::Raise(Target { attribute, ..Target::role(Role::Document) }))
    }

    fn carry(&mut self, command: &Command) -> Carried {
        let at = command
            .offset_x
            .zip(command.offset_y)
            .map(|(x, y)| Offset { x: x.round() as i32, y: y.round() as i32 });
        let manner = Manner { at, held: self.held };
        let action = match command.r#type.as_str() {
            "setViewport" if command.is_mobile || command.has_touch => {
                return Err("poses as a phone or tablet; choose one with `device`".to_owned());
            }
            "setViewport" => return self.draft.resize(command.width as u32, command.height as u32),
            "navigate" if command.url.is_empty() || !command.frame.is_empty() => {
                return Err("opens no page".to_owned());
            }
            "navigate" => {
                self.note_address(&command.url);
                Action::Open(Value::Text(self.draft.address(&command.url)))
            }
            "click" => {
                match (command.button.as_deref(), command.device_type.as_deref() == Some("touch")) {
                    (None | Some("primary"), true) if command.duration >= SHORTEST_HOLD => {
                        Action::LongPress(command.element()?, manner)
                    }
                    (None | Some("primary"), true) => Action::Tap(command.element()?, manner),
                    (None | Some("primary"), _) if command.duration >= SHORTEST_HOLD => {
                        Action::Hold(
                            command.element()?,
                            Value::text(command.duration.round() / 1e3),
                            manner,
                        )
                    }
                    (None | Some("primary"), _) => Action::Click(command.element()?, manner),
                    (Some("secondary"), _) => Action::RightClick(command.element()?, manner),
                    (Some("auxiliary"), _) => Action::MiddleClick(command.element()?, manner),
                    (Some("back"), _) => Action::Back,
                    (Some("forward"), _) => Action::Forward,
                    _ => return Err("uses an unknown button".to_owned()),
                }
            }
            "doubleClick" => Action::DoubleClick(command.element()?, manner),
            "hover" => Action::Hover(command.element()?, manner),
            "change" => {
                let target = command.element()?;
                let value =
                    self.draft.typed(&command.value, target.selectors.iter().map(String::as_str));
                Action::Set(target, value)
            }
            "keyDown" | "keyUp" => return self.key(&command.key, command.r#type == "keyDown"),
            "scroll" => {
                let page = Target::role(Role::Document).within(command.scope());
                Action::Scroll(
                    command.element().unwrap_or(page),
                    Value::Text(format!("{},{}", command.x.round(), command.y.round())),
                )
            }
            "close" if self.front.take().is_none() => {
                return self.draft.comment("The page is closed.");
            }
            "close" => Action::Close(Target::role(Role::Document)),
            "waitForElement" => return self.wait_for(command),
            "waitForExpression" => {
                return Err("runs JavaScript; say it with `expect`, or in a rule".to_owned());
            }
            _ => return Err("has no counterpart".to_owned()),
        };
        self.draft.act(action)
    }

    fn note_address(&mut self, address: &str) {
        address.clone_into(self.front.as_mut().unwrap_or(&mut self.main));
    }

    /// A key is pressed as it goes down. A modifier is held for the steps until it comes up.
    fn key(&mut self, name: &str, is_down: bool) -> Carried {
        let name = ["Left", "Right"]
            .iter()
            .find_map(|side| {
                name.strip_suffix(side).filter(|rest| rest.parse::<Modifiers>().is_ok())
            })
            .unwrap_or(name);
        if let Ok(modifier) = name.parse::<Modifiers>() {
            self.held.set(modifier, is_down);
            return Ok(());
        }
        if !is_down {
            return Ok(());
        }
        let code =
            ["Key", "Digit"].iter().find_map(|kind| name.strip_prefix(kind)).map(str::to_lowercase);
        let key: Key = code
            .as_deref()
            .unwrap_or(name)
            .parse()
            .map_err(|error| format!("fails, since {error}"))?;
        let is_in_secret = matches!(self.draft.last_action(), Some(action) if action.values().iter().any(|value| matches!(value, Value::Variable(_))) || action.target().is_some_and(|field| field.selectors.iter().any(|each| leet_model::is_secret_name(each))));
        if is_in_secret
            && matches!(key, Key::Character(_))
            && (self.held - Modifiers::SHIFT).is_empty()
        {
            return Err("types a character of a password; use `type` with a variable".to_owned());
        }
        self.draft.act(Action::Press(Chord { modifiers: self.held, key }))
    }

    fn wait_for(&mut self, command: &Command) -> Carried {
        let (target, count) = (command.element()?, command.count.unwrap_or(1));
        let nth = |position| Target {
            position: Some(position).filter(|position| *position > 1),
            ..target.clone()
        };
        // `visible: false` turns the whole condition round.
        let wanted = (command.operator.as_deref().unwrap_or(">="), command.visible.unwrap_or(true));
        if command.attributes.is_empty() && command.properties.is_empty() {
            return self.draft.expect(match wanted {
                (">=", true) if count == 0 => return Ok(()),
                (">=", true) => Expectation::Present(nth(count)),
                (">=", false) if count > 0 => Expectation::Absent(nth(count)),
                ("<=", true) => Expectation::Absent(nth(count.saturating_add(1))),
                ("<=", false) => Expectation::Present(nth(count.saturating_add(1))),
                ("==", true) => Expectation::Count(target, count),
                _ => return Err("counts in a way that `expect` cannot".to_owned()),
            });
        }
        if count != 1 || !matches!(wanted, (">=" | "==", true)) {
            return Err("checks several elements at once".to_owned());
        }
        self.draft.expect(Expectation::Count(target.clone(), 1))?;
        for (name, value) in &command.attributes {
            let has_it = |selector: &String| match selector.split_once('/').map(|(kind, _)| kind) {
                Some("aria" | "text" | "xpath") => None,
                _ => (!selector.contains([',', '/']) || selector.starts_with("pierce/"))
                    .then(|| format!("{selector}[{name}={}]", css_text(value))),
            };
            let selectors = Vec::from_iter(target.selectors.iter().filter_map(has_it));
            if selectors.is_empty() {
                return Err(format!("checks the attribute `{name}`, and has no CSS selector"));
            }
            self.draft.expect(Expectation::Present(Target { selectors, ..target.clone() }))?;
        }
        for (name, value) in &command.properties {
            let property = match (name.as_str(), value) {
                ("value", Json::String(text))
                    if matches!(
                        self.draft.typed(text, target.selectors.iter().map(String::as_str)),
                        Value::Variable(_)
                    ) =>
                {
                    return Err("reads a password, which LEET never does".to_owned());
                }
                ("value", Json::String(text)) => {
                    Property::Reads(Reading::Value, TextPattern::whole(text))
                }
                ("innerText" | "textContent", Json::String(text)) => {
                    Property::Reads(Reading::Text, TextPattern::whole(text))
                }
                ("checked", Json::Bool(is)) => {
                    Property::Is(if *is { StateWord::Checked } else { StateWord::Unchecked })
                }
                ("disabled", Json::Bool(is)) => {
                    Property::Is(if *is { StateWord::Disabled } else { StateWord::Enabled })
                }
                _ => return Err(format!("checks the property `{name}`, which no widget has")),
            };
            self.draft.expect(Expectation::Has(target.clone(), property))?;
        }
        Ok(())
    }

    fn assert_events(&mut self, command: &Command) -> Carried {
        for Asserted { r#type, url, title } in &command.asserted_events {
            if r#type != "navigation" {
                return Err(format!("waits for an event `{type}`"));
            }
            // Those of a frame say nothing of the page.
            if !command.frame.is_empty() {
                return self.draft.comment(&format!("The frame goes to {url}."));
            }
            if !url.is_empty() && *url != command.url {
                self.note_address(url);
                let address = self.draft.address(url);
                self.draft.expect(Expectation::Address(TextPattern::whole(&address)))?;
            }
            if !title.is_empty() {
                self.draft.expect(Expectation::Title(TextPattern::whole(title)))?;
            }
        }
        Ok(())
    }
}
