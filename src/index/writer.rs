//! Lays a draft out as the bytes of a segment, for new documents and merges alike.

use std::collections::BTreeMap;

use super::codec::{put_postings, put_sorted};
use super::layout::{Directory, Entry, Field, Occurrences, Section, TableSections};
use super::locator::Locator;
use super::pages::Pages;
use super::segment::Segment;
use super::table::{TableWriter, letter_sketch};
use super::terms::Terms;
use crate::text::stem;

/// Starts of up to this many letters have their own lists, since they open thousands of words.
pub(crate) const LONGEST_STORED_PREFIX: usize = 2;

#[derive(Default)]
pub(super) struct Draft {
    entries: Vec<Entry>,
    paths: Vec<u8>,
    pub records: Vec<u8>,
    /// Lists of positions.
    pub search: Terms,
    /// These two hold documents and values by turns.
    pub vector: Terms,
    pub labels: Terms,
}

impl Draft {
    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn next_position(&self) -> u32 {
        self.entries.last().map_or(0, |last| last.end)
    }

    /// Closes an entry, whose record has just been added.
    pub fn push(&mut self, entry: Entry, path: &[u8]) {
        self.paths.extend_from_slice(path);
        self.entries.push(Entry { path_end: self.paths.len() as u32, record_end: self.records.len() as u32, ..entry });
    }

    pub fn write(self) -> Segment {
        let Self { mut entries, paths, records: mut out, search, vector, labels } = self;
        let mut directory = Directory { records: Section { start: 0, end: out.len() as u32 }, ..Directory::default() };
        write_search(&mut out, search, &entries, &mut directory);
        directory.tables[Field::Label as usize] = write_counts(&mut out, labels, |_, _, _| {});

        // Terms come in order, so each document's vector comes out sorted.
        let mut vectors = vec![(Vec::new(), Vec::new()); entries.len()];
        directory.tables[Field::Vector as usize] = write_counts(&mut out, vector, |ordinal, entry, count| {
            vectors[entry as usize].extend([(ordinal, count)]);
        });
        directory.vectors = Section::write(&mut out, |out| {
            let start = out.len();
            for (entry, (ordinals, counts)) in entries.iter_mut().zip(vectors) {
                put_postings(out, &ordinals, &counts);
                entry.vector_end = (out.len() - start) as u32;
            }
        });

        let path = |at: usize| {
            &paths
                [at.checked_sub(1).map_or(0, |before| entries[before].path_end as usize)..entries[at].path_end as usize]
        };
        let mut by_path: Vec<_> = (0..entries.len() as u32).collect();
        by_path.sort_by_key(|at| path(*at as usize));
        directory.entries = Section::of(&mut out, bytemuck::cast_slice(&entries));
        directory.paths = Section::of(&mut out, &paths);
        directory.by_path = Section::write(&mut out, |out| out.extend(by_path.iter().flat_map(|at| at.to_le_bytes())));
        Segment::new(Pages::seal(out, bytemuck::bytes_of(&directory))).expect("bytes that were just written")
    }
}

fn write_counts(out: &mut Vec<u8>, terms: Terms, mut note: impl FnMut(u32, u32, u32)) -> TableSections {
    let (mut table, mut ordinal) = (TableWriter::new(out), 0);
    let mut list = (Vec::new(), Vec::new());
    terms.drain_sorted(|key, pairs| {
        list.0.clear();
        list.1.clear();
        list.extend(
            pairs
                .as_chunks()
                .0
                .iter()
                .map(|&[entry, value]| (entry, value))
                .inspect(|&(entry, value)| note(ordinal, entry, value)),
        );
        table.begin(out, key, key.chars().next().map_or(0, u32::from));
        put_postings(out, &list.0, &list.1);
        ordinal += 1;
    });
    table.finish(out)
}

fn write_search(out: &mut Vec<u8>, terms: Terms, entries: &[Entry], directory: &mut Directory) {
    let locator = Locator::new(entries);
    let (mut table, mut ordinal) = (TableWriter::new(out), 0u32);
    let (mut holders, mut values) = (Vec::new(), Vec::new());
    let (mut prefixes, mut stems) = (Prefixes::new(entries.len()), Vec::new());
    terms.drain_sorted(|key, positions| {
        locator.count(positions, &mut holders, &mut values);
        table.begin(out, key, letter_sketch(key));
        put_postings(out, &holders, &values);
        put_sorted(out, positions);
        prefixes.add(key, &holders, &values);
        let stem = stem(key);
        if stem != key {
            stems.push((stem.into_owned(), ordinal));
        }
        ordinal += 1;
    });
    directory.tables[Field::Search as usize] = table.finish(out);
    directory.tables[Field::Prefix as usize] = prefixes.write(out);
    stems.sort();
    directory.by_stem =
        Section::write(out, |out| out.extend(stems.iter().flat_map(|(_, ordinal)| ordinal.to_le_bytes())));
}

/// Sums the lists of the words that share a short start.
struct Prefixes {
    /// For each length: the start that is being summed, and its sum in every entry.
    open: [(String, Vec<Occurrences>); LONGEST_STORED_PREFIX],
    closed: BTreeMap<String, Vec<u8>>,
}

impl Prefixes {
    fn new(entries: usize) -> Self {
        Self {
            open: std::array::from_fn(|_| (String::new(), vec![Occurrences::default(); entries])),
            closed: BTreeMap::new(),
        }
    }

    fn add(&mut self, key: &str, holders: &[u32], values: &[u32]) {
        for level in 0..LONGEST_STORED_PREFIX {
            let Some(prefix) = key.get(..=level).filter(|prefix| prefix.is_ascii()) else { return };
            if self.open[level].0 != prefix {
                self.close(level);
                self.open[level].0.push_str(prefix);
            }
            for (holder, value) in holders.iter().zip(values) {
                let sum = &mut self.open[level].1[*holder as usize];
                *sum = sum.plus(Occurrences(*value));
            }
        }
    }

    fn close(&mut self, level: usize) {
        let (prefix, sums) = &mut self.open[level];
        if !prefix.is_empty() {
            let held = (0..).zip(sums).filter(|(_, sum)| sum.0 != 0);
            let (holders, values): (Vec<u32>, Vec<u32>) =
                held.map(|(holder, sum)| (holder, std::mem::take(sum).0)).unzip();
            put_postings(self.closed.entry(std::mem::take(prefix)).or_default(), &holders, &values);
        }
    }

    fn write(mut self, out: &mut Vec<u8>) -> TableSections {
        (0..LONGEST_STORED_PREFIX).for_each(|level| self.close(level));
        let mut table = TableWriter::new(out);
        for (prefix, postings) in self.closed {
            table.begin(out, &prefix, 0);
            out.extend(postings);
        }
        table.finish(out)
    }
}
