//! Tells, while recording, which navigations a hand asked of the browser itself, and not of the page.

use leet_model::Input;

use crate::protocol::NavigationHistory;

#[derive(Default)]
pub struct History {
    /// The current entry's place and id, as of the last navigation.
    current: (usize, i64),
    /// The page, or LEET, asked for the coming navigation.
    explained: bool,
    unexplained: Option<Unexplained>,
}

struct Unexplained {
    kind: String,
    address: String,
    /// Where in the stream its input belongs: before the events that it causes.
    place: usize,
}

impl History {
    pub fn explain(&mut self) {
        self.explained = true;
    }

    pub fn is_explained(&self) -> bool {
        self.explained
    }

    pub fn started(&mut self, kind: String, address: String, place: usize) {
        let place = self.unexplained.as_ref().map_or(place, |earlier| earlier.place);
        self.unexplained = Some(Unexplained { kind, address, place });
    }

    /// The navigation came to nothing, as a download does.
    pub fn abandoned(&mut self) {
        self.explained = false;
        self.unexplained = None;
    }

    /// How much of the stream can be given out, of `length`. The rest may yet get an input before it.
    pub fn release(&mut self, length: usize) -> usize {
        match &mut self.unexplained {
            Some(navigation) if !self.explained => std::mem::take(&mut navigation.place),
            Some(navigation) => {
                navigation.place = 0;
                length
            }
            None => length,
        }
    }

    /// The inputs behind the navigation that led to this history, and their place in the stream.
    /// The page and the browser report its start by different routes, so only now is all known.
    pub fn committed(&mut self, history: &NavigationHistory) -> Option<(usize, Vec<Input>)> {
        let entry = history.entries.get(history.current_index)?;
        let (from, from_id) =
            std::mem::replace(&mut self.current, (history.current_index, entry.id));
        let explained = std::mem::take(&mut self.explained);
        let navigation = self.unexplained.take().filter(|_| !explained)?;
        let to = history.current_index;
        let inputs = match navigation.kind.as_str() {
            "reload" | "reloadBypassingCache" => vec![Input::Reload],
            "historySameDocument" | "historyDifferentDocument" | "restore" | "restoreWithPost" => {
                vec![if to < from { Input::Back } else { Input::Forward }; to.abs_diff(from)]
            }
            _ if entry.id != from_id
                && matches!(entry.transition_type.as_str(), "link" | "form_submit") =>
            {
                Vec::new()
            }
            _ => vec![Input::Open(navigation.address)],
        };
        Some((navigation.place, inputs))
    }
}
