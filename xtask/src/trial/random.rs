//! `cargo xtask random`: whether whatever a hand does replays to the same state.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fastrand::Rng;
use leet_model::{Patterns, Rect, Role, Snapshot, States, Widget, attribute};

use super::{components, replay};
use crate::{Components, Desktop, Django, Hand, app};

const DJANGO: &str = "django";
/// A person looks this long at a page that has stopped changing.
const GLANCE: Duration = Duration::from_millis(450);
const WORDS: [&str; 8] = ["tea", "7", "Ma", "wells", "x y", "1999-12-31", "(a)", "42.5"];
const KEYS: [&str; 8] = ["Tab", "Escape", "Down", "Up", "Right", "Return", "BackSpace", "ctrl+z"];
/// What leads out of the session, or to a secret or a pixel that a replay would not have.
const SHUNNED: [&str; 6] =
    ["log out", "password", "view site", "user", "skip to", "from the screen"];

#[derive(Args)]
pub struct Options {
    /// How many seeds to try. Each takes the next of the apps
    #[arg(long, default_value_t = 60)]
    seeds: u64,
    #[arg(long, default_value_t = 1, value_name = "SEED")]
    first: u64,
    #[arg(long, default_value_t = 50)]
    gestures: usize,
    #[arg(long, value_delimiter = ',', default_values = Components::PAGES.iter().chain(&[DJANGO]))]
    apps: Vec<String>,
    /// How many seeds are tried at once
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// Use this executable, and build none
    #[arg(long, value_name = "FILE")]
    leet: Option<PathBuf>,
    /// Keep the scripts and runs of the seeds that fail in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let (leet, pages) = (super::executable(options.leet.as_deref())?, Components::start()?);
    let (next, failed) = (AtomicU64::new(options.first), AtomicU64::new(0));
    let work = || -> Result<()> {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed))
            .filter(|seed| *seed < options.first + options.seeds)
        {
            let app = &options.apps[seed as usize % options.apps.len()];
            let mut folder = tempfile::Builder::new()
                .prefix(&format!("{app}-{seed}-"))
                .tempdir_in(options.keep.clone().unwrap_or_else(std::env::temp_dir))?;
            let outcome = try_seed(&leet, &pages, app, seed, options.gestures, folder.path());
            folder.disable_cleanup(outcome.is_err() && options.keep.is_some());
            failed.fetch_add(outcome.is_err().into(), Ordering::Relaxed);
            println!(
                "seed {seed}, {app}: {}",
                outcome.unwrap_or_else(|error| format!("FAILED: {error:#}"))
            );
        }
        Ok(())
    };
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..options.jobs).map(|_| scope.spawn(work)).collect();
        jobs.into_iter().try_for_each(|job| job.join().ok().context("a job has panicked")?)
    })?;
    let alike = options.seeds - failed.into_inner();
    println!(
        "{alike} of {} seeds replayed to the same state, with no gesture lost in silence",
        options.seeds
    );
    ensure!(alike * 100 >= options.seeds * 98, "that is under 98%");
    Ok(())
}

/// Records, replays and compares. Gives a summary of the script.
pub fn try_seed(
    leet: &Path,
    pages: &Components,
    app: &str,
    seed: u64,
    gestures: usize,
    folder: &Path,
) -> Result<String> {
    let password = app::random_password()?;
    let django = (app == DJANGO)
        .then(|| Django::start(&folder.join("data"), Some(0), &password))
        .transpose()?;
    let address =
        django.as_ref().map_or_else(|| pages.address_of(app), |django| django.url() + "/admin/");
    let desktop = Desktop::start()?;
    let (hand, script) = components::start(&desktop, leet, folder, address)?;
    if django.is_some() {
        super::log_in(&hand, &password)?;
        hand.click(r#"link "Books""#)?;
    }
    let mut player =
        Player { hand: &hand, run: folder.join(Hand::RUN), random: Rng::with_seed(seed) };
    (1..=gestures)
        .try_for_each(|number| player.gesture().with_context(|| format!("gesture {number}")))?;
    player.come_to_rest()?;
    let text = hand.script();
    hand.finish()?;

    let data = django.as_ref().map(Django::dump).transpose()?;
    django.iter().try_for_each(Django::reset)?;
    // A random hand may well make the app fail, which is no fault of the replay's.
    replay::alike(leet, &script, &["--select", "app-crashed,app-hung"], &password)?;
    ensure!(django.as_ref().map(Django::dump).transpose()? == data, "the replay left other data");
    let lines: Vec<_> = text.lines().skip_while(|line| !line.is_empty()).skip(1).collect();
    let notes: Vec<_> = lines.iter().filter(|line| line.starts_with('#')).collect();
    Ok(format!("{} steps, {} notes {notes:?}", lines.len() - notes.len(), notes.len()))
}

struct Player<'p> {
    hand: &'p Hand<'p>,
    run: PathBuf,
    random: Rng,
}

