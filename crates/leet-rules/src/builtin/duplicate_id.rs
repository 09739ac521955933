use std::collections::HashSet;

use leet_model::{Severity, Widget, attribute};

use crate::{Check, Conditions, Fault, Moment, Query, Rule, StepRule, Test, Verdict};

/// Finds a rendered widget whose id an earlier one already has.
///
/// Example: each row of a form has `id="amount"`. Test ids may repeat, and so may ids in
/// separate shadow roots.
struct DuplicateId;

pub fn rule() -> Rule {
    let why = "Labels, links and scripts that refer to the id reach only the first.";
    let check = Check::Step(
        Conditions::each(Query::default().and(Test::HasId).rendered()),
        Box::new(DuplicateId),
    );
    Rule::new("duplicate-id", super::STRICT, Severity::Warning, why, check)
}

impl StepRule for DuplicateId {
    fn check(&self, _: Moment<'_>, subjects: &[Option<Widget<'_>>]) -> Result<Vec<Verdict>, Fault> {
        let mut seen = HashSet::new();
        let ids = subjects.iter().map(|subject| {
            subject.and_then(|widget| widget.data().attribute(attribute::SCOPED_ID))
        });
        let judge = |id| match id {
            None => Verdict::Skip,
            Some(id) if seen.insert(id) => Verdict::Pass,
            Some(id) => Verdict::fail(format!(
                "is not the first with the id {}",
                str::split_once(id, ' ').map_or(id, |(_, own)| own)
            )),
        };
        Ok(ids.map(judge).collect())
    }
}
