use leet_model::{
    Action, Chord, Handle, Key, Modifiers, NamedKey, Role, Severity, Snapshot, States, Target,
    Widget,
};

use super::shared::{focus, is_passing};
use crate::probe::describe;
use crate::{App, Check, Conditions, Moment, Occasion, Probe, Rule, Stop, Verdict};

/// Finds a part of the page that neither Tab, Shift+Tab nor Escape gets out of.
///
/// A dialog that holds the focus and has a button passes. It tabs through up to 300 controls.
struct KeyboardTrap;

pub fn rule() -> Rule {
    let why = "A keyboard user who gets there can do nothing else.";
    let check = Check::Probe(Conditions::default(), Box::new(KeyboardTrap));
    Rule::new("keyboard-trap", super::PROBES, Severity::Error, why, check)
}

impl Probe for KeyboardTrap {
    fn occasion(&self, moment: Moment<'_>, _: Option<Widget<'_>>) -> Option<Occasion> {
        let kinds = stops(moment.ui).map(|stop| {
            format!(
                "{} {}",
                stop.role,
                stop.id.as_deref().map(leet_locate::without_generated).unwrap_or_default()
            )
        });
        let kinds: std::collections::BTreeSet<_> = kinds.collect();
        (!kinds.is_empty())
            .then(|| Occasion::Key(format!("{:?} {kinds:?}", super::shared::once_a_page(moment))))
    }

    fn run(&self, app: &mut dyn App, _: Option<&Target>) -> Result<Verdict, Stop> {
        const MOST_PRESSES: usize = 300;
        // The parts of a date field or a player each take a press, in one widget.
        const PRESSES_WITHIN: usize = 10;
        let tab = Chord::from(NamedKey::Tab);
        let focused = |app: &dyn App| focus(app.ui()).map(|widget| widget.handle);
        let mut visited: Vec<Option<Handle>> = vec![focused(app)];
        let mut stayed = 0;
        let cycle = loop {
            if visited.len() > MOST_PRESSES {
                return Ok(Verdict::inconclusive("the page has too many controls to tab through"));
            }
            app.act(Action::Press(tab))?;
            let now = focused(app);
            stayed = if visited.last() == Some(&now) { stayed + 1 } else { 0 };
            match visited.iter().position(|earlier| *earlier == now) {
                Some(start) if stayed == 0 || stayed > PRESSES_WITHIN => {
                    break visited.split_off(start);
                }
                Some(_) => {}
                None => visited.push(now),
            }
        };
        let ui = app.ui().clone();
        let members: Vec<_> = cycle.iter().flatten().filter_map(|handle| ui.get(*handle)).collect();
        let is_dialog = members
            .iter()
            .any(|member| member.role == Role::Button && member.ancestors().any(is_passing));
        if cycle.contains(&None)
            || is_dialog
            || stops(&ui).all(|stop| members.contains(&stop) || stop.role == Role::Radio)
        {
            return Ok(Verdict::Pass);
        }
        if members.iter().any(|member| member.role == Role::Frame) {
            return Ok(Verdict::inconclusive("the focus is inside a frame"));
        }
        let back = Chord { modifiers: Modifiers::SHIFT, key: Key::Named(NamedKey::Tab) };
        for chord in [NamedKey::Escape.into(), tab].into_iter().chain(vec![back; cycle.len() + 1]) {
            app.act(Action::Press(chord))?;
            if !cycle.contains(&focused(app)) {
                return Ok(Verdict::Pass);
            }
        }
        let Some(place) = members.first().map(|first| describe(*first).to_string()) else {
            return Ok(Verdict::Pass);
        };
        Ok(Verdict::Fail { message: format!("the keyboard cannot leave {place}"), key: place })
    }
}

fn stops(ui: &Snapshot) -> impl Iterator<Item = Widget<'_>> {
    ui.unordered().filter(|widget| {
        widget.is(States::RENDERED | States::ENABLED | States::TABBABLE)
            && !widget.is(States::INERT)
    })
}
