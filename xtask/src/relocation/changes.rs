//! Made-up older versions of an element.
//!
//! The real pairs are years apart, and mostly links. Between two commits a widget changes in one or
//! two ways on a page that otherwise stays, and it is often a button or a field.

use fastrand::Rng;
use leet_locate::Fingerprint;

const SYNONYMS: [(&str, &str); 5] = [
    ("Save", "Submit"),
    ("Log in", "Sign in"),
    ("Delete", "Remove"),
    ("Next", "Continue"),
    ("Basket", "Cart"),
];
const WORDS: [&str; 6] = ["orchard", "ledger", "harbour", "ticket", "meadow", "lantern"];

type Change = fn(&mut Fingerprint, &mut Fingerprint, &mut Rng);

/// An element as it was and as it is.
pub fn pair(element: &Fingerprint, random: &mut Rng) -> (Fingerprint, Fingerprint) {
    let mut new = element.clone();
    if random.bool() {
        new.link.clear();
        match random.u8(0..4) {
            0 => new.id = "ledger-control".to_owned(),
            1 => new.field = "harbour".to_owned(),
            _ => {}
        }
    }
    let mut old = new.clone();
    let main: [Change; 5] = [rename, rename, reword, relocate, retype];
    let slight: [Change; 5] = [shift, restyle, rewrap, retype, |_, _, _| {}];
    main[random.usize(..main.len())](&mut old, &mut new, random);
    slight[random.usize(..slight.len())](&mut old, &mut new, random);
    // The app's own name for it is all that is left after both.
    if !(new.id.is_empty() && new.field.is_empty()) && random.bool() {
        rename(&mut old, &mut new, random);
        relocate(&mut old, &mut new, random);
    }
    if random.u8(0..8) == 0 {
        old.bounds = None;
    }
    (old, new)
}

fn word(random: &mut Rng) -> &'static str {
    WORDS[random.usize(..WORDS.len())]
}

fn rename(old: &mut Fingerprint, _: &mut Fingerprint, random: &mut Rng) {
    old.name = match random.bool() {
        true => word(random).to_owned(),
        false => format!("{} {}", old.name.split(' ').next().unwrap_or_default(), word(random)),
    };
    old.bounds
        .iter_mut()
        .for_each(|bounds| bounds.width += random.i32(0..=bounds.width.max(0) / 2));
}

fn reword(old: &mut Fingerprint, new: &mut Fingerprint, random: &mut Rng) {
    let (was, is) = SYNONYMS[random.usize(..SYNONYMS.len())];
    (old.name, new.name) = (was.to_owned(), is.to_owned());
    shift(old, new, random);
    rewrap(old, new, random);
}

fn relocate(old: &mut Fingerprint, _: &mut Fingerprint, random: &mut Rng) {
    old.path = format!("#{}/div[{}]/{}", word(random), random.u8(2..6), old.tag);
    old.near = vec![word(random).to_owned()];
    old.bounds.iter_mut().for_each(|bounds| {
        (bounds.x, bounds.y) = (random.i32(0..1200), random.i32(0..1500));
    });
}

fn retype(old: &mut Fingerprint, _: &mut Fingerprint, random: &mut Rng) {
    old.tag = if old.tag == "button" { "a" } else { "button" }.to_owned();
    old.link.clear();
    old.path = format!("{}/{}", old.path.rsplit_once('/').map_or("", |(outer, _)| outer), old.tag);
    old.bounds.iter_mut().for_each(|bounds| bounds.height += random.i32(0..12));
}

fn shift(old: &mut Fingerprint, _: &mut Fingerprint, random: &mut Rng) {
    old.bounds.iter_mut().for_each(|bounds| {
        (bounds.x, bounds.y) = (bounds.x + random.i32(-60..60), bounds.y + random.i32(-80..80));
    });
}

fn restyle(old: &mut Fingerprint, _: &mut Fingerprint, random: &mut Rng) {
    old.class = word(random).to_owned();
    old.bounds.iter_mut().for_each(|bounds| bounds.height += random.i32(0..12));
}

fn rewrap(old: &mut Fingerprint, _: &mut Fingerprint, _: &mut Rng) {
    old.path = old.path.replacen('/', "/div/", 1);
}
