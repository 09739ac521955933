//! Narrows any number of candidates down to a shortlist, without allocating for each.

use leet_model::Rect;

use super::Candidates;
use crate::Fingerprint;

const SHORTLIST: usize = 48;
/// Boxes this many pixels apart count half as much as those in one place.
const HALF_AS_NEAR: f32 = 150.0;

/// The part of a [`Fingerprint`] that a widget holds itself. What it lacks is empty.
#[derive(Clone, Copy, Default)]
pub struct Glance<'a> {
    pub tag: &'a str,
    pub name: &'a str,
    pub id: &'a str,
    pub field: &'a str,
    pub link: &'a str,
    pub class: &'a str,
    pub bounds: Option<Rect>,
    /// Whether it is where the wanted widget would be: at its path, or with its data.
    pub is_placed: bool,
}

impl<'a> From<&'a Fingerprint> for Glance<'a> {
    fn from(
        Fingerprint { tag, name, id, field, link, class, bounds, .. }: &'a Fingerprint,
    ) -> Self {
        Self { tag, name, id, field, link, class, bounds: *bounds, is_placed: false }
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|each: char| each.is_ascii() && !each.is_ascii_alphanumeric());
    pieces.filter(|piece| !piece.is_empty())
}

/// From 0 to 1, how many of their pieces two texts share.
fn overlap(wanted: &[&str], text: &str) -> f32 {
    if wanted.is_empty() {
        return 0.0;
    }
    let (mut all, mut shared) = (wanted.len(), 0);
    for piece in pieces(text).take(wanted.len() * 3 + 3) {
        all += 1;
        shared += usize::from(wanted.iter().any(|word| word.eq_ignore_ascii_case(piece)));
    }
    (2.0 * shared as f32 / all as f32).min(1.0)
}

pub fn shortlist(wanted: &Fingerprint, candidates: &impl Candidates) -> Vec<usize> {
    let [name, link, class] =
        [&wanted.name, &wanted.link, &wanted.class].map(|text| pieces(text).collect::<Vec<_>>());
    let same = |one: &str, other: &str| f32::from(u8::from(!one.is_empty() && one == other));
    let promise = |glance: Glance<'_>| {
        let nearness = wanted.bounds.zip(glance.bounds).map_or(0.0, |(one, other)| {
            let apart = one.x.abs_diff(other.x) as f32 + one.y.abs_diff(other.y) as f32;
            HALF_AS_NEAR / (HALF_AS_NEAR + apart)
        });
        let marks = same(&wanted.id, glance.id) + same(&wanted.field, glance.field);
        3.0 * (overlap(&name, glance.name) + marks + f32::from(u8::from(glance.is_placed)))
            + 2.0 * overlap(&link, glance.link).powi(2)
            + 1.5 * nearness
            + overlap(&class, glance.class)
            + 0.5 * same(&wanted.tag, glance.tag)
    };
    let mut all: Vec<_> =
        (0..candidates.count()).map(|index| (promise(candidates.glance(index)), index)).collect();
    let order = |one: &(f32, usize), other: &(f32, usize)| {
        other.0.total_cmp(&one.0).then(one.1.cmp(&other.1))
    };
    if all.len() > SHORTLIST {
        all.select_nth_unstable_by(SHORTLIST, order);
        all.truncate(SHORTLIST);
    }
    all.sort_unstable_by(order);
    all.into_iter().map(|(_, index)| index).collect()
}
