//! `scripts/test-windows` builds the programs in `apps`, and names their folder in `LEET_TEST_APPS`.
//! `LEET_REPLAYS` says how often each recording is replayed.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use tempfile::TempDir;

use crate::{exits, leet};

const SCRIPT: &str = "test.leet";
const PASSWORD: &str = "s3same-Open";

/// There is one mouse, so one test has it at a time.
struct Desk {
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

fn program(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("LEET_TEST_APPS").expect("LEET_TEST_APPS is set")).join(name)
}

fn orders(arguments: &str) -> String {
    format!("\"{}\" {arguments}", program("orders.exe").display())
}

fn hand(gestures: &[&str]) {
    exits(0, Command::new(program("hand.exe")).args(gestures));
}

impl Desk {
    fn new() -> Self {
        static MOUSE: Mutex<()> = Mutex::new(());
        Self {
            _turn: MOUSE.lock().unwrap_or_else(PoisonError::into_inner),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn leet(&self, arguments: &[&str]) -> Command {
        let mut leet = leet(self.folder.path(), arguments);
        leet.env("TEST_KEY", PASSWORD);
        leet
    }

    fn run(&self, app: &str, steps: &str, options: &[&str]) -> Command {
        fs::write(self.folder.path().join(SCRIPT), format!("app desktop {app:?}\n{steps}"))
            .unwrap();
        self.leet(&[&["run", SCRIPT], options].concat())
    }

    fn take(&self, name: &str) -> String {
        let text = fs::read_to_string(self.folder.path().join(name)).unwrap_or_default();
        let _ = fs::remove_file(self.folder.path().join(name));
        text
    }

    /// The gestures end by closing the app. Gives the recorded steps, once each replay has had the same effects.
    fn round_trip(&self, app: &str, gestures: &[&str], effects: &str) -> Vec<String> {
        let mut recording =
            self.leet(&["record", "--app", app, "-o", SCRIPT, "--no-panel", "--no-trial"]);
        let mut recording = recording.stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(recording.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line.contains("Recording")));
        let rest = std::thread::spawn(move || Vec::from_iter(said).join("\n"));
        let worked = std::panic::catch_unwind(|| hand(gestures));
        if worked.is_err() {
            recording.kill().unwrap();
        }
        let ending = recording.wait().unwrap();
        let script = fs::read_to_string(self.folder.path().join(SCRIPT)).unwrap();
        println!("{script}");
        let said = rest.join().unwrap();
        assert!(
            worked.is_ok() && ending.success() && !format!("{said}{script}").contains(PASSWORD),
            "{said}"
        );
        assert_eq!(self.take("effects.txt"), effects);
        for replay in 1..=env::var("LEET_REPLAYS").map_or(2, |count| count.parse().unwrap()) {
            exits(0, &mut self.leet(&["run", SCRIPT]));
            assert_eq!(self.take("effects.txt"), effects, "replay {replay}");
        }
        script.lines().skip_while(|line| !line.is_empty()).skip(1).map(str::to_owned).collect()
    }
}

#[test]
fn a_session_on_standard_controls_a_menu_and_a_dialog_replays_with_the_same_effects() {
    let typed = format!("type:{PASSWORD}");
    let gestures = [
        "in:Orders",
        "click:101:50:10",
        "type:Wrong",
        "click:0:20:-9",
        "in:#menu",
        "click:0:30:8",
        "in:Orders",
        "click:101:50:10",
        "type:Zoë \"B\"",
        "key:9",
        &typed,
        "click:103:50:10",
        "key:28",
        "key:28",
        "key:d",
        "click:104:8:10",
        "click:106:8:10",
        "click:107:30:20",
        "click:108:150:12",
        "click:109:50:10",
        "type:One",
        "key:d",
        "type:Two",
        "click:0:155:332",
        "click:110:20:10",
        "in:Confirm",
        "click:7:20:10",
        "in:Orders",
        "click:110:20:10",
        "in:Confirm",
        "key:d",
        "in:Orders",
        "key:12+73",
        "gone:Orders",
    ];
    let order =
        format!("Zoë \"B\"|{PASSWORD}|Oolong|One\r\nTwo|gift 1|large 1|extra 1|cups 2|stars 2");
    let steps =
        Desk::new().round_trip(&orders(""), &gestures, &format!("cleared\ndeclined\n{order}\n"));
    for step in [
        r#"type textbox "Key" $TEST_KEY"#,
        r#"select combobox "Tea" "Oolong""#,
        r#"check checkbox "Gift & card""#,
        r#"click option "Lemon""#,
        r#"set slider "Cups" "2""#,
        r#"type textbox "Notes" "One\nTwo""#,
        r#"check radio "2 stars""#,
    ] {
        assert!(steps.iter().any(|own| own == step), "{step} is not in {steps:#?}");
    }
}

/// That of Windows 11 is an app from the Store, which has another menu and runs outside the job.
#[test]
fn a_text_is_written_searched_and_saved_in_the_notepad_of_wine() {
    let gestures = [
        "in:Notepad",
        "click:0:100:100",
        "type:Green tea",
        "key:d",
        "type:Black tea",
        "key:11+24",
        "key:11+46",
        "in:Find",
        "type:Black",
        "key:d",
        "click:2:20:10",
        "in:Notepad",
        "type:White",
        "in:Notepad",
        "click:0:15:-9",
        "in:#menu",
        "click:0:30:48",
        "in:Save As",
        "type:effects.txt",
        "key:d",
        "in:effects",
        "key:12+73",
        "gone:Notepad",
    ];
    Desk::new().round_trip("notepad", &gestures, "Green tea\r\nWhite tea");
}

#[test]
fn the_built_in_rules_find_a_control_off_the_screen_and_one_with_no_area_and_nothing_else() {
    let desk = Desk::new();
    let steps = "click option \"Ice\"\nexpect option \"Ice\" selected\nclick button \"Order\"\nclick button \"No\"";
    assert!(exits(0, &mut desk.run(&orders(""), steps, &[])).contains("no findings"));
    let said = exits(0, &mut desk.run(&orders("faulty"), steps, &[]));
    let found = [
        "2 warnings",
        "offscreen-enabled  button \"Delete all\"",
        "zero-size-enabled  button \"Staff discount\"",
    ];
    assert!(found.iter().all(|words| said.contains(words)), "{said}");
}

#[test]
fn a_probe_in_typescript_runs_on_a_second_copy_once_writes_are_allowed() {
    let desk = Desk::new();
    let rule = r#"import { expect, rule } from "leet";
        const key: { role: string; name: string } = { role: "button", name: "Divide" };
        rule({ id: "divide", when: key, act: ({ app }) => app.click(key), check: ({ ui }) => expect(ui.get({ id: "112" }).text).not.toMatch(/inf/) });"#;
    fs::write(desk.folder.path().join("rule.ts"), rule).unwrap();
    let mut run = desk.run(&orders(""), "expect text \"Ready\"", &["--rules", "rule.ts"]);
    assert!(exits(2, &mut run).contains("--allow-writes"));
    assert!(exits(1, run.arg("--allow-writes")).contains("Each: inf"));
}

#[test]
fn a_crash_and_a_hang_are_fatal_and_nothing_outlives_leet_however_it_ends() {
    let desk = Desk::new();
    assert!(
        exits(1, &mut desk.run(&orders(""), "click button \"Crash\"", &[])).contains("app-crashed")
    );
    assert!(
        exits(1, &mut desk.run(&orders(""), "click button \"Hang\"", &[])).contains("app-hung")
    );
    hand(&["gone:Orders"]);
    assert!(
        exits(4, &mut desk.run("no-such-program", "", &[])).contains("before it showed a window")
    );

    let by_shell = format!("echo starting & {}", orders(""));
    let mut waiting = desk
        .run(&by_shell, "click button \"Never\"", &["--timeout", "60s"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    hand(&["in:Orders"]);
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    hand(&["gone:Orders"]);
}
