//! The projects of Selenium IDE.

mod checks;
mod locator;

use std::collections::{BTreeMap, BTreeSet};

use leet_model::{
    Action, Answer, Chord, Destination, Key, Manner, Modifiers, NamedKey, Offset, Reading,
    Remember, Role, Step, Target, TextPattern, Value,
};
use serde::Deserialize;

use super::draft::{Carried, Draft, Imported, element, frame};

/// Tests that run each other could come to any number.
const MOST_COMMANDS: usize = 200_000;

#[derive(Deserialize)]
pub struct Project {
    #[serde(default)]
    url: String,
    tests: Vec<Test>,
    #[serde(default)]
    suites: Vec<Suite>,
}

#[derive(Deserialize)]
struct Test {
    #[serde(default)]
    id: String,
    #[serde(default)]
    name: String,
    commands: Vec<Command>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Suite {
    name: String,
    /// Its tests run in one browser, each from where the last has ended.
    persist_session: bool,
    tests: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Command {
    command: String,
    target: String,
    /// Other locators for the same element, each with the name of its kind.
    targets: Vec<Vec<String>>,
    value: String,
    comment: String,
    skip: bool,
    opens_window: bool,
    window_handle_name: String,
}

#[derive(Default)]
struct Converter<'a> {
    tests: &'a [Test],
    draft: Draft,
    /// By name: a constant, or the marker of what a step has remembered.
    variables: BTreeMap<String, String>,
    frame: Option<Target>,
    /// The open windows in the order of their opening, each by the variables that hold its handle.
    windows: Vec<BTreeSet<String>>,
    /// Commands go to the first, and the second is in front.
    current_and_front: (usize, usize),
    /// The element that the button is down on, and the points since.
    stroke: Option<(Target, Vec<Offset>)>,
    /// What the open dialog is known to say.
    dialog: Option<TextPattern>,
    running: Vec<&'a str>,
    count: usize,
}

pub fn convert(project: &Project) -> Vec<Imported> {
    let test = |id: &String| project.tests.iter().find(|test| test.id == *id);
    let joined =
        || project.suites.iter().filter(|suite| suite.persist_session && suite.tests.len() > 1);
    let alone =
        project.tests.iter().filter(|test| !joined().any(|suite| suite.tests.contains(&test.id)));
    let scripts = alone.map(|test| (&test.name, vec![test]));
    let scripts = scripts
        .chain(joined().map(|suite| (&suite.name, suite.tests.iter().filter_map(test).collect())));
    let mut secrets = BTreeMap::new();
    let convert = |(name, tests): (&String, Vec<&Test>)| {
        let draft = Draft::for_app(&project.url).knowing(std::mem::take(&mut secrets));
        let mut converter = Converter {
            tests: &project.tests,
            draft,
            windows: vec![BTreeSet::new()],
            ..Converter::default()
        };
        tests.into_iter().for_each(|test| converter.run(test));
        let script;
        (script, secrets) = converter.draft.finish(name);
        script
    };
    scripts.map(convert).collect()
}

fn point(text: &str) -> Option<Offset> {
    let number =
        |text: &str| Some(text.trim().parse::<f32>().ok()?.round().clamp(-1e6, 1e6) as i32);
    text.split_once(',').and_then(|(x, y)| Some(Offset { x: number(x)?, y: number(y)? }))
}

impl<'a> Converter<'a> {
    fn run(&mut self, test: &'a Test) {
        self.running.push(&test.name);
        for (index, command) in test.commands.iter().enumerate() {
            let name = command.command.as_str();
            if !command.comment.is_empty() {
                let _ = self.draft.comment(&command.comment);
            }
            if name.is_empty() || name.starts_with("//") || command.skip {
                let _ =
                    self.draft.comment(&format!("switched off: {}", name.trim_start_matches('/')));
                continue;
            }
            self.count += 1;
            let next = test.commands.get(index + 1).map_or("", |next| &next.command);
            let carried = self.filled(command).and_then(|command| self.carry(&command, next));
            if command.opens_window {
                self.current_and_front.1 = self.windows.len();
                self.windows.push([command.window_handle_name.clone()].into());
            }
            let is_typed = ["type", "sendKeys", "store", "editContent"].contains(&name);
            let shown = if is_typed {
                String::new()
            } else {
                format!("{} {}", command.target, command.value)
            };
            self.draft.conclude(
                &format!("command {} of \"{}\" ({name})", index + 1, test.name),
                shown.trim(),
                carried,
            );
        }
        self.running.pop();
    }

    /// With each `${name}` and `\n` replaced. Keys, window handles and JavaScript stay.
    fn filled(&self, command: &Command) -> Result<Command, String> {
        let is_code = ["Script", "Window"].iter().any(|part| command.command.contains(part))
            || ["if", "elseIf", "while", "repeatIf", "forEach"].contains(&&*command.command);
        let fill = |text: &str| {
            let mut pieces = text.split("${");
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.try_fold(first, |filled, piece| match piece.split_once('}') {
                Some((name, rest)) if !is_code && !name.starts_with("KEY_") => {
                    match self.variables.get(name) {
                        Some(value) => Ok(filled + value + rest),
                        None => Err(format!(
                            "needs ${{{name}}}, which no step that was carried over sets"
                        )),
                    }
                }
                _ => Ok(filled + "${" + piece),
            })
        };
        Ok(Command {
            target: fill(&command.target)?,
            value: fill(&command.value.replace(r"\n", "\n"))?,
            ..command.clone()
        })
    }

