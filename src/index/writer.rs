//! Lays out the bytes of a segment, for new documents and merges alike.

use super::codec::{put_postings, put_sorted};
use super::layout::{Directory, Entry, Field, Section, letter_sketch, stem_hash};
use super::locator::Locator;
use super::pages::Pages;
use super::prefixes::Prefixes;
use super::segment::Segment;
use super::table::TableWriter;
use crate::groups::Groups;

/// Takes every record and entry first, then each table once.
#[derive(Default)]
pub(super) struct Writer {
    entries: Vec<Entry>,
    paths: Vec<u8>,
    pub out: Vec<u8>,
    directory: Directory,
}

/// Takes ascending keys, each with its stem and its ascending positions.
pub(super) type AddPositions<'a> = &'a mut dyn FnMut(&str, &str, &[u32]);
/// Takes ascending keys, each with its ascending entries and their values.
pub(super) type AddPostings<'a> = &'a mut dyn FnMut(&str, &[(u32, u32)]);

impl Writer {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn next_position(&self) -> u32 {
        self.entries.last().map_or(0, |last| last.end)
    }

    /// Closes an entry, whose record has just been added to `out`.
    pub fn push(&mut self, entry: Entry, path: &[u8]) {
        self.paths.extend_from_slice(path);
        self.directory.records.end = self.out.len() as u32;
        self.entries.push(Entry { path_end: self.paths.len() as u32, record_end: self.out.len() as u32, ..entry });
    }

    /// Writes the search table, and what follows from it. A key with no positions is left out.
    pub fn positions<T>(&mut self, fill: impl FnOnce(AddPositions) -> T) -> T {
        let (out, locator) = (&mut self.out, Locator::new(&self.entries));
        let (mut table, mut prefixes) = (TableWriter::new(out), Prefixes::new(self.entries.len()));
        let (mut holders, mut values, mut by_stem, mut sketches) = Default::default();
        let outcome = fill(&mut |key, stem, positions| {
            if positions.is_empty() {
                return;
            }
            let ordinal = table.begin(out, key);
            locator.count(positions, &mut holders, &mut values);
            put_postings(out, &holders, &values);
            put_sorted(out, positions);
            prefixes.add(key, &holders, &values);
            Vec::push(&mut sketches, letter_sketch(key));
            if stem != key {
                Vec::push(&mut by_stem, [stem_hash(stem), ordinal]);
            }
        });
        by_stem.sort_unstable_by_key(|[hash, ordinal]| u64::from(*hash) << 32 | u64::from(*ordinal));
        self.directory.tables[Field::Search as usize] = table.finish(out);
        self.directory.tables[Field::Prefix as usize] = prefixes.write(out);
        self.directory.by_stem = Section::of(out, &by_stem);
        self.directory.sketches = Section::of(out, &sketches);
        outcome
    }

    /// Writes the label table, or the vector table and the vectors. A key with no entries is left out.
    pub fn postings<T>(&mut self, field: Field, fill: impl FnOnce(AddPostings) -> T) -> T {
        let (mut table, mut list, mut terms) = (TableWriter::new(&self.out), List::default(), Vec::new());
        let outcome = fill(&mut |key, postings| {
            if postings.is_empty() {
                return;
            }
            let ordinal = table.begin(&self.out, key);
            list.put(&mut self.out, postings);
            if field == Field::Vector {
                terms.extend(postings.iter().map(|&(entry, count)| (entry, (ordinal, count))));
            }
        });
        self.directory.tables[field as usize] = table.finish(&mut self.out);
        if field == Field::Vector {
            // Terms came in order, so each document's vector comes out sorted.
            let mut vectors = Groups::with_room(self.entries.len(), terms.iter().map(|(entry, _)| *entry));
            terms.into_iter().for_each(|(entry, term)| vectors.put(entry, term));
            self.directory.vectors = Section::write(&mut self.out, |out| {
                let start = out.len();
                for (number, entry) in (0..).zip(&mut self.entries) {
                    list.put(out, vectors.get(number));
                    entry.vector_end = (out.len() - start) as u32;
                }
            });
        }
        outcome
    }

    pub fn finish(self) -> Segment {
        let Self { entries, paths, mut out, mut directory } = self;
        let path = |at: usize| {
            &paths
                [at.checked_sub(1).map_or(0, |before| entries[before].path_end as usize)..entries[at].path_end as usize]
        };
        let mut by_path: Vec<_> = (0..entries.len() as u32).collect();
        by_path.sort_by_key(|at| path(*at as usize));
        directory.entries = Section::of(&mut out, &entries);
        directory.paths = Section::of(&mut out, &paths);
        directory.by_path = Section::of(&mut out, &by_path);
        Segment::new(Pages::seal(out, bytemuck::bytes_of(&directory))).expect("bytes that were just written")
    }
}

/// Room in which ids and values are set apart for the codec.
#[derive(Default)]
struct List {
    ids: Vec<u32>,
    values: Vec<u32>,
}

impl List {
    fn put(&mut self, out: &mut Vec<u8>, postings: &[(u32, u32)]) {
        let Self { ids, values } = self;
        ids.clear();
        values.clear();
        ids.extend(postings.iter().map(|(id, _)| *id));
        values.extend(postings.iter().map(|(_, value)| *value));
        put_postings(out, ids, values);
    }
}
