//! A segment's bytes, each page checked the first time it is used.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::codec::u32_at;
use crate::error::{Checked, Damaged};

const PAGE: usize = 4096;

/// Names a segment. It seeds every checksum, so no other file can pass for this one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct SegmentId(pub(super) u64);

impl SegmentId {
    pub(super) fn fresh() -> Self {
        Self(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::time::SystemTime::now()))
    }
}

/// Whole pages, followed by four bytes of checksum for each.
pub(super) struct Pages {
    pub id: SegmentId,
    bytes: Bytes,
    is_checked: Box<[AtomicBool]>,
    is_damaged: AtomicBool,
}

enum Bytes {
    Owned(Vec<u8>),
    Mapped(Mmap),
}

fn checksum(id: SegmentId, number: usize, page: &[u8]) -> u32 {
    xxh3_64_with_seed(page, id.0.wrapping_add(number as u64)) as u32
}

impl Pages {
    /// `closing` goes at the very end of the last page, where a reader can find it.
    pub fn seal(mut body: Vec<u8>, closing: &[u8]) -> Self {
        body.resize((body.len() + closing.len()).next_multiple_of(PAGE) - closing.len(), 0);
        body.extend_from_slice(closing);
        let id = SegmentId::fresh();
        let sums: Vec<_> =
            body.chunks(PAGE).enumerate().map(|(number, page)| checksum(id, number, page).to_ne_bytes()).collect();
        body.extend_from_slice(sums.as_flattened());
        body.shrink_to_fit();
        Self::new(id, Bytes::Owned(body), sums.len(), true)
    }

    pub fn map(id: SegmentId, file: &File) -> io::Result<Self> {
        // SAFETY: a segment file is private to the user, written once under a name of its own and
        // never modified; it is only ever unlinked, which leaves the mapping intact.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(file)? };
        let pages = map.len() / (PAGE + 4);
        Ok(Self::new(id, Bytes::Mapped(map), pages, false))
    }

    /// For bytes that this process has just written: checking them would only fill its memory.
    pub fn trusted(self) -> Self {
        self.is_checked.iter().for_each(|flag| flag.store(true, Relaxed));
        self
    }

    fn new(id: SegmentId, bytes: Bytes, pages: usize, is_checked: bool) -> Self {
        Self { id, bytes, is_checked: (0..pages).map(|_| is_checked.into()).collect(), is_damaged: false.into() }
    }

    /// Everything, checked or not.
    #[inline]
    pub fn raw(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Owned(bytes) => bytes,
            Bytes::Mapped(map) => map,
        }
    }

    pub fn body_len(&self) -> usize {
        self.is_checked.len() * PAGE
    }

    #[inline(always)]
    pub fn get(&self, range: Range<usize>) -> Checked<&[u8]> {
        let pages = range.start / PAGE..range.end.div_ceil(PAGE);
        let is_checked = |page: usize| self.is_checked.get(page).is_some_and(|flag| flag.load(Relaxed));
        if pages.len() > 2 || !is_checked(pages.start) || !is_checked(pages.end.wrapping_sub(1)) {
            self.check(pages)?;
        }
        self.raw().get(range).ok_or_else(|| self.damaged())
    }

    #[inline(never)]
    fn check(&self, pages: Range<usize>) -> Checked<()> {
        let (body, sums) = self.raw().split_at(self.body_len());
        for number in pages {
            let flag = self.is_checked.get(number).ok_or_else(|| self.damaged())?;
            if !flag.load(Relaxed) {
                if checksum(self.id, number, &body[number * PAGE..][..PAGE]) != u32_at(sums, number) {
                    return Err(self.damaged());
                }
                flag.store(true, Relaxed);
            }
        }
        Ok(())
    }

    /// Marks the segment, so that the library replaces it.
    #[cold]
    pub fn damaged(&self) -> Damaged {
        self.is_damaged.store(true, Relaxed);
        Damaged
    }

    pub fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }
}
