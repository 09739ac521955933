//! Drives a session's apps as one. The tree is that of the app in front, so no target needs to name its app.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use leet_model::{
    Answer, AppId, Audit, Changes, Command, Delta, Driver, DriverError, Environment, Handle, Input,
    Login, Observation, Obstacle, Patience, Selected, Settled, Snapshot, View, Write,
};

#[derive(Default)]
pub struct Apps {
    /// By [`AppId`].
    members: Vec<Member>,
    front: usize,
    stream: Vec<Observation>,
    is_recording: bool,
}

struct Member {
    driver: Box<dyn Driver>,
    /// What starts it, until it has been given a command.
    start: Option<Command>,
    /// Kept only where there are several.
    tree: Snapshot,
    is_closed: bool,
}

impl Apps {
    pub fn add(&mut self, driver: Box<dyn Driver>, start: Command) {
        self.members.push(Member {
            driver,
            start: Some(start),
            tree: Snapshot::default(),
            is_closed: false,
        });
    }

    fn front(&mut self) -> &mut dyn Driver {
        self.members[self.front].driver.as_mut()
    }

    fn show(&mut self, app: usize) {
        if app == self.front {
            return;
        }
        let closed = self.members[self.front].tree.windows().map(|window| window.handle).collect();
        let changed =
            self.members[app].tree.widgets().map(|widget| widget.data().clone()).collect();
        self.stream.push(Observation::Delta(Delta {
            at: Delta::now(),
            closed,
            changed,
            ..Delta::default()
        }));
        self.front = app;
    }

    fn gather(&mut self) {
        let (count, front) = (self.members.len(), self.front);
        for app in (0..count).map(|distance| (front + distance) % count) {
            for observation in self.members[app].driver.take() {
                match &observation {
                    Observation::Delta(delta) if count > 1 => {
                        self.members[app].tree.apply(delta.clone(), &mut Changes::default());
                    }
                    Observation::Input(Input::KeyUp | Input::Release(_) | Input::Scroll { .. }) => {
                    }
                    Observation::Input(_) if app != self.front => {
                        self.stream.push(Observation::Input(Input::Switch(AppId(app as u8))));
                        self.show(app);
                    }
                    _ => {}
                }
                if app == self.front || matches!(observation, Observation::Event(_)) {
                    self.stream.push(observation);
                }
            }
        }
    }

    /// A recording goes on until its last app is closed.
    fn unless_last<T>(
        &mut self,
        app: usize,
        result: Result<T, DriverError>,
        otherwise: T,
    ) -> Result<T, DriverError> {
        if !self.is_recording || !matches!(result, Err(DriverError::Closed)) {
            return result;
        }
        self.members[app].is_closed = true;
        if self.members.iter().all(|member| member.is_closed) { result } else { Ok(otherwise) }
    }
}

impl Driver for Apps {
    fn act(&mut self, command: &Command) -> Result<Option<Obstacle>, DriverError> {
        if let Command::Switch(AppId(app)) = command {
            self.gather();
            self.show(usize::from(*app));
        }
        let start = self.members[self.front].start.take();
        match command {
            Command::Switch(_) => self.front().act(&start.unwrap_or(Command::Raise)),
            _ => self.front().act(command),
        }
    }

    fn settle(&mut self, patience: Patience) -> Result<Settled, DriverError> {
        let settled = self.front().settle(patience);
        self.unless_last(self.front, settled, Settled::Quiet)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        if !self.is_recording {
            return self.front().listen(longest);
        }
        // Short turns keep the input to different apps in order.
        let turn = if self.members.len() > 1 { longest / 10 } else { longest };
        for app in 0..self.members.len() {
            if !self.members[app].is_closed {
                let heard = self.members[app].driver.listen(turn);
                self.unless_last(app, heard, ())?;
            }
        }
        Ok(())
    }

    fn take(&mut self) -> Vec<Observation> {
        self.gather();
        std::mem::take(&mut self.stream)
    }

    /// A recording has its web app first, and its desktop apps last.
    fn environment(&mut self) -> Result<Environment, DriverError> {
        let all: Result<Vec<_>, _> =
            self.members.iter_mut().map(|member| member.driver.environment()).collect();
        Ok(all?
            .into_iter()
            .reduce(|first, last| Environment { screen: last.screen, ..first })
            .unwrap_or_default())
    }

    fn limit_writes(&mut self, allowed: Option<Vec<Write>>) -> Result<(), DriverError> {
        self.front().limit_writes(allowed)
    }

    fn seek(&mut self, text: &str, longest: Duration) -> Result<bool, DriverError> {
        self.front().seek(text, longest)
    }

    fn select(&mut self, selector: &str, within: Option<Handle>) -> Result<Selected, DriverError> {
        self.front().select(selector, within)
    }

    fn answers(&mut self) -> Option<&mut VecDeque<Answer>> {
        self.members.iter_mut().find_map(|member| member.driver.answers())
    }

    fn clipboard(&mut self) -> Result<Option<String>, DriverError> {
        self.front().clipboard()
    }

    fn downloads(&mut self) -> Option<Vec<(String, PathBuf)>> {
        self.members.iter_mut().find_map(|member| member.driver.downloads())
    }

    fn login(&mut self) -> Result<Option<Login>, DriverError> {
        self.members.iter_mut().find_map(|member| member.driver.login().transpose()).transpose()
    }

    fn hand_over(&mut self) -> Result<(), DriverError> {
        self.is_recording = true;
        // An app that the script has not come to yet is there for the hand all the same.
        for member in &mut self.members {
            member.start.take().map(|start| member.driver.act(&start)).transpose()?;
            member.driver.hand_over()?;
        }
        Ok(())
    }

    fn view(&mut self) -> Option<&mut dyn View> {
        self.front().view()
    }

    fn audit(&mut self) -> Option<&mut dyn Audit> {
        self.front().audit()
    }
}