impl Player<'_> {
    /// A point on one of the widgets in view that are wanted, and whether that is a list of the browser's own.
    fn pick(
        &mut self,
        snapshot: &Snapshot,
        is_wanted: fn(Widget<'_>) -> bool,
    ) -> Option<((i32, i32), bool)> {
        let view = self.hand.view().grown(-20);
        let seen = |widget: Widget<'_>| {
            Some(widget.bounds?.intersection(view)).filter(|seen| seen.width > 4 && seen.height > 4)
        };
        let is_fair = |widget: &Widget<'_>| {
            widget.is(States::RENDERED)
                && !widget.states.intersects(States::INERT | States::OFFSCREEN)
                && !widget.lineage().take(3).any(is_shunned)
        };
        let wanted =
            snapshot.front()?.subtree().filter(|widget| is_wanted(*widget)).filter(is_fair);
        let wanted: Vec<_> = wanted.filter_map(|widget| Some((seen(widget)?, widget))).collect();
        let (Rect { x, y, width, height }, _) = self.random.choice(wanted)?;
        let at = (
            x + self.random.i32(width / 5..width - width / 5),
            y + self.random.i32(height / 5..height - height / 5),
        );
        let is_there = |widget: &Widget<'_>| {
            widget.is(States::RENDERED) && widget.bounds.is_some_and(|bounds| bounds.contains(at))
        };
        let there: Vec<_> = snapshot.front()?.subtree().filter(is_there).collect();
        let drops_down = there
            .iter()
            .any(|widget| widget.role == Role::Combobox && widget.can(Patterns::SELECTION));
        (!there.into_iter().any(is_shunned)).then_some((at, drops_down))
    }

    fn gesture(&mut self) -> Result<()> {
        let (snapshot, kind) = (self.hand.snapshot(), self.random.u32(..100));
        let is_field: fn(Widget<'_>) -> bool =
            |widget| widget.is(States::EDITABLE) && !widget.is(States::READONLY);
        let is_thing: fn(Widget<'_>) -> bool = |widget| {
            widget.is_control()
                || widget.role.is_cell()
                || matches!(
                    widget.role,
                    Role::ListItem | Role::Separator | Role::Label | Role::Paragraph
                )
        };
        let field = (kind < 15).then(|| self.pick(&snapshot, is_field)).flatten();
        let Some((at, drops_down)) =
            field.or_else(|| (0..20).find_map(|_| self.pick(&snapshot, is_thing)))
        else {
            self.hand.xdotool(&["key", "Escape"])?;
            return self.glance();
        };
        self.hand.move_to(at.0, at.1)?;
        let before = (self.hand.script(), replay::sight(&snapshot));
        let (word, key) =
            (WORDS[self.random.usize(..WORDS.len())], KEYS[self.random.usize(..KEYS.len())]);
        let keys: &[&str] = match kind {
            _ if drops_down => &["click", "1", "sleep", "0.6", "key", "Down", "Return"],
            _ if field.is_some() => {
                &["click", "1", "sleep", "0.5", "type", "--delay", "90", "--", word]
            }
            0..55 => &["click", "1"],
            55..61 => &["click", "--repeat", "2", "--delay", "90", "1"],
            61..65 => &["keydown", "shift", "click", "1", "keyup", "shift"],
            65..76 => &["key", key],
            76..82 => &["click", "--repeat", "2", if self.random.u8(..3) == 0 { "4" } else { "5" }],
            82..85 => &["sleep", "0.3"],
            _ => {
                let near = (at.0 + self.random.i32(-90..90), at.1 + self.random.i32(-12..12));
                let end = self
                    .pick(&snapshot, is_thing)
                    .filter(|_| self.random.bool())
                    .map_or(near, |(end, _)| end);
                self.hand.pull(&[at, (end.0.max(5), end.1.max(self.hand.view().y + 5))])?;
                &["sleep", "0"]
            }
        };
        self.hand.xdotool(keys)?;
        self.glance()?;
        // Only a gesture that presses something must be in the script, and only if it has changed what shows.
        let is_silent = self.hand.script() == before.0 && !(76..85).contains(&kind);
        let is_in_field = before
            .0
            .lines()
            .last()
            .is_some_and(|line| line.starts_with("type") || line.contains("box"));
        ensure!(
            !is_silent || is_in_field || replay::sight(&self.hand.snapshot()) == before.1,
            "{keys:?} at {at:?} was lost in silence"
        );
        Ok(())
    }

    /// Waits until the recording has been still for a moment.
    fn glance(&self) -> Result<()> {
        let state = || {
            (
                self.hand.script(),
                fs::metadata(self.run.join(leet_run::LOG_FILE)).map(|log| log.len()).ok(),
            )
        };
        let (mut last, mut since) = (state(), Instant::now());
        crate::wait_for("the app to rest", || {
            if std::mem::replace(&mut last, state()) != last {
                since = Instant::now();
            }
            (since.elapsed() > GLANCE && (self.hand.is_settled() || since.elapsed() > GLANCE * 4))
                .then_some(())
        })
    }

    /// Ends on clicks beside everything, so that nothing shows only because of where the pointer is.
    fn come_to_rest(&self) -> Result<()> {
        for _ in 0..2 {
            let view = self.hand.view();
            self.hand.move_to(view.right() - 25, view.bottom() - 25)?;
            self.hand.xdotool(&["click", "1", "sleep", "0.6"])?;
            self.glance()?;
        }
        Ok(())
    }
}

fn is_shunned(widget: Widget<'_>) -> bool {
    let words = [widget.given_name(), widget.attribute(attribute::LINK)]
        .map(|text| text.unwrap_or_default().to_lowercase());
    widget.is(States::SECRET)
        || widget.role.is_control()
            && SHUNNED.iter().any(|word| words.iter().any(|text| text.contains(word)))
}
