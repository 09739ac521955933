//! Desktop apps: real toolkits, on real X input.

use std::fs;

use anyhow::Result;
use rustix::process::Signal;
use xtask::trial::desktop::Recording;
use xtask::{Desktop, Hand, wait_for};

use crate::support::{Bench, LEET, Ran, SCRIPT, example};

/// The command of an app that writes what it receives to `received`.
fn gallery() -> String {
    format!("/usr/bin/python3 {} >> received", example("desktop/apps/gallery.py"))
}

fn run_on(bench: &Bench, command: &str, lines: &str, options: &[&str]) -> Ran {
    let script = format!("app desktop {command:?}\nhome {:?}\n{lines}", example("desktop/home"));
    fs::write(bench.path(SCRIPT), script).unwrap();
    bench.replay(options)
}

fn record<'a>(bench: &Bench, desktop: &'a Desktop, options: &[&str]) -> Hand<'a> {
    let options: Vec<_> = options.iter().map(|option| option.to_string()).collect();
    Hand::start(desktop, bench.prepare(desktop.command(LEET)), &bench.path(""), &options, SCRIPT)
        .unwrap()
}

fn steps(bench: &Bench) -> Vec<String> {
    bench
        .read(SCRIPT)
        .lines()
        .skip_while(|line| !line.is_empty())
        .skip(1)
        .map(str::to_owned)
        .collect()
}

fn records_and_replays(session: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let recording = Recording::make(LEET.as_ref(), session, folder.path())?;
    let [recorded, example] = recording.steps()?;
    assert_eq!(recorded, example);
    recording.replay(&[])
}

#[test]
fn a_gtk_3_session_is_recorded_and_replayed() -> Result<()> {
    records_and_replays("gallery")
}

#[test]
fn a_gtk_4_session_is_recorded_and_replayed() -> Result<()> {
    records_and_replays("gnome-calculator")
}

#[test]
fn a_qt_session_is_recorded_and_replayed() -> Result<()> {
    records_and_replays("kcalc")
}

#[test]
fn a_swing_session_is_recorded_and_replayed() -> Result<()> {
    records_and_replays("orders")
}

#[test]
fn a_recording_follows_the_hand_between_two_apps() -> Result<()> {
    records_and_replays("two-apps")
}

#[test]
fn three_relatives_are_added_in_gramps() {
    let bench = Bench::new();
    let script = fs::read_to_string(example("desktop/gramps.leet")).unwrap();
    let relatives = ["Byron, George", "Milbanke, Annabella", "Byron, Allegra"]
        .map(|name| format!("expect text /^{name}/\n"));
    fs::write(bench.path(SCRIPT), script + &relatives.concat()).unwrap();
    let ran = bench.replay(&["--ignore", "nameless-control,console-error", "--timeout", "20s"]);
    assert_eq!(ran.exits(0).found("/message"), []);
}

#[test]
fn the_app_receives_what_a_script_says_and_the_mirror_keeps_up() {
    let mut bench = Bench::new();
    bench.variables.push(("PASSWORD", "hunter22".to_owned()));
    let lines = r#"env "GALLERY_GREETING" "Hello"
        env "GALLERY_ROWS" "3000"
        expect text "Hello"
        type textbox "Name" "old"
        type textbox "Name" "Zoë ÷ 日本語 😀 абвгдежзийклмнопрстуфхцчшщъыьэюя"
        type textbox "Password" $PASSWORD
        select combobox "Colour" "Blue"
        set spinbutton "Copies" "7"
        set slider "Volume" "40"
        check checkbox "Urgent"
        click button "Save"
        click tab "Lists"
        click cell "Parcel 2"
        click cell "Parcel 2"
        double-click cell "sent" in row "Parcel 2345"
        click tab "Faults"
        click button "Filler 25"
        click button "Work""#;
    let ran = run_on(&bench, &gallery(), lines, &["--verify", "--timeout", "20s"]);
    assert_eq!(ran.exits(0).found("/message"), []);
    let received = bench.read("received");
    let received: Vec<_> = received.lines().filter(|line| *line != "chose Parcel 1").collect();
    assert_eq!(
        received,
        [
            "saved Zoë ÷ 日本語 😀 абвгдежзийклмнопрстуфхцчшщъыьэюя 8 Blue 7 40.0 True",
            "chose Parcel 2",
            "chose Parcel 2345",
            "opened Parcel 2345",
            "filler 25",
            "worked 199999990000000",
        ]
    );
    assert!(!bench.all_files().contains("hunter22"));
    bench.assert_nothing_is_left();
}

