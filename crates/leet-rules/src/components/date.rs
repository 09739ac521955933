//! A date, entered in one field or in three.

use std::sync::LazyLock;

use leet_locate::Finder;
use leet_model::{Patterns, Role, States, Target, Widget, attribute};
use regex::Regex;

use super::choice::{choose, labels};
use crate::{App, Stop, Store};

/// The parts of a date lie within this many containers of each other, with few widgets beside options.
const FARTHEST: usize = 4;
const MOST_FIELDS: usize = 8;
const LARGEST_SURROUNDINGS: usize = 600;

/// Any three numbers, since a probe is about those that make no date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

impl Date {
    /// Reads `1990-02-29`.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> =
            text.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let [year @ 1000..=9999, month, day] = numbers[..] else { return None };
        Some(Self { year, month, day })
    }

    fn part(self, part: Part) -> u32 {
        [self.day, self.month, self.year][part as usize]
    }

    fn digits(self, part: Part) -> String {
        format!("{:02}", self.part(part))
    }

    fn exists(self) -> bool {
        let leap = self.year.is_multiple_of(4) && !self.year.is_multiple_of(100)
            || self.year.is_multiple_of(400);
        let days = [31, 28 + u32::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        days.get((self.month as usize).wrapping_sub(1))
            .is_some_and(|last| (1..=*last).contains(&self.day))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Day,
    Month,
    Year,
}

type Order = [Part; 3];
const DAY_FIRST: Order = [Part::Day, Part::Month, Part::Year];
const MONTH_FIRST: Order = [Part::Month, Part::Day, Part::Year];
const YEAR_FIRST: Order = [Part::Year, Part::Month, Part::Day];
const KINDS: [(Part, &str); 3] = [(Part::Day, "day"), (Part::Month, "month"), (Part::Year, "year")];

pub(crate) struct DateEntry {
    /// One field, or three in reading order.
    pub fields: Vec<Target>,
    /// The orders, each with its separator, that the page leaves open. The likeliest is first.
    readings: Vec<(Order, String)>,
    /// The platform's own date field, which holds no date that does not exist.
    native: bool,
}

impl DateEntry {
    /// The entry of which this widget is the only or the first field.
    pub fn at(widget: Widget<'_>, store: &Store) -> Option<Self> {
        if !is_part_like(widget) {
            return None;
        }
        let entry = |fields: &[Widget<'_>], readings, native| {
            let finder = Finder::new(widget.snapshot());
            Self {
                fields: fields.iter().map(|field| finder.describe(*field)).collect(),
                readings,
                native,
            }
        };
        if widget.attribute(attribute::TYPE) == Some("date") {
            return Some(entry(&[widget], vec![(YEAR_FIRST, "-".to_owned())], true));
        }
        for container in surroundings(widget) {
            let fields: Vec<_> = container.subtree().filter(|inner| is_part_like(*inner)).collect();
            let fields: Vec<_> = fields
                .iter()
                .copied()
                .filter(|field| !field.ancestors().any(|outer| fields.contains(&outer)))
                .collect();
            if fields.len() > MOST_FIELDS {
                break;
            }
            let triples = fields.windows(3).filter(|three| three.contains(&widget));
            if let Some((three, orders)) = triples
                .map(|three| (three, orders(three, store)))
                .find(|(_, orders)| !orders.is_empty())
            {
                let readings = orders.into_iter().map(|order| (order, String::new())).collect();
                return (three[0] == widget).then(|| entry(three, readings, false));
            }
        }
        let format = widget.is(States::EDITABLE).then(|| format_of(widget, store))?;
        let usual = [
            (YEAR_FIRST, "-"),
            (DAY_FIRST, "/"),
            (MONTH_FIRST, "/"),
            (DAY_FIRST, "."),
            (DAY_FIRST, "-"),
        ];
        let is_typed = matches!(widget.attribute(attribute::TYPE), None | Some("text" | "tel"));
        match format {
            Some(format) if is_typed => Some(entry(&[widget], vec![format], false)),
            None if is_typed
                && store.score("whole-date", widget) > 0
                && part_of(widget, store).is_none() =>
            {
                Some(entry(
                    &[widget],
                    usual.map(|(order, mark)| (order, mark.to_owned())).into(),
                    false,
                ))
            }
            _ => None,
        }
    }

    /// In how many ways the page could want the date.
    pub fn readings(&self) -> usize {
        self.readings.len()
    }

    /// Returns whether the fields took the date, and still hold its day.
    pub fn enter(
        &self,
        app: &mut dyn App,
        date: Date,
        reading: usize,
        store: &Store,
    ) -> Result<bool, Stop> {
        let (order, separator) = &self.readings[reading];
        if self.native && !date.exists() {
            return Ok(false);
        }
        let day_field = match &self.fields[..] {
            [only] => {
                app.type_text(only, &order.map(|part| date.digits(part)).join(separator))?;
                only.clone()
            }
            fields => {
                // A custom list is often named after its value, so it is followed by its handle.
                let handles: Vec<_> = fields
                    .iter()
                    .map(|field| app.find(field).map(|widget| widget.handle))
                    .collect();
                let current = |app: &dyn App, part: Part| {
                    let index = order.iter().position(|each| *each == part).unwrap_or_default();
                    handles[index]
                        .and_then(|handle| app.ui().get(handle))
                        .map_or_else(|| fields[index].clone(), crate::probe::describe)
                };
                // The list of days may depend on the other two.
                for part in YEAR_FIRST {
                    let is_wanted =
                        |label: &str| number_in(label, part, store) == Some(date.part(part));
                    let field = current(app, part);
                    if !choose(app, &field, &date.digits(part), &is_wanted)? {
                        return Ok(false);
                    }
                }
                current(app, Part::Day)
            }
        };
        let shown =
            app.find(&day_field).map(|field| field.value.clone().unwrap_or_else(|| field.text()));
        Ok(shown.is_none_or(|shown| shown.contains(&date.day.to_string())))
    }
}

fn is_part_like(widget: Widget<'_>) -> bool {
    let opens = widget.role == Role::Button && widget.can(Patterns::EXPAND_COLLAPSE);
    widget.is(States::RENDERED | States::ENABLED)
        && (opens
            || widget.role.is_field() && !widget.role.is_toggle() && !widget.is(States::SECRET))
}

fn surroundings(widget: Widget<'_>) -> impl Iterator<Item = Widget<'_>> {
    widget
        .ancestors()
        .take(FARTHEST)
        .take_while(|outer| outer.subtree().nth(LARGEST_SURROUNDINGS).is_none())
}

fn number_in(label: &str, part: Part, store: &Store) -> Option<u32> {
    let digits = label
        .split(|character: char| !character.is_ascii_digit())
        .find(|digits| !digits.is_empty());
    let by_name = || store.month(label).filter(|_| part == Part::Month);
    digits.and_then(|digits| digits.parse().ok()).or_else(by_name)
}

/// Which part a field is for, by what it offers, then by what it is called, then by what it can hold.
fn part_of(field: Widget<'_>, store: &Store) -> Option<Part> {
    let options = labels(field);
    let numbers: Vec<_> =
        options.iter().filter_map(|label| number_in(label, Part::Month, store)).collect();
    let by_range = |highest: u32| match highest {
        12 => Some(Part::Month),
        28..=31 => Some(Part::Day),
        1900..=2200 => Some(Part::Year),
        _ => None,
    };
    let by_options = numbers
        .iter()
        .max()
        .filter(|_| numbers.len() >= 12 && numbers.len() + 2 >= options.len())
        .and_then(|highest| by_range(*highest));
    let by_words = || {
        let mut scores = KINDS.map(|(part, kind)| (store.score(kind, field), part));
        scores.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        (scores[0].0 > scores[1].0).then_some(scores[0].1)
    };
    let by_size = || match field.attribute(attribute::MAX_LENGTH) {
        Some("4") => Some(Part::Year),
        _ => by_range(field.attribute(attribute::MAX)?.parse().ok()?),
    };
    by_options.or_else(by_words).or_else(by_size)
}

/// The orders that fit three fields; none if they are no date.
fn orders(three: &[Widget<'_>], store: &Store) -> Vec<Order> {
    let parts: Vec<_> = three.iter().map(|field| part_of(*field, store)).collect();
    let is_short = |field: &Widget<'_>| field.attribute(attribute::MAX_LENGTH) == Some("2");
    let fits = |order: &Order| {
        order.iter().zip(&parts).zip(three).all(|((wanted, known), field)| {
            known.map_or(*wanted != Part::Year || !is_short(field), |known| known == *wanted)
        })
    };
    // Three short fields may as well be a telephone number, unless something says otherwise.
    let known = parts.iter().flatten().count();
    let unknown_are_short =
        parts.iter().zip(three).all(|(part, field)| part.is_some() || is_short(field));
    let is_announced = || {
        surroundings(three[0]).take(3).any(|outer| {
            outer.text_within(400).is_some_and(|text| store.is_in("whole-date", &text))
        })
    };
    let is_nameless = three.iter().all(|field| field.given_name().is_none());
    if known < 3 && !(known > 0 && unknown_are_short) && !(is_nameless && is_announced()) {
        return Vec::new();
    }
    let others = [
        [Part::Year, Part::Day, Part::Month],
        [Part::Day, Part::Year, Part::Month],
        [Part::Month, Part::Year, Part::Day],
    ];
    [DAY_FIRST, MONTH_FIRST, YEAR_FIRST]
        .into_iter()
        .chain(others.into_iter().filter(|_| known == 3))
        .filter(fits)
        .collect()
}

/// A format such as `DD/MM/YYYY`, in the field's own texts or in a hint beside it.
fn format_of(field: Widget<'_>, store: &Store) -> Option<(Order, String)> {
    static FORMAT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(\pL{2,4})( ?[-./ ] ?)(\pL{2}) ?[-./ ] ?(\pL{2,4})\b")
            .expect("a valid pattern")
    });
    let own = [field.attribute(attribute::PLACEHOLDER), field.given_name(), field.value.as_deref()]
        .into_iter()
        .flatten()
        .map(str::to_owned);
    let alone = surroundings(field).take(2).take_while(|outer| {
        outer.subtree().filter(|inner| inner.is(States::EDITABLE)).count() == 1
    });
    own.chain(alone.filter_map(|outer| outer.text_within(400))).find_map(|text| {
        // A word before the format may pass for its first part, so each start is tried.
        let mut starts = text.char_indices().filter_map(|(at, _)| FORMAT.captures_at(&text, at));
        starts.find_map(|found| {
            let part = |group: usize| {
                KINDS
                    .iter()
                    .find(|(_, kind)| store.is_in(kind, &found[group]))
                    .map(|(part, _)| *part)
            };
            let order = [part(1)?, part(3)?, part(4)?];
            [DAY_FIRST, MONTH_FIRST, YEAR_FIRST]
                .contains(&order)
                .then(|| (order, found[2].to_owned()))
        })
    })
}
