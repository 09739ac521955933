use strum::{Display, EnumIter, EnumString};

use crate::{Chord, Handle, Target, TextPattern};

/// One thing a person does, or one `expect`.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Do(Action),
    /// Skipped when the target is not there.
    Maybe(Action),
    Answer(Answer),
    Expect(Expectation),
    Note(String),
}

/// What a person replies to a dialog that the action before it opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub message: TextPattern,
    pub accepts: bool,
    /// What is typed into a prompt.
    pub text: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Goes on in the app of this name.
    Switch(Value),
    Open(Value),
    Back,
    Forward,
    Reload,
    Click(Target),
    DoubleClick(Target),
    RightClick(Target),
    Hover(Target),
    /// Operates a widget as an assistive tool does, with no pointer, so it need not be in view.
    Invoke(Target),
    Type(Target, Value),
    Select(Target, Vec<Value>),
    Check(Target),
    Uncheck(Target),
    Expand(Target),
    Collapse(Target),
    /// Gives a slider or spin button a number.
    Set(Target, Value),
    /// To a place on the screen, written `X,Y`.
    Move(Target, Value),
    /// To a size, written `WIDTHxHEIGHT`.
    Resize(Target, Value),
    Close(Target),
    Press(Chord),
}

/// What rules know of an action as it begins.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Act {
    pub verb: String,
    pub widget: Option<Handle>,
    /// The address, text, options or key, with secrets taken out.
    pub value: Option<String>,
    /// Milliseconds since 1970.
    pub at: u64,
    /// It only says what the action under way has come to, as when more was typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restates: bool,
}

/// Text that a step gives to the app.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    /// A secret, read from the environment variable of this name.
    Variable(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    Present(Target),
    Absent(Target),
    Count(Target, usize),
    Has(Target, Property),
    Address(TextPattern),
    Title(TextPattern),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Text(TextPattern),
    Value(TextPattern),
    Is(StateWord),
    IsNot(StateWord),
}

/// A state as a script spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum StateWord {
    Checked,
    Unchecked,
    Enabled,
    Disabled,
    Expanded,
    Collapsed,
    Focused,
    Invalid,
    Pressed,
    Readonly,
    Required,
    Selected,
}

impl Value {
    /// What stands for a variable's secret value within other text.
    pub fn marker(variable: &str) -> String {
        format!("‹${variable}›")
    }

    /// The variables whose markers a text holds.
    pub fn markers_in(text: &str) -> impl Iterator<Item = &str> {
        text.split("‹$").skip(1).filter_map(|rest| Some(rest.split_once('›')?.0))
    }
}

impl Expectation {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Present(target)
            | Self::Absent(target)
            | Self::Count(target, _)
            | Self::Has(target, _) => Some(target),
            Self::Address(_) | Self::Title(_) => None,
        }
    }
}

impl Action {
    pub fn verb(&self) -> &'static str {
        self.into()
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Click(target)
            | Self::DoubleClick(target)
            | Self::Hover(target)
            | Self::Invoke(target)
            | Self::Type(target, _)
            | Self::Select(target, _)
            | Self::Check(target)
            | Self::Uncheck(target)
            | Self::RightClick(target)
            | Self::Expand(target)
            | Self::Collapse(target)
            | Self::Set(target, _)
            | Self::Move(target, _)
            | Self::Resize(target, _)
            | Self::Close(target) => Some(target),
            Self::Switch(_)
            | Self::Open(_)
            | Self::Back
            | Self::Forward
            | Self::Reload
            | Self::Press(_) => None,
        }
    }

    fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Click(target)
            | Self::DoubleClick(target)
            | Self::Hover(target)
            | Self::Invoke(target)
            | Self::Type(target, _)
            | Self::Select(target, _)
            | Self::Check(target)
            | Self::Uncheck(target)
            | Self::RightClick(target)
            | Self::Expand(target)
            | Self::Collapse(target)
            | Self::Set(target, _)
            | Self::Move(target, _)
            | Self::Resize(target, _)
            | Self::Close(target) => Some(target),
            Self::Switch(_)
            | Self::Open(_)
            | Self::Back
            | Self::Forward
            | Self::Reload
            | Self::Press(_) => None,
        }
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Self::Switch(value)
            | Self::Open(value)
            | Self::Type(_, value)
            | Self::Set(_, value)
            | Self::Move(_, value)
            | Self::Resize(_, value) => std::slice::from_ref(value),
            Self::Select(_, values) => values,
            _ => &[],
        }
    }
}

impl Step {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Do(action) | Self::Maybe(action) => action.target(),
            Self::Expect(expectation) => expectation.target(),
            Self::Answer(_) | Self::Note(_) => None,
        }
    }

    /// The same step on another target, if it has one.
    pub fn with_target(mut self, other: Target) -> Self {
        use Expectation::{Absent, Count, Has, Present};
        let target = match &mut self {
            Self::Do(action) | Self::Maybe(action) => action.target_mut(),
            Self::Expect(Present(target) | Absent(target) | Count(target, _) | Has(target, _)) => {
                Some(target)
            }
            Self::Expect(_) | Self::Answer(_) | Self::Note(_) => None,
        };
        if let Some(target) = target {
            *target = other;
        }
        self
    }

    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Do(action) | Self::Maybe(action) => Some(action),
            Self::Expect(_) | Self::Answer(_) | Self::Note(_) => None,
        }
    }
}
