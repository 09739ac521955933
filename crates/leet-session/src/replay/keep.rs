//! Steps that keep something of the app for later: a text, or the login.

use leet_model::{Quoted, Remember, Step, TextPattern, collapse};
use leet_run::Blame;

use super::{Hope, Replay, Setback};
use crate::{Halt, login};

impl Replay<'_, '_> {
    /// Gives the step as it worked.
    pub(super) fn remember(&mut self, step: &Step) -> Result<Step, Halt> {
        let read = |replay: &Self, step: &Step| match step {
            Step::Remember(remember) => {
                replay.read(remember).map(|text| Some((remember.name.clone(), text)))
            }
            _ => Ok(None),
        };
        let (named, done) = self.retry(|replay| replay.healing(step, read))?;
        self.session.oracle.redactor.remembered.extend(named);
        self.map(&done);
        Ok(done)
    }

    fn read(&self, Remember { target, reading, part, .. }: &Remember) -> Result<String, Setback> {
        let what = format!("the {reading} of {target}");
        let whole = self.find(target)?.reading(*reading);
        let whole = whole.ok_or_else(|| {
            Setback::broken(Hope::Timers, format!("the platform cannot tell {what}"))
        })?;
        let whole = collapse(&whole);
        let (text, lack) = match part {
            Some(pattern @ TextPattern::Regex { regex, .. }) => (
                regex
                    .captures(&whole)
                    .map(|found| found.get(1).unwrap_or(found.get_match()).as_str()),
                format!("{what} is {}, which has nothing like {pattern}", Quoted(&whole)),
            ),
            _ => (Some(whole.as_str()), format!("{what} is empty")),
        };
        let text = text.filter(|text| !text.is_empty());
        text.map(str::to_owned).ok_or_else(|| Setback::broken(Hope::Timeout, lack))
    }

    pub(super) fn save_login(&mut self, name: &str) -> Result<(), Halt> {
        let login = self.session.driver.login()?.unwrap_or_default();
        self.session.oracle.redactor.set_all(login::secrets(&login));
        login::save(name, &login).map_err(|error| {
            let message = format!("cannot write {}: {error}", login::path(name).display());
            leet_run::Problem::new(Blame::Surroundings, message).into()
        })
    }
}
