//! The `leet` crate, as a user's test calls it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use leet::driver::{
    self, AppId, Delta, Driver, DriverError, Handle, Observation, Obstacle, Patience, Settled,
    WidgetData,
};
use leet::{Blame, Leet, Query, Role, States, Verdict};

use crate::support::{Bench, SCRIPT, output};

fn leet(bench: &Bench) -> Leet {
    Leet::new().out(bench.path("run")).timeout(Duration::from_secs(2))
}

fn settings(bench: &Bench, page: &str) -> String {
    format!("app web \"{}/{page}\"", bench.site.address)
}

#[test]
fn the_documented_example_passes_on_the_demo() {
    let bench = Bench::new();
    let mut shop = bench.command(&["demo", "--serve", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(shop.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let port = String::from_iter(
        said.split("127.0.0.1:").nth(1).unwrap().chars().take_while(char::is_ascii_digit),
    );
    let page = include_str!("../../../../docs/library.md");
    let example = page.split("```rust").nth(1).unwrap().split("```").next().unwrap();
    fs::write(bench.path("shop.rs"), example.replace("8000", &port)).unwrap();
    let ran = std::panic::catch_unwind(|| {
        output(&mut bench.prepare(Command::new(crate::export::compile(&bench, "shop.rs"))))
    });
    shop.kill().and_then(|()| shop.wait()).unwrap();
    assert!(ran.unwrap().contains("1 passed"));
}

#[test]
fn a_failed_step_ends_the_session_though_the_test_ignores_it_and_names_its_place() {
    let bench = Bench::new();
    let session = leet(&bench).session(&settings(&bench, "order.html"), |app| {
        let _ = app.click(r#"button "Sned""#);
        let _ = app.click(r#"link "Help with orders""#);
        Ok(())
    });
    let error = session.unwrap_err();
    assert_eq!((error.blame(), bench.site.effects().len()), (Blame::Script, 0));
    assert!(
        error.to_string().contains("the step is at crates/leet/tests/it/library.rs:"),
        "{error}"
    );

    let unset = leet(&bench).session(&settings(&bench, "order.html"), |app| {
        app.type_into(r#"textbox "Name""#, leet::secret("NOT_SET"))
    });
    assert_eq!(unset.unwrap_err().blame(), Blame::Input);
}

#[test]
fn a_rule_in_rust_sees_each_step_of_a_script() {
    let bench = Bench::new();
    bench.write(SCRIPT, "open \"/order.html\"\nhover link \"Help with orders\"");
    let count = |ui: &leet::Snapshot| {
        ui.with_role(Role::Paragraph).filter(|each| each.is(States::RENDERED)).count()
    };
    let rule = leet::after_each_step("hover-shows-nothing", move |moment| match moment.act {
        Some(act) if act.verb == "hover" && count(moment.ui) > count(moment.before) => {
            Verdict::fail("a hover has shown a paragraph")
        }
        _ => Verdict::Pass,
    });
    let error = leet(&bench).rule(rule).select("user").run(bench.path(SCRIPT)).unwrap_err();
    let found = Vec::from_iter(error.report().findings().map(|finding| &*finding.rule));
    assert_eq!((error.blame(), found), (Blame::App, vec!["hover-shows-nothing"]));
}

#[test]
fn probes_from_a_rule_file_run_on_the_steps_that_a_test_has_taken() {
    let bench = Bench::new();
    let (page, rules) = (
        "examples/e4-calculator/calculator.html?faulty",
        crate::support::example("e4-calculator/rules.ts"),
    );
    let session = leet(&bench).rules(rules).session(&settings(&bench, page), |app| {
        ["1", "+", "2", "="].iter().try_for_each(|key| app.click(&format!("button \"{key}\"")))?;
        app.expect(r#"status "Display" text "3""#)
    });
    let error = session.unwrap_err();
    assert!(error.report().findings().any(|finding| finding.repro.is_some()), "{error}");
}

/// A window with one button, which counts its clicks.
struct Counter {
    clicks: u32,
    is_told: bool,
}

impl Driver for Counter {
    fn act(&mut self, command: &driver::Command) -> Result<Option<Obstacle>, DriverError> {
        match command {
            driver::Command::Click { .. } => (self.clicks, self.is_told) = (self.clicks + 1, false),
            driver::Command::Switch(_) | driver::Command::Raise => {}
            _ => return Ok(Some(Obstacle::Impossible)),
        }
        Ok(None)
    }

    fn settle(&mut self, _: Patience) -> Result<Settled, DriverError> {
        Ok(Settled::Quiet)
    }

    fn listen(&mut self, longest: Duration) -> Result<(), DriverError> {
        std::thread::sleep(longest);
        Ok(())
    }

    fn take(&mut self) -> Vec<Observation> {
        let [window, button] = [1, 2].map(|serial| Handle::new(AppId(0), 0, serial));
        let shown =
            WidgetData { states: States::RENDERED | States::ENABLED, ..WidgetData::default() };
        let changed = vec![
            WidgetData {
                handle: window,
                role: Role::Window,
                children: vec![button],
                ..shown.clone()
            },
            WidgetData {
                handle: button,
                role: Role::Button,
                parent: Some(window),
                name: Some(self.clicks.to_string()),
                ..shown
            },
        ];
        let delta = Observation::Delta(Delta { at: Delta::now(), changed, ..Delta::default() });
        Vec::from_iter((!std::mem::replace(&mut self.is_told, true)).then_some(delta))
    }
}

#[test]
fn a_driver_of_the_users_own_gets_the_steps_and_its_widgets_are_checked() {
    let bench = Bench::new();
    let rule = leet::for_each("never-six", Query::role(Role::Button).named("6"), |_| {
        Verdict::fail("is unlucky")
    });
    let start = |text: &str| Ok(Counter { clicks: text.parse().unwrap(), is_told: false });
    let session = leet(&bench).driver(start).rule(rule).session(r#"app desktop "4""#, |app| {
        (4..7).try_for_each(|count| app.click(&format!("button \"{count}\"")))?;
        app.expect(r#"button "7""#)
    });
    let error = session.unwrap_err();
    let found = Vec::from_iter(error.report().findings().map(|finding| &*finding.message));
    assert_eq!((error.problems().count(), found), (0, vec![r#"button "6" is unlucky"#]), "{error}");
}
