//! What is typed into a field: values at the edges of what it takes.

use leet_model::{Role, States, Widget, attribute};
use leet_rules::Store;

/// Longer than most columns of a database, and quick enough to type.
const LONG: usize = 260;
const TEXTS: [&str; 8] =
    ["", " ", "a", "0", "-1", "Zoë 漢字 🍵", r#"<b>O'Neil & "Co"</b>"#, r"50% a\b/c?d=e#f"];
const NUMBERS: [&str; 7] = ["", "0", "1", "-1", "0.5", "2147483648", "99999999999999999999"];
const DATES: [&str; 5] = ["", "2024-02-29", "0001-01-01", "1969-12-31", "9999-12-31"];
const EMAILS: [&str; 5] = ["", "a@b", "no-at-sign", "o'neil+tag@example.test", "zoë@example.test"];
const ADDRESSES: [&str; 4] = ["", "example", "https://example.test/ä?b=c#d", "http://"];

pub fn boundaries(field: Widget<'_>, store: &Store) -> Vec<String> {
    let all = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| (*text).to_owned()));
    let ends = [attribute::MIN, attribute::MAX].map(|key| field.attribute(key));
    let given_ends = ends.into_iter().flatten().map(str::to_owned);
    match field.attribute(attribute::TYPE) {
        Some("date") => all(&DATES).into_iter().chain(given_ends).collect(),
        Some("time") => all(&["", "00:00", "23:59"]),
        Some("month") => all(&["", "0001-01", "9999-12"]),
        Some("week") => all(&["", "2020-W53"]),
        Some("datetime-local") => all(&["", "2024-02-29T23:59", "1969-12-31T00:00"]),
        Some("url") => all(&ADDRESSES),
        _ if field.role == Role::SpinButton => {
            let beyond = ends
                .into_iter()
                .zip([-1.0, 1.0])
                .filter_map(|(end, by)| Some((end?.parse::<f64>().ok()? + by).to_string()));
            all(&NUMBERS).into_iter().chain(given_ends).chain(beyond).collect()
        }
        _ if store.score("email", field) > 0 => all(&EMAILS),
        _ => {
            let most = field.attribute(attribute::MAX_LENGTH).and_then(|most| most.parse().ok());
            let is_date = store.score("whole-date", field) > 0;
            let dates = DATES
                .iter()
                .chain(&["2023-02-29"])
                .filter(|_| is_date)
                .map(|date| (*date).to_owned());
            let lines = field.is(States::MULTILINE).then(|| "One\n\nTwo".to_owned());
            let long = "x".repeat(most.unwrap_or(LONG).min(LONG));
            all(&TEXTS).into_iter().chain([long]).chain(dates).chain(lines).collect()
        }
    }
}
