//! The window beside the app. The session's thread keeps its state, and other threads serve that.

mod files;
mod server;
mod state;
mod widget;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use leet_model::Interrupt;
use leet_rules::RuleBase;
use leet_run::{Blame, Entry, Problem};
use leet_session::{News, Wish};
use leet_web::Window;
use serde::Deserialize;

use self::files::{Files, NewRule, NewWaiver};
use self::server::Server;
pub use self::state::Role;
use self::state::{Shared, State};
use crate::console::say;
use crate::options::Rules;
use crate::output::Output;

const LONGEST_START: Duration = Duration::from_secs(10);

/// What the page asks of the session's thread.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Errand {
    Waive(NewWaiver),
    SaveRule(NewRule),
    #[serde(untagged)]
    Wish(Wish),
}

/// An errand as JSON, and where to say whether it was done.
type Asked = (serde_json::Value, Sender<Result<(), String>>);

pub struct Panel {
    shared: Arc<Shared>,
    errands: Receiver<Asked>,
    files: RefCell<Files>,
    has_said_paused: Cell<bool>,
    _server: Server,
    _window: Option<Window>,
}

impl Panel {
    /// Opens it, and has the output feed it.
    pub fn open(
        role: Role,
        rules: &Rules,
        output: &mut Output,
        interrupt: &Interrupt,
    ) -> Result<(), Problem> {
        let known = output.results.rules.iter().map(|rule| rule.info.clone()).collect();
        let shared = Arc::new(Shared::new(State::new(role, known)));
        let run = output.folder().map(PathBuf::from).unwrap_or_default();
        let (sender, errands) = mpsc::channel();
        let server = Server::start(shared.clone(), sender, run).map_err(|error| {
            Problem::new(Blame::Surroundings, format!("cannot serve the panel: {error}"))
                .help("add --no-panel to do without it")
        })?;
        // A desktop app can be tested where there is no browser, and a web app has its own complaint.
        let window = Window::open(&server.address).ok();
        say(&format!("The panel is at {}", server.address));
        let start = Instant::now();
        while window.is_some()
            && shared.lock().last_seen.is_none()
            && start.elapsed() < LONGEST_START
            && !interrupt.is_raised()
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        let files = RefCell::new(Files::new(rules));
        output.panel = Some(Rc::new(Self {
            shared,
            errands,
            files,
            has_said_paused: Cell::default(),
            _server: server,
            _window: window,
        }));
        Ok(())
    }

    pub fn show(&self, entry: &Entry) {
        self.shared.update(|state| state.absorb(entry));
    }

    /// Those that have taken the place of the run's first rules.
    pub fn rules(&self) -> Option<&'static RuleBase> {
        self.files.borrow().loaded
    }

    fn reload(&self, grant: &mut dyn FnMut(Wish) -> Result<(), String>) -> Result<(), String> {
        let rules = self.files.borrow_mut().load().map_err(|problem| problem.to_string());
        let result = rules.and_then(|rules| grant(Wish::Rules(rules)).map(|()| rules));
        let mut files = self.files.borrow_mut();
        files.loaded = result.as_ref().ok().copied().or(files.loaded);
        self.shared.change(|state| state.rule_fault = result.as_ref().err().cloned());
        result.map(drop)
    }
}

impl leet_session::Panel for Panel {
    fn serve(&self, grant: &mut dyn FnMut(Wish) -> Result<(), String>) {
        for (errand, answer) in self.errands.try_iter() {
            let written =
                |result: Result<(), Problem>| result.map_err(|problem| problem.to_string());
            let Ok(errand) = serde_json::from_value(errand) else {
                let _ = answer.send(Err("LEET does not know that errand".to_owned()));
                continue;
            };
            let result = match errand {
                Errand::Wish(wish) => {
                    if matches!(wish, Wish::Pick(true)) {
                        self.shared.change(|state| state.is_picking = true);
                    }
                    grant(wish)
                }
                Errand::Waive(waiver) => {
                    let finding = self.shared.lock().finding(waiver.finding);
                    let finding = finding.ok_or("there is no such finding".to_owned());
                    grant(Wish::Vet(waiver.reason.clone()))
                        .and(finding)
                        .and_then(|finding| written(waiver.save(&finding)))
                        .and_then(|()| self.reload(grant))
                }
                Errand::SaveRule(rule) => {
                    let save = |()| written(self.files.borrow_mut().save(&rule));
                    grant(Wish::Vet(rule.source.clone()))
                        .and_then(save)
                        .and_then(|()| self.reload(grant))
                }
            };
            let _ = answer.send(result);
        }
        if self.files.borrow_mut().have_changed() {
            // The panel shows the fault.
            let _ = self.reload(grant);
        }
    }

    fn is_paused(&self) -> bool {
        let holds = self.shared.lock().holds();
        if !self.has_said_paused.replace(holds) && holds {
            say("     Paused; go on in the panel.");
        }
        holds
    }

    fn tell(&self, news: News) {
        self.shared.change(|state| state.hear(news));
    }
}
