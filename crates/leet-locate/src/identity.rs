use std::collections::BTreeMap;
use std::fmt::Write;

use leet_model::{Handle, Snapshot, Widget};
use rustc_hash::FxHashMap;

use crate::atlas::page_of;
use crate::matcher::{self, Feature, Weights};
use crate::{Finder, Fingerprint, Known, without_generated};

/// More widgets than this that went at once were not replaced one by one, and are not compared.
const MOST_COMPARED: usize = 24;

/// Gives each widget a key that it keeps when it changes, is built anew or is on the next page too.
#[derive(Default)]
pub struct Identities {
    living: FxHashMap<Handle, Identity>,
    /// By description: how many keys were issued, and by number those that are free again.
    issued: FxHashMap<String, (usize, BTreeMap<usize, Identity>)>,
    /// The widgets that the last step took from this same page, by description and number.
    replaced: Vec<(String, usize)>,
    address: String,
}

struct Identity {
    description: String,
    number: usize,
    fingerprint: Fingerprint,
}

impl Identities {
    /// Frees the keys of widgets that are gone, for the widgets that take their place.
    pub fn forget_removed(&mut self, snapshot: &Snapshot) {
        let address = snapshot.address().unwrap_or_default();
        self.replaced.clear();
        for (_, gone) in self.living.extract_if(|handle, _| snapshot.get(*handle).is_none()) {
            if self.address == address {
                self.replaced.push((gone.description.clone(), gone.number));
            }
            self.issued.entry(gone.description.clone()).or_default().1.insert(gone.number, gone);
        }
        self.replaced.sort_unstable();
        address.clone_into(&mut self.address);
    }

    pub fn key<'a>(&mut self, finder: &Finder<'a>, widget: Widget<'a>) -> String {
        if !self.living.contains_key(&widget.handle) {
            let identity = self.identify(finder.fingerprint(widget).stable());
            self.living.insert(widget.handle, identity);
        }
        match &self.living[&widget.handle] {
            Identity { description, number: 1, .. } => description.clone(),
            Identity { description, number, .. } => format!("{description} ({number})"),
        }
    }

    fn identify(&mut self, fingerprint: Fingerprint) -> Identity {
        let description = describe(&fingerprint, &self.address);
        let (description, number) =
            self.forerunner(&description, &fingerprint).unwrap_or_else(|| {
                let (issued, _) = self.issued.entry(description.clone()).or_default();
                *issued += 1;
                (description, *issued)
            });
        self.issued.entry(description.clone()).or_default().1.remove(&number);
        Identity { description, number, fingerprint }
    }

    /// The widget, now gone, whose place this one takes: one described alike, or else one
    /// with another id or icon that the matcher accepts.
    fn forerunner(&self, description: &str, print: &Fingerprint) -> Option<(String, usize)> {
        let free = |description: &str| self.issued.get(description).map(|(_, free)| free);
        if let Some(number) = free(description).and_then(|free| free.keys().next()) {
            return Some((description.to_owned(), *number));
        }
        if self.replaced.len() > MOST_COMPARED {
            return None;
        }
        let replaced = self.replaced.iter().filter_map(|(other, number)| free(other)?.get(number));
        let is_kin = |other: &Fingerprint| {
            (other.role, &other.name, &other.item) == (print.role, &print.name, &print.item)
        };
        let gone: Vec<_> = replaced.filter(|gone| is_kin(&gone.fingerprint)).collect();
        let prints: Vec<_> = gone.iter().map(|gone| &gone.fingerprint).collect();
        let compared = matcher::compare(print, &prints);
        let choice = Weights::shipped().choose(&compared, &prints)?;
        // The place alone would make one finding of two unlike icons.
        let is_accepted = Weights::shipped().accepts(&choice)
            && choice.best.features[Feature::AllWords] > 0.0
            && Known::alone(print).refusal(&choice.best.fingerprint).is_none();
        let chosen = gone[choice.best.index];
        is_accepted.then(|| (chosen.description.clone(), chosen.number))
    }
}

/// What a widget is and where it sits, less whatever is likely to differ the next time it is built.
fn describe(print: &Fingerprint, address: &str) -> String {
    let mut text = print.role.to_string();
    if !print.name.is_empty() {
        let _ = write!(text, " {:?}", without_generated(&print.name));
    }
    if !print.id.is_empty() {
        let _ = write!(text, " #{}", print.id);
    } else if print.name.is_empty() {
        let marks = [&print.field, &print.link, &print.hint, &print.class];
        for mark in marks.into_iter().filter(|mark| !mark.is_empty()) {
            let _ = write!(text, " {}", without_generated(mark));
        }
    }
    // With nothing at all to know it by, one on another page is no more likely the same than not.
    let page =
        url::Url::parse(address).ok().filter(|_| !text.contains(' ')).map(|page| page_of(&page));
    let page = page.map(|page| format!(" on {page}")).unwrap_or_default();
    match (print.item.as_str(), print.within.split(' ').next().unwrap_or_default()) {
        ("", "") => text + &page,
        ("", "main") => format!("{text} in main{page}"),
        ("", container) => format!("{text} in {container}"),
        (item, _) => format!("{text} in {:?}", without_generated(item)),
    }
}
