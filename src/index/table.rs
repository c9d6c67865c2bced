//! Sorted keys, each with its list of documents. A key's ordinal is its place in that order.

use std::ops::Range;

use super::codec::{Postings, Sorted, u32_at};
use super::keys::key_head;
use super::layout::{Section, TableSections};
use super::pages::Pages;
use crate::error::Checked;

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

    #[inline(always)]
    pub fn key_bytes(&self, ordinal: u32) -> Checked<&'a [u8]> {
        self.pages.get(self.sections.keys.part(self.row(ordinal)?.0))
    }

    pub fn key(&self, ordinal: u32) -> Checked<&'a str> {
        str::from_utf8(self.key_bytes(ordinal)?).map_err(|_| self.pages.damaged())
    }

    #[inline]
    pub fn postings(&self, ordinal: u32) -> Checked<Postings<'a>> {
        Postings::read(self.pages, self.sections.data.part(self.row(ordinal)?.1))
    }

    /// Only the search table has these.
    pub fn positions(&self, ordinal: u32) -> Checked<Sorted<'a>> {
        Ok(Sorted::new(self.postings(ordinal)?.rest()))
    }

    fn initials(&self) -> Checked<&'a [[u8; 8]]> {
        Ok(self.pages.get(self.sections.initials.range())?.as_chunks().0)
    }

    /// The highest character that starts a key.
    pub fn last_initial(&self) -> Checked<Option<char>> {
        Ok(self.initials()?.last().and_then(|initial| char::from_u32(u32_at(initial, 0))))
    }

    /// The keys that start with any of these ascending characters.
    pub fn with_initials(&self, characters: &[char]) -> Checked<impl Iterator<Item = u32>> {
        let mut rest = self.initials()?;
        Ok(characters.iter().flat_map(move |c| self.take_initial(&mut rest, *c)))
    }

    /// Skips the initials before `c`, and gives the keys that start with it.
    fn take_initial(&self, initials: &mut &[[u8; 8]], c: char) -> Range<u32> {
        *initials = &initials[initials.partition_point(|initial| u32_at(initial, 0) < u32::from(c))..];
        let start = |at: usize| initials.get(at).map_or(self.len(), |initial| u32_at(initial, 1));
        start(0)..start(usize::from(initials.first().is_some_and(|initial| u32_at(initial, 0) == u32::from(c))))
    }

    /// The keys from `key` on that have its first character.
    fn at_or_after(&self, key: &str) -> Checked<Range<u32>> {
        let mut initials = self.initials()?;
        let alike = key.chars().next().map_or(0..self.len(), |c| self.take_initial(&mut initials, c));
        Ok(partition(alike.clone(), |at| Ok(self.key_bytes(at)? < key.as_bytes()))?..alike.end)
    }

    pub fn find(&self, key: &str) -> Checked<Option<u32>> {
        let Some(ordinal) = self.at_or_after(key)?.next() else { return Ok(None) };
        Ok((self.key_bytes(ordinal)? == key.as_bytes()).then_some(ordinal))
    }

    pub fn starting_with(&self, prefix: &str) -> Checked<Range<u32>> {
        let rest = self.at_or_after(prefix)?;
        Ok(rest.start..partition(rest, |at| Ok(self.key_bytes(at)?.starts_with(prefix.as_bytes())))?)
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

/// Visits each distinct key of several tables in order, as the tables that hold it and its ordinal in each.
/// It comes with its `key_head`.
pub(crate) fn merge_keys(tables: &[Table], mut visit: impl FnMut(u64, &[(u32, u32)]) -> Checked<()>) -> Checked<()> {
    // There are millions of these in a large folder, so each is kept small.
    let mut all = Vec::with_capacity(tables.iter().map(|table| table.len() as usize).sum());
    for (number, table) in (0u32..).zip(tables) {
        for ordinal in 0..table.len() {
            all.push((key_head(table.key_bytes(ordinal)?), (number, ordinal)));
        }
    }
    // The stable sort merges the runs that are there already.
    all.sort_by_key(|(head, _)| *head);
    // Every key has just been checked.
    let key = |(number, ordinal): &(u32, u32)| tables[*number as usize].key_bytes(*ordinal).unwrap_or_default();
    let mut places = Vec::new();
    for alike in all.chunk_by(|a, b| a.0 == b.0) {
        let head = alike[0].0;
        places.clear();
        places.extend(alike.iter().map(|(_, place)| *place));
        let is_whole_key = head as u8 == 0;
        if is_whole_key {
            visit(head, &places)?;
        } else {
            places.sort_by_key(key);
            places.chunk_by(|a, b| key(a) == key(b)).try_for_each(|same| visit(head, same))?;
        }
    }
    Ok(())
}

/// Takes keys in ascending order. Nothing else may write to `out` until it finishes.
pub(super) struct TableWriter {
    start: usize,
    keys: Vec<u8>,
    rows: Vec<[u32; 2]>,
    initials: Vec<[u32; 2]>,
}

impl TableWriter {
    pub fn new(out: &[u8]) -> Self {
        Self { start: out.len(), keys: Vec::new(), rows: Vec::new(), initials: Vec::new() }
    }

    /// The key's data is whatever is written to `out` next. Returns its ordinal.
    pub fn begin(&mut self, out: &[u8], key: &str) -> u32 {
        let (ordinal, initial) = (self.rows.len() as u32, key.chars().next().map(u32::from));
        if let Some(initial) = initial.filter(|initial| self.initials.last().is_none_or(|[last, _]| last != initial)) {
            self.initials.push([initial, ordinal]);
        }
        self.rows.push([self.keys.len() as u32, (out.len() - self.start) as u32]);
        self.keys.extend_from_slice(key.as_bytes());
        ordinal
    }

    pub fn finish(mut self, out: &mut Vec<u8>) -> TableSections {
        self.begin(out, "");
        TableSections {
            data: Section { start: self.start as u32, end: out.len() as u32 },
            keys: Section::of(out, &self.keys),
            rows: Section::of(out, &self.rows),
            initials: Section::of(out, &self.initials),
        }
    }
}
