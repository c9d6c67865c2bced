//! A document's own record: its properties, and its text in compressed blocks.

use std::ops::Range;

use lz4_flex::block::{CompressTable, compress_into_with_table, decompress, get_maximum_output_size};
use serde::{Deserialize, Serialize};

use super::codec::{put_varint, take_varint};
use super::pages::Pages;
use crate::document::{Document, Meta};
use crate::error::Checked;
use crate::text::{Marked, Role, Span};

const BLOCK_BYTES: usize = 32 << 10;
/// Every token starts within this many bytes after a landmark.
pub(crate) const LANDMARK_SPACING: usize = 512;
const ROLES: [Role; 6] = [Role::Prose, Role::Heading, Role::InlineCode, Role::Code, Role::Property, Role::Data];

/// Ties a position, counted from the document's start, to an offset into its text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Landmark {
    pub position: u32,
    pub offset: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct BlockEnd {
    text: u32,
    lines: u32,
    data: u32,
    /// The length of this block alone, unpacked.
    raw: u32,
}

/// Writes records. It keeps its buffers, which would cost a short note more than its text does.
#[derive(Default)]
pub(super) struct Packer {
    table: CompressTable,
    raw: Vec<u8>,
    packed: Vec<u8>,
}

impl Packer {
    pub fn write(&mut self, out: &mut Vec<u8>, document: &Document, landmarks: &[Landmark]) {
        let (Self { table, raw, packed }, text) = (self, &document.marked.text);
        let (mut ends, mut end) = (Vec::new(), BlockEnd::default());
        while (end.text as usize) < text.len() {
            let range = end.text as usize..text.floor_char_boundary(end.text as usize + BLOCK_BYTES);
            raw.clear();
            raw.extend_from_slice(text[range.clone()].as_bytes());
            let lines = end.lines + memchr::memchr_iter(b'\n', raw).count() as u32;
            let mut at = 0;
            for span in document.marked.spans_within(range.clone()) {
                put_varint(
                    raw,
                    u64::from(span.start - at) << 4 | (span.role as u64) << 1 | u64::from(span.opens_block),
                );
                put_varint(raw, (span.end - span.start).into());
                at = span.end;
            }
            packed.resize(packed.len().max(end.data as usize + get_maximum_output_size(raw.len())), 0);
            let length =
                compress_into_with_table(raw, &mut packed[end.data as usize..], table).expect("room for any text");
            end = BlockEnd { text: range.end as u32, lines, data: end.data + length as u32, raw: raw.len() as u32 };
            ends.push(end);
        }
        let start = out.len();
        out.extend([0; 4]);
        postcard::to_io(&(&document.meta, landmarks, ends), &mut *out).expect("plain data always serializes");
        let length = (out.len() - start - 4) as u32;
        out[start..start + 4].copy_from_slice(&length.to_ne_bytes());
        out.extend_from_slice(&packed[..end.data as usize]);
    }
}

pub(crate) struct Stored<'a> {
    pub meta: Meta,
    landmarks: Vec<Landmark>,
    ends: Vec<BlockEnd>,
    pages: &'a Pages,
    data_start: usize,
}

/// A stretch of a document.
pub(crate) struct Excerpt {
    pub marked: Marked,
    /// Where it starts in the document's text.
    pub offset: usize,
    /// How many lines of the text end before it.
    pub lines_before: u32,
}

impl<'a> Stored<'a> {
    pub(super) fn read(pages: &'a Pages, start: usize) -> Checked<Self> {
        let data_start = start + 4 + super::codec::u32_at(pages.get(start..start + 4)?, 0) as usize;
        let (meta, landmarks, ends) =
            postcard::from_bytes(pages.get(start + 4..data_start)?).map_err(|_| pages.damaged())?;
        Ok(Self { meta, landmarks, ends, pages, data_start })
    }

    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |end| end.text as usize)
    }

    /// An offset shortly before the token at `position`. None for the title and for the repeated
    /// headings, which have no place in the text.
    pub fn offset_near(&self, position: u32) -> Option<usize> {
        let after = self.landmarks.partition_point(|landmark| landmark.position <= position);
        (after < self.landmarks.len()).then_some(self.landmarks.get(after.checked_sub(1)?)?.offset as usize)
    }

    /// The positions of the text and its asides, counted from the document's start.
    pub fn positions(&self) -> Range<u32> {
        let position = |landmark: Option<&Landmark>| landmark.map_or(0, |landmark| landmark.position);
        position(self.landmarks.first())..position(self.landmarks.last())
    }

    pub fn whole(&self) -> Checked<Marked> {
        Ok(self.excerpt(0..self.len())?.marked)
    }

    /// The text in `range`, cut back to whole characters.
    pub fn excerpt(&self, range: Range<usize>) -> Checked<Excerpt> {
        let first = self.ends.partition_point(|end| end.text as usize <= range.start);
        let origin = first.checked_sub(1).map_or_else(BlockEnd::default, |before| self.ends[before]);
        let (mut marked, mut start) = (Marked::default(), origin);
        for end in &self.ends[first..] {
            if start.text as usize >= range.end {
                break;
            }
            let packed = self.pages.get(self.data_start + start.data as usize..self.data_start + end.data as usize)?;
            let raw = decompress(packed, end.raw as usize).map_err(|_| self.pages.damaged())?;
            let (text, mut spans) = raw.split_at((end.text - start.text) as usize);
            let mut at = marked.text.len() as u32;
            marked.text.push_str(&encoding_rs::UTF_8.decode_without_bom_handling(text).0);
            while !spans.is_empty() {
                let (head, length) = (take_varint(&mut spans) as u32, take_varint(&mut spans) as u32);
                let (from, role) = (at + (head >> 4), ROLES[(head >> 1 & 7) as usize]);
                at = from + length;
                Marked::push_span(&mut marked.spans, Span { start: from, end: at, role, opens_block: head & 1 != 0 });
            }
            start = *end;
        }
        let [from, to] =
            [range.start, range.end].map(|at| marked.text.floor_char_boundary(at.saturating_sub(origin.text as usize)));
        let lines_before = origin.lines + memchr::memchr_iter(b'\n', &marked.text.as_bytes()[..from]).count() as u32;
        let marked = if to - from == marked.text.len() { marked } else { marked.slice(from..to) };
        Ok(Excerpt { marked, offset: origin.text as usize + from, lines_before })
    }
}
