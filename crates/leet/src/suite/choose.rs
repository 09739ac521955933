//! Picks the scripts that a command runs: by name, tag, last result and shard.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use leet_model::Step;
use leet_run::{Blame, Outcome, Problem, Shard};
use leet_script::{AppKind, Item};
use leet_session::read_script;

use super::Suite;
use crate::{files, saved, scripts};

/// The sessions of a run, in their order.
#[derive(Default)]
pub struct Choice {
    pub scripts: Vec<Chosen>,
    pub shard: Option<Shard>,
}

#[derive(Default)]
pub struct Chosen {
    pub name: String,
    /// The place of the one that saves the login which this one starts with.
    pub saver: Option<usize>,
    /// The places of those that must be over before it starts.
    pub after: Vec<usize>,
}

/// What a script says of itself. One that cannot be read says nothing.
struct Facts {
    tags: Vec<String>,
    login: Option<String>,
    saves: Vec<String>,
    /// Windows has no private desktop.
    takes_screen: bool,
}

fn facts(path: &Path) -> Option<Facts> {
    let source = read_script(path).ok()?;
    let script = leet_script::parse(&source).ok()?;
    let login = script.items().find_map(|(_, item)| match item {
        Item::Login(name) => Some(name.clone()),
        _ => None,
    });
    let program = leet_session::program(&path.to_string_lossy(), &script).unwrap_or_default();
    let saves = program.into_iter().filter_map(|line| match line.item {
        Some(Item::Step(Step::SaveLogin(name))) => Some(name),
        _ => None,
    });
    let takes_screen = cfg!(windows) && script.apps().any(|(_, app)| app.kind == AppKind::Desktop);
    Some(Facts { takes_screen, tags: script.tags().to_vec(), login, saves: saves.collect() })
}

/// `out` is the folder that is about to be written, where the last run is looked for first.
pub fn choose(paths: &[PathBuf], suite: &Suite, out: Option<&Path>) -> Result<Choice, Problem> {
    let earlier =
        suite.failed.as_ref().map(|run| last_failures(run.as_deref(), out)).transpose()?;
    let all = scripts::find(earlier.as_deref().filter(|_| paths.is_empty()).unwrap_or(paths))?;
    let is_plain = all.len() == 1 && suite.tags.is_empty() && suite.skipped_tags.is_empty();
    let facts = Vec::from_iter(all.iter().map(|path| if is_plain { None } else { facts(path) }));
    let is_wanted = |at: &usize| {
        let name = all[*at].to_string_lossy().to_lowercase();
        let has = |wanted: &[String]| {
            let own = &facts[*at].as_ref()?.tags;
            Some(wanted.iter().any(|tag| own.contains(&tag.to_lowercase())))
        };
        // One whose tags cannot be read is run, so that its mistake shows.
        (suite.names.is_empty()
            || suite.names.iter().any(|part| name.contains(&part.to_lowercase())))
            && (suite.tags.is_empty() || has(&suite.tags) != Some(false))
            && has(&suite.skipped_tags) != Some(true)
    };
    let wanted = Vec::from_iter((0..all.len()).filter(is_wanted));
    if wanted.is_empty() && !all.is_empty() {
        let tags = BTreeSet::from_iter(facts.iter().flatten().flat_map(|facts| facts.tags.clone()));
        let known = (!tags.is_empty())
            .then(|| format!("their tags are {}", Vec::from_iter(tags).join(", ")));
        let problem = Problem::new(Blame::Input, "none of the scripts has such a name or tag");
        return Err(problem
            .notes(known)
            .help("a script gets tags by a line like: tags smoke, checkout"));
    }
    // The run of a shard holds that share alone.
    let share = suite.shard.filter(|_| !paths.is_empty());
    let shard = share.map(|(number, of)| Shard {
        number,
        of,
        suite: hash(wanted.iter().map(|at| &all[*at])),
    });
    let (number, of) = share.unwrap_or((1, 1));
    let failed = earlier.map(|earlier| {
        BTreeSet::from_iter(earlier.iter().filter_map(|path| path.canonicalize().ok()))
    });
    let has_failed = |at: &usize| {
        failed
            .as_ref()
            .is_none_or(|failed| all[*at].canonicalize().is_ok_and(|path| failed.contains(&path)))
    };
    let wanted = wanted.into_iter().skip(number - 1).step_by(of).filter(has_failed);

    let savers = savers(&facts);
    let with_savers = wanted.flat_map(|at| std::iter::successors(Some(at), |at| savers[*at]));
    let chosen = Vec::from_iter(BTreeSet::from_iter(with_savers));
    let script = |(place, at): (usize, &usize)| {
        let saver = savers[*at].and_then(|saver| chosen.binary_search(&saver).ok());
        // A login is replaced only once all above have done with the old one.
        let replaced = facts[*at].iter().flat_map(|own| &own.saves).flat_map(|name| {
            let uses = move |other: &Facts| {
                other.login.as_ref() == Some(name) || other.saves.contains(name)
            };
            let (facts, chosen) = (&facts, &chosen);
            (0..place).filter(move |above| facts[chosen[*above]].as_ref().is_some_and(uses))
        });
        let takes_screen =
            |place: &usize| facts[chosen[*place]].as_ref().is_some_and(|facts| facts.takes_screen);
        let has_screen = takes_screen(&place).then(|| (0..place).rfind(takes_screen)).flatten();
        Chosen {
            name: all[*at].to_string_lossy().into_owned(),
            saver,
            after: replaced.chain(saver).chain(has_screen).collect(),
        }
    };
    Ok(Choice { scripts: chosen.iter().enumerate().map(script).collect(), shard })
}

