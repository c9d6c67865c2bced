//! How often each key stands in each document, while a segment is being built.

use super::keys::Keys;
use crate::groups::Groups;

#[derive(Default)]
pub(super) struct Tally {
    pub keys: Keys,
    /// The keys of the open document, with repeats.
    open: Vec<u32>,
    /// By key. All zero between documents.
    counts: Vec<u32>,
    /// Each key with an entry and its count there.
    closed: Vec<(u32, (u32, u32))>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, id: u32) {
        self.open.push(id);
    }

    #[inline]
    pub fn add_key(&mut self, key: &str) {
        let id = self.keys.id(key);
        self.add(id);
    }

    /// Ends a document, and says how many keys it had, repeats included.
    pub fn close(&mut self, entry: u32) -> u32 {
        self.counts.resize(self.keys.len(), 0);
        let (all, mut distinct) = (self.open.len(), 0);
        // No branch on whether a key is new: it could not be predicted.
        for at in 0..all {
            let id = self.open[at];
            self.open[distinct] = id;
            self.counts[id as usize] += 1;
            distinct += usize::from(self.counts[id as usize] == 1);
        }
        self.open.truncate(distinct);
        self.closed.extend(self.open.drain(..).map(|id| (id, (entry, std::mem::take(&mut self.counts[id as usize])))));
        all as u32
    }

    /// Hands over each key that a document has, in order, with its entries and counts.
    pub fn drain_sorted(self, mut visit: impl FnMut(&str, &[(u32, u32)])) {
        let mut lists = Groups::with_room(self.keys.len(), self.closed.iter().map(|(id, _)| *id));
        self.closed.into_iter().for_each(|(id, posting)| lists.put(id, posting));
        for id in self.keys.in_order() {
            visit(self.keys.key(id), lists.get(id));
        }
    }
}
