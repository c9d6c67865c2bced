//! A text as the set of its runs of words. A Han character is a word.

use xxhash_rust::xxh3::xxh3_64;

use crate::groups::Groups;
use crate::insight::Progress;
use crate::text::{Kind, Marked, Token, scan, scan_plain};

/// The low bits of each hash are zero, which leaves the join room for a document's number.
pub(super) const SPARE_BITS: u32 = 22;

/// Invariant: ascending, with no repeats.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wording(pub Vec<u64>);

/// Takes tokens, and emits the hash of the `LENGTH` words that end at each word.
fn runs<const LENGTH: usize>(mut emit: impl FnMut(u64)) -> impl FnMut(Token) {
    let mut last = [0u64; LENGTH];
    move |token| {
        let word = match token.kind {
            Kind::Part => return,
            Kind::Han(c) => u64::from(c),
            _ => xxh3_64(token.text.as_bytes()),
        };
        last = std::array::from_fn(|at| last.get(at + 1).copied().unwrap_or(word));
        let mixed =
            last.iter().fold(0, |hash: u64, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        emit((mixed ^ mixed >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> SPARE_BITS << SPARE_BITS);
    }
}

impl Wording {
    /// A text of fewer than `LENGTH` words is one short run. None when the work is cancelled.
    pub fn of<const LENGTH: usize>(marked: &Marked, progress: &Progress) -> Option<Self> {
        const SPANS_AT_ONCE: usize = 1024;
        let mut hashes = Vec::with_capacity(marked.text.len() / 3);
        let mut take = runs::<LENGTH>(|hash| hashes.push(hash));
        for spans in marked.spans.chunks(SPANS_AT_ONCE) {
            progress.advance(0).ok()?;
            scan(&marked.text, spans, false, &mut take);
        }
        drop(take);
        let mut hashes = sorted(&hashes[(LENGTH - 1).min(hashes.len().saturating_sub(1))..], 0);
        hashes.dedup();
        hashes.shrink_to_fit();
        Some(Self(hashes))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Sorts hashes whose top `same_bits` agree. They are evenly spread, so dealing them out by their
/// next bits leaves each within a few steps of its place.
pub(super) fn sorted(hashes: &[u64], same_bits: u32) -> Vec<u64> {
    const STEPS: usize = 16;
    let bits = (2 * hashes.len() + 2).ilog2();
    let pile = |hash: &u64| (hash << same_bits >> (64 - bits)) as u32;
    let mut piles = Groups::with_room(1 << bits, hashes.iter().map(pile));
    hashes.iter().for_each(|hash| piles.put(pile(hash), *hash));
    let (mut hashes, mut at) = (piles.into_items(), 1);
    while let Some(&hash) = hashes.get(at) {
        let mut place = at;
        while place > 0 && hashes[place - 1] > hash {
            hashes[place] = hashes[place - 1];
            place -= 1;
        }
        hashes[place] = hash;
        at += 1;
        // Two much-repeated hashes in one pile would take quadratic time.
        if at - place > STEPS {
            at += hashes[at..].iter().take_while(|later| pile(later) == pile(&hash)).count();
            let start = hashes[..place].partition_point(|earlier| pile(earlier) < pile(&hash));
            hashes[start..at].sort_unstable();
        }
    }
    hashes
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
    others.iter().for_each(|other| scan_plain(other, &mut runs::<2>(|hash| _ = known.insert(hash))));
    scan_plain(text, &mut runs::<2>(|hash| is_found.push(known.contains(&hash))));
    let found = (0..is_found.len()).filter(|at| is_found[*at] || is_found.get(at + 1) == Some(&true)).count();
    (found, is_found.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn hashes_are_sorted_however_they_repeat_or_crowd() {
        let mut random = fastrand::Rng::with_seed(9);
        for len in (0..70).chain([500, 3000]) {
            for (distinct, same_bits, crowding) in [(len + 1, 0, 0), (3, 0, 0), (len / 9 + 1, 8, 0), (len + 1, 8, 10)] {
                let pool: Vec<_> = (0..distinct).map(|_| random.u64(..) >> (same_bits + crowding)).collect();
                let mut hashes: Vec<_> = (0..len).map(|_| pool[random.usize(..distinct)]).collect();
                let sorted = super::sorted(&hashes, same_bits);
                hashes.sort();
                assert_eq!(sorted, hashes);
            }
        }
    }
}
