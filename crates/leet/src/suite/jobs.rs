//! Each try at a session is saved as a run of its own, and the last is merged into the command's, in the scripts' order.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, PoisonError};

use leet_run::{Attempt, Blame, Entry, Outcome, Problem};

use super::{Address, Chosen, Sessions, Work};
use crate::merge::Merger;
use crate::output::{JobOutput, Output};
use crate::runner::Runner;

const FOLDER: &str = "attempts";

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Running,
    /// With the job that ran it.
    Over(usize),
}

/// Hands the scripts out.
struct Queue<'a> {
    sessions: &'a Sessions<'a>,
    /// By script. It is emptied when no more are to start.
    stages: Mutex<Vec<Stage>>,
    changed: Condvar,
}

impl Queue<'_> {
    /// The first script that this job may start.
    fn next(&self, job: usize) -> Option<usize> {
        let scripts = &self.sessions.choice.scripts;
        let has_own_app = self.sessions.replay.base_url.as_ref().is_some_and(Address::is_per_job);
        let mut stages = self.stages.lock().unwrap_or_else(PoisonError::into_inner);
        while stages.contains(&Stage::Waiting) {
            let is_ready = |at: &usize| {
                let Chosen { after, saver, .. } = &scripts[*at];
                stages[*at] == Stage::Waiting
                    && after.iter().all(|other| matches!(stages[*other], Stage::Over(_)))
                    // A login holds only for the app that it was made with.
                    && saver.is_none_or(|saver| !has_own_app || stages[saver] == Stage::Over(job))
            };
            if let Some(at) = (0..stages.len()).find(is_ready) {
                stages[at] = Stage::Running;
                return Some(at);
            }
            stages = self.changed.wait(stages).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Stage>)) {
        change(&mut self.stages.lock().unwrap_or_else(PoisonError::into_inner));
        self.changed.notify_all();
    }
}

/// However a job ends, no other waits for it.
struct Closing<'a>(&'a Queue<'a>);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.change(Vec::clear);
    }
}

struct Ended {
    earlier: Vec<Attempt>,
    run: Result<PathBuf, Problem>,
}

pub fn run(
    sessions: &Sessions<'_>,
    jobs: usize,
    output: &mut Output,
    work: &Work<'_>,
) -> Result<(), Problem> {
    let scripts = &sessions.choice.scripts;
    let folder = output.folder().unwrap_or(Path::new("")).join(FOLDER);
    let earlier = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    earlier
        .filter(|run| run.join(leet_run::LOG_FILE).exists())
        .for_each(|run| drop(fs::remove_dir_all(run)));
    let replays =
        (0..jobs).map(|job| sessions.replay.for_job(job)).collect::<Result<Vec<_>, _>>()?;
    let outputs = Vec::from_iter((0..jobs).map(|job| output.for_job(job)));
    let queue = Queue {
        sessions,
        stages: vec![Stage::Waiting; scripts.len()].into(),
        changed: Condvar::new(),
    };
    let (tell, told) = mpsc::channel();
    let result = std::thread::scope(|scope| {
        let _closing = Closing(&queue);
        let start = |(number, (replay, own_output))| {
            let job = Job {
                number,
                queue: &queue,
                folder: &folder,
                own_output,
                work,
                tell: tell.clone(),
            };
            // A rule's engine takes as much of the stack as on the main thread.
            std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, move || job.run(replay))
        };
        let threads =
            replays.iter().zip(outputs).enumerate().map(start).collect::<Result<Vec<_>, _>>();
        let threads = threads.map_err(|error| {
            Problem::new(Blame::Surroundings, format!("cannot start a job: {error}"))
        })?;
        drop(tell);
        let mut merger = Merger::new(output);
        let mut merge =
            |at: usize, ended: Ended| merger.session(&scripts[at].name, ended.earlier, ended.run);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (at, ended) in told {
            early.insert(at, ended);
            while let Some(ended) = early.remove(&next) {
                merge(next, ended)?;
                next += 1;
            }
        }
        early.into_iter().try_for_each(|(at, ended)| merge(at, ended))?;
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    let _ = fs::remove_dir(&folder);
    result
}

struct Job<'a> {
    number: usize,
    queue: &'a Queue<'a>,
    folder: &'a Path,
    own_output: JobOutput,
    work: &'a Work<'a>,
    tell: Sender<(usize, Ended)>,
}

impl Job<'_> {
    fn run(self, replay: &crate::options::Replay) -> Result<(), Problem> {
        let (_closing, sessions) = (Closing(self.queue), self.queue.sessions);
        let rules = crate::rule_base::chosen(sessions.rules)?;
        let runner = Runner::new(replay, &rules, sessions.interrupt);
        while let Some(at) = self.queue.next(self.number) {
            let (ended, is_last) = self.try_script(at, &runner);
            let _ = self.tell.send((at, ended));
            if is_last {
                break;
            }
            self.queue.change(|stages| {
                stages.get_mut(at).into_iter().for_each(|stage| *stage = Stage::Over(self.number))
            });
        }
        Ok(())
    }

    /// Also tells whether no session is to start after it.
    fn try_script(&self, at: usize, runner: &Runner<'_>) -> (Ended, bool) {
        let (sessions, mut earlier) = (self.queue.sessions, Vec::new());
        loop {
            let run = self.folder.join(format!("{}-{}", at + 1, earlier.len() + 1));
            let output = match self.attempt(at, runner, &run) {
                Ok(output) => output,
                Err(problem) => {
                    let _ = fs::remove_dir_all(run);
                    return (
                        Ended { earlier, run: Err(problem) },
                        sessions.suite.fail_fast || sessions.interrupt.is_raised(),
                    );
                }
            };
            // A mistake in the user's input would only come again.
            let again = output.results.sessions.last().filter(|session| {
                session.outcome != Outcome::Passed
                    && session.blame() != Some(Blame::Input)
                    && !sessions.interrupt.is_raised()
                    && earlier.len() < usize::from(sessions.suite.retries.unwrap_or(0))
            });
            let Some(session) = again else {
                return (Ended { earlier, run: Ok(run) }, sessions.ends_with(&output));
            };
            let run = run.to_string_lossy().into_owned();
            earlier.push(Attempt { outcome: session.outcome, reason: session.reason(), run });
        }
    }

    fn attempt(&self, at: usize, runner: &Runner<'_>, run: &Path) -> Result<Output, Problem> {
        let mut output = self.own_output.open(run)?;
        output.begin(runner.rules, runner.rules.needs())?;
        output
            .log(&Entry::Session { script: self.queue.sessions.choice.scripts[at].name.clone() })?;
        (self.work)(at, runner, &mut output)?;
        output.flush().map(|()| output)
    }
}
