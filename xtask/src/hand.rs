//! Works on a recording with real X input, as a tester would.
//!
//! It sees where controls are from the run that the recording is writing, and waits for each
//! gesture to reach the script, so it needs no fixed pauses.

mod mime;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use leet_locate::Finder;
use leet_model::{Changes, Quoted, Rect, Role, Snapshot, Widget};
use leet_run::Entry;
use rustix::process::{Pid, Signal, kill_process};

use crate::Desktop;

/// Generous, since a build machine may be busy. Only a failure waits this long.
const DEADLINE: Duration = Duration::from_secs(60);

const WIDEST_BORDER: i32 = 4;
const MOVES_IN_A_LINE: i32 = 10;

/// The app as a run has left it.
pub fn last_snapshot(run: &Path) -> Snapshot {
    let mut snapshot = Snapshot::default();
    for entry in leet_run::read(run).into_iter().flatten().map_while(Result::ok) {
        if let Entry::Delta(delta) = entry {
            snapshot.apply(delta, &mut Changes::default());
        }
    }
    snapshot
}

/// Asks again and again until there is an answer.
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < DEADLINE {
        if let Some(answer) = answer() {
            return Ok(answer);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    bail!("waited in vain for {what}")
}

pub struct Hand<'a> {
    desktop: &'a Desktop,
    recorder: Child,
    folder: PathBuf,
    script: PathBuf,
    /// Whether it goes by points of a page, and not of the screen.
    is_on_page: bool,
}

impl<'a> Hand<'a> {
    pub const RUN: &'static str = "recorded-run";
    pub const TERMINAL: &'static str = "terminal.txt";

    /// An option that changes nothing in LEET, and without which a hand records with no panel.
    pub const WITH_PANEL: &'static str = "--screenshots=steps";

    /// Starts `leet`, a command on that desktop, recording `script` in `folder`.
    pub fn start(
        desktop: &'a Desktop,
        mut leet: Command,
        folder: &Path,
        options: &[String],
        script: &str,
    ) -> Result<Self> {
        let terminal = File::create(folder.join(Self::TERMINAL))?;
        leet.args(["record", "-o", script, "--out", Self::RUN]).args(options).current_dir(folder);
        leet.args(
            (!options.iter().any(|option| option == Self::WITH_PANEL)).then_some("--no-panel"),
        );
        let recorder = leet.stdout(terminal.try_clone()?).stderr(terminal).spawn()?;
        let hand = Self {
            desktop,
            recorder,
            folder: folder.to_owned(),
            script: folder.join(script),
            is_on_page: false,
        };
        hand.wait("the recording to begin", || {
            hand.terminal().contains("Recording").then_some(())
        })?;
        Ok(hand)
    }

    /// Starts on a web page. In place of an address it takes `--from=LINE`.
    pub fn record(
        desktop: &'a Desktop,
        leet: Command,
        folder: &Path,
        address: &str,
        script: &str,
    ) -> Result<Self> {
        Self::record_with(desktop, leet, folder, &[address.to_owned()], script)
    }

    /// The same, with more options after the address.
    pub fn record_with(
        desktop: &'a Desktop,
        leet: Command,
        folder: &Path,
        options: &[String],
        script: &str,
    ) -> Result<Self> {
        let mut hand = Self::start(desktop, leet, folder, options, script)?;
        hand.is_on_page = true;
        if !options.iter().any(|option| option.starts_with("--from")) {
            hand.until_settled()?;
        }
        Ok(hand)
    }

    /// The part of the page in front that shows.
    pub fn view(&self) -> Rect {
        let snapshot = self.snapshot();
        let scrolled = snapshot.front().and_then(Widget::scroll).unwrap_or_default().0;
        snapshot
            .front()
            .and_then(|page| page.bounds)
            .unwrap_or_default()
            .moved((scrolled.x, scrolled.y))
    }

