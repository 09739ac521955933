use leet_model::{Role, States, WidgetData};

/// One thing that is true or false of a widget by itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Test {
    // The network asks in this order, so the tests that turn most widgets away come first.
    Role(Role),
    Name(String),
    Id(String),
    Control,
    /// The bits of [`States`] that must be set.
    Is(u32),
    IsNot(u32),
    HasName,
    HasId,
}

impl Test {
    pub fn passes(&self, widget: &WidgetData) -> bool {
        match self {
            Self::Role(role) => widget.role == *role,
            Self::Name(name) => widget.name.as_ref() == Some(name),
            Self::Id(id) => widget.id.as_ref() == Some(id),
            Self::Control => widget.is_control(),
            Self::Is(states) => widget.states.bits() & states == *states,
            Self::IsNot(states) => widget.states.bits() & states == 0,
            Self::HasName => widget.given_name().is_some(),
            Self::HasId => widget.id.is_some(),
        }
    }
}

/// A precondition: the tests that a widget must pass. It is data, so that rules can share tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query(std::collections::BTreeSet<Test>);

impl Query {
    pub fn control() -> Self {
        Self::default().and(Test::Control)
    }

    pub fn rendered(self) -> Self {
        self.and(Test::Is(States::RENDERED.bits()))
    }

    pub fn enabled(self) -> Self {
        self.and(Test::Is(States::ENABLED.bits()))
    }

    pub fn without(self, states: States) -> Self {
        self.and(Test::IsNot(states.bits()))
    }

    pub fn and(mut self, test: Test) -> Self {
        self.0.insert(test);
        self
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.0.iter()
    }
}
