//! The app's server, where LEET is to start it.

use std::fs::File;
use std::io;
use std::net::TcpStream;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use leet_model::{DriverError, Interrupt};
use leet_process::Group;
use leet_run::{Blame, Problem};
use leet_session::{Base, Halt};
use url::{Origin, Url};

use crate::shell;
use crate::suite::{for_job, is_per_job};

const LONGEST_START: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: Duration = Duration::from_secs(10);
/// A coverage tool writes its data in this time.
const LONGEST_END: Duration = Duration::from_secs(20);

/// Those of a command, which end with this. None is started before a session needs it.
#[derive(Default)]
pub struct Servers {
    command: Option<String>,
    ready: Option<String>,
    /// The first job's, and any other's own.
    all: Vec<Arc<Server>>,
}

impl Servers {
    pub fn new(command: Option<String>, ready: Option<String>) -> Self {
        Self { command, ready, all: Vec::new() }
    }

    pub fn only(server: Option<Arc<Server>>) -> Self {
        Self { all: Vec::from_iter(server), ..Self::default() }
    }

    pub fn of_job(&mut self, job: usize) -> Option<Arc<Server>> {
        let job = if self.command.as_deref().is_some_and(is_per_job) { job } else { 0 };
        for job in self.all.len()..=job {
            let (command, ready) = (for_job(self.command.as_ref()?, job), self.ready.as_ref());
            self.all.push(
                Server {
                    command,
                    ready: ready.map(|ready| for_job(ready, job)),
                    state: Mutex::default(),
                }
                .into(),
            );
        }
        self.all.get(job).cloned()
    }
}

pub struct Server {
    command: String,
    /// An address, from the app's, that answers with no error once it is ready.
    ready: Option<String>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: Option<Running>,
    /// The addresses at which it has been ready.
    ready_at: Vec<Origin>,
    /// Why it did not start, which no later session waits to learn again.
    failure: Option<Problem>,
}

struct Running {
    group: Group,
    said: File,
    since: Instant,
}

fn cannot_run(error: io::Error) -> Problem {
    Problem::new(Blame::Surroundings, format!("cannot run the --server command: {error}"))
}

impl Running {
    fn start(command: &str) -> io::Result<Self> {
        let (mut group, said, mut shell) =
            (Group::new(None)?, tempfile::tempfile()?, leet_process::shell(command));
        group.spawn(shell.stdout(said.try_clone()?).stderr(said.try_clone()?))?;
        Ok(Self { group, said, since: Instant::now() })
    }

    /// A command that ends well may have left the server running.
    fn failure(&mut self) -> Option<Problem> {
        let status =
            self.group.members.first_mut()?.try_wait().ok()?.filter(|status| !status.success())?;
        Some(shell::failed("--server", status, &shell::text_of(&mut self.said).unwrap_or_default()))
    }
}

fn is_listening(address: &Url) -> bool {
    let places = address.socket_addrs(|| None).unwrap_or_default();
    places.iter().any(|place| TcpStream::connect_timeout(place, Duration::from_secs(1)).is_ok())
}

impl Server {
    /// Returns once it is ready. It is started if nothing listens at the app's address, and so again if it has gone away.
    pub fn ensure(&self, base: &Base, interrupt: &Interrupt) -> Result<(), Halt> {
        let Some(address) = Url::parse(&base.without_login()).ok().filter(Url::has_host) else {
            return Ok(());
        };
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let (is_up, was_up) = (is_listening(&address), state.ready_at.contains(&address.origin()));
        // A second address that answers may be another app's.
        if is_up && !state.ready_at.is_empty() {
            return Ok(());
        }
        state.failure.clone().map_or(Ok(()), Err)?;
        if !is_up && (was_up || state.running.is_none()) {
            state.running = None;
            state.running = Some(Running::start(&self.command).map_err(cannot_run)?);
            state.ready_at.clear();
        }
        let since = state.running.as_ref().map_or_else(Instant::now, |running| running.since);
        while let Some(wrong) = self.unreadiness(&address) {
            if interrupt.is_raised() {
                return Err(DriverError::Interrupted.into());
            }
            let late = (since.elapsed() > LONGEST_START).then(|| {
                Problem::new(
                    Blame::Surroundings,
                    format!("{wrong} after {} s", LONGEST_START.as_secs()),
                )
                .help("check that the --server command serves that address")
            });
            if let Some(problem) = state.running.as_mut().and_then(Running::failure).or(late) {
                state.failure = state.ready_at.is_empty().then(|| problem.clone());
                return Err(problem.into());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        state.ready_at.push(address.origin());
        Ok(())
    }

    /// What is wrong with it, while something is.
    fn unreadiness(&self, address: &Url) -> Option<String> {
        let Some(ready) = self.ready.as_ref().filter(|_| is_listening(address)) else {
            return (!is_listening(address))
                .then(|| format!("nothing answers at {}", address.origin().ascii_serialization()));
        };
        let page = address.join(ready).map_or(ready.clone(), String::from);
        let how = leet_web::http_settings().timeout_global(Some(LONGEST_ANSWER));
        how.build()
            .new_agent()
            .get(&page)
            .call()
            .err()
            .map(|error| format!("{page} is not ready ({error})"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        state.running.iter_mut().for_each(|running| running.group.interrupt(LONGEST_END));
    }
}
