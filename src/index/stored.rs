//! A document's own record: its properties, and its text in compressed blocks.

use std::cell::Cell;
use std::ops::Range;

use lz4_flex::block::{CompressTable, compress_into_with_table, decompress, get_maximum_output_size};
use serde::{Deserialize, Serialize};

use super::codec::{put_varint, take_varint};
use super::pages::Pages;
use crate::document::{Document, Meta, Origins};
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
        // What every hit needs comes first, so that the rest need not be read for it.
        let Meta { title, origins, aliases, tags, links, cues, is_markdown, encoding } = &document.meta;
        postcard::to_extend(&(title, origins, landmarks, ends, aliases, tags, links, cues, is_markdown, encoding), out)
            .expect("plain data always serializes");
        let length = (out.len() - start - 4) as u32;
        out[start..start + 4].copy_from_slice(&length.to_ne_bytes());
        out.extend_from_slice(&packed[..end.data as usize]);
    }
}

pub(crate) struct Stored<'a> {
    pub title: Option<String>,
    pub origins: Origins,
    /// The rest of its `Meta`, not yet read.
    properties: &'a [u8],
    landmarks: Vec<Landmark>,
    ends: Vec<BlockEnd>,
    pages: &'a Pages,
    data_start: usize,
    /// The block that was unpacked last, by number. A snippet reads the same one twice.
    unpacked: Cell<Option<(usize, Vec<u8>)>>,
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
        let ((title, origins, landmarks, ends), properties) =
            postcard::take_from_bytes(pages.get(start + 4..data_start)?).map_err(|_| pages.damaged())?;
        Ok(Self { title, origins, properties, landmarks, ends, pages, data_start, unpacked: Cell::default() })
    }

    pub fn into_meta(self) -> Checked<Meta> {
        let (aliases, tags, links, cues, is_markdown, encoding) =
            postcard::from_bytes(self.properties).map_err(|_| self.pages.damaged())?;
        Ok(Meta { title: self.title, origins: self.origins, aliases, tags, links, cues, is_markdown, encoding })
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
        let start_of = |block: usize| block.checked_sub(1).map_or_default(|before| self.ends[before]);
        let origin = start_of(first);
        let mut excerpt =
            Excerpt { marked: Marked::default(), offset: origin.text as usize, lines_before: origin.lines };
        for block in (first..self.ends.len()).take_while(|block| (start_of(*block).text as usize) < range.end) {
            let (start, end) = (start_of(block), self.ends[block]);
            let raw = match self.unpacked.take() {
                Some((known, raw)) if known == block => raw,
                _ => {
                    let packed = self.data_start + start.data as usize..self.data_start + end.data as usize;
                    decompress(self.pages.get(packed)?, end.raw as usize).map_err(|_| self.pages.damaged())?
                }
            };
            let (text, spans) = raw.split_at((end.text - start.text) as usize);
            let [from, to] = [range.start, range.end].map(|at| {
                let is_boundary = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xC0 != 0x80);
                (0..=at.saturating_sub(start.text as usize).min(text.len())).rfind(is_boundary).unwrap_or(0)
            });
            excerpt.offset += from;
            excerpt.lines_before += memchr::memchr_iter(b'\n', &text[..from]).count() as u32;
            let marked = &mut excerpt.marked;
            for span in read_spans(spans)
                .skip_while(|span| span.end as usize <= from)
                .take_while(|span| (span.start as usize) < to)
            {
                Marked::push_span(&mut marked.spans, span.cut_to(from..to).moved_by(marked.text.len()));
            }
            marked.text.push_str(&encoding_rs::UTF_8.decode_without_bom_handling(&text[from..to]).0);
            self.unpacked.set(Some((block, raw)));
        }
        Ok(excerpt)
    }
}

fn read_spans(mut bytes: &[u8]) -> impl Iterator<Item = Span> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let head = (!bytes.is_empty()).then(|| take_varint(&mut bytes))?;
        let start = end + (head >> 4) as u32;
        end = start + take_varint(&mut bytes) as u32;
        Some(Span { start, end, role: ROLES[(head >> 1 & 7) as usize], opens_block: head & 1 != 0 })
    })
}
