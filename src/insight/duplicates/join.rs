//! Every two sets that share enough, found by exact pruning.
//!
//! If a set must share n of its elements with another, the other holds one of any `len - n + 1` of
//! them. So each set looks up only its rarest elements, and a few more to sharpen the count.

use std::ops::Range;

use rayon::prelude::*;

use super::wording::{SPARE_BITS, Wording, shared, sorted};
use crate::error::Result;
use crate::insight::Progress;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pair {
    pub smaller: u32,
    pub larger: u32,
    pub shared: u32,
}

const SET: u64 = (1 << SPARE_BITS) - 1;
/// The elements are dealt by their top bits into buckets of at least this many, which sort in cache.
const BUCKET_SIZE: usize = 16_384;
const ROUNDS: usize = 16;

/// `sets` ascend by size. A pair qualifies when it shares `needed(smaller, larger)` elements,
/// which is never less than `fewest(smaller)`.
pub(super) fn overlapping(
    sets: &[&Wording],
    fewest: impl Fn(usize) -> usize + Sync,
    needed: impl Fn(usize, usize) -> usize + Sync,
    progress: &Progress,
) -> Result<Vec<Pair>> {
    let (holders, places) = invert(sets, progress)?;
    let probe = |(counts, met): &mut (Vec<u32>, Vec<u32>), (smaller, mut places): (usize, Vec<Later>)| {
        progress.advance(1)?;
        let size = sets[smaller].len();
        let fewest = fewest(size);
        // Elements that no later set holds are the rarest of all, and cost nothing to look up.
        let unread = fewest.saturating_sub(1 + size / 32).min(places.len());
        let read = places.len() - unread;
        if places.len() < fewest {
            return Ok(Vec::new());
        }
        if unread > 0 {
            places.select_nth_unstable_by_key(read, |later| later.count);
        }
        counts.resize(sets.len(), 0);
        let enough = (fewest - unread) as u32;
        // Copied first, so that the reads from all over the memory overlap.
        met.clear();
        places[..read]
            .iter()
            .for_each(|later| met.extend_from_slice(&holders[later.start as usize..][..later.count as usize]));
        let mut touched = Vec::new();
        for &larger in &*met {
            counts[larger as usize] += 1;
            if counts[larger as usize] == enough {
                touched.push(larger);
            }
        }
        touched.sort_unstable();
        let check = |larger: u32| {
            let needed = needed(size, sets[larger as usize].len());
            let shared = if counts[larger as usize] as usize + unread < needed {
                0
            } else {
                shared(sets[smaller], sets[larger as usize])
            };
            (shared >= needed).then_some(Pair { smaller: smaller as u32, larger, shared: shared as u32 })
        };
        let pairs = touched.into_iter().filter_map(check).collect();
        if met.len() > (sets.len() - smaller) / 8 {
            counts[smaller..].fill(0);
        } else {
            met.iter().for_each(|set| counts[*set as usize] = 0);
        }
        Ok(pairs)
    };
    Ok(places.into_par_iter().enumerate().map_init(Default::default, probe).collect::<Result<Vec<_>>>()?.concat())
}

/// The later sets that hold one element: a stretch of the list of holders.
#[derive(Clone, Copy)]
struct Later {
    start: u32,
    count: u32,
}

/// The holders of every shared element in turn, and for each set its stretches of them.
fn invert(sets: &[&Wording], progress: &Progress) -> Result<(Vec<u32>, Vec<Vec<Later>>)> {
    let total: usize = sets.iter().map(|set| set.len()).sum();
    let mut holders = Vec::with_capacity(total);
    let mut places: Vec<_> = sets.iter().map(|set| Vec::with_capacity(set.len())).collect();
    let bits = (total / BUCKET_SIZE).checked_ilog2().unwrap_or(0);
    let bucket_of = |hash: u64| hash.checked_shr(64 - bits).unwrap_or(0) as usize;
    let mut undealt: Vec<_> = sets.iter().map(|set| &set.0[..]).collect();
    let mut deal = |buckets: Range<usize>| {
        let mut dealt: Vec<_> = buckets.clone().map(|_| Vec::with_capacity((total >> bits) * 9 / 8)).collect();
        for (number, rest) in (0..).zip(&mut undealt) {
            while let Some((hash, later)) = rest.split_first().filter(|(hash, _)| bucket_of(**hash) < buckets.end) {
                dealt[bucket_of(*hash) - buckets.start].push(hash | number);
                *rest = later;
            }
        }
        dealt.into_par_iter().map(|bucket| sorted(&bucket, bits)).collect()
    };
    let mut link = |dealt: Vec<Vec<u64>>| {
        for same in dealt.iter().flat_map(|bucket| bucket.chunk_by(|a, b| a & !SET == b & !SET)) {
            for (at, pair) in same.windows(2).enumerate() {
                places[(pair[0] & SET) as usize]
                    .push(Later { start: holders.len() as u32, count: (same.len() - at - 1) as u32 });
                holders.push((pair[1] & SET) as u32);
            }
        }
    };
    // A few buckets at a time, so that the elements are never all held twice. Linking takes one
    // thread, so the others sort the next few meanwhile.
    let (mut dealt, step) = (Vec::new(), (1usize << bits).div_ceil(ROUNDS));
    for first in (0..1 << bits).step_by(step) {
        progress.advance(0)?;
        dealt = rayon::join(|| link(dealt), || deal(first..first + step)).1;
    }
    link(dealt);
    Ok((holders, places))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn pruning_loses_no_pair_at_any_threshold() {
        let mut random = fastrand::Rng::with_seed(6);
        for (threshold, count, length) in
            [(0.1, 80, 40), (0.3, 80, 40), (0.6, 150, 40), (0.8, 150, 60), (1.0, 80, 6), (0.6, 60, 3000)]
        {
            let mut sets = Vec::<BTreeSet<u64>>::new();
            for _ in 0..count {
                let mut set = sets.get(random.usize(..2 * sets.len() + 1)).cloned().unwrap_or_default();
                let kept = random.f64().sqrt();
                set.retain(|_| random.f64() < kept);
                let element = |n: u64| n.wrapping_mul(0x9E37_79B9_7F4A_7C15) & !SET;
                set.extend((0..random.usize(..length)).map(|_| element(random.u64(..3 * length as u64))));
                sets.push(set);
            }
            sets.sort_by_key(BTreeSet::len);
            let needed =
                |a: usize, b: usize| ((threshold * (a + b) as f64 / 2.0).min(0.8 * a as f64).ceil() as usize).max(1);
            let all_pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            let expected: Vec<_> = all_pairs
                .map(|(a, b)| Pair {
                    smaller: a as u32,
                    larger: b as u32,
                    shared: sets[a].intersection(&sets[b]).count() as u32,
                })
                .filter(|pair| {
                    pair.shared as usize >= needed(sets[pair.smaller as usize].len(), sets[pair.larger as usize].len())
                })
                .collect();
            let wordings: Vec<_> = sets.iter().map(|set| Wording(set.iter().copied().collect())).collect();
            let found =
                overlapping(&wordings.iter().collect::<Vec<_>>(), |a| needed(a, a), needed, &Progress::default())
                    .unwrap();
            assert!(!expected.is_empty());
            assert_eq!(found, expected, "threshold {threshold}");
        }
    }
}
