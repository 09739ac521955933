use std::collections::BTreeMap;
use std::sync::LazyLock;

use bitflags::bitflags;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{Rect, Role};

/// Which of a session's apps something belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AppId(pub u8);

/// Stands for one widget for as long as it lives, and is never reused in a session.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Handle(u64);

impl Handle {
    // 8 + 17 + 28 bits stay below 2^53, so that any JSON reader keeps a handle exact.
    const SERIAL_BITS: u32 = 28;
    const SCOPE_BITS: u32 = 17;

    /// `scope` is whatever numbers its widgets by itself, such as a document.
    pub fn new(app: AppId, scope: u32, serial: u32) -> Self {
        let scope = u64::from(app.0) << Self::SCOPE_BITS | u64::from(low(scope, Self::SCOPE_BITS));
        Self(scope << Self::SERIAL_BITS | u64::from(low(serial, Self::SERIAL_BITS)))
    }

    pub fn scope(self) -> u32 {
        low((self.0 >> Self::SERIAL_BITS) as u32, Self::SCOPE_BITS)
    }

    pub fn serial(self) -> u32 {
        low(self.0 as u32, Self::SERIAL_BITS)
    }
}

fn low(number: u32, bits: u32) -> u32 {
    number & ((1 << bits) - 1)
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct States: u32 {
        /// Laid out and not hidden, though perhaps out of view.
        const RENDERED = 1;
        const ENABLED = 1 << 1;
        /// The Tab key reaches it.
        const TABBABLE = 1 << 2;
        const FOCUSED = 1 << 3;
        const CHECKED = 1 << 4;
        const MIXED = 1 << 5;
        const SELECTED = 1 << 6;
        const EXPANDED = 1 << 7;
        const PRESSED = 1 << 8;
        const REQUIRED = 1 << 9;
        const INVALID = 1 << 10;
        const READONLY = 1 << 11;
        /// Takes typed text.
        const EDITABLE = 1 << 12;
        const MULTILINE = 1 << 13;
        /// Holds a password, card number or one-time code. Its value is never read.
        const SECRET = 1 << 14;
        /// Withheld from assistive tools.
        const UNEXPOSED = 1 << 15;
        /// Takes no input at all, as behind a modal dialog.
        const INERT = 1 << 16;
        /// No scrolling brings it into view.
        const OFFSCREEN = 1 << 17;
        /// Out of view or without area only until it is focused, hovered or its slide is shown.
        const REVEALABLE = 1 << 18;
        /// Out of view or without area in the middle of an animation.
        const MOVING = 1 << 19;
        /// The platform made the name up, for want of one from the app.
        const DEFAULT_NAME = 1 << 20;
        /// Its text runs on from its neighbours' with no break.
        const INLINE = 1 << 21;
        /// An image that could not be shown.
        const BROKEN = 1 << 22;
        /// In view, but under something that is no overlay. Only with `Needs::COVERING`.
        const COVERED = 1 << 23;
        /// Its text is cut off with no mark. Only with `Needs::CLIPPING`.
        const CLIPPED = 1 << 24;
        /// Not rendered, though no closed menu, list or tab accounts for that, and assistive tools can still operate it.
        const WITHDRAWN = 1 << 25;
        /// A table with more rows than the tree has of it.
        const PARTIAL = 1 << 26;
        /// A browser's tab or pop-up that is not the one in front.
        const BEHIND = 1 << 27;
        /// An editor whose content is more than the text that was typed, so that each key counts.
        const RICH = 1 << 28;
    }
}

bitflags! {
    /// What a widget can do, whatever its class.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Patterns: u32 {
        const INVOKE = 1;
        const VALUE = 1 << 1;
        const TOGGLE = 1 << 2;
        const EXPAND_COLLAPSE = 1 << 3;
        /// The platform itself offers the choice among its options.
        const SELECTION = 1 << 4;
        const SELECTION_ITEM = 1 << 5;
        const RANGE_VALUE = 1 << 6;
        const WINDOW = 1 << 7;
        // A driver does not state those below, and `Widget::all_patterns` adds them.
        const TEXT = 1 << 8;
        const TRANSFORM = 1 << 9;
        const SCROLL = 1 << 10;
        const SCROLL_ITEM = 1 << 11;
        const GRID = 1 << 12;
        const GRID_ITEM = 1 << 13;
        const TABLE = 1 << 14;
        const TABLE_ITEM = 1 << 15;
        const DOCK = 1 << 16;
        const MULTIPLE_VIEW = 1 << 17;
    }
}

