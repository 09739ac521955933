use std::process::ExitCode;
use std::time::Duration;

use leet_model::Interrupt;
use leet_report::Detail;
use leet_run::{Blame, Entry, Problem};
use leet_session::{Base, Plan};

use crate::console::{INTERRUPTED, complain, exit_code, say};
use crate::options::{Demo, Replay, Rules};
use crate::output::Output;
use crate::runner::Runner;
use crate::shop::{SESSION, Shop};

pub fn demo(options: &Demo, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let shop = Shop::start(options.serve.unwrap_or(0))?;
    if options.serve.is_some() {
        say(&format!(
            "The shop is at {0} until Ctrl-C. In another terminal:\n  leet record {0} -o shop.leet",
            shop.address
        ));
        while !interrupt.is_raised() {
            std::thread::sleep(Duration::from_millis(50));
        }
        return Ok(ExitCode::SUCCESS);
    }
    let rules = crate::rule_base::chosen(&Rules::default())?;
    let mut output = Output::create(&options.outputs, &rules, rules.needs(), Detail::Steps)?;
    say("A tester bought some tea, and saw nothing wrong. LEET recorded that session.");
    say("Here it replays the steps, and checks its rules against the whole page after each.\n");
    let replay = Replay { headed: options.headed, ..Replay::default() };
    replay_on(&shop, SESSION, &Runner::new(&replay, &rules, interrupt), &mut output)?;
    output.finish(false)?;
    if output.is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    // The findings are what the demo is for, so only a session that broke off is a failure.
    let problems = output.results.sessions.iter().flat_map(|session| &session.problems);
    let blame = problems.map(|problem| problem.blame).min();
    if blame.is_none() {
        say("\nNo step looks for these bugs. To record a session of your own: leet demo --serve");
    }
    Ok(exit_code(blame))
}

pub fn replay_on(
    shop: &Shop,
    script: &str,
    runner: &Runner<'_>,
    output: &mut Output,
) -> Result<(), Problem> {
    let base = Base::parse(&shop.address).ok();
    let plan = Plan::new("shop.leet", script, base.as_ref(), |_| None).map_err(|problems| {
        problems.iter().for_each(complain);
        Problem::new(Blame::Surroundings, "the demo's own script is at fault")
    })?;
    output.log(&Entry::Session { script: "shop.leet".to_owned() })?;
    runner.run(&plan, output)
}
