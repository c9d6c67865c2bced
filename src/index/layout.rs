//! The fixed-size records of a segment, shared by its writer and its reader.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use crate::folder::Stamp;

/// Raise this whenever stored bytes change their layout or meaning, a change to tokens included.
pub(super) const FORMAT_VERSION: u32 = 2;

/// One file. A skipped file has an entry too, so that it is not read again until it changes.
///
/// Positions count through the whole segment. A document's are laid out as its title, name and
/// aliases; its text; its asides; and then its headings once more, and its folders.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Entry {
    pub stamp: Stamp,
    /// Of the file's bytes.
    pub hash: u64,
    /// Each of these three starts where the entry before ends.
    pub(super) path_end: u32,
    pub(super) record_end: u32,
    pub(super) vector_end: u32,
    pub start: u32,
    pub title_end: u32,
    pub end: u32,
    /// Tokens that search sees.
    pub tokens: u32,
    /// Words that the vector sees, stop words included.
    pub words: u32,
    pub(super) flags: u8,
}

impl Entry {
    pub(super) const DOCUMENT: u8 = 1;
    pub(super) const UNSURE: u8 = 2;

    pub fn is_document(&self) -> bool {
        self.flags & Self::DOCUMENT != 0
    }

    /// Whether the file must be read again even if its stamp is the same.
    pub fn is_unsure(&self) -> bool {
        self.flags & Self::UNSURE != 0
    }
}

/// The tables of a segment. Each maps keys to the documents that hold them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    /// Folded words and unspaced characters, with positions. Values are `Occurrences`.
    Search,
    /// Each start of one or two letters, as if it were a word. Values are `Occurrences`.
    Prefix,
    /// Stems and jieba's words. Values are counts.
    Vector,
    /// See `Label`. Values say nothing.
    Label,
}

/// How often a key stands in a document's text, and whether it is in the title, name or aliases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Occurrences(pub u32);

impl Occurrences {
    pub const TITLE: Self = Self(1);

    pub fn in_text(count: u32) -> Self {
        Self(count << 1)
    }

    pub fn count(self) -> u32 {
        self.0 >> 1
    }

    pub fn is_in_title(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn least(self, other: Self) -> Self {
        Self(self.count().min(other.count()) << 1 | self.0 & other.0 & 1)
    }

    pub fn plus(self, other: Self) -> Self {
        Self((self.0 + (other.0 & !1)) | other.0 & 1)
    }
}

/// The letters that a word holds in the low 26 bits, and its length in the rest. Comparing two of
/// these rules out nearly every word as a near spelling.
pub(crate) fn letter_sketch(word: &str) -> u32 {
    let (letters, length) =
        word.chars().fold((0, 0), |(letters, length), c| (letters | 1 << (c as u32 % 26), length + 1));
    letters | length.min(63) << 26
}

pub(super) fn stem_hash(stem: &str) -> u32 {
    xxh3_64(stem.as_bytes()) as u32
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Section {
    pub start: u32,
    pub end: u32,
}

impl Section {
    /// Runs `write`, and notes what it added.
    pub fn write(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        let start = out.len() as u32;
        write(out);
        Self { start, end: out.len() as u32 }
    }

    /// Numbers keep the machine's byte order, which the manifest's seal covers.
    pub fn of(out: &mut Vec<u8>, items: &[impl Pod]) -> Self {
        Self::write(out, |out| out.extend_from_slice(bytemuck::cast_slice(items)))
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// A range counted from the section's start.
    #[inline]
    pub fn part(self, range: Range<u32>) -> Range<usize> {
        self.start as usize + range.start as usize..self.start as usize + range.end as usize
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TableSections {
    pub data: Section,
    pub keys: Section,
    /// For each key, and once more for the end: where its key and its data start.
    pub rows: Section,
    /// For each character that starts a key: itself, and the ordinal of the first such key.
    pub initials: Section,
}

/// The last bytes of a segment.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Directory {
    pub records: Section,
    /// Indexed by `Field`.
    pub tables: [TableSections; 4],
    /// The search keys that differ from their stem: `stem_hash` and ordinal, ascending.
    pub by_stem: Section,
    /// The `letter_sketch` of each search key.
    pub sketches: Section,
    pub vectors: Section,
    pub entries: Section,
    pub paths: Section,
    /// Entry numbers in order of path.
    pub by_path: Section,
}
