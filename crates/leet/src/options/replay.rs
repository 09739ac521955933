//! How sessions are replayed, for the command line and the library alike.

use std::time::Duration;

use clap::Args;
use leet_model::{Needs, Writes};
use leet_run::{Blame, Problem};
use leet_session::{Base, Settings};

use crate::suite::{Address, for_job};

#[derive(Args, Clone, Default)]
pub struct Replay {
    /// Replaces the address on the script's `app` line; {job} in it stands for the job's number
    #[arg(long, value_name = "URL", value_parser = Address::parse)]
    pub base_url: Option<Address>,
    /// Run the browser on the Selenium Grid at this address
    #[arg(long, value_name = "URL", value_parser = GridAddress)]
    pub grid: Option<leet_web::Grid>,
    /// A shell command that puts the app's data back, run before each session
    #[arg(long, value_name = "COMMAND")]
    pub reset: Option<String>,
    /// Show the browser, and run desktop apps on your own display
    #[arg(long)]
    pub headed: bool,
    /// Break where a target finds no single widget, whatever the object map knows
    #[arg(long)]
    pub no_heal: bool,
    /// Let probes change the app's data, though nothing puts it back
    #[arg(long)]
    pub allow_writes: bool,
    /// How long the probes of one session may take, or the shrinking of its findings [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub probe_budget: Option<Duration>,
    #[arg(skip)]
    pub reset_scope: ResetScope,
    /// These two come only from the library.
    #[arg(skip)]
    pub needs: Needs,
    #[arg(skip)]
    pub driver: Option<crate::launch::OwnDriver>,
    #[command(flatten)]
    pub timing: Timing,
}

/// Where a reset lets probes write.
#[derive(Clone, Default)]
pub enum ResetScope {
    /// For one on the command line.
    #[default]
    Anywhere,
    /// For leet.toml's: the address that it stands beside there, if any.
    Only(Option<Address>),
}

impl Replay {
    pub fn base(&self) -> Option<&Base> {
        self.base_url.as_ref().map(|address| &address.base)
    }

    /// With its own app and reset, if it has those.
    pub fn for_job(&self, job: usize) -> Result<Self, Problem> {
        let own = |address: &Option<Address>| {
            address.as_ref().map(|address| address.for_job(job)).transpose().map_err(|cause| {
                Problem::new(
                    Blame::Input,
                    format!("the base URL is not an address for job {}: {cause}", job + 1),
                )
            })
        };
        Ok(Self {
            base_url: own(&self.base_url)?,
            reset: self.reset.as_ref().map(|reset| for_job(reset, job)),
            reset_scope: match &self.reset_scope {
                ResetScope::Only(address) => ResetScope::Only(own(address)?),
                ResetScope::Anywhere => ResetScope::Anywhere,
            },
            ..self.clone()
        })
    }

    /// What becomes of a probe's writes.
    pub fn writes(&self) -> Writes {
        match &self.reset_scope {
            _ if self.allow_writes => Writes::Allowed,
            ResetScope::Only(own) => {
                Writes::Stopped { except: own.as_ref().map(|own| own.base.root()) }
            }
            ResetScope::Anywhere if self.reset.is_some() => Writes::Allowed,
            ResetScope::Anywhere => Writes::Stopped { except: None },
        }
    }

    pub fn settings(&self, verify: bool) -> Settings {
        Settings { verify, heals: !self.no_heal, ..self.timing.settings() }
    }

    pub fn probe_budget(&self) -> Duration {
        self.probe_budget.unwrap_or(Duration::from_secs(300))
    }
}

/// Unlike the usual parser, it does not quote a mistaken value, which may hold a password.
#[derive(Clone)]
struct GridAddress;

impl clap::builder::TypedValueParser for GridAddress {
    type Value = leet_web::Grid;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let refuse = |cause| command.clone().error(clap::error::ErrorKind::InvalidValue, cause);
        value.to_string_lossy().parse().map_err(|cause| refuse(format!("--grid: {cause}")))
    }
}

#[derive(Args, Clone, Default)]
pub struct Timing {
    /// How long a step waits for its target, and for the app to settle [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
}

impl Timing {
    pub fn settings(&self) -> Settings {
        Settings {
            timeout: self.timeout.unwrap_or(Duration::from_secs(5)),
            verify: false,
            heals: true,
        }
    }

    /// How long an app may answer nothing before it has hung.
    pub fn hang_deadline(&self) -> Duration {
        (self.settings().timeout * 2).max(Duration::from_secs(10))
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let time =
        text.parse::<jiff::SignedDuration>().ok().and_then(|time| Duration::try_from(time).ok());
    time.filter(|time| !time.is_zero() && time.as_secs() <= 3600).ok_or_else(|| {
        "write a time of up to an hour with its unit, such as 500ms or 10s".to_owned()
    })
}
