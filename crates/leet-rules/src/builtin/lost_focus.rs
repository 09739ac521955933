use leet_model::{Severity, Widget};

use super::shared::focus;
use crate::{Check, Conditions, Fault, Moment, Rule, StepRule, Verdict};

/// Finds a step that removed or hid the focused control, and put the focus nowhere.
///
/// Example: a dialog closes without giving the focus back to its button. Loading a new page passes.
struct LostFocus;

pub fn rule() -> Rule {
    let why = "A keyboard user is thrown back to the top of the page.";
    let check = Check::Step(Conditions::after(&["click", "press"]), Box::new(LostFocus));
    Rule::new("lost-focus", super::STRICT, Severity::Warning, why, check)
}

impl StepRule for LostFocus {
    fn check(
        &self,
        Moment { ui, before, act, .. }: Moment<'_>,
        _: &[Option<Widget<'_>>],
    ) -> Result<Vec<Verdict>, Fault> {
        let clicked = act.and_then(|act| before.get(act.widget?));
        let same_page = before.windows().all(|window| ui.get(window.handle).is_some())
            && before.address() == ui.address();
        let Some(had_it) = clicked
            .or_else(|| focus(before))
            .filter(|widget| widget.role.is_control() && same_page)
        else {
            return Ok(vec![Verdict::Skip]);
        };
        if focus(ui).is_some()
            || ui.get(had_it.handle).is_some_and(|widget| widget.is(leet_model::States::RENDERED))
        {
            return Ok(vec![Verdict::Pass]);
        }
        let target = crate::probe::describe(had_it);
        let key = leet_locate::without_generated(&format!(
            "{} {}",
            had_it.role,
            leet_locate::label(had_it)
        ));
        Ok(vec![Verdict::Fail {
            message: format!("the focus was lost when {target} went away"),
            key,
        }])
    }
}
