//! The positions that stand within reach of some others.

use std::cell::{Cell, OnceCell};

use super::pattern::Reach;
use crate::index::{BLOCK, Sorted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
}

/// More bits than any reach spans.
const MARGIN: u32 = 32;
/// Searching a block for one position takes as long as testing this many against the bits.
const SEARCH_COST: usize = 3;

thread_local! {
    /// All zero. Clearing the bits that were set is far less work than clearing a new one.
    static SPARE: Cell<Vec<u8>> = Cell::default();
}

pub(super) struct Neighbours<'a> {
    /// Ascending.
    known: &'a [u32],
    /// The lowest position that is a neighbour of a known one, counted from that one.
    lowest: i64,
    /// How many positions from there on are.
    width: u32,
    /// The known positions, so that testing for one takes no search and no branch. The first is
    /// bit `MARGIN`, and four bytes follow the last.
    bits: OnceCell<Vec<u8>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(known: &'a [u32], side: Side, reach: Reach) -> Self {
        let lowest = if side == Side::After { reach.least.into() } else { -i64::from(reach.most) };
        Self { known, lowest, width: reach.most - reach.least + 1, bits: OnceCell::new() }
    }

    fn bit(&self, known: u32) -> usize {
        (known - self.known[0] + MARGIN) as usize
    }

    fn mark(&self, bytes: usize) -> Vec<u8> {
        let mut bits = Some(SPARE.take()).filter(|spare| spare.len() >= bytes).unwrap_or_else(|| vec![0; 2 * bytes]);
        self.known.iter().map(|known| self.bit(*known)).for_each(|bit| bits[bit / 8] |= 1 << (bit % 8));
        bits
    }

    /// Appends those of the positions that are neighbours.
    fn sift(&self, positions: &[u32], found: &mut Vec<u32>) {
        let (Some(first), Some(last)) = (self.known.first(), self.known.last()) else { return };
        let shift = i64::from(MARGIN) - i64::from(*first) - self.lowest - i64::from(self.width - 1);
        let (beyond, wanted) = (self.bit(*last) + 1, (1 << self.width) - 1);
        let bits = &self.bits.get_or_init(|| self.mark(beyond / 8 + 4))[..beyond / 8 + 4];
        let is_neighbour = |position: u32| {
            let bit = ((i64::from(position) + shift) as usize).min(beyond);
            let window = u32::from_le_bytes(bits[bit / 8..bit / 8 + 4].try_into().expect("four bytes"));
            window >> (bit % 8) & wanted != 0
        };
        for chunk in positions.chunks(64) {
            // The tests store nothing, so that none waits for the one before.
            let mut hits = chunk.iter().rfold(0u64, |hits, position| 2 * hits + u64::from(is_neighbour(*position)));
            found.extend((0..hits.count_ones()).map(|_| {
                let at = hits.trailing_zeros();
                hits &= hits - 1;
                chunk[at as usize]
            }));
        }
    }

    pub fn among(&self, positions: &[u32]) -> Vec<u32> {
        let mut found = Vec::new();
        self.sift(positions, &mut found);
        found
    }

    /// Ascending. Only the blocks that may hold one are decoded.
    pub fn in_lists(&self, lists: &[Sorted]) -> Vec<u32> {
        let (mut found, mut buffer) = (Vec::new(), [0; BLOCK]);
        let lowest = |known: &u32| i64::from(*known) + self.lowest;
        let highest = |known: &u32| lowest(known) + i64::from(self.width - 1);
        for list in lists {
            let (mut rest, mut next_block) = (self.known, 0);
            while let Some(block) =
                rest.first().and_then(|next| list.block_reaching(next_block, lowest(next).max(0) as u32))
            {
                let len = list.decode_block(block, &mut buffer);
                let end = i64::from(buffer[len - 1]);
                if list.len() < SEARCH_COST * self.known.len() {
                    self.sift(&buffer[..len], &mut found);
                } else {
                    buffer[len..].fill(u32::MAX);
                    let mut taken = 0;
                    for known in rest.iter().take_while(|known| lowest(known) <= end) {
                        let least = lowest(known).max(0) as u32;
                        let mut at = buffer.partition_point(|value| *value < least);
                        while at < len && i64::from(buffer[at]) <= highest(known) {
                            found.extend((at >= taken).then_some(buffer[at]));
                            at += 1;
                            taken = taken.max(at);
                        }
                    }
                }
                // Those that reach past this block stay for the next.
                rest = &rest[gallop(rest, |known| highest(known) <= end)..];
                next_block = block + 1;
            }
        }
        if lists.len() > 1 {
            // The stable sort merges the lists as runs.
            found.sort();
        }
        found
    }
}

impl Drop for Neighbours<'_> {
    fn drop(&mut self) {
        if let Some(mut bits) = self.bits.take() {
            self.known.iter().for_each(|known| bits[self.bit(*known) / 8] = 0);
            SPARE.set(bits);
        }
    }
}

/// `partition_point`, for a point that is likely to be near the start.
fn gallop<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let mut end = 8;
    while items.get(end).is_some_and(&is_before) {
        end *= 4;
    }
    items[..end.min(items.len())].partition_point(is_before)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ascending, and anything from none to dense.
    fn positions(random: &mut fastrand::Rng) -> Vec<u32> {
        let most = 1 << random.usize(..10);
        let mut positions: Vec<_> = (0..random.usize(..most)).map(|_| random.u32(..2000)).collect();
        positions.sort_unstable();
        positions
    }

    #[test]
    fn neighbours_are_those_that_trying_every_pair_finds() {
        let mut random = fastrand::Rng::with_seed(4);
        let reaches = [Reach::TOUCHING, Reach::NEXT, Reach::PART, Reach::past_words(u32::MAX / 4)];
        for (reach, side) in reaches.repeat(60).into_iter().flat_map(|r| [(r, Side::Before), (r, Side::After)]) {
            let [known, first, second] = [(); 3].map(|()| positions(&mut random));
            let mut all = [&first[..], &second].concat();
            all.sort_unstable();
            let is_within_reach = |known: u32, other: u32| {
                let distance = if side == Side::After { other.checked_sub(known) } else { known.checked_sub(other) };
                distance.is_some_and(|distance| (reach.least..=reach.most).contains(&distance))
            };
            let expected: Vec<_> =
                all.iter().copied().filter(|other| known.iter().any(|known| is_within_reach(*known, *other))).collect();

            let (neighbours, mut bytes) = (Neighbours::new(&known, side, reach), (Vec::new(), Vec::new()));
            let lists = [Sorted::of(&first, &mut bytes.0), Sorted::of(&second, &mut bytes.1)];
            assert_eq!(neighbours.among(&all), expected, "{reach:?} of {known:?}");
            assert_eq!(neighbours.in_lists(&lists), expected, "{reach:?} of {known:?}");
        }
    }
}