impl Patterns {
    /// What every control of a role can do.
    pub fn of_control(role: Role) -> Self {
        match role {
            Role::Slider => Self::RANGE_VALUE,
            Role::Option | Role::Tab | Role::TreeItem => Self::SELECTION_ITEM,
            role if role.is_toggle() => Self::TOGGLE,
            role if role.is_field() => Self::VALUE,
            _ => Self::INVOKE,
        }
    }
}

/// A field whose name or id matches this, in any letter case, holds a secret.
pub const SECRET_NAME: &str = "pass(wor[dt]|wd|phrase|code)|(api|access|secret|private).?key|(client|api|app).?secret\
    |(access|api|auth|bearer).?token|card.?n(um|o\\b)|cc.?num|(^|[^a-z])(pwd|pin|secret|token|cv[cv]2?|t?otp)([^a-z]|$)";

pub fn is_secret_name(name: &str) -> bool {
    static SECRET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("(?i){SECRET_NAME}")).expect("a valid pattern"));
    SECRET.is_match(name)
}

/// Keys of [`WidgetData::attributes`] that portable code reads. A driver may add others.
pub mod attribute {
    /// Of a window: the address that it shows.
    pub const ADDRESS: &str = "address";
    /// Of an option: what a form sends for it, unless that is its text.
    pub const OPTION_VALUE: &str = "option-value";
    pub const CLASS: &str = "class";
    /// Of a cell and a row, from 1, where the platform states them. Rows of headers count.
    pub const COLUMN: &str = "colindex";
    pub const ROW: &str = "rowindex";
    /// Of a table that the tree may have only a part of.
    pub const COLUMNS: &str = "colcount";
    pub const ROWS: &str = "rowcount";
    pub const COLUMN_SPAN: &str = "colspan";
    pub const ROW_SPAN: &str = "rowspan";
    /// The side of its container that it is docked to.
    pub const DOCK: &str = "dock";
    /// How far it is scrolled and how far it can be, as `X,Y X,Y`.
    pub const SCROLL: &str = "scroll";
    /// The text that is selected in it.
    pub const SELECTION: &str = "selection";
    /// Which of its views it shows.
    pub const VIEW: &str = "view";
    /// The name under which a form sends the field.
    pub const FIELD: &str = "field";
    /// The platform's own id, after that of the scope within which it should be unique.
    pub const SCOPED_ID: &str = "scopedid";
    pub const LINK: &str = "link";
    pub const MAX: &str = "max";
    pub const MIN: &str = "min";
    /// Of a slider: its number, where its value may be worded.
    pub const NUMBER: &str = "number";
    pub const MAX_LENGTH: &str = "maxlength";
    pub const PLACEHOLDER: &str = "placeholder";
    /// Of an image: where it comes from.
    pub const SOURCE: &str = "source";
    pub const TAG: &str = "tag";
    pub const TEST_ID: &str = "testid";
    /// Of a nameless control: the tooltip of something in it.
    pub const TOOLTIP: &str = "tooltip";
    pub const TYPE: &str = "type";
}

/// Text that a widget shows itself, and how many of its children come before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRun(pub usize, pub String);

/// All that is known of one widget. A property that is `None` could not be read, or does not apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WidgetData {
    pub handle: Handle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Handle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Handle>,
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The test id, else the platform's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<TextRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    pub states: States,
    #[serde(skip_serializing_if = "Patterns::is_empty")]
    pub patterns: Patterns,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
    /// Of a label: the widget that gets its clicks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_for: Option<Handle>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
}

impl WidgetData {
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    pub fn can(&self, patterns: Patterns) -> bool {
        self.patterns.contains(patterns)
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(String::as_str)
    }

    /// Of a slider or spin button.
    pub fn number(&self) -> Option<f64> {
        self.attribute(attribute::NUMBER).or(self.value.as_deref())?.trim().parse().ok()
    }

    /// The name, unless it is empty or unknown.
    pub fn given_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !name.is_empty())
    }

    /// Whether a person operates it, even if the platform gives it no such role.
    pub fn is_control(&self) -> bool {
        self.role.is_control() || self.can(Patterns::INVOKE) || self.is(States::EDITABLE)
    }

    /// Whether it is out of all view, or has no area.
    pub fn is_unseen(&self) -> bool {
        self.is(States::OFFSCREEN) || self.bounds.is_some_and(Rect::is_empty)
    }

    /// Every text that came from the app.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.name, &mut self.id, &mut self.value]
            .into_iter()
            .flatten()
            .chain(self.runs.iter_mut().map(|run| &mut run.1))
            .chain(self.attributes.values_mut())
    }
}
