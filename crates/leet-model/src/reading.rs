//! What each pattern tells of a widget.

use strum::{Display, EnumIter, EnumString};

use crate::{Offset, Patterns, Role, States, Widget, attribute};

/// Something that can be read of a widget, as a script spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Reading {
    Text,
    Value,
    Selection,
    Min,
    Max,
    Scroll,
    Rows,
    Columns,
    Row,
    Column,
    Header,
    Size,
    Place,
    Dock,
    View,
}

impl Widget<'_> {
    /// Its own patterns, and those that follow from its place in the tree and its attributes.
    pub fn all_patterns(self) -> Patterns {
        let has = |key| self.attribute(key).is_some();
        let is_cell = self.role.is_cell() && self.table().is_some();
        let derived = [
            (
                Patterns::TEXT,
                self.is(States::EDITABLE)
                    || self.role == Role::Document
                    || self.runs.iter().any(|run| !run.1.trim().is_empty()),
            ),
            (
                Patterns::RANGE_VALUE,
                matches!(self.role, Role::SpinButton | Role::ProgressBar | Role::Meter),
            ),
            (Patterns::TRANSFORM, self.can(Patterns::WINDOW)),
            (Patterns::SCROLL, has(attribute::SCROLL)),
            (Patterns::SCROLL_ITEM, self.ancestors().any(|outer| outer.scroll().is_some())),
            (Patterns::GRID, self.role.is_table()),
            (Patterns::GRID_ITEM, is_cell),
            (Patterns::TABLE, self.role.is_table() && self.headers().next().is_some()),
            (Patterns::TABLE_ITEM, is_cell && self.column_header().is_some()),
            (Patterns::DOCK, has(attribute::DOCK)),
            (Patterns::MULTIPLE_VIEW, has(attribute::VIEW)),
        ];
        let derived = derived.into_iter().filter(|(_, holds)| *holds);
        derived.fold(self.patterns, |all, (pattern, _)| all | pattern)
    }

    /// How far it is scrolled, and how far it can be. A frame scrolls by its document.
    pub fn scroll(self) -> Option<(Offset, Offset)> {
        let scroller = if self.role == Role::Frame { self.children().next()? } else { self };
        let (now, farthest) = scroller.attribute(attribute::SCROLL)?.split_once(' ')?;
        Some((now.parse().ok()?, farthest.parse().ok()?))
    }

    /// What scrolls it: itself, or a plain box that it fills or that fills it.
    pub fn scroller(self) -> Option<Self> {
        let is_box = |other: &Self| other.role == Role::Generic && other.is(States::RENDERED);
        let holds_one = |outer: &Self| {
            outer.children().filter(|part| part.role != Role::ScrollBar).count() == 1
        };
        let within =
            self.subtree().skip(1).take_while(|inner| is_box(inner) || !inner.is(States::RENDERED));
        let around = self.ancestors().take_while(|outer| is_box(outer) && holds_one(outer));
        [self].into_iter().chain(within).chain(around).find(|each| each.scroll().is_some())
    }

    /// `None` if the widget has no such thing, or the platform does not tell it.
    pub fn reading(self, what: Reading) -> Option<String> {
        let stated = |key| self.attribute(key).map(str::to_owned);
        let of_table =
            |count: fn(Self) -> usize| self.role.is_table().then(|| count(self).to_string());
        match what {
            Reading::Text => Some(self.text()),
            Reading::Value => self.value.clone(),
            Reading::Selection => self.selection(),
            Reading::Min => stated(attribute::MIN),
            Reading::Max => stated(attribute::MAX),
            Reading::Scroll => {
                self.scroller().and_then(Self::scroll).map(|(now, _)| now.to_string())
            }
            Reading::Rows => of_table(Self::row_count),
            Reading::Columns => of_table(Self::column_count),
            Reading::Row => self.row_number().map(|number| number.to_string()),
            Reading::Column => self.column_number().map(|number| number.to_string()),
            Reading::Header => self.column_header().map(Self::heading),
            Reading::Size => {
                self.bounds.map(|bounds| format!("{}x{}", bounds.width, bounds.height))
            }
            Reading::Place => self.bounds.map(|bounds| format!("{},{}", bounds.x, bounds.y)),
            Reading::Dock => stated(attribute::DOCK),
            Reading::View => stated(attribute::VIEW),
        }
    }

    /// A driver puts the selected text on the innermost widget that holds all of it.
    fn selection(self) -> Option<String> {
        let selected = self.subtree().find_map(|part| part.data().attribute(attribute::SELECTION));
        (!self.is(States::SECRET)).then(|| selected.unwrap_or_default().to_owned())
    }
}
