//! Documents as weighted vectors, and exact cosines between them.

use std::collections::BTreeMap;
use std::panic::resume_unwind;

use rayon::prelude::*;

use super::corpus::Corpus;
use super::scheme::{TermFrequency, idf};
use super::vocabulary::{TermId, Vocabulary};
use crate::document::Document;
use crate::error::Checked;
use crate::index::{DocId, Field, Part, Segment};
use crate::settings::Norm;
use crate::text::{Marked, Word, stem};

/// Fewer documents are not worth a thread.
const NORMS_PER_THREAD: usize = 1024;

/// Fewer are summed in less time than it takes to wake another thread.
const POSTINGS_WORTH_THREADS: usize = 100_000;

/// Weights are tf × idf, before any scaling.
#[derive(Debug, Clone, Default)]
pub(crate) struct Vector {
    /// Invariant: ascending by term, and no weight is zero.
    pub weights: Vec<(TermId, f64)>,
    /// Words of an outside text that the folder lacks. They weigh as if one document held them.
    pub unknown: Vec<(String, f64)>,
}

impl Vector {
    pub fn norm(&self) -> f64 {
        let weights =
            self.weights.iter().map(|(_, weight)| weight).chain(self.unknown.iter().map(|(_, weight)| weight));
        weights.fold(0.0, |sum, weight| sum + weight * weight).sqrt()
    }

    /// Each shared term with the product of its two weights.
    pub fn products<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (TermId, f64)> + 'a {
        let mut rest = other.weights.as_slice();
        self.weights.iter().filter_map(move |&(term, weight)| {
            rest = &rest[rest.iter().take_while(|(theirs, _)| *theirs < term).count()..];
            rest.first().filter(|(theirs, _)| *theirs == term).map(|(_, theirs)| (term, weight * theirs))
        })
    }

    pub fn cosine(&self, other: &Self) -> f64 {
        cosine(self.products(other).fold(0.0, |sum, (_, product)| sum + product), self.norm(), other.norm())
    }
}

/// Zero with a zero vector, and never past 1 through rounding.
#[inline]
fn cosine(dot: f64, norm: f64, other_norm: f64) -> f64 {
    if dot > 0.0 { (dot / (norm * other_norm)).min(1.0) } else { 0.0 }
}

pub(super) struct Statistics {
    vocabulary: Vocabulary,
    tf: TermFrequency,
    /// By term. Zero for one that vectors leave out.
    idf: Vec<f64>,
    /// By term: whether it is no stop word and within the frequency limits.
    is_kept: Vec<bool>,
    /// By document. Zero for a dead one.
    norms: std::sync::OnceLock<Checked<Vec<f64>>>,
    last_cosines: std::sync::Mutex<Option<(DocId, Vec<f64>)>>,
}

impl Statistics {
    pub fn new(corpus: &Corpus) -> Checked<Self> {
        let (vocabulary, totals, weighting) =
            (Vocabulary::new(&corpus.index)?, corpus.index.totals(), corpus.settings.weighting);
        let allowed = weighting.min_df.of(totals.documents).max(1.0)..=weighting.max_df.of(totals.documents);
        let mut is_kept: Vec<_> = vocabulary.df.iter().map(|df| allowed.contains(&f64::from(*df))).collect();
        for stop in corpus.analyzer.stop_terms() {
            if let Some(term) = vocabulary.find(&corpus.index, stop)? {
                is_kept[term.index()] = false;
            }
        }
        if weighting.max_terms < is_kept.len() {
            let mut commonest: Vec<_> = (0..is_kept.len()).filter(|term| is_kept[*term]).collect();
            commonest.sort_by_key(|term| std::cmp::Reverse(vocabulary.df[*term]));
            commonest.iter().skip(weighting.max_terms).for_each(|term| is_kept[*term] = false);
        }
        let rare: Vec<_> = (0..64).map(|df| idf(weighting.idf, totals.documents, df)).collect();
        let of_df =
            |df: u32| rare.get(df as usize).copied().unwrap_or_else(|| idf(weighting.idf, totals.documents, df));
        let idf =
            vocabulary.df.iter().zip(&is_kept).map(|(df, is_kept)| if *is_kept { of_df(*df) } else { 0.0 }).collect();
        let tf = TermFrequency::new(weighting.tf, totals.words.max(1) as f64 / f64::from(totals.documents.max(1)));
        Ok(Self { vocabulary, tf, idf, is_kept, norms: Default::default(), last_cosines: Default::default() })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub corpus: &'a Corpus,
    pub(super) statistics: &'a Statistics,
}

impl<'a> Space<'a> {
    /// One more than the highest `TermId`.
    pub fn capacity(&self) -> usize {
        self.statistics.idf.len()
    }

