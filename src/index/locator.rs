//! From positions to the entries that hold them.

use super::layout::{Entry, Occurrences};

pub(crate) struct Locator {
    /// The end and the title's end of each entry.
    bounds: Vec<(u32, u32)>,
    /// For each stretch of positions, the first entry that reaches into it.
    firsts: Vec<u32>,
}

impl Locator {
    const STRETCH: u32 = 256;

    pub(super) fn new(entries: &[Entry]) -> Self {
        let mut firsts = Vec::new();
        for (number, entry) in (0..).zip(entries) {
            firsts.resize(entry.end.div_ceil(Self::STRETCH) as usize, number);
        }
        Self { bounds: entries.iter().map(|entry| (entry.end, entry.title_end)).collect(), firsts }
    }

    #[inline]
    pub fn entry_at(&self, position: u32) -> u32 {
        let mut number = self.firsts[(position / Self::STRETCH) as usize];
        while self.bounds[number as usize].0 <= position {
            number += 1;
        }
        number
    }

    /// The entries that ascending positions fall in, and the `Occurrences` in each.
    pub fn count(&self, positions: &[u32], holders: &mut Vec<u32>, values: &mut Vec<u32>) {
        for list in [&mut *holders, &mut *values] {
            list.clear();
            list.resize(positions.len().min(self.bounds.len()) + 1, 0);
        }
        // No branch on whether the entry changes: it could not be predicted.
        let (mut len, mut last, mut sum) = (0, u32::MAX, Occurrences::default());
        for &position in positions {
            let entry = self.entry_at(position);
            let is_new = std::mem::replace(&mut last, entry) != entry;
            let one =
                if position < self.bounds[entry as usize].1 { Occurrences::TITLE } else { Occurrences::in_text(1) };
            sum = Occurrences(sum.0 * u32::from(!is_new)).plus(one);
            len += usize::from(is_new);
            (holders[len - 1], values[len - 1]) = (entry, sum.0);
        }
        holders.truncate(len);
        values.truncate(len);
    }
}
