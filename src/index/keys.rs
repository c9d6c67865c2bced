//! Numbers keys in the order in which they come, while a segment is being built.

use foldhash::HashMap;

#[derive(Default)]
pub(super) struct Keys {
    /// Nearly every key fits in sixteen bytes, and then needs no allocation and no `memcmp`.
    short: HashMap<(u64, u64), u32>,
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
        _ if key.is_empty() => 0,
        _ => [0, key.len() / 2, key.len() - 1].iter().fold(0, |head, at| head | u64::from(key[*at]) << (56 - 8 * at)),
    }
}

#[inline]
fn head(key: &str) -> (u64, u64) {
    (key_head(key.as_bytes()), key.as_bytes().get(8..).map_or(0, key_head))
}

impl Keys {
    #[inline]
    pub fn id(&mut self, key: &str) -> u32 {
        let known = if key.len() <= 16 { self.short.get(&head(key)) } else { self.long.get(key) };
        known.copied().unwrap_or_else(|| self.insert(key))
    }

    #[cold]
    fn insert(&mut self, key: &str) -> u32 {
        let id = self.ends.len() as u32;
        if key.len() <= 16 {
            self.short.insert(head(key), id);
        } else {
            self.long.insert(key.into(), id);
        }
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
        let mut order: Vec<_> = (0..self.len() as u32).map(|id| (head(self.key(id)).0, id)).collect();
        order.sort_unstable_by_key(|(head, _)| *head);
        for alike in order.chunk_by_mut(|a, b| a.0 == b.0) {
            alike.sort_unstable_by_key(|(_, id)| self.key(*id));
        }
        order.into_iter().map(|(_, id)| id)
    }
}
