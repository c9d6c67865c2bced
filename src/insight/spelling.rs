//! From terms back to words as a document writes them.

use super::votes::Votes;
use crate::text::{Analyzer, Kind, Marked, Word, is_filler, is_unspaced, scan, stem};

/// Whether a term can stand for a subject on its own.
pub(super) fn is_telling(analyzer: &Analyzer, term: &str) -> bool {
    term.chars().nth(1).is_some()
        && term.chars().filter(|c| c.is_alphabetic()).count() > term.chars().filter(|c| c.is_numeric()).count()
        && !is_filler(term)
        && !analyzer.is_miscut(term)
}

/// How the text writes each term. One that it lacks comes back as None.
pub(super) fn spellings(analyzer: &Analyzer, marked: &Marked, terms: &[&str]) -> Vec<Option<String>> {
    // Most Chinese stands in the text just as it was indexed, and needs no cutting.
    let is_as_indexed: Vec<_> =
        terms.iter().map(|term| term.starts_with(is_unspaced) && marked.text.contains(term)).collect();
    let mut votes = vec![Votes::default(); terms.len()];
    let mut note = |word: Word| {
        // A stem keeps all but the last letters of its word.
        let may_match =
            |term: &str| word.text.as_bytes().starts_with(&term.as_bytes()[..term.len().saturating_sub(2).max(1)]);
        for (_, votes) in terms.iter().zip(&mut votes).filter(|(term, _)| may_match(term) && stem(word.text) == **term)
        {
            votes.add(&marked.text, word.start..word.end, word.role, word.step);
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
