//! Finds, among the widgets of today, the one most like a widget of the past.
//!
//! A quick look at every candidate makes a shortlist. Those on it are scored by a weighted sum of
//! [`Feature`]s, and the best is accepted if it scores enough, and enough more than the runner-up.

mod features;
mod glance;
mod weights;

pub use self::features::{Feature, Features};
pub use self::glance::Glance;
pub use self::weights::Weights;
use crate::Fingerprint;

const LEAD_WORTH: f32 = 0.5;
/// A longer lead says no more.
const LONGEST_LEAD: f32 = 8.0;

/// The widgets to choose from, by number.
pub trait Candidates {
    fn count(&self) -> usize;

    /// What costs next to nothing to know.
    fn glance(&self, index: usize) -> Glance<'_>;

    fn fingerprint(&self, index: usize) -> Fingerprint;

    /// Whether one lies within the other, so that to a person they are the same thing.
    fn are_nested(&self, one: usize, other: usize) -> bool;
}

/// Widgets of which only fingerprints are left.
impl Candidates for Vec<&Fingerprint> {
    fn count(&self) -> usize {
        self.len()
    }

    fn glance(&self, index: usize) -> Glance<'_> {
        Glance::from(self[index])
    }

    fn fingerprint(&self, index: usize) -> Fingerprint {
        self[index].clone()
    }

    fn are_nested(&self, _: usize, _: usize) -> bool {
        false
    }
}

pub struct Compared {
    pub index: usize,
    pub fingerprint: Fingerprint,
    pub features: Features,
}

/// The shortlist, each with how it compares with the wanted widget.
pub fn compare(wanted: &Fingerprint, candidates: &impl Candidates) -> Vec<Compared> {
    let shortlist = glance::shortlist(wanted, candidates);
    let prints: Vec<_> = shortlist.iter().map(|index| candidates.fingerprint(*index)).collect();
    let features = features::measure(wanted, &prints);
    let all = shortlist.into_iter().zip(prints).zip(features);
    all.map(|((index, fingerprint), features)| Compared { index, fingerprint, features }).collect()
}

pub struct Choice<'c> {
    pub best: &'c Compared,
    pub score: f32,
    /// The best of those that neither hold it nor lie within it, and its score.
    pub runner_up: Option<(&'c Compared, f32)>,
}

impl Weights {
    pub fn choose<'c>(
        &self,
        compared: impl IntoIterator<Item = &'c Compared>,
        candidates: &impl Candidates,
    ) -> Option<Choice<'c>> {
        let mut scored: Vec<_> =
            compared.into_iter().map(|each| (each, self.score(&each.features))).collect();
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        let (best, score) = *scored.first()?;
        let mut others = scored.into_iter().skip(1);
        let runner_up = others.find(|(other, _)| !candidates.are_nested(best.index, other.index));
        Some(Choice { best, score, runner_up })
    }

    pub fn accepts(&self, choice: &Choice<'_>) -> bool {
        choice.confidence() >= self.threshold && choice.lead() >= self.margin
    }
}

impl Choice<'_> {
    /// An impostor is usually one of a row of alike widgets, so standing out counts beside the score.
    pub fn confidence(&self) -> f32 {
        self.score + LEAD_WORTH * self.lead().min(LONGEST_LEAD)
    }

    pub fn lead(&self) -> f32 {
        self.runner_up.map_or(f32::INFINITY, |(_, score)| self.score - score)
    }
}
