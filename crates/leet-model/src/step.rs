use strum::{Display, EnumIter, EnumString};

use crate::{Action, Destination, Handle, Needs, Reading, Target, TextPattern};

/// One thing a person does, or one `expect`.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Do(Action),
    /// Skipped when the target is not there.
    Maybe(Action),
    Answer(Answer),
    Expect(Expectation),
    Remember(Remember),
    /// Keeps the app's cookies and storage under this name.
    SaveLogin(String),
    /// A procedure's name, and what its parameters stand for.
    Call(String, Vec<Value>),
    Note(String),
    /// Stands for what is yet to be written, and breaks the run.
    Todo(String),
}

/// What a person replies to a dialog that the action before it opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub message: TextPattern,
    pub accepts: bool,
    /// What is typed into a prompt.
    pub text: Option<Value>,
}

impl Answer {
    /// What stands for the prompt on leaving a page, whose words are the browser's own.
    pub const LEAVING: &str = "Leave this page?";
}

/// Gives a name to what a widget shows, for later steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Remember {
    pub target: Target,
    pub reading: Reading,
    /// Picks a part: its first group, or else all that it matches.
    pub part: Option<TextPattern>,
    pub name: String,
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
    /// It has been there at some moment since the last action began.
    Appeared(Target),
    Count(Target, usize),
    Has(Target, Property),
    Address(TextPattern),
    Title(TextPattern),
    Clipboard(TextPattern),
    /// The last action has saved a file of this name and, if given, this content.
    Download(TextPattern, Option<TextPattern>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Reads(Reading, TextPattern),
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
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// What stands for a variable's value within other text.
    pub fn marker(variable: &str) -> String {
        format!("‹${variable}›")
    }

    /// The variables whose markers a text holds.
    pub fn markers_in(text: &str) -> impl Iterator<Item = &str> {
        text.split("‹$").skip(1).filter_map(|rest| Some(rest.split_once('›')?.0))
    }

    /// Replaces each marker whose variable has a value.
    pub fn fill(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
        let mut pieces = text.split("‹$");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |filled, piece| {
            match piece.split_once('›').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
                Some((value, rest)) => filled + &value + rest,
                None => filled + "‹$" + piece,
            }
        })
    }

    /// Whether a variable is a secret from the environment, and not a parameter or remembered text.
    pub fn is_secret(variable: &str) -> bool {
        !variable.contains(char::is_lowercase)
    }

    /// With a marker in a secret's place.
    pub fn marked(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Variable(name) => Self::marker(name),
        }
    }

    fn map_text(&mut self, change: &impl Fn(&mut String)) {
        let Self::Text(text) = self else { return };
        change(text);
        let is_whole = |name: &&str| Self::is_secret(name) && *text == Self::marker(name);
        let secret = Self::markers_in(text).next().filter(is_whole).map(str::to_owned);
        if let Some(name) = secret {
            *self = Self::Variable(name);
        }
    }
}

/// A step's target, borrowed as the step is.
macro_rules! target_of {
    ($step:expr, $action:ident => $its_target:expr) => {{
        use Expectation::{Absent, Appeared, Count, Has, Present};
        match $step {
            Step::Do($action) | Step::Maybe($action) => $its_target,
            Step::Expect(
                Present(target)
                | Absent(target)
                | Appeared(target)
                | Count(target, _)
                | Has(target, _),
            )
            | Step::Remember(Remember { target, .. }) => Some(target),
            _ => None,
        }
    }};
}

impl Step {
    pub fn target(&self) -> Option<&Target> {
        target_of!(self, action => action.target())
    }

    fn target_mut(&mut self) -> Option<&mut Target> {
        target_of!(self, action => action.parts_mut().0)
    }

    /// The costly facts that it reads.
    pub fn needs(&self) -> Needs {
        use Reading::{Place, Size};
        match self {
            Self::Expect(Expectation::Appeared(_)) => Needs::TRANSIENTS,
            Self::Expect(Expectation::Has(_, Property::Reads(Size | Place, _)))
            | Self::Remember(Remember { reading: Size | Place, .. }) => Needs::ALL_BOUNDS,
            _ => Needs::empty(),
        }
    }

    /// The same step on another target, if it has one.
    pub fn with_target(mut self, other: Target) -> Self {
        if let Some(target) = self.target_mut() {
            *target = other;
        }
        self
    }

    pub fn action(&self) -> Option<&Action> {
        if let Self::Do(action) | Self::Maybe(action) = self { Some(action) } else { None }
    }

    pub fn action_mut(&mut self) -> Option<&mut Action> {
        if let Self::Do(action) | Self::Maybe(action) = self { Some(action) } else { None }
    }

    /// Applies `change` to every literal text that it looks for or gives.
    pub fn map_texts(&mut self, change: &impl Fn(&mut String)) {
        use Expectation::{Address, Clipboard, Download, Has, Title};
        self.target_mut().into_iter().for_each(|target| target.map_texts(change));
        if let Some(Action::Drag(
            _,
            Destination::On(target, _) | Destination::Beside(_, target),
            _,
        )) = self.action_mut()
        {
            target.map_texts(change);
        }
        let (values, patterns): (&mut [Value], _) = match self {
            Self::Do(action) | Self::Maybe(action) => (action.parts_mut().1, [None, None]),
            Self::Call(_, arguments) => (arguments, [None, None]),
            Self::Answer(Answer { message, text, .. }) => {
                (text.as_mut_slice(), [Some(message), None])
            }
            Self::Expect(
                Has(_, Property::Reads(_, text)) | Address(text) | Title(text) | Clipboard(text),
            ) => (&mut [], [Some(text), None]),
            Self::Expect(Download(name, content)) => (&mut [], [Some(name), content.as_mut()]),
            _ => return,
        };
        values.iter_mut().for_each(|value| value.map_text(change));
        patterns.into_iter().flatten().for_each(|pattern| pattern.map_text(change));
    }
}
