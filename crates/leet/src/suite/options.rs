//! Which scripts a command runs, and how many at once.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use leet_session::Base;

const JOB: &str = "{job}";
pub const MOST_JOBS: usize = 256;

#[derive(Args, Default)]
#[command(next_help_heading = "Suites")]
pub struct Suite {
    /// How many sessions run at once [default: 1]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run only the scripts whose path holds this text; repeatable
    #[arg(long = "name", value_name = "TEXT")]
    pub names: Vec<String>,
    /// Run only the scripts with one of these tags
    #[arg(long = "tag", value_name = "A,B", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// Leave out those with one of these
    #[arg(long = "skip-tag", value_name = "A,B", value_delimiter = ',')]
    pub skipped_tags: Vec<String>,
    /// Run only those that did not pass in the last run, or with --failed=RUN in that one
    #[arg(long, value_name = "RUN", require_equals = true)]
    pub failed: Option<Option<PathBuf>>,
    /// Run only this share of them, such as 1/3; `leet report` merges the runs
    #[arg(long, value_name = "I/N", value_parser = share)]
    pub shard: Option<(usize, usize)>,
    /// Start no more sessions once one has not passed
    #[arg(long)]
    pub fail_fast: bool,
    /// Try a session that does not pass again, up to so often; one that then passes is flaky
    #[arg(long, value_name = "N")]
    pub retries: Option<u8>,
}

fn share(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
    numbers
        .filter(|(number, of)| (1..=*of).contains(number) && *of <= 10_000)
        .ok_or("write it like 2/3: its number, from 1, and how many shards there are")
}

/// With a job's number, from 1, in place of `{job}`.
pub fn for_job(text: &str, job: usize) -> String {
    text.replace(JOB, &(job + 1).to_string())
}

pub fn is_per_job(text: &str) -> bool {
    text.contains(JOB)
}

/// An app's address, which may be another for each job.
#[derive(Clone)]
pub struct Address {
    text: String,
    pub base: Base,
}

impl Address {
    /// As the first job has it.
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self { text: text.to_owned(), base: Base::parse(&for_job(text, 0))? })
    }

    pub fn for_job(&self, job: usize) -> Result<Self, String> {
        Self::parse(&for_job(&self.text, job))
    }

    pub fn is_per_job(&self) -> bool {
        is_per_job(&self.text)
    }
}
