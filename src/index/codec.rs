//! Lists of integers: whole blocks are bit-packed four abreast, and the rest one after the other.

use std::ops::Range;

use bitpacking::{BitPacker, BitPacker4x};

use super::pages::Pages;
use crate::error::Checked;

pub(crate) const BLOCK: usize = BitPacker4x::BLOCK_LEN;
/// A tail is read eight bytes at a time, so this many of any kind must follow a list.
const SLACK: usize = 8;

pub(super) fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub(super) fn take_varint(bytes: &mut &[u8]) -> u64 {
    let (mut value, mut shift) = (0, 0);
    while let Some((byte, rest)) = bytes.split_first() {
        *bytes = rest;
        value |= u64::from(byte & 0x7f) << shift;
        if *byte < 0x80 {
            break;
        }
        shift += 7;
    }
    value
}

#[inline]
pub(super) fn u32_at(bytes: &[u8], index: usize) -> u32 {
    u32::from_ne_bytes(bytes[4 * index..4 * index + 4].try_into().expect("four bytes"))
}

/// How many bits each of the values needs.
fn width(values: impl Iterator<Item = u32>) -> usize {
    values.fold(1, |all, value| all | value).bit_width() as usize
}

fn put_tail(out: &mut Vec<u8>, width: usize, values: impl ExactSizeIterator<Item = u32>) {
    let (mut at, mut pending, mut bits) = (out.len(), 0u64, 0);
    let end = at + (values.len() * width).div_ceil(8);
    out.resize(end + SLACK, 0);
    for value in values {
        pending |= u64::from(value) << bits;
        out[at..at + 8].copy_from_slice(&pending.to_le_bytes());
        let whole_bytes = (bits + width) / 8;
        (at, pending, bits) = (at + whole_bytes, pending >> (8 * whole_bytes), (bits + width) % 8);
    }
    out.truncate(end);
}

#[inline]
fn take_tail(bytes: &[u8], width: usize) -> impl Iterator<Item = u32> {
    (0..).step_by(width).map(move |bit: usize| {
        let eight = u64::from_le_bytes(bytes[bit / 8..bit / 8 + 8].try_into().expect("eight bytes"));
        (eight >> (bit % 8) & ((1 << width) - 1)) as u32
    })
}

/// Writes ascending values: their number and the tail's width, then for each block its last value
/// and its end, then the blocks, then the tail's differences.
pub(super) fn put_sorted(out: &mut Vec<u8>, values: &[u32]) {
    let (blocks, tail) = values.as_chunks::<BLOCK>();
    let base = blocks.last().map_or(0, |block| block[BLOCK - 1]);
    let differences = || {
        let mut previous = base;
        tail.iter().map(move |value| value - std::mem::replace(&mut previous, *value))
    };
    let width = width(differences());
    put_varint(out, (values.len() << 5 | (width - 1)) as u64);
    if !blocks.is_empty() {
        let skips = out.len();
        out.resize(skips + 8 * blocks.len(), 0);
        let (packer, data, mut previous) = (BitPacker4x::new(), out.len(), 0);
        for (index, block) in blocks.iter().enumerate() {
            let (bits, start) = (packer.num_bits_sorted(previous, block), out.len());
            out.resize(start + BitPacker4x::compressed_block_size(bits), 0);
            packer.compress_sorted(previous, block, &mut out[start..], bits);
            previous = block[BLOCK - 1];
            let skip = [previous, (out.len() - data) as u32];
            out[skips + 8 * index..][..8].copy_from_slice(bytemuck::bytes_of(&skip));
        }
    }
    put_tail(out, width, differences());
}

/// A list written by `put_sorted`, read block by block. The tail counts as the last block.
#[derive(Clone, Copy)]
pub(crate) struct Sorted<'a> {
    len: usize,
    tail_width: usize,
    skips: &'a [[u8; 8]],
    data: &'a [u8],
}

impl<'a> Sorted<'a> {
    pub(super) fn new(mut bytes: &'a [u8]) -> Self {
        let head = take_varint(&mut bytes) as usize;
        let (skips, data) = bytes.split_at(8 * ((head >> 5) / BLOCK));
        Self { len: head >> 5, tail_width: (head & 31) + 1, skips: skips.as_chunks().0, data }
    }

    /// Writes the values into `bytes`, and reads them from there.
    #[cfg(test)]
    pub fn of(values: &[u32], bytes: &'a mut Vec<u8>) -> Self {
        put_sorted(bytes, values);
        bytes.extend([0; SLACK]);
        Self::new(bytes)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn blocks(&self) -> usize {
        self.len.div_ceil(BLOCK)
    }

    /// The last value before a block, and where the block's bytes start.
    fn before(&self, block: usize) -> (u32, usize) {
        block
            .checked_sub(1)
            .map_or((0, 0), |previous| (u32_at(&self.skips[previous], 0), u32_at(&self.skips[previous], 1) as usize))
    }

    /// The bytes that follow the list.
    fn rest(&self) -> &'a [u8] {
        &self.data[self.before(self.skips.len()).1 + (self.len % BLOCK * self.tail_width).div_ceil(8)..]
    }

    /// The first block from `from` on that may hold `value` or more.
    pub fn block_reaching(&self, from: usize, value: u32) -> Option<usize> {
        let skips = self.skips.get(from..)?;
        let is_next = skips.first().is_none_or(|skip| u32_at(skip, 0) >= value);
        let block = from + if is_next { 0 } else { skips.partition_point(|skip| u32_at(skip, 0) < value) };
        (block < self.blocks()).then_some(block)
    }

