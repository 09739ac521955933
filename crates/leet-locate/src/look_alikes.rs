//! Which widgets could stand in for a recorded one, and which of them to remember as others.

use leet_model::{Role, States, Widget};

use crate::find::runs;
use crate::fingerprint::{ENTERED, Widgets, follow_path};
use crate::matcher::{self, Feature, Weights};
use crate::{Finder, Fingerprint};

const MOST_ALIKE: usize = 6;
/// A table has one in each row, and its rows are told apart by their data.
const MOST_NAMESAKES: usize = 2;
/// These would slide into the widget's place.
const ADJACENT_A_SIDE: usize = 2;

/// Whether a widget can do what the recorded one did, whatever their roles.
fn can_stand_in(recorded: &Fingerprint, widget: Widget<'_>) -> bool {
    let (wanted, offered) = (recorded.patterns & ENTERED, widget.patterns & ENTERED);
    let fits = match recorded.patterns.is_empty() {
        true => {
            widget.role == recorded.role && widget.role != Role::Generic
                || widget.is_control() && offered.is_empty()
                || runs(widget).next().is_some()
        }
        false => !widget.patterns.is_empty() && wanted == offered && widget.parent.is_some(),
    };
    fits && widget.is(States::RENDERED) && !widget.is(States::INERT)
}

impl<'a> Finder<'a> {
    pub fn fingerprint(&self, widget: Widget<'a>) -> Fingerprint {
        self.printer.print(widget)
    }

    pub(crate) fn stand_ins(&self, recorded: &Fingerprint) -> Widgets<'a, '_> {
        let mut widgets: Vec<_> =
            self.snapshot().unordered().filter(|widget| can_stand_in(recorded, *widget)).collect();
        // The matcher breaks ties by this order, which must not be that of a hash table.
        widgets.sort_by_cached_key(|widget| widget.handle);
        self.among(widgets, recorded)
    }

    pub(crate) fn among(
        &self,
        widgets: Vec<Widget<'a>>,
        recorded: &Fingerprint,
    ) -> Widgets<'a, '_> {
        let at_path = follow_path(self.snapshot(), &recorded.path).map(|widget| widget.handle);
        Widgets { widgets, printer: &self.printer, placed: at_path.into_iter().collect() }
    }

    /// Those most like a fingerprint, in reading order. `own` is its widget, if that is there.
    pub fn look_alikes(&self, print: &Fingerprint, own: Option<Widget<'a>>) -> Vec<Fingerprint> {
        let is_other = |widget: &Widget<'a>| {
            own.is_none_or(|own| !widget.is_within(own) && !own.is_within(*widget))
        };
        let all = self.stand_ins(print);
        let mut compared = matcher::compare(&print.clone().stable(), &all);
        let score = |each: &matcher::Compared| Weights::shipped().score(&each.features);
        compared.sort_by(|one, other| score(other).total_cmp(&score(one)));
        let mut names = Vec::new();
        let varied =
            compared.iter().filter(|each| is_other(&all.widgets[each.index])).filter(|each| {
                names.push(&each.fingerprint.name);
                names.iter().filter(|name| ***name == each.fingerprint.name).count()
                    <= MOST_NAMESAKES
            });
        // A namesake counts wherever it is, since a name alone may heal a step.
        let is_namesake = |each: &matcher::Compared| each.features[Feature::SameName] > 0.0;
        let kept =
            varied.enumerate().filter(|(rank, each)| *rank < MOST_ALIKE || is_namesake(each));
        let mut widgets: Vec<_> = kept.map(|(_, each)| all.widgets[each.index]).collect();
        for (own, backwards) in own.into_iter().flat_map(|own| [(own, true), (own, false)]) {
            let around = self.printer.around(own, backwards);
            widgets
                .extend(around.filter(|widget| can_stand_in(print, *widget)).take(ADJACENT_A_SIDE));
        }
        self.snapshot().sort(&mut widgets);
        widgets.dedup();
        widgets.into_iter().map(|widget| self.fingerprint(widget)).collect()
    }
}
