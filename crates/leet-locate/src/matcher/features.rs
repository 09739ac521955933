//! The ways in which two widgets can be alike or differ, each from 0 to 1.

use std::hash::BuildHasher;
use std::ops::Index;

use leet_model::Rect;
use rustc_hash::{FxBuildHasher, FxHashMap};
use strum::{EnumCount, EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::Fingerprint;
use crate::vocabulary::Meaning;
use crate::words::{STEM, has_digit, plain, singular, words};

/// Words, classes and pages count for less the more candidates have them.
#[derive(Clone, Copy, Debug, PartialEq, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    SameName,
    NameWords,
    NameSpelling,
    SameFirstWord,
    SameMeaning,
    OtherName,
    NameLostOrGained,
    SameId,
    IdWords,
    OtherId,
    SameField,
    OtherField,
    /// The same link, less its query and fragment.
    SamePage,
    LinkWords,
    OtherLink,
    RareClass,
    /// The words of all the above together, since a redesign moves them from one to another.
    AllWords,
    SameTag,
    IsControl,
    /// It lies above or to the left of all that can be seen, and the wanted one did not.
    OutOfView,
    SamePath,
    PathEnd,
    SamePlace,
    NearPlace,
    SameColumn,
    SameRegion,
    SameWidth,
    UnknownPlace,
    Neighbours,
    /// The same path, and no other id, field or link.
    UndisturbedPath,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features(pub [f32; Feature::COUNT]);

impl Features {
    pub fn from_fn(value: impl Fn(Feature) -> f32) -> Self {
        let mut values = [0.0; Feature::COUNT];
        Feature::iter().for_each(|feature| values[feature as usize] = value(feature));
        Self(values)
    }
}

impl Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl Feature {
    /// Whether it speaks against two widgets being the same.
    pub fn is_difference(self) -> bool {
        use Feature::*;
        matches!(self, OtherName | NameLostOrGained | OtherId | OtherField | OtherLink | OutOfView)
    }
}

/// Hashes, sorted, each once.
struct Bag(Vec<u64>);

impl Bag {
    fn of<T: std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Self {
        let mut hashes: Vec<_> =
            items.into_iter().map(|item| FxBuildHasher.hash_one(item)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// Plurals count as their singulars, and words with digits, which are often generated, not at all.
    fn of_words<'t>(texts: impl IntoIterator<Item = &'t String>) -> Self {
        let words: Vec<_> = texts.into_iter().flat_map(|text| words(text)).collect();
        Self::of(words.iter().filter(|word| !has_digit(word)).map(|word| singular(word)))
    }

    fn shared<'b>(&'b self, other: &'b Self) -> impl Iterator<Item = &'b u64> {
        self.0.iter().filter(|item| other.0.binary_search(item).is_ok())
    }

    fn overlap(&self, other: &Self, weight: impl Fn(&u64) -> f32 + Copy) -> f32 {
        let all: f32 = self.0.iter().chain(&other.0).map(weight).sum();
        2.0 * self.shared(other).map(weight).sum::<f32>() / all.max(f32::EPSILON)
    }
}

/// A fingerprint, taken apart for comparing.
struct Parts<'f> {
    whole: &'f Fingerprint,
    name: String,
    meaning: Meaning,
    name_words: Bag,
    trigrams: Bag,
    id_words: Bag,
    link: &'f str,
    link_words: Bag,
    all_words: Bag,
    neighbours: Bag,
    steps: Vec<&'f str>,
}

impl<'f> Parts<'f> {
    fn of(whole: &'f Fingerprint) -> Self {
        let Fingerprint { name, id, field, link, class, hint, path, near, .. } = whole;
        let plain = plain(name);
        let letters: Vec<_> = format!(" {plain} ").chars().collect();
        let steps: Vec<_> = path.split('/').collect();
        let address = if link.starts_with("javascript:") { "" } else { link };
        let site_and_path = address.split_once("//").map_or(address, |(_, rest)| rest);
        Self {
            whole,
            meaning: Meaning::of(name),
            name_words: Bag::of(plain.split_whitespace().map(singular)),
            trigrams: Bag::of(letters.windows(3)),
            name: plain,
            id_words: Bag::of_words([id, field]),
            link: site_and_path.trim_start_matches("www.").trim_end_matches(['/', '#']),
            link_words: Bag::of_words([link]),
            all_words: Bag::of_words([name, id, field, link, class, hint]),
            neighbours: Bag::of_words(near),
            steps,
        }
    }

    /// The link as it is compared. That to a site's root is not empty.
    fn destination(&self) -> &str {
        if self.link.is_empty() && self.whole.link.starts_with('/') { "/" } else { self.link }
    }

    fn page(&self) -> &str {
        leet_model::without_query(self.link).trim_end_matches('/')
    }
}

/// What the candidates have in common, which therefore tells none from another.
struct Crowd {
    holders: FxHashMap<u64, f32>,
    /// How many share the wanted widget's class, and the page that it links to.
    of_class: f32,
    of_page: f32,
}

impl Crowd {
    fn of(wanted: &Parts<'_>, candidates: &[Parts<'_>]) -> Self {
        let mut holders = FxHashMap::default();
        for word in candidates.iter().flat_map(|candidate| &candidate.all_words.0) {
            *holders.entry(*word).or_default() += 1.0;
        }
        let count = |shares: &dyn Fn(&Parts<'_>) -> bool| {
            candidates.iter().filter(|candidate| shares(candidate)).count().max(1) as f32
        };
        let of_class = count(&|other| other.whole.class == wanted.whole.class);
        Self { holders, of_class, of_page: count(&|other| other.page() == wanted.page()) }
    }

    fn rarity(&self, word: &u64) -> f32 {
        self.holders.get(word).map_or(1.0, |holders| holders.powf(-0.5))
    }
}

