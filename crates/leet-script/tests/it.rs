use leet_model::{
    Action, Chord, Destination, Expectation, Key, Manner, Modifiers, NamedKey, Offset, Property,
    Reading, Remember, Role, Shape, StateWord, Step, Target, TextPattern, Value,
};
use leet_script::{Item, MAX_SCOPE_DEPTH, Script, format, parse, print_item, print_step};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use strum::{IntoEnumIterator, VariantNames};

const SAMPLE: &str = r#"app web "http://127.0.0.1:8000"
app desktop "python3 till.py" as "till"

# Sign in first.
type textbox "Password" $SHOP_PASSWORD  # from the environment
type textbox #city in dialog "Oslo"
select 2nd listbox "Ham", "Egg"
maybe click button "Delete" #wipe in row /^bob/i
press "Control+Enter"
expect status "Total" text "$12.00"
"#;

fn items(script: &Script) -> Vec<Item> {
    script.items().map(|(_, item)| item.clone()).collect()
}

#[test]
fn comments_and_positions_are_kept() {
    let script = parse(SAMPLE).unwrap();
    assert_eq!(script.to_string(), SAMPLE);
    let line = &script.lines[4];
    assert_eq!(&line.text[line.comment.clone().unwrap()], "# from the environment");
    assert_eq!(&line.text[line.values[0].clone()], "$SHOP_PASSWORD");
    let line = &script.lines[7];
    let targets: Vec<_> = line.targets.iter().map(|span| &line.text[span.clone()]).collect();
    assert_eq!(targets, [r#"button "Delete" #wipe"#, "row /^bob/i"]);
}

#[test]
fn a_file_as_people_save_it_means_the_same_and_prints_as_it_was() {
    let shouted =
        SAMPLE.replace("click button", "CLICK\tButton").replace("Control+Enter", "ctrl + enter");
    let spaced = SAMPLE.replace('\n', " \t\n\n  ");
    for variant in [
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.trim().to_owned(),
        shouted,
        spaced,
    ] {
        let script = parse(&variant).unwrap();
        assert_eq!(items(&script), items(&parse(SAMPLE).unwrap()));
        assert_eq!(script.to_string(), variant);
    }
}

#[test]
fn each_mistake_is_marked_where_it_stands() {
    let deep = format!("click button{}", " in row".repeat(MAX_SCOPE_DEPTH + 1));
    for (line, marked, said) in [
        ("click button “Save”", "“", "plain double quotes"),
        ("click button \"Save", "\"Save", "never ends"),
        ("click \"Save\"", "\"Save\"", "expected a role"),
        ("click button Save", "Save", "in double quotes"),
        ("open /login", "/login", "double quotes"),
        ("type textbox \"City\"", "", "expected what to type"),
        ("type textbox \"Key\" $Secret", "$Secret", "like $SHOP_PASSWORD"),
        (r#"type textbox "Path" "C:\data""#, r"\d", "backslash"),
        ("expect button \"Save\" disabld", "disabld", "did you mean `disabled`?"),
        ("expect title /(/", "/(/", "unclosed group"),
        ("press \"Entre\"", "\"Entre\"", "is not a key"),
        ("maybe reload", "reload", "a step with a target"),
        ("viewport 1x1", "1x1", "from 100 to 10000"),
        ("reload\nlocale \"fr\"", "locale \"fr\"", "move it above line 1"),
        ("locale \"de\"\nlocale \"fr\"", "locale \"fr\"", "already set on line 1"),
        ("app mobile \"x\"", "mobile", "`web` or `desktop`"),
        ("app desktop \"ed a\"\napp desktop \"ed b\"", "app desktop \"ed b\"", "name of its own"),
        ("env \"A=B\" \"c\"", "\"A=B\"", "not a variable's name"),
        (&deep, "in", "at most 16 scopes"),
    ] {
        let error = parse(line).unwrap_err().remove(0);
        assert_eq!(&error.text[error.span.clone()], marked, "{line}");
        assert!(format!("{} {:?}", error.message, error.help).contains(said), "{line}: {error:?}");
    }
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof!["[ -~]{0,12}", any::<String>(), "[\"\\\\#$/,\n\r\t\u{202e} ]{0,6}"]
}

fn pattern() -> impl Strategy<Value = TextPattern> {
    let regex = (r"\^?([a-z#\x22 ]|\\/|\\d\+?){1,6}", any::<bool>());
    prop_oneof![
        text().prop_map(|text| TextPattern::whole(&text)),
        regex.prop_map(|(source, flag)| TextPattern::regex(&source, flag).unwrap())
    ]
}

fn target() -> impl Strategy<Value = Target> {
    use proptest::option::of;
    let roles: Vec<_> = Role::iter().filter(|role| *role != Role::Text).collect();
    let parts = (
        of(1..200usize),
        select(roles),
        of(pattern()),
        of(text()),
        of(("[a-z]{1,6}", text())),
        of(text()),
    );
    let single = parts.prop_map(|(position, role, name, id, attribute, near)| Target {
        position,
        is_hidden: position.is_some_and(|position| position % 5 == 0),
        role,
        name,
        id,
        attribute,
        under: near.as_deref().filter(|near| near.len() % 3 == 0).map(leet_model::collapse),
        near: near.map(|near| leet_model::collapse(&near)),
        ..Target::default()
    });
    let element = (of(1..9usize), proptest::collection::vec(text(), 1..3), any::<bool>()).prop_map(
        |(position, selectors, is_visible)| Target {
            position,
            selectors,
            is_visible,
            ..Target::default()
        },
    );
    let single = prop_oneof![6 => single, 1 => element];
    let chain = proptest::collection::vec(single, 1..4);
    // A lone role before a value reads as a name with its value missing, which is the likelier slip.
    chain
        .prop_map(|chain| {
            chain.into_iter().reduce(|scope, target| target.within(Some(scope))).unwrap()
        })
        .prop_filter("a lone role", |target| *target != Target::role(target.role))
}

fn step() -> impl Strategy<Value = Step> {
    let value = || {
        prop_oneof![text().prop_map(Value::Text), "[A-Z_][A-Z0-9_]{0,8}".prop_map(Value::Variable)]
    };
    let key = prop_oneof![
        select(NamedKey::iter().collect::<Vec<_>>()).prop_map(Key::Named),
        (1..=24u8).prop_map(Key::Function),
        proptest::char::range('!', '~').prop_map(Key::Character),
    ];
    let reading = || select(Reading::iter().collect::<Vec<_>>());
    let state = || select(StateWord::iter().collect::<Vec<_>>());
    let property = prop_oneof![
        (reading(), pattern()).prop_map(|(reading, text)| Property::Reads(reading, text)),
        state().prop_map(Property::Is),
        state().prop_map(Property::IsNot)
    ];
    let offset = || (-999..999, -999..999).prop_map(Offset::from);
    let manner = (proptest::option::of(offset()), 0..16u8)
        .prop_map(|(at, bits)| Manner { at, held: Modifiers::from_bits_truncate(bits) });
    let destination = prop_oneof![
        offset().prop_map(Destination::By),
        (prop_oneof![Just(leet_model::Side::Before), Just(leet_model::Side::After)], target())
            .prop_map(|(side, target)| Destination::Beside(side, target)),
        (target(), proptest::option::of(offset()))
            .prop_map(|(target, at)| Destination::On(target, at)),
    ];
    let values = || proptest::collection::vec(value(), 1..4);
    let parts = (select(Action::VARIANTS), target(), values(), manner, destination, key);
    let action = parts.prop_map(|(verb, target, values, manner, destination, key)| {
        let action = match Shape::of(verb).unwrap() {
            Shape::Bare(make) => make(),
            Shape::With(make, _) => make(values[0].clone()),
            Shape::On(make) => make(target),
            Shape::OnWith(make, _) => make(target, values[0].clone()),
            Shape::OnWithSeveral(make, _) => make(target, values),
            Shape::Pointed(make) => make(target, manner),
            Shape::PointedWith(make, _) => make(target, values[0].clone(), manner),
            Shape::Drag => Action::Drag(target, destination, manner),
            Shape::Press => Action::Press(Chord { modifiers: manner.held, key }),
        };
        assert_eq!(action.verb(), verb);
        action
    });
    let expectation = prop_oneof![
        target().prop_map(Expectation::Present),
        target().prop_map(Expectation::Absent),
        (target(), 0..99usize).prop_map(|(target, count)| Expectation::Count(target, count)),
        (target(), property).prop_map(|(target, property)| Expectation::Has(target, property)),
        pattern().prop_map(Expectation::Address),
        pattern().prop_map(Expectation::Title),
        pattern().prop_map(Expectation::Clipboard),
        target().prop_map(Expectation::Appeared),
        (pattern(), proptest::option::of(pattern()))
            .prop_map(|(name, text)| Expectation::Download(name, text)),
    ];
    prop_oneof![
        9 => (action, any::<bool>()).prop_map(|(action, maybe)| if maybe && action.target().is_some() { Step::Maybe(action) } else { Step::Do(action) }),
        3 => expectation.prop_map(Step::Expect),
        1 => ("[a-z][a-z-]{0,6}", values()).prop_map(|(name, values)| Step::Call(name, values)),
        1 => (target(), reading(), "[a-z][a-z_]{0,6}").prop_map(|(target, reading, name)| Step::Remember(Remember { target, reading, part: None, name })),
        1 => (pattern(), any::<bool>(), proptest::option::of(value())).prop_map(|(message, accepts, text)| Step::Answer(leet_model::Answer { message, accepts, text: text.filter(|_| accepts) })),
        1 => text().prop_map(Step::Note),
        1 => text().prop_map(Step::Todo),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn printing_then_parsing_gives_the_same_step(step in step()) {
        let printed = print_step(&step);
        prop_assert_eq!(parse(&printed).map(|script| items(&script)), Ok(vec![Item::Step(step)]), "{}", printed);
    }

    #[test]
    fn a_script_is_the_same_once_printed_or_formatted_and_formatting_it_again_changes_nothing(
        lines in proptest::collection::vec((step(), "[ \t]{0,2}", "( # [ -~]{0,6})?", "(\n[ \t]?){0,3}"), 1..4),
        ending in select(vec!["\n", "\r\n", "\r"]),
    ) {
        let body = String::from_iter(lines.iter().map(|(step, indent, comment, gap)| format!("{indent}{}{comment}{gap}\n", print_step(step))));
        let source = format!("\u{feff}\nAPP  web \"x\"\nprocedure go $a ,$b\n{body} End\n{body}").replace('\n', ending);
        let script = parse(&source).unwrap();
        let printed = Vec::from_iter(items(&script).iter().map(print_item)).join("\n");
        prop_assert_eq!(items(&parse(&printed).unwrap()), items(&script));
        let (once, comments) = (format(&script), |script: &Script| script.lines.iter().filter(|line| line.comment.is_some()).count());
        let again = parse(&once).unwrap();
        prop_assert_eq!((items(&again), comments(&again)), (items(&script), comments(&script)));
        prop_assert_eq!(format(&again), once);
    }

    #[test]
    fn any_text_parses_or_is_marked_within_its_line(source in r##"((click|type|select|expect|maybe|button|in|no|1st|near|with|é|[ "#$/,\\\n]) ?){0,12}"##) {
        match parse(&source) {
            Ok(script) => prop_assert_eq!(script.to_string(), source),
            Err(errors) => prop_assert!(errors.iter().all(|error| error.text.get(error.span.clone()).is_some())),
        }
    }
}
