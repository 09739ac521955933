use std::process::ExitCode;

use leet_model::{Environment, Interrupt};
use leet_report::{Detail, plain};
use leet_rules::RuleBase;
use leet_run::Problem;
use leet_session::Halt;
use leet_web::Mode;

use crate::commands::demo::replay_on;
use crate::options::Replay;
use crate::output::{INTERRUPTED, Output, exit_code, say};
use crate::runner::{self, Runner, web_options};
use crate::shop::{SESSION, Shop};

pub fn doctor(interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    match examine(interrupt) {
        Ok(code) => Ok(code),
        Err(halt) => halt.into_problem().map_or(Ok(INTERRUPTED.into()), Err),
    }
}

fn examine(interrupt: &Interrupt) -> Result<ExitCode, Halt> {
    say(&format!("✓ leet {}", env!("CARGO_PKG_VERSION")));
    say(&format!("✓ browser: {}", plain(&leet_web::find_browser()?.to_string_lossy())));
    let options = Replay::default();
    let headless = Mode::Replay { environment: Environment::default(), headed: false };
    let version = runner::start(None, web_options(headless, &options.timing, interrupt))?
        .version()
        .to_owned();
    say(&format!("✓ {} starts, and tells the roles and names of widgets", plain(&version)));

    let mut output = Output::unsaved(Detail::Problems);
    let runner =
        Runner { options: &options, rules: &RuleBase::new(Vec::new()), verify: false, interrupt };
    replay_on(&Shop::start(0)?, SESSION, &runner, &mut output)?;
    if output.results.blame().is_some() {
        return Ok(exit_code(Some(leet_run::Blame::Surroundings)));
    }
    if !output.is_interrupted() {
        say("✓ replay: a session on the demo shop ran to its end");
    }

    // A build server has no display and needs none, so this is no failure.
    match runner::start(None, web_options(Mode::Record, &options.timing, interrupt))
        .map_err(Halt::into_problem)
    {
        Ok(_) => say("✓ recording: a visible browser opens"),
        Err(None) => return Ok(INTERRUPTED.into()),
        Err(Some(Problem { message, help, .. })) => {
            say(&format!(
                "! recording and --headed will not work: {}; {}",
                plain(&message),
                help.unwrap_or_default()
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}
