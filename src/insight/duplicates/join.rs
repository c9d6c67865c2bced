//! Every two sets that share enough, found by exact pruning.
//!
//! If a set must share n of its elements with another, the other holds one of any `len - n + 1` of
//! them. So each set looks up only its rarest elements, and a few more to sharpen the count.

use rayon::prelude::*;

use super::wording::{SPARE_BITS, Wording, shared};
use crate::error::Result;
use crate::insight::Progress;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pair {
    pub smaller: u32,
    pub larger: u32,
    pub shared: u32,
}

const SET: u64 = (1 << SPARE_BITS) - 1;
/// The elements are dealt into this many buckets by their top bits, each small enough to sort in cache.
const BUCKET_BITS: u32 = 8;

/// `sets` ascend by size. A pair qualifies when it shares `needed(smaller, larger)` elements,
/// which is never less than `fewest(smaller)`.
pub(super) fn overlapping(
    sets: &[&Wording],
    fewest: impl Fn(usize) -> usize + Sync,
    needed: impl Fn(usize, usize) -> usize + Sync,
    progress: &Progress,
) -> Result<Vec<Pair>> {
    let (holders, places) = invert(sets);
    let probe = |(counts, touched): &mut (Vec<u32>, Vec<u32>), (smaller, mut places): (usize, Vec<Later>)| {
        progress.advance(1)?;
        let size = sets[smaller].len();
        let fewest = fewest(size);
        // Elements that no later set holds are the rarest of all, and cost nothing to look up.
        let unread = fewest.saturating_sub(1 + size / 16).min(places.len());
        let read = places.len() - unread;
        if places.len() < fewest {
            return Ok(Vec::new());
        }
        if unread > 0 {
            places.select_nth_unstable_by_key(read, |later| later.count);
        }
        counts.resize(sets.len(), 0);
        let enough = (fewest - unread) as u32;
        for later in &places[..read] {
            for &larger in &holders[later.start as usize..][..later.count as usize] {
                counts[larger as usize] += 1;
                if counts[larger as usize] == enough {
                    touched.push(larger);
                }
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
        let pairs = touched.drain(..).filter_map(check).collect();
        if places[..read].iter().map(|later| later.count as usize).sum::<usize>() > (sets.len() - smaller) / 8 {
            counts[smaller..].fill(0);
        } else {
            places[..read]
                .iter()
                .flat_map(|later| &holders[later.start as usize..][..later.count as usize])
                .for_each(|set| counts[*set as usize] = 0);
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
fn invert(sets: &[&Wording]) -> (Vec<u32>, Vec<Vec<Later>>) {
    let (mut holders, mut places) = (Vec::new(), vec![Vec::new(); sets.len()]);
    let total: usize = sets.iter().map(|set| set.len()).sum();
    let bits = (total / 32_768).checked_ilog2().unwrap_or(0).min(BUCKET_BITS);
    let bucket_of = |hash: u64| hash.checked_shr(64 - bits).unwrap_or(0);
    let sorted = |buckets: &[u64]| {
        let mut dealt = vec![Vec::with_capacity((total >> bits) * 9 / 8); buckets.len()];
        for (number, set) in (0..).zip(sets) {
            let from = &set.0[set.0.partition_point(|hash| bucket_of(*hash) < buckets[0])..];
            for hash in from.iter().take_while(|hash| bucket_of(**hash) <= buckets[buckets.len() - 1]) {
                dealt[(bucket_of(*hash) - buckets[0]) as usize].push(hash | number);
            }
        }
        dealt.par_iter_mut().for_each(|bucket| bucket.sort_unstable());
        dealt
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
    let mut dealt = Vec::new();
    for buckets in (0..1u64 << bits).collect::<Vec<_>>().chunks(32) {
        dealt = rayon::join(|| link(dealt), || sorted(buckets)).1;
    }
    link(dealt);
    (holders, places)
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