    /// How many terms vectors may hold.
    pub fn terms(&self) -> usize {
        self.statistics.is_kept.iter().filter(|is_kept| **is_kept).count()
    }

    pub fn text(&self, term: TermId) -> Checked<&'a str> {
        self.statistics.vocabulary.text(&self.corpus.index, term)
    }

    pub fn find(&self, text: &str) -> Checked<Option<TermId>> {
        self.statistics.vocabulary.find(&self.corpus.index, text)
    }

    pub fn df(&self, term: TermId) -> u32 {
        self.statistics.vocabulary.df[term.index()]
    }

    pub fn idf(&self, term: TermId) -> f64 {
        self.statistics.idf[term.index()]
    }

    pub fn is_kept(&self, term: TermId) -> bool {
        self.statistics.is_kept[term.index()]
    }

    fn tf(&self, count: u32, length: u32) -> f64 {
        self.statistics.tf.of(count, || length)
    }

    /// Visits a document's terms in order, with their weights. Those of the ones left out are zero.
    #[inline]
    fn weigh(&self, doc: DocId, mut visit: impl FnMut(TermId, f64)) -> Checked<()> {
        let (part, entry) = self.corpus.index.place(doc);
        let (segment, Statistics { vocabulary, tf, idf, .. }) =
            (&self.corpus.index.parts()[part].segment, self.statistics);
        let (ids, length) = (&vocabulary.ids[part][..], segment.entries()[entry as usize].words);
        segment.vector(entry)?.for_each_block(|ordinals, counts| {
            tf.for_each(
                ordinals,
                counts,
                |_| length,
                |ordinal, tf| {
                    let term = ids[ordinal as usize];
                    visit(term, tf * idf[term.index()]);
                },
            )
        });
        Ok(())
    }

    pub fn vector(&self, doc: DocId) -> Checked<Vector> {
        let (segment, entry) = self.corpus.index.locate(doc);
        let mut weights = Vec::with_capacity(segment.vector(entry)?.len());
        self.weigh(doc, |term, weight| weights.push((term, weight)))?;
        weights.retain(|(_, weight)| *weight != 0.0);
        Ok(Vector { weights, unknown: Vec::new() })
    }

    /// The vector of a text that is not in the index.
    pub fn vector_of(&self, document: &Document) -> Checked<Vector> {
        let (mut counts, mut length) = (BTreeMap::<String, u32>::new(), 0);
        let mut count = |word: Word| {
            *counts.entry(stem(word.text).into_owned()).or_default() += 1;
            length += 1;
        };
        let Corpus { analyzer, settings, index, .. } = self.corpus;
        analyzer.words(&document.marked, &mut count);
        analyzer.words(&Marked::prose(document.meta.title.as_deref().unwrap_or_default()), &mut count);
        let (documents, weighting) = (index.totals().documents.max(1), settings.weighting);
        let keeps_rare = weighting.min_df.of(documents) <= 1.0 && weighting.max_terms == usize::MAX;
        let mut vector = Vector::default();
        for (text, count) in counts {
            match self.find(&text)? {
                Some(term) => vector.weights.push((term, self.tf(count, length) * self.idf(term))),
                None if keeps_rare && !analyzer.is_stop(&text) => {
                    vector.unknown.push((text, self.tf(count, length) * idf(weighting.idf, documents, 1)));
                }
                None => {}
            }
        }
        vector.weights.retain(|(_, weight)| *weight != 0.0);
        vector.unknown.retain(|(_, weight)| *weight != 0.0);
        Ok(vector)
    }

    /// The weights as users see them, under the `norm` setting.
    pub fn weights(&self, vector: &Vector) -> Checked<BTreeMap<String, f64>> {
        let scale = if self.corpus.settings.weighting.norm == Norm::L2 { vector.norm() } else { 1.0 };
        let known = vector.weights.iter().map(|(term, weight)| Ok((self.text(*term)?.to_owned(), weight / scale)));
        known.chain(vector.unknown.iter().map(|(text, weight)| Ok((text.clone(), weight / scale)))).collect()
    }

