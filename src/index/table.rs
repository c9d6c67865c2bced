//! Sorted keys, each with its list of documents. A key's ordinal is its place in that order.

use std::ops::Range;

use super::codec::{Postings, Sorted, u32_at};
use super::layout::{Section, TableSections};
use super::pages::Pages;
use crate::error::Checked;

/// The letters that a word holds in the low 26 bits, and its length in the rest. Comparing two of
/// these rules out nearly every word as a near spelling.
pub(crate) fn letter_sketch(word: &str) -> u32 {
    let (letters, length) =
        word.chars().fold((0, 0), |(letters, length), c| (letters | 1 << (c as u32 % 26), length + 1));
    letters | length.min(63) << 26
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub(super) pages: &'a Pages,
    pub(super) sections: &'a TableSections,
}

impl<'a> Table<'a> {
    pub fn len(&self) -> u32 {
        (self.sections.rows.end - self.sections.rows.start) / 8 - 1
    }

    /// The ranges of a key and of its data.
    #[inline]
    fn row(&self, ordinal: u32) -> Checked<(Range<u32>, Range<u32>)> {
        let rows = self.pages.get(self.sections.rows.part(8 * ordinal..8 * ordinal + 16))?;
        Ok((u32_at(rows, 0)..u32_at(rows, 2), u32_at(rows, 1)..u32_at(rows, 3)))
    }

    #[inline]
    pub fn key_bytes(&self, ordinal: u32) -> Checked<&'a [u8]> {
        self.pages.get(self.sections.keys.part(self.row(ordinal)?.0))
    }

    pub fn key(&self, ordinal: u32) -> Checked<&'a str> {
        str::from_utf8(self.key_bytes(ordinal)?).map_err(|_| self.pages.damaged())
    }

    #[inline]
    pub fn postings(&self, ordinal: u32) -> Checked<Postings<'a>> {
        Ok(Postings::new(self.pages.get(self.sections.data.part(self.row(ordinal)?.1))?))
    }

    /// Only the search table has these.
    pub fn positions(&self, ordinal: u32) -> Checked<Sorted<'a>> {
        Ok(Sorted::new(self.postings(ordinal)?.rest()))
    }

    /// A number for each key: its `letter_sketch` in the search table, and elsewhere its first
    /// character, which therefore ascends.
    pub fn sketches(&self) -> Checked<&'a [[u8; 4]]> {
        Ok(self.pages.get(self.sections.sketches.range())?.as_chunks().0)
    }

    pub fn find(&self, key: &str) -> Checked<Option<u32>> {
        let ordinal = partition(0..self.len(), |at| Ok(self.key_bytes(at)? < key.as_bytes()))?;
        Ok((ordinal < self.len() && self.key_bytes(ordinal)? == key.as_bytes()).then_some(ordinal))
    }

    pub fn starting_with(&self, prefix: &str) -> Checked<Range<u32>> {
        let start = partition(0..self.len(), |at| Ok(self.key_bytes(at)? < prefix.as_bytes()))?;
        Ok(start..partition(start..self.len(), |at| Ok(self.key_bytes(at)?.starts_with(prefix.as_bytes())))?)
    }
}

/// The first number in `range` for which `is_before` fails.
pub(super) fn partition(mut range: Range<u32>, is_before: impl Fn(u32) -> Checked<bool>) -> Checked<u32> {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if is_before(middle)? { range.start = middle + 1 } else { range.end = middle }
    }
    Ok(range.start)
}

/// Takes keys in ascending order. Nothing else may write to `out` until it finishes.
pub(super) struct TableWriter {
    start: usize,
    keys: Vec<u8>,
    rows: Vec<[u8; 4]>,
    sketches: Vec<[u8; 4]>,
}

impl TableWriter {
    pub fn new(out: &[u8]) -> Self {
        Self { start: out.len(), keys: Vec::new(), rows: Vec::new(), sketches: Vec::new() }
    }

    /// The key's data is whatever is written to `out` next.
    pub fn begin(&mut self, out: &[u8], key: &str, sketch: u32) {
        self.rows.extend([self.keys.len(), out.len() - self.start].map(|offset| (offset as u32).to_le_bytes()));
        self.keys.extend_from_slice(key.as_bytes());
        self.sketches.push(sketch.to_le_bytes());
    }

    pub fn finish(mut self, out: &mut Vec<u8>) -> TableSections {
        self.begin(out, "", 0);
        self.sketches.pop();
        TableSections {
            data: Section { start: self.start as u32, end: out.len() as u32 },
            keys: Section::of(out, &self.keys),
            rows: Section::of(out, self.rows.as_flattened()),
            sketches: Section::of(out, self.sketches.as_flattened()),
        }
    }
}
