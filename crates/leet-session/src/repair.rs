//! A script and its map as a replay has found that they should be.

use leet_locate::ObjectMap;

use crate::survey::Survey;
use crate::{Oracle, Plan};

pub struct Repaired {
    /// With its healed targets. Steps that were not reached stay as they were.
    pub script: String,
    pub map: ObjectMap,
    /// The old script, without the passwords that were taken out.
    pub shown: String,
}

impl Oracle<'_> {
    /// Takes down what the plan's steps find and do, for [`Self::repaired`].
    pub fn with_survey(mut self, plan: &Plan) -> Self {
        self.survey =
            Some(Survey::of(plan.script().steps().map(|(line, step)| (line.number, step))));
        self
    }

    pub fn repaired(&self, plan: &Plan) -> Repaired {
        let mut shown = plan.source();
        if !self.reworded.is_empty() {
            self.redactor.redact(&mut shown);
        }
        let mut entries = plan.guide.entries().clone();
        entries.extend(self.survey.iter().flat_map(|survey| survey.stored(&self.redactor)));
        let script = plan.script().with_targets(&self.healed, &self.reworded);
        Repaired { script, map: ObjectMap { entries: entries.into_values().collect() }, shown }
    }
}
