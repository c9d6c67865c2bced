//! Near spellings of a word that the folder lacks.

use std::collections::{BTreeMap, BTreeSet};

use super::guesses::{Guesses, commonest, first_few};
use crate::error::Checked;
use crate::index::{Field, letter_sketch};
use crate::search::matching::Searcher;
use crate::search::pattern::Pattern;
use crate::search::units::Unit;

/// The nearest spellings: one slip from four letters on, two from eight.
pub(super) fn near_spellings(searcher: Searcher, unit: &Unit, is_pinyin: bool) -> Checked<Guesses> {
    const LETTERS: u32 = (1 << 26) - 1;
    let (word, sketch) = (unit.text.as_str(), letter_sketch(&unit.text));
    let length = sketch >> 26;
    let allowed = (length / 4).min(if is_pinyin { 1 } else { 2 });
    // By distance; words that only begin like the typed one come last.
    let mut near = BTreeMap::<u32, BTreeSet<&str>>::new();
    for part in searcher.parts().iter().filter(|_| allowed > 0) {
        let table = part.segment.table(Field::Search);
        let (sketches, same_start) =
            (part.segment.sketches()?, table.starting_with(&word[..word.ceil_char_boundary(1)])?);
        // Each step clears the lowest letter; with one slip allowed, the second is masked out.
        let second_step = if allowed > 1 { 0 } else { u32::MAX };
        let clear = |left: u32, masked: u32| left & (left.wrapping_sub(1) | masked);
        let at_most = |letters: u32| clear(clear(letters & LETTERS, 0), second_step) == 0;
        let may_be_near = |theirs: u32| {
            at_most(sketch & !theirs) & at_most(theirs & !sketch) & ((theirs >> 26).abs_diff(length) <= allowed)
        };
        for (first, chunk) in (0..).step_by(32).zip(sketches.chunks(32)) {
            // One test for the chunk, which the compiler vectorises.
            if !chunk.iter().fold(false, |any, theirs| any | may_be_near(u32::from_ne_bytes(*theirs))) {
                continue;
            }
            for (ordinal, _) in (first..).zip(chunk).filter(|(_, theirs)| may_be_near(u32::from_ne_bytes(**theirs))) {
                let key = table.key(ordinal)?;
                let distance = strsim::osa_distance(word, key) as u32;
                if distance <= allowed {
                    near.entry(distance).or_default().insert(key);
                }
            }
        }
        for ordinal in same_start.filter(|_| unit.is_open && length >= 5 && !is_pinyin) {
            let theirs = u32::from_ne_bytes(sketches[ordinal as usize]);
            if theirs >> 26 > length && (sketch & !theirs & LETTERS).count_ones() <= 1 {
                let key = table.key(ordinal)?;
                let starts = (word.len() - 1..=word.len() + 1).filter_map(|end| key.get(..end));
                if word
                    .get(1..3)
                    .is_some_and(|next| key.get(..5).is_some_and(|start| start.contains(|c| next.contains(c))))
                    && starts.into_iter().any(|start| strsim::osa_distance(word, start) <= 1)
                {
                    near.entry(allowed + 1).or_default().insert(key);
                }
            }
        }
    }
    for keys in near.into_values() {
        let guesses =
            first_few(commonest(searcher, keys.into_iter().map(|key| (key.to_owned(), Pattern::Key(key.into()))))?);
        if !guesses.is_empty() {
            return guesses.into_iter().map(|(key, _)| Ok((key.clone(), searcher.forms(&key)?))).collect();
        }
    }
    Ok(Vec::new())
}
