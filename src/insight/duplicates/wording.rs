//! A text as the set of its runs of words. A Han character is a word.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::{Kind, Marked, Token, scan};

/// The low bits of each hash are zero, which leaves the join room for a document's number.
pub(super) const SPARE_BITS: u32 = 22;

/// Invariant: ascending, with no repeats.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wording(pub Vec<u64>);

/// Emits the hash of the `LENGTH` words that end at each word.
fn runs<const LENGTH: usize>(marked: &Marked, mut emit: impl FnMut(u64)) {
    let mut last = [0u64; LENGTH];
    scan(&marked.text, &marked.spans, false, &mut |token: Token| {
        let word = match token.kind {
            Kind::Part => return,
            Kind::Han(c) => u64::from(c),
            _ => xxh3_64(token.text.as_bytes()),
        };
        last = std::array::from_fn(|at| last.get(at + 1).copied().unwrap_or(word));
        let mixed =
            last.iter().fold(0, |hash: u64, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        emit((mixed ^ mixed >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> SPARE_BITS << SPARE_BITS);
    });
}

impl Wording {
    /// A text of fewer than `LENGTH` words is one short run.
    pub fn of<const LENGTH: usize>(marked: &Marked) -> Self {
        let mut hashes = Vec::new();
        runs::<LENGTH>(marked, |hash| hashes.push(hash));
        hashes.drain(..(LENGTH - 1).min(hashes.len().saturating_sub(1)));
        hashes.sort_unstable();
        hashes.dedup();
        hashes.shrink_to_fit();
        Self(hashes)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

pub(super) fn shared(a: &Wording, b: &Wording) -> usize {
    let (a, b) = (&a.0, &b.0);
    if a.len() * 16 < b.len() {
        return a.iter().filter(|hash| b.binary_search(hash).is_ok()).count();
    }
    let (mut i, mut j, mut count) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        count += usize::from(a[i] == b[j]);
        (i, j) = (i + usize::from(a[i] <= b[j]), j + usize::from(b[j] <= a[i]));
    }
    count
}

/// How many of a text's words stand in a pair that one of the others has, and how many words it
/// has. Link targets and front-matter keys count here: they would be lost too.
pub(crate) fn share_found_elsewhere(text: &str, others: &[String]) -> (usize, usize) {
    let (mut known, mut is_found) = (foldhash::HashSet::default(), Vec::new());
    others.iter().for_each(|other| runs::<2>(&Marked::prose(other), |hash| _ = known.insert(hash)));
    runs::<2>(&Marked::prose(text), |hash| is_found.push(known.contains(&hash)));
    let found = (0..is_found.len()).filter(|at| is_found[*at] || is_found.get(at + 1) == Some(&true)).count();
    (found, is_found.len())
}
