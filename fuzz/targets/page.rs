//! Whatever a browser and its page say, the driver takes it in, the rules are checked on it, and each widget has a target.

#![no_main]

use leet_locate::Finder;
use leet_model::{Changes, Needs, Observation, Snapshot};
use leet_rules::{Checker, RuleBase, Store};

thread_local! {
    static RULES: RuleBase = RuleBase::built_in(&Store::default());
}

libfuzzer_sys::fuzz_target!(|lines: &str| {
    RULES.with(|rules| {
        let (mut snapshot, mut checker) = (Snapshot::default(), Checker::new(rules, Needs::all()));
        for observation in leet_web::fuzz::observe(lines) {
            match observation {
                Observation::Delta(delta) => {
                    let mut changes = Changes::default();
                    snapshot.apply(delta, &mut changes);
                    checker.observe(&snapshot, changes, 0);
                    checker.check(&snapshot, 1, 0);
                }
                Observation::Event(event) => snapshot.events.push(event),
                _ => {}
            }
        }
        checker.check(&snapshot, 1, 0);
        let finder = Finder::new(&snapshot);
        snapshot.widgets().for_each(|widget| drop(finder.describe(widget)));
    });
});
