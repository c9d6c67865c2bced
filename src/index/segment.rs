//! Reads one immutable segment. Entries are numbered from 0 within it.

use std::ops::Range;
use std::sync::OnceLock;

use super::codec::{Postings, u32_at};
use super::layout::{Directory, Entry, Field, stem_hash};
use super::locator::Locator;
use super::pages::{Pages, SegmentId};
use super::stored::Stored;
use super::table::{Table, partition};
use crate::document::Skip;
use crate::error::{Checked, Damaged};
use crate::folder::DocPath;

pub(crate) struct Segment {
    pub(super) pages: Pages,
    directory: Directory,
    locator: OnceLock<Locator>,
}

impl Segment {
    /// Checks the entries and paths at once, so that reading those cannot fail later.
    pub(super) fn new(pages: Pages) -> Checked<Self> {
        let start = pages.body_len().checked_sub(size_of::<Directory>()).ok_or(Damaged)?;
        let directory: Directory = bytemuck::pod_read_unaligned(pages.get(start..pages.body_len())?);
        pages.get(directory.entries.start as usize..directory.by_path.end as usize)?;
        Ok(Self { pages, directory, locator: OnceLock::new() })
    }

    pub fn id(&self) -> SegmentId {
        self.pages.id
    }

    pub fn size(&self) -> usize {
        self.pages.raw().len()
    }

    pub fn is_damaged(&self) -> bool {
        self.pages.is_damaged()
    }

    /// Checks every page now.
    pub fn verify(&self) -> Checked<()> {
        self.pages.get(0..self.pages.body_len()).map(drop)
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        bytemuck::cast_slice(&self.pages.raw()[self.directory.entries.range()])
    }

    fn extent(&self, entry: u32, end: impl Fn(&Entry) -> u32) -> Range<u32> {
        let entries = self.entries();
        entry.checked_sub(1).map_or(0, |before| end(&entries[before as usize]))..end(&entries[entry as usize])
    }

    pub fn path(&self, entry: u32) -> &[u8] {
        &self.pages.raw()[self.directory.paths.part(self.extent(entry, |e| e.path_end))]
    }

    /// The entries at or below a path.
    pub fn under<'a>(&'a self, scope: &'a DocPath) -> impl Iterator<Item = u32> + 'a {
        let sorted = self.pages.raw()[self.directory.by_path.range()].as_chunks::<4>().0;
        let first = sorted.partition_point(|entry| self.path(u32::from_ne_bytes(*entry)) < scope.as_bytes());
        let from_first = sorted[first..].iter().map(|entry| u32::from_ne_bytes(*entry));
        from_first
            .take_while(|entry| self.path(*entry).starts_with(scope.as_bytes()))
            .filter(|entry| scope.holds(self.path(*entry)))
    }

    pub fn table(&self, field: Field) -> Table<'_> {
        Table { pages: &self.pages, sections: &self.directory.tables[field as usize] }
    }

    pub fn locator(&self) -> &Locator {
        self.locator.get_or_init(|| Locator::new(self.entries()))
    }

    /// The search keys that differ from their stem, and whose stem is `stem` or has the same hash.
    pub fn inflections(&self, stem: &str) -> Checked<Vec<&str>> {
        let (section, hash) = (self.directory.by_stem, stem_hash(stem));
        let row = |at: u32| self.pages.get(section.part(8 * at..8 * at + 8));
        let (len, mut keys) = ((section.end - section.start) / 8, Vec::new());
        for at in partition(0..len, |at| Ok(u32_at(row(at)?, 0) < hash))?..len {
            if u32_at(row(at)?, 0) != hash {
                break;
            }
            keys.push(self.table(Field::Search).key(u32_at(row(at)?, 1))?);
        }
        Ok(keys)
    }

    /// By ordinal: the `letter_sketch` of each search key.
    pub fn sketches(&self) -> Checked<&[[u8; 4]]> {
        Ok(self.pages.get(self.directory.sketches.range())?.as_chunks().0)
    }

    /// A document's terms, as ordinals of the vector table, with their counts.
    pub fn vector(&self, entry: u32) -> Checked<Postings<'_>> {
        Postings::read(&self.pages, self.directory.vectors.part(self.extent(entry, |e| e.vector_end)))
    }

    fn record_range(&self, entry: u32) -> Range<usize> {
        self.directory.records.part(self.extent(entry, |e| e.record_end))
    }

    pub(super) fn record(&self, entry: u32) -> Checked<&[u8]> {
        self.pages.get(self.record_range(entry))
    }

    /// For an entry that is a document.
    pub fn stored(&self, entry: u32) -> Checked<Stored<'_>> {
        Stored::read(&self.pages, self.record_range(entry).start)
    }

    /// For an entry that is not.
    pub fn skip(&self, entry: u32) -> Checked<Skip> {
        postcard::from_bytes(self.record(entry)?).map_err(|_| self.pages.damaged())
    }
}
