use leet_model::{Role, Severity, States, Target, Widget};

use crate::components::{fill_required, sample_text, submit};
use crate::{
    App, Check, Conditions, Moment, Occasion, Probe, Query, Rule, Stop, Store, Test, Verdict,
};

/// Finds a required text field that accepts nothing but spaces.
///
/// It first submits a word, to learn how the app answers a good value.
struct BlankAccepted(Store);

pub fn rule(store: &Store) -> Rule {
    let why = "A value that the form requires ends up empty.";
    let check = Check::Probe(
        Conditions::each(
            Query::role(Role::Textbox)
                .rendered()
                .enabled()
                .and(Test::Is(States::REQUIRED | States::EDITABLE))
                .without(States::SECRET | States::READONLY | States::INERT),
        ),
        Box::new(BlankAccepted(store.clone())),
    );
    Rule::new("blank-accepted", super::PROBES, Severity::Error, why, check)
}

impl Probe for BlankAccepted {
    fn occasion(&self, moment: Moment<'_>, field: Option<Widget<'_>>) -> Option<Occasion> {
        field
            .filter(|field| super::shared::takes_free_text(*field))
            .map(|_| super::shared::once_a_page(moment))
    }

    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        let Some(field) = subject else { return Ok(Verdict::Skip) };
        let word = sample_text(app.get(field)?, &self.0);
        let attempt = |app: &mut dyn App, text| {
            app.restart()?;
            fill_required(app, std::slice::from_ref(field), &self.0)?;
            let start = app.ui().clone();
            app.type_text(field, text)?;
            submit(app, field, &start, &self.0).map(|answer| answer.less(word))
        };
        let good = attempt(app, word)?;
        if !good.looks_accepted() {
            return Ok(Verdict::inconclusive(format!("the form did not accept {word:?} either")));
        }
        Ok(if attempt(app, "   ")?.is_like(&good) {
            Verdict::fail("is required, and accepts only spaces")
        } else {
            Verdict::Pass
        })
    }
}