#[test]
fn cells_ranges_scrolling_and_selection_are_read_and_operated() {
    let lines = r#"env "GALLERY_ROWS" "3000"
        type textbox "Name" "Mind the step"
        select-text textbox "Name" "step"
        expect textbox "Name" selection "step"
        write "gap"
        expect textbox "Name" value "Mind the gap"
        expect spinbutton "Copies" min 1
        expect slider "Volume" max 100
        click tab "Lists"
        expect table rows 3000
        expect table columns 2
        expect cell under "State" in row "Parcel 2" text "held"
        expect row "Parcel 2345" row 2345
        scroll table "0,300"
        expect table scroll "0,300"
        scroll-to cell "Parcel 1"
        expect table scroll "0,0""#;
    run_on(&Bench::new(), &gallery(), lines, &["--verify", "--timeout", "20s"]).exits(0);
}

#[test]
fn drags_strokes_held_keys_and_the_wheel_are_recorded_and_replayed() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = record(&bench, &desktop, &["--app", &gallery()]);
    hand.click(r#"tab "Board""#)?;
    let area = hand.bounds_of("canvas")?;
    hand.move_to(area.x + 30, area.y + 40)?;
    hand.gesture(&["keydown", "shift", "click", "1", "keyup", "shift"])?;
    hand.gesture(&["click", "2"])?;
    hand.gesture(&["click", "5"])?;
    hand.drag(&[(10, 10), (110, 110), (210, 10)].map(|(x, y)| (area.x + x, area.y + y)))?;
    let [card, tray] = [hand.bounds_of(r#"button "Card""#)?, hand.bounds_of(r#"button "Tray""#)?];
    hand.drag(&[(card.x + 50, card.y + 10), (tray.x + 70, tray.y + 10)])?;
    hand.finish()?;
    assert_eq!(
        steps(&bench)[1..],
        [
            r#"click canvas at 30,40 holding "Shift""#,
            "middle-click canvas at 30,40",
            r#"wheel canvas "0,120" at 30,40"#,
            r#"draw canvas "10,10 110,110 210,10""#,
            r#"drag button "Card" at 50,10 to button "Tray" at 70,10"#,
        ]
    );
    let recorded = bench.read("received");
    assert!(
        recorded.contains("1 at 30,40 Shift") && recorded.ends_with("got Card\n"),
        "{recorded}"
    );
    bench.replay(&[]).exits(0);
    assert_eq!(bench.read("received"), recorded.repeat(2));
    Ok(())
}

#[test]
fn a_huge_table_is_not_walked() {
    let bench = Bench::new();
    let lines = "env \"GALLERY_ROWS\" \"50000\"\nclick tab \"Lists\"\nclick cell \"Parcel 5\"";
    run_on(&bench, &gallery(), lines, &["--out", "run", "--timeout", "30s"]).exits(0);
    assert!(!bench.read("run/run.jsonl").contains("Parcel 100"));
}

#[test]
fn a_recording_goes_on_from_a_line() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let lines = "type textbox \"Name\" \"Ada\"\nclick button \"Gone\"\n";
    fs::write(bench.path(SCRIPT), format!("app desktop {:?}\n\n{lines}", gallery()))?;
    let hand = record(&bench, &desktop, &["--from=4"]);
    hand.click(r#"button "Save""#)?;
    assert!(hand.finish()?.success());
    let expected = [r#"type textbox "Name" "Ada""#, r#"click button "Save""#];
    let steps: Vec<_> = steps(&bench).into_iter().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(steps, expected);
    assert!(bench.read("received").starts_with("saved Ada"));
    Ok(())
}

#[test]
fn only_input_to_the_app_is_kept_and_a_password_becomes_a_variable() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = record(&bench, &desktop, &["--app", &gallery()]);
    hand.act_out("type textbox \"Name\" \"Ada\"", "")?;
    hand.xdotool(&["type", "\thunter22"])?;
    hand.until_script_ends_with("$TEST_PASSWORD")?;

    let mut other =
        desktop.command("xmessage").args(["-geometry", "+1200+900", "Another app"]).spawn()?;
    let window = desktop.xdotool(&["search", "--sync", "--onlyvisible", "--class", "xmessage"])?;
    hand.xdotool(&[
        "mousemove",
        "--window",
        window.trim(),
        "60",
        "8",
        "click",
        "1",
        "windowactivate",
        "--sync",
        window.trim(),
    ])?;
    hand.xdotool(&["type", "my diary"])?;
    other.kill().and_then(|()| other.wait())?;

    hand.click(r#"button "Save""#)?;
    assert!(hand.finish()?.success());
    let typed = [
        r#"type textbox "Name" "Ada""#,
        r#"press "Tab""#,
        r#"type textbox "Password" $TEST_PASSWORD"#,
    ];
    assert_eq!(steps(&bench), [&typed[..], &[r#"click button "Save""#]].concat());
    assert!(!["hunter22", "diary"].iter().any(|text| bench.all_files().contains(text)));
    bench.assert_nothing_is_left();
    Ok(())
}

#[test]
fn a_recording_moves_between_a_page_and_a_desktop_app() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = record(
        &bench,
        &desktop,
        &[&format!("{}/first.html", bench.site.address), "--app", "galculator"],
    );
    hand.until_settled()?;
    for (window, key) in
        [("galculator", "7"), ("Chromium", "Tab"), ("Chromium", "Return"), ("galculator", "8")]
    {
        hand.xdotool(&[
            "search",
            "--sync",
            "--onlyvisible",
            "--name",
            window,
            "windowactivate",
            "--sync",
        ])?;
        hand.press(key)?;
    }
    assert!(hand.finish()?.success());
    let to_desktop = r#"switch "galculator""#;
    let on_page = [r#"switch "web""#, r#"press "Tab""#, r#"press "Enter""#];
    assert_eq!(
        bench.recorded(),
        [&[to_desktop, r#"press "7""#], &on_page[..], &[to_desktop, r#"press "8""#]].concat()
    );
    fs::write(
        bench.path(SCRIPT),
        bench.read(SCRIPT)
            + "expect document text \"78\"\nswitch \"web\"\nexpect address \"/second.html\"",
    )?;
    bench.replay(&[]).exits(0);
    Ok(())
}

#[test]
fn kill_9_leaves_no_process_and_no_home() -> Result<()> {
    let (bench, desktop) = (Bench::new(), Desktop::start()?);
    let hand = record(&bench, &desktop, &["--app", &gallery()]);
    hand.click(r#"checkbox "Urgent""#)?;
    hand.end_with(Some(Signal::KILL))?;
    assert_eq!(steps(&bench), [r#"check checkbox "Urgent""#]);
    wait_for("the home to be removed", || bench.leftover_files().is_empty().then_some(()))?;
    bench.assert_nothing_is_left();
    Ok(())
}

#[test]
fn what_an_app_says_of_its_faults_becomes_findings() {
    let bench = Bench::new();
    let lines = ["tab \"Faults\"", "button \"Complain\"", "button \"Throw\"", "button \"Crash\""]
        .map(|target| format!("click {target}\n"));
    let ran = run_on(&bench, &gallery(), &lines.concat(), &[]);
    let found =
        ran.exits(1).says(&["SIGABRT", "Gtk-CRITICAL", "ZeroDivisionError"]).found("/severity");
    assert_eq!(
        found,
        [("app-crashed", "fatal"), ("console-error", "warning"), ("uncaught-exception", "error")]
    );
    bench.assert_nothing_is_left();
}

#[test]
fn a_hang_is_a_fatal_finding() {
    let bench = Bench::new();
    let ran = run_on(&bench, &gallery(), "click tab \"Faults\"\nclick button \"Hang\"", &[]);
    assert_eq!(ran.exits(1).found("/severity"), [("app-hung", "fatal")]);
    bench.assert_nothing_is_left();
}

#[test]
fn an_app_that_does_not_come_up_says_how() {
    for (command, code, said) in [
        ("setsid sleep 600 & sleep 600", 4, "showed no window in 6 s"),
        ("xmessage hello", 4, "exposes no widgets"),
        ("no-such-program", 4, "no-such-program: not found"),
        ("true", 4, "before it showed a window"),
        ("kill -s SEGV $$", 1, "SIGSEGV"),
    ] {
        let bench = Bench::new();
        run_on(&bench, command, "", &["--timeout", "1s"]).exits(code).says(&[said]);
        bench.assert_nothing_is_left();
    }
}

#[test]
fn a_script_that_does_not_fit_its_apps_is_refused_before_any_starts() {
    for (lines, said) in
        [("reload", "`reload` is for a web app"), ("switch \"other\"", "its apps are \"touch\"")]
    {
        let bench = Bench::new();
        run_on(&bench, "touch started", lines, &[]).exits(2).says(&[said, "test.leet:3"]);
        assert!(!bench.path("started").exists());
    }
    let bench = Bench::new();
    let on_wayland = bench
        .command(&["record", "--app", "galculator"])
        .env("WAYLAND_DISPLAY", "wayland-0")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&on_wayland.stderr).contains("no XWayland"));
}

#[test]
fn a_step_on_a_desktop_app_heals() {
    let bench = Bench::new();
    let source = fs::read_to_string(example("desktop/apps/gallery.py")).unwrap();
    fs::write(bench.path("app.py"), &source).unwrap();
    run_on(&bench, "/usr/bin/python3 app.py", "click button \"Save\"\nexpect text /^saved/", &[])
        .exits(0);
    bench.leet(&["repair", SCRIPT, "--write"]).exits(0);
    fs::write(bench.path("app.py"), source.replace("label=\"Save\"", "label=\"Save order\""))
        .unwrap();
    assert_eq!(bench.replay(&[]).exits(0).outcomes(), ["done", "healed", "done"]);
}

#[test]
fn one_probe_reports_what_four_calculators_show_for_a_division_by_zero() {
    let (bench, rules) =
        (Bench::new(), ["--rules", &example("desktop/divide-by-zero.ts"), "--select", "user"]);
    for (command, code, shown) in [
        ("galculator", 1, "inf"),
        ("gnome-calculator", 0, "Division by zero is undefined"),
        ("kcalc", 1, "nan"),
    ] {
        run_on(&bench, command, "", &rules).exits(code).says(&[&format!("7 ÷ 0 shows: {shown}\"")]);
    }
    bench
        .run("open \"/examples/e4-calculator/calculator.html\"", &rules)
        .exits(0)
        .says(&["shows: Cannot divide by zero"]);
}

#[test]
fn a_probe_finds_the_keys_that_kcalc_hides_and_still_obeys() {
    let ran = run_on(&Bench::new(), "kcalc", "", &["--select", "hidden-but-operable"]);
    let found = ran.exits(1).found("/widget/name");
    assert!(found.contains(&("hidden-but-operable", "cos")), "{found:?}");
    assert!(!found.iter().any(|(_, name)| ["Quit", "Science Mode"].contains(name)), "{found:?}");
}
