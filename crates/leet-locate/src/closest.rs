use leet_model::{Role, States, Target, TextPattern, Widget};

use crate::{Finder, label};

/// Names less alike than this, from 0 to 1, are not worth showing.
const LEAST_LIKENESS: f64 = 0.5;
const OTHER_ROLE_PENALTY: f64 = 0.15;
const SHOWN: usize = 3;

/// A widget that a target nearly names.
pub struct Candidate {
    pub target: Target,
    pub rendered: bool,
}

/// What the author of a target that matches nothing may have meant, best first.
pub fn closest(finder: &Finder<'_>, target: &Target) -> Vec<Candidate> {
    let mut scored: Vec<_> = finder
        .snapshot()
        .widgets()
        .map(|widget| (likeness(widget, target), widget))
        .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(likeness, _)| *likeness);
    let mut candidates: Vec<_> = scored
        .into_iter()
        .take_while(|(likeness, _)| best - likeness < OTHER_ROLE_PENALTY)
        .take(SHOWN)
        .map(|(_, widget)| match widget.is(States::RENDERED) {
            true => Candidate { target: finder.describe(widget), rendered: true },
            false => {
                Candidate { target: Target::named(widget.role, &own_text(widget)), rendered: false }
            }
        })
        .collect();
    candidates.dedup_by(|a, b| a.target == b.target);
    candidates
}

fn own_text(widget: Widget<'_>) -> String {
    widget.runs.iter().map(|run| run.1.as_str()).collect::<String>().trim().to_owned()
}

fn likeness(widget: Widget<'_>, target: &Target) -> f64 {
    let by_text = target.role == Role::Text || target.role.is_item();
    let penalty = if widget.role == target.role || by_text {
        0.0
    } else if widget.is_control() && target.role.is_control() || widget.given_name().is_some() {
        OTHER_ROLE_PENALTY
    } else {
        return 0.0;
    };
    let (wanted, actual) = match (&target.name, &target.id) {
        (Some(TextPattern::Whole(name)), _) if by_text || !widget.is(States::RENDERED) => {
            (name, own_text(widget))
        }
        (Some(TextPattern::Whole(name)), _) => (name, label(widget).into_owned()),
        (None, Some(id)) => (id, widget.id.clone().unwrap_or_default()),
        _ => return 0.0,
    };
    let (wanted, actual) = (wanted.to_lowercase(), actual.to_lowercase());
    if actual.is_empty() || actual.len() > wanted.len() * 4 + 20 {
        return 0.0;
    }
    let spelling = strsim::normalized_damerau_levenshtein(&wanted, &actual);
    let contains = actual.contains(&wanted) || actual.len() > 2 && wanted.contains(&actual);
    (if contains { 0.7 + 0.3 * spelling } else { spelling }) - penalty
}
