//! Which live documents hold a pattern, and how often.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use rayon::prelude::*;

use super::pattern::Pattern;
use super::positions::Located;
use crate::error::Checked;
use crate::index::{DocId, Field, Occurrences, Part, Segment};
use crate::text::stem;
use crate::vector::{Corpus, bm25_damping};

/// Ascending by document.
pub(super) type Matches = Vec<(DocId, Occurrences)>;

/// Matches kept from earlier keystrokes before the memory is cleared.
const REMEMBERED: usize = 4 << 20;
/// A document counts as at most this many times the mean length. Past that, it is its best
/// passage that matters.
const LONGEST_RELATIVE_LENGTH: f64 = 8.0;

/// What one corpus remembers between queries. A keystroke repeats most of the one before.
#[derive(Default)]
pub(crate) struct Memo {
    matches: Mutex<(HashMap<Pattern, Arc<Matches>>, usize)>,
    /// By word.
    forms: Mutex<HashMap<String, Pattern>>,
    damping: OnceLock<Vec<f32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub corpus: &'a Corpus,
    pub memo: &'a Memo,
}

impl<'a> Searcher<'a> {
    pub(super) fn parts(&self) -> &'a [Part] {
        self.corpus.index.parts()
    }

    pub(super) fn mean_length(&self) -> f64 {
        let totals = self.corpus.index.totals();
        totals.tokens.max(1) as f64 / f64::from(totals.documents.max(1))
    }

    /// BM25's length term, by document.
    pub(super) fn damping(&self) -> &'a [f32] {
        self.memo.damping.get_or_init(|| {
            let (entries, mean) = (self.parts().iter().flat_map(|part| part.segment.entries()), self.mean_length());
            entries
                .map(|entry| bm25_damping((f64::from(entry.tokens) / mean).min(LONGEST_RELATIVE_LENGTH)) as f32)
                .collect()
        })
    }

    /// Any form of a word: every key that has its stem.
    pub(super) fn forms(&self, word: &str) -> Checked<Pattern> {
        if let Some(known) = self.memo.forms.lock().unwrap().get(word) {
            return Ok(known.clone());
        }
        let (wanted, mut forms) = (stem(word), vec![word]);
        for part in self.parts() {
            forms.extend(part.segment.inflections(&wanted)?);
            if !forms.contains(&&*wanted) && part.segment.table(Field::Search).find(&wanted)?.is_some() {
                forms.push(&wanted);
            }
        }
        forms.sort_unstable();
        forms.dedup();
        forms.retain(|form| *form == word || stem(form) == wanted);
        let pattern = Pattern::any(forms.into_iter().map(|form| Pattern::Key(form.into())).collect());
        self.memo.forms.lock().unwrap().insert(word.into(), pattern.clone());
        Ok(pattern)
    }

    pub(super) fn matches(&self, pattern: &Pattern) -> Checked<Arc<Matches>> {
        if let Some(known) = self.memo.matches.lock().unwrap().0.get(pattern) {
            return Ok(Arc::clone(known));
        }
        let of_part = |part: &Part| {
            let mut found = in_segment(&part.segment, pattern)?;
            found.retain(|(entry, _)| part.is_live(entry.0));
            found.iter_mut().for_each(|(entry, _)| entry.0 += part.base);
            Ok(found)
        };
        let by_part: Checked<Vec<_>> = match pattern {
            Pattern::Sequence(_) => self.parts().par_iter().map(of_part).collect(),
            _ => self.parts().iter().map(of_part).collect(),
        };
        let matches = Arc::new(by_part?.concat());
        let (known, size) = &mut *self.memo.matches.lock().unwrap();
        *size += matches.len() + 64;
        if *size > REMEMBERED {
            *size = 0;
            known.clear();
            self.memo.forms.lock().unwrap().clear();
        }
        known.insert(pattern.clone(), Arc::clone(&matches));
        Ok(matches)
    }
}

/// Like `Matches`, but numbered within the segment, and with the dead.
fn in_segment(segment: &Segment, pattern: &Pattern) -> Checked<Matches> {
    let listed = |field: Field, key: &str| {
        let (table, mut found) = (segment.table(field), Vec::new());
        if let Some(ordinal) = table.find(key)? {
            let postings = table.postings(ordinal)?;
            found.reserve(postings.len());
            postings.for_each(|entry, value| found.push((DocId(entry), Occurrences(value))));
        }
        Ok(found)
    };
    match pattern {
        Pattern::Key(key) => listed(Field::Search, key),
        Pattern::Label(key) => {
            Ok(listed(Field::Label, key)?.into_iter().map(|(entry, _)| (entry, Occurrences::TITLE)).collect())
        }
        Pattern::Prefix(prefix) if pattern.is_short_prefix() => listed(Field::Prefix, prefix),
        Pattern::Prefix(prefix) => {
            let (table, mut sums) =
                (segment.table(Field::Search), vec![Occurrences::default(); segment.entries().len()]);
            for ordinal in table.starting_with(prefix)? {
                table
                    .postings(ordinal)?
                    .for_each(|entry, value| sums[entry as usize] = sums[entry as usize].plus(Occurrences(value)));
            }
            Ok((0..).map(DocId).zip(sums).filter(|(_, sum)| sum.0 != 0).collect())
        }
        Pattern::Word(word) => {
            let mut found = listed(Field::Vector, word)?;
            found.iter_mut().for_each(|(_, value)| *value = Occurrences::in_text(value.0));
            Ok(union(found, in_segment(segment, &Pattern::Label(word.clone()))?))
        }
        Pattern::Any(patterns) => {
            patterns.iter().try_fold(Vec::new(), |found, pattern| Ok(union(found, in_segment(segment, pattern)?)))
        }
        Pattern::All(patterns) => {
            let mut found = in_segment(segment, &patterns[0])?;
            for pattern in &patterns[1..] {
                let other = in_segment(segment, pattern)?;
                found.retain_mut(|(entry, ours)| {
                    occurrences(&other, *entry).map(|theirs| *ours = ours.least(theirs)).is_some()
                });
            }
            Ok(found)
        }
        Pattern::Sequence(_) => {
            let (mut holders, mut values) = (Vec::new(), Vec::new());
            segment.locator().count(
                &Located::new(segment, pattern)?.positions(&(0..u32::MAX)),
                &mut holders,
                &mut values,
            );
            Ok(holders.into_iter().map(DocId).zip(values.into_iter().map(Occurrences)).collect())
        }
    }
}

pub(super) fn occurrences(matches: &Matches, doc: DocId) -> Option<Occurrences> {
    matches.binary_search_by_key(&doc, |(doc, _)| *doc).ok().map(|at| matches[at].1)
}

fn union(a: Matches, b: Matches) -> Matches {
    if a.is_empty() || b.is_empty() {
        return if a.is_empty() { b } else { a };
    }
    let (mut both, mut b) = (Vec::with_capacity(a.len() + b.len()), b.into_iter().peekable());
    for (doc, ours) in a {
        both.extend(std::iter::from_fn(|| b.next_if(|(other, _)| *other < doc)));
        both.push((doc, b.next_if(|(other, _)| *other == doc).map_or(ours, |(_, theirs)| ours.plus(theirs))));
    }
    both.extend(b);
    both
}
