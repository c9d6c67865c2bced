//! The best few of many scored documents.

use std::cmp::Ordering;

/// Moves the `count` items that come first under `order` to the front, in no order.
///
/// Nearly every item loses one comparison with the worst that is kept and is never moved, which
/// for a few out of many is several times quicker than partitioning them all.
pub(crate) fn move_best_to_front<T: Copy>(items: &mut [T], count: usize, order: impl Fn(&T, &T) -> Ordering) {
    if count == 0 || count >= items.len() {
        return;
    }
    let room = items.len().min(2 * count);
    let mut worst = *items[..room].select_nth_unstable_by(count - 1, &order).1;
    let mut kept = count;
    for at in room..items.len() {
        if order(&items[at], &worst).is_lt() {
            items.swap(kept, at);
            kept += 1;
            if kept == room {
                worst = *items[..room].select_nth_unstable_by(count - 1, &order).1;
                kept = count;
            }
        }
    }
    items[..kept].select_nth_unstable_by(count - 1, &order);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_is_that_of_a_full_sort_and_nothing_is_lost() {
        let mut random = fastrand::Rng::with_seed(3);
        for (len, count) in (0..60).flat_map(|len| (0..=len).map(move |count| (len, count))) {
            let mut items: Vec<_> = (0..len).map(|_| random.u8(..40)).collect();
            let mut sorted = items.clone();
            sorted.sort();
            move_best_to_front(&mut items, count, u8::cmp);
            items[..count].sort();
            items[count..].sort();
            assert_eq!(items, sorted);
        }
    }
}
