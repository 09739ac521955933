//! Acts out a script's steps on a desktop app with the mouse and keyboard, for the recorder to find again.

use anyhow::{Context, Result, bail};
use leet_locate::Finder;
use leet_model::{Action, Chord, Quoted, Rect, Role, Step, Target, Value};
use leet_script::print_step;

use super::Hand;

/// GTK 3 draws the arrow this far to the left of a branch, and Swing and Qt that far.
const ARROW_DISTANCES: [i32; 2] = [29, 10];
/// Openbox's title bar and handle.
const TITLE_HEIGHT: i32 = 10;
const HANDLE_HEIGHT: i32 = 3;
/// Longer than any toolkit's double click.
const BETWEEN_CLICKS: &str = "0.55";

impl Hand<'_> {
    /// `secret` is what is typed for any variable.
    pub fn act_out(&self, script: &str, secret: &str) -> Result<()> {
        let script = leet_script::parse(script).ok().context("the script does not parse")?;
        let text = |value: &Value| match value {
            Value::Text(text) => text.clone(),
            Value::Variable(_) => secret.to_owned(),
        };
        let mut last = None;
        for action in script.steps().filter_map(|(_, step)| step.action()) {
            if last.replace(action) == Some(action) {
                self.xdotool(&["sleep", BETWEEN_CLICKS])?;
            }
            let value = action.values().first().map(text).unwrap_or_default();
            self.mime(action, &value).with_context(|| print_step(&Step::Do(action.clone())))?;
        }
        Ok(())
    }

    fn mime(&self, action: &Action, value: &str) -> Result<()> {
        let target = action.target().map(Target::to_string).unwrap_or_default();
        match action {
            Action::Click(..) | Action::Check(_) | Action::Uncheck(_) => self.click(&target),
            // A menu takes a pointer that only lands on it for one that was there already.
            Action::Hover(..) => self
                .point_at(&target)
                .and_then(|()| self.xdotool(&["mousemove_relative", "2", "0"])),
            Action::DoubleClick(..) => {
                self.point_at(&target)?;
                self.until_recorded(
                    &["click", "--repeat", "2", "--delay", "80", "1"],
                    "double-click",
                    "",
                )
            }
            Action::RightClick(..) => self
                .point_at(&target)
                .and_then(|()| self.until_recorded(&["click", "3"], "right-click", "")),
            Action::Type(field, _) => self.type_over(field, value),
            Action::Press(chord) => self.press(&key_name(*chord)),
            Action::Select(..) => {
                let list = self.bounds_of(&target)?;
                self.move_to(list.right() - 8, list.middle().1)?;
                self.xdotool(&["click", "1"])?;
                self.click(&format!("option {} in {target}", Quoted(value)))
            }
            Action::Set(field, _) => self.nudge(field, value),
            Action::Expand(branch) | Action::Collapse(branch) => {
                let item = self.bounds_of(&target)?;
                self.move_to(
                    item.x - ARROW_DISTANCES[usize::from(branch.role == Role::TreeItem)],
                    item.middle().1,
                )?;
                self.click_here()
            }
            Action::Switch(_) => self.turn_to_other_window(),
            Action::Move(..) | Action::Resize(..) | Action::Close(_) => {
                self.work_frame(action, self.bounds_of(&target)?, value)
            }
            _ => bail!("no hand does this on a desktop"),
        }
    }

    fn until_recorded(&self, gesture: &[&str], verb: &str, ending: &str) -> Result<()> {
        self.xdotool(gesture)?;
        let is_it = |line: &str| line.starts_with(verb) && line.ends_with(ending);
        self.wait(verb, || self.script().lines().last().filter(|line| is_it(line)).map(drop))?;
        self.until_settled()
    }

    fn value_of(&self, field: &Target) -> Option<String> {
        Finder::new(&self.snapshot()).one(field).ok()?.value.clone()
    }

    fn type_over(&self, field: &Target, text: &str) -> Result<()> {
        self.point_at(&field.to_string())?;
        let holds_text = self.value_of(field).is_some_and(|value| !value.is_empty());
        self.gesture(&["click", "1"])?;
        if holds_text {
            self.xdotool(&["key", "End", "shift+Home"])?;
        }
        self.write(text)?;
        // For other characters xdotool changes the keymap, and Openbox holds clicks back while it takes that in.
        if text.is_ascii() { Ok(()) } else { self.until_settled() }
    }

    /// Clicks a spin button's arrow, or a slider and then the arrow keys.
    fn nudge(&self, field: &Target, wanted: &str) -> Result<()> {
        let bounds = self.bounds_of(&field.to_string())?;
        let is_spin = field.role == Role::SpinButton;
        let (x, y) = if is_spin {
            (bounds.right() - 8, bounds.y + 8)
        } else {
            (bounds.middle().0, bounds.y + bounds.height * 2 / 3)
        };
        self.move_to(x, y)?;
        self.click_here()?;
        let distance = wanted.parse::<f64>()?
            - self.value_of(field).context("it has no value")?.parse::<f64>()?;
        let keys = if is_spin { ["Up", "Down"] } else { ["Right", "Left"] };
        let (key, presses) = (keys[usize::from(distance < 0.0)], distance.abs().to_string());
        match distance == 0.0 {
            true => Ok(()),
            false => self.until_recorded(
                &["key", "--repeat", &presses, key],
                "set",
                &Quoted(wanted).to_string(),
            ),
        }
    }

    /// As Alt+Tab would. The recording turns to that app with its next input.
    fn turn_to_other_window(&self) -> Result<()> {
        let active = self.desktop.xdotool(&["getactivewindow"])?;
        let shown =
            self.desktop.xdotool(&["search", "--onlyvisible", "--desktop", "0", "--name", "."])?;
        let other = shown
            .lines()
            .find(|window| *window != active.trim())
            .context("there is no other window")?;
        self.xdotool(&["windowactivate", "--sync", other])
    }

    fn work_frame(&self, action: &Action, window: Rect, value: &str) -> Result<()> {
        let numbers: Vec<i32> = value.split([',', 'x']).flat_map(str::parse).collect();
        let (grip, by) = match (action, &numbers[..]) {
            (Action::Move(..), [x, y]) => {
                ((window.middle().0, window.y - TITLE_HEIGHT), (x - window.x, y - window.y))
            }
            (Action::Resize(..), [width, height]) => (
                (window.right() - 4, window.bottom() + HANDLE_HEIGHT),
                (width - window.width, height - window.height),
            ),
            _ => {
                self.move_to(window.right() - TITLE_HEIGHT, window.y - TITLE_HEIGHT)?;
                return self.click_here();
            }
        };
        self.move_to(grip.0, grip.1)?;
        self.xdotool(&["mousedown", "1", "sleep", "0.1"])?;
        // The window manager takes the first stretch for the start of a drag.
        self.move_to(grip.0 + by.0 / 2, grip.1 + by.1 / 2)?;
        self.xdotool(&["sleep", "0.1"])?;
        self.move_to(grip.0 + by.0, grip.1 + by.1)?;
        self.until_recorded(&["sleep", "0.1", "mouseup", "1"], action.verb(), "")
    }
}

/// As xdotool spells it.
fn key_name(chord: Chord) -> String {
    let spellings = [
        ("Control", "ctrl"),
        ("Enter", "Return"),
        ("Arrow", ""),
        ("Backspace", "BackSpace"),
        ("=", "equal"),
    ];
    spellings.into_iter().fold(chord.to_string(), |name, (ours, theirs)| name.replace(ours, theirs))
}