    /// Decodes a block into the start of `out`, and says how many values it has.
    pub fn decode_block(&self, block: usize, out: &mut [u32]) -> usize {
        let (mut previous, start) = self.before(block);
        if block < self.skips.len() {
            let bytes = &self.data[start..self.before(block + 1).1];
            BitPacker4x::new().decompress_sorted(previous, bytes, &mut out[..BLOCK], (bytes.len() * 8 / BLOCK) as u8);
            return BLOCK;
        }
        let tail = &mut out[..self.len % BLOCK];
        for (value, difference) in tail.iter_mut().zip(take_tail(&self.data[start..], self.tail_width)) {
            previous += difference;
            *value = previous;
        }
        tail.len()
    }

    pub fn append_to(&self, out: &mut Vec<u32>) {
        let start = out.len();
        out.resize(start + self.len, 0);
        for (block, chunk) in out[start..].chunks_mut(BLOCK).enumerate() {
            self.decode_block(block, chunk);
        }
    }

    pub fn append_within(&self, range: &Range<u32>, out: &mut Vec<u32>) {
        let mut values = [0; BLOCK];
        let Some(first) = self.block_reaching(0, range.start) else { return };
        for block in (first..self.blocks()).take_while(|block| self.before(*block).0 < range.end) {
            let len = self.decode_block(block, &mut values);
            out.extend(values[..len].iter().filter(|value| range.contains(value)));
        }
    }
}

/// Writes ascending ids and a value for each.
pub(super) fn put_postings(out: &mut Vec<u8>, ids: &[u32], values: &[u32]) {
    put_sorted(out, ids);
    let (blocks, tail) = values.as_chunks::<BLOCK>();
    for block in blocks {
        let packer = BitPacker4x::new();
        let bits = packer.num_bits(block);
        out.push(bits);
        let start = out.len();
        out.resize(start + BitPacker4x::compressed_block_size(bits), 0);
        packer.compress(block, &mut out[start..], bits);
    }
    let width = width(tail.iter().copied());
    out.push(width as u8);
    put_tail(out, width, tail.iter().copied());
}

/// A list written by `put_postings`.
#[derive(Clone, Copy)]
pub(crate) struct Postings<'a>(Sorted<'a>);

impl<'a> Postings<'a> {
    /// Every list in a segment has at least the directory after it.
    #[inline]
    pub(super) fn read(pages: &'a Pages, range: Range<usize>) -> Checked<Self> {
        Ok(Self(Sorted::new(pages.get(range.start..range.end + SLACK)?)))
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    /// The bytes that follow the list.
    pub(super) fn rest(&self) -> &'a [u8] {
        let mut bytes = self.0.rest();
        for _ in self.0.skips {
            bytes = &bytes[1 + BitPacker4x::compressed_block_size(bytes[0])..];
        }
        &bytes[1 + (self.0.len % BLOCK * bytes[0] as usize).div_ceil(8)..]
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32, u32)) {
        self.for_each_block(|ids, values| ids.iter().zip(values).for_each(|(id, value)| visit(*id, *value)));
    }

    /// Visits the ids and their values, up to a block at a time.
    #[inline]
    pub fn for_each_block(&self, mut visit: impl FnMut(&[u32], &[u32])) {
        // Most lists are short, and clearing room for a whole block would cost more than reading them.
        if self.0.len <= 8 { self.decode::<8>(&mut visit) } else { self.decode::<BLOCK>(&mut visit) }
    }

    #[inline]
    fn decode<const ROOM: usize>(&self, visit: &mut impl FnMut(&[u32], &[u32])) {
        let (mut ids, mut values, mut bytes) = ([0; ROOM], [0; ROOM], self.0.rest());
        for block in 0..self.0.blocks() {
            let len = self.0.decode_block(block, &mut ids);
            if len == BLOCK {
                bytes = &bytes[1 + BitPacker4x::new().decompress(&bytes[1..], &mut values, bytes[0])..];
            } else {
                values[..len].iter_mut().zip(take_tail(&bytes[1..], bytes[0].into())).for_each(|(to, from)| *to = from);
            }
            visit(&ids[..len], &values[..len]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_any_length_and_spread_come_back_as_written() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in (0..400).chain([1024, 5000]) {
            let spread = 1 << random.u32(0..32);
            let mut ids: Vec<_> = (0..len).map(|_| random.u32(0..=spread)).collect();
            ids.sort_unstable();
            let values: Vec<_> = (0..len).map(|_| random.u32(0..=spread)).collect();
            let mut bytes = Vec::new();
            put_postings(&mut bytes, &ids, &values);
            bytes.extend([0xFF; SLACK]);

            let (postings, mut read) = (Postings(Sorted::new(&bytes)), (Vec::new(), Vec::new()));
            postings.for_each(|id, value| read.extend([(id, value)]));
            assert_eq!((&read.0, &read.1, postings.rest()), (&ids, &values, &[0xFF; SLACK][..]));

            let (range, mut within) = (spread / 3..spread / 2, Vec::new());
            Sorted::new(&bytes).append_within(&range, &mut within);
            ids.retain(|id| range.contains(id));
            assert_eq!(within, ids);
        }
    }
}
