use leet_model::{Severity, Target, Widget};

use crate::components::{DateEntry, fill_required, submit};
use crate::{
    App, Check, Conditions, Date, Moment, Occasion, Probe, Query, Rule, Stop, Store, Verdict,
};

/// Finds a form that accepts 29 February 1990.
///
/// It first submits 28 February, to learn how the app answers a good date. If that is not
/// accepted, as with a dead button, the probe is inconclusive.
struct ImpossibleDate(Store);

pub fn rule(store: &Store) -> Rule {
    let why = "A date that never was gets past the check, or is silently turned into another.";
    let check = Check::Probe(
        Conditions::each(Query::default().rendered().like("date", store).unwrap_or_default()),
        Box::new(ImpossibleDate(store.clone())),
    );
    Rule::new("impossible-date", super::PROBES, Severity::Error, why, check)
}

impl Probe for ImpossibleDate {
    fn occasion(&self, moment: Moment<'_>, _: Option<Widget<'_>>) -> Option<Occasion> {
        Some(super::shared::once_a_page(moment))
    }

    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        let store = &self.0;
        let entry = subject.and_then(|subject| DateEntry::at(app.find(subject)?, store));
        let entry =
            entry.ok_or_else(|| Stop::Undecided("the date is no longer there".to_owned()))?;
        let attempt = |app: &mut dyn App, day, reading| {
            app.restart()?;
            fill_required(app, &entry.fields, store)?;
            let start = app.ui().clone();
            match entry.enter(app, Date { year: 1990, month: 2, day }, reading, store)? {
                true => submit(app, &entry.fields[0], &start, store).map(Some),
                false => Ok(None),
            }
        };
        for reading in 0..entry.readings() {
            let Some(good) = attempt(app, 28, reading)?.filter(|answer| answer.looks_accepted())
            else {
                continue;
            };
            // With the order in doubt, that may be a refusal in unknown words. 2 February is good in any order.
            if entry.readings() > 1
                && !attempt(app, 2, reading)?.is_some_and(|sure| sure.is_like(&good))
            {
                continue;
            }
            return Ok(match attempt(app, 29, reading)? {
                Some(bad) if bad.is_like(&good) => Verdict::fail("accepts 29 February 1990"),
                _ => Verdict::Pass,
            });
        }
        Ok(Verdict::inconclusive("the form did not accept 28 February 1990 either"))
    }
}
