//! The index at one moment: segments, and which of their entries are dead.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::layout::{Entry, Field};
use super::segment::Segment;
use super::stored::Stored;
use crate::error::Checked;
use crate::folder::DocPath;

/// An entry's number across all parts. Valid only in the index that issued it: keep the path to
/// follow a file across updates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DocId(pub u32);

impl DocId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sums over live documents.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Totals {
    pub documents: u32,
    pub tokens: u64,
    pub words: u64,
}

#[derive(Clone)]
pub(crate) struct Part {
    pub segment: Arc<Segment>,
    /// The `DocId` of its first entry.
    pub base: u32,
    /// Each entry's `tokens`. Every snapshot needs them all, and they are a twentieth of the entries.
    pub tokens: Arc<[u32]>,
    dead: Arc<FixedBitSet>,
    dead_count: u32,
    totals: Totals,
}

impl Part {
    pub fn len(&self) -> u32 {
        self.dead.len() as u32
    }

    #[inline]
    pub fn is_live(&self, entry: u32) -> bool {
        self.dead_count == 0 || !self.dead.contains(entry as usize)
    }

    pub fn dead(&self) -> impl Iterator<Item = u32> {
        self.dead.ones().map(|entry| entry as u32)
    }

    pub fn dead_count(&self) -> u32 {
        self.dead_count
    }

    fn kill(&mut self, number: u32) {
        if number < self.len() && !Arc::make_mut(&mut self.dead).put(number as usize) {
            let entry = &self.segment.entries()[number as usize];
            self.dead_count += 1;
            self.totals.documents -= u32::from(entry.is_document());
            self.totals.tokens -= u64::from(entry.tokens);
            self.totals.words -= u64::from(entry.words);
        }
    }
}

/// Cloning shares every segment, so a writer prepares its successor cheaply.
/// Invariant: no two live entries have the same path.
#[derive(Clone, Default)]
pub(crate) struct Index {
    parts: Vec<Part>,
}

impl Index {
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// One more than the highest `DocId`.
    pub fn capacity(&self) -> usize {
        self.parts.last().map_or(0, |last| (last.base + last.len()) as usize)
    }

    pub fn totals(&self) -> Totals {
        self.parts.iter().fold(Totals::default(), |sum, Part { totals, .. }| Totals {
            documents: sum.documents + totals.documents,
            tokens: sum.tokens + totals.tokens,
            words: sum.words + totals.words,
        })
    }

    /// The number of a document's part, and its entry there.
    #[inline]
    pub fn place(&self, doc: DocId) -> (usize, u32) {
        let part = self.parts.partition_point(|part| part.base <= doc.0) - 1;
        (part, doc.0 - self.parts[part].base)
    }

    #[inline]
    pub fn locate(&self, doc: DocId) -> (&Segment, u32) {
        let (part, entry) = self.place(doc);
        (&self.parts[part].segment, entry)
    }

    pub fn entry(&self, doc: DocId) -> &Entry {
        let (segment, entry) = self.locate(doc);
        &segment.entries()[entry as usize]
    }

    pub fn path_bytes(&self, doc: DocId) -> &[u8] {
        let (segment, entry) = self.locate(doc);
        segment.path(entry)
    }

    pub fn path(&self, doc: DocId) -> DocPath {
        DocPath::from_bytes(self.path_bytes(doc))
    }

