//! The best few of many scored documents.

use std::cmp::Ordering;

/// The `count` items that come first under `order`, in no order.
///
/// Nearly every item loses one comparison with the worst that is kept and is never stored, which
/// for a few out of many is several times quicker than partitioning them all.
pub(crate) fn best<T: Copy>(
    items: impl Iterator<Item = T>,
    count: usize,
    order: impl Fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let (mut kept, mut worst) = (Vec::new(), None);
    let trim = |kept: &mut Vec<T>| {
        let worst = *kept.select_nth_unstable_by(count - 1, &order).1;
        kept.truncate(count);
        worst
    };
    if count > 0 {
        items.for_each(|item| {
            if worst.is_none_or(|worst| order(&item, &worst).is_lt()) {
                kept.push(item);
                if kept.len() / 2 == count {
                    worst = Some(trim(&mut kept));
                }
            }
        });
    }
    if kept.len() > count {
        trim(&mut kept);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_are_the_front_of_a_full_sort() {
        let mut random = fastrand::Rng::with_seed(3);
        for (len, count) in (0..60).flat_map(|len| (0..len + 2).chain([usize::MAX]).map(move |count| (len, count))) {
            let mut items: Vec<_> = (0..len).map(|_| random.u8(..40)).collect();
            let mut found = best(items.iter().copied(), count, u8::cmp);
            found.sort();
            items.sort();
            items.truncate(count);
            assert_eq!(found, items);
        }
    }
}
