use std::fmt::Write;

use leet_model::{
    Changes, Delta, Handle, Needs, Rect, Role, Severity, Snapshot, States, Tally, TextPattern,
    TextRun, Widget, WidgetData,
};
use leet_rules::{
    Check, Checker, Condition, Conditions, Facet, Fault, Moment, Query, Rule, RuleBase, StepRule,
    Store, Subject, Test, Verdict, WidgetRule,
};

fn only(rule: &str) -> RuleBase {
    RuleBase::built_in(&Store::default()).choose(&[rule.to_owned()], &[]).unwrap()
}

fn failures_after(
    checker: &mut Checker<'_>,
    snapshot: &Snapshot,
    changes: Changes,
) -> Vec<(usize, Option<Handle>)> {
    checker.observe(snapshot, changes, 0);
    checker
        .check(snapshot, 1, 0)
        .failures
        .iter()
        .map(|failure| (failure.rule, failure.widget))
        .collect()
}

fn everything(snapshot: &Snapshot) -> Changes {
    Changes(snapshot.widgets().map(|widget| widget.handle).collect())
}

#[test]
fn what_cannot_be_read_is_inconclusive_and_never_a_pass() {
    let snapshot =
        Snapshot::from_outline("button @unknown\nbutton @0,0,0,0 +MOVING\nbutton @0,0,0,0\nbutton");
    let base = only("zero-size-enabled");
    let mut checker = Checker::new(&base, Needs::all());
    failures_after(&mut checker, &snapshot, everything(&snapshot));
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

struct AlwaysFails;

impl StepRule for AlwaysFails {
    fn check(&self, _: Moment<'_>, subjects: &[Option<Widget<'_>>]) -> Result<Vec<Verdict>, Fault> {
        Ok(vec![Verdict::fail("matched"); subjects.len()])
    }
}

#[test]
fn the_network_agrees_with_checking_everything_through_random_changes() {
    let mut random = fastrand::Rng::with_seed(3);
    let roles = [Role::Button, Role::Checkbox, Role::Generic, Role::Row];
    let states =
        [States::RENDERED, States::ENABLED, States::CHECKED, States::OFFSCREEN, States::INERT];
    let names = ["", "Save", "12"].map(String::from);
    let mut tests = vec![
        Test::Control,
        Test::HasName,
        Test::HasId,
        Test::ShowsText,
        Test::Like(Store::default().get("submit").unwrap()),
    ];
    tests.extend(roles.map(Test::Role));
    tests.extend(states.iter().flat_map(|state| [Test::Is(*state), Test::IsNot(*state)]));
    let patterns = [
        TextPattern::whole("Save"),
        TextPattern::whole("12"),
        TextPattern::regex("^sa", true).unwrap(),
        TextPattern::regex("e 1", false).unwrap(),
    ];
    tests.extend(
        [Facet::Name, Facet::Text, Facet::Id].iter().flat_map(|facet| {
            patterns.clone().map(|pattern| Test::Matches(facet.clone(), pattern))
        }),
    );
    let mut query = || {
        (0..random.usize(..3))
            .fold(Query::default(), |query, _| query.and(random.choice(&tests).unwrap().clone()))
    };
    let rule = |number: usize| {
        let when = vec![
            Condition::Present(query().holding(query())),
            Condition::Absent(query().inside(query()).holding(query())),
        ];
        let check = match number % 2 {
            0 => Check::Widget(Box::new(CheckedInDisabled(query()))),
            _ => Check::Step(
                Conditions { when, ..Conditions::each(query().inside(query())) },
                Box::new(AlwaysFails),
            ),
        };
        Rule::new(&format!("rule-{number}"), "random", Severity::Warning, "", check)
    };
    for base in [RuleBase::new((0..60).map(rule).collect()), RuleBase::built_in(&Store::default())]
    {
        let mut snapshot = Snapshot::from_outline(&"link\n checkbox\n  button\n".repeat(8));
        let all: Vec<WidgetData> =
            snapshot.widgets().skip(1).map(|widget| widget.data().clone()).collect();
        let mut checker = Checker::new(&base, Needs::all());
        let mut failures = failures_after(&mut checker, &snapshot, everything(&snapshot)).len();
        for _ in 0..200 {
            let mut data = random.choice(&all).unwrap().clone();
            data.role = random.choice(roles).unwrap();
            data.name = random.choice(names.clone()).filter(|_| random.bool());
            data.id = data.name.clone();
            data.runs =
                random.choice(names.clone()).map(|text| TextRun(0, text)).into_iter().collect();
            data.states ^= random.choice(states).unwrap();
            // As a driver does, it sends a removed widget's parent with it.
            let parent = snapshot.get(data.parent.unwrap()).map(|parent| parent.data().clone());
            let delta = match (random.u8(..4), parent) {
                (0, Some(parent)) if data.children.is_empty() => {
                    Delta { removed: vec![data.handle], changed: vec![parent], ..Delta::default() }
                }
                (1, _) => Delta {
                    moved: vec![(data.handle, Rect::from([0, 0, random.i32(0..2), 1]))],
                    ..Delta::default()
                },
                _ => Delta { changed: vec![data], ..Delta::default() },
            };
            let mut changes = Changes::default();
            snapshot.apply(delta, &mut changes);
            let found = failures_after(&mut checker, &snapshot, changes);
            assert!(checker.agrees_with_naive(&snapshot));
            let all_handles = Changes(snapshot.unordered().map(|widget| widget.handle).collect());
            assert_eq!(
                found,
                failures_after(&mut Checker::new(&base, Needs::all()), &snapshot, all_handles)
            );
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
    let base = RuleBase::built_in(&Store::default());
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