    pub fn stored(&self, doc: DocId) -> Checked<Stored<'_>> {
        let (segment, entry) = self.locate(doc);
        segment.stored(entry)
    }

    /// The title as shown: the document's own, or else its file name.
    pub fn title(&self, doc: DocId) -> Checked<String> {
        Ok(self.stored(doc)?.title.unwrap_or_else(|| self.path(doc).stem()))
    }

    /// Every live entry, skipped files included.
    pub fn entries(&self) -> impl Iterator<Item = (DocId, &Entry)> {
        self.parts.iter().flat_map(|part| {
            let numbered = (0..).zip(part.segment.entries());
            numbered
                .filter(|(number, _)| part.is_live(*number))
                .map(|(number, entry)| (DocId(part.base + number), entry))
        })
    }

    pub fn documents(&self) -> impl Iterator<Item = DocId> {
        self.entries().filter(|(_, entry)| entry.is_document()).map(|(doc, _)| doc)
    }

    /// In an order that does not depend on the segments.
    pub fn documents_by_path(&self) -> Vec<DocId> {
        let mut documents: Vec<_> = self.documents().map(|doc| (self.path_bytes(doc), doc)).collect();
        documents.sort();
        documents.into_iter().map(|(_, doc)| doc).collect()
    }

    /// The live entries at or below a path, skipped files included.
    pub fn under<'a>(&'a self, scope: &'a DocPath) -> impl Iterator<Item = DocId> + 'a {
        self.parts.iter().flat_map(|part| {
            part.segment.under(scope).filter(|entry| part.is_live(*entry)).map(|entry| DocId(part.base + entry))
        })
    }

    /// The live entry with this path, document or not.
    pub fn find(&self, path: &DocPath) -> Option<DocId> {
        self.parts.iter().find_map(|part| {
            let mut same = part.segment.under(path).take_while(|entry| part.segment.path(*entry) == path.as_bytes());
            same.find(|entry| part.is_live(*entry)).map(|entry| DocId(part.base + entry))
        })
    }

    pub fn document(&self, path: &DocPath) -> Option<DocId> {
        self.find(path).filter(|doc| self.entry(*doc).is_document())
    }

    /// The keys of the label table that start so, each with the live documents that have it.
    pub fn labelled(&self, start: &str) -> Checked<BTreeMap<&str, Vec<DocId>>> {
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for part in &self.parts {
            let table = part.segment.table(Field::Label);
            for ordinal in table.starting_with(start)? {
                let documents = labels.entry(table.key(ordinal)?).or_default();
                table
                    .postings(ordinal)?
                    .for_each(|entry, _| documents.extend(part.is_live(entry).then_some(DocId(part.base + entry))));
            }
        }
        labels.retain(|_, documents| !documents.is_empty());
        Ok(labels)
    }

    /// Other ids stay valid.
    pub fn remove(&mut self, doc: DocId) {
        let (part, entry) = self.place(doc);
        self.parts[part].kill(entry);
    }

    /// Adds a segment whose live paths are not live here.
    pub fn push(&mut self, segment: Arc<Segment>, dead: impl IntoIterator<Item = u32>) {
        let mut totals = Totals::default();
        let count = |entry: &Entry| {
            totals.documents += u32::from(entry.is_document());
            totals.tokens += u64::from(entry.tokens);
            totals.words += u64::from(entry.words);
            entry.tokens
        };
        let tokens = segment.entries().iter().map(count).collect();
        let dead_set = Arc::new(FixedBitSet::with_capacity(segment.entries().len()));
        let mut part = Part { segment, base: self.capacity() as u32, tokens, dead: dead_set, dead_count: 0, totals };
        dead.into_iter().for_each(|entry| part.kill(entry));
        self.parts.push(part);
    }

    /// Drops parts, along with any that are wholly dead. This changes ids.
    pub fn retain(&mut self, keep: impl Fn(&Part) -> bool) {
        self.parts.retain(|part| part.dead_count < part.len() && keep(part));
        let mut base = 0;
        for part in &mut self.parts {
            part.base = base;
            base += part.len();
        }
    }

    /// Puts the result of merging `sources` in their place, minus what has died since.
    pub fn replace(&mut self, sources: &[Part], merged: Arc<Segment>) {
        let is_same = |a: &Part, b: &Part| a.segment.id() == b.segment.id();
        let still_live = sources.iter().flat_map(|then| {
            let now = self.parts.iter().find(|now| is_same(now, then));
            (0..then.len())
                .filter(|entry| then.is_live(*entry))
                .map(move |entry| now.is_some_and(|now| now.is_live(entry)))
        });
        let dead: Vec<_> = (0..).zip(still_live).filter(|(_, is_live)| !is_live).map(|(entry, _)| entry).collect();
        self.push(merged, dead);
        self.retain(|part| !sources.iter().any(|source| is_same(part, source)));
    }
}
