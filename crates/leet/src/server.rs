//! The app's server, where LEET is to start it.

use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use leet_model::{DriverError, Interrupt};
use leet_process::Group;
use leet_run::{Blame, Problem};
use leet_session::{Base, Halt};

use crate::shell;

const LONGEST_START: Duration = Duration::from_secs(120);
/// A coverage tool writes its data in this time.
const LONGEST_END: Duration = Duration::from_secs(20);

pub struct Server(Group);

fn is_listening(address: &url::Url) -> bool {
    let places = address.socket_addrs(|| None).unwrap_or_default();
    places.iter().any(|place| TcpStream::connect_timeout(place, Duration::from_secs(1)).is_ok())
}

impl Server {
    /// Returns once it takes connections at the app's address. `None` if some server does so already.
    pub fn start(command: &str, base: &Base, interrupt: &Interrupt) -> Result<Option<Self>, Halt> {
        let address = url::Url::parse(base.as_str()).ok();
        let Some(address) = address.filter(|address| address.has_host() && !is_listening(address))
        else {
            return Ok(None);
        };
        let problem = |message| Problem::new(Blame::Surroundings, message);
        let failure =
            |error: io::Error| problem(format!("cannot run the --server command: {error}"));
        let (mut group, mut said) =
            (Group::new(None).map_err(failure)?, tempfile::tempfile().map_err(failure)?);
        let mut shell = leet_process::shell(command);
        shell.stdout(said.try_clone().map_err(failure)?).stderr(said.try_clone().map_err(failure)?);
        let (process, start) = (group.spawn(&mut shell).map_err(failure)?, Instant::now());
        while !is_listening(&address) {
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
                let message = format!(
                    "nothing answers at {} after {} s",
                    base.root(),
                    LONGEST_START.as_secs()
                );
                return Err(problem(message)
                    .help("check that the --server command serves that address")
                    .into());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Some(Self(group)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.interrupt(LONGEST_END);
    }
}
