//! The languages of a note's code and the sites that it links to. They are markup, so no vector
//! holds them, yet they often tell its subject better than any word.

use std::collections::BTreeMap;

use crate::document::{Cue, Meta};
use crate::error::Checked;
use crate::index::{DocId, Index, Label};
use crate::settings::Idf;
use crate::vector::idf;

/// The length of each kind's share, beside a word vector of length 1.
const LENGTH: f64 = 0.3;

/// Numbers of cues, with their weights.
pub(super) type CueVector = Vec<(u32, f64)>;

pub(super) struct Cues {
    /// Those that several documents share, in order, each with its ascending holders.
    shared: Vec<(String, Vec<DocId>)>,
    /// By document.
    vectors: Vec<CueVector>,
    /// By cue: its weight in each holder.
    weights: Vec<Vec<f64>>,
    documents: u32,
    kinds: &'static [Cue],
}

impl Cues {
    pub fn new(index: &Index, kinds: &'static [Cue]) -> Checked<Self> {
        let mut holders = BTreeMap::new();
        for kind in kinds {
            holders.extend(
                index
                    .labelled(&Label::Cue(*kind, "").key())?
                    .into_iter()
                    .map(|(key, documents)| (key.to_owned(), documents)),
            );
        }
        let shared: Vec<_> = holders.into_iter().filter(|(_, documents)| documents.len() > 1).collect();
        let mut numbers = vec![Vec::new(); index.capacity()];
        (0..)
            .zip(&shared)
            .for_each(|(number, (_, documents))| documents.iter().for_each(|doc| numbers[doc.index()].push(number)));
        let mut this = Self {
            weights: vec![Vec::new(); shared.len()],
            shared,
            vectors: Vec::new(),
            documents: index.totals().documents,
            kinds,
        };
        this.vectors = numbers.iter().map(|numbers| this.weigh(numbers)).collect();
        this.vectors.iter().flatten().for_each(|(number, weight)| this.weights[*number as usize].push(*weight));
        Ok(this)
    }

    pub fn len(&self) -> usize {
        self.shared.len()
    }

    pub fn of(&self, doc: DocId) -> &CueVector {
        &self.vectors[doc.index()]
    }

    pub fn of_outside(&self, meta: &Meta) -> CueVector {
        let keys = meta.cues.iter().map(|(kind, name)| Label::Cue(*kind, name).key());
        let mut numbers: Vec<_> = keys
            .filter_map(|key| self.shared.binary_search_by(|(known, _)| known.cmp(&key)).ok())
            .map(|at| at as u32)
            .collect();
        numbers.sort_unstable();
        self.weigh(&numbers)
    }

    /// Adds the dot product with every document's cues.
    pub fn add_products(&self, vector: &CueVector, sums: &mut [f64]) {
        for &(number, weight) in vector {
            let holders = self.shared[number as usize].1.iter().zip(&self.weights[number as usize]);
            holders.for_each(|(doc, theirs)| sums[doc.index()] += weight * theirs);
        }
    }

    fn weigh(&self, numbers: &[u32]) -> CueVector {
        let mut vector = Vec::new();
        for start in self.kinds.iter().filter(|_| !numbers.is_empty()).map(|kind| Label::Cue(*kind, "").key()) {
            let own = numbers
                .iter()
                .map(|number| (*number, &self.shared[*number as usize]))
                .filter(|(_, (key, _))| key.starts_with(&start));
            let weights: Vec<_> = own
                .map(|(number, (_, holders))| (number, idf(Idf::Smooth, self.documents, holders.len() as u32)))
                .collect();
            let norm = weights.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
            vector.extend(weights.into_iter().map(|(number, weight)| (number, LENGTH * weight / norm)));
        }
        vector
    }
}
