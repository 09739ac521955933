//! Carries out commands, with real mouse, touch and key events.

use std::time::{Duration, Instant};

use leet_model::{Command, DriverError, Modifiers, Obstacle, Viewport};
use serde_json::{Value, json};

use crate::WebDriver;
use crate::navigation::unreachable_error;
use crate::protocol::{Navigated, NavigationHistory};

pub type Outcome = Result<Option<Obstacle>, DriverError>;

impl WebDriver {
    pub(crate) fn perform(&mut self, command: &Command) -> Outcome {
        self.await_step_end()?;
        let tab = command.widget().map(|widget| self.tab_of(widget));
        match (tab, command) {
            (Some(None), _) => return Ok(Some(Obstacle::Gone)),
            (Some(Some(tab)), Command::Close(_)) => return self.close_tab(tab),
            (Some(Some(tab)), _) => self.raise(tab),
            (None, _) => {}
        }
        match command {
            Command::Open(address) => self.open(address),
            Command::OpenTab(address) => self.open_tab(address),
            Command::Back => self.traverse(-1),
            Command::Forward => self.traverse(1),
            Command::Reload => self.navigate("Page.reload", json!({})).map(|_| None),
            Command::Raise | Command::RaiseWindow(_) => {
                self.post("Page.bringToFront", json!({}));
                Ok(None)
            }
            Command::Resize { width, height, .. } => self
                .resize(Viewport { width: width.unsigned_abs(), height: height.unsigned_abs() })
                .map(|()| None),
            Command::Click { aim, button, count } => self.click(*aim, *button, *count),
            Command::Unfold(widget) => self.click_once(*widget),
            Command::Stroke { aim, button, rest, path } => self.stroke(*aim, *button, *rest, path),
            Command::Drag { aim, button, to } => self.drag(*aim, *button, *to),
            Command::Carry(aim) => self.carry(*aim),
            Command::LetGo => self.go_up().map(|()| None),
            Command::Pinch { aim, scale } => self.pinch(*aim, *scale),
            Command::Wheel { aim, by } => self.wheel(*aim, *by),
            Command::Scroll { widget, to } => {
                let scroller = self.tree.held_by(*widget).and_then(|frame| frame.root());
                self.have_page_do("scrollTo", scroller.unwrap_or(*widget), json!(to))
            }
            Command::ScrollTo(widget) => Ok(self.reach((*widget).into(), false)?.err()),
            Command::Set { widget, number } => self.set(*widget, *number),
            Command::Invoke(widget) => self.have_page_do("invoke", *widget, Value::Null),
            Command::Type { widget, text } => self.type_into(*widget, text),
            Command::Write(text) => self.write(text, Modifiers::empty()),
            Command::Paste(text) => self.paste(text),
            Command::SelectText { widget, text } => self.select_text(*widget, text),
            Command::Choose { widget, options } => self.choose(*widget, options),
            Command::Upload { widget, files } => self.upload(*widget, files),
            Command::DropFiles { widget, files } => self.drop_files(*widget, files),
            Command::Press(chord) => self.press_key(*chord).map(|()| None),
            Command::Switch(_) | Command::Move { .. } | Command::Close(_) => {
                Ok(Some(Obstacle::Impossible))
            }
        }
    }

    fn have_page_do(
        &mut self,
        function: &str,
        widget: leet_model::Handle,
        argument: Value,
    ) -> Outcome {
        Ok((self.ask_about(function, widget, argument)? != Some(true)).then_some(Obstacle::Gone))
    }

    fn navigate(&mut self, method: &str, params: Value) -> Result<Navigated, DriverError> {
        self.tabs.front_mut().history.explain();
        self.tabs.front_mut().navigation.requested();
        self.call(method, params)
    }

    pub(crate) fn open(&mut self, address: &str) -> Outcome {
        self.tabs.front_mut().navigation.origin =
            url::Url::parse(address).ok().map(|address| address.origin());
        let failure = self.navigate("Page.navigate", json!({ "url": address }))?.error_text;
        // The server did answer these: with a download, or with an error and no page to say so.
        let answered = [
            "net::ERR_ABORTED",
            "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
            "net::ERR_INVALID_AUTH_CREDENTIALS",
        ];
        if let Some(cause) = failure.filter(|cause| !answered.contains(&cause.as_str())) {
            return Err(unreachable_error(address.to_owned(), &cause));
        }
        if self.options.mode.is_visible() {
            // Otherwise the keyboard stays with the address bar.
            self.wait(|driver| driver.tabs.front().navigation.awaiting_server().is_none())?;
            self.post("Page.bringToFront", json!({}));
        }
        Ok(None)
    }

    fn traverse(&mut self, distance: isize) -> Outcome {
        let history: NavigationHistory = self.call("Page.getNavigationHistory", json!({}))?;
        // The first entry is the blank page that the browser started with.
        let index = history.current_index.checked_add_signed(distance);
        let Some(entry) = index
            .and_then(|index| history.entries.get(index))
            .filter(|entry| entry.url != "about:blank")
        else {
            return Ok(Some(Obstacle::NoHistory));
        };
        self.navigate("Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).map(|_| None)
    }

    /// Sends events with no wait between them, which would cost a frame, and waits for the last.
    pub(crate) fn dispatch(
        &mut self,
        method: &str,
        mut events: Vec<Value>,
    ) -> Result<(), DriverError> {
        let Some(last) = events.pop() else { return Ok(()) };
        for event in events {
            self.post(method, event);
        }
        let call = self.request(method, last);
        self.reply(call).map(drop)
    }

    /// Scrolls through the virtual lists of the tab in front until one shows the text. Returns false if
    /// the time ran out first.
    pub(crate) fn search_lists(
        &mut self,
        text: &str,
        longest: Duration,
    ) -> Result<bool, DriverError> {
        let (start, front) = (Instant::now(), &self.tabs.front().id);
        let frames =
            self.tree.frames.iter().filter(|(_, frame)| frame.tab == *front && frame.can_answer());
        for frame in frames.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            let mut goes_on = self.ask_in(&frame, "beginSearch", &[])? == Some(true);
            while goes_on {
                if start.elapsed() > longest {
                    return Ok(false);
                }
                goes_on = self.ask_in(&frame, "searchOn", &[text.into()])? == Some(true);
                self.let_page_answer()?;
            }
        }
        Ok(true)
    }
}
