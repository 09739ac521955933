//! Learns after which inputs an app's timers change nothing, so that later steps need not wait for them.
//!
//! An input is known by the signals that the app sends at once in answer to it.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bus::Signal;

#[derive(Default)]
pub struct Echoes {
    heard: BTreeSet<u64>,
    /// The first answer to the last input, and whether nothing has followed it.
    answer: Option<(BTreeSet<u64>, bool)>,
    /// Whether nothing has ever followed each answer.
    is_final: FxHashMap<BTreeSet<u64>, bool>,
}

impl Echoes {
    pub fn hear(&mut self, Signal { source, member, kind, .. }: &Signal) {
        match &mut self.answer {
            Some((_, is_final)) => *is_final = false,
            None => drop(self.heard.insert(FxBuildHasher.hash_one((source, member, kind)))),
        }
    }

    pub fn begin_input(&mut self) {
        if let Some((answer, is_final)) = self.answer.take() {
            *self.is_final.entry(answer).or_insert(true) &= is_final;
        }
        self.heard.clear();
    }

    /// To be asked once the app has first gone idle. With no answer yet, one may be still to come.
    pub fn may_go_on(&mut self) -> bool {
        let (answer, is_final) =
            self.answer.get_or_insert_with(|| (std::mem::take(&mut self.heard), true));
        !*is_final || answer.is_empty() || self.is_final.get(answer) != Some(&true)
    }
}
