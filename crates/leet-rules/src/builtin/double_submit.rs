use leet_model::{Action, Event, Severity, States, Target, Widget};

use crate::components::form_around;
use crate::{App, Check, Conditions, Moment, Occasion, Probe, Query, Rule, Stop, Store, Verdict};

/// Finds a submit button that sends its form twice when it is double-clicked.
///
/// It compares the writes of a double click with those of one click, so it needs `--reset` or
/// `--allow-writes`. It is due once a form has something in it and nothing invalid.
struct DoubleSubmit(Store);

pub fn rule(store: &Store) -> Rule {
    let why = "An impatient user orders, pays or posts twice.";
    let check = Check::Probe(
        Conditions::each(
            Query::control()
                .rendered()
                .enabled()
                .without(States::INERT)
                .like("submit", store)
                .unwrap_or_default(),
        ),
        Box::new(DoubleSubmit(store.clone())),
    );
    Rule::new("double-submit", super::PROBES, Severity::Error, why, check)
}

impl Probe for DoubleSubmit {
    fn occasion(&self, moment: Moment<'_>, button: Option<Widget<'_>>) -> Option<Occasion> {
        let form = form_around(button.filter(|button| !button.is_unseen())?, &self.0);
        let entered = moment
            .ui
            .get(moment.act?.widget?)
            .filter(|widget| widget.role.is_field() && widget.is_within(form));
        let is_ready = entered.is_some()
            && !form.subtree().any(|field| field.is(States::RENDERED | States::INVALID));
        is_ready.then_some(Occasion::State)
    }

    fn run(&self, app: &mut dyn App, subject: Option<&Target>) -> Result<Verdict, Stop> {
        let Some(button) = subject else { return Ok(Verdict::Skip) };
        let writes = |app: &mut dyn App, action: fn(Target) -> Action| {
            app.restart()?;
            app.act(action(button.clone()))?;
            Ok(app.ui().events.iter().filter(|event| matches!(event, Event::Request(request) if request.is_write() && request.succeeded())).count())
        };
        let once = writes(app, Action::click)?;
        if once == 0 {
            return Ok(Verdict::Skip);
        }
        let twice = writes(app, |button| Action::DoubleClick(button, Default::default()))?;
        Ok(if twice > once {
            Verdict::fail(format!("makes {twice} writes on a double click, and {once} on one"))
        } else {
            Verdict::Pass
        })
    }
}