    /// Where the top left corner of the page would be on the screen.
    fn origin(&self) -> Result<(i32, i32)> {
        if !self.is_on_page {
            return Ok((0, 0));
        }
        // xdotool's own geometry counts a window manager's frame twice.
        let active = || {
            let id = self.desktop.xdotool(&["getactivewindow"]).ok()?;
            crate::command::output(self.desktop.command("xwininfo").args(["-id", id.trim()])).ok()
        };
        let (window, view) = (self.wait("a window", active)?, self.view());
        let read = |key: &str| {
            let value = window
                .lines()
                .find_map(|line| line.trim().strip_prefix(key)?.trim().parse::<i32>().ok());
            value.context("no window")
        };
        // The window's own frame is as wide below the page as beside it.
        let border = ((read("Width:")? - view.width) / 2).min(WIDEST_BORDER);
        Ok((
            read("Absolute upper-left X:")? + border - view.x,
            read("Absolute upper-left Y:")? + read("Height:")? - border - view.bottom(),
        ))
    }

    pub fn script(&self) -> String {
        fs::read_to_string(&self.script).unwrap_or_default()
    }

    pub fn terminal(&self) -> String {
        fs::read_to_string(self.folder.join(Self::TERMINAL)).unwrap_or_default()
    }

    fn wait<T>(&self, what: &str, answer: impl FnMut() -> Option<T>) -> Result<T> {
        wait_for(what, answer).with_context(|| format!("{}\n{}", self.script(), self.terminal()))
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        leet_run::read(&self.folder.join(Self::RUN)).into_iter().flatten().map_while(Result::ok)
    }

    /// Whether the script's last step has been checked.
    pub fn is_settled(&self) -> bool {
        let script = self.script();
        let recorded = script.lines().take_while(|text| !text.starts_with("# replaced"));
        let last = recorded.zip(1..).filter(|(text, _)| !text.starts_with('#')).last();
        self.entries().any(|entry| matches!(entry, Entry::Step(step) if Some((step.text.as_str(), step.line)) == last))
    }

    pub fn until_settled(&self) -> Result<()> {
        self.wait("the last step to end", || self.is_settled().then_some(()))
    }

    pub fn until_script_ends_with(&self, ending: &str) -> Result<()> {
        self.wait(ending, || self.script().trim_end().ends_with(ending).then_some(()))
    }

    /// Runs xdotool, and waits for nothing.
    pub fn xdotool(&self, arguments: &[&str]) -> Result<()> {
        self.desktop.xdotool(arguments).map(drop)
    }

    /// Runs xdotool, and waits until that has changed the script.
    pub fn gesture(&self, arguments: &[&str]) -> Result<()> {
        let before = self.script();
        self.xdotool(arguments)?;
        self.wait(&format!("{arguments:?} to be recorded"), || {
            (self.script() != before).then_some(())
        })
    }

    /// Moves the pointer to a point of the page.
    pub fn move_to(&self, x: i32, y: i32) -> Result<()> {
        let (left, top) = self.origin()?;
        self.xdotool(&["mousemove", &(left + x).to_string(), &(top + y).to_string()])
    }

    /// Goes through points of the page with the button down, at a person's pace, and waits for nothing.
    pub fn pull(&self, corners: &[(i32, i32)]) -> Result<()> {
        let (left, top) = self.origin()?;
        let go = |(x, y): (i32, i32)| format!("mousemove {} {} sleep 0.03", left + x, top + y);
        let between = corners.windows(2).flat_map(|line| {
            let [(x, y), (end_x, end_y)] = [line[0], line[1]];
            (1..=MOVES_IN_A_LINE).map(move |step| {
                (x + (end_x - x) * step / MOVES_IN_A_LINE, y + (end_y - y) * step / MOVES_IN_A_LINE)
            })
        });
        let moves: Vec<_> = between.map(go).collect();
        let first = go(*corners.first().context("a drag starts somewhere")?);
        let words =
            format!("{first} mousedown 1 sleep 0.05 {} sleep 0.7 mouseup 1", moves.join(" "));
        self.xdotool(&words.split(' ').collect::<Vec<_>>())
    }

    pub fn drag(&self, corners: &[(i32, i32)]) -> Result<()> {
        let before = self.script();
        self.pull(corners)?;
        self.wait("the drag to be recorded", || (self.script() != before).then_some(()))?;
        self.until_settled()
    }

