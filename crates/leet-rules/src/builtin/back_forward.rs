use leet_model::{Action, Severity, Snapshot, Target, Widget};

use super::shared::headings;
use crate::{App, Check, Conditions, Moment, Occasion, Probe, Rule, Stop, Verdict};

/// Finds a page that Back does not leave, or that Forward does not bring back.
///
/// It is due at each address that a step leads to, and compares addresses, titles and headings.
struct BackForward;

pub fn rule() -> Rule {
    let why = "The user cannot get back to where they were.";
    let check = Check::Probe(Conditions::after(&[]), Box::new(BackForward));
    Rule::new("back-forward", super::PROBES, Severity::Error, why, check)
}

impl Probe for BackForward {
    fn occasion(&self, moment: Moment<'_>, _: Option<Widget<'_>>) -> Option<Occasion> {
        let (from, to) = (moment.before.address()?, moment.ui.address()?);
        let traverses =
            moment.act.is_some_and(|act| matches!(act.verb.as_str(), "back" | "forward"));
        (from != to && !traverses).then(|| Occasion::Key(to.to_owned()))
    }

    fn run(&self, app: &mut dyn App, _: Option<&Target>) -> Result<Verdict, Stop> {
        let address = |ui: &Snapshot| ui.address().unwrap_or_default().to_owned();
        let screen = |ui: &Snapshot| (ui.title().map(str::to_owned), headings(ui));
        let (from, here) = (app.earlier().clone(), app.ui().clone());
        let path = url::Url::parse(&address(&here))
            .map(|url| url[url::Position::BeforePath..].to_owned())
            .unwrap_or_default();
        let fail = |what: &str| {
            Ok(Verdict::Fail { message: format!("at {path}, {what}"), key: path.clone() })
        };
        match app.act(Action::Back) {
            // The page took the place of the last one in the history, which was the first.
            Err(Stop::Undecided(_)) => return Ok(Verdict::Skip),
            result => result?,
        }
        if address(app.ui()) == address(&here) {
            // A page may send the user on again, as a login page does once they have logged in.
            let redirected = app.ui().windows().any(|window| here.get(window.handle).is_none());
            return if redirected {
                Ok(Verdict::Skip)
            } else {
                fail("Back does not leave the page")
            };
        }
        if address(app.ui()) == address(&from)
            && screen(&from) != screen(&here)
            && screen(app.ui()) == screen(&here)
        {
            return fail("Back changes the address and not the page");
        }
        app.act(Action::Forward)?;
        if address(app.ui()) != address(&here) || screen(app.ui()) != screen(&here) {
            let shown =
                headings(app.ui()).into_iter().find(|heading| !headings(&here).contains(heading));
            return fail(&format!(
                "Back then Forward shows another page{}",
                shown.map(|heading| format!(": {heading:?}")).unwrap_or_default()
            ));
        }
        Ok(Verdict::Pass)
    }

    fn undo(&self, _: &mut dyn App, _: Option<&Target>) -> Result<bool, Stop> {
        // Forward is the undoing of Back.
        Ok(true)
    }
}
