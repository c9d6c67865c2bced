//! Items sorted into numbered groups of known size, in one allocation.

pub(crate) struct Groups<T> {
    /// By group: where its next item goes, which is its end once it is full.
    next: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Makes room for one item in the group of each of these numbers.
    pub fn with_room(groups: usize, numbers: impl Iterator<Item = u32>) -> Self {
        let (mut next, mut total) = (vec![0; groups], 0);
        numbers.for_each(|group| next[group as usize] += 1);
        next.iter_mut().for_each(|size| total += std::mem::replace(size, total));
        Self { next, items: vec![T::default(); total as usize] }
    }

    #[inline]
    pub fn put(&mut self, group: u32, item: T) {
        let next = &mut self.next[group as usize];
        self.items[*next as usize] = item;
        *next += 1;
    }

    /// All the groups, one after the other.
    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    /// A group's items in the order in which they were put, once all have been.
    pub fn get(&self, group: u32) -> &[T] {
        let start = group.checked_sub(1).map_or(0, |before| self.next[before as usize]);
        &self.items[start as usize..self.next[group as usize] as usize]
    }
}