    fn element(&self, locator: &str) -> Result<Target, String> {
        let selector = locator::selector(locator).ok_or("has a locator of no known kind")?;
        Ok(element([selector]).within(self.frame.clone()))
    }

    fn typed(&mut self, command: &Command, text: &str) -> Value {
        let locators =
            command.targets.iter().filter_map(|pair| pair.first()).chain([&command.target]);
        self.draft.typed(text, locators.map(String::as_str))
    }

    fn carry(&mut self, command: &Command, next: &str) -> Carried {
        let Command { target, value, .. } = command;
        let name = command.command.as_str();
        if !["selectWindow", "storeWindowHandle", "store", "pause", "echo"].contains(&name) {
            self.bring_to_front()?;
        }
        let manner =
            Manner { at: point(value).filter(|_| name.ends_with("At")), ..Manner::default() };
        let action = match name {
            "open" => {
                self.frame = None;
                Action::Open(Value::Text(self.draft.address(target)))
            }
            "setWindowSize" => {
                let size = point(&target.replace('x', ",")).ok_or("has no size")?;
                return self.draft.resize(size.x.unsigned_abs(), size.y.unsigned_abs());
            }
            "click" | "clickAt" => Action::Click(self.element(target)?, manner),
            "doubleClick" | "doubleClickAt" => Action::DoubleClick(self.element(target)?, manner),
            "mouseOver" => Action::Hover(self.element(target)?, manner),
            "check" => Action::Check(self.element(target)?),
            "uncheck" => Action::Uncheck(self.element(target)?),
            "type" | "editContent" if !value.contains('<') || name == "type" => {
                Action::Set(self.element(target)?, self.typed(command, value))
            }
            "sendKeys" => return self.send_keys(command),
            "select" => match locator::label(value) {
                Some(label) => Action::Select(self.element(target)?, vec![Value::text(label)]),
                None => Action::Check(locator::option(value, self.element(target)?)),
            },
            "addSelection" => Action::Check(locator::option(value, self.element(target)?)),
            "removeSelection" => Action::Uncheck(locator::option(value, self.element(target)?)),
            "dragAndDropToObject" => Action::Drag(
                self.element(target)?,
                Destination::On(self.element(value)?, None),
                manner,
            ),
            "mouseDown" | "mouseDownAt" | "mouseMoveAt" | "mouseUp" | "mouseUpAt" => {
                return self.stroke(command, next);
            }
            "selectFrame" => return self.select_frame(target),
            "selectWindow" | "storeWindowHandle" | "close" => return self.window(name, target),
            "store" => {
                let text = self.draft.typed(target, [value.as_str()]).marked();
                self.variables.insert(value.clone(), text);
                return Ok(());
            }
            "storeText" | "storeValue" => return self.remember(command),
            "run" => return self.run_other(target),
            "echo" => return self.draft.add(Step::Note(target.clone())),
            "pause" | "setSpeed" | "debugger" => {
                return self
                    .draft
                    .comment(&format!("{name} {target}: each step waits for the app by itself"));
            }
            _ => return self.check(command),
        };
        self.draft.act(action)
    }

    fn run_other(&mut self, name: &str) -> Carried {
        let test = self
            .tests
            .iter()
            .find(|test| test.name == name)
            .ok_or("names no test of this project")?;
        if self.running.contains(&name)
            || self.count > MOST_COMMANDS
            || self.running.len() > crate::MAX_SCOPE_DEPTH
        {
            return Err("runs tests without end".to_owned());
        }
        self.run(test);
        Ok(())
    }

    fn remember(&mut self, command: &Command) -> Carried {
        let name = command.value.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = if name.starts_with(|c: char| c.is_ascii_lowercase()) {
            name
        } else {
            format!("text_{name}")
        };
        self.variables.insert(command.value.clone(), Value::marker(&name));
        let reading = if command.command == "storeText" { Reading::Text } else { Reading::Value };
        self.draft.add(Step::Remember(Remember {
            target: self.element(&command.target)?,
            reading,
            part: None,
            name,
        }))
    }

