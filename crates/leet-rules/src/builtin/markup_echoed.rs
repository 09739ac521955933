use leet_model::{Severity, States, Target, Widget};

use crate::components::{fill_required, submit};
use crate::{
    App, Check, Conditions, Moment, Occasion, Probe, Query, Rule, Stop, Store, Test, Verdict,
};

/// Finds a field whose text comes back as markup.
///
/// It submits a harmless element, and looks for that element in the page.
struct MarkupEchoed(Store);

pub fn rule(store: &Store) -> Rule {
    let why = "Whoever can enter text can run a script in another user's browser.";
    let check = Check::Probe(
        Conditions::each(
            Query::control()
                .rendered()
                .enabled()
                .and(Test::Is(States::EDITABLE))
                .without(States::SECRET | States::READONLY | States::INERT),
        ),
        Box::new(MarkupEchoed(store.clone())),
    );
    Rule::new("markup-echoed", super::PROBES, Severity::Error, why, check)
}

impl Probe for MarkupEchoed {
    fn occasion(&self, moment: Moment<'_>, field: Option<Widget<'_>>) -> Option<Occasion> {
        field
            .filter(|field| super::shared::takes_free_text(*field))
            .map(|_| super::shared::once_a_page(moment))
    }

    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        const MARK: &str = "leet-probe";
        let Some(field) = subject else { return Ok(Verdict::Skip) };
        let is_echoed =
            |app: &dyn App| app.ui().unordered().any(|widget| widget.id.as_deref() == Some(MARK));
        fill_required(app, std::slice::from_ref(field), &self.0)?;
        let start = app.ui().clone();
        app.type_text(field, &format!("\"><i id={MARK}>probe</i>"))?;
        if !is_echoed(app) {
            submit(app, field, &start, &self.0)?;
        }
        Ok(if is_echoed(app) {
            Verdict::fail("puts the markup that is typed in it into the page")
        } else {
            Verdict::Pass
        })
    }
}
