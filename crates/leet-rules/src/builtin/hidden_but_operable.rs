use leet_model::{Action, Event, Patterns, Severity, States, Target, Widget};

use super::shared::judge_unseen;
use crate::{App, Check, Conditions, Moment, Occasion, Probe, Query, Rule, Stop, Subject, Verdict};

/// Finds a control that nobody can see and that does something all the same.
///
/// It invokes each that `offscreen-enabled` or `zero-size-enabled` would report, and each that a
/// desktop app has hidden but left in reach of assistive tools. Then it looks for a change or a write.
struct HiddenButOperable;

pub fn rule() -> Rule {
    let why = "A function that was meant to be withheld can be used.";
    let controls = Query::control().enabled().without(States::INERT);
    let check = Check::Probe(Conditions::each(controls), Box::new(HiddenButOperable));
    Rule::new("hidden-but-operable", super::PROBES, Severity::Error, why, check)
}

impl Probe for HiddenButOperable {
    fn occasion(&self, moment: Moment<'_>, control: Option<Widget<'_>>) -> Option<Occasion> {
        let control = control
            .filter(|control| control.patterns.intersects(Patterns::INVOKE | Patterns::TOGGLE))?;
        let is_defect = control.is(States::WITHDRAWN)
            || control.is(States::RENDERED)
                && control.is_unseen()
                && matches!(judge_unseen(&Subject::new(control), ""), Verdict::Fail { .. });
        is_defect.then(|| super::shared::once_a_page(moment))
    }

    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        let Some(control) = subject else { return Ok(Verdict::Skip) };
        app.act(Action::Invoke(control.clone()))?;
        let wrote = app
            .ui()
            .events
            .iter()
            .any(|event| matches!(event, Event::Request(request) if request.is_write()));
        Ok(if wrote || !app.is_unchanged() {
            Verdict::fail("cannot be seen, and works")
        } else {
            Verdict::Pass
        })
    }
}
