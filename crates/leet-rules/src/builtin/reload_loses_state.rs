use leet_model::{Action, Role, Severity, Snapshot, States, Target, Widget};

use super::shared::{headings, is_passing};
use crate::{App, Check, Conditions, Moment, Occasion, Probe, Rule, Stop, Store, Verdict};

/// Finds headings, rows or list items that a step brought up and a reload takes away.
///
/// Dialogs, menus and messages are not meant to last, and pass.
struct ReloadLosesState(Store);

pub fn rule(store: &Store) -> Rule {
    let why = "The view cannot be bookmarked or shared, and a reload throws the user's work away.";
    let check = Check::Probe(
        Conditions::after(&["click", "double-click", "press", "select", "check", "uncheck"]),
        Box::new(ReloadLosesState(store.clone())),
    );
    Rule::new("reload-loses-state", super::PROBES, Severity::Warning, why, check)
}

impl Probe for ReloadLosesState {
    fn occasion(&self, moment: Moment<'_>, _: Option<Widget<'_>>) -> Option<Occasion> {
        let gained = self.missing(moment.ui, moment.before);
        (!gained.is_empty() && moment.ui.address().is_some())
            .then(|| Occasion::Key(gained.concat()))
    }

    fn run(&self, app: &mut dyn App, _: Option<&Target>) -> Result<Verdict, Stop> {
        let here = app.ui().clone();
        let gained = self.missing(&here, app.earlier());
        app.act(Action::Reload)?;
        let lost = self.missing(&here, app.ui()).into_iter().find(|text| gained.contains(text));
        let key = || leet_locate::without_generated(&headings(&here).concat());
        Ok(lost.map_or(Verdict::Pass, |text| Verdict::Fail {
            message: format!("a reload loses {text:?}"),
            key: key(),
        }))
    }
}

impl ReloadLosesState {
    /// The lasting content of one snapshot that another lacks. Numbers may be clocks, and do not count.
    fn missing(&self, from: &Snapshot, other: &Snapshot) -> Vec<String> {
        let content = |ui: &Snapshot| -> Vec<String> {
            let lasting = ui.widgets().filter(|widget| {
                matches!(widget.role, Role::Heading | Role::ListItem | Role::Row)
                    && widget.is(States::RENDERED)
                    && !widget.lineage().any(|outer| {
                        is_passing(outer)
                            || outer.role == Role::Navigation
                            || self.0.score("message", outer) > 0
                    })
                    && !widget.lineage().take(2).any(|outer| self.0.score("error", outer) > 0)
            });
            lasting.filter_map(|widget| widget.text_within(200)).collect()
        };
        let kept: std::collections::HashSet<_> =
            content(other).iter().map(|text| leet_locate::without_generated(text)).collect();
        content(from)
            .into_iter()
            .filter(|text| !kept.contains(&leet_locate::without_generated(text)))
            .collect()
    }
}
