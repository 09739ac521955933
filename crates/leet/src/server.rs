//! The app's server, where LEET is to start it.

use std::io;
use std::net::TcpStream;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use leet_model::{DriverError, Interrupt};
use leet_process::Group;
use leet_run::{Blame, Problem};
use leet_session::{Base, Halt};
use url::Url;

use crate::shell;

const LONGEST_START: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: Duration = Duration::from_secs(10);
/// A coverage tool writes its data in this time.
const LONGEST_END: Duration = Duration::from_secs(20);

pub struct Server {
    command: String,
    /// An address, from the app's, that answers with no error once it is ready.
    ready: Option<String>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// That of the first session that needed it.
    address: Option<Url>,
    group: Option<Group>,
    /// Why it did not start, which no later session waits to learn again.
    failure: Option<Problem>,
}

fn is_listening(address: &Url) -> bool {
    let places = address.socket_addrs(|| None).unwrap_or_default();
    places.iter().any(|place| TcpStream::connect_timeout(place, Duration::from_secs(1)).is_ok())
}

impl Server {
    pub fn new(command: String, ready: Option<String>) -> Self {
        Self { command, ready, state: Mutex::default() }
    }

    /// Returns once it is ready. It is started if nothing listens at the app's address, and so again if it has gone away.
    pub fn ensure(&self, base: &Base, interrupt: &Interrupt) -> Result<(), Halt> {
        let Some(own) = Url::parse(&base.without_login()).ok().filter(Url::has_host) else {
            return Ok(());
        };
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let address = state.address.get_or_insert(own).clone();
        if let Some(problem) = &state.failure {
            return Err(problem.clone().into());
        }
        if is_listening(&address) {
            return Ok(());
        }
        state.group = None;
        state.group = Some(self.start(&address, interrupt).inspect_err(|halt| {
            if let Halt::Problem(problem) = halt {
                state.failure = Some(problem.clone());
            }
        })?);
        Ok(())
    }

    /// What is wrong with it, while something is.
    fn unreadiness(&self, address: &Url) -> Option<String> {
        let Some(ready) = self.ready.as_ref().filter(|_| is_listening(address)) else {
            return (!is_listening(address))
                .then(|| format!("nothing answers at {}", address.origin().ascii_serialization()));
        };
        let page = address.join(ready).map_or(ready.clone(), String::from);
        let how = ureq::get(&page)
            .config()
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(LONGEST_ANSWER));
        how.build().call().err().map(|error| format!("{page} is not ready ({error})"))
    }

    fn start(&self, address: &Url, interrupt: &Interrupt) -> Result<Group, Halt> {
        let problem = |message| Problem::new(Blame::Surroundings, message);
        let failure =
            |error: io::Error| problem(format!("cannot run the --server command: {error}"));
        let (mut group, mut said) =
            (Group::new(None).map_err(failure)?, tempfile::tempfile().map_err(failure)?);
        let mut shell = leet_process::shell(&self.command);
        shell.stdout(said.try_clone().map_err(failure)?).stderr(said.try_clone().map_err(failure)?);
        let (process, start) = (group.spawn(&mut shell).map_err(failure)?, Instant::now());
        while let Some(wrong) = self.unreadiness(address) {
            // One that ends well may have left the server running.
            if let Some(status) =
                process.try_wait().map_err(failure)?.filter(|status| !status.success())
            {
                return Err(shell::failed(
                    "--server",
                    status,
                    &shell::text_of(&mut said).map_err(failure)?,
                )
                .into());
            }
            if interrupt.is_raised() {
                return Err(DriverError::Interrupted.into());
            }
            if start.elapsed() > LONGEST_START {
                let problem = problem(format!("{wrong} after {} s", LONGEST_START.as_secs()));
                return Err(problem
                    .help("check that the --server command serves that address")
                    .into());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(group)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        state.group.iter_mut().for_each(|group| group.interrupt(LONGEST_END));
    }
}