/// FNV-1a, which is the same for each build and machine, wherever its checkout lies.
fn hash<'a>(scripts: impl Iterator<Item = &'a PathBuf>) -> u32 {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = scripts
        .flat_map(|script| script.strip_prefix(&here).unwrap_or(script))
        .filter(|part| *part != ".");
    let bytes = parts.flat_map(|part| part.as_encoded_bytes().iter().chain(b"/"));
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}

/// For each script, the last one above it that saves the login which it starts with.
fn savers(all: &[Option<Facts>]) -> Vec<Option<usize>> {
    let mut latest = HashMap::new();
    let saver = |(at, facts): (usize, &Option<Facts>)| {
        let Facts { login, saves, .. } = facts.as_ref()?;
        let saver = login.as_ref().and_then(|name| latest.get(name)).copied();
        latest.extend(saves.iter().map(|name| (name.clone(), at)));
        saver
    };
    all.iter().enumerate().map(saver).collect()
}

/// The scripts that did not pass in a run.
fn last_failures(run: Option<&Path>, out: Option<&Path>) -> Result<Vec<PathBuf>, Problem> {
    let named = run.or(out.filter(|out| out.join(leet_run::LOG_FILE).exists()));
    let run = named.map(Path::to_owned).or_else(files::last_run).ok_or_else(|| {
        Problem::new(Blame::Input, "--failed needs an earlier run, and there is none here")
            .help("name its folder, as in --failed=runs/nightly")
    })?;
    let results = saved::results(&run)?;
    let failed = results.sessions.into_iter().filter(|session| session.outcome != Outcome::Passed);
    let failed = Vec::from_iter(
        failed.map(|session| session.script).chain(results.not_run).map(PathBuf::from),
    );
    match failed.iter().find(|script| !script.is_file()) {
        Some(lost) => {
            let message = format!(
                "{} did not pass in {}, and is no script here",
                lost.display(),
                run.display()
            );
            Err(Problem::new(Blame::Input, message)
                .help("run this in the same folder as then, or leave --failed out"))
        }
        None => Ok(failed),
    }
}
