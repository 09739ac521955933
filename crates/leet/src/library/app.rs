//! A session that goes on as a test's code says.

use std::panic::Location;

use leet_locate::Finder;
use leet_model::{Needs, Quoted, Snapshot, Value, Widget};
use leet_run::{Blame, Problem};
use leet_session::{Halt, Plan, Session};

use super::{Error, Result};

/// A running app. Each step returns once the app has settled and the rules are checked.
pub struct App<'s, 'a> {
    session: &'s mut Session<'a>,
    plan: &'s mut Plan,
    needs: Needs,
    /// What has ended the session.
    halt: Option<Halt>,
}

/// What a step gives to the app: any string, or a [`secret`].
pub struct Text(String);

impl<T: AsRef<str>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(Quoted(text.as_ref()).to_string())
    }
}

/// The value of this environment variable, which then reaches no message, report or screenshot. Its name is in capitals.
pub fn secret(variable: &str) -> Text {
    Text::from(Value::marker(variable))
}

impl<'s, 'a> App<'s, 'a> {
    pub(super) fn new(session: &'s mut Session<'a>, plan: &'s mut Plan, needs: Needs) -> Self {
        Self { session, plan, needs, halt: None }
    }

    /// An app that was given no step is still started and checked.
    pub(super) fn end(mut self) -> std::result::Result<(), Halt> {
        let _ = self.step("");
        self.halt.map_or(Ok(()), Err)
    }

    /// Takes any steps, one a line. An answer to a dialog, or an `appeared`, goes in the same call as its action.
    #[track_caller]
    pub fn step(&mut self, lines: &str) -> Result {
        if self.halt.is_none() {
            let caller = Location::caller();
            self.halt = self.follow(lines).err().map(|halt| match halt {
                Halt::Problem(mut problem) => {
                    problem.help.take_if(|help| help.starts_with("`leet inspect"));
                    problem.notes([format!("the step is at {caller}")]).into()
                }
                other => other,
            });
        }
        match &self.halt {
            None => Ok(()),
            Some(Halt::Problem(problem)) => Err(problem.clone().into()),
            Some(_) => Err(Error::from(Problem::new(Blame::App, "the session has ended"))),
        }
    }

    fn follow(&mut self, lines: &str) -> std::result::Result<(), Halt> {
        let added = self.plan.extend(lines, |name| std::env::var(name).ok());
        let (first, needs) = added.map_err(|mut problems| problems.remove(0))?;
        if let Some((name, _)) = needs.difference(self.needs).iter_names().next() {
            let problem = Problem::new(
                Blame::Input,
                "this step reads what the session was not started to note",
            );
            return Err(problem.help(format!("add .needing(leet::Needs::{name})")).into());
        }
        leet_session::go_on(self.session, self.plan, first)
    }

    /// `open`: an address, relative to the app's.
    #[track_caller]
    pub fn open(&mut self, address: impl Into<Text>) -> Result {
        self.step(&format!("open {}", address.into().0))
    }

    /// `click`, on a target such as `button "Save"`.
    #[track_caller]
    pub fn click(&mut self, target: &str) -> Result {
        self.on("click", target, None)
    }

    /// `hover`.
    #[track_caller]
    pub fn hover(&mut self, target: &str) -> Result {
        self.on("hover", target, None)
    }

    /// `check`.
    #[track_caller]
    pub fn check(&mut self, target: &str) -> Result {
        self.on("check", target, None)
    }

    /// `uncheck`.
    #[track_caller]
    pub fn uncheck(&mut self, target: &str) -> Result {
        self.on("uncheck", target, None)
    }

    /// `type`: replaces the field's content.
    #[track_caller]
    pub fn type_into(&mut self, target: &str, text: impl Into<Text>) -> Result {
        self.on("type", target, Some(text.into()))
    }

    /// `select`: an option of a native list, by its label.
    #[track_caller]
    pub fn select(&mut self, target: &str, label: impl Into<Text>) -> Result {
        self.on("select", target, Some(label.into()))
    }

    /// `press`, such as `Control+Enter`.
    #[track_caller]
    pub fn press(&mut self, keys: &str) -> Result {
        self.step(&format!("press {}", Quoted(keys)))
    }

    /// `expect`, such as `status "Total" text "£12.00"`.
    #[track_caller]
    pub fn expect(&mut self, what: &str) -> Result {
        self.on("expect", what, None)
    }

    #[track_caller]
    fn on(&mut self, verb: &str, target: &str, text: Option<Text>) -> Result {
        let target = target.replace(['\r', '\n'], " ");
        self.step(&format!("{verb} {target} {}", text.map_or(String::new(), |text| text.0)))
    }

    /// The widget tree as of the last step.
    pub fn ui(&self) -> &Snapshot {
        self.session.snapshot()
    }

    /// The widgets of that tree which a target names, with no wait.
    pub fn all(&self, target: &str) -> Result<Vec<Widget<'_>>> {
        let parsed =
            crate::options::target(target).map_err(|cause| Problem::new(Blame::Input, cause))?;
        let found = Finder::new(self.ui()).all(&parsed).map(|all| all.to_vec());
        Ok(found.map_err(|_| {
            Problem::new(Blame::Script, format!("the scope of {parsed} is not one widget"))
        })?)
    }
}
