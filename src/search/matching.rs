//! Which live documents hold a pattern, and how often.

use std::sync::{Arc, Mutex, OnceLock};

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::pattern::Pattern;
use super::positions::Located;
use crate::document::Link;
use crate::error::Checked;
use crate::index::{DocId, Field, Label, Occurrences, Part};
use crate::text::stem;
use crate::vector::{Corpus, bm25_damping};

/// Ascending by document.
pub(super) type Matches = Vec<(DocId, Occurrences)>;

/// Matches kept from earlier keystrokes before the memory is cleared.
const REMEMBERED: usize = 4 << 20;
/// Fewer are read in less time than it takes to wake another thread.
const POSITIONS_WORTH_THREADS: usize = 60_000;
/// A document counts as at most this many times the mean length. Past that, it is its best
/// passage that matters.
const LONGEST_RELATIVE_LENGTH: f64 = 8.0;

/// What one corpus remembers between queries. A keystroke repeats most of the one before.
#[derive(Default)]
pub(crate) struct Memo {
    matches: Mutex<(HashMap<Pattern, Arc<Matches>>, usize)>,
    /// By word.
    forms: Mutex<HashMap<String, Pattern>>,
    /// How many other notes link to a document.
    linking: Mutex<HashMap<DocId, usize>>,
    damping: OnceLock<Vec<f32>>,
    dates: OnceLock<Vec<i64>>,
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
            let mean = self.mean_length();
            let of = move |tokens: &u32| bm25_damping((f64::from(*tokens) / mean).min(LONGEST_RELATIVE_LENGTH)) as f32;
            self.by_document(|part| part.tokens.iter().map(of))
        })
    }

    /// When each document was last changed.
    pub(super) fn dates(&self) -> &'a [i64] {
        let of = |part: &'a Part| part.segment.entries().iter().map(|entry| entry.stamp.modified);
        self.memo.dates.get_or_init(|| self.by_document(of))
    }

    /// Part by part, since a loop over one slice is vectorized and a `flat_map` is not.
    fn by_document<I: Iterator>(&self, values: impl Fn(&'a Part) -> I) -> Vec<I::Item> {
        let mut all = Vec::with_capacity(self.corpus.index.capacity());
        self.parts().iter().for_each(|part| all.extend(values(part)));
        all
    }

    /// How many other notes have a link that may mean this one.
    pub(super) fn linking(&self, doc: DocId) -> Checked<usize> {
        if let Some(known) = self.memo.linking.lock().unwrap().get(&doc) {
            return Ok(*known);
        }
        let names = Link::names_of(&self.corpus.index.path(doc).text());
        let labels = names.iter().map(|name| Pattern::Label(Label::LinkTo(name).key()));
        let count = self.find(&Pattern::Any(labels.collect()))?.iter().filter(|(from, _)| *from != doc).count();
        self.memo.linking.lock().unwrap().insert(doc, count);
        Ok(count)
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
        Ok(self.remember(pattern, self.find(pattern)?))
    }

    /// The same for each. The sequences among them share the threads, which are woken only once.
    pub(super) fn matches_of_each(&self, patterns: &[&Pattern]) -> Checked<Vec<Arc<Matches>>> {
        let is_new = |pattern: &&Pattern| !self.memo.matches.lock().unwrap().0.contains_key(*pattern);
        let sequences = patterns.iter().copied().filter(|pattern| matches!(pattern, Pattern::Sequence(_)));
        let new = Vec::from_iter(sequences.filter(is_new).collect::<HashSet<_>>());
        let found: HashMap<_, _> = (new.iter().zip(self.by_position(&new)?))
            .map(|(pattern, matches)| (*pattern, self.remember(pattern, matches)))
            .collect();
        patterns.iter().map(|pattern| found.get(pattern).cloned().map_or_else(|| self.matches(pattern), Ok)).collect()
    }

    fn remember(&self, pattern: &Pattern, matches: Matches) -> Arc<Matches> {
        let matches = Arc::new(matches);
        let (known, size) = &mut *self.memo.matches.lock().unwrap();
        *size += matches.len() + 64;
        if *size > REMEMBERED {
            *size = 0;
            known.clear();
            self.memo.forms.lock().unwrap().clear();
        }
        known.insert(pattern.clone(), Arc::clone(&matches));
        matches
    }

    fn find(&self, pattern: &Pattern) -> Checked<Matches> {
        Ok(match pattern {
            Pattern::Key(key) => self.listed(Field::Search, key, Occurrences)?,
            Pattern::Label(key) => self.listed(Field::Label, key, |_| Occurrences::TITLE)?,
            Pattern::Prefix(prefix) if pattern.is_short_prefix() => self.listed(Field::Prefix, prefix, Occurrences)?,
            Pattern::Prefix(prefix) => self.completions(prefix)?,
            Pattern::Word(word) => union(
                self.listed(Field::Vector, word, Occurrences::in_text)?,
                self.find(&Pattern::Label(word.clone()))?,
            ),
            Pattern::Any(patterns) => {
                let mut lists: Vec<_> = patterns.iter().map(|pattern| self.find(pattern)).collect::<Checked<_>>()?;
                lists.sort_unstable_by_key(Vec::len);
                lists.into_iter().fold(Vec::new(), union)
            }
            Pattern::All(patterns) => {
                let mut found = self.find(&patterns[0])?;
                for pattern in &patterns[1..] {
                    let other = self.find(pattern)?;
                    found.retain_mut(|(doc, ours)| {
                        occurrences(&other, *doc).map(|theirs| *ours = ours.least(theirs)).is_some()
                    });
                }
                found
            }
            Pattern::Sequence(_) => self.by_position(&[pattern])?.remove(0),
        })
    }

    fn listed(&self, field: Field, key: &str, meaning: impl Fn(u32) -> Occurrences) -> Checked<Matches> {
        let mut lists = Vec::new();
        for part in self.parts() {
            let table = part.segment.table(field);
            lists.extend(table.find(key)?.map(|ordinal| table.postings(ordinal)).transpose()?.map(|list| (part, list)));
        }
        let mut found = Vec::with_capacity(lists.iter().map(|(_, list)| list.len()).sum());
        for (part, list) in lists {
            list.for_each_block(|entries, values| {
                add_live(&mut found, part, entries.iter().copied().zip(values.iter().copied().map(&meaning)))
            });
        }
        Ok(found)
    }

    fn completions(&self, prefix: &str) -> Checked<Matches> {
        let (mut found, mut sums, mut holders) = (Vec::new(), Vec::new(), FixedBitSet::new());
        for part in self.parts() {
            let table = part.segment.table(Field::Search);
            for ordinal in table.starting_with(prefix)? {
                sums.resize(sums.len().max(part.len() as usize), Occurrences::default());
                holders.grow(sums.len());
                table.postings(ordinal)?.for_each(|entry, value| {
                    sums[entry as usize] = sums[entry as usize].plus(Occurrences(value));
                    holders.insert(entry as usize);
                });
            }
            add_live(&mut found, part, holders.ones().map(|entry| (entry as u32, std::mem::take(&mut sums[entry]))));
            holders.clear();
        }
        Ok(found)
    }

    fn by_position(&self, patterns: &[&Pattern]) -> Checked<Vec<Matches>> {
        let mut located = Vec::new();
        for pattern in patterns {
            for part in self.parts() {
                located.push((part, Located::new(&part.segment, pattern)?));
            }
        }
        let count = |(part, located): &(&Part, Located)| {
            let (positions, mut found) = (located.positions(&(0..u32::MAX)), Vec::new());
            if !positions.is_empty() {
                let (mut entries, mut values) = (Vec::new(), Vec::new());
                part.segment.locator().count(&positions, &mut entries, &mut values);
                add_live(&mut found, part, entries.into_iter().zip(values.into_iter().map(Occurrences)));
            }
            found
        };
        let by_part: Vec<_> = match located.iter().map(|(_, located)| located.cost()).sum::<usize>() {
            POSITIONS_WORTH_THREADS.. => located.par_iter().map(count).collect(),
            _ => located.iter().map(count).collect(),
        };
        let parts = self.parts().len();
        Ok((0..patterns.len()).map(|at| by_part[at * parts..][..parts].concat()).collect())
    }
}

/// Adds those of a part's entries that are live, under their ids.
#[inline]
fn add_live(matches: &mut Matches, part: &Part, entries: impl Iterator<Item = (u32, Occurrences)>) {
    let identify = |(entry, found)| (DocId(part.base + entry), found);
    if part.dead_count() == 0 {
        matches.extend(entries.map(identify));
    } else {
        matches.extend(entries.filter(|(entry, _)| part.is_live(*entry)).map(identify));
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