    /// Each document's `Vector::norm`.
    pub fn norms(&self) -> Checked<&'a [f64]> {
        let norms = self.statistics.norms.get_or_init(|| {
            let mut norms = vec![0.0; self.corpus.index.capacity()];
            let share = norms.len().div_ceil(rayon::current_num_threads()).max(NORMS_PER_THREAD);
            // Not on rayon's threads, which may all be waiting for this very answer.
            std::thread::scope(|scope| {
                let mut shares = (0..).step_by(share).zip(norms.chunks_mut(share));
                let own = shares.next();
                let others: Vec<_> =
                    shares.map(|(first, norms)| scope.spawn(move || self.fill_norms(first, norms))).collect();
                own.map_or(Ok(()), |(first, norms)| self.fill_norms(first, norms))?;
                others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
            })?;
            Ok(norms)
        });
        norms.as_deref().map_err(|damaged| *damaged)
    }

    fn fill_norms(&self, first: u32, norms: &mut [f64]) -> Checked<()> {
        let index = &self.corpus.index;
        for (doc, norm) in (first..).map(DocId).zip(norms) {
            let ((part, entry), mut sum) = (index.place(doc), 0.0);
            if index.parts()[part].is_live(entry) {
                self.weigh(doc, |_, weight| sum += weight * weight)?;
            }
            *norm = f64::sqrt(sum);
        }
        Ok(())
    }

    /// The cosine between a vector and every document, by `DocId`.
    pub fn cosines(&self, vector: &Vector) -> Checked<Vec<f64>> {
        let (norms, parts) = (self.norms()?, self.corpus.index.parts());
        let mut dots = vec![0.0; norms.len()];
        // By part: its share of the sums, and the ordinals of the vector's terms with their factors.
        let mut rest = dots.as_mut_slice();
        let mut work: Vec<_> = parts
            .iter()
            .map(|part| (rest.split_off_mut(..part.len() as usize).unwrap_or_default(), Vec::new()))
            .collect();
        for &(term, weight) in &vector.weights {
            for &(part, ordinal) in self.statistics.vocabulary.places(term) {
                work[part as usize].1.push((ordinal, weight * self.idf(term)));
            }
        }
        let add = |(part, (dots, terms)): (&Part, (&mut [f64], Vec<_>))| self.add_products(&part.segment, &terms, dots);
        match vector.weights.iter().map(|(term, _)| self.df(*term) as usize).sum() {
            POSTINGS_WORTH_THREADS.. => parts.par_iter().zip(work).try_for_each(add)?,
            _ => parts.iter().zip(work).try_for_each(add)?,
        }
        let norm = vector.norm();
        dots.iter_mut()
            .zip(norms)
            .for_each(|(dot, theirs)| *dot = if *theirs > 0.0 { cosine(*dot, norm, *theirs) } else { 0.0 });
        Ok(dots)
    }

    /// The same for a document and its own vector, with zero for itself. The last answer is kept,
    /// since the explorer wants it for both neighbours and filing.
    pub fn cosines_with_others(&self, doc: DocId, vector: &Vector) -> Checked<Vec<f64>> {
        if let Some((_, known)) = self.statistics.last_cosines.lock().unwrap().as_ref().filter(|(last, _)| *last == doc)
        {
            return Ok(known.clone());
        }
        let mut cosines = self.cosines(vector)?;
        cosines[doc.index()] = 0.0;
        *self.statistics.last_cosines.lock().unwrap() = Some((doc, cosines.clone()));
        Ok(cosines)
    }

    fn add_products(&self, segment: &Segment, terms: &[(u32, f64)], dots: &mut [f64]) -> Checked<()> {
        let (table, entries, tf) = (segment.table(Field::Vector), segment.entries(), self.statistics.tf);
        for &(ordinal, factor) in terms {
            table.postings(ordinal)?.for_each_block(|holders, counts| {
                tf.for_each(
                    holders,
                    counts,
                    |entry| entries[entry as usize].words,
                    |entry, tf| dots[entry as usize] += factor * tf,
                );
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vector(weights: &[f64]) -> Vector {
        Vector { weights: (0..).map(TermId).zip(weights.iter().copied()).collect(), unknown: Vec::new() }
    }

    #[test]
    fn the_textbook_cosine() {
        assert_eq!(format!("{:.3}", vector(&[0.8, 0.6, 0.1]).cosine(&vector(&[0.9, 0.5]))), "0.986");
    }

    #[test]
    fn a_zero_vector_has_cosine_zero() {
        assert_eq!(vector(&[]).cosine(&vector(&[1.0])), 0.0);
    }
}
