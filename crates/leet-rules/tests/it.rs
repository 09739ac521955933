use std::fmt::Write;

use leet_model::{Changes, Delta, Rect, Role, Severity, Snapshot, States, Tally, WidgetData};
use leet_rules::{Check, Checker, Query, Rule, RuleBase, Subject, Test, Verdict, WidgetRule};

fn only(rule: &str) -> RuleBase {
    RuleBase::built_in().choose(&[rule.to_owned()], &[]).unwrap()
}

fn everything(snapshot: &Snapshot) -> Changes {
    Changes(snapshot.widgets().map(|widget| widget.handle).collect())
}

#[test]
fn what_cannot_be_read_is_inconclusive_and_never_a_pass() {
    let snapshot =
        Snapshot::from_outline("button @unknown\nbutton @0,0,0,0 +MOVING\nbutton @0,0,0,0\nbutton");
    let base = only("zero-size-enabled");
    let mut checker = Checker::new(&base);
    checker.check(&snapshot, everything(&snapshot));
    assert_eq!(checker.tallies(), [Tally { applied: 4, failed: 1, inconclusive: 2 }]);
}

struct CheckedInDisabled(Query);

impl WidgetRule for CheckedInDisabled {
    fn applies_to(&self) -> Query {
        self.0.clone()
    }

    fn check(&self, widget: &Subject<'_>) -> Verdict {
        let is_guarded = widget.is(States::CHECKED)
            && widget.in_tree().ancestors().any(|outer| !outer.is(States::ENABLED));
        if is_guarded { Verdict::fail("lies in something disabled") } else { Verdict::Pass }
    }
}

#[test]
fn the_network_agrees_with_checking_everything_through_random_changes() {
    let mut random = fastrand::Rng::with_seed(3);
    let roles = [Role::Button, Role::Checkbox, Role::Generic, Role::Link];
    let states =
        [States::RENDERED, States::ENABLED, States::CHECKED, States::OFFSCREEN, States::INERT];
    let names = ["", "Save", "12"].map(String::from);
    let mut tests = vec![Test::Control, Test::HasName, Test::HasId, Test::Id("12".into())];
    tests.extend(roles.map(Test::Role).into_iter().chain(names.clone().map(Test::Name)));
    tests.extend(
        states.iter().flat_map(|state| [Test::Is(state.bits()), Test::IsNot(state.bits())]),
    );
    let rule = |number| {
        let query = (0..random.usize(..4))
            .fold(Query::default(), |query, _| query.and(random.choice(&tests).unwrap().clone()));
        Rule::new(
            &format!("rule-{number}"),
            "random",
            Severity::Warning,
            "",
            Check::Widget(Box::new(CheckedInDisabled(query))),
        )
    };
    for base in [RuleBase::new((0..60).map(rule).collect()), RuleBase::built_in()] {
        let mut snapshot = Snapshot::from_outline(&"link\n checkbox\n  button\n".repeat(8));
        let all: Vec<WidgetData> =
            snapshot.widgets().skip(1).map(|widget| widget.data().clone()).collect();
        let mut checker = Checker::new(&base);
        let mut failures = checker.check(&snapshot, everything(&snapshot)).len();
        for _ in 0..500 {
            let mut data = random.choice(&all).unwrap().clone();
            data.role = random.choice(roles).unwrap();
            data.name = random.choice(names.clone()).filter(|_| random.bool());
            data.id = data.name.clone();
            data.states ^= random.choice(states).unwrap();
            let delta = match random.u8(..4) {
                0 => Delta { removed: vec![data.handle], ..Delta::default() },
                1 => Delta {
                    moved: vec![(data.handle, Rect::from([0, 0, random.i32(0..2), 1]))],
                    ..Delta::default()
                },
                _ => Delta { changed: vec![data], ..Delta::default() },
            };
            let mut changes = Changes::default();
            snapshot.apply(delta, &mut changes);
            let found = checker.check(&snapshot, changes);
            assert!(checker.agrees_with_naive(&snapshot));
            let all_handles = Changes(snapshot.unordered().map(|widget| widget.handle).collect());
            assert_eq!(found, Checker::new(&base).check(&snapshot, all_handles));
            failures += found.len();
        }
        assert!(failures > 100, "the changes must make rules fail");
    }
}

/// `UPDATE_DOCS=1 cargo test` writes it, from each rule's own comment.
#[test]
fn the_rule_reference_is_current() {
    const START: &str = "<!-- The rest is generated from the rules' source. -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    let page = std::fs::read_to_string(path).unwrap();
    let mut current = page.split_once(START).unwrap().0.to_owned() + START;
    let mut pack = "";
    let base = RuleBase::built_in();
    for info in base.rules().iter().map(|rule| &rule.info) {
        if std::mem::replace(&mut pack, &info.pack) != info.pack {
            writeln!(current, "\n## The pack `{pack}`").unwrap();
        }
        let file =
            format!("{}/src/builtin/{}.rs", env!("CARGO_MANIFEST_DIR"), info.id.replace('-', "_"));
        let source = std::fs::read_to_string(file).unwrap();
        let comment = source.lines().skip_while(|line| !line.starts_with("/// Finds"));
        let comment: Vec<_> =
            comment.map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
        let (finds, rest) = comment.split_first().unwrap();
        let text = [&[*finds, &info.why], rest].concat().join("\n");
        writeln!(current, "\n### `{}` ({})\n\n{text}", info.id, info.severity).unwrap();
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), current);
}
