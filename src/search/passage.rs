//! The stretch of a document in which most of the query stands together.

use std::ops::Range;

use super::matching::{Searcher, occurrences};
use super::plan::Plan;
use super::positions::Located;
use crate::error::Checked;
use crate::index::DocId;

/// Where a signal stands: a position, or an offset, and the signal's number.
pub(super) type Place = (u32, usize);

/// Finds places in documents, looking each pattern up once in each segment.
pub(super) struct Finder<'a> {
    searcher: Searcher<'a>,
    plan: &'a Plan,
    /// By part, signal and choice.
    located: foldhash::HashMap<(usize, usize, usize), Located<'a>>,
}

impl<'a> Finder<'a> {
    pub fn new(searcher: Searcher<'a>, plan: &'a Plan) -> Self {
        Self { searcher, plan, located: Default::default() }
    }

    /// The ascending places of the wanted signals among a document's positions. Very short prefixes
    /// are left out, as they would mean reading thousands of lists.
    pub fn places(&mut self, doc: DocId, range: &Range<u32>, is_wanted: impl Fn(usize) -> bool) -> Checked<Vec<Place>> {
        let (part, mut places) = (self.searcher.corpus.index.place(doc).0, Vec::new());
        for (number, signal) in self.plan.signals.iter().enumerate().filter(|(number, _)| is_wanted(*number)) {
            for (at, choice) in signal.choices.iter().enumerate() {
                if choice.pattern.is_short_prefix()
                    || occurrences(&choice.matches, doc).is_none_or(|found| found.count() == 0)
                {
                    continue;
                }
                let located = match self.located.entry((part, number, at)) {
                    std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
                    std::collections::hash_map::Entry::Vacant(new) => {
                        new.insert(Located::new(&self.searcher.parts()[part].segment, &choice.pattern)?)
                    }
                };
                places.extend(located.positions(range).into_iter().map(|position| (position, number)));
            }
        }
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }
}

/// The first of the best runs of places that fit in `width`, and its worth. `worth` gives that of
/// a signal which stands in the run so many times.
pub(super) fn best_window(places: &[Place], width: u32, worth: impl Fn(usize, u32) -> f32) -> (Range<usize>, f32) {
    // Whole numbers, so that adding and taking away leaves no rounding behind.
    const SCALE: f32 = 65_536.0;
    let worth = |signal, count| if count == 0 { 0 } else { (worth(signal, count) * SCALE) as i64 };
    let is_spare = |signal: usize, counts: &[u32]| worth(signal, counts[signal]) == worth(signal, counts[signal] - 1);
    let mut counts = vec![0; places.iter().map(|(_, signal)| signal + 1).max().unwrap_or(0)];
    let (mut start, mut sum, mut best) = (0, 0, (0..0, -1));
    for (at, &(position, signal)) in places.iter().enumerate() {
        counts[signal] += 1;
        sum += worth(signal, counts[signal]) - worth(signal, counts[signal] - 1);
        // A place also leaves when it adds nothing, so that a snippet starts where the words come together.
        while position - places[start].0 > width || start < at && is_spare(places[start].1, &counts) {
            let leaving = places[start].1;
            counts[leaving] -= 1;
            sum -= worth(leaving, counts[leaving] + 1) - worth(leaving, counts[leaving]);
            start += 1;
        }
        if sum > best.1 {
            best = (start..at + 1, sum);
        }
    }
    (best.0, best.1.max(0) as f32 / SCALE)
}
