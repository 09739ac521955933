//! Finds a recorded widget again when its target no longer names it, or says why none will do.

use leet_model::{Quoted, Role, Target, TextPattern, Widget};

use crate::find::runs;
use crate::fingerprint::{Widgets, item_of};
use crate::matcher::{self, Candidates, Compared, Feature, Weights};
use crate::refusal::is_data;
use crate::words::plain;
use crate::{Finder, Fingerprint, Known, Miss, Refusal, label, near};

const SUBJECTS_FOLLOWED: usize = 8;
const REFUSED_SHOWN: usize = 3;
/// Candidates that score this much less than the best are not worth showing.
const FAR_BEHIND: f32 = 5.0;

/// A lookup by keyword that found no single widget.
#[derive(Clone, Copy)]
pub struct Lost<'l> {
    pub target: &'l Target,
    pub miss: &'l Miss,
    pub known: Known<'l>,
    /// Whether the step states the target, so that only its role may differ.
    pub is_stated: bool,
    /// Whether a wrong pick would come to light, by missing the step's recorded effect.
    pub is_confirmable: bool,
}

pub struct Healed<'a> {
    pub widget: Widget<'a>,
    /// What has changed, and what tells that it is the same widget.
    pub reason: String,
}

impl<'a> Finder<'a> {
    /// The widget that the lost one has become, or else the closest, each with why it is not.
    pub fn heal(&self, lost: Lost<'_>) -> Result<Healed<'a>, Vec<(Widget<'a>, Refusal)>> {
        let (recorded, weights) = (lost.known.widget, Weights::shipped());
        let is_tie = matches!(lost.miss, Miss::Several { depth: 0, .. });
        let mut all = match lost.miss {
            Miss::Several { depth: 0, matches } => self.among(
                matches.iter().filter_map(|each| self.snapshot().get(*each)).collect(),
                recorded,
            ),
            _ => self.stand_ins(recorded),
        };
        // Among thousands of alike rows, the right one may be anywhere by now.
        for subject in subjects(lost) {
            let holds = |widget: &Widget<'a>| {
                widget
                    .runs
                    .iter()
                    .any(|run| run.1.len() >= subject.len() && run.1.trim() == subject)
            };
            let holders = self.snapshot().unordered().filter(holds).take(SUBJECTS_FOLLOWED);
            let around = holders
                .filter_map(|at| item_of(at).or_else(|| near::neighbourhoods(at).take(3).last()));
            let inside = around.flat_map(|item| item.subtree().take(near::LARGEST_NEIGHBOURHOOD));
            all.placed.extend(inside.map(|widget| widget.handle));
        }
        let compared = matcher::compare(recorded, &all);
        let refusal =
            |each: &Compared| self.refusal(lost, all.widgets[each.index], &each.fingerprint);
        let open: Vec<_> = compared.iter().filter(|each| refusal(each).is_none()).collect();
        let choice = weights.choose(open.iter().copied(), &all);
        let is_like =
            choice.as_ref().is_some_and(|choice| choice.confidence() >= weights.threshold);
        let accepted = choice.filter(|choice| {
            let (best, known) = (choice.best, lost.known);
            let others = || open.iter().filter(|other| !all.are_nested(best.index, other.index));
            let has_the_name = |each: &Compared| known.shares_own_name(&each.fingerprint);
            let is_named = has_the_name(best) && !others().any(|other| has_the_name(other));
            let is_rival = |other: &Fingerprint| {
                is_tie
                    || !is_named
                        && known.is_heir(other)
                        && other.within == best.fingerprint.within
                        && other.item == best.fingerprint.item
            };
            let mut rivals =
                others().map(|other| &other.fingerprint).filter(|other| is_rival(other));
            (is_tie || is_named || weights.accepts(choice))
                && rivals.all(|rival| known.prefers(&best.fingerprint, rival))
        });
        if let Some(choice) = accepted {
            let reason = reason(recorded, choice.best, lost.miss);
            return Ok(Healed { widget: all.widgets[choice.best.index], reason });
        }
        let doubt = if is_tie || is_like { Refusal::Tie } else { Refusal::TooUnlike };
        Err(closest(&compared, &all, |each| refusal(each).unwrap_or(doubt.clone())))
    }

    fn refusal(&self, lost: Lost<'_>, widget: Widget<'a>, print: &Fingerprint) -> Option<Refusal> {
        if lost.is_stated && !self.keeps_stated(lost.target, widget) {
            return Some(Refusal::Stated);
        }
        if lost.target.position.is_some() && lost.known.may_be_twin(print) {
            return Some(Refusal::KnownAsAnother);
        }
        let is_excused = || lost.known.outlasts_its_item(print);
        let lacks = |data: &&str| !self.belongs_with(widget, data) && !is_excused();
        let lacking = || {
            subjects(lost).into_iter().find(lacks).map(|data| Refusal::OtherData(data.to_owned()))
        };
        let is_doubtful = || !lost.is_confirmable && !lost.known.vouches_for(print);
        let doubt = || is_doubtful().then_some(Refusal::Unconfirmable);
        lost.known.refusal(print).or_else(lacking).or_else(doubt)
    }

