//! From terms back to words as a document writes them.

use foldhash::HashMap;

use super::votes::Votes;
use crate::text::{Analyzer, Kind, Marked, Word, is_filler, is_unspaced, scan, stem};

/// Whether a term can stand for a subject on its own.
pub(super) fn is_telling(analyzer: &Analyzer, term: &str) -> bool {
    term.chars().nth(1).is_some()
        && term.chars().filter(|c| c.is_alphabetic()).count() > term.chars().filter(|c| c.is_numeric()).count()
        && !is_filler(term)
        && !analyzer.is_miscut(term)
}

/// A stem keeps all but the last letters of its word.
fn may_be_stem(term: &str, word: &str) -> bool {
    let kept = &term.as_bytes()[..term.len().saturating_sub(2).max(1)];
    kept.len() <= word.len() && kept.iter().zip(word.as_bytes()).all(|(ours, theirs)| ours == theirs)
}

/// How the text writes each of some distinct terms. One that it lacks comes back as None.
pub(super) fn spellings(analyzer: &Analyzer, marked: &Marked, terms: &[&str]) -> Vec<Option<String>> {
    // Most Chinese stands in the text just as it was indexed, and needs no cutting.
    let is_as_indexed: Vec<_> =
        terms.iter().map(|term| term.starts_with(is_unspaced) && marked.text.contains(term)).collect();
    let mut votes = vec![Votes::default(); terms.len()];
    let mut term_of = HashMap::<Box<str>, Option<usize>>::default();
    let mut note = |word: Word| {
        let look_up = || terms.iter().position(|term| may_be_stem(term, word.text) && stem(word.text) == *term);
        if let Some(at) =
            term_of.get(word.text).copied().unwrap_or_else(|| *term_of.entry(word.text.into()).or_insert(look_up()))
        {
            votes[at].add(&marked.text, word.start..word.end, word.role, word.step);
        }
    };
    if terms.iter().zip(&is_as_indexed).any(|(term, is_as_indexed)| term.starts_with(is_unspaced) && !is_as_indexed) {
        analyzer.words(marked, &mut note);
    } else if is_as_indexed.contains(&false) {
        scan(&marked.text, &marked.spans, false, &mut |token| {
            if token.kind == Kind::Word {
                note(Word::from(token));
            }
        });
    }
    let written = |((term, is_as_indexed), votes): ((&&str, bool), Votes)| match is_as_indexed {
        true => Some(term.to_string()),
        false => Some(marked.readable(votes.winner(&marked.text)?, &mut Vec::new())),
    };
    terms.iter().zip(is_as_indexed).zip(votes).map(written).collect()
}
