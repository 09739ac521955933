//! Turns the counts of what has run in an app's scripts into the lines of their original files.

use std::collections::BTreeMap;
use std::ops::Range;

use leet_locate::stable_address;
use leet_model::{Code, Counts, FileCoverage};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use sourcemap::{DecodedMap, SourceMap};
use url::Url;

#[derive(Default)]
pub struct Coverage {
    /// By id: each script, and whether each of its UTF-16 units has run.
    scripts: FxHashMap<String, (Code, Vec<bool>)>,
    /// Grows whenever something runs for the first time.
    pub(crate) gains: u64,
}

/// Where an original line has code in a script, and in which of its own columns that starts.
type Pieces = Vec<(u32, usize)>;

impl Coverage {
    pub(crate) fn add(&mut self, code: Code) {
        let length = code.source.encode_utf16().count();
        self.scripts.entry(code.id.clone()).or_insert_with(|| (code, vec![false; length]));
    }

    pub(crate) fn count(&mut self, counts: Counts) {
        let Some((_, has_run)) = self.scripts.get_mut(&counts.code) else { return };
        for stretch in that_ran(counts.stretches) {
            let units = has_run.get_mut(stretch.start as usize..).unwrap_or_default();
            let units = units.iter_mut().take(stretch.len());
            self.gains += units.map(|unit| u64::from(!std::mem::replace(unit, true))).sum::<u64>();
        }
    }

    /// By path. What a bundle has of other people's packages is left out.
    pub(crate) fn files(&self) -> impl Iterator<Item = FileCoverage> + use<> {
        let mut files = BTreeMap::<String, FileCoverage>::new();
        let mut scripts: Vec<_> = self.scripts.values().collect();
        scripts.sort_by_key(|(code, _)| &code.id);
        for (code, has_run) in scripts {
            let map = code.map.as_ref().and_then(|(address, text)| Some((address, decode(text)?)));
            let own = match map {
                Some((address, map)) => mapped(code, has_run, address, &map),
                None => vec![unmapped(code, has_run)],
            };
            for file in own.into_iter().filter(|file| !file.path.contains("node_modules/")) {
                let known = files.entry(file.path.clone()).or_insert_with(|| file.clone());
                // A page has several scripts, each on lines of its own.
                known.source = known
                    .source
                    .as_ref()
                    .zip(file.source.as_ref())
                    .map(|(one, other)| overlaid(one, other));
                known.merge(&file);
            }
        }
        files.into_values()
    }
}

fn overlaid(one: &str, other: &str) -> String {
    let mut lines: Vec<_> = one.lines().collect();
    lines.resize(lines.len().max(other.lines().count()), "");
    lines
        .iter_mut()
        .zip(other.lines())
        .filter(|(own, _)| own.is_empty())
        .for_each(|(own, line)| *own = line);
    lines.join("\n")
}

/// The parts that have run, of stretches within stretches.
fn that_ran(mut stretches: Vec<(Range<u32>, u64)>) -> Vec<Range<u32>> {
    stretches.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut ran, mut open, mut at) = (Vec::new(), Vec::<(u32, u64)>::new(), 0);
    for (range, count) in stretches.into_iter().chain([(u32::MAX..u32::MAX, 0)]) {
        while let Some(&(end, outer)) = open.last() {
            let until = end.min(range.start);
            ran.extend((outer > 0 && at < until).then_some(at..until));
            at = at.max(until);
            if end > range.start {
                break;
            }
            open.pop();
        }
        at = range.start;
        open.push((range.end, count));
    }
    ran
}

fn decode(text: &[u8]) -> Option<SourceMap> {
    match sourcemap::decode_slice(text).ok()? {
        DecodedMap::Regular(map) => Some(map),
        DecodedMap::Index(index) => index.flatten().ok(),
        DecodedMap::Hermes(_) => None,
    }
}

/// In UTF-16 units, without their endings.
fn lines_of(source: &str) -> Vec<Range<usize>> {
    let units = |text: &str| text.encode_utf16().count();
    let spans = source.split_inclusive('\n').scan(0, |start, line| {
        let from = std::mem::replace(start, *start + units(line));
        Some(from..from + units(line.trim_end_matches(['\r', '\n'])))
    });
    spans.collect()
}

fn path_of(address: &Url) -> String {
    let path = percent_decode_str(address.path()).decode_utf8_lossy();
    if address.scheme() == "file" {
        path.into_owned()
    } else {
        path.trim_start_matches('/').to_owned()
    }
}