    /// Runs xdotool, and waits for the dialog or list that this opens.
    pub fn opening_a_window(&self, arguments: &[&str]) -> Result<()> {
        let windows = || self.desktop.xdotool(&["search", "--onlyvisible", "--name", ".*"]).ok();
        let before = windows();
        self.xdotool(arguments)?;
        self.wait("a window to open", || (windows() != before).then_some(()))
    }

    /// Presses a key of the browser's, and waits for the tab with this title.
    pub fn turn_to(&self, key: &str, title: &str) -> Result<()> {
        self.xdotool(&["key", key])?;
        self.until_window_is(|name| name.starts_with(title))
    }

    pub fn until_window_is(&self, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        let name = || self.desktop.xdotool(&["getactivewindow", "getwindowname"]).ok();
        self.wait("another window", || name().filter(|name| is_wanted(name)).map(drop))
    }

    /// The app as the recording last wrote it down.
    pub fn snapshot(&self) -> Snapshot {
        last_snapshot(&self.folder.join(Self::RUN))
    }

    /// Where a control or label is on the page, or a desktop app's on the screen.
    pub fn bounds_of(&self, target: &str) -> Result<Rect> {
        let parsed = leet_script::parse_target(target)?;
        self.wait(target, || {
            let snapshot = self.snapshot();
            let widget = Finder::new(&snapshot).one(&parsed).ok()?;
            let window = widget.ancestors().last().filter(|window| window.role != Role::Document);
            let corner = window.and_then(|window| window.bounds).unwrap_or_default();
            Some(widget.bounds?.moved((corner.x, corner.y)))
        })
    }

    /// Moves the pointer onto a control or label.
    pub fn point_at(&self, target: &str) -> Result<()> {
        let bounds = self.bounds_of(target)?;
        self.move_to(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2)
    }

    pub fn click(&self, target: &str) -> Result<()> {
        self.point_at(target)?;
        self.click_here()
    }

    pub fn click_here(&self) -> Result<()> {
        self.gesture(&["click", "1"])?;
        self.until_settled()
    }

    pub fn press(&self, key: &str) -> Result<()> {
        self.gesture(&["key", key])?;
        self.until_settled()
    }

    /// Clicks a field and types over what it holds.
    pub fn fill(&self, target: &str, text: &str) -> Result<()> {
        self.point_at(target)?;
        self.gesture(&["click", "1"])?;
        self.xdotool(&["key", "ctrl+a"])?;
        self.write(text)
    }

    fn write(&self, text: &str) -> Result<()> {
        // xdotool lends a key to a character that the layout lacks, and a busy app needs time to see that.
        let pause = if text.is_ascii() { "12" } else { "400" };
        self.gesture(&["type", "--delay", pause, "--", text])?;
        // Otherwise the last keys could pass for the next gesture. A secret's line changes only once.
        let is_whole =
            |line: &str| line.ends_with(&Quoted(text).to_string()) || !line.ends_with('"');
        self.wait(text, || self.script().lines().last().is_some_and(is_whole).then_some(()))
    }

    /// Opens a drop-down list, and picks the option that starts with these letters.
    pub fn select(&self, target: &str, letters: &str) -> Result<()> {
        self.point_at(target)?;
        self.opening_a_window(&["click", "1"])?;
        self.xdotool(&["type", "--", letters])?;
        self.press("Return")
    }

    /// Ends the recording as Ctrl-C does.
    pub fn finish(self) -> Result<ExitStatus> {
        self.end_with(Some(Signal::INT))
    }

    /// Sends the recorder a signal, if any, and waits for it to exit.
    pub fn end_with(mut self, signal: Option<Signal>) -> Result<ExitStatus> {
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&self.recorder), signal)?;
        }
        wait_for("the recorder to exit", || self.recorder.try_wait().ok().flatten())
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        if matches!(self.recorder.try_wait(), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.recorder), Signal::TERM);
            let _ = self.recorder.wait();
        }
    }
}
