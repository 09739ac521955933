//! The kinds of step that are timed.

use clap::ValueEnum;

const TYPED_WORDS: usize = 60;

#[derive(Clone, Copy, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Work {
    /// A click that changes one text
    Click,
    /// A click that moves all the content
    Shift,
    /// Clicks at the top and the bottom in turn
    Scroll,
    /// A click on a link to a page of the same kind
    Navigate,
    /// 300 characters into a field
    Type,
}

pub struct Step {
    role: &'static str,
    name: &'static str,
    text: Option<String>,
}

impl Work {
    /// Those that are taken in turn.
    pub fn steps(self) -> Vec<Step> {
        let click = |role, name| Step { role, name, text: None };
        match self {
            Self::Click => vec![click("button", "Add one")],
            Self::Shift => vec![click("button", "Shift all")],
            Self::Scroll => vec![click("button", "Add one"), click("button", "Add from below")],
            Self::Navigate => vec![click("link", "Load again")],
            Self::Type => {
                let text = ["word"; TYPED_WORDS].join(" ") + ".";
                vec![Step { text: Some(text), ..click("textbox", "Note") }]
            }
        }
    }
}

impl Step {
    pub fn for_leet(&self) -> String {
        let Self { role, name, text } = self;
        text.as_ref().map_or(format!("click {role} {name:?}"), |text| {
            format!("type {role} {name:?} {text:?}")
        })
    }

    pub fn for_playwright(&self) -> String {
        format!("{}:{}:{}", self.role, self.name, self.text.as_deref().unwrap_or_default())
    }
}
