use std::fmt::Write;

use leet_model::{Handle, Role, Snapshot, Widget, attribute};
use rustc_hash::FxHashMap;

use crate::describe::{is_state_class, item_texts};
use crate::{looks_generated, without_generated};

/// Gives each widget a key that it keeps when it changes, is built anew or is on the next page too.
#[derive(Default)]
pub struct Identities {
    living: FxHashMap<Handle, (String, usize)>,
    /// For each fingerprint, the numbers that its look-alikes hold and those that are free again.
    numbers: FxHashMap<String, Numbers>,
}

#[derive(Default)]
struct Numbers {
    issued: usize,
    free: std::collections::BTreeSet<usize>,
}

impl Identities {
    /// Frees the keys of widgets that are gone, for the widgets that take their place.
    pub fn forget_removed(&mut self, snapshot: &Snapshot) {
        for (_, (fingerprint, number)) in self.living.extract_if(|h, _| snapshot.get(*h).is_none())
        {
            self.numbers.entry(fingerprint).or_default().free.insert(number);
        }
    }

    pub fn key(&mut self, widget: Widget<'_>) -> String {
        let (fingerprint, number) = self.living.entry(widget.handle).or_insert_with(|| {
            let fingerprint = fingerprint(widget);
            let numbers = self.numbers.entry(fingerprint.clone()).or_default();
            let number = numbers.free.pop_first().unwrap_or_else(|| {
                numbers.issued += 1;
                numbers.issued
            });
            (fingerprint, number)
        });
        if *number == 1 { fingerprint.clone() } else { format!("{fingerprint} ({number})") }
    }
}

/// What a widget is and where it sits, less whatever is likely to differ the next time it is built.
fn fingerprint(widget: Widget<'_>) -> String {
    let stable_id = |w: Widget<'_>| w.id.clone().filter(|id| !looks_generated(id));
    let mut print = widget.role.to_string();
    if let Some(name) = widget.given_name() {
        let _ = write!(print, " {:?}", without_generated(name));
    }
    if let Some(id) = stable_id(widget) {
        let _ = write!(print, " #{id}");
    } else if widget.given_name().is_none() {
        // An icon's class or picture is all that tells one nameless button from another.
        for part in widget.subtree().take(2) {
            let mut classes = part.attribute(attribute::CLASS).unwrap_or_default().split(' ');
            let class = classes.rfind(|class| !looks_generated(class) && !is_state_class(class));
            let others = [attribute::FIELD, attribute::LINK, attribute::SOURCE]
                .map(|key| part.attribute(key));
            for mark in others.into_iter().chain([class]).flatten() {
                let _ = write!(print, " {}", without_generated(mark));
            }
        }
    }
    for outer in widget.ancestors() {
        match outer.role {
            Role::Row | Role::ListItem | Role::Article => {
                let title = item_texts(outer).first().map(|title| without_generated(title));
                let _ = write!(print, " in {} {:?}", outer.role, title.unwrap_or_default());
                break;
            }
            Role::Banner | Role::ContentInfo | Role::Dialog | Role::Main | Role::Navigation => {
                let _ = write!(print, " in {}", outer.role);
                break;
            }
            _ => {}
        }
    }
    print
}
