//! The prefix table of a new segment: the sums of the lists of the words that share a short start.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::codec::put_postings;
use super::layout::{Occurrences, TableSections};
use super::table::TableWriter;

/// Starts of up to this many letters have their own lists, since they open thousands of words.
pub(crate) const LONGEST_STORED_PREFIX: usize = 2;

/// Takes keys in ascending order.
pub(super) struct Prefixes {
    /// For each length: the start that is being summed.
    open: [Sum; LONGEST_STORED_PREFIX],
    closed: BTreeMap<String, Vec<u8>>,
}

struct Sum {
    prefix: String,
    by_entry: Vec<Occurrences>,
    holders: FixedBitSet,
}

impl Prefixes {
    pub fn new(entries: usize) -> Self {
        let empty = |_| Sum {
            prefix: String::new(),
            by_entry: vec![Occurrences::default(); entries],
            holders: FixedBitSet::with_capacity(entries),
        };
        Self { open: std::array::from_fn(empty), closed: BTreeMap::new() }
    }

    pub fn add(&mut self, key: &str, holders: &[u32], values: &[u32]) {
        for level in 0..LONGEST_STORED_PREFIX {
            let Some(prefix) = key.get(..=level).filter(|prefix| prefix.is_ascii()) else { return };
            if self.open[level].prefix != prefix {
                self.close(level);
                self.open[level].prefix.push_str(prefix);
            }
            let sum = &mut self.open[level];
            for (holder, value) in holders.iter().map(|holder| *holder as usize).zip(values) {
                sum.by_entry[holder] = sum.by_entry[holder].plus(Occurrences(*value));
                sum.holders.insert(holder);
            }
        }
    }

    fn close(&mut self, level: usize) {
        let sum = &mut self.open[level];
        if !sum.prefix.is_empty() {
            let holders: Vec<_> = sum.holders.ones().map(|holder| holder as u32).collect();
            let values: Vec<_> =
                holders.iter().map(|holder| std::mem::take(&mut sum.by_entry[*holder as usize]).0).collect();
            sum.holders.clear();
            put_postings(self.closed.entry(std::mem::take(&mut sum.prefix)).or_default(), &holders, &values);
        }
    }

    pub fn write(mut self, out: &mut Vec<u8>) -> TableSections {
        (0..LONGEST_STORED_PREFIX).for_each(|level| self.close(level));
        let mut table = TableWriter::new(out);
        for (prefix, postings) in self.closed {
            table.begin(out, &prefix);
            out.extend(postings);
        }
        table.finish(out)
    }
}
