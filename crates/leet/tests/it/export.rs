//! Exported tests are compiled and run, and must do what their script does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::app::npm;

use crate::support::{Bench, LEET, SCRIPT, output};

const STEPS: &str = r##"
    procedure send
      click button "Send \"it\" \\ now"
    end
    open "/order.html"
    # A comment */ with `${marks}`
    type textbox "Name" "\"#A\" \\n `${b}` 'c' \u{202e}🍵"
    type textbox "Password" $WORD
    hover link /^help/i
    remember paragraph #tip text /Order (\d+)/ as $class
    type textbox "Remarks" "One\nTwo \(class)"
    expect textbox "Remarks" value "One Two 42"
    select combobox "Tea" "Sencha \"green\""
    expect combobox "Tea" value /green/
    select listbox "Extras" "Milk", "Honey"
    check checkbox "Gift"
    expect checkbox "Gift" checked
    expect textbox "Street" invalid
    expect textbox "Street" required
    expect textbox "Town" invalid
    expect textbox "Town" required
    expect textbox "Name" not invalid
    expect option "Milk" selected
    expect button "Terms" expanded
    expect button "Inner" not pressed
    type textbox with field "cups" "2"

    maybe click button "Accept cookies"
    call send
    expect status "State" text "Sent"
    press "Control+F2"
    click button "Remove" in row "Bob"
    accept "Remove \"Bob\"?"
    accept /Why/ with "He said \"bye\""
    expect no row "Bob"
    click button "Remove" near "Ada"
    double-click text "Press me"
    right-click paragraph "Press me"
    click paragraph with class "twice" at 4,4 holding "Shift"
    click button "Inner"
    click button "Empty" in frame "Basket"
    upload button "Photo" "cat.txt"
    expect text "Order 42" appeared
    expect row count 1
    expect address "/order.html"
"##;

/// With the effects of the script's own replay.
fn replayed() -> (Bench, Vec<String>) {
    let mut bench = Bench::new();
    bench.variables.push(("WORD", "s3same \"\\".to_owned()));
    fs::write(bench.path("cat.txt"), "Miaow").unwrap();
    bench.run(STEPS, &[]).exits(0);
    let effects = bench.site.effects();
    assert_eq!(effects.len(), 10, "{effects:?}");
    (bench, effects)
}

/// Against the library as it was built for these tests.
pub fn compile(bench: &Bench, file: &str) -> PathBuf {
    let within = |folder: &Path| {
        Vec::from_iter(
            fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()),
        )
    };
    // Each crate's files are in `build/PACKAGE/HASH/out`.
    let packages = within(&Path::new(LEET).with_file_name("build"));
    let folders = Vec::from_iter(
        packages.iter().flat_map(|package| within(package)).map(|unit| unit.join("out")),
    );
    let is_it = |path: &PathBuf| {
        path.file_name()
            .unwrap()
            .to_str()
            .is_some_and(|name| name.starts_with("libleet-") && name.ends_with(".rlib"))
    };
    let libraries = folders.iter().flat_map(|folder| within(folder)).filter(is_it);
    let library =
        libraries.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--test", "--edition=2024", "-Dwarnings", "-Cstrip=debuginfo"])
        .arg(bench.path(file));
    rustc.args(folders.iter().map(|folder| format!("-L{}", folder.display())));
    rustc.args(
        ["rlib", "rmeta"]
            .map(|kind| format!("--extern=leet={}", library.with_extension(kind).display())),
    );
    output(rustc.arg("-o").arg(bench.path("compiled")));
    bench.path("compiled")
}

#[test]
fn exported_rust_has_the_effects_of_its_script_and_still_checks_the_rules() {
    let (bench, effects) = replayed();
    bench.leet(&["export", SCRIPT, "--to", "rust", "-o", "order.rs"]).exits(0);
    assert!(bench.read("order.rs").contains(r##"app.check(r#"checkbox "Gift""#)?;"##));
    let mut test = bench.prepare(Command::new(compile(&bench, "order.rs")));
    output(&mut test);
    assert_eq!(bench.site.effects(), effects);

    let rule =
        r#"import { rule } from "leet"; rule({ id: "never-sent", never: { text: "Sent" } });"#;
    fs::write(bench.path("rule.js"), rule).unwrap();
    fs::write(bench.path("leet.toml"), "rules = ['rule.js']").unwrap();
    let failed = test.output().unwrap();
    assert!(
        !failed.status.success()
            && String::from_utf8_lossy(&failed.stdout).contains("error never-sent")
    );
}

fn playwright(bench: &Bench) -> Command {
    let package = npm::install("@playwright/test", "1.66.1").unwrap();
    let modules = package.ancestors().nth(2).unwrap();
    std::os::unix::fs::symlink(modules, bench.path("node_modules")).unwrap();
    let browser = serde_json::json!(leet_web::find_browser().unwrap());
    let settings = format!(
        "module.exports = {{ timeout: 90000, use: {{ launchOptions: {{ executablePath: {browser} }} }} }};"
    );
    fs::write(bench.path("playwright.config.js"), settings).unwrap();
    let mut node = bench.prepare(Command::new("node"));
    node.arg(Path::new(&package).join("cli.js")).arg("test");
    node
}

#[test]
fn exported_playwright_has_the_effects_of_its_script_and_throws_where_it_cannot_follow() {
    let (bench, effects) = replayed();
    let export = ["export", SCRIPT, "--to", "playwright", "-o", "order.spec.ts", "--force"];
    assert!(!bench.leet(&export).exits(0).said.contains("not exported"));
    let test = bench.read("order.spec.ts");
    assert!(
        test.contains(
            r#"await page.getByRole("checkbox", { name: "Gift", exact: true }).check();"#
        ) && !test.contains("s3same")
    );
    let mut playwright = playwright(&bench);
    output(&mut playwright);
    assert_eq!(bench.site.effects(), effects);

    bench.write(SCRIPT, "open \"/order.html\"\npinch document \"2\"");
    bench.leet(&export).exits(0).says(&["not exported: test.leet:3  pinch"]);
    let failed = playwright.output().unwrap();
    assert!(
        !failed.status.success()
            && String::from_utf8_lossy(&failed.stdout).contains("To do: pinch")
    );
}
