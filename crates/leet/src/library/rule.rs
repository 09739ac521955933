//! The two commonest kinds of rule, from a closure.

use leet_model::{Severity, Widget};
use leet_rules::{Check, Conditions, Fault, Moment, Query, Rule, StepRule, USER_PACK, Verdict};

struct Closure<F>(F);

impl<F: Fn(Moment<'_>, Option<Widget<'_>>) -> Verdict> StepRule for Closure<F> {
    fn check(
        &self,
        moment: Moment<'_>,
        subjects: &[Option<Widget<'_>>],
    ) -> Result<Vec<Verdict>, Fault> {
        Ok(subjects.iter().map(|subject| self.0(moment, *subject)).collect())
    }
}

fn rule(
    id: &str,
    conditions: Conditions,
    check: impl Fn(Moment<'_>, Option<Widget<'_>>) -> Verdict + 'static,
) -> Rule {
    Rule::new(id, USER_PACK, Severity::Error, "", Check::Step(conditions, Box::new(Closure(check))))
}

/// A rule for each rendered widget that matches, after every step. A failure's message follows the widget's target.
pub fn for_each(id: &str, query: Query, check: impl Fn(Widget<'_>) -> Verdict + 'static) -> Rule {
    rule(id, Conditions::each(query.rendered()), move |_, widget| {
        widget.map_or(Verdict::Skip, &check)
    })
}

/// A rule on the app before and after each step.
pub fn after_each_step(id: &str, check: impl Fn(Moment<'_>) -> Verdict + 'static) -> Rule {
    rule(id, Conditions::default(), move |moment, _| check(moment))
}