pub fn measure(wanted: &Fingerprint, candidates: &[Fingerprint]) -> Vec<Features> {
    let wanted = Parts::of(wanted);
    let candidates: Vec<_> = candidates.iter().map(Parts::of).collect();
    let crowd = Crowd::of(&wanted, &candidates);
    let features = |candidate| Features::from_fn(|each| value(each, &wanted, candidate, &crowd));
    candidates.iter().map(features).collect()
}

fn value(feature: Feature, one: &Parts<'_>, other: &Parts<'_>, crowd: &Crowd) -> f32 {
    use Feature::*;
    let of = |feature| value(feature, one, other, crowd);
    let given = |holds: bool| f32::from(u8::from(holds));
    let same = |one: &str, other: &str| given(!one.is_empty() && one == other);
    let differ =
        |one: &str, other: &str| given(!one.is_empty() && !other.is_empty() && one != other);
    let (evenly, by_rarity) = (|_: &u64| 1.0, |word: &u64| crowd.rarity(word));
    let (was, is) = (one.whole, other.whole);
    let boxes = |likeness: &dyn Fn(Rect, Rect) -> f32| {
        was.bounds.zip(is.bounds).map_or(0.0, |(was, is)| likeness(was, is))
    };
    let fading = |one: i32, other: i32, scale: f32| (-(one.abs_diff(other) as f32) / scale).exp();
    let ratio = |one: i32, other: i32| one.min(other).max(1) as f32 / one.max(other).max(1) as f32;
    match feature {
        SameName => same(&one.name, &other.name),
        NameWords => one.name_words.overlap(&other.name_words, by_rarity),
        NameSpelling => one.trigrams.overlap(&other.trigrams, evenly),
        SameFirstWord => {
            let first = |name: &str| {
                name.split(' ').next().unwrap_or_default().chars().take(STEM).collect::<String>()
            };
            same(&first(&one.name), &first(&other.name))
        }
        SameMeaning => given(one.name != other.name && one.meaning.agrees_with(&other.meaning)),
        OtherName => differ(&one.name, &other.name) * (1.0 - of(NameSpelling).max(of(SameMeaning))),
        NameLostOrGained => given(one.name.is_empty() != other.name.is_empty()),
        SameId => same(&was.id, &is.id),
        IdWords => one.id_words.overlap(&other.id_words, by_rarity),
        OtherId => differ(&was.id, &is.id) * (1.0 - of(IdWords)),
        SameField => same(&was.field, &is.field),
        OtherField => differ(&was.field, &is.field),
        SamePage => same(one.page(), other.page()) / crowd.of_page,
        LinkWords => one.link_words.overlap(&other.link_words, by_rarity),
        OtherLink => {
            differ(one.destination(), other.destination()) * (1.0 - of(LinkWords).max(of(SamePage)))
        }
        RareClass => same(&was.class, &is.class) / crowd.of_class,
        AllWords => one.all_words.overlap(&other.all_words, by_rarity),
        SameTag => given(was.tag == is.tag),
        IsControl => given(!is.patterns.is_empty()),
        OutOfView => boxes(&|was, is| {
            given(was.x.min(was.y) >= 0 && (is.x + is.width <= 0 || is.y + is.height <= 0))
        }),
        SamePath => same(&was.path, &is.path),
        PathEnd => {
            let ends = one.steps.iter().rev().zip(other.steps.iter().rev());
            ends.take(4).take_while(|(one, other)| one == other).count() as f32 / 4.0
        }
        SamePlace => boxes(&|was, is| fading(was.x, is.x, 12.0) * fading(was.y, is.y, 12.0)),
        NearPlace => boxes(&|was, is| fading(was.x, is.x, 200.0) * fading(was.y, is.y, 100.0)),
        SameColumn => boxes(&|was, is| fading(was.x, is.x, 60.0)),
        SameRegion => boxes(&|was, is| ratio(was.y.max(0) + 200, is.y.max(0) + 200)),
        SameWidth => boxes(&|was, is| ratio(was.width, is.width).powi(2)),
        UnknownPlace => given(was.bounds.is_none() || is.bounds.is_none()),
        Neighbours => one.neighbours.overlap(&other.neighbours, evenly),
        UndisturbedPath => {
            let is_disturbed = of(OtherId) + of(OtherField) + of(OtherLink) > 0.0;
            of(SamePath) * given(!is_disturbed)
        }
    }
}
