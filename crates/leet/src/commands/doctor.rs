use std::process::ExitCode;

use leet_model::{AppId, Interrupt};
use leet_report::{Detail, plain};
use leet_rules::RuleBase;
use leet_run::{Blame, Problem};
use leet_session::{Halt, Plan};

use crate::commands::demo::replay_on;
use crate::console::{INTERRUPTED, exit_code, say};
use crate::launch::{Launch, Purpose};
use crate::options::Replay;
use crate::output::Output;
use crate::runner::Runner;
use crate::shop::{SESSION, Shop};

const HEADLESS: Purpose = Purpose::Replay { headed: false };

pub fn doctor(interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    say(&format!("✓ leet {}", env!("CARGO_PKG_VERSION")));
    let doctor = Doctor { options: Replay::default(), interrupt };
    // A machine may be set up for one kind of app alone, so each is examined whatever the other lacks.
    match doctor.desktop().and_then(|()| doctor.web()) {
        Ok(code) => Ok(code),
        Err(halt) => halt.into_problem().map_or(Ok(INTERRUPTED.into()), Err),
    }
}

struct Doctor<'a> {
    options: Replay,
    interrupt: &'a Interrupt,
}

fn plan(app: &str) -> Result<Plan, Halt> {
    Plan::new("doctor", app, None, |_| None).map_err(|mut problems| problems.swap_remove(0).into())
}

/// For what many machines do without. Tells whether it works.
fn remark<T>(result: Result<T, Halt>, works: &str, fails: &str) -> Result<bool, Halt> {
    match result.map_err(Halt::into_problem) {
        Ok(_) => say(&format!("✓ {works}")),
        Err(None) => return Err(leet_model::DriverError::Interrupted.into()),
        Err(Some(Problem { message, help, .. })) => {
            let help = help.map(|help| format!("; {help}")).unwrap_or_default();
            say(&format!("! {fails}: {}{help}", plain(&message)));
            return Ok(false);
        }
    }
    Ok(true)
}

impl Doctor<'_> {
    fn launch(&self, purpose: Purpose) -> Launch<'_> {
        Launch::new(purpose, &self.options.timing, self.interrupt)
    }

    fn web(&self) -> Result<ExitCode, Halt> {
        say(&format!("✓ browser: {}", plain(&leet_web::find_browser()?.to_string_lossy())));
        let plan = plan(r#"app web "http://127.0.0.1""#)?;
        let version = self.launch(HEADLESS).browser(&plan, AppId::default())?.version().to_owned();
        say(&format!("✓ {} starts, and tells the roles and names of widgets", plain(&version)));

        let mut output = Output::unsaved(Detail::Problems);
        let rules = &RuleBase::new(Vec::new());
        let runner = Runner::new(&self.options, rules, self.interrupt);
        replay_on(&Shop::start(0)?, SESSION, &runner, &mut output)?;
        if output.results.blame().is_some() {
            return Ok(exit_code(Some(Blame::Surroundings)));
        }
        if !output.is_interrupted() {
            say("✓ replay: a session on the demo shop ran to its end");
        }
        let visible = self.launch(Purpose::Record).start(&plan);
        remark(
            visible,
            "recording: a visible browser opens",
            "recording and --headed will not work",
        )?;
        Ok(ExitCode::SUCCESS)
    }

    fn desktop(&self) -> Result<(), Halt> {
        let plan = plan(r#"app desktop "true""#)?;
        let works = "desktop apps: a desktop to replay them on is ready";
        remark(self.launch(HEADLESS).start(&plan), works, "desktop apps cannot be replayed")?;
        let visible = self.launch(Purpose::Record).start(&plan);
        let is_visible = remark(
            visible,
            "desktop apps: your display can show and record them",
            "desktop apps cannot be recorded",
        )?;
        crate::desktop::remarks(is_visible).into_iter().for_each(say);
        Ok(())
    }
}
