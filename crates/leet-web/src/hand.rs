//! Turns what a document says of a hand into the model's input.

use std::time::{Duration, Instant};

use leet_model::{Input, Release, Spot};

use crate::WebDriver;
use crate::frames::Chore;
use crate::page::{HandMessage, PageSpot};

impl WebDriver {
    pub(crate) fn hand_said(&mut self, frame: &str, tab: usize, message: HandMessage) {
        let handle = |serial| self.tree.handle(frame, serial);
        let spot_of = |PageSpot { at, boxes }| Spot {
            at,
            boxes: boxes.into_iter().map(|(serial, bounds)| (handle(serial), bounds)).collect(),
        };
        let keys = |held: Vec<String>| held.join("+").parse().unwrap_or_default();
        let input = match message {
            HandMessage::Press { spot, button, held, entered } => Input::Press {
                spot: spot_of(spot),
                button,
                held: keys(held),
                entered: entered.map(handle),
            },
            HandMessage::Release { path, rested, over, dragged, dropped, selected } => {
                Input::Release(Release {
                    path,
                    rested: Duration::from_millis(rested as u64),
                    over: over.map(spot_of),
                    dragged,
                    dropped,
                    selected: selected.map(|(holder, text)| (handle(holder), text)),
                })
            }
            HandMessage::Cancel {} => Input::Cancel,
            HandMessage::Pinch { scale } => Input::Pinch(scale),
            HandMessage::DoubleClick { answered } => Input::DoubleClick { answered },
            HandMessage::Wheel { spot, by, held } => {
                Input::Wheel { spot: spot_of(spot), by, held: keys(held) }
            }
            HandMessage::Scroll { widget, to } => Input::Scroll { widget: handle(widget), to },
            HandMessage::Set { widget, value } => Input::Set { widget: handle(widget), value },
            HandMessage::KeyDown { chord, focus } => match chord.parse() {
                Ok(chord) => Input::KeyDown { chord, focus: focus.map(handle) },
                Err(_) => Input::Unsupported(format!("the key {chord}")),
            },
            HandMessage::Rest { widget } => Input::Rest(handle(widget)),
            HandMessage::KeyUp {} => Input::KeyUp,
            HandMessage::Edit { widget, text } => Input::Edit { widget: handle(widget), text },
            HandMessage::Write { text } => Input::Write(text),
            HandMessage::Paste { focus, text } => Input::Paste { focus: focus.map(handle), text },
            HandMessage::Choose { widget, options } => Input::Choose {
                widget: handle(widget),
                options: options.into_iter().map(handle).collect(),
            },
            HandMessage::Files { names, widget, are_dropped } => {
                let chore = Chore::Files {
                    frame: frame.to_owned(),
                    names,
                    widget: widget.map(handle),
                    are_dropped,
                };
                self.follow_hand_to(tab);
                return self.chores.push_back(chore);
            }
            HandMessage::Unsupported { what } => Input::Unsupported(what),
        };
        // The end of a gesture may come after that gesture has opened another tab.
        if !matches!(
            input,
            Input::Release(_)
                | Input::KeyUp
                | Input::DoubleClick { .. }
                | Input::Cancel
                | Input::Unsupported(_)
        ) {
            self.follow_hand_to(tab);
        }
        if input != Input::KeyUp {
            self.tabs.all[tab].used_at = Some(Instant::now());
        }
        self.hand_did(input);
    }
}
