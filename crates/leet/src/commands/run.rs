use std::process::ExitCode;

use leet_model::Interrupt;
use leet_rules::USER_PACK;
use leet_run::{Blame, Problem, Results, RuleResult};

use crate::console::{INTERRUPTED, complain, exit_code, say};
use crate::options::{Rules, Run};
use crate::output::Output;
use crate::panel::{Panel, Role};
use crate::runner::Runner;
use crate::scripts;
use crate::suite::{Sessions, choose};

pub fn run(options: &Run, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let choice = &choose(&options.paths, &options.suite, options.outputs.out.as_deref())?;
    let sessions = Sessions {
        choice,
        suite: &options.suite,
        replay: &options.replay,
        rules: &options.rules,
        interrupt,
    };
    let mut output = Output::create(&options.outputs, &rules, rules.needs(), sessions.detail())?;
    if options.replay.headed && !options.no_panel {
        let role = Role::Replay { pauses_at_findings: options.pause, starts_paused: options.step };
        Panel::open(role, &options.rules, &mut output, interrupt)?;
    }
    sessions.run(&rules, &mut output, &|at, runner, output| {
        replay(
            &choice.scripts[at].name,
            &Runner { verify: options.verify, ..runner.clone() },
            output,
        )
    })?;
    let code = conclude(&mut output, &options.rules);
    let mut steps = output.results.sessions.iter().flat_map(|session| &session.steps);
    if steps.any(|step| step.healed.is_some()) {
        say("`leet repair` shows the healed steps as a diff, and with --write saves them.");
    }
    Ok(code)
}

pub fn replay(script: &str, runner: &Runner<'_>, output: &mut Output) -> Result<(), Problem> {
    match scripts::load(script.as_ref(), runner.options.base()) {
        Err(problems) => output.abandon(problems, false),
        Ok(plan) if plan.has_steps() => runner.run(&plan, output),
        Ok(_) => {
            let problem = Problem::new(Blame::Input, format!("{script} has no steps"));
            output.abandon([problem.help(r#"add one, such as: open "/""#)], false)
        }
    }
}

/// Reports a run of replays or checks, and gives its exit code.
pub fn conclude(output: &mut Output, chosen: &Rules) -> ExitCode {
    let mut problems = Vec::from_iter(output.finish(true).err());
    if !output.is_interrupted() {
        problems.extend(undecided(&output.results, &chosen.select));
    }
    problems.iter().for_each(complain);
    let blame = problems.iter().map(|problem| problem.blame).chain(output.results.blame()).min();
    if output.is_interrupted() { INTERRUPTED.into() } else { exit_code(blame) }
}

/// A rule that the user asked for, and that could never tell, must not look like a pass. One that
/// came with a pack counts only if an option would have let it.
pub fn undecided(results: &Results, selected: &[String]) -> Vec<Problem> {
    let never_decided = results
        .rules
        .iter()
        .filter(|rule| rule.tally.applied > 0 && rule.tally.inconclusive == rule.tally.applied);
    let problem = |RuleResult { info, tally }: &RuleResult| {
        let probes = results.sessions.iter().flat_map(|session| &session.undecided);
        let why = probes
            .filter(|probe| probe.rule == info.id)
            .map(|probe| &probe.why)
            .max_by_key(|why| why.help.is_some());
        let help = why.and_then(|why| why.help.clone());
        let is_chosen =
            info.pack == USER_PACK || selected.iter().any(|id| id.eq_ignore_ascii_case(&info.id));
        let times =
            if tally.applied == 1 { "once".to_owned() } else { format!("{} times", tally.applied) };
        let problem = Problem::new(
            Blame::Input,
            format!("the rule `{}` applied {times} and was never decided", info.id),
        );
        let reason = why
            .map_or("the platform or the saved run does not tell what it reads", |why| &why.reason);
        (is_chosen || help.is_some())
            .then(|| Problem { help, ..problem.notes([reason.to_owned()]) })
    };
    never_decided.filter_map(problem).collect()
}
