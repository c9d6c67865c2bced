//! Numbers keys in the order in which they come, while a segment is being built.

use foldhash::HashMap;

use super::codec::u32_at;

#[derive(Default)]
pub(super) struct Keys {
    /// Nearly every key fits in sixteen bytes, and then needs no allocation and no `memcmp`.
    short: HashMap<Short, u32>,
    long: HashMap<Box<str>, u32>,
    text: String,
    ends: Vec<u32>,
}

/// The first eight bytes as a number that sorts like the text. No key holds a zero byte.
#[inline]
pub(crate) fn key_head(key: &[u8]) -> u64 {
    match (key.first_chunk(), key.first_chunk(), key.last_chunk()) {
        (Some(eight), ..) => u64::from_be_bytes(*eight),
        (_, Some(first), Some(last)) => {
            u64::from(u32::from_be_bytes(*first)) << 32 | u64::from(u32::from_be_bytes(*last)) << (64 - 8 * key.len())
        }
        _ => key.iter().zip([56, 48, 40]).fold(0, |head, (byte, shift)| head | u64::from(*byte) << shift),
    }
}

/// A key of up to sixteen bytes, as overlapping pieces and its length.
#[derive(PartialEq, Eq, Hash)]
struct Short(u64, u64, u32);

impl Short {
    /// No branch on the length: it could not be predicted.
    #[inline]
    fn new(key: &[u8]) -> Option<Self> {
        let ends = [*key.first()?, key[key.len() / 2], key[key.len() - 1], key.len() as u8];
        let long = std::hint::select_unpredictable(key.len() >= 4, key, &[0; 4]);
        let four = |at: usize| u64::from(u32_at(&long[at.min(long.len() - 4)..], 0));
        (key.len() <= 16).then(|| Self(four(0) << 32 | four(4), four(8) << 32 | four(12), u32::from_ne_bytes(ends)))
    }
}

impl Keys {
    #[inline]
    pub fn id(&mut self, key: &str) -> u32 {
        let known = Short::new(key.as_bytes()).map_or_else(|| self.long.get(key), |short| self.short.get(&short));
        known.copied().unwrap_or_else(|| self.insert(key))
    }

    #[cold]
    fn insert(&mut self, key: &str) -> u32 {
        let id = self.ends.len() as u32;
        match Short::new(key.as_bytes()) {
            Some(short) => self.short.insert(short, id),
            None => self.long.insert(key.into(), id),
        };
        self.text.push_str(key);
        self.ends.push(self.text.len() as u32);
        id
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn key(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[id as usize] as usize]
    }

    /// Every id, in order of key.
    pub fn in_order(&self) -> impl Iterator<Item = u32> {
        let mut order: Vec<_> = (0..self.len() as u32).map(|id| (key_head(self.key(id).as_bytes()), id)).collect();
        order.sort_unstable_by_key(|(head, _)| *head);
        for alike in order.chunk_by_mut(|a, b| a.0 == b.0) {
            alike.sort_unstable_by_key(|(_, id)| self.key(*id));
        }
        order.into_iter().map(|(_, id)| id)
    }
}
