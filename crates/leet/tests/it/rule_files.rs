use std::fs;

use crate::support::{Bench, rule_file};

const NOTES: &str = r#"
    open "/notes.html"
    type textbox "Note" "Milk"
    click button "Add"
    click button "Add"
    click button "Add"
    click button "Save"
    click button "Sync"
    click button "Save slowly"
"#;

#[test]
fn rules_of_each_kind_find_what_is_wrong_and_nothing_else() {
    let ran = Bench::new()
        .run(NOTES, &["--rules", &rule_file("notes.ts"), "--select", "user", "--verify"]);
    let expected = [
        ("add-grows-the-list", "expected the count to be 3, but it is 2"),
        ("no-error-toast", r#"alert "Error 7" must never appear"#),
        ("save-says-so", r#"{ with text of its own, text "Saved" } did not appear within 2000 ms"#),
        ("total-is-a-price", r#"status "Total": expected "$NaN0" to match /^\$\d+\.\d\d$/"#),
    ];
    assert_eq!(ran.exits(1).found("/message"), expected);
    ran.says(&["never applied: about-another-page"]);
    assert_eq!(ran.tally("save-says-so"), [2, 1, 0]);
    assert_eq!(ran.tally("save-asks-the-server"), [1, 0, 0]);
    assert_eq!(ran.tally("notes-are-what-was-typed"), [6, 0, 0]);
}

#[test]
fn a_new_rule_applies_to_a_saved_run_with_no_app() {
    let mut bench = Bench::new();
    bench.run(NOTES, &["--out", "saved"]).exits(0);
    bench.variables.push(("LEET_BROWSER", "/no/browser".to_owned()));
    let ran = bench.leet(&[
        "check",
        "saved",
        "--rules",
        &rule_file("notes.ts"),
        "--select",
        "user",
        "--json",
        "results.json",
    ]);
    let rules: Vec<_> = ran.exits(1).found("/rule").into_iter().map(|(rule, _)| rule).collect();
    assert_eq!(rules, ["add-grows-the-list", "total-is-a-price"]);
    assert_eq!(ran.findings()[1]["lines"], serde_json::json!([6]));
    // That run did not watch between steps, so it cannot vouch for a toast.
    assert_eq!(ran.tally("no-error-toast"), [8, 0, 8]);
    bench.leet(&["check", "nowhere"]).exits(2).says(&["cannot read the run in nowhere"]);
}

#[test]
fn a_faulty_rule_exits_2_with_its_file_and_line() {
    let bench = Bench::new();
    bench.write("test.leet", "open \"/notes.html\"");
    for (line, said) in [
        ("check: () => { for (;;); },", "ran for more than 3 s"),
        ("check: async () => { for (;;) await 0; },", "ran for more than 3 s"),
        ("check: () => { throw new RangeError('no') },", "the rule threw RangeError: no"),
        (
            "check: () => { const all = []; for (;;) all.push(new Uint8Array(1e7)); },",
            "more than 256 MB",
        ),
        ("check: function again(): void { again() },", "stack"),
        ("chek: () => expect(1).toBe(1),", "did you mean `check`?"),
        ("when: { rol: 'button' }, check: () => {},", "did you mean `role`?"),
        ("when: { role: 'buton' }, check: () => {},", "did you mean `button`?"),
        ("check: ({ widget }) => expect(widget.txet).toBe('x'),", "did you mean `text`?"),
        ("check: () => expect(1).toBee(1),", "did you mean `toBe`?"),
        ("check: ({ widget }) => { expect(widget.text) },", "asserted nothing"),
        ("check: ({ ui }) => expect(ui.get({ role: 'slider' })).toBeTruthy(),", "there are 0"),
        ("check: () => new Promise(() => {}),", "nothing will resolve"),
        ("check: () => fetch('/effect'),", "fetch is not defined"),
        ("act: ({ app }) => app.clik({ name: 'Add' }), check: () => {},", "did you mean `click`?"),
        ("check: () => expect(1).toBe(1)),", "Expected"),
    ] {
        let file = format!(
            "import {{ expect, rule }} from 'leet';\n\ntype Unused = {{\n  a: 1 }};\nrule({{ id: 'mine', each: {{ role: 'heading' }},\n  {line}\n}});\n"
        );
        fs::write(bench.path("mine.ts"), file).unwrap();
        bench.replay(&["--rules", "mine.ts"]).exits(2).says(&[said, "mine.ts:6"]);
    }
}

#[test]
fn a_rule_file_reaches_nothing_but_rule_files() {
    let bench = Bench::new();
    bench.write("test.leet", "open \"/notes.html\"");
    for import in ["node:fs", "os", "./test.leet", "./missing"] {
        fs::write(
            bench.path("mine.js"),
            format!("\u{feff}// Mine\r\nimport * as it from '{import}';\r\n"),
        )
        .unwrap();
        bench.replay(&["--rules", "mine.js"]).exits(2).says(&["cannot import", "mine.js:2"]);
    }
}

#[test]
fn the_declarations_and_the_implementation_have_the_same_names() {
    let ran = Bench::new()
        .run("open \"/second.html\"", &["--rules", &rule_file("surface.ts"), "--allow-writes"]);
    assert_eq!(ran.exits(0).tally("surface"), [1, 0, 0]);
}

#[test]
fn users_extend_the_store_and_define_components() {
    let ran = Bench::new().run(
        "open \"/notes.html\"\nnote \"The same state\"",
        &["--rules", &rule_file("components.js"), "--select", "user"],
    );
    assert_eq!(ran.exits(0).tally("the-store-is-extended"), [2, 0, 0]);
    // The page shows a clock and a random word, which are no part of its state.
    assert_eq!(ran.tally("a-rating-shows"), [1, 0, 0]);
}

#[test]
fn init_sets_a_folder_up_and_keeps_what_the_user_has_written() {
    let bench = Bench::new();
    bench.leet(&["init"]).exits(0);
    bench.leet(&["rules"]).exits(0).says(&["on  links-say-where-they-go", "off impossible-date"]);
    assert_eq!(
        bench.run("open \"/first.html\"", &[]).exits(0).tally("links-say-where-they-go"),
        [2, 0, 0]
    );
    fs::write(bench.path("leet.toml"), "timeuot = '1s'").unwrap();
    bench.leet(&["init"]).exits(0);
    bench.replay(&[]).exits(2).says(&["unknown field `timeuot`", "leet.toml:1"]);
}

#[test]
fn a_waiver_covers_its_rule_and_target_alone() {
    let bench = Bench::new();
    let waivers = "\u{feff}[[waive]]\r\nrule = 'nameless-control'\r\ntarget = 'button in listitem \"Ann\"'\r\nreason = 'Known'\r\n";
    fs::write(bench.path("leet.toml"), waivers).unwrap();
    let ran = bench.run("open \"/recurring.html\"", &[]);
    ran.exits(0).says(&["2 warnings, 1 waived"]);
    assert_eq!(ran.json["sessions"][0]["waived"][0]["waived"], "Known");

    fs::write(
        bench.path("leet.toml"),
        "[[waive]]\nrule = 'uncaught-exception'\nmessage = 'missing is'\nreason = 'Known'",
    )
    .unwrap();
    bench.run("open \"/faults.html\"\nclick button \"Throw\"", &[]).exits(0);
    bench.run("open \"/faults.html\"\nclick button \"Reject\"", &[]).exits(1);
    fs::write(bench.path("leet.toml"), "[[waive]]\nrule = 'uncaught-exception'").unwrap();
    bench.replay(&[]).exits(2).says(&["missing field `reason`"]);
}

#[test]
fn leet_rules_says_why_a_rule_applies_and_tests_it_on_pages() {
    let (bench, file) = (Bench::new(), rule_file("notes.ts"));
    bench.write("test.leet", NOTES);
    let explain = |rule, at| bench.leet(&["rules", rule, "--rules", &file, "--at", at]);
    explain("add-grows-the-list", "test.leet:3").exits(0).says(&[
        "does not apply",
        "✗ after click",
        "the step is type",
    ]);
    explain("add-grows-the-list", "test.leet:6")
        .exits(0)
        .says(&["applies", "it finds: expected the count"]);
    explain("about-another-page", "test.leet:2").exits(0).says(&["passes `role slider`"]);

    fs::write(bench.path("good.html"), "<output aria-label=Total>$1.00</output>").unwrap();
    fs::write(bench.path("bad.html"), "<output aria-label=Total>1</output>").unwrap();
    let test = |fails, passes| {
        bench.leet(&[
            "rules",
            "total-is-a-price",
            "--rules",
            &file,
            "--fails",
            fails,
            "--passes",
            passes,
        ])
    };
    test("bad.html", "good.html").exits(0);
    test("good.html", "bad.html")
        .exits(1)
        .says(&["✗ good.html must fail: passed", "✗ bad.html must pass: found"]);
}

#[test]
fn a_rule_sees_what_the_app_shows_only_when_it_next_polls_its_data() {
    let steps = format!("open \"/polled.html\"\n{}", "click button \"Add\"\n".repeat(5));
    let ran = Bench::new()
        .run(&steps, &["--rules", &rule_file("notes.ts"), "--select", "add-grows-the-list"]);
    assert_eq!(ran.exits(0).tally("add-grows-the-list"), [5, 0, 0]);
}
