//! Every token of a segment in the order written, while it is being built.
//!
//! Appending to one stream, and sorting it by key at the end, touches far less memory than a
//! growing list for each key does.

use super::keys::Keys;
use super::layout::Entry;
use crate::groups::Groups;
use crate::text::{Kind, Token};

/// The low bits of a stored token hold its distance from the one before.
const DISTANCE_BITS: u32 = 4;

#[derive(Default)]
pub(super) struct Stream {
    pub keys: Keys,
    /// By common Han character: its key.
    han: Remembered,
    tokens: Vec<u32>,
    /// By entry: where its tokens end.
    ends: Vec<usize>,
    /// Of the last token.
    pub position: u32,
}

/// Ids by a small number, as a shortcut past hashing or stemming.
#[derive(Default)]
pub(super) struct Remembered(Vec<u32>);

impl Remembered {
    #[inline]
    pub fn get(&self, number: u32) -> Option<u32> {
        self.0.get(number as usize)?.checked_sub(1)
    }

    #[inline]
    pub fn get_or(&mut self, number: u32, look_up: impl FnOnce() -> u32) -> u32 {
        self.get(number).unwrap_or_else(|| self.insert(number as usize, look_up))
    }

    #[cold]
    fn insert(&mut self, number: usize, look_up: impl FnOnce() -> u32) -> u32 {
        self.0.resize(self.0.len().max(number + 1), 0);
        self.0[number] = look_up() + 1;
        self.0[number] - 1
    }
}

impl Stream {
    /// Notes the token at the next position, and returns its key.
    #[inline(always)]
    pub fn push(&mut self, token: &Token) -> u32 {
        let id = match token.kind {
            Kind::Han(c @ '\u{4E00}'..='\u{9FFF}') => self.han.get_or(c as u32 - 0x4E00, || self.keys.id(token.text)),
            _ => self.keys.id(token.text),
        };
        self.position += token.distance();
        self.tokens.push(id << DISTANCE_BITS | token.distance());
        id
    }

    pub fn close(&mut self, entry: &Entry) {
        self.ends.push(self.tokens.len());
        self.position = entry.end;
    }

    /// The keys, and the positions of each.
    pub fn into_positions(self, entries: &[Entry]) -> (Keys, Groups<u32>) {
        let mut lists = Groups::with_room(self.keys.len(), self.tokens.iter().map(|token| token >> DISTANCE_BITS));
        let mut start = 0;
        for (entry, end) in entries.iter().zip(self.ends) {
            let mut position = entry.start;
            for token in &self.tokens[std::mem::replace(&mut start, end)..end] {
                position += token & ((1 << DISTANCE_BITS) - 1);
                lists.put(token >> DISTANCE_BITS, position);
            }
        }
        (self.keys, lists)
    }
}
