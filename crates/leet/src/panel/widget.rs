//! The widget tree, and what the panel offers for one widget.

use std::collections::BTreeMap;

use leet_locate::Finder;
use leet_model::{
    Expectation, Patterns, Property, Reading, Role, Snapshot, StateWord, States, Step, TextPattern,
    Widget, attribute,
};
use leet_report::{caption, harmless};
use leet_script::print_step;
use serde_json::{Value, json};

const MOST_ROWS: usize = 1_000;
/// Longer text makes a poor `expect`.
const LONGEST_EXPECTED: usize = 200;

/// The telling widgets whose words hold the filter.
pub fn tree(snapshot: &Snapshot, filter: &str) -> Value {
    let filter = filter.to_lowercase();
    let mut rows = snapshot.telling().filter_map(|(widget, depth)| {
        let (caption, facts) = (caption(widget), widget.remarks().join(", "));
        let words = format!("{caption} {facts} #{}", widget.id.as_deref().unwrap_or_default());
        let depth = if filter.is_empty() { depth } else { 0 };
        words.to_lowercase().contains(&filter).then(|| {
            json!({ "handle": widget.handle, "depth": depth, "caption": caption, "facts": facts })
        })
    });
    let listed: Vec<_> = rows.by_ref().take(MOST_ROWS).collect();
    json!({ "rows": listed, "isWhole": rows.next().is_none() })
}

/// For the widget that a person would say was meant, which is the button and not its icon.
pub fn card(pointed: Widget<'_>) -> Value {
    let control =
        pointed.lineage().find(|outer| outer.role.is_control() || outer.label_for.is_some());
    let field = control.map(|control| control.labelled().unwrap_or(control));
    let widget = [pointed]
        .into_iter()
        .filter(|own| own.is_control() && own.is_telling())
        .chain(field)
        .chain(pointed.lineage())
        .find(|each| each.is_telling())
        .unwrap_or(pointed);
    let target = Finder::new(widget.snapshot()).describe(widget);
    let read = [Reading::Value, Reading::Text].into_iter().find_map(|reading| {
        let is_fit =
            !widget.is(States::SECRET) && (reading == Reading::Value) == widget.role.is_field();
        let text =
            widget.reading(reading).filter(|text| is_fit && text.len() < LONGEST_EXPECTED)?;
        Some((reading, text))
    });
    let is_new = |(reading, text): &&(Reading, String)| {
        *reading == Reading::Value
            || !text.is_empty() && (target.name.is_none() || *text != leet_locate::label(widget))
    };
    let reads = read
        .iter()
        .filter(is_new)
        .map(|(reading, text)| Property::Reads(*reading, TextPattern::whole(text)));
    let states = [
        (widget.can(Patterns::TOGGLE), States::CHECKED, [StateWord::Checked, StateWord::Unchecked]),
        (
            widget.can(Patterns::EXPAND_COLLAPSE),
            States::EXPANDED,
            [StateWord::Expanded, StateWord::Collapsed],
        ),
        (widget.is(States::SELECTED), States::SELECTED, [StateWord::Selected; 2]),
        (widget.is_control(), States::ENABLED, [StateWord::Enabled, StateWord::Disabled]),
    ];
    let states = states.into_iter().filter(|(applies, ..)| *applies);
    let states =
        states.map(|(_, state, [yes, no])| Property::Is(if widget.is(state) { yes } else { no }));
    let holding = reads.chain(states).map(|property| Expectation::Has(target.clone(), property));
    let expects = holding.chain([Expectation::Present(target.clone())]);
    let mut card = harmless(json!({
        "handle": widget.handle,
        "target": target.to_string(),
        "facts": widget.remarks(),
        "attributes": BTreeMap::from_iter(widget.attributes.iter().filter(|(key, _)| *key != attribute::SCOPED_ID)),
    }));
    card["expects"] = expects.map(|expectation| print_step(&Step::Expect(expectation))).collect();
    card["rule"] = first_rule(widget, read);
    card
}

/// A rule that holds for the widget as it is, for the tester to make their own.
fn first_rule(widget: Widget<'_>, read: Option<(Reading, String)>) -> Value {
    let name = widget.given_name().filter(|name| name.len() < LONGEST_EXPECTED);
    let role =
        if widget.role == Role::Generic { "text".to_owned() } else { widget.role.to_string() };
    let words = [name.or(widget.id.as_deref()).unwrap_or_default(), &role, "holds"]
        .join(" ")
        .to_lowercase();
    let words =
        words.split(|each: char| !each.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.skip_while(|word| word.starts_with(char::is_numeric)).collect();
    words.drain(words.len().saturating_sub(2).min(3)..words.len().saturating_sub(2));
    let mark = match (name, &widget.id) {
        (Some(name), _) => format!(", name: {}", json!(name)),
        (None, Some(id)) => format!(", id: {}", json!(id)),
        (None, None) => String::new(),
    };
    let check = match read {
        Some((reading, text)) => format!("expect(widget.{reading}).toBe({})", json!(text)),
        None => format!("expect(widget.enabled).toBe({})", widget.is(States::ENABLED)),
    };
    let id = words.join("-");
    let source = format!(
        include_str!("../../templates/first-rule.txt"),
        id = id,
        role = role,
        mark = mark,
        check = check
    );
    json!({ "name": id, "source": source })
}