    fn keeps_stated(&self, target: &Target, widget: Widget<'a>) -> bool {
        let own_text = target.role == Role::Text
            && target.name.as_ref().is_some_and(|name| name.matches(&label(widget)));
        let role = if own_text { Role::Text } else { widget.role };
        // With nothing but a role to it, that is what a target states.
        let has_words = target.name.is_some() || target.id.is_some();
        let matches = self.all(&Target { role, position: None, ..target.clone() });
        (has_words || role == target.role)
            && target.position.is_none()
            && matches.is_ok_and(|all| all.contains(&widget))
    }

    /// Whether a widget is on the row, item or card that shows this text.
    fn belongs_with(&self, widget: Widget<'a>, text: &str) -> bool {
        let is_whole = |holder: Widget<'a>| {
            let texts = holder.lineage().map_while(|outer| outer.text_within(text.len()));
            texts.into_iter().any(|whole| whole == text)
        };
        let shows = |holder: &Widget<'a>| {
            runs(*holder).any(|run| run == text || text.starts_with(run) && is_whole(*holder))
        };
        if let Some(item) = item_of(widget) {
            return item.subtree().take(near::LARGEST_NEIGHBOURHOOD).any(|holder| shows(&holder));
        }
        let name = label(widget);
        let is_like = |other: Widget<'a>| {
            other == widget || other.role == widget.role && label(other) == name
        };
        let around = near::neighbourhoods(widget).last().into_iter().flat_map(Widget::subtree);
        around.filter(shows).any(|holder| near::beside(holder, text, &is_like) == [widget])
    }
}

/// The texts that say which record a step is about.
fn subjects<'l>(lost: Lost<'l>) -> Vec<&'l str> {
    let parts = std::iter::successors(Some(lost.target), |part| part.scope.as_deref());
    let stated = parts.flat_map(|part| {
        let title = match &part.name {
            Some(TextPattern::Whole(title)) if part.role.is_item() && part.role != Role::Group => {
                Some(title)
            }
            _ => None,
        };
        [title, part.near.as_ref()]
    });
    let mut subjects: Vec<_> = stated.flatten().map(String::as_str).take(1).collect();
    let Fingerprint { name, item, .. } = lost.known.widget;
    // A name that holds the title is judged as a name. A style may have changed its letter case.
    if subjects.is_empty() && !name.to_lowercase().contains(&item.to_lowercase()) {
        subjects.push(item);
    }
    // A caption such as "Quantity" may be reworded, unless it is all that tells twins apart.
    let is_caption = |text: &str| {
        !is_data(text) && lost.known.widget.is_field() && !lost.known.widget.role.is_toggle()
    };
    subjects.retain(|subject| !is_caption(subject) || lost.known.has_twin());
    subjects
}

fn closest<'a>(
    compared: &[Compared],
    all: &Widgets<'a, '_>,
    refusal: impl Fn(&Compared) -> Refusal,
) -> Vec<(Widget<'a>, Refusal)> {
    let mut scored: Vec<_> =
        compared.iter().map(|each| (Weights::shipped().score(&each.features), each)).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    let near = scored.into_iter().take_while(|(score, _)| best - score < FAR_BEHIND);
    near.take(REFUSED_SHOWN).map(|(_, each)| (all.widgets[each.index], refusal(each))).collect()
}

fn reason(recorded: &Fingerprint, found: &Compared, miss: &Miss) -> String {
    let now = &found.fingerprint;
    let changes = [
        (now.name != recorded.name).then(|| match recorded.name.as_str() {
            "" => "has got a name".to_owned(),
            name if plain(name) == plain(&now.name) => format!("respelt from {}", Quoted(name)),
            name => format!("renamed from {}", Quoted(name)),
        }),
        (now.role != recorded.role).then(|| format!("{} turned {}", recorded.role, now.role)),
        (now.id != recorded.id && !recorded.id.is_empty())
            .then(|| format!("no longer #{}", recorded.id)),
        match miss {
            Miss::Several { depth: 0, matches } => {
                Some(format!("one of {} that match", matches.len()))
            }
            Miss::Nothing { depth: 0 } => (now.within != recorded.within
                && now.path != recorded.path)
                .then(|| "moved".to_owned()),
            _ => Some(match [recorded, now].map(Fingerprint::title_of_container) {
                [was, is] if was != is && !was.is_empty() && !is.is_empty() => {
                    format!("its scope {} is now {}", Quoted(was), Quoted(is))
                }
                _ => "its scope has changed".to_owned(),
            }),
        },
    ];
    let changes: Vec<_> = changes.into_iter().flatten().collect();
    let has = |feature| found.features[feature] > 0.5;
    let same =
        |mark: fn(&Fingerprint) -> &String| !mark(now).is_empty() && mark(now) == mark(recorded);
    let evidence = [
        ("name", same(|print| &print.name)),
        ("meaning", has(Feature::SameMeaning)),
        ("id", same(|print| &print.id)),
        ("field name", same(|print| &print.field)),
        ("link", same(|print| &print.link)),
        ("item", same(|print| &print.item)),
        ("class", same(|print| &print.class)),
        ("path", has(Feature::SamePath)),
        ("place", has(Feature::NearPlace)),
        ("neighbours", has(Feature::Neighbours)),
    ];
    let evidence: Vec<_> =
        evidence.into_iter().filter_map(|(word, holds)| holds.then_some(word)).collect();
    format!(
        "{}; {}",
        if changes.is_empty() { "moved".to_owned() } else { changes.join(", ") },
        if evidence.is_empty() {
            "alike in several small ways".to_owned()
        } else {
            format!("same {}", evidence.join(", "))
        }
    )
}
