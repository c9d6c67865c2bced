//! Keys and their growing lists, while a segment is being built.

use foldhash::HashMap;

#[derive(Default)]
pub(super) struct Terms {
    /// Nearly every key fits in sixteen bytes, and then needs no allocation and no `memcmp`.
    short: HashMap<(u64, u64), u32>,
    long: HashMap<Box<str>, u32>,
    text: String,
    ends: Vec<u32>,
    pub lists: Vec<Vec<u32>>,
}

/// The first sixteen bytes as numbers that sort like the text. No key holds a zero byte.
#[inline]
fn head(key: &str) -> (u64, u64) {
    let word = |bytes: &[u8]| match (bytes.first_chunk(), bytes.first_chunk(), bytes.last_chunk()) {
        (Some(eight), ..) => u64::from_be_bytes(*eight),
        (_, Some(first), Some(last)) => {
            u64::from(u32::from_be_bytes(*first)) << 32 | u64::from(u32::from_be_bytes(*last)) << (64 - 8 * bytes.len())
        }
        _ => bytes.iter().zip([56, 48, 40]).fold(0, |word, (byte, shift)| word | u64::from(*byte) << shift),
    };
    (word(key.as_bytes()), key.as_bytes().get(8..).map_or(0, word))
}

impl Terms {
    #[inline]
    pub fn id(&mut self, key: &str) -> u32 {
        let known = if key.len() <= 16 { self.short.get(&head(key)) } else { self.long.get(key) };
        known.copied().unwrap_or_else(|| self.insert(key))
    }

    #[cold]
    fn insert(&mut self, key: &str) -> u32 {
        let id = self.lists.len() as u32;
        if key.len() <= 16 {
            self.short.insert(head(key), id);
        } else {
            self.long.insert(key.into(), id);
        }
        self.text.push_str(key);
        self.ends.push(self.text.len() as u32);
        self.lists.push(Vec::new());
        id
    }

    /// For lists that hold a document and a value by turns: the value of `entry`, the latest document.
    #[inline]
    pub fn value(&mut self, id: u32, entry: u32) -> &mut u32 {
        let list = &mut self.lists[id as usize];
        if list.last_chunk().is_none_or(|[last, _]| *last != entry) {
            list.extend([entry, 0]);
        }
        list.last_mut().expect("just made sure")
    }

    /// Hands over each key that has a list, in order, freeing the lists as it goes.
    pub fn drain_sorted(mut self, mut visit: impl FnMut(&str, &[u32])) {
        let key = |id: usize| {
            &self.text[id.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[id] as usize]
        };
        let used = (0..self.lists.len()).filter(|id| !self.lists[*id].is_empty());
        let mut order: Vec<_> = used.map(|id| (head(key(id)).0, id)).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| key(a.1).cmp(key(b.1))));
        for (_, id) in order {
            visit(key(id), &std::mem::take(&mut self.lists[id]));
        }
    }
}