    /// Selenium gives the element the focus with no click, which no step does.
    fn send_keys(&mut self, command: &Command) -> Carried {
        let field = self.element(&command.target)?;
        let is_focused = self.draft.last_action().is_some_and(|last| match last {
            Action::Press(_) | Action::Write(_) => false,
            _ => last.target() == Some(&field),
        });
        let mut pieces = command.value.split("${KEY_");
        let first = pieces.next().unwrap_or_default();
        if !is_focused {
            if first.is_empty() {
                return Err("presses keys in an element that the last step did not use; put the focus there, and use `press`".to_owned());
            }
            self.draft.act(Action::click(field))?;
            self.draft.act(Action::Press(Chord {
                modifiers: Modifiers::CONTROL,
                key: Key::Named(NamedKey::End),
            }))?;
        }
        let mut modifiers = Modifiers::empty();
        for (key, text) in [(None, first)].into_iter().chain(
            pieces.filter_map(|piece| piece.split_once('}')).map(|(key, text)| (Some(key), text)),
        ) {
            let key = key.map(|key| match key {
                "BKSP" => "Backspace".to_owned(),
                "DEL" => "Delete".to_owned(),
                "PGUP" => "PageUp".to_owned(),
                "PGDN" => "PageDown".to_owned(),
                other => other.replace('_', ""),
            });
            match key.map(|key| (key.parse::<Modifiers>(), key.parse::<Key>())) {
                Some((Ok(modifier), _)) => modifiers.toggle(modifier),
                Some((_, Ok(key))) => self.draft.act(Action::Press(Chord { modifiers, key }))?,
                Some((_, Err(error))) => return Err(format!("fails, since {error}")),
                None => {}
            }
            if !modifiers.is_empty() {
                text.chars().try_for_each(|key| {
                    self.draft.act(Action::Press(Chord { modifiers, key: Key::Character(key) }))
                })?;
            } else if !text.is_empty() {
                let text = self.typed(command, text);
                self.draft.act(Action::Write(text))?;
            }
        }
        Ok(())
    }

    /// The button goes down, moves and comes up in one step, so nothing may stand between those.
    fn stroke(&mut self, command: &Command, next: &str) -> Carried {
        let (name, target) = (command.command.as_str(), self.element(&command.target)?);
        if name.starts_with("mouseDown") {
            self.stroke = Some((target.clone(), Vec::new()));
        }
        let Some((start, mut points)) = self.stroke.take() else {
            return match name {
                "mouseMoveAt" => self.draft.act(Action::Hover(
                    target,
                    Manner { at: point(&command.value), ..Manner::default() },
                )),
                _ => Err("lets go of a button that an earlier step would have to hold".to_owned()),
            };
        };
        points.extend(point(&command.value).filter(|_| target == start));
        if !name.starts_with("mouseUp") {
            let goes_on = next == "mouseMoveAt" || next.starts_with("mouseUp");
            self.stroke = goes_on.then_some((start, points));
            return goes_on
                .then_some(())
                .ok_or("holds the button down across other commands".to_owned());
        }
        points.dedup();
        let manner = Manner { at: points.first().copied(), ..Manner::default() };
        let path = Value::Text(Vec::from_iter(points.iter().map(Offset::to_string)).join(" "));
        self.draft.act(match points.len() {
            _ if target != start => {
                Action::Drag(start, Destination::On(target, point(&command.value)), manner)
            }
            0 | 1 => Action::Click(start, manner),
            _ => Action::Draw(start, path, Manner::default()),
        })
    }

    fn select_frame(&mut self, locator: &str) -> Carried {
        self.frame = match locator.split_once('=') {
            Some(("relative", "top")) => None,
            Some(("relative", "parent")) => self.frame.take().and_then(|inner| Some(*inner.scope?)),
            _ if self.frame.iter().flat_map(Target::parts).count() + 2 > crate::MAX_SCOPE_DEPTH => {
                return Err("goes too deep".to_owned());
            }
            Some(("index", index)) => Some(frame(
                index.parse::<u16>().map_err(|_| "has no number")?.into(),
                self.frame.take(),
            )),
            _ => Some(self.element(locator)?),
        };
        Ok(())
    }

    fn window(&mut self, command: &str, target: &str) -> Carried {
        let (current, front) = &mut self.current_and_front;
        match command {
            "storeWindowHandle" => self
                .windows
                .get_mut(*current)
                .into_iter()
                .for_each(|names| names.extend([target.to_owned()])),
            "close" if self.windows.len() < 2 || *current >= self.windows.len() => {
                return self.draft.comment("The window is closed.");
            }
            "close" => {
                self.windows.remove(*current);
                *front = current.saturating_sub(1);
                *current = *front;
                return self.draft.act(Action::Close(Target::role(Role::Document)));
            }
            _ => {
                let name = target
                    .strip_prefix("handle=${")
                    .and_then(|rest| rest.strip_suffix('}'))
                    .unwrap_or(target);
                *current = self
                    .windows
                    .iter()
                    .position(|names| names.contains(name))
                    .ok_or("names a window that no command has stored; use `raise`")?;
                self.frame = None;
            }
        }
        Ok(())
    }

    /// A project knows nothing of a window but its handle.
    fn bring_to_front(&mut self) -> Carried {
        let (current, front) = self.current_and_front;
        self.current_and_front.1 = current;
        if current == front {
            Ok(())
        } else {
            Err("is for another window; `raise` that by its title, then write this step".to_owned())
        }
    }

    fn answer(&mut self, accepts: bool, text: Option<Value>) -> Carried {
        let any = || TextPattern::regex("^", false).expect("a valid pattern");
        self.draft.answer(Step::Answer(Answer {
            message: self.dialog.take().unwrap_or_else(any),
            accepts,
            text,
        }))
    }
}
