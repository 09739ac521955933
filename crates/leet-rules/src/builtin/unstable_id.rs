use leet_model::{Quoted, Severity, WidgetData};

use crate::{Check, Conditions, Query, RestartRule, Rule, Test, Verdict};

/// Finds a control whose id is another after the app is started again and the same steps are taken.
struct UnstableId;

pub fn rule() -> Rule {
    let why = "A test that finds the control by its id breaks at the next start.";
    let controls = Conditions::each(Query::control().rendered().and(Test::HasId));
    let check = Check::Restart(controls, Box::new(UnstableId));
    Rule::new("unstable-id", super::TESTABILITY, Severity::Warning, why, check)
}

impl RestartRule for UnstableId {
    fn check(&self, first: &WidgetData, second: &WidgetData) -> Verdict {
        if first.id == second.id {
            return Verdict::Pass;
        }
        let [first, second] =
            [first, second].map(|widget| Quoted(widget.id.as_deref().unwrap_or_default()));
        Verdict::fail(format!("has the id {first} at one start and {second} at the next"))
    }
}
