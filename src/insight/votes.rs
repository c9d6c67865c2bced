//! Chooses among the ways in which a document writes one word.

use std::ops::Range;

use crate::text::{Role, Step};

/// More spellings than this are not told apart.
const CANDIDATES: usize = 4;

/// The spellings seen, each as a place in the text, with its votes.
#[derive(Debug, Clone, Default)]
pub(super) struct Votes([(Range<usize>, u32); CANDIDATES]);

impl Votes {
    pub fn add(&mut self, text: &str, written: Range<usize>, role: Role, step: Step) {
        // Running prose shows best how a word is spelled: code is in lower case, and headings and
        // the starts of sentences have capitals of their own.
        let is_capital_forced = step >= Step::Punctuation && text[written.clone()].starts_with(char::is_uppercase);
        let worth = match role {
            Role::Prose if is_capital_forced => 4,
            Role::Prose => 16,
            Role::Code => 1,
            _ => 3,
        };
        let is_place =
            |(known, votes): &&mut (Range<usize>, u32)| *votes == 0 || text[known.clone()] == text[written.clone()];
        if let Some((known, votes)) = self.0.iter_mut().find(is_place) {
            (*known, *votes) = (written, *votes + worth);
        }
    }

    /// None before the first vote. A possessive loses its ending.
    pub fn winner(&self, text: &str) -> Option<Range<usize>> {
        let (written, _) = self.0.iter().rev().filter(|(_, votes)| *votes > 0).max_by_key(|(_, votes)| *votes)?;
        let word = &text[written.clone()];
        Some(written.start..written.start + word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word).len())
    }
}