/// A line has run unless all of it lies in what has not.
fn unmapped(code: &Code, has_run: &[bool]) -> FileCoverage {
    let path = Url::parse(&code.address).map_or(code.address.clone(), |address| path_of(&address));
    let path = if path.is_empty() || path.ends_with('/') {
        stable_address(&path) + "index.html"
    } else {
        path
    };
    let ran = |line: Range<usize>| {
        has_run[line.start..line.end.max(line.start + 1).min(has_run.len())].contains(&true)
    };
    let lines = (code.lines_above + 1..).zip(lines_of(&code.source).into_iter().map(ran)).collect();
    FileCoverage {
        path,
        lines,
        source: Some("\n".repeat(code.lines_above as usize) + &code.source),
    }
}

/// The same, for lines that are known only by the places in the script at which their code starts.
fn mapped(code: &Code, has_run: &[bool], address: &str, map: &SourceMap) -> Vec<FileCoverage> {
    let generated = lines_of(&code.source);
    let is_blank = Vec::from_iter(code.source.encode_utf16().map(|unit| unit <= b' '.into()));
    let mut last_place = None;
    let mut sources = BTreeMap::<u32, BTreeMap<u32, Pieces>>::new();
    for token in map.tokens().filter(|token| token.has_source()) {
        let at = generated
            .get(token.get_dst_line() as usize)
            .map(|line| line.start + token.get_dst_col() as usize);
        // Bundlers map a line's indentation to where the line above has ended.
        let place = (token.get_src_id(), token.get_src());
        let is_repeated = last_place.replace(place) == Some(place);
        let counts =
            |at: &usize| is_blank.get(*at).is_some_and(|is_blank| !is_blank || !is_repeated);
        let Some(at) = at.filter(counts) else { continue };
        let pieces =
            sources.entry(token.get_src_id()).or_default().entry(token.get_src_line()).or_default();
        pieces.push((token.get_src_col(), at));
    }
    let ignored: Vec<_> = map.ignore_list().collect();
    let file = |(id, pieces): (u32, BTreeMap<u32, Pieces>)| {
        let original = Url::parse(address).ok()?.join(map.get_source(id)?).ok()?;
        let source = map.get_source_contents(id);
        let last = source.map_or(pieces.keys().last()? + 1, |source| source.lines().count() as u32);
        let ends = |pieces: &Pieces| {
            Some((
                *pieces.iter().min_by_key(|piece| piece.1)?,
                pieces.iter().map(|piece| piece.1).max()?,
            ))
        };
        let ran = |line: u32| match pieces.get(&line).and_then(|own| Some((own, ends(own)?))) {
            // What stands before a line's first piece, if only white space, belongs to the code around it.
            Some((own, ((column, first), _))) => {
                own.iter().any(|(_, at)| has_run[*at])
                    || column > 0 && has_run[first.saturating_sub(1)]
            }
            None => {
                let above = pieces.range(..line).rev().find_map(|(_, above)| ends(above));
                let below = pieces.range(line..).find_map(|(_, below)| ends(below));
                let between =
                    above.zip(below).and_then(|((_, from), ((_, to), _))| has_run.get(from..=to));
                between.is_none_or(|between| between.contains(&true))
            }
        };
        let lines = (0..last).map(|line| (line + 1, ran(line))).collect();
        Some(FileCoverage { path: path_of(&original), lines, source: source.map(str::to_owned) })
    };
    sources.into_iter().filter(|(id, _)| !ignored.contains(&id)).filter_map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_has_run_is_what_painting_the_stretches_from_the_outside_in_leaves() {
        fn nest(random: &mut fastrand::Rng, within: Range<u32>, all: &mut Vec<(Range<u32>, u64)>) {
            let mut start = within.start;
            while start < within.end && random.u8(..4) > 0 && all.len() < 40 {
                start = random.u32(start..within.end);
                let end = random.u32(start + 1..=within.end);
                all.push((start..end, random.u64(..2)));
                nest(random, start..end, all);
                start = end;
            }
        }
        for seed in 0..500 {
            let (mut stretches, mut painted, mut found) = (Vec::new(), [false; 60], [false; 60]);
            nest(&mut fastrand::Rng::with_seed(seed), 0..60, &mut stretches);
            for (range, count) in &stretches {
                range.clone().for_each(|unit| painted[unit as usize] = *count > 0);
            }
            that_ran(stretches).into_iter().flatten().for_each(|unit| found[unit as usize] = true);
            assert_eq!(found, painted, "seed {seed}");
        }
    }
}
