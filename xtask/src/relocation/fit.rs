//! Fits the matcher's weights, threshold and margin. The same file always gives the same result.
//!
//! The model is a multinomial logit over a lookup's shortlist and one more outcome, that the widget is
//! gone. Each case teaches twice: with its answer there, and with it removed.

use anyhow::Result;
use fastrand::Rng;
use leet_locate::Known;
use leet_locate::matcher::{self, Candidates, Compared, Feature, Features, Weights};
use strum::{EnumCount, IntoEnumIterator};

use super::changes;
use super::sites::{Element, Page, Site};

const USUAL_CASES: f32 = 20.0;
const MADE_UP_A_SITE: usize = 24;
/// How much a made-up case counts, beside a real one.
const MADE_UP_WORTH: f32 = 0.25;
/// Pulls weights towards zero, so that no one feature decides.
const PULL: f32 = 0.5;
const ROUNDS: usize = 300;
const PACE: f32 = 0.1;
/// The share of real cases that may be accepted with their answer removed. Other sites will fit less well.
const REMOVED_ACCEPTED: f32 = 0.025;
const MARGIN: f32 = 1.0;

struct Lesson {
    /// The shortlist: how each compares, and whether it is right.
    shortlist: Vec<(Features, bool)>,
    worth: f32,
}

impl Lesson {
    fn of(page: &Page<'_>, answer: &Element, worth: f32) -> Self {
        let wanted = &page.wanted.fingerprint;
        let compared = matcher::compare(wanted, page).into_iter();
        // The weights need not tell apart what is refused anyway.
        let open =
            compared.filter(|each| Known::alone(wanted).refusal(&each.fingerprint).is_none());
        let is_right = |index: usize| page.elements[index].1.stands_for(answer);
        Self { shortlist: open.map(|each| (each.features, is_right(each.index))).collect(), worth }
    }

    fn has_answer(&self) -> bool {
        self.shortlist.iter().any(|(_, is_right)| *is_right)
    }
}

/// What one site teaches.
pub struct Lessons<'s> {
    all: Vec<Lesson>,
    /// Each real case, with its answer removed.
    impostors: Vec<(Page<'s>, Vec<Compared>)>,
}

impl<'s> Lessons<'s> {
    pub fn of(site: &'s Site) -> Result<Self> {
        let mut lessons = Self { all: Vec::new(), impostors: Vec::new() };
        // The cases of one site are alike, so each counts for less where there are many.
        let worth = (USUAL_CASES / site.cases.len() as f32).sqrt();
        for case in &site.cases {
            let (page, answer) = (site.page(&case.target), site.answer(case)?);
            lessons.all.extend(Some(Lesson::of(&page, answer, worth)).filter(Lesson::has_answer));
            let page = page.without(answer);
            lessons.all.push(Lesson::of(&page, answer, worth));
            let compared = matcher::compare(&case.target.fingerprint, &page);
            lessons.impostors.push((page, compared));
        }
        let mut random = Rng::with_seed(site.candidates.len() as u64);
        let is_control = |element: &&Element| {
            let print = &element.fingerprint;
            matches!(print.tag.as_str(), "a" | "button" | "input") && !print.name.is_empty()
        };
        let controls = site.candidates.iter().filter(is_control);
        for element in random.choose_multiple(controls, MADE_UP_A_SITE) {
            let (old, new) = changes::pair(&element.fingerprint, &mut random);
            let [old, new] =
                [old, new].map(|fingerprint| Element { fingerprint, ..element.clone() });
            let mut page = site.page(&old).without(element);
            lessons.all.push(Lesson::of(&page, &new, MADE_UP_WORTH));
            page.elements.push((page.count(), &new));
            lessons
                .all
                .extend(Some(Lesson::of(&page, &new, MADE_UP_WORTH)).filter(Lesson::has_answer));
        }
        Ok(lessons)
    }
}

/// The features' weights, then the score of "gone".
type Vector = [f32; Feature::COUNT + 1];
const GONE: usize = Feature::COUNT;

pub fn fit(sites: &[&Lessons<'_>]) -> Weights {
    let lessons: Vec<_> = sites.iter().flat_map(|site| &site.all).collect();
    let (mut vector, mut momentum, mut scale) = ([0.0; GONE + 1], [0.0; GONE + 1], [0.0; GONE + 1]);
    // Gradient descent by Adam. A likeness may never count against a candidate, nor a difference for it.
    for round in 1..=ROUNDS {
        let slope = slope(&vector, &lessons);
        for at in 0..=GONE {
            momentum[at] = 0.9 * momentum[at] + 0.1 * slope[at];
            scale[at] = 0.99 * scale[at] + 0.01 * slope[at] * slope[at];
            let unbiased: f32 = scale[at] / (1.0 - 0.99_f32.powi(round as i32));
            vector[at] -= PACE * momentum[at] / (unbiased.sqrt() + 1e-6);
        }
        for (feature, weight) in Feature::iter().zip(&mut vector) {
            *weight = if feature.is_difference() { weight.min(0.0) } else { weight.max(0.0) };
        }
    }
    let of = Features::from_fn(|feature| (vector[feature as usize] * 100.0).round() / 100.0 + 0.0);
    let mut weights = Weights { of, threshold: 0.0, margin: MARGIN };
    weights.threshold = threshold(&weights, sites);
    weights
}

fn slope(vector: &Vector, lessons: &[&Lesson]) -> Vector {
    let weights = Weights {
        of: Features::from_fn(|feature| vector[feature as usize]),
        threshold: 0.0,
        margin: 0.0,
    };
    let mut slope = vector.map(|weight| PULL * weight);
    slope[GONE] = 0.0;
    for lesson in lessons {
        let odds = |features| (weights.score(features) - vector[GONE]).exp();
        let odds: Vec<_> = lesson.shortlist.iter().map(|(features, _)| odds(features)).collect();
        let each = || lesson.shortlist.iter().zip(&odds);
        let all = 1.0 + odds.iter().sum::<f32>();
        let right: f32 = each().filter(|((_, is_right), _)| *is_right).map(|(_, odds)| odds).sum();
        slope[GONE] += lesson.worth * (1.0 / all - f32::from(u8::from(!lesson.has_answer())));
        for ((features, is_right), odds) in each() {
            let excess = lesson.worth * (odds / all - if *is_right { odds / right } else { 0.0 });
            slope.iter_mut().zip(features.0).for_each(|(slope, value)| *slope += excess * value);
        }
    }
    slope
}

/// The confidence that few impostors reach.
fn threshold(weights: &Weights, sites: &[&Lessons<'_>]) -> f32 {
    let confidence = |(page, compared): &(Page<'_>, Vec<Compared>)| {
        let choice = weights.choose(compared, page)?;
        let refusal = Known::alone(&page.wanted.fingerprint).refusal(&choice.best.fingerprint);
        (refusal.is_none() && choice.lead() >= weights.margin).then(|| choice.confidence())
    };
    let cases = sites.iter().flat_map(|site| &site.impostors);
    let allowed = (cases.clone().count() as f32 * REMOVED_ACCEPTED) as usize;
    let mut impostors: Vec<_> = cases.filter_map(confidence).collect();
    impostors.sort_by(|one, other| other.total_cmp(one));
    impostors.get(allowed).map_or(0.0, |confidence| (confidence * 100.0).ceil() / 100.0)
}
