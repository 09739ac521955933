use std::path::Path;
use std::process::ExitCode;

use leet_model::{Interrupt, Quoted, Value};
use leet_report::{Detail, plain};
use leet_run::{Blame, Entry, Problem};
use leet_script::{App, Item};
use leet_session::{Base, Draft, Oracle, Session, Start};

use crate::console::{INTERRUPTED, complain, exit_code, say};
use crate::launch::{Launch, Purpose};
use crate::options::Record;
use crate::output::Output;
use crate::panel::{Panel, Role};
use crate::{scripts, trial};

const UNNAMED: &str = "session.leet";

pub fn record(options: &Record, interrupt: &Interrupt) -> Result<ExitCode, Problem> {
    let given = options.start.as_deref();
    let address = |text: &str| {
        Base::parse(text).map_err(|cause| {
            Problem::new(Blame::Input, format!("{} is not an address: {cause}", Quoted(text)))
        })
    };
    let named = given.map(Path::new).filter(|path| scripts::is_script(path) && path.is_file());
    let path = options.output.as_deref().or(named).unwrap_or(Path::new(UNNAMED));
    let Some(from) = options.from else {
        if named.is_some() {
            let problem = Problem::new(
                Blame::Input,
                "a recording starts at an address, and this is a script",
            );
            return Err(problem.help("add --from LINE to record on from one of its lines"));
        }
        let web = given
            .map(address)
            .transpose()?
            .map(|base| Item::App(App::web(base.as_str().to_owned())));
        let draft = Draft::new(path, options.force)?;
        let settings = web
            .into_iter()
            .chain(options.web.settings())
            .chain(options.desktop.settings(path.parent().unwrap_or(path)));
        return match scripts::of_settings(&path.to_string_lossy(), settings) {
            Ok(plan) => run(options, path, Start::Afresh(&plan), draft, interrupt),
            Err(problems) => Ok(refuse(&problems)),
        };
    };
    let source = named.unwrap_or(path);
    let base =
        given.filter(|_| named.is_none()).map(address).transpose()?.or(options.base_url.clone());
    let plan = match scripts::load(source, base.as_ref()) {
        Ok(plan) => plan,
        Err(problems) => return Ok(refuse(&problems)),
    };
    let draft = Draft::new(path, options.force || path == source)?.within(&plan, from)?;
    run(options, path, Start::Line(&plan, from), draft, interrupt)
}

fn refuse(problems: &[Problem]) -> ExitCode {
    problems.iter().for_each(complain);
    exit_code(Some(Blame::Input))
}

fn run(
    options: &Record,
    path: &Path,
    start: Start<'_>,
    draft: Draft,
    interrupt: &Interrupt,
) -> Result<ExitCode, Problem> {
    let rules = crate::rule_base::chosen(&options.rules)?;
    let purpose = if options.from.is_some() { Purpose::Resume } else { Purpose::Record };
    let mut output =
        Output::create(&options.outputs, &rules, rules.needs(), Detail::Steps)?.with_report();
    // The app's window comes second, and so gets the focus.
    if !options.no_panel {
        Panel::open(Role::Record, &options.rules, &mut output, interrupt)?;
    }
    let panel = output.panel.clone();
    let launch = Launch {
        needs: rules.needs() | output.needs,
        reset: options.reset.as_deref(),
        ..Launch::new(purpose, &options.timing, interrupt)
    };
    let driver =
        match output.serve(start.plan(), interrupt).and_then(|()| launch.start(start.plan())) {
            Ok(driver) => driver,
            Err(halt) => return halt.into_problem().map_or(Ok(INTERRUPTED.into()), Err),
        };
    let script = path.to_string_lossy().into_owned();
    output.log(&Entry::Session { script: script.clone() })?;
    let oracle = Oracle::new(&rules, rules.needs(), Some(&mut output));
    let mut session = Session::new(Box::new(driver), oracle, options.timing.settings())
        .with_panel(panel.as_deref().map(|panel| panel as _));
    let invite = || {
        let place = options
            .from
            .map(|line| format!(" in place of line {line}; the lines below it are kept"));
        say(&format!(
            "Recording{}. Press Ctrl-C here, or close the app, to finish.",
            place.unwrap_or_default()
        ));
    };
    let result = leet_session::record(&mut session, start, draft, invite, || interrupt.lower());
    let mut oracle = session.close();
    oracle.end(result)?;
    let (secrets, mut blame) = (oracle.secrets(), None);
    drop(panel);
    output.scrub(&secrets)?;
    output.finish(true)?;
    if let Some(session) =
        output.results.sessions.last().filter(|session| !session.steps.is_empty())
    {
        if !session.unrecorded.is_empty() {
            say(
                "Some gestures are not in the script, so a replay may go otherwise. Each is marked `# not recorded`.",
            );
        }
        say(&format!("Replay it with: {}leet run {}", variables(path), plain(&script)));
        blame = trial::offer(options, path, &secrets, interrupt)?;
    }
    Ok(exit_code(output.results.blame().into_iter().chain(blame).min()))
}

/// The script's variables, as assignments to fill in.
fn variables(script: &Path) -> String {
    let source = std::fs::read_to_string(script).unwrap_or_default();
    let lines = leet_script::parse(&source).unwrap_or_default().lines;
    let names: std::collections::BTreeSet<_> =
        lines.into_iter().flat_map(|line| line.variables).map(|(name, _)| name).collect();
    names.iter().filter(|name| Value::is_secret(name)).map(|name| format!("{name}=… ")).collect()
}
